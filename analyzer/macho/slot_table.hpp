#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "macho/pointer.hpp"

namespace premain::macho {

/// The pointers that binds or relocations write, by file offset. A large app has a few targets and
/// hundreds of thousands of slots, which come in no useful order; a page table takes them without
/// sorting, and never outgrows the file.
class SlotTable {
 public:
  using Target = std::uint32_t;

  SlotTable(std::uint64_t file_size, std::uint64_t pointer_size)
      : file_size_(file_size), shift_(pointer_size == 8 ? 3 : 2) {}

  Target add_target(const Pointer& pointer) {
    targets_.push_back(pointer);
    return static_cast<Target>(targets_.size());
  }

  /// `offset` must lie in the file. Misaligned slots are dropped: no record that is read has one.
  void set(std::uint64_t offset, Target target) {
    if (!aligned(offset)) return;
    const std::uint64_t slot = offset >> shift_;
    const std::uint64_t index = slot / page_slots;
    if (index >= pages_.size() || !pages_[index]) [[unlikely]]
      add_page(index);
    (*pages_[index])[slot % page_slots] = target;
  }

  const Pointer* find(std::uint64_t offset) const {
    const std::uint64_t slot = offset >> shift_;
    if (slot / page_slots >= pages_.size() || !aligned(offset)) return nullptr;
    const auto& page = pages_[slot / page_slots];
    const Target target = page ? (*page)[slot % page_slots] : 0;
    return target == 0 ? nullptr : &targets_[target - 1];
  }

 private:
  static constexpr std::uint64_t page_slots = 1024;
  using Page = std::array<Target, page_slots>;

  [[gnu::noinline]] void add_page(std::uint64_t index) {
    pages_.resize(((file_size_ >> shift_) / page_slots) + 1);
    pages_.at(index) = std::make_unique<Page>();
  }

  // Four, whatever the pointer size: sections of an object file are aligned by address, not offset.
  static bool aligned(std::uint64_t offset) { return offset % 4 == 0; }

  std::uint64_t file_size_;
  unsigned shift_;
  std::vector<std::unique_ptr<Page>> pages_;
  std::vector<Pointer> targets_;
};

}  // namespace premain::macho
