#pragma once

// Edits a thin 64-bit binary into what no linker here writes. It finds things by its own reading of
// the file, not the product's.

#include <cstdint>
#include <string>
#include <vector>

#include "support/shell.hpp"

namespace premain::test {

class Patch {
 public:
  explicit Patch(fs::path file) : bytes(read_file(file)), file_(std::move(file)) {}

  std::uint32_t u32(std::size_t offset) const;
  std::uint64_t u64(std::size_t offset) const;
  Patch& set32(std::size_t offset, std::uint32_t value);
  Patch& set64(std::size_t offset, std::uint64_t value);
  /// Every occurrence, with text of the same length.
  Patch& replace(std::string_view from, std::string_view to);

  /// The offset of the first load command of this type that holds `text`.
  std::size_t command(std::uint32_t type, std::string_view text = "") const;
  /// The offset of a section's header.
  std::size_t section_header(std::string_view name) const;
  /// The offset of a section's contents.
  std::size_t section(std::string_view name) const { return u32(section_header(name) + 48); }

  /// Rewrites the LC_LOAD_DYLIB of `install_name` as a dylib_use_command with these flags. The
  /// binary needs spare room after its load commands.
  Patch& use_dylib(std::string_view install_name, std::uint32_t flags);
  /// Scrambles __TEXT from its first section on, and marks it so, as the App Store does.
  Patch& encrypt();

  void save() const { write_file(file_, bytes); }

  std::string bytes;

 private:
  fs::path file_;
};

}  // namespace premain::test
