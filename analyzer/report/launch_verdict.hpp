#pragma once

// The answer to "will it launch", which every format gives first. Nothing here is escaped.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "premain/report.hpp"

namespace premain::report {

struct LaunchVerdict {
  /// The worst last.
  enum class Level : std::uint8_t { clear, warning, unknown, error, crash };
  Level level = Level::clear;
  /// "1 warning: duplicate-class", "none found".
  std::string text;
};

std::string_view name_of(LaunchVerdict::Level level);

LaunchVerdict verdict_of(const Launch& launch);

/// "App would crash before main() on x86_64". None if no launch would.
std::optional<std::string> crash_line(const Report& report);
/// "Crash before main() on x86_64".
std::string crash_label(const Finding& finding);
std::vector<Finding> only_crashes(std::vector<Finding> findings);
std::vector<Finding> without_crashes(std::vector<Finding> findings);

/// "No crash found before main()", or "... in what could be read".
std::string no_crash_words(const Report& report);
/// Over all launches, as a headline.
LaunchVerdict overall_verdict(const Report& report);

/// What the verdict does not cover, as one sentence. Empty if nothing is known to be left out.
std::string unchecked_line(const Launch& launch);

/// None unless Xcode has built it for debugging.
std::optional<std::string> debug_build_line(const Launch& launch);

/// The gap that a missing library or symbol leaves says no more than its finding.
bool repeats_a_finding(const Gap& gap);
/// Without those, if the launch would crash.
std::vector<Gap> gaps_to_show(const Launch& launch);

/// What the launch may hold that the report does not show, besides its gaps: a sentence each.
std::vector<std::string> blind_spots(const Launch& launch);

}  // namespace premain::report
