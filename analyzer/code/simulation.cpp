#include "code/simulation.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "code/event_reading.hpp"
#include "code/models/blocks.hpp"
#include "code/models/messages.hpp"
#include "code/models/system.hpp"
#include "core/limits.hpp"
#include "model/stored_labels.hpp"
#include "model/work_size.hpp"

namespace premain::code {
namespace {

EventReading read_message(World& world, const predict::AnyClass& cls, const CellMap& cells,
                          bool methods_may_exist = false) {
  return {world, cells, [&](Machine& machine, State& state) {
            machine.methods_may_exist = methods_may_exist;
            initialize(machine, state, world.class_value(cls));
          }};
}

std::set<Deed> deeds_of(const Behaviour& behaviour) {
  std::set<Deed> deeds;
  for (const FoundEffect& effect : behaviour.effects)
    deeds.insert({effect.tag, effect.route.deferred});
  for (const FoundSwizzle& swizzle : behaviour.swizzles) deeds.insert({.method = swizzle.method});
  return deeds;
}

// Shared work belongs to the first event that runs it, and so moves when the order does. The gate
// compares what an event would do if it ran first, which stays the same.
void compare_with_running_first(Behaviour& behaviour, const Behaviour& as_first) {
  const std::set<Deed> own = deeds_of(behaviour);
  for (const Deed& deed : deeds_of(as_first)) {
    if (!own.contains(deed)) behaviour.reading.preempted.push_back(write_deed(deed));
  }
  behaviour.reading.marks = as_first.reading.marks;
  behaviour.work.does_nothing = behaviour.work.does_nothing && as_first.work.does_nothing;
  WorkSize most = behaviour.reading.most_work.value_or(WorkSize());
  const WorkSize if_first = as_first.reading.most_work.value_or(WorkSize());
  for (const auto& [name, count] : work_size_fields)
    most.*count = std::max(most.*count, if_first.*count);
  behaviour.reading.most_work = most;
}

// What either may have written.
CellMap either(World& world, const CellMap& a, const CellMap& b) {
  Machine machine(world, system_model(), {});
  State joined{.cells = a};
  machine.memory.join(joined, {.cells = b}, {});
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
  Parts(const dyld::Process& process, predict::MethodLookup& lookup, Detail wanted)
      : world(process, lookup), detail(wanted) {
    if (detail != Detail::all_calls) shared.emplace();
  }

  // The runtime calls a +load as a function, so being called does not initialize its class.
  std::unique_ptr<EventReading> read(const predict::Step& step, const CellMap& from,
                                     std::uint64_t lineage = limits::lineage) {
    const std::optional<predict::AnyClass> self = predict::receiver_of(world.lookup, step);
    Arguments arguments = with_unknowns({});
    if (is_load(step.kind))
      arguments = {self ? world.class_value(*self) : Value::unknown(Doubt::any_class),
                   world.selector("load")};
    const auto read_with = [&](SharedCalls* calls) {
      return std::make_unique<EventReading>(world, from, [&](Machine& machine, State& state) {
        machine.shared_calls = calls;
        machine.most_initializes = lineage;
        machine.run_event(state, {step.image, step.address.value_or(0)}, arguments,
                          !is_load(step.kind));
      });
    };
    std::unique_ptr<EventReading> reading = read_with(shared ? &*shared : nullptr);
    if (reading->ran_out_by_sharing()) reading = read_with(nullptr);
    return reading;
  }

  // The memory of an image that was passed over is as it would have been at any time before now.
  std::unique_ptr<EventReading> read_next(const predict::Step& step) {
    for (;;) {
      std::unique_ptr<EventReading> reading = read(step, cells);
      const auto met = std::ranges::find_if(
          passed_over, [&](const auto& steps) { return world.has_met(steps.front().image); });
      if (met == passed_over.end()) return reading;
      for (const predict::Step& earlier : *met) cells = read(earlier, cells)->cells();
      passed_over.erase(met);
    }
  }

  World world;
  Detail detail;
  CellMap cells;
  std::vector<std::vector<predict::Step>> passed_over;
  std::optional<SharedCalls> shared;
};

Simulation::Simulation(const dyld::Process& process, predict::MethodLookup& lookup, Detail detail)
    : parts_(std::make_unique<Parts>(process, lookup, detail)) {}

Simulation::~Simulation() = default;

Behaviour Simulation::run(const predict::Step& step, const std::vector<predict::Step>& nested) {
  const auto reading = parts_->read_next(step);
  Behaviour behaviour = reading->describe();
  // What it reads of a library that it opens may have been set up by then.
  if (reads_globals_of(behaviour, nested)) {
    CellMap opened = parts_->cells;
    for (const predict::Step& inner : nested) opened = parts_->read(inner, opened)->cells();
    behaviour = parts_->read(step, either(parts_->world, parts_->cells, opened))->describe();
  }
  if (reading->depends_on_earlier_events() &&
      (parts_->detail != Detail::to_show || behaviour.work.does_nothing))
    compare_with_running_first(behaviour,
                               parts_->read(step, {}, limits::lineage_if_first)->describe());
  parts_->cells = reading->cells();
  return behaviour;
}

std::optional<std::vector<Behaviour>> Simulation::run_alone(
    const std::vector<predict::Step>& steps) {
  const World& world = parts_->world;
  std::vector<Behaviour> behaviours;
  for (const predict::Step& step : steps) {
    const Behaviour& behaviour = behaviours.emplace_back(run(step));
    const std::vector<FoundAct>& acts = behaviour.acts;
    if (world.images_met() > 1 || world.has_used_tables || !behaviour.swizzles.empty() ||
        std::ranges::find(acts, FoundAct::Kind::opening, &FoundAct::kind) != acts.end())
      return std::nullopt;
  }
  return behaviours;
}

bool Simulation::pass_over(const std::vector<predict::Step>& steps) {
  if (parts_->world.has_met(steps.front().image)) return false;
  parts_->passed_over.push_back(steps);
  return true;
}

std::vector<Behaviour> Simulation::run_unordered(const std::vector<predict::Step>& steps) {
  World& world = parts_->world;
  std::vector<Behaviour> behaviours;
  std::vector<CellMap> written;
  // The globals that each reads, and which events write each.
  std::vector<std::vector<Location>> reads;
  std::map<Location, std::set<std::size_t>> writers;
  for (const predict::Step& step : steps) {
    const auto reading = parts_->read(step, {});
    reads.emplace_back();
    for (const auto& [word, use] : reading->ledger().words) {
      // One that an event both tests and sets guards shared work, which each does if it is first.
      if (use.read_first != 0 && use.written == 0) reads.back().push_back(word);
      if (use.written != 0 && writers[word].size() < limits::values_in_a_choice)
        writers[word].insert(behaviours.size());
    }
    behaviours.push_back(reading->describe());
    written.push_back(without_onces(reading->cells()));
  }
  for (std::size_t i = 0; i < steps.size(); ++i) {
    std::set<std::size_t> others;
    for (const Location& word : reads[i]) others.insert(writers[word].begin(), writers[word].end());
    if (others.empty()) continue;
    CellMap cells;
    for (const std::size_t other : others) cells = either(world, cells, written[other]);
    const Behaviour alone = std::exchange(behaviours[i], parts_->read(steps[i], cells)->describe());
    compare_with_running_first(behaviours[i], alone);
  }
  return behaviours;
}

Behaviour Simulation::message(const predict::AnyClass& cls) {
  const EventReading reading = read_message(parts_->world, cls, parts_->cells);
  parts_->cells = reading.cells();
  return reading.describe();
}

std::optional<std::vector<std::string>> Simulation::swizzled_again(
    const predict::Implementation& body, const predict::AnyClass& heir) {
  World& world = parts_->world;
  // Any subclass may have a method that this one lacks.
  const EventReading for_its_class = read_message(world, body.holder, {}, true);
  const Behaviour first = for_its_class.describe();
  const auto is_its_own = [&](const FoundSwizzle& swizzle) {
    return swizzle.initializer == body.location();
  };
  std::vector<std::string> methods;
  if (std::ranges::none_of(first.swizzles, is_its_own))
    return first.reading.bound_reached ? std::nullopt : std::optional(methods);
  for (const FoundSwizzle& swizzle :
       read_message(world, heir, for_its_class.cells(), true).describe().swizzles) {
    const auto earlier =
        std::ranges::find(first.swizzles, swizzle.selector, &FoundSwizzle::selector);
    if (is_its_own(swizzle) && earlier != first.swizzles.end() && !swizzle.route.guarded)
      methods.push_back(earlier->method);
  }
  return methods;
}

}  // namespace premain::code
