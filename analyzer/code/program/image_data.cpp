#include "code/program/image_data.hpp"

#include <algorithm>
#include <utility>

namespace premain::code {
namespace {

using macho::SectionType;

Area area_of_section(const macho::Section& section) {
  const std::string& name = section.name;
  if (section.segment.starts_with("__TEXT")) {
    if (name.ends_with("stubs")) return Area::stubs;
    if (section.has_code) return Area::code;
    return section.type == SectionType::c_strings ? Area::strings : Area::numbers;
  }
  if (name == "__objc_selrefs") return Area::selectors;
  if (section.type == SectionType::lazy_symbol_pointers ||
      section.type == SectionType::non_lazy_symbol_pointers)
    return Area::imports;
  if (name.starts_with("__objc_") && name.ends_with("refs")) return Area::metadata;
  return name.starts_with("__objc_") || name == "__const" || name == "__cfstring" ? Area::constants
                                                                                  : Area::variables;
}

}  // namespace

// An archive has thousands of small members.
ImageData::ImageData(const macho::Binary& image)
    : image_(&image),
      sites_(image),
      last_found_(image.commands.type == macho::FileType::object ? 1 : 512) {
  ranges_.reserve(image.commands.sections.size());
  for (const macho::Section& section : image.commands.sections) {
    if (section.size == 0 || section.segment == "__DWARF") continue;
    const bool zeroed =
        section.type == SectionType::zerofill || section.type == SectionType::thread_local_zerofill;
    ranges_.push_back({section.address, section.size, area_of_section(section), zeroed,
                       section.name.starts_with("__objc_")});
    has_swift_ = has_swift_ || section.name.starts_with("__swift5");
  }
  std::ranges::sort(ranges_, {}, &SectionRange::address);
}

const ImageData::SectionRange* ImageData::search(std::uint64_t address) {
  const auto after = std::ranges::upper_bound(ranges_, address, {}, &SectionRange::address);
  if (after == ranges_.begin() || address - (after - 1)->address >= (after - 1)->size)
    return nullptr;
  return last_found_[place_of(address)] = &*(after - 1);
}

// A damaged symbol table is a gap in names. Here it counts as a stripped one.
void ImageData::parse_symbols() {
  symbols_.resize(ranges_.size());
  try {
    const macho::SymbolTable& table = table_.emplace(image_->bytes, image_->commands);
    for (std::uint64_t i = 0; i < table.size(); ++i) {
      const macho::Symbol symbol = table[i];
      if (!symbol.is_defined()) continue;
      const SectionRange* range = range_of(symbol.value);
      const Area area = range == nullptr ? Area::outside : range->area;
      if (area != Area::variables && area != Area::constants && area != Area::code) continue;
      if (area != Area::code) symbols_of(*range).list.push_back(symbol);
      if (!has_local_symbols_ && !symbol.is_external())
        has_local_symbols_ = !macho::names_nothing(table.name(symbol));
    }
  } catch (const Malformed&) {
    has_local_symbols_ = false;
  }
}

Extent ImageData::extent_of(std::uint64_t address) {
  const SectionRange* range = range_of(address);
  if (range == nullptr) return {address, address};
  if (symbols_.empty()) parse_symbols();
  std::vector<macho::Symbol>& symbols = symbols_of(*range).list;
  if (!std::exchange(symbols_of(*range).sorted, true))
    std::ranges::sort(symbols, {}, &macho::Symbol::value);
  Extent extent{address, range->address + range->size};
  const auto after = std::ranges::upper_bound(symbols, address, {}, &macho::Symbol::value);
  const auto next = std::find_if(after, symbols.end(), [&](const macho::Symbol& each) {
    return !macho::names_nothing(table_->name(each));
  });
  if (next != symbols.end()) extent.end = std::min(extent.end, next->value);
  // Of several names for one address, the last in the alphabet.
  std::uint64_t start = 0;
  std::string_view name;
  for (auto each = after;
       each != symbols.begin() && (name.empty() || (each - 1)->value == start);) {
    const std::string_view other = table_->name(*--each);
    start = each->value;
    if (!macho::names_nothing(other)) name = std::max(name, other);
  }
  if (name.empty()) return extent;
  if (start == address || has_local_symbols_) return {start, extent.end, name, has_local_symbols_};
  return extent;
}

ImageData::Word ImageData::word_at(std::uint64_t address) {
  // The last word of a section, or the first of one that is not aligned, lies partly outside it.
  std::uint64_t raw = 0;
  bool any = false;
  if (const auto whole = image_->memory.read(address, 8)) {
    raw = whole->u64(0);
    any = true;
  }
  for (unsigned i = 0; i < 8 && !image_->memory.read(address, 8); ++i) {
    const SectionRange* range = range_of(address + i);
    const auto byte = image_->memory.read(address + i, 1);
    if (byte) raw |= std::uint64_t{byte->u8(0)} << (8 * i);
    any = any || byte || (range != nullptr && range->zeroed);
  }
  if (!any) return {.pointer = macho::Pointer::unreadable()};
  const Area area = area_of(address);
  if (area < Area::selectors || !image_->memory.read(address, 8)) return {raw};
  const macho::Pointer pointer = image_->pointers.at(address);
  if (pointer.is_null()) return {0};
  try {
    if (area < Area::constants || sites_.holds_pointer(address)) return {.pointer = pointer};
  } catch (const Malformed&) {
    return {.pointer = macho::Pointer::unreadable()};
  }
  return {raw};
}

}  // namespace premain::code
