#pragma once

#include <cstdint>
#include <string>

#include "core/bytes.hpp"

namespace premain::input {

enum class Content : std::uint8_t { mach_o, archive, bitcode, zip, other };

/// What a file is, from its first bytes. A fat file counts as Mach-O whatever its slices hold.
Content identify(Bytes head);

/// Ends the sentence "FILE ..." for a file that is not Mach-O: what it is, and what to pass
/// instead.
std::string describe_foreign(Bytes head);

}  // namespace premain::input
