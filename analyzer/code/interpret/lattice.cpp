#include "code/interpret/lattice.hpp"

#include <algorithm>
#include <utility>

namespace premain::code {
namespace {

using Kind = Value::Kind;

/// In a loop whose laps are not counted, a choice may grow only this far.
constexpr std::size_t most_in_a_loop = 8;
/// Pointers into an image that are this close are taken to step through one array.
constexpr std::uint64_t longest_stride = 256;

bool steps_through_one_object(const Value& a, const Value& b, const Junction& junction) {
  if (!a.is(Kind::pointer) || !b.is(Kind::pointer) || a.handle() != b.handle()) return false;
  if (!a.in_image()) return junction.widen || a.is_vague() || b.is_vague();
  const auto& [low, high] =
      std::minmax(a, b, [](const Value& x, const Value& y) { return x.number < y.number; });
  return (junction.widen || low.is_vague()) && high.number - low.number <= longest_stride;
}

}  // namespace

Handle Lattice::opposite_of(Handle test) {
  if (test == 0) return 0;
  if (test >= opposites_.size()) opposites_.resize(test + 1);
  if (opposites_[test] != 0) return opposites_[test];
  Test changed = tests[test];
  changed.relation =
      changed.relation == Condition::other ? Condition::equal : opposite(changed.relation);
  return opposites_[test] = tests.add(changed);
}

Handle Lattice::test_for(const Value& choice, std::size_t index) {
  const auto first = static_cast<Handle>(choice.number);
  return index == 0 ? first : opposite_of(first);
}

Value Lattice::join_bits(const Value& a, const Value& b, const Junction& junction) {
  Value joined = a;
  joined.set_known(a.known() & b.known() & zero_bytes(a.number ^ b.number));
  joined.number &= bits_of_bytes(joined.known());
  joined.set_doubt(std::max(a.doubt(), b.doubt()));
  if (joined.is_number()) return joined;
  if (a.handle() == 0 && b.handle() != 0) {
    joined.set_handle(b.handle());
    joined.set_marks(b.marks());
  }
  if (joined.handle() != 0) return joined;
  // A flag that one side set stands for the test that led there.
  const Handle first =
      junction.first_test != 0 ? junction.first_test : opposite_of(junction.second_test);
  const bool first_is_off =
      (a.number & bits_of_bytes(static_cast<std::uint8_t>(~joined.known()))) == 0;
  const bool second_is_off =
      (b.number & bits_of_bytes(static_cast<std::uint8_t>(~joined.known()))) == 0;
  joined.set_handle(first_is_off ? opposite_of(first) : first);
  joined.set_marks(first_is_off == second_is_off ? Value::vague : 0);
  return joined;
}

bool Lattice::absorb(std::span<Value> into, const Value& value, const Junction& junction) {
  for (Value& member : into) {
    if (member.kind() != value.kind()) continue;
    if (member == value) return true;
    if (member.is(Kind::bits)) {
      member = essence(join_bits(member, value, {}));
    } else if (steps_through_one_object(member, value, junction) && !is_indivisible(member) &&
               !is_indivisible(value)) {
      member.set_marks(member.marks() | value.marks() | Value::vague);
      // Once it is known to go down, its start stays put, so that a loop ends.
      if ((member.marks() & Value::downward) == 0)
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

Handle Lattice::choice_of(std::span<const Value> members) {
  const auto is_it = [&](Handle known) { return std::ranges::equal(choices_[known], members); };
  return choice_index_.find_or_add(ValuesHash()(members), is_it, [&] {
    constexpr std::size_t shelf_size = 1024;
    if (shelves_.back().capacity() - shelves_.back().size() < members.size())
      shelves_.emplace_back().reserve(shelf_size);
    std::vector<Value>& shelf = shelves_.back();
    choices_.emplace_back(shelf.insert(shelf.end(), members.begin(), members.end()),
                          members.size());
    return static_cast<Handle>(choices_.size() - 1);
  });
}

Value Lattice::join_unlike(const Value& a, const Value& b, const Junction& junction) {
  if (b.kind() < Kind::bits) return a.is(Kind::absent) ? b : a;
  if (a.kind() < Kind::bits) return b;
  if (a.is(Kind::bits) && b.is(Kind::bits)) return join_bits(a, b, junction);
  if (a.doubt() == Doubt::too_many || b.doubt() == Doubt::too_many)
    return Value::unknown(Doubt::too_many);

  const std::span<const Value> first = members(a);
  std::size_t count = 0;
  for (const Value& member : first) joining_[count++] = member;
  for (const Value& member : members(b)) {
    if (!absorb(std::span(joining_).first(count), member, junction)) joining_.at(count++) = member;
  }
  const std::span<Value> all = std::span(joining_).first(count);
  if (all.size() == 1) return all.front();
  if (all.size() > first.size() &&
      all.size() > (junction.widen ? most_in_a_loop : limits::values_in_a_choice))
    return Value::unknown(Doubt::too_many);
  for (Value& member : all) member = essence(member);
  if (a.is(Kind::choice) && std::ranges::equal(all, first))
    return Value::of(Kind::choice, a.handle(), static_cast<Handle>(a.number));
  if (a.is(Kind::choice))
    return Value::of(Kind::choice, choice_of(all), static_cast<Handle>(a.number));
  const Handle test =
      junction.first_test != 0 ? junction.first_test : opposite_of(junction.second_test);
  const std::uint64_t mark = b.is(Kind::choice) || junction.widen ? 0 : junction.mark;
  return Value::of(Kind::choice, choice_of(all), mark << 32 | test);
}

void Lattice::Union::add(const Value& value) {
  if (!joined_.is(Kind::choice) || value.is(Kind::choice) || value.doubt() == Doubt::too_many ||
      std::max(count_, lattice_.members(joined_).size()) == members_.size()) {
    joined_ = lattice_.join(this->value(), value, junction_);
    return;
  }
  if (value.kind() < Kind::bits) return;
  if (count_ == 0) {
    for (const Value& member : lattice_.members(joined_)) members_.at(count_++) = member;
  }
  if (!lattice_.absorb(std::span(members_).first(count_), value, junction_))
    members_.at(count_++) = essence(value);
}

Value Lattice::Union::value() {
  if (count_ == 0) return joined_;
  const Handle choice = lattice_.choice_of(std::span(members_).first(std::exchange(count_, 0)));
  return joined_ = Value::of(Kind::choice, choice, static_cast<Handle>(joined_.number));
}

}  // namespace premain::code
