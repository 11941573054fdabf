#pragma once

#include <memory>
#include <string>
#include <utility>

#include "core/blob.hpp"
#include "macho/address_space.hpp"
#include "macho/load_commands.hpp"
#include "macho/pointers.hpp"
#include "macho/slices.hpp"

namespace premain::macho {

/// One slice, ready to be read on demand. Its parts refer to one another, so it stays in place.
struct Image {
  /// Throws Malformed unless the header and load commands are whole.
  Image(std::shared_ptr<const Blob> owner, const Slice& slice)
      : file(std::move(owner)),
        arch(slice.arch),
        bytes(slice.bytes),
        commands(read_load_commands(bytes)),
        memory(bytes, commands),
        pointers(bytes, commands, memory) {}
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;

  bool encrypted() const { return commands.encrypted.size != 0; }

  std::shared_ptr<const Blob> file;
  std::string arch;
  Bytes bytes;
  LoadCommands commands;
  AddressSpace memory;
  Pointers pointers;
};

}  // namespace premain::macho
