#include "report/launch_verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "core/text.hpp"
#include "model/coverage.hpp"
#include "model/gap_codes.hpp"
#include "model/mention.hpp"
#include "model/reading.hpp"
#include "model/rules.hpp"
#include "model/xcode_files.hpp"
#include "report/behaviour_words.hpp"
#include "report/words.hpp"

namespace premain::report {
namespace {

bool is_before_main(const Finding& crash) { return crash.scope != name_of(Scope::opened_by_main); }

}  // namespace

std::string_view name_of(LaunchVerdict::Level level) {
  constexpr std::array names{"clear", "warning", "unknown", "error", "crash"};
  return names.at(static_cast<std::size_t>(level));
}

LaunchVerdict verdict_of(const Launch& launch) {
  using Level = LaunchVerdict::Level;
  LaunchVerdict verdict{launch.complete ? Level::clear : Level::unknown};
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    std::size_t count = 0;
    std::set<std::string> rules;
    for (const Finding& finding : launch.findings) {
      if (finding.severity != severity || is_crash(finding)) continue;
      ++count;
      rules.insert(finding.rule);
    }
    if (count == 0) continue;
    parts.push_back(
        fmt::format("{} ({})", counted(count, name_of(severity)), fmt::join(rules, ", ")));
    if (severity != Severity::note)
      verdict.level =
          std::max(verdict.level, severity == Severity::error ? Level::error : Level::warning);
  }
  if (std::ranges::any_of(launch.findings, is_crash)) {
    verdict.level = Level::crash;
    parts.insert(parts.begin(), "a crash");
  }
  verdict.text = parts.empty() ? "none found" : listed(parts);
  if (!launch.complete && verdict.level != Level::crash) verdict.text += " in what could be read";
  return verdict;
}

std::optional<std::string> crash_line(const Report& report) {
  std::vector<std::string> names;
  std::set<std::string> places;
  bool everywhere = false;
  bool before_main = true;
  for (const Launch& launch : report.launches) {
    const std::vector<Finding> crashes = only_crashes(launch.findings);
    if (crashes.empty()) continue;
    names.push_back(launch.type == "executable" ? launch.name : "an app that links " + launch.name);
    for (const Finding& crash : crashes) {
      before_main = before_main && is_before_main(crash);
      everywhere = everywhere || !crash.only_on;
      if (crash.only_on) places.insert(*crash.only_on);
    }
  }
  if (names.empty()) return std::nullopt;
  if (names.front().starts_with("an app that links ")) names.front().front() = 'A';
  return fmt::format("{} would crash {}{}", listed(names, 3),
                     before_main ? "before main()" : "at launch",
                     everywhere ? "" : " on " + listed({places.begin(), places.end()}, 3));
}

std::string crash_label(const Finding& finding) {
  return (is_before_main(finding) ? "Crash before main()" : "Crash at launch") +
         (finding.only_on ? " on " + *finding.only_on : "");
}

std::vector<Finding> only_crashes(std::vector<Finding> findings) {
  std::erase_if(findings, std::not_fn(is_crash));
  return findings;
}

std::vector<Finding> without_crashes(std::vector<Finding> findings) {
  std::erase_if(findings, is_crash);
  return findings;
}

std::string no_crash_words(const Report& report) {
  const bool all_read = std::ranges::all_of(report.launches, [](const Launch& launch) {
    return launch.complete && blind_spots(launch).empty() &&
           std::ranges::find(launch.unread, "absent", &Unread::reason) == launch.unread.end();
  });
  return all_read ? "No crash found before main()" : "No crash found in what could be read";
}

LaunchVerdict overall_verdict(const Report& report) {
  using Level = LaunchVerdict::Level;
  Level worst = Level::clear;
  std::vector<std::string> names;
  for (const Launch& launch : report.launches) {
    const Level level = verdict_of(launch).level;
    if (level > worst) names.clear();
    worst = std::max(worst, level);
    if (level == worst) names.push_back(launch.name);
  }
  const std::string which = listed(names, 3);
  const std::string no_crash = no_crash_words(report);
  switch (worst) {
    case Level::crash: return {worst, crash_line(report).value_or("")};
    case Level::error: return {worst, fmt::format("{}; violations in {}", no_crash, which)};
    case Level::unknown:
      return {worst, fmt::format("INCOMPLETE: {} could not be read in full, and may crash", which)};
    case Level::warning: return {worst, fmt::format("{}; hazards in {}", no_crash, which)};
    case Level::clear: break;
  }
  return {worst, no_crash};
}

std::optional<std::string> debug_build_line(const Launch& launch) {
  const auto image = std::ranges::find_if(launch.images, is_only_in_debug_builds);
  if (image == launch.images.end()) return std::nullopt;
  return fmt::format(
      "{} is a debug build, as {} shows, and so is no measure of a launch. Use a Release build.",
      launch.name, image->name);
}

std::string unchecked_line(const Launch& launch) {
  std::vector<std::string> parts;
  for (const Unchecked& part : launch.unchecked.value_or(std::vector<Unchecked>()))
    parts.push_back(part.message);
  return parts.empty() ? "" : fmt::format("Not checked: {}.", fmt::join(parts, "; "));
}

std::vector<Gap> gaps_to_show(const Launch& launch) {
  std::vector<Gap> gaps = launch.gaps;
  if (std::ranges::any_of(launch.findings, is_crash)) std::erase_if(gaps, repeats_a_finding);
  return gaps;
}

bool repeats_a_finding(const Gap& gap) {
  const std::optional<GapCode> code = id_named(gap_table, gap.code);
  return code == GapCode::missing_library || code == GapCode::missing_symbol;
}

std::vector<std::string> blind_spots(const Launch& launch) {
  std::vector<std::string> spots;
  if (std::ranges::any_of(launch.events, [](const Event& event) { return !event.effects; }))
    spots.emplace_back("Machine code was not read, so effects and the hazards in it are unknown.");
  if (const auto in_part = std::ranges::count_if(launch.events, may_do_more); in_part > 0) {
    spots.push_back(fmt::format("The effects of {} may be incomplete.",
                                counted(static_cast<std::size_t>(in_part), "event")));
  }
  std::vector<std::string> openers;
  for (const Event& event : launch.events) {
    if (std::ranges::any_of(openings_of(event), can_change_the_order))
      openers.push_back(mention(event));
  }
  if (!openers.empty()) {
    spots.push_back(fmt::format("A dlopen in {} was not followed, and can change the order.",
                                listed(openers, 3)));
  }
  std::vector<std::string> absent;
  for (const Unread& library : launch.unread) {
    if (library.reason == "absent") absent.emplace_back(leaf_name(library.name));
  }
  if (!absent.empty() && !launch.unchecked)
    spots.push_back(fmt::format("Linked, but not in the input: {}.", listed(absent, 4)));
  return spots;
}

}  // namespace premain::report
