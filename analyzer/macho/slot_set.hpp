#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "macho/binary.hpp"

namespace premain::macho {

/// A bit for each pointer-sized word of a slice. Offsets must lie in the slice.
class SlotSet {
 public:
  explicit SlotSet(const Binary& image)
      : shift_(image.commands.pointer_size == 8 ? 3 : 2),
        bits_(((image.bytes.size() >> shift_) / 64) + 1) {}

  bool contains(std::uint64_t offset) const {
    const std::uint64_t slot = offset >> shift_;
    return (bits_[slot / 64] >> (slot % 64) & 1) != 0;
  }

  void add(std::uint64_t offset) {
    const std::uint64_t slot = offset >> shift_;
    bits_[slot / 64] |= std::uint64_t{1} << (slot % 64);
  }

  /// For words that follow one another, as all of a method list's do.
  void add(std::uint64_t offset, std::uint64_t count) {
    for (std::uint64_t slot = offset >> shift_; count > 0;) {
      const std::uint64_t here = std::min(count, 64 - (slot % 64));
      bits_[slot / 64] |= ~std::uint64_t{0} >> (64 - here) << (slot % 64);
      slot += here;
      count -= here;
    }
  }

  /// Each stands for 64 words.
  const std::vector<std::uint64_t>& bits() const { return bits_; }

 private:
  unsigned shift_;
  std::vector<std::uint64_t> bits_;
};

}  // namespace premain::macho
