#include "code/domain/comparison.hpp"

#include <algorithm>
#include <bit>

#include "core/bytes.hpp"

namespace premain::code {
namespace {

using Kind = Value::Kind;

std::optional<bool> by_order(std::partial_ordering order, std::partial_ordering unsigned_order,
                             Condition condition) {
  switch (condition) {
    using enum Condition;
    case equal: return order == 0;
    case not_equal: return order != 0;
    case negative:
    case less: return order < 0;
    case less_or_equal: return order <= 0;
    case greater: return order > 0;
    case not_negative:
    case greater_or_equal: return order >= 0;
    case below: return unsigned_order < 0;
    case below_or_equal: return unsigned_order <= 0;
    case above: return unsigned_order > 0;
    case above_or_equal: return unsigned_order >= 0;
    case other: break;
  }
  return std::nullopt;
}

std::optional<bool> of_numbers(const Flags& flags, std::uint64_t a, std::uint64_t b,
                               Condition condition) {
  if (flags.kind == Flags::Kind::reals) {
    const std::partial_ordering order = std::bit_cast<double>(a) <=> std::bit_cast<double>(b);
    return order == std::partial_ordering::unordered ? std::nullopt
                                                     : by_order(order, order, condition);
  }
  const unsigned width = 8 * std::clamp<unsigned>(flags.size, 1, 8);
  if (condition == Condition::negative || condition == Condition::not_negative)
    return (sign_extend(a - b, width) < 0) == (condition == Condition::negative);
  return by_order(sign_extend(a, width) <=> sign_extend(b, width), a <=> b, condition);
}

std::optional<bool> of_given_flags(std::uint64_t nzcv, Condition condition) {
  const bool negative = bits(nzcv, 3, 1) != 0;
  const bool zero = bits(nzcv, 2, 1) != 0;
  const bool carry = bits(nzcv, 1, 1) != 0;
  const bool less = negative != (bits(nzcv, 0, 1) != 0);
  if (condition == Condition::other) return std::nullopt;
  const std::array outcomes{zero,           !zero, less,     less || zero,
                            !less && !zero, !less, !carry,   !carry || zero,
                            carry && !zero, carry, negative, !negative};
  return outcomes.at(static_cast<std::size_t>(condition));
}

bool may_be_a_number(const Value& value) {
  return value.is(Kind::table) || value.is(Kind::constant) || value.is(Kind::swift_table) ||
         value.is(Kind::swift_string);
}

std::optional<bool> is_nil(Lattice& lattice, const Value& value) {
  switch (value.kind()) {
    case Kind::instance:
      return static_cast<Handle>(value.number) == 0 ? std::optional(false) : std::nullopt;
    case Kind::method:
      if (value.is_inexact()) return true;
      return lattice.referents.exists(value) ? std::optional(false) : std::nullopt;
    default: return false;
  }
}

std::optional<bool> equal_references(const Value& x, const Value& y) {
  const auto has_identity = [](const Value& value) {
    return value.is(Kind::pointer) || value.is(Kind::cls) || value.is(Kind::metaclass) ||
           value.is(Kind::selector) || value.is(Kind::import) || value.is(Kind::system_imp);
  };
  if (x.is(Kind::constant) && x == y) return true;
  if (x.is(Kind::text) && y.is(Kind::text) && x.handle() == y.handle() && x.number != y.number)
    return false;
  if (!has_identity(x) || !has_identity(y)) return std::nullopt;
  if (x.kind() != y.kind() || x.handle() != y.handle())
    return x.is(Kind::system_imp) && y.is(Kind::system_imp) ? std::nullopt : std::optional(false);
  if (x.is_inexact() || y.is_inexact()) return std::nullopt;
  if (x.number != y.number) return false;
  return (x.qualifiers() & Value::summary_object) != 0 ? std::nullopt : std::optional(true);
}

std::optional<bool> equal_singles(Lattice& lattice, const Value& a, const Value& b,
                                  std::uint8_t size) {
  if (a.is(Kind::bits) && b.is(Kind::bits)) {
    const auto both = static_cast<std::uint8_t>(a.known() & b.known() & ((1U << size) - 1));
    if (((a.number ^ b.number) & bits_of_bytes(both)) != 0) return false;
    return a.low(size) && b.low(size) ? std::optional(true) : std::nullopt;
  }
  if (size != 8) return std::nullopt;
  if (a.is(Kind::bits)) return equal_singles(lattice, b, a, size);
  if (b.is(Kind::bits)) {
    if (!b.is_number() || may_be_a_number(a)) return std::nullopt;
    return b.number == 0 ? is_nil(lattice, a) : false;
  }
  return equal_references(lattice.referents.identify(a), lattice.referents.identify(b));
}

std::optional<bool> holds_of_singles(Lattice& lattice, const Flags& flags, const Value& a,
                                     const Value& b, Condition condition) {
  const bool of_equality = condition <= Condition::not_equal;
  if (flags.kind == Flags::Kind::result && !of_equality && condition < Condition::negative)
    return std::nullopt;
  const auto x = a.low(flags.size);
  const auto y = b.low(flags.size);
  if (x && y) return of_numbers(flags, *x, *y, condition);
  if (flags.kind == Flags::Kind::reals) return std::nullopt;
  if (of_equality) {
    const std::optional<bool> equal = equal_singles(lattice, a, b, flags.size);
    return equal ? std::optional(*equal == (condition == Condition::equal)) : std::nullopt;
  }
  if (!a.is(Kind::pointer) || flags.size != 8) return std::nullopt;
  if (b.is_zero()) return of_numbers(flags, 1, 0, condition);
  const bool comparable =
      b.is(Kind::pointer) && a.handle() == b.handle() && a.qualifiers() == 0 && b.qualifiers() == 0;
  return comparable ? of_numbers(flags, a.number, b.number, condition) : std::nullopt;
}

Condition mirrored(Condition condition) {
  using enum Condition;
  constexpr std::array mirrors{equal, not_equal,      greater, greater_or_equal,
                               less,  less_or_equal,  above,   above_or_equal,
                               below, below_or_equal, other,   other,
                               other};
  return mirrors.at(static_cast<std::size_t>(condition));
}

// `result` is how the subject itself usually goes. With nothing known of that, a call is still
// taken to return no NULL and no negative number, since those are how calls fail.
Usually usual_outcome(const Test& test, Usually result) {
  using enum Condition;
  if (test.roughly) return Usually::either;
  const auto constant = static_cast<std::uint64_t>(test.constant);
  const auto with = [&](std::uint64_t value) {
    return of_numbers({}, value, constant, test.relation);
  };
  if (result >= Usually::fails)
    return with(result == Usually::fails ? 0 : ~std::uint64_t{0}) == true ? Usually::holds
                                                                          : Usually::fails;
  if (result == Usually::either && test.subject == Test::Subject::global) return Usually::either;
  const bool may_be_zero = result == Usually::either && !test.is_pointer;
  if (test.constant < -1 || test.constant > 1 || with(1) != with(2) ||
      (may_be_zero && with(0) != with(1)))
    return Usually::either;
  return with(1) == true ? Usually::holds : Usually::fails;
}

Handle test_of_value(Lattice& lattice, const Value& value) {
  if (value.is(Kind::bits)) return value.handle();
  if (value.is(Kind::instance)) return static_cast<Handle>(value.number);
  if (value.is(Kind::constant))
    return lattice.tests.add(
        {.subject = Test::Subject::global, .text = value.handle(), .usually = Usually::holds});
  if (!value.is(Kind::method)) return 0;
  return lattice.tests.add({.subject = Test::Subject::method,
                            .text = lattice.referents.name_of(value),
                            .usually = Usually::holds});
}

}  // namespace

std::optional<bool> holds(Lattice& lattice, const Flags& flags, Condition condition) {
  if (flags.kind == Flags::Kind::given) return of_given_flags(flags.a.number, condition);
  std::optional<bool> outcome;
  for (const Value& a : lattice.members(flags.a)) {
    for (const Value& b : lattice.members(flags.b)) {
      const std::optional<bool> each = holds_of_singles(lattice, flags, a, b, condition);
      if (!each || (outcome && outcome != each)) return std::nullopt;
      outcome = each;
    }
  }
  return outcome;
}

std::optional<bool> are_equal(Lattice& lattice, const Value& a, const Value& b, std::uint8_t size) {
  return holds(lattice, {.size = size, .a = a, .b = b}, Condition::equal);
}

Handle test_of(Lattice& lattice, const Flags& flags, Condition condition) {
  if (flags.a.is(Kind::value_set)) {
    const auto first =
        holds_of_singles(lattice, flags, lattice.members(flags.a).front(), flags.b, condition);
    return lattice.test_for(flags.a, first.value_or(true) ? 0 : 1);
  }
  const Handle subject = test_of_value(lattice, flags.a);
  if (subject == 0) {
    if (test_of_value(lattice, flags.b) == 0 && !flags.b.is(Kind::value_set)) return 0;
    return test_of(lattice, {.kind = flags.kind, .size = flags.size, .a = flags.b, .b = flags.a},
                   mirrored(condition));
  }
  Test test = lattice.tests[subject];
  const auto constant = flags.kind == Flags::Kind::reals ? std::nullopt : flags.b.low(flags.size);
  const bool rough = flags.a.is_inexact() || !constant || condition == Condition::other;
  if (test.relation != Condition::other && !rough && *constant <= 1 &&
      condition <= Condition::not_equal)
    return (condition == Condition::not_equal) == (*constant == 0)
               ? subject
               : lattice.tests.opposite_of(subject);
  test.roughly = rough || test.relation != Condition::other;
  test.relation = test.roughly ? Condition::not_equal : condition;
  test.is_pointer = flags.size == 8 && (flags.a.known() & 0x80) == 0;
  test.constant = sign_extend(constant.value_or(0), 8U * std::clamp<unsigned>(flags.size, 1, 8));
  test.usually = usual_outcome(test, test.usually);
  return lattice.tests.add(test);
}

Value narrowed_by(Lattice& lattice, const Flags& flags, Condition condition) {
  Lattice::Union kept(lattice);
  for (const Value& member : lattice.members(flags.a)) {
    Flags one = flags;
    one.a = member;
    if (holds(lattice, one, condition) != false) kept.add(member);
  }
  return kept.value();
}

}  // namespace premain::code
