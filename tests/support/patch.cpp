#include "support/patch.hpp"

#include <stdexcept>

#include "core/text.hpp"

namespace premain::test {
namespace {

constexpr std::size_t header_size = 32;

}  // namespace

std::uint32_t Patch::u32(std::size_t offset) const {
  std::uint32_t value = 0;
  bytes.copy(reinterpret_cast<char*>(&value), 4, offset);
  return value;
}

std::uint64_t Patch::u64(std::size_t offset) const {
  return u32(offset) | std::uint64_t{u32(offset + 4)} << 32;
}

Patch& Patch::set32(std::size_t offset, std::uint32_t value) {
  bytes.replace(offset, 4, reinterpret_cast<const char*>(&value), 4);
  return *this;
}

Patch& Patch::set64(std::size_t offset, std::uint64_t value) {
  bytes.replace(offset, 8, reinterpret_cast<const char*>(&value), 8);
  return *this;
}

Patch& Patch::replace(std::string_view from, std::string_view to) {
  if (from.size() != to.size() || bytes.find(from) == std::string::npos) {
    throw std::runtime_error("cannot replace " + std::string(from));
  }
  bytes = replace_all(bytes, from, to);
  return *this;
}

std::size_t Patch::command(std::uint32_t type, std::string_view text) const {
  for (std::size_t at = header_size; at < header_size + u32(20); at += u32(at + 4)) {
    if (u32(at) == type && bytes.substr(at, u32(at + 4)).find(text) != std::string::npos) return at;
  }
  throw std::runtime_error("no such load command");
}

std::size_t Patch::section_header(std::string_view name) const {
  const std::size_t at = bytes.find(name);
  if (at >= header_size + u32(20)) throw std::runtime_error("no section " + std::string(name));
  return at;
}

Patch& Patch::use_dylib(std::string_view install_name, std::uint32_t flags) {
  const std::size_t at = command(0xc, install_name);
  bytes.erase(header_size + u32(20), 8);
  bytes.insert(at + u32(at + 4), 4, '\0').insert(at + 24, 4, '\0');
  set32(20, u32(20) + 8).set32(at + 4, u32(at + 4) + 8);
  return set32(at + 8, 28).set32(at + 12, 0x1a741800).set32(at + 24, flags);
}

Patch& Patch::encrypt() {
  const std::size_t info = command(0x2c);
  for (std::size_t i = u32(info + 8); i < u32(info + 8) + u32(info + 12); ++i) {
    bytes[i] = static_cast<char>(i % 9 == 0 ? 0 : 'K' + (i % 7));
  }
  return set32(info + 16, 1);
}

}  // namespace premain::test
