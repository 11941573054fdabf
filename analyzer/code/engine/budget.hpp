#pragma once

#include <cstdint>
#include <utility>

#include "core/limits.hpp"

namespace premain::code {

/// The bounds of one interpretation, as core/limits.hpp describes them.
struct Effort {
  std::uint64_t steps = limits::steps_per_event;
  std::uint64_t summarised_instructions = limits::summarised_instructions;
  std::uint64_t escaped_words = limits::escaped_words;
};
constexpr Effort a_tenth_of_the_effort{
    limits::steps_per_event / 10, limits::summarised_instructions / 10, limits::escaped_words / 10};

/// The steps that an event may take, a step being about one instruction. A callee gets a share of
/// its caller's, so that it cannot use up all of them. Past its share, a function's calls are not
/// interpreted and its loops not unrolled, but its own code still is, up to the last resort.
class Budget {
 public:
  explicit Budget(std::uint64_t steps = limits::steps_per_event)
      : share_(steps), last_resort_(steps + (steps / 2)) {}

  /// False once the last resort is reached.
  bool spend(std::uint64_t steps) {
    spent_ += steps + std::exchange(owed_, 0);
    return spent_ <= last_resort_;
  }
  /// For work that no instruction stands for. The next `spend` pays it.
  void owe(std::uint64_t steps) { owed_ += steps; }
  std::uint64_t spent() const { return spent_; }
  bool is_within_share() const { return spent_ < share_; }

  /// Keeps an eighth of what is left for the caller. Returns the share to go back to.
  std::uint64_t begin_call(std::size_t depth) {
    // Deeper calls all have one share, which would otherwise dwindle to nothing.
    constexpr std::size_t deepest_share = 8;
    const bool keeps = depth <= deepest_share && is_within_share();
    return std::exchange(share_, share_ - (keeps ? (share_ - spent_) / 8 : 0));
  }
  void end_call(std::uint64_t share) { share_ = share; }

 private:
  std::uint64_t spent_ = 0;
  std::uint64_t owed_ = 0;
  std::uint64_t share_;
  std::uint64_t last_resort_;
};

}  // namespace premain::code
