// The words are put together here from the bit fields of dyld's fixup-chains.h.

#include "macho/chained_fixups.hpp"

#include <gtest/gtest.h>

#include <tuple>

namespace premain::macho {
namespace {

using enum ChainFormat;

constexpr std::uint64_t base = 0x100000000;
constexpr std::uint64_t bit(unsigned number) { return std::uint64_t{1} << number; }
constexpr std::uint64_t next = 5 * bit(51);

std::tuple<bool, std::uint64_t, std::int64_t> decoded(std::uint64_t raw, ChainFormat format) {
  const ChainedPointer pointer = decode_chained(raw, format, base);
  return {pointer.bind, pointer.target, pointer.addend};
}

TEST(ChainedFixups, Plain64) {
  EXPECT_EQ(decoded(next | (0x80 * bit(36)) | 0x100004000, pointer_64),
            std::tuple(false, 0x100004000, 0));
  EXPECT_EQ(decoded(next | 0x4000, pointer_64_offset), std::tuple(false, 0x100004000, 0));
  EXPECT_EQ(decoded(bit(63) | next | (200 * bit(24)) | 0x123456, pointer_64),
            std::tuple(true, 0x123456, 200));
}

TEST(ChainedFixups, Arm64eRebases) {
  EXPECT_EQ(decoded(next | 0x100004000, arm64e), std::tuple(false, 0x100004000, 0));
  for (const ChainFormat format : {arm64e_userland, arm64e_userland_24}) {
    EXPECT_EQ(decoded(next | (0x80 * bit(43)) | 0x4000, format), std::tuple(false, 0x100004000, 0));
  }
  for (const ChainFormat format : {arm64e, arm64e_userland, arm64e_userland_24}) {
    EXPECT_EQ(decoded(bit(63) | next | (0x6ae1 * bit(32)) | 0x4000, format),
              std::tuple(false, 0x100004000, 0));
  }
}

TEST(ChainedFixups, Arm64eBinds) {
  constexpr std::uint64_t minus_eight = (bit(19) - 8) * bit(32);
  EXPECT_EQ(decoded(bit(62) | next | minus_eight | 0x1234, arm64e), std::tuple(true, 0x1234, -8));
  EXPECT_EQ(decoded(bit(62) | 0x123456, arm64e_userland_24), std::tuple(true, 0x123456, 0));
  EXPECT_EQ(decoded(bit(63) | bit(62) | (0x6ae1 * bit(32)) | 7, arm64e_userland),
            std::tuple(true, 7, 0));
}

TEST(ChainedFixups, Plain32) {
  EXPECT_EQ(decoded((3 * bit(26)) | 0x8000, pointer_32), std::tuple(false, 0x8000, 0));
  EXPECT_EQ(decoded(bit(31) | (3 * bit(26)) | (12 * bit(20)) | 9, pointer_32),
            std::tuple(true, 9, 12));
}

}  // namespace
}  // namespace premain::macho
