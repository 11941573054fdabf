#include "code/interpret/lattice.hpp"

#include <gmock/gmock.h>

#include <random>

#include "code/interpret/state.hpp"
#include "core/limits.hpp"

namespace premain::code {
namespace {

using ::testing::ElementsAre;
using Kind = Value::Kind;

Value function(std::uint64_t number) { return Value::at({0, 0x1000 * number}); }

TEST(Joins, KeepTheBytesOnWhichTwoNumbersAgree) {
  Lattice lattice;
  const Value joined = lattice.join(Value::of(0x0107), Value::of(0x0207));
  EXPECT_EQ(joined.low(1), 7U);
  EXPECT_EQ(joined.low(2), std::nullopt);
  EXPECT_EQ(lattice.join(Value::of(5), Value::of(5)), Value::of(5));
}

TEST(Joins, IgnoreWhatWasNeverSetAndKeepTheWorstDoubt) {
  Lattice lattice;
  EXPECT_EQ(lattice.join(Value(), function(1)), function(1));
  EXPECT_EQ(lattice.join(function(1), Value()), function(1));
  EXPECT_TRUE(lattice.join(Value::of(1), Value::lost()).is_lost());
  EXPECT_FALSE(lattice.join(Value::of(1), Value::unknown()).is_lost());
}

TEST(Joins, ListEachPointerOnceAndPastTheLimitSayThatItIsLost) {
  Lattice lattice;
  Value value = lattice.join(lattice.join(function(1), function(2)), function(1));
  EXPECT_THAT(lattice.members(value), ElementsAre(function(1), function(2)));
  for (std::uint64_t i = 3; i <= limits::values_in_a_choice; ++i)
    value = lattice.join(value, function(i));
  EXPECT_EQ(lattice.members(value).size(), limits::values_in_a_choice);
  value = lattice.join(value, function(100));
  EXPECT_TRUE(value.is_lost());
  EXPECT_EQ(lattice.join(value, function(1)), value);
}

TEST(Joins, InALoopAPointerThatStepsStopsChanging) {
  Lattice lattice;
  const auto at = [](std::uint64_t offset) {
    return Value::of(Kind::pointer, spaces::first_object, offset);
  };
  const Value widened = lattice.join(at(0), at(8), {.widen = true});
  EXPECT_TRUE(widened.on_heap() && widened.is_vague());
  EXPECT_EQ(lattice.join(widened, at(16), {.widen = true}), widened);
  EXPECT_TRUE(lattice.join(at(0), at(8)).is(Kind::choice));
}

TEST(Joins, InALoopFunctionsThatLieCloseStayApart) {
  Lattice lattice;
  lattice.is_indivisible = [](const Value&) { return true; };
  const Value joined = lattice.join(Value::at({0, 16}), Value::at({0, 32}), {.widen = true});
  EXPECT_THAT(lattice.members(joined), ElementsAre(Value::at({0, 16}), Value::at({0, 32})));
}

TEST(Joins, AUnionIsTheSameAsJoiningOneByOne) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    Lattice lattice;
    const Junction junction{.first_test = lattice.tests.add({}), .mark = 7};
    Lattice::Union all(lattice, junction);
    Value joined;
    for (unsigned i = 0; i < seed % 90; ++i) {
      const Value pointer = function(random() % 40);
      const std::array kinds{pointer,
                             pointer,
                             pointer,
                             Value(),
                             Value::of(random() % 3),
                             lattice.join(pointer, function(41))};
      const Value next = kinds.at(random() % (i % 8 == 7 ? 6 : 5));
      all.add(next);
      joined = lattice.join(joined, next, junction);
    }
    EXPECT_EQ(all.value(), joined) << seed;
  }
}

TEST(Joins, ACopyOfFactsIsApartFromItsOriginal) {
  FactSet original;
  original.add(1, false);
  FactSet copy;
  copy.append(original);
  copy.add(1, true);
  copy.add(2, true);
  EXPECT_THAT(original.members(), ElementsAre(FactSet::Member{1, false}));
}

TEST(Joins, AFactIsCertainOnlyIfBothPathsHaveIt) {
  FactSet left;
  FactSet right;
  for (const FactId id : {1U, 2U}) left.add(id, true);
  for (const FactId id : {2U, 3U}) right.add(id, true);
  EXPECT_TRUE(left.join(right));
  using Member = FactSet::Member;
  EXPECT_THAT(left.members(), ElementsAre(Member{1, false}, Member{2, true}, Member{3, false}));
  EXPECT_FALSE(left.join(right));
  left.add(3, true);
  EXPECT_TRUE(left.members().back().on_every_path);
}

}  // namespace
}  // namespace premain::code
