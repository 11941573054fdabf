#include "code/trace/path_conditions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace premain::code {
namespace {

// Eight bytes are taken for a pointer, but for the calls that are known to count something.
bool is_a_count(std::string_view call) {
  return std::ranges::any_of(
      std::array{"count", "Count", "length", "Length", "Value", "integerForKey:", "strlen", "read",
                 "write", "time", "_wait"},
      [&](std::string_view ending) { return call.substr(0, call.find(']')).ends_with(ending); });
}

std::string outcome_of_equality(const Test& test, std::string_view text) {
  const bool equal = test.relation == Condition::equal;
  const bool of_call = test.subject == Test::Subject::function;
  const bool of_message = test.subject == Test::Subject::message;
  const bool not_found = of_message && test.constant == std::numeric_limits<std::int64_t>::max();
  std::string value = not_found ? "NSNotFound" : std::to_string(test.constant);
  if (test.constant == 0 && !is_a_count(text)) {
    if (of_message && !test.is_pointer) return equal ? "is false" : "is true";
    if (test.is_pointer && (of_call || of_message)) value = of_call ? "NULL" : "nil";
  }
  if (of_call) return (equal ? "returns " : "does not return ") + value;
  return (equal ? "is " : "is not ") + value;
}

std::string outcome(const Test& test, std::string_view text) {
  if (test.relation <= Condition::not_equal) return outcome_of_equality(test, text);
  constexpr std::array relations{"less than", "at most",   "more than", "at least",  "less than",
                                 "at most",   "more than", "at least",  "less than", "at least"};
  return fmt::format("{} {} {}", test.subject == Test::Subject::function ? "returns" : "is",
                     relations.at(static_cast<std::size_t>(test.relation) - 2), test.constant);
}

}  // namespace

std::string in_words(const Test& test, std::string_view text) {
  if (test.text == 0 || text.ends_with(" ?]")) return {};
  const bool denied = test.relation == Condition::equal;
  if (test.subject == Test::Subject::sentence)
    return fmt::format("{} {}", denied ? "unless" : "only if", text);
  if (test.subject == Test::Subject::method)
    return fmt::format("only if {} {}", text, denied ? "does not exist" : "exists");
  if (test.roughly || test.relation == Condition::other) {
    return fmt::format("only for some {} of {}",
                       test.subject == Test::Subject::global ? "values" : "results", text);
  }
  return fmt::format("only if {} {}", text, outcome(test, text));
}

ForkId PathConditions::split(ForkId from, Handle test, Handle opposite_test, CallId call_id) {
  const ForkId side = add({.parent = from, .test = test, .call_id = call_id});
  add({.parent = from, .test = opposite_test, .call_id = call_id});
  return side;
}

ForkId PathConditions::avoidable_side(ForkId from, Handle test, CallId call_id) {
  const ForkId side = split(from, test, 0, call_id);
  sides_[side].avoidable = true;
  return side;
}

PathConditions::Meeting PathConditions::meet(ForkId first, ForkId second) {
  // The first side that each took alone.
  ForkId first_own = 0;
  ForkId second_own = 0;
  ForkId at = first;
  // A side comes after its parent, so the later of two is not where they meet.
  for (ForkId other = second; at != other;) {
    while (at > other) first_own = std::exchange(at, sides_[at].parent);
    while (other > at) second_own = std::exchange(other, sides_[other].parent);
  }
  for (const ForkId side : {first_own, second_own}) sides_[side].avoidable = side != 0;
  Meeting meeting{at, sides_[first_own].test, sides_[second_own].test};
  if (first_own == 0 || second_own == 0 || (first_own == first && second_own == second))
    return meeting;
  // As for `a || b`, a third path may still go round both. If one does, this side becomes
  // avoidable.
  const bool first_is_short = first_own == first;
  meeting.at = add({.parent = at,
                    .test = sides_[first_is_short ? first : second].test,
                    .or_test = sides_[first_is_short ? second : first].test,
                    .call_id = sides_[first_own].call_id,
                    .is_meeting = true,
                    .has_third_way = sides_[first].is_meeting || sides_[second].is_meeting});
  return meeting;
}

bool PathConditions::are_alike(ForkId earlier, ForkId later) const {
  while (later != earlier && sides_[later].is_meeting) later = sides_[later].parent;
  return later == earlier;
}

std::vector<PathConditions::Side> PathConditions::avoidable_tests(ForkId at) const {
  std::vector<Side> found;
  for (; at != 0; at = sides_[at].parent) {
    if (sides_[at].avoidable) found.push_back(sides_[at]);
  }
  std::ranges::reverse(found);
  return found;
}

}  // namespace premain::code
