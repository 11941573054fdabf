#pragma once

#include "macho/binary.hpp"
#include "macho/slot_set.hpp"

namespace premain::macho {

/// The pointers that dyld slides, in an image without chained fixups. Throws Malformed.
SlotSet read_rebases(const Binary& image);

}  // namespace premain::macho
