// The layouts of the chains are those of dyld's fixup-chains.h.

#include "macho/fixup_census.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "macho/rebase_opcodes.hpp"

namespace premain::macho {
namespace {

constexpr std::uint16_t page_without_chain = 0xffff;
/// In a page's start, it has a list of chains; in that list, this one is the last.
constexpr std::uint16_t list_flag = 0x8000;

std::uint64_t page_size_of(std::string_view arch) {
  return arch.starts_with("arm64") || arch == "armv7k" ? 0x4000 : 0x1000;
}

// Only code reads these pointers, so a linker can bind them later or not at all.
bool holds_references(const Section& section) {
  return section.type == SectionType::non_lazy_symbol_pointers ||
         section.type == SectionType::lazy_symbol_pointers || section.name == "__got" ||
         section.name == "__auth_got" || section.name == "__objc_classrefs";
}

// Zero at the end of a chain.
std::uint64_t distance_to_next(std::uint64_t raw, ChainFormat format) {
  if (format == ChainFormat::pointer_32) return 4 * bits(raw, 26, 5);
  const bool plain = format == ChainFormat::pointer_64 || format == ChainFormat::pointer_64_offset;
  return plain ? 4 * bits(raw, 51, 12) : 8 * bits(raw, 51, 11);
}

class CensusTaker {
 public:
  explicit CensusTaker(const Binary& image)
      : image_(image),
        budget_(image.bytes.size() / 4),
        written_(image.commands.tables.chained_fixups ? SlotSet(image) : read_rebases(image)) {
    for (const Section& section : image.commands.sections) {
      if (holds_references(section)) references_.push_back({section.offset, section.size});
    }
  }

  FixupCensus run() {
    if (const auto& table = image_.commands.tables.chained_fixups) {
      walk_chains(table->in(image_.bytes));
    } else {
      walk_binds();
    }
    // A segment is mapped, so a page of the file is a page of memory.
    const std::uint64_t words_in_a_page =
        page_size_of(image_.arch) / image_.commands.pointer_size / 64;
    const std::vector<std::uint64_t>& written = written_.bits();
    std::uint64_t next_page = 0;
    for (std::uint64_t i = 0; i < written.size(); ++i) {
      if (written[i] == 0) continue;
      census_.pointers += static_cast<std::uint64_t>(std::popcount(written[i]));
      if (i < next_page) continue;
      ++census_.pages;
      next_page = ((i / words_in_a_page) + 1) * words_in_a_page;
    }
    return std::move(census_);
  }

 private:
  struct Chains {
    ChainFormat format = ChainFormat::arm64e;
    std::uint64_t largest_pointer = 0;
  };

  void mark(std::uint64_t offset) {
    if (offset >= image_.bytes.size()) throw Malformed("a fixup is outside the file");
    written_.add(offset);
  }

  // Whether this is the first bind of the import `index` to data.
  bool first_in_data(std::uint64_t index, std::uint64_t offset) {
    if (index >= in_data_.size()) throw Malformed("a bind names no import");
    const auto holds = [&](const Range& range) { return offset - range.offset < range.size; };
    if (in_data_[index] != 0 || std::ranges::any_of(references_, holds)) return false;
    in_data_[index] = 1;
    return true;
  }

  void walk_binds() {
    // The slot of a weak bind has a rebase or another bind too.
    const Binds& binds = image_.pointers.binds();
    in_data_.assign(binds.slots.imports(), 0);
    binds.slots.for_each([&](std::uint64_t offset, SlotTable::Target target) {
      mark(offset);
      if (first_in_data(target - 1, offset))
        census_.data_imports.push_back(binds.slots[target].import);
    });
    in_data_.assign(binds.threaded_targets.size(), 0);
    for (const std::uint64_t start : binds.threaded_starts) {
      walk_chain({}, start, image_.bytes.size(), [&](std::uint64_t index, std::uint64_t) {
        return binds.threaded_targets[index].import;
      });
    }
  }

  void walk_chains(Bytes table) {
    in_data_.assign(table.u32(16), 0);
    const Bytes starts = table.from(table.u32(4));
    const std::vector<Segment>& segments = image_.commands.segments;
    for (std::uint64_t i = 0; i < starts.u32(0); ++i) {
      const std::uint64_t offset = starts.u32(4 + (4 * i));
      if (offset == 0) continue;
      if (i >= segments.size()) throw Malformed("a chain of fixups names no segment");
      walk_segment(segments[i], starts.from(offset));
    }
  }

  void walk_segment(const Segment& segment, Bytes starts) {
    const Chains chains{static_cast<ChainFormat>(starts.u16(6)), starts.u32(16)};
    const std::uint64_t page_size = starts.u16(4);
    const auto start_at = [&](std::uint64_t index) { return starts.u16(22 + (2 * index)); };
    const auto import_at = [&](std::uint64_t, std::uint64_t offset) {
      return image_.pointers.at(segment.address + (offset - segment.file.offset)).import;
    };
    for (std::uint64_t page = 0; page < starts.u16(20); ++page) {
      const std::uint16_t start = start_at(page);
      if (start == page_without_chain) continue;
      const auto walk_from = [&](std::uint16_t entry) {
        walk_chain(chains, segment.file.offset + (page * page_size) + bits(entry, 0, 15),
                   segment.file.offset + segment.file.size, import_at);
      };
      if ((start & list_flag) == 0) {
        walk_from(start);
        continue;
      }
      for (std::uint64_t index = bits(start, 0, 15);; ++index) {
        walk_from(start_at(index));
        if ((start_at(index) & list_flag) != 0) break;
      }
    }
  }

  template <class ImportAt>
  void walk_chain(const Chains& chains, std::uint64_t offset, std::uint64_t end,
                  const ImportAt& import_at) {
    const bool narrow = chains.format == ChainFormat::pointer_32;
    for (std::uint64_t distance = 1; distance != 0; offset += distance) {
      if (offset >= end) throw Malformed("a chain of fixups runs out of its segment");
      if (budget_-- == 0) throw Malformed("there are more fixups than the file has room for");
      const std::uint64_t raw = image_.bytes.word(offset, narrow ? 4 : 8);
      const ChainedPointer pointer = decode_chained(raw, chains.format, 0);
      // A 32-bit chain has a short reach, so it steps on plain numbers too.
      if (!narrow || pointer.bind || pointer.target <= chains.largest_pointer) mark(offset);
      if (pointer.bind && first_in_data(pointer.target, offset))
        census_.data_imports.push_back(import_at(pointer.target, offset));
      distance = distance_to_next(raw, chains.format);
    }
  }

  const Binary& image_;
  std::uint64_t budget_;
  SlotSet written_;
  std::vector<Range> references_;
  std::vector<std::uint8_t> in_data_;
  FixupCensus census_;
};

}  // namespace

FixupCensus take_census(const Binary& image) { return CensusTaker(image).run(); }

}  // namespace premain::macho
