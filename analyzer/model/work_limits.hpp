#pragma once

// The amounts of work at which an event's weight changes.

#include "premain/report.hpp"

namespace premain {

/// An event that is within all of these, and has no effect of any weight, is trivial.
constexpr WorkSize trivial_work{.instructions = 200, .system_calls = 8, .allocations = 0};
/// One that is past any of these is heavy.
constexpr WorkSize heavy_work{.instructions = 20'000, .system_calls = 400, .allocations = 200};

constexpr bool is_within(const WorkSize& work, const WorkSize& limit) {
  return work.instructions <= limit.instructions && work.system_calls <= limit.system_calls &&
         work.allocations <= limit.allocations;
}

/// An older report has only the counts of the longest path.
inline WorkSize likely_work(const Work& work) {
  return work.likely.value_or(WorkSize{work.instructions, work.system_calls, work.allocations});
}

}  // namespace premain
