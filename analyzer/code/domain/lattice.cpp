#include "code/domain/lattice.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace premain::code {
namespace {

using Kind = Value::Kind;

/// In a loop whose iterations are not counted, a value set may grow only this far.
constexpr std::size_t most_in_a_loop = 8;
/// Pointers into an image that are this close are taken to step through one array.
constexpr std::uint64_t longest_stride = 256;

bool steps_through_one_object(const Value& a, const Value& b, const JoinPoint& point) {
  if (!a.is(Kind::pointer) || !b.is(Kind::pointer) || a.handle() != b.handle()) return false;
  if (!a.in_image()) return point.widen || a.is_inexact() || b.is_inexact();
  const auto& [low, high] =
      std::minmax(a, b, [](const Value& x, const Value& y) { return x.number < y.number; });
  return (point.widen || low.is_inexact()) && high.number - low.number <= longest_stride;
}

}  // namespace

Handle Lattice::test_for(const Value& value_set, std::size_t index) {
  const auto first = static_cast<Handle>(value_set.number);
  return index == 0 ? first : tests.opposite_of(first);
}

Value Lattice::join_bits(const Value& a, const Value& b, const JoinPoint& point) {
  Value joined = a;
  joined.set_known(a.known() & b.known() & zero_bytes(a.number ^ b.number));
  joined.number &= bits_of_bytes(joined.known());
  joined.set_provenance(std::max(a.provenance(), b.provenance()));
  if (joined.is_number()) return joined;
  if (a.handle() == 0 && b.handle() != 0) {
    joined.set_handle(b.handle());
    joined.set_qualifiers(b.qualifiers());
  }
  if (joined.handle() != 0) {
    // A number may fill only a part of its word.
    const Usually first = tests.usual(point.first_test);
    const auto [usual, other] = first == Usually::holds ? std::tie(a, b) : std::tie(b, a);
    const auto only_there = static_cast<std::uint8_t>(usual.known() & ~other.known());
    if (first != Usually::either && usual.handle() == 0 && only_there != 0)
      joined.set_handle(tests.with_default(
          joined.handle(), usual.number & bits_of_bytes(only_there), point.first_test));
    return joined;
  }
  // A flag that one side set stands for the test that led there.
  const Handle first =
      point.first_test != 0 ? point.first_test : tests.opposite_of(point.second_test);
  const bool first_is_off =
      (a.number & bits_of_bytes(static_cast<std::uint8_t>(~joined.known()))) == 0;
  const bool second_is_off =
      (b.number & bits_of_bytes(static_cast<std::uint8_t>(~joined.known()))) == 0;
  joined.set_handle(first_is_off ? tests.opposite_of(first) : first);
  joined.set_qualifiers(first_is_off == second_is_off ? Value::inexact : 0);
  return joined;
}

bool Lattice::absorb(std::span<Value> into, const Value& value, const JoinPoint& point) {
  for (Value& member : into) {
    if (member.kind() != value.kind()) continue;
    if (member == value) return true;
    if (member.is(Kind::bits)) {
      member = strip_conditions(join_bits(member, value, {}));
    } else if (steps_through_one_object(member, value, point) &&
               !referents.is_indivisible(member) && !referents.is_indivisible(value)) {
      member.set_qualifiers(member.qualifiers() | value.qualifiers() | Value::inexact);
      // Once it is known to go down, its start stays put, so that a loop ends.
      if ((member.qualifiers() & Value::downward) == 0)
        member.number = std::min(member.number, value.number);
    } else if (member.is(Kind::instance) && member.handle() == value.handle() &&
               member.number >> 32 == value.number >> 32) {
      if (static_cast<Handle>(member.number) == 0) member = value;
    } else {
      continue;
    }
    return true;
  }
  return false;
}

Handle Lattice::intern(std::span<const Value> members) {
  return value_sets_.add(members, [&] { return std::vector(members.begin(), members.end()); });
}

Provenance Lattice::lose(const Value& value) {
  Provenance provenance = Provenance::plain;
  for (const Value& each : members(value)) {
    const bool is_own = each.is(Kind::pointer) || each.is(Kind::block_imp);
    if (is_own) lost.insert(each);
    if (each.is(Kind::cls)) provenance = std::max(provenance, Provenance::any_class);
    provenance = std::max(provenance, is_own ? Provenance::any_pointer : each.provenance());
  }
  return std::min(provenance, Provenance::any_pointer);
}

Value Lattice::top_above(const Value& a, const Value& b) {
  lose(a);
  lose(b);
  return Value::unknown(Provenance::top);
}

Value Lattice::join_different(const Value& a, const Value& b, const JoinPoint& point) {
  if (b.kind() < Kind::bits) return a.is(Kind::absent) ? b : a;
  if (a.kind() < Kind::bits) return b;
  if (a.is(Kind::bits) && b.is(Kind::bits)) return join_bits(a, b, point);
  if (a.provenance() == Provenance::top || b.provenance() == Provenance::top)
    return top_above(a, b);

  const std::span<const Value> first = members(a);
  std::size_t count = 0;
  for (const Value& member : first) joining_[count++] = member;
  for (const Value& member : members(b)) {
    if (!absorb(std::span(joining_).first(count), member, point)) joining_.at(count++) = member;
  }
  const std::span<Value> all = std::span(joining_).first(count);
  if (all.size() == 1) return all.front();
  if (all.size() > first.size() &&
      all.size() > (point.widen ? most_in_a_loop : limits::values_in_a_set))
    return top_above(a, b);
  for (Value& member : all) member = strip_conditions(member);
  if (a.is(Kind::value_set) && std::ranges::equal(all, first))
    return Value::of(Kind::value_set, a.handle(), static_cast<Handle>(a.number));
  if (a.is(Kind::value_set))
    return Value::of(Kind::value_set, intern(all), static_cast<Handle>(a.number));
  const Handle test =
      point.first_test != 0 ? point.first_test : tests.opposite_of(point.second_test);
  const std::uint64_t correlation = b.is(Kind::value_set) || point.widen ? 0 : point.correlation;
  return Value::of(Kind::value_set, intern(all), correlation << 32 | test);
}

void Lattice::Union::add(const Value& value) {
  if (!joined_.is(Kind::value_set) || value.is(Kind::value_set) ||
      value.provenance() == Provenance::top ||
      std::max(count_, lattice_.members(joined_).size()) == members_.size()) {
    joined_ = lattice_.join(this->value(), value, point_);
    return;
  }
  if (value.kind() < Kind::bits) return;
  if (count_ == 0) {
    for (const Value& member : lattice_.members(joined_)) members_.at(count_++) = member;
  }
  if (!lattice_.absorb(std::span(members_).first(count_), value, point_))
    members_.at(count_++) = strip_conditions(value);
}

Value Lattice::Union::value() {
  if (count_ == 0) return joined_;
  const Handle value_set = lattice_.intern(std::span(members_).first(std::exchange(count_, 0)));
  return joined_ = Value::of(Kind::value_set, value_set, static_cast<Handle>(joined_.number));
}

}  // namespace premain::code
