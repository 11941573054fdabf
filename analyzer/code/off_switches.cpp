// A value of a setting turns work off if it fails one of the tests that every way there passes.

#include "code/off_switches.hpp"

#include <algorithm>
#include <array>

namespace premain::code {
namespace {

bool fails_with(const Test& test, const Setting& setting, bool value) {
  if (test.setting.key != setting.key || test.setting.means == Setting::Means::something_else ||
      test.roughly)
    return false;
  const bool is_true = value || test.setting.means == Setting::Means::is_present;
  if (test.relation == Condition::other) return !is_true;
  if (test.relation > Condition::not_equal) return false;
  return (test.constant == (is_true ? 1 : 0)) != (test.relation == Condition::equal);
}

std::optional<bool> value_that_avoids(const Tests& tests, const PathConditions::Side& side) {
  const Setting& setting = tests[side.test].setting;
  // A key that only has to be there may be meant to hold anything, such as an API key.
  const auto is_of_its_truth = [&](Handle test) {
    return test != 0 && tests[test].setting.means == Setting::Means::is_true;
  };
  if (setting.store != Setting::Store::environment && !is_of_its_truth(side.test) &&
      !is_of_its_truth(side.or_test))
    return std::nullopt;
  for (const bool value : {true, false}) {
    const bool no_other_way = !side.is_meeting || (!side.has_third_way && side.or_test != 0 &&
                                                   fails_with(tests[side.or_test], setting, value));
    if (no_other_way && fails_with(tests[side.test], setting, value)) return value;
  }
  return std::nullopt;
}

}  // namespace

void add_off_switches(const EventResult& event, const Occurrence& occurrence,
                      const std::string& work, std::vector<OffSwitch>& switches) {
  constexpr std::array stores{"", "info-plist", "defaults", "environment"};
  const Tests& tests = event.launch.lattice.tests;
  for (const PathConditions::Side& side : event.trace.conditions.avoidable_tests(occurrence.fork)) {
    if (side.test == 0 || tests[side.test].setting.key == 0) continue;
    const Setting& setting = tests[side.test].setting;
    const OffSwitch found{stores.at(static_cast<std::size_t>(setting.store)),
                          std::string(event.program.texts[setting.key]),
                          value_that_avoids(tests, side)};
    const auto known = std::ranges::find_if(switches, [&](const OffSwitch& each) {
      return each.store == found.store && each.key == found.key && each.value == found.value;
    });
    std::vector<std::string>& stops =
        (known == switches.end() ? switches.emplace_back(found) : *known).stops;
    if (std::ranges::find(stops, work) == stops.end()) stops.push_back(work);
  }
}

}  // namespace premain::code
