#pragma once

// The tests that a path has passed. They decide nothing: they put "only if" into words.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "code/decode/instruction.hpp"
#include "code/interpret/value.hpp"

namespace premain::code {

/// Something that only a real launch can answer.
struct Test {
  enum class Subject : std::uint8_t {
    function,  ///< The result of the C function `text`.
    message,
    global,
    sentence,  ///< `text` is the whole test.
  };
  Subject subject = Subject::sentence;
  Handle text = 0;
  /// `other` for the subject itself, before it is compared with anything.
  Condition relation = Condition::other;
  /// It is compared with something unknown, or after arithmetic.
  bool roughly = false;
  bool is_pointer = false;
  std::int64_t constant = 0;

  bool operator==(const Test&) const = default;
  struct Hash {
    std::uint64_t operator()(const Test& test) const {
      return mix(mix(test.text, static_cast<std::uint64_t>(test.relation) << 32),
                 static_cast<std::uint64_t>(test.constant));
    }
  };
};

/// "only if fopen does not return NULL"; empty if there are no words for it.
std::string in_words(const Test& test, std::string_view text);

using ForkId = std::uint32_t;

/// A tree, in which a path is at the node for the last test that it passed.
class Forks {
 public:
  struct Side {
    ForkId parent = 0;
    Handle test = 0;
    /// Where two paths met, either of whose tests leads here.
    Handle or_test = 0;
    /// The call in which the test stands.
    std::uint32_t chain = 0;
    /// Another path went round it and lived. An assertion has none.
    bool avoidable = false;
    bool is_meeting = false;
  };
  struct Meeting {
    ForkId at = 0;
    /// What held on the way of each, and not of the other.
    Handle first_test = 0;
    Handle second_test = 0;
  };

  /// Returns the side on which `test` holds. The other is the next id.
  ForkId split(ForkId from, Handle test, Handle opposite_test, std::uint32_t chain);
  /// The same, where the other side is not read.
  ForkId avoidable_side(ForkId from, Handle test, std::uint32_t chain);
  /// Adds a side below its `parent`.
  ForkId add(const Side& side) {
    sides_.push_back(side);
    return size() - 1;
  }
  const Side& operator[](ForkId id) const { return sides_[id]; }
  ForkId size() const { return static_cast<ForkId>(sides_.size()); }
  Meeting meet(ForkId first, ForkId second);
  /// Whether no test that is still open lies between `earlier` and `later`.
  bool are_alike(ForkId earlier, ForkId later) const;
  /// The tests on the way to `at` that can avoid it, the earliest first.
  std::vector<Side> avoidable_tests(ForkId at) const;

 private:
  std::vector<Side> sides_{Side()};
};

}  // namespace premain::code
