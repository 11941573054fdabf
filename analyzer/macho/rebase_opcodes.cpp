// The REBASE_OPCODEs of <mach-o/loader.h>.

#include "macho/rebase_opcodes.hpp"

namespace premain::macho {
namespace {

enum class RebaseOpcode : std::uint8_t {
  done,
  set_type,
  set_segment_and_offset,
  add_address,
  add_scaled_address,
  rebase_times,
  rebase_uleb_times,
  rebase_and_add,
  rebase_times_skipping,
};

}  // namespace

SlotSet read_rebases(const Binary& image) {
  SlotSet rebased(image);
  const std::vector<Segment>& segments = image.commands.segments;
  const std::uint64_t width = image.commands.pointer_size;
  const Segment* segment = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t budget = image.bytes.size() / width;
  for (Cursor cursor(image.commands.tables.rebases.in(image.bytes)); !cursor.done();) {
    const std::uint8_t byte = cursor.u8();
    const std::uint64_t immediate = bits(byte, 0, 4);
    std::uint64_t count = 0;
    std::uint64_t skip = 0;
    switch (static_cast<RebaseOpcode>(byte >> 4)) {
      using enum RebaseOpcode;
      case done: return rebased;
      case set_type: break;
      case set_segment_and_offset:
        segment = immediate < segments.size() ? &segments[immediate] : nullptr;
        offset = cursor.uleb();
        break;
      case add_address: offset += cursor.uleb(); break;
      case add_scaled_address: offset += immediate * width; break;
      case rebase_times: count = immediate; break;
      case rebase_uleb_times: count = cursor.uleb(); break;
      case rebase_and_add:
        count = 1;
        skip = cursor.uleb();
        break;
      case rebase_times_skipping:
        count = cursor.uleb();
        skip = cursor.uleb();
        break;
      default: throw Malformed("a rebase opcode is unknown");
    }
    if (count == 0) continue;
    if (segment == nullptr) throw Malformed("a rebase names no segment");
    if (count > budget) throw Malformed("there are more rebases than the file has room for");
    const std::uint64_t together = skip == 0 ? count : 1;
    for (budget -= count; count > 0; count -= together, offset += (together * width) + skip) {
      if (offset >= segment->file.size || (together - 1) * width >= segment->file.size - offset)
        throw Malformed("a rebase is outside its segment");
      rebased.add(segment->file.offset + offset, together);
    }
  }
  return rebased;
}

}  // namespace premain::macho
