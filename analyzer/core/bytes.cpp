#include "core/bytes.hpp"

#include <fmt/format.h>

namespace premain {

std::uint64_t Bytes::big(std::uint64_t offset, std::uint64_t width) const {
  std::uint64_t value = 0;
  const Bytes digits = sub(offset, width);
  for (std::uint64_t i = 0; i < width; ++i) value = value << 8 | digits.u8(i);
  return value;
}

void Bytes::fail(std::uint64_t offset, std::uint64_t count) const {
  throw Malformed(
      fmt::format("{} bytes at offset {:#x} are outside the {} that exist", count, offset, size()));
}

std::uint64_t Cursor::longer_uleb(std::uint8_t first) {
  std::uint64_t value = first & 0x7fU;
  for (unsigned shift = 7; shift < 64; shift += 7) {
    const std::uint64_t byte = u8();
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
  throw Malformed("a number is longer than 64 bits");
}

std::int64_t Cursor::sleb() {
  const std::uint64_t start = offset_;
  const std::uint64_t value = uleb();
  return sign_extend(value, std::min(64U, static_cast<unsigned>(offset_ - start) * 7));
}

std::string_view Cursor::c_string() {
  const auto text = bytes_.c_string(offset_, bytes_.size());
  if (!text) throw Malformed(fmt::format("the string at offset {:#x} has no end", offset_));
  offset_ += text->size() + 1;
  return *text;
}

Bytes Cursor::take(std::uint64_t count) {
  const Bytes taken = bytes_.sub(offset_, count);
  offset_ += count;
  return taken;
}

}  // namespace premain
