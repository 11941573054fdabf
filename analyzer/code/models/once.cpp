// The state of a once is kept apart from its token, which stays zero. The SDK's inlined test of the
// token then always leads to the call, where it is decided.

#include "code/models/once.hpp"

#include <utility>

#include "code/models/blocks.hpp"

namespace premain::code {
namespace {

using Kind = Value::Kind;

/// In two bytes, so that a join of "not run" and "done" is still known not to be running.
constexpr std::uint64_t done = 1;
constexpr std::uint64_t running = 0x100;

CellKey key_for(Machine& machine, const Value& token) {
  return cell_key(spaces::onces, machine.world.entries.add({token}));
}

Handle has_not_run(World& world) { return world.sentence("no earlier code has run it"); }

void read_body(Machine& machine, State& state, CellKey key, const Machine::Body& body,
               bool surely) {
  Memory& memory = machine.memory;
  const CellMap before = state.cells;
  FactSet facts = std::exchange(state.facts, {});
  // Wherever it is reached from, it runs once, and so makes the same objects.
  const AllocationContext outer = std::exchange(machine.context, {key});
  memory.write_cell(state, key, Value::of(running));
  machine.running_onces[key] = machine.journal.chain;
  // Code that was not read either ran it, to the same end, or left its globals alone.
  const bool after_a_loss = std::exchange(state.after_a_loss, false);
  const bool was_guessing = state.guessing;
  state.guessing = was_guessing || after_a_loss;
  body(state);
  if (after_a_loss) {
    state.after_a_loss = true;
    state.guessing = was_guessing;
  }
  memory.write_cell(state, key, Value::of(done));
  machine.context = outer;

  if (state.alive) {
    OnceRecord record{.facts = state.facts};
    if (!surely) record.facts.join({});
    before.for_each_difference(state.cells, [&](CellKey cell, const Value& old, const Value& now) {
      record.changes.emplace_back(cell, old, now);
    });
    memory.extra_steps += record.changes.size() / 8;
    machine.onces[key] = std::move(record);
  }
  facts.append(state.facts);
  state.facts = std::move(facts);
}

// It ran on some of the paths that lead here, and now runs on the others. What it wrote, and
// nothing has changed since, is no longer in doubt.
void finish_on_other_paths(Machine& machine, State& state, const OnceRecord& record) {
  Lattice& lattice = machine.world.lattice;
  for (const auto& [cell, old, written] : record.changes) {
    const Value now = machine.memory.read_cell(state, cell);
    const Value before = old.is(Kind::absent) ? machine.memory.unwritten_in(state, cell) : old;
    const bool untouched = essence(now) == essence(lattice.join(before, written)) ||
                           essence(now) == essence(lattice.join(written, before));
    machine.memory.write_cell(state, cell, untouched ? written : lattice.join(now, written));
  }
  machine.memory.extra_steps += record.changes.size() / 4;
  state.facts.append(record.facts);
}

// Where an earlier event did run it, what has been written since stands.
void keep_later_writes(Machine& machine, State& state, const OnceRecord& record) {
  Lattice& lattice = machine.world.lattice;
  for (const auto& [cell, old, written] : record.changes) {
    if (old.is(Kind::absent) || space_of(cell) < spaces::first_image) continue;
    const Value at_first = machine.memory.unwritten_in(state, cell);
    if (essence(old) == essence(lattice.join(at_first, written))) continue;
    Value kept = written;
    for (const Value& each : lattice.members(old)) {
      if (each != at_first) kept = lattice.join(kept, each);
    }
    machine.memory.write_cell(state, cell, kept);
  }
}

void note_reentry(SystemCall& call, const Value& token) {
  Machine& machine = call.machine;
  machine.journal.note(call.state, {Fact::Kind::reentered_once, call.label(),
                                    machine.running_onces[key_for(machine, token)]});
  ++call.memory().log.scans;
}

bool names_one_token(const Value& token) {
  return token.is(Kind::pointer) && token.marks() == 0 && !token.on_stack();
}

Answer once(SystemCall& call, const Machine::Body& body) {
  const Value token = call.argument(0);
  if (token.on_stack()) {
    body(call.state);
  } else if (!names_one_token(token)) {
    call.machine.maybe(call.state, has_not_run(call.world()), body);
  } else if (state_of_once(call.machine, call.state, token) == OnceState::running) {
    note_reentry(call, token);
  } else {
    run_once(call.machine, call.state, token, body);
  }
  return Value::of(0);
}

constexpr Callee as_once{.role = ChainLink::Role::once};

Answer runs_a_block_once(SystemCall& call) {
  return once(call, [&](State& paths) {
    return call_block(call.machine, paths, {call.argument(1)}, as_once);
  });
}

Answer runs_a_function_once(SystemCall& call) {
  return once(call, [&](State& paths) {
    return call.machine.invoke(paths, call.given(0), {call.given(1)}, as_once);
  });
}

// A function-local static is constructed between the two calls, if the first returns 1.
Answer acquires_a_guard(SystemCall& call) {
  const Value token = call.argument(0);
  Value undecided = Value::unknown(Doubt::plain, has_not_run(call.world()));
  undecided.set_known(0xfe);
  if (!names_one_token(token)) return undecided;
  switch (state_of_once(call.machine, call.state, token)) {
    case OnceState::may_have_run: return undecided;
    case OnceState::running: note_reentry(call, token); break;
    case OnceState::done: break;
    case OnceState::not_run:
      call.memory().write_cell(call.state, key_for(call.machine, token), Value::of(running));
      call.machine.running_onces[key_for(call.machine, token)] = call.machine.journal.chain;
      return Value::of(1);
  }
  return Value::of(0);
}

Answer releases_a_guard(SystemCall& call) {
  call.memory().write_cell(call.state, key_for(call.machine, call.argument(0)),
                           Value::of(call.with(0)));
  return Value::unknown();
}

// clang-format off
constexpr auto once_table = std::to_array<Model>({
  {"", "dispatch_once", runs_a_block_once, {}, 1},
  {"", "dispatch_once_f _ZNSt3__111__call_once*", runs_a_function_once, {2, 1}, 1},
  {"", "pthread_once", runs_a_function_once, {1, no_argument}, 1},
  {"", "swift_once", runs_a_function_once, {1, 2}, 1},
  {"", "__cxa_guard_acquire", acquires_a_guard},
  {"", "__cxa_guard_release", releases_a_guard, {done}},
  {"", "__cxa_guard_abort", releases_a_guard, {0}},
});
// clang-format on

}  // namespace

std::span<const Model> once_models() { return once_table; }

OnceState state_of_once(Machine& machine, State& state, const Value& token) {
  const Value value = machine.memory.read_cell(state, key_for(machine, token));
  if (!value.is_number()) return OnceState::may_have_run;
  if (value.number == running) return OnceState::running;
  return value.number == done ? OnceState::done : OnceState::not_run;
}

void run_once(Machine& machine, State& state, const Value& token, const Machine::Body& body) {
  const CellKey key = key_for(machine, token);
  const OnceState progress = state_of_once(machine, state, token);
  if (progress == OnceState::not_run) read_body(machine, state, key, body, true);
  if (progress != OnceState::may_have_run) return;
  if (const auto record = machine.onces.find(key); record != machine.onces.end()) {
    finish_on_other_paths(machine, state, record->second);
  } else {
    // An earlier event may have run it, so its work may not be this event's.
    const FactSet facts = state.facts;
    const ForkId fork = state.fork;
    state.fork = machine.journal.forks.avoidable_side(fork, has_not_run(machine.world),
                                                      machine.journal.chain);
    read_body(machine, state, key, body, false);
    state.facts.join(facts);
    state.fork = fork;
    if (state.alive) keep_later_writes(machine, state, machine.onces[key]);
  }
  machine.memory.write_cell(state, key, Value::of(done));
}

}  // namespace premain::code
