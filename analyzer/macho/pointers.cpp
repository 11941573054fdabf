#include "macho/pointers.hpp"

#include "macho/relocations.hpp"

namespace premain::macho {

Pointers::Pointers(Bytes slice, const LoadCommands& commands, const AddressSpace& memory)
    : slice_(slice),
      commands_(commands),
      memory_(memory),
      binds_{.slots = SlotTable(slice.size(), commands.pointer_size)} {
  try {
    if (commands.type == FileType::object) {
      read_data_relocations(slice, commands, binds_.slots);
    } else if (commands.tables.chained_fixups) {
      chained_.emplace(commands.tables.chained_fixups->in(slice), commands.base);
    } else {
      read_bind_opcodes(slice, commands, binds_);
    }
  } catch (const Malformed& problem) {
    problem_ = problem.what();
  }
}

Pointer Pointers::at(std::uint64_t address) const {
  const std::uint64_t size = commands_.pointer_size;
  const AddressSpace::Region* region = memory_.region(address, size);
  if (region == nullptr) return Pointer::unreadable();
  const std::uint64_t offset = region->offset_of(address);
  if (memory_.is_encrypted(offset, size)) return Pointer::unreadable();
  if (const Pointer* bound = binds_.slots.find(offset)) return *bound;

  const std::uint64_t raw = slice_.word(offset, size);
  if (raw == 0) return {};
  if (chained_) return chained_->decode(raw, region->segment);
  if (binds_.threaded) return decode_threaded(raw);
  const bool holds_plain_addresses =
      !commands_.tables.chained_fixups && commands_.type != FileType::object;
  return holds_plain_addresses ? Pointer::to(raw) : Pointer::unreadable();
}

Pointer Pointers::decode_threaded(std::uint64_t raw) const {
  const ChainedPointer chained = decode_chained(raw, ChainFormat::arm64e, commands_.base);
  if (!chained.bind) return Pointer::to(chained.target);
  if (chained.target >= binds_.threaded_targets.size()) return Pointer::unreadable();
  Pointer pointer = binds_.threaded_targets[chained.target];
  pointer.address = displace(pointer.address, chained.addend);
  return pointer;
}

std::vector<Import> Pointers::imports() const {
  return chained_ ? chained_->imports() : binds_.imports;
}

}  // namespace premain::macho
