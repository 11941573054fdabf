// How Machine splits paths and joins them again.

#include <algorithm>
#include <bit>
#include <utility>

#include "code/interpret/machine.hpp"

namespace premain::code {

std::unique_ptr<State> Machine::fork(State& state, Handle test) {
  auto other = std::make_unique<State>(state);
  other->fork =
      journal.forks.split(state.fork, test, world.lattice.opposite_of(test), journal.chain);
  state.fork = other->fork + 1;
  return other;
}

bool Machine::join(State& into, const State& other, Junction& junction) {
  const Forks::Meeting meeting = journal.forks.meet(into.fork, other.fork);
  into.fork = meeting.at;
  junction.first_test = meeting.first_test;
  junction.second_test = meeting.second_test;
  bool changed = memory.join(into, other, junction);
  // A register that one side never set is dead.
  into.registers.keep_only(other.registers.live());
  for (RegisterSet rest = into.registers.live(); rest != 0; rest &= rest - 1) {
    const auto reg = static_cast<Register>(std::countr_zero(rest));
    Value& mine = into.registers.at(reg);
    const Value& theirs = other.registers.at(reg);
    if (mine == theirs) continue;
    const Value joined = world.lattice.join(mine, theirs, junction);
    changed = changed || (junction.widen && essence(joined) != essence(mine) && reg != scratch &&
                          reg != second_scratch);
    mine = joined;
  }
  if (into.flags != other.flags) into.flags = {};
  into.counts.join(other.counts);
  changed = into.facts.join(other.facts) || changed;
  changed =
      changed || (other.after_a_loss && !into.after_a_loss) || (other.guessing && !into.guessing);
  into.after_a_loss = into.after_a_loss || other.after_a_loss;
  into.guessing = into.guessing || other.guessing;
  return changed;
}

Junction Machine::merge(State& into, State& other, std::uint32_t mark) {
  Junction junction;
  if (!into.alive) {
    into = std::move(other);
  } else if (other.alive) {
    junction.mark = mark != 0 ? mark : world.lattice.new_mark();
    join(into, other, junction);
  }
  return junction;
}

bool Machine::widen(State& into, const State& other) {
  Junction junction{.widen = true};
  return join(into, other, junction);
}

Value Machine::maybe(State& state, Handle test, const Body& body, const Value& otherwise) {
  const std::unique_ptr<State> other = fork(state, test);
  const Value result = body(*other);
  const bool returned = other->alive;
  const Junction junction = merge(state, *other);
  return returned ? world.lattice.join(otherwise, result, junction) : otherwise;
}

void Machine::repeatedly(State& state, Handle test, const Body& body) {
  const AllocationContext outer = context;
  for (bool changed = true; changed && spend(1);) {
    context = {mix(outer.name, 1), true};
    const std::unique_ptr<State> again = fork(state, test);
    body(*again);
    changed = again->alive && widen(state, *again);
  }
  if (!spend(0)) journal.lose(state, LossKind::bound);
  context = outer;
}

Value Machine::for_each_choice(State& state, const Arguments& arguments, unsigned which,
                               const std::function<Value(State&, const Arguments&)>& body) {
  std::size_t index = 0;
  while (index < arguments.size() &&
         ((which >> index & 1) == 0 || !arguments.at(index).is(Value::Kind::choice)))
    ++index;
  if (index == arguments.size()) return body(state, arguments);

  const Value choice = arguments.at(index);
  const std::uint32_t mark = Lattice::mark_of(choice);
  const std::span<const Value> members = world.lattice.members(choice);
  State rest = std::exchange(state, {.alive = false});
  Value result;
  for (std::size_t i = 0; i < members.size(); ++i) {
    Arguments chosen = arguments;
    for (Value& each : chosen) {
      if (mark != 0 && each.is(Value::Kind::choice) && Lattice::mark_of(each) == mark)
        each = world.lattice.members(each)[i];
    }
    chosen.at(index) = members[i];
    const std::unique_ptr<State> side =
        i + 1 < members.size() ? fork(rest, world.lattice.test_for(choice, i)) : nullptr;
    State& one = side ? *side : rest;
    Value answer = Value::lost();
    if (spend(4)) {
      ++journal.guesses;
      answer = for_each_choice(one, chosen, which, body);
      --journal.guesses;
    } else {
      journal.lose(one, LossKind::bound);
    }
    if (!one.alive) continue;
    const Junction junction = merge(state, one, mark);
    result = world.lattice.join(result, answer, junction);
  }
  return result;
}

Value Machine::allocate(State& state, const HeapObject& object, const Value& fresh) {
  ++summaries_.objects;
  // One call of the system's can make several objects, as when a block holds another.
  const std::uint64_t name = mix(mix(context.name, object.cls), journal.site.address);
  context.name = mix(context.name, 2);
  const auto next = static_cast<Space>(spaces::first_object + world.objects.size());
  const Space space = object_names_.get(name, [&] { return next; });
  if (space >= spaces::end - 1) {
    journal.lose(state, LossKind::bound);
    return Value::lost();
  }
  if (space == next) world.objects.push_back(object);
  return memory.allocate(state, space, fresh, context.many);
}

}  // namespace premain::code
