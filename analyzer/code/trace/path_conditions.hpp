#pragma once

// The undecided tests that each path has passed, as a tree. A fork adds two sides below the node
// that the path is at, and a join moves both paths back to their common ancestor. A side is
// avoidable once a path that took the other has lived to meet it, so the test of an assertion,
// whose other side aborts, never is. A node's id is greater than its parent's.
//
// The tree decides no branch, and no fact's certainty. It gives a conditional fact its "only if",
// and says whether a test guards it. The interpreter also asks whether a path has passed a new
// test, to choose between unrolling and widening a loop or a recursion, and to skip a failed
// assertion.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "code/domain/state.hpp"
#include "code/domain/tests.hpp"

namespace premain::code {

/// "only if fopen does not return NULL"; empty if there are no words for it.
std::string in_words(const Test& test, std::string_view text);

/// Into `Trace::call_tree`. The event itself is 0.
using CallId = std::uint32_t;

class PathConditions {
 public:
  struct Side {
    ForkId parent = 0;
    Handle test = 0;
    /// Where two paths met, either of whose tests leads here.
    Handle or_test = 0;
    /// The call in which the test stands.
    CallId call_id = 0;
    /// Another path went round it and lived. An assertion has none.
    bool avoidable = false;
    bool is_meeting = false;
    /// Of a meeting: yet another test leads here.
    bool has_third_way = false;
    /// How many sides lead here.
    std::uint32_t depth = 0;
  };
  struct Meeting {
    ForkId at = 0;
    /// What held on the way of each, and not of the other.
    Handle first_test = 0;
    Handle second_test = 0;
  };

  /// Returns the side on which `test` holds. The other is the next id.
  ForkId split(ForkId from, Handle test, Handle opposite_test, CallId call_id);
  /// The same, where the other side is not interpreted.
  ForkId avoidable_side(ForkId from, Handle test, CallId call_id);

  Meeting meet(ForkId first, ForkId second);
  /// Whether no test that is still open lies between `earlier` and `later`.
  bool are_alike(ForkId earlier, ForkId later) const;
  std::uint32_t depth_of(ForkId at) const { return sides_[at].depth; }
  /// The tests on the way to `at` that can avoid it, the earliest first.
  std::vector<Side> avoidable_tests(ForkId at) const;

 private:
  ForkId add(const Side& side) {
    sides_.push_back(side);
    sides_.back().depth = depth_of(side.parent) + 1;
    return static_cast<ForkId>(sides_.size() - 1);
  }

  std::vector<Side> sides_{Side()};
};

}  // namespace premain::code
