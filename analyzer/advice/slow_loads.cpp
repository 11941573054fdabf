// A profile times an image's +loads together. What single ones do not account for is an item.

#include <fmt/format.h>

#include <algorithm>

#include "advice/advisers.hpp"
#include "model/placement.hpp"

namespace premain::advice {

void advise_on_slow_loads(const Launch& launch, Items& out) {
  for (const Image& image : launch.images) {
    if (!image.measured) continue;
    Events loads;
    std::uint64_t rest = image.measured->ns;
    for (const Event& event : launch.events) {
      if (event.image != image.name || !is_load(event.kind)) continue;
      if (event.measured) {
        rest -= std::min(rest, event.measured->ns);
      } else {
        loads.push_back(&event);
      }
    }
    if (rest < notable_ns || loads.empty()) continue;
    std::ranges::stable_sort(loads, std::greater(),
                             [](const Event* event) { return score_of(*event); });
    Advice& item = out.emplace_back(item_for(AdviceKind::slow_loads, loads));
    item.measured_ns = rest;
    item.title = fmt::format("The +loads of {} are slow in the profile", image.name);
    item.evidence = fmt::format("They are timed together. By their code, the heaviest first: {}.",
                                mention_some(loads));
    item.fix =
        "Start with the first. To time each one, pass the time-profile table as a second "
        "--profile.";
  }
}

}  // namespace premain::advice
