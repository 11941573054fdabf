#include <fmt/format.h>

#include "report/advice_report.hpp"
#include "report/launch_verdict.hpp"
#include "report/words.hpp"

namespace premain::report {

std::optional<std::string> crash_caveat(const Report& report) {
  const std::optional<std::string> crash = crash_line(report);
  return crash ? std::optional(*crash + ". Fix that first; 'premain check' says how.")
               : std::nullopt;
}

std::vector<std::string> advice_caveats(const Report& report) {
  std::vector<std::string> caveats;
  for (const Launch& launch : report.launches) {
    if (const std::optional<std::string> line = debug_build_line(launch)) caveats.push_back(*line);
    for (const Gap& gap : gaps_to_show(launch)) {
      if (gap.affects != Affects::names)
        caveats.push_back("The list may be incomplete: " + gap.message);
    }
    if (launch.profile && launch.profile->unattributed_ns > 0)
      caveats.push_back(fmt::format("{} of the profile belongs to no event or image of {}.",
                                    advice::format_time(launch.profile->unattributed_ns),
                                    launch.name));
  }
  return caveats;
}

std::string standing_of(const advice::Advice& item) {
  if (item.measured_ns) return advice::format_time(*item.measured_ns);
  return fmt::format("{}{}", name_of(item.weight), item.certain ? "" : ", conditional");
}

}  // namespace premain::report
