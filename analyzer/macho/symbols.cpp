#include "macho/symbols.hpp"

#include "core/limits.hpp"

namespace premain::macho {

bool names_nothing(std::string_view name) {
  return name.empty() || name.starts_with("ltmp") || name == "<redacted>";
}

std::string_view SymbolTable::name(const Symbol& symbol) const {
  return strings_.c_string(symbol.name_offset, limits::symbol_bytes).value_or("");
}

AddressSet::AddressSet(std::vector<std::uint64_t> addresses)
    : sorted_(std::move(addresses)), filter_(std::size_t{1} << filter_bits) {
  std::ranges::sort(sorted_);
  for (const std::uint64_t address : sorted_) filter_[bucket(address)] = true;
}

FoundSymbols symbols_at(const SymbolTable& table, const AddressSet& addresses) {
  FoundSymbols found;
  for (std::uint64_t i = 0; i < table.size(); ++i) {
    const Symbol symbol = table[i];
    found.has_debug_map = found.has_debug_map || symbol.is_debug_entry();
    if (!symbol.is_defined() || !addresses.contains(symbol.value)) continue;
    if (const auto name = table.name(symbol); !names_nothing(name)) {
      found.by_address[symbol.value].push_back(name);
    }
  }
  return found;
}

}  // namespace premain::macho
