#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace premain::cli {

/// One line on a terminal's stderr that follows the inflating of a zip, once the run has taken over
/// a second. It is wiped when a member is done.
class ProgressLine {
 public:
  void operator()(std::string_view member, std::uint64_t done, std::uint64_t size);

 private:
  std::chrono::steady_clock::time_point next_update_ =
      std::chrono::steady_clock::now() + std::chrono::seconds(1);
  bool showing_ = false;
};

}  // namespace premain::cli
