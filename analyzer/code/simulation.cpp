#include "code/simulation.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "code/entry/entry_points.hpp"
#include "code/entry/launch_callbacks.hpp"
#include "code/entry/main_function.hpp"
#include "code/event_description.hpp"
#include "code/models/blocks.hpp"
#include "code/models/messages.hpp"
#include "code/models/system.hpp"
#include "core/limits.hpp"
#include "model/stored_labels.hpp"

namespace premain::code {
namespace {

// The runtime calls a +load as a function, so being called does not initialize its class.
EventResult interpret_step(LaunchState& launch, const predict::Step& step, const CellMap& cells,
                           const EventOptions& options = {}) {
  Classes& classes = launch.program.classes;
  const std::optional<predict::AnyClass> self = predict::receiver_of(classes.lookup, step);
  Arguments arguments = with_unknowns({});
  if (is_load(step.kind))
    arguments = {self ? classes.value_of(*self) : Value::unknown(Provenance::any_class),
                 launch.program.texts.selector("load")};
  return interpret_event(launch, cells, options, [&](Interpreter& interpreter, State& state) {
    interpreter.run_event(state, {step.image, step.address.value_or(0)}, arguments,
                          !is_load(step.kind));
  });
}

EventResult interpret_message(LaunchState& launch, const predict::AnyClass& cls,
                              const CellMap& cells, const EventOptions& options = {}) {
  return interpret_event(launch, cells, options, [&](Interpreter& interpreter, State& state) {
    initialize(interpreter.engine(), state, launch.program.classes.value_of(cls));
  });
}

/// Whether each is likely.
std::map<EffectKey, bool> effect_keys(const Behaviour& behaviour) {
  std::map<EffectKey, bool> keys;
  for (const FoundEffect& effect : behaviour.effects)
    keys[{effect.tag, effect.route.deferred, {}, effect.in_unread_code}] |= effect.route.likely;
  for (const FoundSwizzle& swizzle : behaviour.swizzles)
    keys[{.method = swizzle.method}] |= swizzle.route.likely;
  return keys;
}

// Shared work belongs to the first event that runs it, and so moves when the order does. The gate
// compares what an event would do if it ran first, which stays the same.
void compare_with_running_first(Behaviour& behaviour, const Behaviour& as_first) {
  const std::map<EffectKey, bool> own = effect_keys(behaviour);
  for (const auto& [key, likely] : effect_keys(as_first)) {
    const auto now = own.find(key);
    if (now == own.end() || (likely && !now->second && !key.deferred))
      behaviour.reading.preempted.push_back(write_effect_key(key));
  }
  behaviour.reading.marks = as_first.reading.marks;
  behaviour.work.does_nothing = behaviour.work.does_nothing && as_first.work.does_nothing;
  WorkSize most = behaviour.reading.most_work.value_or(WorkSize());
  const WorkSize if_first = as_first.reading.most_work.value_or(WorkSize());
  for (const auto count : {&WorkSize::instructions, &WorkSize::system_calls, &WorkSize::allocations,
                           &WorkSize::globals, &WorkSize::global_bytes})
    most.*count = std::max(most.*count, if_first.*count);
  behaviour.reading.most_work = most;
}

// What either may have written.
CellMap either(LaunchState& launch, const CellMap& a, const CellMap& b) {
  EventState event(launch, {});
  State joined{.cells = a};
  event.memory.join(joined, {.cells = b}, {});
  return joined.cells;
}

bool reads_globals_of(const Behaviour& behaviour, const std::vector<predict::Step>& steps) {
  std::set<ImageId> images;
  for (const predict::Step& step : steps) images.insert(step.image);
  return std::ranges::any_of(behaviour.uses, [&](const FoundUse& use) {
    return use.read_first != 0 && images.contains(use.word.image);
  });
}

CellMap without_onces(CellMap cells) {
  cells.erase_below(cell_key(spaces::onces + 1, 0));
  return cells;
}

}  // namespace

bool can_decode(std::string_view arch) {
  return arch == "arm64" || arch == "arm64e" || arch.starts_with("x86_64");
}

struct Simulation::Parts {
  Parts(const dyld::Process& process, predict::MethodLookup& lookup)
      : program(process, lookup), launch(program, system_model()) {}

  // Hundreds of constructors can each run into one allocator or registry of their library's.
  Effort effort_for(ImageId image) {
    return at_a_bound[image].size() < limits::events_at_a_bound ? Effort() : a_tenth_of_the_effort;
  }

