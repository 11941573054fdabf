#include "cli/progress.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace premain::cli {

void ProgressLine::operator()(std::string_view member, std::uint64_t done, std::uint64_t size) {
  constexpr std::string_view wipe = "\r\x1b[K";
  const auto now = std::chrono::steady_clock::now();
  if (done == size) {
    if (showing_) fmt::print(stderr, wipe);
    showing_ = false;
  } else if (now >= next_update_) {
    fmt::print(stderr, "{}inflating {:.40}: {}% of {} MB\r", wipe, printable(member),
               100 * done / size, size / 1'000'000);
    next_update_ = now + std::chrono::milliseconds(100);
    showing_ = true;
  }
}

}  // namespace premain::cli
