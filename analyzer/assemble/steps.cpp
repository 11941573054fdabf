#include "assemble/steps.hpp"

#include "assemble/event_behaviour.hpp"

namespace premain::assemble {
namespace {

Location maker_of(const code::FoundStep& step, const code::FoundEffect& effect) {
  return effect.route.path.empty() ? step.function.location : effect.route.path.back().location;
}

std::optional<std::string> name_of(const code::Frame& function, const NameBook& names) {
  const std::vector<std::string> found = names.path({function});
  if (found.empty() || found.front().starts_with("0x")) return std::nullopt;
  return found.front();
}

Step describe_step(const dyld::Process& process, const code::FoundStep& found,
                   const NameBook& names) {
  // A piece that the compiler has outlined goes by what it calls.
  const code::Frame function =
      name_of(found.function, names) ? found.function : found.forwards_to.value_or(found.function);
  const auto [image, address] = function.location;
  Step step;
  step.name = name_of(function, names);
  if (!step.name && found.is_own_code && !found.entry.empty()) step.name = found.entry;
  step.entry = found.entry;
  step.own_code = found.is_own_code;
  step.certain = found.certain;
  step.likely = found.likely;
  step.image = process.name(image);
  if (address != 0) step.address = address;
  step.owner = names.origin(image, step.address).owner;
  describe_work(process, found.behaviour, names, step);
  for (std::size_t i = 0; step.effects && i < step.effects->size(); ++i) {
    const Location maker = maker_of(found, found.behaviour.effects[i]);
    (*step.effects)[i].owner = names.origin(maker.image, maker.address).owner;
    (*step.effects)[i].image = process.name(maker.image);
  }
  return step;
}

}  // namespace

void want_names(const std::vector<code::FoundStep>& steps, NameBook& names) {
  for (const code::FoundStep& step : steps) {
    if (step.function.location.address != 0) names.want_origin(step.function.location);
    if (step.forwards_to) names.want_origin(step.forwards_to->location);
    want_names(step.behaviour, names);
    for (const code::FoundEffect& effect : step.behaviour.effects) {
      if (!effect.route.path.empty()) names.want_origin(maker_of(step, effect));
    }
  }
}

std::vector<Step> describe_steps(const dyld::Process& process,
                                 const std::vector<code::FoundStep>& steps, const NameBook& names) {
  std::vector<Step> described;
  described.reserve(steps.size());
  for (const code::FoundStep& step : steps)
    described.push_back(describe_step(process, step, names));
  return described;
}

}  // namespace premain::assemble
