#include "compare/after_main.hpp"

#include <algorithm>

namespace premain::compare {
namespace {

bool has_same_owner(const HeavyEffect& a, const HeavyEffect& b) {
  return a.owner == b.owner || (a.image == b.image && (a.of_any_owner || b.of_any_owner));
}

// Work that has moved out of a +load is not new.
bool has_effect(const LaunchSnapshot& launch, const HeavyEffect& effect) {
  const auto is_it = [&](const HeavyEffect& other) {
    return other.tag == effect.tag && has_same_owner(other, effect);
  };
  return std::ranges::any_of(launch.after_main.value_or(std::set<HeavyEffect>()), is_it) ||
         std::ranges::any_of(launch.events, [&](const EventSnapshot& event) {
           return event.code && event.code->effects_if_first.contains({effect.tag}) &&
                  (event.owner == effect.owner || prebuilt_in(event.owner) == effect.owner);
         });
}

}  // namespace

std::vector<StepChange> effects_beyond(const LaunchSnapshot& one, const LaunchSnapshot& other) {
  std::vector<StepChange> changes;
  std::set<HeavyEffect> seen;
  if (one.launch == nullptr || !one.launch->after_main) return changes;
  for (const Step& step : *one.launch->after_main) {
    for (std::size_t i = 0; step.effects && i < step.effects->size(); ++i) {
      const Effect& effect = (*step.effects)[i];
      const std::optional<HeavyEffect> heavy = heavy_effect_of(step, effect);
      if (heavy && seen.insert(*heavy).second && !has_effect(other, *heavy))
        changes.push_back({true, one.name, &step, &effect});
    }
  }
  return changes;
}

}  // namespace premain::compare
