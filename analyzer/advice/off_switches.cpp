// The settings that turn an event's work off. They serve whoever's code it is.

#include <fmt/format.h>

#include <algorithm>

#include "advice/advisers.hpp"
#include "core/text.hpp"
#include "model/effect_tags.hpp"

namespace premain::advice {
namespace {

std::string setting_name(const OffSwitch& setting) {
  if (setting.store == "info-plist") return "the Info.plist key " + setting.key;
  return (setting.store == "defaults" ? "the user default " : "the environment variable ") +
         setting.key;
}

std::string_view value_name(const OffSwitch& setting) {
  if (setting.store == "environment") return setting.value == true ? "1" : "0";
  return setting.value == true ? "YES" : "NO";
}

// The methods say more than the tag, and a lock is only a means.
std::vector<std::string> what_it_stops(const OffSwitch& setting) {
  std::vector<std::string> stops = setting.stops;
  std::erase(stops, name_of(Tag::lock));
  bool has_methods = false;
  for (std::string& each : stops) {
    if (!each.ends_with(']')) continue;
    each.insert(0, "swizzling ");
    has_methods = true;
  }
  if (has_methods) std::erase(stops, name_of(Tag::swizzle));
  return stops;
}

// A default that the event writes is its own note, such as that a migration is done. Apple's keys
// mean something to the system. Nothing sets a variable for an app on a device.
bool is_safe_to_set(const Build& build, const Event& event, const OffSwitch& setting) {
  const bool writes_defaults =
      event.effects && std::ranges::any_of(*event.effects, [](const Effect& effect) {
        return tag_of(effect) == Tag::defaults &&
               matches_any("*]set* CFPreferencesSet*", replace_all(effect.call, " ", "]"));
      });
  return setting.value && !(setting.store == "defaults" && writes_defaults) &&
         (setting.store != "environment" || build.is_for_a_mac()) &&
         !matches_any("NS* UI* CF* LS* WK* Apple* XC* DYLD_* APP_SANDBOX* SIMULATOR_*",
                      setting.key);
}

}  // namespace

const OffSwitch* best_off_switch(const Build& build, const Event& event) {
  const OffSwitch* best = nullptr;
  for (std::size_t i = 0; event.off_switches && i < event.off_switches->size(); ++i) {
    const OffSwitch& setting = (*event.off_switches)[i];
    if (is_safe_to_set(build, event, setting) && !what_it_stops(setting).empty() &&
        (best == nullptr || setting.stops.size() > best->stops.size()))
      best = &setting;
  }
  return best;
}

std::string how_to_set(const OffSwitch& setting) {
  return fmt::format("If the app can do without that, set {} to {}{}.", setting_name(setting),
                     value_name(setting),
                     setting.store == "defaults" ? "; it counts from the next launch" : "");
}

std::string describe(const OffSwitch& setting) {
  const std::vector<std::string> stops = what_it_stops(setting);
  const std::string work = listed(stops.empty() ? setting.stops : stops, 3);
  if (!setting.value)
    return fmt::format("It tests {} before this: {}.", setting_name(setting), work);
  return fmt::format("With {} set to {}, it does without this: {}.", setting_name(setting),
                     value_name(setting), work);
}

void advise_on_off_switches(const Build& build, Events& left, Items& out) {
  std::erase_if(left, [&](const Event* event) {
    const OffSwitch* setting = best_off_switch(build, *event);
    if (setting == nullptr) return false;
    Advice item = item_for(AdviceKind::off_switch, {event});
    item.title = short_mention(*event) + " does work that a setting turns off";
    item.evidence = describe(*setting);
    item.fix = how_to_set(*setting);
    out.push_back(std::move(item));
    return true;
  });
}

}  // namespace premain::advice
