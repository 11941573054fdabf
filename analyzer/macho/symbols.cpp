#include "macho/symbols.hpp"

#include "core/limits.hpp"

namespace premain::macho {

bool names_nothing(std::string_view name) {
  return name.empty() || name.starts_with("ltmp") || name == "<redacted>";
}

std::string_view SymbolTable::name(const Symbol& symbol) const {
  return strings_.c_string(symbol.name_offset, limits::symbol_bytes).value_or("");
}

std::uint64_t SymbolTable::next_in(const AddressSet& addresses, std::uint64_t index,
                                   std::uint8_t& types) const {
  std::uint8_t seen = 0;
  for (; index < size_; ++index) {
    const Symbol symbol = (*this)[index];
    seen |= symbol.type;
    if (addresses.contains(symbol.value)) break;
  }
  types |= seen;
  return index;
}

AddressSet::AddressSet(std::vector<std::uint64_t> addresses)
    : sorted_(std::move(addresses)), filter_(std::size_t{1} << filter_bits) {
  std::ranges::sort(sorted_);
  for (const std::uint64_t address : sorted_) filter_[bucket(address)] = 1;
}

FoundSymbols symbols_at(const SymbolTable& table, const AddressSet& addresses) {
  FoundSymbols found;
  Symbol any;
  for (std::uint64_t i = 0; (i = table.next_in(addresses, i, any.type)) < table.size(); ++i) {
    const Symbol symbol = table[i];
    if (!symbol.is_defined()) continue;
    if (const auto name = table.name(symbol); !names_nothing(name)) {
      found.by_address[symbol.value].push_back(name);
    }
  }
  found.has_debug_map = any.is_debug_entry();
  return found;
}

}  // namespace premain::macho
