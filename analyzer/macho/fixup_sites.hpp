#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "macho/binary.hpp"
#include "macho/slot_set.hpp"

namespace premain::macho {

/// Which words of a 64-bit image's data are pointers. Metadata says so by its layout, but in a
/// global variable only the fixups tell an address from a number.
class FixupSites {
 public:
  explicit FixupSites(const Binary& image) : image_(&image) {}

  /// For a word that is not zero. Throws Malformed if the fixups are damaged.
  bool holds_pointer(std::uint64_t address);

 private:
  bool is_chained(const AddressSpace::Region& region, std::uint64_t address);

  const Binary* image_;
  /// The sorted addresses on the chain of each page that was asked about.
  std::map<std::uint64_t, std::vector<std::uint64_t>> chains_;
  std::unique_ptr<SlotSet> rebased_;
};

}  // namespace premain::macho
