#pragma once

// The wording that the formats of `diff` and `check` share. Nothing here is escaped.

#include <string>
#include <string_view>
#include <vector>

#include "report/formats.hpp"

namespace premain::report {

std::string_view name_of(gate::Verdict verdict);
std::string_view name_of(compare::Change::Kind kind);

/// "FAIL: 2 violations", or "FAIL: App would crash before main()".
std::string verdict_line(const Report& report, const gate::Judgement& judgement);
/// What follows that line, unless it speaks of a crash itself.
std::optional<std::string> no_crash_line(const Report& report, const gate::Judgement& judgement);
/// The words before a violation's `allow_entry`.
std::string_view allow_lead_in(const Finding& finding);
/// "3 added, 1 removed", or "No changes before main()".
std::string diff_summary(const compare::Diff& diff);
std::vector<std::string> labels_of(const std::vector<EffectKey>& effects);
/// "from 4 to 9", "gains network".
std::string change_detail(const compare::Change& change);

/// Whether a list for people has a row for it. A rename has one, not two.
inline bool has_a_row(const compare::Change& change) {
  return change.other_name == nullptr || change.after != nullptr;
}
/// Those that have a row, without what a slice of an xcframework shares with the first.
std::vector<const compare::Change*> changes_to_show(const compare::Diff& diff);
/// Whether a gate would stop it.
bool adds_work(const compare::Change& change);
/// Greater for what a reviewer should see first.
int importance(const compare::Change* change);
/// Its kind, or "renamed".
std::string_view change_label(const compare::Change& change);
/// "+57 classes, +160 conformances".
std::string image_detail(const compare::ImageChange& change);

/// A finding or a gap, for the formats that are a list of messages.
struct Annotation {
  const Launch* launch = nullptr;
  std::string rule;
  Severity severity = Severity::note;
  std::string message;
  /// The first event that it is about, if any.
  const Event* event = nullptr;
  /// The same from build to build.
  std::string identity;
  bool is_gap = false;
  bool is_crash = false;
  /// The image that it is about, if any.
  std::optional<std::string> image;
};

/// Crashes come first. An incomplete verdict always gives one that is an error.
std::vector<Annotation> annotations(const Report& report, const Judged& judged);

/// For a service that shows only `most`: the worst stay, and the last counts the others.
void keep_the_worst(std::vector<Annotation>& all, std::size_t most, std::string_view service);

}  // namespace premain::report
