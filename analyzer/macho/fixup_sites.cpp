// The layouts are those of dyld's fixup-chains.h.

#include "macho/fixup_sites.hpp"

#include <algorithm>

#include "macho/rebase_opcodes.hpp"

namespace premain::macho {
namespace {

constexpr std::uint16_t no_chain = 0xffff;

}  // namespace

bool FixupSites::holds_pointer(std::uint64_t address) {
  const Pointer pointer = image_->pointers.at(address);
  if (image_->commands.type == FileType::object) return pointer.kind != Pointer::Kind::unreadable;
  if (image_->commands.tables.chained_fixups) {
    const AddressSpace::Region* region = image_->memory.region(address);
    return region != nullptr && is_chained(*region, address);
  }
  if (pointer.is_import()) return true;
  // Without rebases, the image is at a fixed address or has threaded binds.
  if (image_->commands.tables.rebases.size == 0)
    return pointer.address > image_->commands.base &&
           image_->memory.region(pointer.address) != nullptr;
  if (!rebased_) rebased_ = std::make_unique<SlotSet>(read_rebases(*image_));
  const AddressSpace::Region* region = image_->memory.region(address);
  return region != nullptr && rebased_->contains(region->offset_of(address));
}

bool FixupSites::is_chained(const AddressSpace::Region& region, std::uint64_t address) {
  const Bytes table = image_->commands.tables.chained_fixups.value_or(Range()).in(image_->bytes);
  const Bytes starts = table.from(table.u32(4));
  const std::uint64_t offset =
      region.segment < starts.u32(0) ? starts.u32(4 + (std::uint64_t{4} * region.segment)) : 0;
  if (offset == 0) return false;
  const Bytes segment = starts.from(offset);
  const std::uint64_t page_size = std::max<std::uint64_t>(segment.u16(4), 1);
  const std::uint64_t page = (address - region.address) / page_size;
  const std::uint64_t page_address = region.address + (page * page_size);

  if (!chains_.contains(page_address)) {
    const auto format = static_cast<ChainFormat>(segment.u16(6));
    const bool plain =
        format == ChainFormat::pointer_64 || format == ChainFormat::pointer_64_offset;
    std::vector<std::uint64_t> chain;
    const std::uint16_t first = page < segment.u16(20) ? segment.u16(22 + (2 * page)) : no_chain;
    for (std::uint64_t at = first; first != no_chain && at < page_size;) {
      chain.push_back(page_address + at);
      const std::uint64_t raw = image_->bytes.u64(region.offset_of(chain.back()));
      const std::uint64_t next = plain ? 4 * bits(raw, 51, 12) : 8 * bits(raw, 51, 11);
      if (next == 0) break;
      at += next;
    }
    chains_[page_address] = std::move(chain);
  }
  return std::ranges::binary_search(chains_[page_address], address);
}

}  // namespace premain::macho
