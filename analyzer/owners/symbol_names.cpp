#include "owners/symbol_names.hpp"

#include <fmt/format.h>

#include "macho/symbols.hpp"

namespace premain::owners {

Origins find_origins(const input::Process& process, ImageId image,
                     const std::vector<std::uint64_t>& addresses, std::vector<Gap>& gaps) {
  const std::string& name = process.name(image);
  Origins origins;
  for (const std::uint64_t address : addresses) origins[address].owner = {name, "image"};
  try {
    const macho::Image& binary = process.binary(image);
    const macho::SymbolTable table(binary.bytes, binary.commands);
    for (const auto& [address, symbols] : symbols_at(table, macho::AddressSet(addresses))) {
      origins[address].symbols.assign(symbols.begin(), symbols.end());
    }
  } catch (const Malformed& problem) {
    gaps.push_back({"damaged-symbols", Affects::names, name,
                    fmt::format("{} has a damaged symbol table: {}.", name, problem.what())});
  }
  return origins;
}

}  // namespace premain::owners
