#pragma once

#include <optional>
#include <string>
#include <vector>

#include "macho/address_space.hpp"
#include "macho/bind_opcodes.hpp"
#include "macho/chained_fixups.hpp"
#include "macho/load_commands.hpp"
#include "macho/pointer.hpp"

namespace premain::macho {

/// Reads the pointers of one slice, in whichever way it stores them.
class Pointers {
 public:
  /// Keeps references to `commands` and `memory`.
  Pointers(Bytes slice, const LoadCommands& commands, const AddressSpace& memory);

  Pointer at(std::uint64_t address) const;
  std::vector<Import> imports() const;

  /// Why some pointers may read wrongly, if the tables are damaged.
  const std::optional<std::string>& problem() const { return problem_; }

 private:
  Pointer decode_threaded(std::uint64_t raw) const;

  Bytes slice_;
  const LoadCommands& commands_;
  const AddressSpace& memory_;
  std::optional<ChainedFixups> chained_;
  Binds binds_;
  std::optional<std::string> problem_;
};

}  // namespace premain::macho