  LoadedProgram program;
  LaunchState launch;
  /// The addresses of each image's events that have reached a bound.
  std::map<ImageId, std::set<std::optional<std::uint64_t>>> at_a_bound;
  CellMap cells;
  CellMap before_last;
  /// Set once main() has been run for its openings.
  std::optional<CellMap> before_main;
};

Simulation::Simulation(const dyld::Process& process, predict::MethodLookup& lookup)
    : parts_(std::make_unique<Parts>(process, lookup)) {}

Simulation::~Simulation() = default;

Behaviour Simulation::run(const predict::Step& step, const std::vector<predict::Step>& nested) {
  LaunchState& launch = parts_->launch;
  const Effort effort = parts_->effort_for(step.image);
  const EventResult result = interpret_step(launch, step, parts_->cells, {.effort = effort});
  Behaviour behaviour = describe(result);
  if (behaviour.reading.bound_reached) parts_->at_a_bound[step.image].insert(step.address);
  // What it reads of a library that it opens may have been set up by then.
  if (reads_globals_of(behaviour, nested)) {
    CellMap opened = parts_->cells;
    for (const predict::Step& inner : nested) opened = interpret_step(launch, inner, opened).cells;
    behaviour = describe(interpret_step(launch, step, either(launch, parts_->cells, opened)));
  }
  if (result.depends_on_earlier_events) {
    // What its unread code writes is there for no later event.
    Effort if_first = a_tenth_of_the_effort;
    if_first.steps = effort.steps;
    compare_with_running_first(
        behaviour,
        describe(interpret_step(
            launch, step, {}, {.most_initializes = limits::lineage_if_first, .effort = if_first})));
  }
  parts_->before_last = std::exchange(parts_->cells, result.cells);
  return behaviour;
}

std::optional<Behaviour> Simulation::run_main_for_its_openings() {
  const std::optional<Location> main = find_main(parts_->program);
  if (!main || !may_open_a_library(parts_->program, *main)) return std::nullopt;
  const EventResult result = interpret_main(parts_->launch, parts_->cells, *main);
  // How much of its work is done by the time of each dlopen is not told apart.
  parts_->before_main =
      std::exchange(parts_->cells, either(parts_->launch, parts_->cells, result.cells));
  return describe(result);
}

bool Simulation::main_needs(const std::string& path, ImageId first) {
  const std::optional<Location> main = find_main(parts_->program);
  return main && ends_without(parts_->launch, parts_->before_main.value_or(parts_->cells), *main,
                              {path, first});
}

AfterMain Simulation::run_after_main(const std::vector<predict::Step>& opened) {
  CellMap& cells = parts_->cells;
  cells = parts_->before_main.value_or(cells);
  for (const predict::Step& step : opened)
    cells = interpret_step(parts_->launch, step, cells).cells;
  const std::optional<Location> main = find_main(parts_->program);
  return main ? read_launch_callbacks(parts_->launch, cells, *main) : AfterMain();
}

std::vector<FoundStep> Simulation::run_alone(Location function,
                                             const predict::Implementation* method) {
  EntryPoints entries(parts_->launch, parts_->cells);
  entries.call_alone(function, method);
  return entries.take_steps();
}

void Simulation::take_back_last() { parts_->cells = parts_->before_last; }

void Simulation::add_images() { parts_->program.add_images(); }

std::vector<Behaviour> Simulation::run_unordered(const std::vector<predict::Step>& steps) {
  LaunchState& launch = parts_->launch;
  std::vector<Behaviour> behaviours;
  std::vector<CellMap> written;
  // The globals that each reads, and which events write each.
  std::vector<std::vector<Location>> reads;
  std::map<Location, std::set<std::size_t>> writers;
  for (const predict::Step& step : steps) {
    const EventResult result = interpret_step(launch, step, {});
    reads.emplace_back();
    for (const auto& [word, use] : result.trace.globals.words) {
      // One that an event both tests and sets guards shared work, which each does if it is first.
      if (use.read_first != 0 && use.written == 0) reads.back().push_back(word);
      if (use.written != 0 && writers[word].size() < limits::values_in_a_set)
        writers[word].insert(behaviours.size());
    }
    behaviours.push_back(describe(result));
    written.push_back(without_onces(result.cells));
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    std::set<std::size_t> others;
    for (const Location& word : reads[i]) others.insert(writers[word].begin(), writers[word].end());
    if (others.empty()) continue;
    CellMap cells;
    for (const std::size_t other : others) cells = either(launch, cells, written[other]);
    const Behaviour alone =
        std::exchange(behaviours[i], describe(interpret_step(launch, steps[i], cells)));
    compare_with_running_first(behaviours[i], alone);
  }
  return behaviours;
}

Behaviour Simulation::message(const predict::AnyClass& cls) {
  const EventResult result = interpret_message(parts_->launch, cls, parts_->cells);
  parts_->cells = result.cells;
  return describe(result);
}

std::optional<std::vector<std::string>> Simulation::swizzled_again(
    const predict::Implementation& body, const predict::AnyClass& heir) {
  LaunchState& launch = parts_->launch;
  // Any subclass may have a method that this one lacks.
  const EventOptions options{.methods_may_exist = true};
  const EventResult for_its_class = interpret_message(launch, body.holder, {}, options);
  const Behaviour first = describe(for_its_class);
  const auto is_its_own = [&](const FoundSwizzle& swizzle) {
    return swizzle.initializer == body.location();
  };
  std::vector<std::string> methods;
  if (std::ranges::none_of(first.swizzles, is_its_own))
    return first.reading.bound_reached ? std::nullopt : std::optional(methods);
  for (const FoundSwizzle& swizzle :
       describe(interpret_message(launch, heir, for_its_class.cells, options)).swizzles) {
    const auto earlier =
        std::ranges::find(first.swizzles, swizzle.selector, &FoundSwizzle::selector);
    if (is_its_own(swizzle) && earlier != first.swizzles.end() && !swizzle.route.guarded)
      methods.push_back(earlier->method);
  }
  return methods;
}

}  // namespace premain::code
