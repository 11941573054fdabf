#pragma once

// What lies where in one image, as its file has it.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "macho/binary.hpp"
#include "macho/fixup_sites.hpp"
#include "macho/symbols.hpp"

namespace premain::code {

enum class Area : std::uint8_t {
  outside,  ///< In no section: the header, or __LINKEDIT.
  code,
  stubs,
  strings,
  numbers,    ///< Other read-only bytes, among which there is no pointer.
  selectors,  ///< Pointers to the names of selectors.
  imports,    ///< The pointers that stubs and the code's own loads of a symbol go through.
  metadata,   ///< The runtime's other pointers and tables.
  constants,  ///< Pointers and numbers that do not change.
  variables,
};

/// A global, as far as the symbols tell.
struct Extent {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  /// Empty if the symbols are stripped. `start` is then the address that was asked about, and `end`
  /// only a limit.
  std::string_view symbol;
  /// The image names all its globals, so `end` is where the next begins.
  bool has_end = false;

  /// The optimiser packs a file's small globals under one symbol, which names none of them.
  bool is_named() const { return !symbol.empty() && !symbol.starts_with("__MergedGlobals"); }
};

class ImageData {
 public:
  explicit ImageData(const macho::Binary& image);

  bool has_swift() const { return has_swift_; }
  [[gnu::always_inline]] Area area_of(std::uint64_t address) {
    const SectionRange* range = range_of(address);
    return range == nullptr ? Area::outside : range->area;
  }
  bool is_objc_metadata(std::uint64_t address) {
    const SectionRange* range = range_of(address);
    return range != nullptr && range->is_objc_metadata;
  }
  Extent extent_of(std::uint64_t address);

  struct Word {
    /// If it is not a pointer.
    std::optional<std::uint64_t> number;
    macho::Pointer pointer;
  };
  /// The eight bytes at `address`, once dyld has fixed them up.
  Word word_at(std::uint64_t address);

 private:
  struct SectionRange {
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    Area area = Area::outside;
    bool zeroed = false;
    bool is_objc_metadata = false;
  };

  /// Most are of the runtime's metadata, which is seldom asked about, so they are sorted on demand.
  struct SectionSymbols {
    std::vector<macho::Symbol> list;
    bool sorted = false;
  };

  SectionSymbols& symbols_of(const SectionRange& range) {
    return symbols_[static_cast<std::size_t>(&range - ranges_.data())];
  }
  [[gnu::always_inline]] const SectionRange* range_of(std::uint64_t address) {
    const SectionRange* last = last_found_[place_of(address)];
    return last != nullptr && address - last->address < last->size ? last : search(address);
  }
  std::size_t place_of(std::uint64_t address) const {
    return (address / 1024) & (last_found_.size() - 1);
  }
  const SectionRange* search(std::uint64_t address);
  void parse_symbols();

  const macho::Binary* image_;
  macho::FixupSites sites_;
  std::vector<SectionRange> ranges_;
  /// By a few bits of the address. Code goes to and fro among a dozen sections.
  std::vector<const SectionRange*> last_found_;
  bool has_swift_ = false;
  /// Of each of `ranges_` but the code. Few of their names are ever read.
  std::vector<SectionSymbols> symbols_;
  std::optional<macho::SymbolTable> table_;
  bool has_local_symbols_ = false;
};

}  // namespace premain::code
