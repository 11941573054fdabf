#pragma once

// From Capstone's instructions to ours.

#include <capstone/capstone.h>

#include <array>
#include <cstdint>
#include <span>

#include "code/decode/instruction.hpp"

namespace premain::code {

const Abi& arm64_abi();
const Abi& x86_abi();

Instruction lower_arm64(const cs_insn& decoded);
Instruction lower_x86(const cs_insn& decoded, csh capstone);

/// Capstone takes microseconds over an arm64 instruction, yet most differ only in an offset and in
/// their registers. With those set aside, each shape is decoded once, at address 0.
struct Arm64Shape {
  std::uint32_t word = 0;
  /// To add to the `b` of the last operation; of each, if they are the halves of a vector access.
  std::int64_t offset = 0;
  /// What the first few registers stand for in `word`.
  std::array<Register, 4> registers{0, 1, 2, 3};

  /// Makes the operations of `word` those of the instruction itself.
  void restore(std::span<Op> ops) const;
};

Arm64Shape arm64_shape(std::uint32_t word, std::uint64_t address);

}  // namespace premain::code
