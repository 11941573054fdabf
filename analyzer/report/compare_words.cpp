#include "report/compare_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "core/text.hpp"
#include "model/figures.hpp"
#include "model/mention.hpp"
#include "report/behaviour_words.hpp"
#include "report/launch_verdict.hpp"
#include "report/words.hpp"

namespace premain::report {

using compare::Change;
using gate::Verdict;

std::string_view name_of(Verdict verdict) {
  constexpr std::array names{"pass", "fail", "incomplete"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string_view name_of(Change::Kind kind) {
  constexpr std::array names{"added", "removed", "moved", "converted", "effects", "heavier"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string verdict_line(const Report& report, const gate::Judgement& judgement) {
  std::size_t violations = 0;
  for (const Launch& launch : report.launches) {
    for (const Finding& finding : launch.findings)
      violations += finding.severity == Severity::error && !finding.fatal ? 1 : 0;
  }
  std::string line = "PASS: no violations";
  if (const std::optional<std::string> crash = crash_line(report)) {
    line = fmt::format("FAIL: {}{}", *crash,
                       violations == 0 ? "" : "; also " + counted(violations, "violation"));
  } else if (judgement.verdict == Verdict::fail) {
    line = "FAIL: " + counted(violations, "violation");
  } else if (judgement.verdict == Verdict::incomplete) {
    line = "INCOMPLETE: not all could be read, so the check cannot pass";
  }
  if (judgement.excused_crashes == 0) return line;
  return fmt::format("{}, but the config excuses {} before main()", line,
                     counted(judgement.excused_crashes, "crash", "crashes"));
}

std::optional<std::string> no_crash_line(const Report& report, const gate::Judgement& judgement) {
  if (crash_line(report) || judgement.excused_crashes > 0) return std::nullopt;
  return no_crash_words(report) + ".";
}

std::string diff_summary(const compare::Diff& diff) {
  std::map<Change::Kind, std::size_t> counts;
  std::size_t renamed = 0;
  const auto counts_here = [&](const auto& change) {
    return !diff.other_slices.contains(change.launch);
  };
  for (const Change* change : diff.counted_changes())
    ++(change->other_name != nullptr ? renamed : counts[change->kind]);
  std::vector<std::string> parts;
  const auto add = [&](std::size_t count, std::string_view what) {
    parts.push_back(fmt::format(
        "{} {}", parts.empty() ? counted(count, "event") : std::to_string(count), what));
  };
  for (const auto& [kind, count] : counts)
    add(count, kind == Change::Kind::effects ? "with changed effects" : name_of(kind));
  if (renamed > 0) add(renamed, "renamed");
  if (const auto libraries = std::ranges::count_if(diff.libraries, counts_here); libraries > 0) {
    parts.push_back(counted(static_cast<std::size_t>(libraries), "library", "libraries") +
                    " added or removed");
  }
  const auto resized = std::ranges::count_if(diff.images, [&](const compare::ImageChange& image) {
    return image.before != nullptr && image.after != nullptr && counts_here(image);
  });
  if (resized > 0)
    parts.push_back(counted(static_cast<std::size_t>(resized), "image") + " changed in size");
  if (!diff.after_main.empty())
    parts.push_back(counted(diff.after_main.size(), "heavy effect") +
                    " gained or lost after main()");
  std::string summary = parts.empty() ? "No changes before main()" : listed(parts);
  const bool others_differ = !std::ranges::all_of(changes_to_show(diff), [&](const Change* change) {
    return counts_here(*change);
  }) || (parts.empty() && !(diff.libraries.empty() && diff.images.empty()));
  if (others_differ) {
    summary += fmt::format(" in {}; other slices differ", diff.other_slices.begin()->second);
  } else if (!diff.other_slices.empty() && !parts.empty()) {
    summary += " in " + diff.other_slices.begin()->second;
  }
  return (diff.complete ? "" : "INCOMPLETE: ") + summary;
}

std::vector<const Change*> changes_to_show(const compare::Diff& diff) {
  std::set<std::tuple<std::string_view, std::string_view, std::string, std::string>> seen;
  std::vector<const Change*> shown;
  for (const Change& change : diff.changes) {
    if (!has_a_row(change)) continue;
    const auto other = diff.other_slices.find(change.launch);
    const bool first = other == diff.other_slices.end();
    const auto what = std::tuple(std::string_view(first ? change.launch : other->second),
                                 change_label(change), display_name(*change.subject().event),
                                 listed(labels_of(change.gained), change.gained.size()));
    if (first && !diff.other_slices.empty()) seen.insert(what);
    if (first || !seen.contains(what)) shown.push_back(&change);
  }
  return shown;
}

std::vector<std::string> labels_of(const std::vector<EffectKey>& effects) {
  std::vector<std::string> labels;
  labels.reserve(effects.size());
  for (const EffectKey& effect_key : effects) labels.push_back(write_effect_key(effect_key));
  return labels;
}

std::string change_detail(const Change& change) {
  std::vector<std::string> parts;
  if (change.kind == Change::Kind::moved) {
    parts.push_back(fmt::format("from {} to {}", change.before->position.value_or(0),
                                change.after->position.value_or(0)));
  }
  if (change.kind == Change::Kind::converted)
    parts.push_back(
        fmt::format("was {}, and still runs before main()", display_name(*change.before->event)));
  if (change.other_name != nullptr)
    parts.push_back((change.after != nullptr ? "was " : "is now ") +
                    display_name(*change.other_name->event));
  if (!change.growth.empty()) parts.push_back(compare::describe(change.growth));
  if (change.kind == Change::Kind::added && change.other_name == nullptr &&
      !cost_of(*change.after->event).empty())
    parts.push_back(cost_of(*change.after->event));
  if (!change.gained.empty()) parts.push_back("gains " + listed(labels_of(change.gained)));
  if (!change.now_certain.empty())
    parts.push_back("now always has " + listed(labels_of(change.now_certain)));
  if (!change.lost.empty()) parts.push_back("loses " + listed(labels_of(change.lost)));
  if (change.by_count) parts.emplace_back("known only by count");
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string_view allow_lead_in(const Finding& finding) {
  return finding.accept_command ? "Or add this to the config, under allow:"
                                : "To accept it, add this to the config, under allow:";
}

bool adds_work(const Change& change) {
  const bool is_new = change.kind == Change::Kind::added && change.other_name == nullptr;
  return is_new || change.kind == Change::Kind::converted || !change.gained.empty() ||
         !change.now_certain.empty() || !change.growth.empty();
}

int importance(const Change* change) {
  if (!adds_work(*change)) return change->kind == Change::Kind::moved ? 0 : 1;
  const std::optional<Work>& work = change->after->event->work;
  return 2 + static_cast<int>(work ? work->weight : Weight::light);
}

std::string_view change_label(const Change& change) {
  return change.other_name != nullptr ? "renamed" : name_of(change.kind);
}

std::string image_detail(const compare::ImageChange& change) {
  std::vector<std::string> parts;
  for (const FigureRow& row : figure_table) {
    const auto figure = [&](const Image* image) {
      return image == nullptr ? std::optional<std::uint64_t>(0) : figure_of(*image, row.id);
    };
    const auto was = figure(change.before);
    const auto is = figure(change.after);
    if (!was || !is || *was == *is) continue;
    parts.push_back(*is > *was ? "+" + counted(*is - *was, row.one, row.many)
                               : "-" + counted(*was - *is, row.one, row.many));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

namespace {

Annotation annotation_of(const Launch& launch, const Finding& finding) {
  Annotation made{&launch,
                  finding.rule,
                  finding.severity,
                  finding.message,
                  finding.events.empty() ? nullptr : find_event(launch, finding.events.front()),
                  fmt::format("{}", fmt::join(finding.subjects, ", "))};
  made.is_crash = is_crash(finding);
  made.image = made.event != nullptr ? made.event->image : finding.image;
  if (is_crash(finding)) made.message.insert(0, crash_label(finding) + ": ");
  if (finding.accept_command) made.message += " To accept it, run: " + *finding.accept_command;
  if (finding.allow_entry)
    made.message += fmt::format(" {} {}", allow_lead_in(finding), *finding.allow_entry);
  const std::optional<Rule> rule = rule_of(finding);
  if ((rule == Rule::new_effect || rule == Rule::forbidden_effect) && made.event != nullptr)
    made.identity += " in " + made.event->key;
  return made;
}

}  // namespace

std::vector<Annotation> annotations(const Report& report, const Judged& judged) {
  std::vector<Annotation> all;
  bool explained = false;
  for (const Launch& launch : report.launches) {
    for (const Finding& finding : launch.findings) {
      all.push_back(annotation_of(launch, finding));
    }
    for (const Gap& gap : launch.gaps) {
      const bool order = gap.affects == Affects::order;
      all.push_back({&launch, order ? "incomplete" : "gap",
                     order ? Severity::error : Severity::note, gap.message, nullptr, gap.code, true,
                     false, gap.image});
      explained = explained || order;
    }
  }
  if (judged && judged->verdict == Verdict::incomplete && !explained) {
    all.push_back({report.launches.data(), "incomplete", Severity::error,
                   "The check depends on machine code that was not read in full, or on effects or "
                   "figures that the report lacks.",
                   nullptr, "code", true});
  }
  std::ranges::stable_partition(all, &Annotation::is_crash);
  return all;
}

void keep_the_worst(std::vector<Annotation>& all, std::size_t most, std::string_view service) {
  if (all.size() <= most) return;
  std::ranges::stable_sort(all, std::greater(), [](const Annotation& each) {
    const bool is_weighed = each.event != nullptr && each.event->work;
    return std::tuple(each.is_crash, each.severity, each.is_gap,
                      is_weighed ? each.event->work->weight : Weight::light);
  });
  const std::size_t left_out = all.size() - most + 1;
  all.resize(most);
  Annotation& last = all.back();
  last = {.launch = last.launch,
          .rule = last.rule,
          .severity = last.severity,
          .message = fmt::format(
              "{} more results are left out, since {} shows {}. --format json has them all.",
              left_out, service, most),
          .identity = "left out",
          .is_gap = last.is_gap};
}

}  // namespace premain::report
