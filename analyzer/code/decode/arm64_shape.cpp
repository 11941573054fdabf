// The encodings are those of the Arm Architecture Reference Manual.

#include <algorithm>
#include <initializer_list>

#include "code/decode/lowering.hpp"
#include "core/bytes.hpp"

namespace premain::code {
namespace {

/// The first bit of each field that can name a register.
constexpr unsigned rd = 0;
constexpr unsigned rn = 5;
constexpr unsigned rt2 = 10;
constexpr unsigned rm = 16;

std::uint32_t without(std::uint32_t word, unsigned first, unsigned count) {
  return word & ~(((1U << count) - 1) << first);
}

// Registers are numbered as they first appear, so those that were equal stay so. The last means
// zero or the stack pointer, and keeps its number.
Arm64Shape renamed(Arm64Shape shape, std::initializer_list<unsigned> fields) {
  constexpr Register special = 31;
  std::uint32_t count = 0;
  for (const unsigned field : fields) {
    const auto reg = static_cast<Register>(bits(shape.word, field, 5));
    if (reg == special) continue;
    std::uint32_t stand_in = 0;
    while (stand_in < count && shape.registers.at(stand_in) != reg) ++stand_in;
    count = std::max(count, stand_in + 1);
    shape.registers.at(stand_in) = reg;
    shape.word = without(shape.word, field, 5) | stand_in << field;
  }
  return shape;
}

Arm64Shape of_an_access(std::uint32_t word) {
  const bool of_vectors = bits(word, 26, 1) != 0;
  const auto size = static_cast<unsigned>(bits(word, 30, 2));
  // A vector register has other numbers, and a prefetch has none.
  const bool is_general = !of_vectors && (word & 0xc0c00000) != 0xc0800000;
  const auto single = [&](Arm64Shape shape) {
    return is_general ? renamed(shape, {rd, rn}) : renamed(shape, {rn});
  };
  if ((word & 0x3b000000) == 0x39000000) {  // ldr, str
    const unsigned scale = of_vectors && bits(word, 23, 1) != 0 ? 4 : size;
    return single({without(word, 10, 12), static_cast<std::int64_t>(bits(word, 10, 12) << scale)});
  }
  if ((word & 0x3b200c00) == 0x38000000)  // ldur, stur
    return single({without(word, 12, 9), sign_extend(bits(word, 12, 9), 9)});
  if ((word & 0xff800000) == 0xa9000000)  // ldp, stp
    return renamed({without(word, 15, 7), sign_extend(bits(word, 15, 7), 7) * 8}, {rd, rn, rt2});
  return {word};
}

}  // namespace

void Arm64Shape::restore(std::span<Op> ops) const {
  const auto real = [&](Register reg) { return reg < registers.size() ? registers.at(reg) : reg; };
  for (Op& op : ops) {
    if (&op == &ops.back() || op.kind == Op::Kind::load || op.kind == Op::Kind::store)
      op.b.value += offset;
    op.reg = real(op.reg);
    op.a.reg = real(op.a.reg);
    op.b.reg = real(op.b.reg);
  }
}

Arm64Shape arm64_shape(std::uint32_t word, std::uint64_t address) {
  const auto relative = [&](unsigned first, unsigned count) {
    const std::int64_t distance = sign_extend(bits(word, first, count), count) * 4;
    return Arm64Shape{without(word, first, count),
                      static_cast<std::int64_t>(displace(address, distance))};
  };
  if ((word & 0x7c000000) == 0x14000000) return relative(0, 26);                 // b, bl
  if ((word & 0xff000010) == 0x54000000) return relative(5, 19);                 // b.cond
  if ((word & 0x7e000000) == 0x34000000) return renamed(relative(5, 19), {rd});  // cbz, cbnz
  if ((word & 0x7e000000) == 0x36000000) return renamed(relative(5, 14), {rd});  // tbz, tbnz
  if ((word & 0x3b000000) == 0x18000000) return relative(5, 19);  // ldr from a literal
  if ((word & 0x1f000000) == 0x10000000) {                        // adr, adrp
    const std::int64_t distance = sign_extend(bits(word, 5, 19) << 2 | bits(word, 29, 2), 21);
    const std::uint64_t target = bits(word, 31, 1) == 0
                                     ? displace(address, distance)
                                     : displace(address & ~std::uint64_t{0xfff}, distance * 4096);
    return renamed({without(without(word, 5, 19), 29, 2), static_cast<std::int64_t>(target)}, {rd});
  }
  const auto immediate = static_cast<std::int64_t>(bits(word, 10, 12));
  if ((word & 0xbfc00000) == 0x91000000)  // add, sub
    return renamed({without(word, 10, 12), immediate}, {rd, rn});
  if ((word & 0x7fe00000) == 0x52800000)  // movz
    return renamed({without(word, 5, 16), static_cast<std::int64_t>(bits(word, 5, 16))}, {rd});
  if ((word & 0x1f800000) == 0x12800000) return renamed({word}, {rd});  // movn, movk
  // Other arithmetic and logic with a constant, and bit fields.
  if ((word & 0x1c800000) == 0x10000000) return renamed({word}, {rd, rn});
  // The same with a register, and selects.
  if ((word & 0x1e000000) == 0x0a000000 || (word & 0x1fe00000) == 0x1a800000)
    return renamed({word}, {rd, rn, rm});
  return of_an_access(word);
}

}  // namespace premain::code
