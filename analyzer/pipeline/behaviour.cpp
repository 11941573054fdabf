#include "pipeline/behaviour.hpp"

#include <fmt/format.h>

#include "core/names.hpp"

namespace premain::pipeline {
namespace {

bool can_read(const input::Process& process, const predict::Step& step) {
  return step.address && process.binary(step.image).memory.read(*step.address, 1);
}

void find_repeats(code::Simulation& simulation, const predict::MethodLookup& lookup,
                  std::vector<predict::Inheritance> inheritances,
                  std::vector<audit::RepeatedSwizzle>& out) {
  for (predict::Inheritance& inheritance : inheritances) {
    const code::Behaviour heir =
        simulation.initializer_alone(lookup.get(inheritance.heirs.front()));
    std::vector<std::string> methods;
    for (const code::FoundSwizzle& swizzle : heir.swizzles) {
      if (!swizzle.guarded && !swizzle.in_initialize) methods.push_back(swizzle.method);
    }
    if (!methods.empty()) out.push_back({std::move(inheritance), std::move(methods)});
  }
}

}  // namespace

bool has_readable_code(const input::Process& process) {
  return !process.images.empty() && code::can_decode(process.binary(process.program.main).arch);
}

void read_behaviour(const input::Process& process, const predict::Order& order,
                    predict::MethodLookup& lookup, audit::Evidence& evidence,
                    std::vector<Gap>& gaps) {
  if (process.images.empty()) return;
  if (!has_readable_code(process)) {
    gaps.push_back({"code-not-read", Affects::behaviour, std::nullopt,
                    fmt::format("{} machine code is not read, so what the events do is unknown. An "
                                "arm64 or x86_64 slice would show it.",
                                process.binary(process.program.main).arch)});
    return;
  }
  // First, while the method lists are still mapped.
  std::vector<predict::Inheritance> inheritances = predict::inherited_initializes(lookup);
  process.release_pages();
  code::Simulation simulation(process, lookup);
  evidence.behaviours.reserve(order.steps.size());
  for (const predict::Step& step : order.steps) {
    evidence.behaviours.push_back(can_read(process, step) ? simulation.run(step)
                                                          : code::Behaviour());
    if (evidence.behaviours.size() == order.steps.size() / 2) process.release_pages();
  }
  find_repeats(simulation, lookup, std::move(inheritances), evidence.repeated);
}

void want_names(const code::Behaviour& behaviour, NameBook& names) {
  const auto want = [&](const auto& items) {
    for (const auto& item : items) {
      for (const code::Frame& frame : item.path) names.want_name(frame.location);
    }
  };
  want(behaviour.initializes);
  want(behaviour.effects);
  want(behaviour.swizzles);
  for (const code::FoundInitialize& call : behaviour.initializes) names.want_method(call.body);
}

void describe_behaviour(const input::Process& process, const predict::Step& step,
                        const code::Behaviour& behaviour, const NameBook& names, Event& event) {
  if (!can_read(process, step)) return;
  std::vector<Initialize>& initializes = event.initializes.emplace();
  for (const code::FoundInitialize& call : behaviour.initializes) {
    initializes.push_back({class_name(call.receiver.name), names.method(call.body), call.certain,
                           process.name(call.body.image), names.path(call.path)});
  }
  std::vector<Effect>& effects = event.effects.emplace();
  for (const code::FoundEffect& effect : behaviour.effects) {
    effects.push_back({effect.tag, effect.call, names.path(effect.path), effect.deferred});
  }
  std::vector<Swizzle>& swizzles = event.swizzles.emplace();
  for (const code::FoundSwizzle& swizzle : behaviour.swizzles) {
    swizzles.push_back({swizzle.method, names.path(swizzle.path), swizzle.deferred});
  }
  event.reading = behaviour.reading;
}

}  // namespace premain::pipeline
