#include "assemble/event_behaviour.hpp"

#include <fmt/format.h>

#include "assemble/own_calls.hpp"
#include "code/simulation.hpp"
#include "core/text.hpp"
#include "model/gap_codes.hpp"
#include "model/names.hpp"
#include "predict/clashes.hpp"
#include "swift_names/demangle.hpp"

namespace premain::assemble {
namespace {

void find_repeats(const dyld::Process& process, CodeReading& reading, hazards::Evidence& evidence) {
  for (predict::Inheritance& inheritance : predict::inherited_initializes(reading.lookup)) {
    if (process.images[inheritance.body.image].borrowed) continue;
    auto methods = reading.simulation->swizzled_again(
        inheritance.body, reading.lookup.get(inheritance.heirs.front()));
    if (!methods) evidence.partly_read_initializers.push_back(inheritance.body);
    if (methods && !methods->empty())
      evidence.repeated.push_back({std::move(inheritance), std::move(*methods)});
  }
}

std::optional<std::string> condition_of(const code::Route& route) {
  return route.certain ? std::nullopt : std::optional(swift_names::demangle_words(route.condition));
}

}  // namespace

bool can_read(const dyld::Process& process, const predict::Step& step) {
  return step.address && process.binary(step.image).memory.read(*step.address, 1);
}

bool has_readable_code(const dyld::Process& process) {
  return !process.images.empty() && code::can_decode(process.binary(process.program.main).arch);
}

void gather_evidence(const dyld::Process& process, LaunchAnalysis& analysis,
                     hazards::Evidence& evidence, std::vector<Gap>& gaps) {
  if (process.images.empty()) return;
  CodeReading& reading = *analysis.reading;
  if (!reading.simulation) {
    gaps.push_back(
        make_gap(GapCode::code_not_read, std::nullopt,
                 fmt::format("{} machine code is not read, so what the events do is unknown. An "
                             "arm64 or x86_64 slice would show it.",
                             process.binary(process.program.main).arch)));
    return;
  }
  evidence.behaviours = std::move(analysis.behaviours);
  if (process.program.linked) evidence.early_uses = hazards::early_uses_in(evidence.behaviours);
  // What an event's own dlopen constructs is there for the rest of its code.
  std::erase_if(evidence.early_uses, [&](const hazards::EarlyUse& use) {
    return analysis.order.runs_within(use.constructor, use.user);
  });
  find_repeats(process, reading, evidence);
}

void want_names(const code::Behaviour& behaviour, NameBook& names) {
  for (const code::FoundEffect& effect : behaviour.effects) names.want_path(effect.route.path);
  for (const code::FoundSwizzle& swizzle : behaviour.swizzles) names.want_path(swizzle.route.path);
  for (const code::FoundAct& act : behaviour.acts) names.want_path(act.route.path);
  want_own_calls(behaviour, names);
  for (const code::FoundLoss& loss : behaviour.losses) names.want_path(loss.path);
  for (const code::FoundGlobal& global : behaviour.globals) names.want_name(global.place);
  for (const code::FoundInitialize& call : behaviour.initializes) names.want_path(call.path);
  for (const code::FoundInitialize& call : behaviour.initializes) names.want_method(call.body);
}

void describe_work(const dyld::Process& process, const code::Behaviour& behaviour,
                   const NameBook& names, Event& event) {
  std::vector<Initialize>& initializes = event.initializes.emplace();
  for (const code::FoundInitialize& call : behaviour.initializes) {
    initializes.push_back({class_name(call.receiver.name), names.method(call.body), call.certain,
                           process.name(call.body.image), names.path(call.path)});
  }
  std::vector<Effect>& effects = event.effects.emplace();
  for (const code::FoundEffect& effect : behaviour.effects) {
    const code::Route& route = effect.route;
    effects.push_back({std::string(name_of(effect.tag)), swift_names::demangle_words(effect.call),
                       names.path(route.path), route.deferred, route.certain, condition_of(route),
                       route.likely, effect.in_unread_code});
    effects.back().weight = effect.weight;
  }
  std::vector<Swizzle>& swizzles = event.swizzles.emplace();
  for (const code::FoundSwizzle& swizzle : behaviour.swizzles) {
    const code::Route& route = swizzle.route;
    swizzles.push_back({swizzle.method, names.path(route.path), route.deferred, route.certain,
                        condition_of(route), std::nullopt, route.likely});
    if (swizzle.is_hook) swizzles.back().hook_for = swizzle.partner;
  }
  event.reading = behaviour.reading;
  for (const code::FoundLoss& loss : behaviour.losses) {
    const LossRow& row = row_of(loss.kind);
    event.reading->losses.push_back(
        {std::string(row.name),
         replace_all(row.message, "{}", swift_names::demangle_words(loss.about)),
         process.name(loss.place.image), loss.place.address, names.path(loss.path)});
  }
  event.work = behaviour.work;
  event.off_switches = behaviour.off_switches;
}

void describe_behaviour(const dyld::Process& process, const predict::Step& step,
                        const code::Behaviour& behaviour, const NameBook& names, Event& event) {
  if (!can_read(process, step)) return;
  describe_work(process, behaviour, names, event);
  const bool from_constants = only_stores_constants(behaviour);
  std::vector<Global>& globals = event.globals.emplace();
  for (const code::FoundGlobal& global : behaviour.globals)
    globals.push_back({names.stored_global(global.place), global.place.address,
                       !global.written.empty(), global.destroys_at_exit, from_constants});
  event.calls = own_calls(behaviour, names);
  event.strings = behaviour.strings;
}

}  // namespace premain::assemble
