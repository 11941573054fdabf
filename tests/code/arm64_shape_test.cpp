// Capstone, given the instruction itself, says what its shape must come to.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <random>

#include "code/decode/lowering.hpp"

namespace premain::code {
namespace {

Instruction lowered(csh capstone, std::uint32_t word, std::uint64_t address) {
  const auto bytes = std::bit_cast<std::array<std::uint8_t, 4>>(word);
  cs_insn* decoded = nullptr;
  if (cs_disasm(capstone, bytes.data(), bytes.size(), address, 1, &decoded) == 0) return {};
  const Instruction instruction = lower_arm64(*decoded);
  cs_free(decoded, 1);
  return instruction;
}

std::string spelled(const Instruction& instruction) {
  std::string text = fmt::format("{} bytes", instruction.length);
  for (Op op : instruction.ops()) {
    // `add x0, sp, #0` is spelled `mov x0, sp`.
    if (op.kind == Op::Kind::add && op.a.reg == no_register && op.b.shift == 0)
      std::swap(op.a.reg, op.b.reg);
    text += fmt::format("; {} r{} size {} if {}", static_cast<int>(op.kind), op.reg, op.size,
                        static_cast<int>(op.condition));
    for (const Operand& each : {op.a, op.b}) {
      text += fmt::format(" (r{} << {}) + {}:{}", each.reg, each.shift, static_cast<int>(each.base),
                          std::int64_t{each.value});
    }
  }
  return text;
}

TEST(Arm64Shapes, GiveTheOperationsOfTheInstructionItself) {
  constexpr std::uint64_t address = 0x1'0123'4568;
  csh capstone = 0;
  ASSERT_EQ(cs_open(CS_ARCH_ARM64, CS_MODE_ARM, &capstone), CS_ERR_OK);
  cs_option(capstone, CS_OPT_DETAIL, CS_OPT_ON);
  unsigned compared = 0;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must recur.
  for (unsigned i = 0; i < 150'000 && !HasFailure(); ++i) {
    // Thinned and thickened words have more zero offsets, equal registers and stack pointers.
    auto word = static_cast<std::uint32_t>(random());
    if (i % 3 == 1) word &= static_cast<std::uint32_t>(random()) | 0xffc00000;
    if (i % 3 == 2) word |= static_cast<std::uint32_t>(random()) & 0x001fffff;
    const Arm64Shape shape = arm64_shape(word, address);
    if (shape.word == word) continue;
    Instruction restored = lowered(capstone, shape.word, 0);
    shape.restore(restored.ops());
    EXPECT_EQ(spelled(restored), spelled(lowered(capstone, word, address))) << std::hex << word;
    compared += restored.length != 0 ? 1 : 0;
  }
  EXPECT_GT(compared, 10'000U);
  cs_close(&capstone);
}

}  // namespace
}  // namespace premain::code
