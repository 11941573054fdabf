#include "code/engine/onces.hpp"

#include <utility>

namespace premain::code {
namespace {

/// In two bytes, so that a join of "not run" and "done" is still known not to be running.
constexpr std::uint64_t done = 1;
constexpr std::uint64_t running = 0x100;

}  // namespace

void Onces::begin(State& state, const Value& token) {
  memory_.store_cell(state, key_for(token), Value::of(running));
  began_in_[key_for(token)] = trace_.call_id;
}

void Onces::end(State& state, const Value& token, bool is_done) {
  memory_.store_cell(state, key_for(token), Value::of(is_done ? done : 0));
}

void Onces::may_run_unseen(State& state, const Value& token) {
  if (state_of(state, token) != OnceState::not_run) return;
  memory_.store_cell(
      state, key_for(token),
      launch_.lattice.join(Value::of(0), Value::of(done), {.first_test = has_not_run()}));
}

void Onces::note_reentry(State& state, const Value& token, Handle label) {
  trace_.note(state, {Fact::Kind::reentered_once, label, began_in_[key_for(token)]});
  ++memory_.log.untracked_accesses;
}

void Onces::interpret_body(State& state, const Value& token, const Body& body, bool surely) {
  const CellKey key = key_for(token);
  const CellMap before = state.cells;
  // Wherever it is reached from, it runs once, and so makes the same objects.
  const AllocationContext outer = std::exchange(heap_.context, {key});
  begin(state, token);
  const FactSet facts = paths_.apart(state, [&] { body(state); });
  if (paths_.thrown) end(*paths_.thrown, token, false);
  memory_.store_cell(state, key, Value::of(done));
  heap_.context = outer;
  if (state.alive) {
    OnceRecord record{.facts = facts};
    if (!surely) record.facts.join({});
    before.for_each_difference(state.cells, [&](CellKey cell, const Value& old, const Value& now) {
      if (space_of(cell) != spaces::path_flags) record.changes.emplace_back(cell, old, now);
    });
    budget_.owe(record.changes.size() / 8);
    records_[key] = std::move(record);
  }
}

// It ran on some of the paths that lead here, and now runs on the others. What it wrote, and
// nothing has changed since, is now certain.
void Onces::finish_on_other_paths(State& state, const OnceRecord& record) {
  Lattice& lattice = launch_.lattice;
  for (const auto& [cell, old, written] : record.changes) {
    const Value now = memory_.load_cell(state, cell);
    const Value before = old.is(Value::Kind::absent) ? memory_.unwritten_in(state, cell) : old;
    const bool untouched =
        strip_conditions(now) == strip_conditions(lattice.join(before, written)) ||
        strip_conditions(now) == strip_conditions(lattice.join(written, before));
    memory_.store_cell(state, cell, untouched ? written : lattice.join(now, written));
  }
  budget_.owe(record.changes.size() / 4);
  state.facts.append(record.facts);
}

// Where an earlier event did run it, what has been written since stands.
void Onces::keep_later_writes(State& state, const OnceRecord& record) {
  Lattice& lattice = launch_.lattice;
  for (const auto& [cell, old, written] : record.changes) {
    if (old.is(Value::Kind::absent) || space_of(cell) < spaces::first_image) continue;
    const Value at_first = memory_.unwritten_in(state, cell);
    if (strip_conditions(old) == strip_conditions(lattice.join(at_first, written))) continue;
    Value kept = written;
    for (const Value& each : lattice.members(old)) {
      if (each != at_first) kept = lattice.join(kept, each);
    }
    memory_.store_cell(state, cell, kept);
  }
}

OnceState Onces::state_of(State& state, const Value& token) {
  const Value value = memory_.load_cell(state, key_for(token));
  has_met_an_earlier_one =
      has_met_an_earlier_one || (!value.is_zero() && !began_in_.contains(key_for(token)));
  if (!value.is_number()) return OnceState::may_have_run;
  if (value.number == running) return OnceState::running;
  return value.number == done ? OnceState::done : OnceState::not_run;
}

void Onces::run(State& state, const Value& token, const Body& body) {
  const CellKey key = key_for(token);
  const OnceState progress = state_of(state, token);
  if (progress == OnceState::not_run) interpret_body(state, token, body, true);
  if (progress != OnceState::may_have_run) return;
  if (const auto record = records_.find(key); record != records_.end()) {
    finish_on_other_paths(state, record->second);
  } else {
    // An earlier event may have run it, so its work may not be this event's. If it was likely
    // there, it is not counted again.
    const bool was_counted =
        launch_.lattice.tests.usual(memory_.load_cell(state, key).handle()) != Usually::fails;
    const FactSet facts = state.facts;
    const ForkId fork = state.fork;
    const Counts likely = state.counts.since(state.unlikely_counts);
    state.fork = trace_.conditions.avoidable_side(fork, has_not_run(), trace_.call_id);
    interpret_body(state, token, body, false);
    const auto turns = was_counted ? std::strong_ordering::greater : std::strong_ordering::equal;
    state.facts.join(facts, turns);
    if (was_counted && state.alive) {
      state.unlikely_counts = state.counts.since(likely);
      records_[key].facts.join({}, turns);
    }
    state.fork = fork;
    if (state.alive) keep_later_writes(state, records_[key]);
  }
  memory_.store_cell(state, key, Value::of(done));
}

}  // namespace premain::code
