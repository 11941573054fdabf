#pragma once

// What is known of a value that is one or another.

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "code/interpret/forks.hpp"
#include "code/interpret/value.hpp"
#include "core/limits.hpp"

namespace premain::code {

/// How the two sides of a join came about.
struct Junction {
  /// At the head of a loop, where values must stop changing.
  bool widen = false;
  /// What held on the side of the first value, and of the second.
  Handle first_test = 0;
  Handle second_test = 0;
  /// Pairs that share it were chosen together; 0 for none.
  std::uint32_t mark = 0;
};

class Lattice {
 public:
  Value join(const Value& a, const Value& b, const Junction& junction = {}) {
    return a == b ? a : join_unlike(a, b, junction);
  }

  /// A choice's values, or else `value` itself, which must then outlive the result.
  [[gnu::always_inline]] std::span<const Value> members(const Value& value) const {
    return value.is(Value::Kind::choice) ? choices_[value.handle()] : std::span(&value, 1);
  }
  /// The test that leads to the member at `index` of a choice.
  Handle test_for(const Value& choice, std::size_t index);
  /// `value` or nil: the first if `test` holds.
  Value or_nil(const Value& value, Handle test) {
    return join(value, Value::of(0), {.first_test = test});
  }
  /// Applies `change` to each member.
  template <class Change>
  Value map(const Value& value, const Change& change) {
    return value.is(Value::Kind::choice) ? map_members(value, change) : change(value);
  }

  /// Joins values one by one, without making a choice of each step on the way.
  class Union {
   public:
    explicit Union(Lattice& lattice, const Junction& junction = {})
        : lattice_(lattice), junction_(junction) {}

    void add(const Value& value);
    bool has_too_many() const { return joined_.doubt() == Doubt::too_many; }
    Value value();

   private:
    Lattice& lattice_;
    Junction junction_;
    Value joined_;
    /// If there are any, the members that the choice `joined_` has grown to.
    std::size_t count_ = 0;
    std::array<Value, limits::values_in_a_choice> members_;
  };

  static std::uint32_t mark_of(const Value& choice) {
    return static_cast<std::uint32_t>(choice.number >> 32);
  }
  std::uint32_t new_mark() { return ++marks_; }
  Handle opposite_of(Handle test);

  Interner<Test> tests;
  /// Whether a pointer into an image is to a function or an object, which no loop steps through.
  std::function<bool(const Value&)> is_indivisible = [](const Value&) { return false; };

 private:
  /// The members of a join. Each side has at most half as many.
  using Members = std::array<Value, 2 * limits::values_in_a_choice>;

  template <class Change>
  [[gnu::noinline]] Value map_members(const Value& choice, const Change& change) {
    Union all(*this, {.first_test = test_for(choice, 0), .mark = mark_of(choice)});
    for (const Value& member : members(choice)) all.add(change(member));
    return all.value();
  }
  Value join_unlike(const Value& a, const Value& b, const Junction& junction);
  Value join_bits(const Value& a, const Value& b, const Junction& junction);
  bool absorb(std::span<Value> into, const Value& value, const Junction& junction);
  Handle choice_of(std::span<const Value> members);

  /// By handle. Their members lie in `shelves_`, none of which ever moves them.
  std::vector<std::span<const Value>> choices_{1};
  std::vector<std::vector<Value>> shelves_{1};
  HandleIndex choice_index_;
  Members joining_;
  std::vector<Handle> opposites_;
  std::uint32_t marks_ = 0;
};

}  // namespace premain::code
