#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "input/process.hpp"
#include "premain/report.hpp"

namespace premain::owners {

/// What is known of the function at an address.
struct Origin {
  /// Several where the linker folded equal functions.
  std::vector<std::string> symbols;
  Owner owner;
};

using Origins = std::map<std::uint64_t, Origin>;

/// The names and owners of the functions at `addresses` in one image.
Origins find_origins(const input::Process& process, ImageId image,
                     const std::vector<std::uint64_t>& addresses, std::vector<Gap>& gaps);

}  // namespace premain::owners
