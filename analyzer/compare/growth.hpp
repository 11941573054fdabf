#pragma once

// Whether an event, or the loading of an image, is far more work than it was.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compare/snapshot.hpp"

namespace premain::compare {

struct Growth {
  std::string_view what;  ///< "system calls".
  std::uint64_t before = 0;
  std::uint64_t after = 0;
};

/// The counts that rose by more than a compiler's settings explain. Empty if either side has none.
std::vector<Growth> far_more_work(const EventSnapshot& before, const EventSnapshot& after);
std::vector<Growth> far_more_work(const ImageCost& before, const LoadFigures& after);

/// "500 system calls (was 1) and 500 allocations (was 1)".
std::string describe(const std::vector<Growth>& growth);

}  // namespace premain::compare
