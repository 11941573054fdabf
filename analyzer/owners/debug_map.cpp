#include "owners/debug_map.hpp"

namespace premain::owners {
namespace {

constexpr std::uint8_t stab_function = 0x24;
constexpr std::uint8_t stab_source = 0x64;
constexpr std::uint8_t stab_object = 0x66;

}  // namespace

// A unit is its folder, its file and its object, then its functions, then an empty source entry.
SourcePlaces read_debug_map(const macho::SymbolTable& table, const macho::AddressSet& addresses) {
  SourcePlaces places;
  std::string_view folder;
  std::string_view file;
  std::string_view object;
  for (std::uint64_t i = 0; i < table.size(); ++i) {
    const macho::Symbol symbol = table[i];
    if (symbol.type == stab_source) {
      const std::string_view name = table.name(symbol);
      if (name.empty()) folder = file = object = {};
      (name.ends_with('/') ? folder : file) = name;
    } else if (symbol.type == stab_object) {
      object = table.name(symbol);
    } else if (symbol.type == stab_function && addresses.contains(symbol.value) && !file.empty() &&
               !places.contains(symbol.value) && !table.name(symbol).empty()) {
      const std::string path = source_path(folder, file);
      places[symbol.value] = {.unit = path, .file = path, .object = std::string(object)};
    }
  }
  return places;
}

}  // namespace premain::owners
