#include "code/event_reading.hpp"

#include <algorithm>
#include <set>

#include "code/models/blocks.hpp"
#include "code/models/messages.hpp"
#include "code/models/system.hpp"
#include "core/limits.hpp"

namespace premain::code {

EventReading::EventReading(World& world, const CellMap& cells,
                           const std::function<void(Machine&, State&)>& start)
    : world_(world), machine_(world, system_model(), cells) {
  Journal& journal = machine_.journal;
  State state = machine_.start(cells);
  start(machine_, state);
  if (state.alive) end_lives(state);
  // Code that never returns was misread, or ends the launch. Either way, all of it counts.
  if (!state.alive) {
    state = machine_.start(cells);
    for (FactId id = 0; id < journal.occurrences.size(); ++id) state.facts.add(id, false);
    state.counts.instructions = machine_.spent();
    journal.site = journal.links.front().entry;
    journal.chain = 0;
    journal.lose(state, LossKind::no_return);
  }
  cells_ = state.cells;
  facts_ = state.facts;
  counts_ = state.counts;
  ran_out_by_sharing_ = machine_.took_a_shared_call && !machine_.spend(0);
  depends_on_earlier_events_ = machine_.memory.read_inherited;
  read_deferred_code(std::move(state));
}

// The runtime's pool is drained by the time that the event is over.
void EventReading::end_lives(State& state) {
  std::vector<Value>& mortals = machine_.journal.mortals;
  std::set<Value> ended;
  for (std::size_t i = 0; i < mortals.size() && state.alive && machine_.spend(1); ++i) {
    const Value object = mortals[i];
    if (!machine_.memory.retain_count(state, object).is_zero() || !ended.insert(object).second)
      continue;
    machine_.maybe(state, world_.sentence("the object's last reference is released"),
                   [&](State& paths) { return send(machine_, paths, object, "dealloc"); });
  }
}

// It has a budget of its own, and what it writes is not there for the next event.
void EventReading::read_deferred_code(State state) {
  Journal& journal = machine_.journal;
  GlobalLedger ledger = std::exchange(journal.globals, {});
  journal.in_deferred_code = true;

  machine_.forget_summaries();
  std::set<Handle> read;
  std::uint64_t left = limits::deferred_steps;
  for (std::size_t i = 0; i < facts_.members().size(); ++i) {
    const Occurrence later = journal.occurrences[facts_.members()[i].id];
    if (later.fact.kind != Fact::Kind::deferred || !read.insert(later.fact.subject).second)
      continue;
    State paths = machine_.start(state.cells);
    paths.fork = later.fork;
    // Anything may have run by then.
    paths.after_a_loss = true;
    paths.guessing = true;
    journal.chain = later.chain;
    machine_.context = {mix(i, 6)};
    machine_.renew_budget(std::min(left, limits::deferred_steps / 4));
    run_deferred(machine_, paths, DeferredCall(journal.deferred[later.fact.subject]));
    left -= std::min(left, machine_.spent());
    if (!paths.alive) continue;
    facts_.append(paths.facts);
    state.cells = paths.cells;
  }
  journal.globals = std::move(ledger);
}

}  // namespace premain::code
