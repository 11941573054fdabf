#include "code/interpret/evaluate.hpp"

#include <utility>

#include "code/interpret/arithmetic.hpp"
#include "code/interpret/comparison.hpp"

namespace premain::code {
namespace {

void compare(World& world, State& state, const Op& op, const Value& a, const Value& b) {
  const Register source = op.a.shift == 0 && op.a.value == 0 ? op.a.reg : untracked;
  if (op.kind == Op::Kind::test) {
    state.flags = {Flags::Kind::result,
                   op.size,
                   untracked,
                   0,
                   compute(world, Op::Kind::bit_and, a, b, op.size),
                   Value::of(0)};
    return;
  }
  if (op.kind == Op::Kind::compare_if) {
    const std::optional<bool> compares = holds(world, state.flags, op.condition);
    if (compares == false) state.flags = {.kind = Flags::Kind::given, .a = Value::of(op.reg)};
    if (!compares) {
      Value first = Value::unknown(Doubt::plain, test_of(world, state.flags, op.condition));
      first.set_marks(Value::vague);
      state.flags = {.a = first};
    }
    if (compares != true) return;
  }
  state.flags = {op.kind == Op::Kind::compare_reals ? Flags::Kind::reals : Flags::Kind::integers,
                 op.size,
                 source,
                 0,
                 a,
                 b};
}

Value select(World& world, State& state, const Op& op, Value a, Value b) {
  if (const std::optional<bool> first = holds(world, state.flags, op.condition))
    return *first ? a : b;
  Condition condition = op.condition;
  // Selects on one test then list their values in one order.
  if (opposite(condition) < condition) {
    condition = opposite(condition);
    std::swap(a, b);
  }
  if (state.flags.mark == 0) state.flags.mark = world.lattice.new_mark();
  const bool on_equality = condition == Condition::equal;
  return world.lattice.join(a, b,
                            {.first_test = test_of(world, state.flags, condition),
                             .mark = on_equality ? state.flags.mark : 0});
}

[[gnu::always_inline]] inline Value operand_value(World& world, const State& state, ImageId image,
                                                  const Operand& operand) {
  const auto number = static_cast<std::uint64_t>(operand.value);
  if (operand.base == Operand::Base::address) return Value::at({image, number});
  if (operand.base == Operand::Base::symbol)
    return world.pointer(image, world.decoder.symbol(operand));
  if (operand.reg == no_register) return Value::of(number);
  Value value = state.get(operand.reg);
  if (operand.shift != 0)
    value = compute(world, Op::Kind::shift_left, value, Value::of(operand.shift), 8);
  return add(world, value, number);
}

// All that `apply_until_a_jump` does not do itself.
[[gnu::noinline]] void apply(Machine& machine, State& state, const Op& op, const Value& a,
                             const Value& b) {
  World& world = machine.world;
  const std::uint8_t size = op.size;
  switch (op.kind) {
    case Op::Kind::load_signed:
      state.set(op.reg, compute(world, Op::Kind::sign_extend, {},
                                machine.memory.load(state, add(world, a, b), size), size));
      break;
    case Op::Kind::copy:
    case Op::Kind::fill: {
      const Value bytes = compute(world, Op::Kind::multiply, state.get(op.reg), Value::of(size), 8);
      if (op.kind == Op::Kind::copy) machine.memory.copy(state, a, b, bytes);
      const Value of_bytes = b.low(size) == 0 ? Value::of(0) : Value::unknown();
      if (op.kind == Op::Kind::fill) machine.memory.fill(state, a, size == 8 ? b : of_bytes, bytes);
      break;
    }
    case Op::Kind::select:
      state.set(op.reg, narrow(world, select(world, state, op, a, b), size));
      break;
    case Op::Kind::compare:
    case Op::Kind::compare_reals:
    case Op::Kind::compare_if:
    case Op::Kind::test: compare(world, state, op, a, b); break;
    default: state.set(op.reg, compute(world, op.kind, a, b, size));
  }
}

}  // namespace

Value value_of(World& world, const State& state, ImageId image, const Operand& operand) {
  return operand_value(world, state, image, operand);
}

std::span<const PlacedOp> apply_until_a_jump(Machine& machine, State& state, Location entry,
                                             std::span<const PlacedOp> ops, Location& site) {
  World& world = machine.world;
  const ImageId image = entry.image;
  for (; !ops.empty(); ops = ops.subspan(1)) {
    const auto& [op, offset] = ops.front();
    site.image = image;
    site.address = entry.address + offset;
    if (op.goes_elsewhere()) break;
    const Value a = operand_value(world, state, image, op.a);
    const Value b = operand_value(world, state, image, op.b);
    if (op.kind == Op::Kind::add && op.size == word_size) {
      state.set(op.reg, add(world, a, b));
    } else if (op.kind == Op::Kind::load) {
      state.set(op.reg, machine.memory.load(state, add(world, a, b), op.size));
    } else if (op.kind == Op::Kind::store) {
      // A prologue saves registers that hold nothing of this function's.
      const bool dead = op.reg < untracked && !state.registers.is_live(op.reg);
      machine.memory.store(state, add(world, a, b), dead ? Value::unknown() : state.get(op.reg),
                           op.size);
    } else {
      apply(machine, state, op, a, b);
    }
  }
  return ops;
}

Value behind_stub(World& world, const Value& target) {
  if (world.area_of(target) != Area::stubs) return target;
  const ImageId image = target.location().image;
  State state;
  for (const auto& [op, offset] : world.function(target.location()).ops) {
    const Value sum =
        add(world, value_of(world, state, image, op.a), value_of(world, state, image, op.b));
    if (op.goes_elsewhere()) return sum;
    state.set(op.reg, op.kind == Op::Kind::load && sum.in_image()
                          ? world.initial_word(sum.location())
                          : sum);
  }
  return target;
}

}  // namespace premain::code
