#pragma once

// Which event of one build is which event of another.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "premain/report.hpp"

namespace premain::audit {

struct Match {
  enum class Basis : std::uint8_t { identity, count, conversion };
  std::size_t before = 0;
  std::size_t after = 0;
  Basis basis = Basis::identity;
};

/// Pairs of indices into the two launches' events, sorted by `after`.
std::vector<Match> match_events(const Launch& before, const Launch& after);

bool is_load(const Event& event);

}  // namespace premain::audit
