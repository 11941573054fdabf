#pragma once

// The stabs that the linker leaves in an unstripped binary, so that a debugger can find the DWARF
// in the object files.

#include "macho/symbols.hpp"
#include "owners/source_place.hpp"

namespace premain::owners {

/// The source and object file of the functions at `addresses`.
SourcePlaces read_debug_map(const macho::SymbolTable& table, const macho::AddressSet& addresses);

}  // namespace premain::owners
