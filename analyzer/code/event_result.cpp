#include "code/event_result.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "code/models/messages.hpp"
#include "code/models/tasks.hpp"
#include "core/limits.hpp"

namespace premain::code {
namespace {

// A later event's frames lie where this one's did.
CellMap without_tasks_on_the_stack(LaunchState& launch, const CellMap& cells) {
  CellMap left = cells;
  cells.for_each(cell_key(spaces::tasks, 0), cell_key(spaces::tasks + 1, 0),
                 [&](CellKey key, const Value& cell) {
                   const Task& task = launch.tasks[static_cast<Handle>(word_of(key))];
                   if (!cell.is_zero() && std::ranges::any_of(task.arguments, &Value::on_stack))
                     left.set(key, Value::of(0));
                 });
  return left;
}

// It has a budget of its own, and what it writes is not there for the next event. Its facts are
// added to `state`.
void interpret_deferred_code(EventState& event, Interpreter& interpreter, State& state) {
  Trace& trace = event.trace;
  GlobalAccesses synchronous = std::exchange(trace.globals, {});

  trace.in_deferred_code = true;
  // Cached calls and the records of onces hold the facts of synchronous code.
  ++event.memory.log.epoch;
  event.onces.forget_records();

  std::set<Handle> seen;
  std::vector<std::uint64_t> left_by_step(trace.steps.size(), limits::deferred_steps);
  for (std::size_t i = 0; i < state.facts.members().size(); ++i) {
    const Occurrence later = trace.occurrences[state.facts.members()[i].id];
    if (later.fact.kind != Fact::Kind::deferred ||
        !is_pending(interpreter.engine(), state, later.fact.subject) ||
        !seen.insert(later.fact.subject).second)
      continue;
    State paths = interpreter.start(state.cells);
    paths.fork = later.fork;

    paths.speculative = true;
    trace.call_id = later.call_id;
    trace.step = later.fact.step;
    std::uint64_t& left = left_by_step[trace.step];
    event.heap.context = {mix(i, 6)};
    event.budget = Budget(std::min(left, limits::deferred_steps / 4));
    run_task(interpreter.engine(), paths, Task(event.launch.tasks[later.fact.subject]));
    left -= std::min(left, event.budget.spent());
    if (!paths.alive) continue;
    if (!state.facts.members()[i].likely) paths.facts.join({}, std::strong_ordering::greater);
    state.facts.append(paths.facts);
    state.cells = paths.cells;
  }
  trace.globals = std::move(synchronous);
}

}  // namespace

EventResult interpret_event(LaunchState& launch, const CellMap& cells, const EventOptions& options,
                            const std::function<void(Interpreter&, State&)>& start) {
  launch.lattice.lost.clear();
  EventState event(launch, cells, options);
  Interpreter interpreter(event);
  Trace& trace = event.trace;
  State state = interpreter.start(cells);
  start(interpreter, state);
  state.is_finished = false;
  // The runtime's pool is drained by the time that the event is over.
  deallocate_objects(interpreter.engine(), state);
  const bool returns = state.alive;
  // Code that never returns was misunderstood, or ends the launch. Either way, all of it counts.
  if (!state.alive) {
    state = interpreter.start(cells);
    for (FactId id = 0; id < trace.occurrences.size(); ++id) state.facts.add({id, false});
    state.counts.instructions = event.budget.spent();
    trace.site = trace.call_tree.front().entry;
    trace.call_id = 0;
    trace.note_loss(state, LossKind::no_return);
  }
  event.memory.end_event(state);
  const CellMap left = without_tasks_on_the_stack(launch, state.cells);
  // Code that reaches its bound loads nearly everything, so there only a once counts.
  const bool depends = event.memory.loaded_inherited &&
                       (event.onces.has_met_an_earlier_one || event.budget.is_within_share());
  interpret_deferred_code(event, interpreter, state);
  return {launch.program,
          launch,
          std::move(trace),
          left,
          state.facts,
          state.counts,
          state.counts.since(state.unlikely_counts),
          depends,
          returns};
}

}  // namespace premain::code
