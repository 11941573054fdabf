#pragma once

// The few strings that are needed from a property list.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.hpp"

namespace premain::input {

/// The strings found by following dictionary `keys` from the top of an XML or binary plist. An
/// array on the way is entered at each of its elements. Throws Malformed.
std::vector<std::string> plist_strings(Bytes plist, std::span<const std::string_view> keys);

std::vector<std::string> binary_plist_strings(Bytes plist, std::span<const std::string_view> keys);

}  // namespace premain::input
