#include "code/domain/arithmetic.hpp"

#include <algorithm>
#include <bit>

#include "core/bytes.hpp"

namespace premain::code {
namespace {

using Kind = Value::Kind;

std::uint8_t low_bytes(unsigned size) { return static_cast<std::uint8_t>((1U << size) - 1); }

// Of anything else, no byte is known.
Value as_bits(Lattice& lattice, const Value& value) {
  return value.is(Kind::bits) ? value : Value::unknown(lattice.lose(value));
}

// What is left of any operation whose result is not worked out. A pointer that is scrambled or cut
// into parts may be put together again.
Value mixed(Lattice& lattice, const Value& a, const Value& b) {
  const auto test = [](const Value& value) { return value.is(Kind::bits) ? value.handle() : 0; };
  Value result =
      Value::unknown(std::max(lattice.lose(a), lattice.lose(b)), test(a) != 0 ? test(a) : test(b));
  result.set_qualifiers(Value::inexact);
  return result;
}

template <class Change>
Value change_table(Lattice& lattice, const Value& value, const Change& change) {
  JumpTable table = lattice.jump_tables[value.handle()];
  change(table);
  return Value::of(Kind::table, lattice.jump_tables.add(table));
}

std::optional<std::uint64_t> of_numbers(Op::Kind kind, std::uint64_t a, std::uint64_t b,
                                        unsigned size) {
  const std::int64_t signed_a = sign_extend(a, 8 * size);
  const std::int64_t signed_b = sign_extend(b, 8 * size);
  const std::uint64_t amount = b & (size == word_size ? 63 : 31);
  switch (kind) {
    case Op::Kind::add: return a + b;
    case Op::Kind::subtract: return a - b;
    case Op::Kind::bit_and: return a & b;
    case Op::Kind::bit_or: return a | b;
    case Op::Kind::bit_xor: return a ^ b;
    case Op::Kind::multiply: return a * b;
    case Op::Kind::multiply_high:
      return static_cast<std::uint64_t>(static_cast<__uint128_t>(a) * b >> (8 * size));
    case Op::Kind::swap_bytes: return __builtin_bswap64(a) >> (64 - (8 * size));
    case Op::Kind::rotate_right:
      return std::rotr(size == word_size ? a : a | a << 32, static_cast<int>(amount));
    case Op::Kind::divide: return b == 0 ? std::nullopt : std::optional(a / b);
    case Op::Kind::divide_signed:
      if (signed_b == 0) return std::nullopt;
      return signed_b == -1 ? 0 - a : static_cast<std::uint64_t>(signed_a / signed_b);
    case Op::Kind::shift_left: return a << amount;
    case Op::Kind::shift_right: return a >> amount;
    case Op::Kind::shift_right_signed: return static_cast<std::uint64_t>(signed_a >> amount);
    default: return std::nullopt;
  }
}

// Everything is aligned at least as its offset says, up to 16 bytes.
Value mask_reference(Lattice& lattice, const Value& value, std::uint64_t mask) {
  constexpr std::uint64_t address_bits = 0xf'ffff'c000;
  constexpr std::uint64_t alignment = 16;
  if ((mask & address_bits) == address_bits) {
    Value masked = value;
    if (value.is(Kind::pointer)) masked.number &= mask | ~std::uint64_t{0xf'ffff'ffff};
    return masked;
  }
  const bool only_spare_bits = bits(mask, 0, 48) < alignment;
  if (!value.is(Kind::pointer) || value.is_inexact() || !only_spare_bits)
    return mixed(lattice, value, value);
  return Value::of(value.number & mask & (alignment - 1));
}

Value bitwise_on_reference(Lattice& lattice, Op::Kind kind, const Value& a, const Value& b) {
  if (a.is_number()) return bitwise_on_reference(lattice, kind, b, a);
  if (a == b && kind != Op::Kind::bit_xor) return a;
  if (!b.is_number()) return mixed(lattice, a, b);
  if (kind == Op::Kind::bit_and) return mask_reference(lattice, a, b.number);
  if (b.number == 0) return a;
  if (kind == Op::Kind::bit_or && b.number == std::uint64_t{1} << 63) {
    if (const Value text = lattice.referents.swift_literal(a); text.is(Kind::swift_string))
      return text;
  }
  // Compilers add to an aligned address with `or`.
  const bool adds = kind == Op::Kind::bit_or && a.is(Kind::pointer) && (a.number & b.number) == 0 &&
                    b.number < 4096;
  return adds ? add(lattice, a, b) : mixed(lattice, a, b);
}

// Each byte is worked out apart, since a flag is often one known byte among unknown ones.
Value bitwise(Lattice& lattice, Op::Kind kind, const Value& a, const Value& b) {
  if (!a.is(Kind::bits) || !b.is(Kind::bits)) return bitwise_on_reference(lattice, kind, a, b);
  Value result = mixed(lattice, a, b);
  result.set_known(a.known() & b.known());
  for (const Value* side : {&a, &b}) {
    if (kind == Op::Kind::bit_and)
      result.set_known(result.known() | (side->known() & zero_bytes(side->number)));
    if (kind == Op::Kind::bit_or)
      result.set_known(result.known() | (side->known() & zero_bytes(~side->number)));
  }
  result.number =
      of_numbers(kind, a.number, b.number, word_size).value_or(0) & bits_of_bytes(result.known());
  if (result.is_number()) return Value::of(result.number);
  // Masking or flipping a BOOL leaves it standing for its test.
  const bool keeps_truth =
      b.is_number() && (b.number == 1 || (kind == Op::Kind::bit_and && b.number == 0xff));
  if (a == b || (keeps_truth && kind != Op::Kind::bit_or)) result.set_qualifiers(a.qualifiers());
  if (keeps_truth && kind == Op::Kind::bit_xor)
    result.set_handle(lattice.tests.opposite_of(a.handle()));

  return result;
}

Value subtract(Lattice& lattice, const Value& a, const Value& b) {
  if (b.is_number()) return add(lattice, a, 0 - b.number);
  const bool same_space =
      (a.is(Kind::pointer) || a.is(Kind::text)) && a.kind() == b.kind() && a.handle() == b.handle();
  if (same_space && !a.is_inexact() && !b.is_inexact()) return Value::of(a.number - b.number);
  // The distance between two objects leads from one to the other. That within one is a number.
  if (a.is(Kind::pointer) && b.is(Kind::pointer) && !same_space)
    return lattice.join(add(lattice, a, Value::unknown()), Value::unknown());
  if (!b.is(Kind::bits))
    return a.is(Kind::bits) ? Value::unknown(a.provenance()) : Value::unknown();
  if (!a.is(Kind::pointer)) return mixed(lattice, a, b);
  // What was made from an address leaves a distance or a remainder.
  const Value moved = add(lattice, add(lattice, a, b), ~std::uint64_t{0});
  return b.may_be_any_pointer() ? lattice.join(moved, Value::unknown()) : moved;
}

Value shift(Lattice& lattice, Op::Kind kind, const Value& a, std::uint64_t amount) {
  if (a.is(Kind::table) && kind == Op::Kind::shift_left)
    return change_table(lattice, a, [&](JumpTable& table) { table.shift = amount & 63; });
  Value result = mixed(lattice, a, a);
  if (!a.is(Kind::bits) || kind == Op::Kind::shift_right_signed || amount % 8 != 0) return result;
  const bool left = kind == Op::Kind::shift_left;
  const auto unknown_bytes = static_cast<std::uint8_t>(~a.known());
  result.set_known(~(left ? unknown_bytes << (amount / 8) : unknown_bytes >> (amount / 8)));
  result.number = left ? a.number << amount : a.number >> amount;
  return result.is_number() ? Value::of(result.number) : result;
}

Value extend(Lattice& lattice, const Value& value, std::uint8_t size) {
  if (value.is(Kind::table))
    return change_table(lattice, value, [](JumpTable& table) { table.is_signed = true; });
  if (size >= word_size) return value;
  if (const auto number = value.low(size))
    return Value::of(static_cast<std::uint64_t>(sign_extend(*number, 8U * size)));
  const Value part = as_bits(lattice, value);
  // An index from an image's header does not make what it indexes a part of the image.
  Value result =
      Value::unknown(part.provenance() == Provenance::image ? Provenance::plain : part.provenance(),
                     part.handle());
  result.set_qualifiers(part.qualifiers());
  return result;
}

Value of_single_values(Lattice& lattice, Op::Kind kind, const Value& a, const Value& b,
                       std::uint8_t size) {
  const auto x = a.low(size);
  const auto y = b.low(kind >= Op::Kind::shift_left ? 1 : size);
  if (const auto number = x && y ? of_numbers(kind, *x, *y, size) : std::nullopt)
    return Value::of(*number);
  switch (kind) {
    case Op::Kind::add: return add(lattice, a, b);
    case Op::Kind::subtract: return subtract(lattice, a, b);
    case Op::Kind::bit_and:
    case Op::Kind::bit_or:
    case Op::Kind::bit_xor: return bitwise(lattice, kind, a, b);
    case Op::Kind::multiply: return x == 0 || y == 0 ? Value::of(0) : mixed(lattice, a, b);
    case Op::Kind::shift_left:
    case Op::Kind::shift_right:
    case Op::Kind::shift_right_signed:
      if (!y) return mixed(lattice, a, b);
      return shift(lattice, kind, narrow(lattice, a, size), *y & (size == word_size ? 63 : 31));
    default: return mixed(lattice, a, b);
  }
}

}  // namespace

Value narrow(Lattice& lattice, const Value& value, std::uint8_t size) {
  if (size >= word_size || value.is(Kind::table)) return value;
  return lattice.map(value, [&](const Value& each) { return bytes_of(lattice, each, 0, size); });
}

Value add_any(Lattice& lattice, Value a, Value b) {
  if (b.is_zero()) return a;
  if (a.is_zero()) return b;
  if (a.is_number() && b.is_number()) return Value::of(a.number + b.number);
  if (a.is(Kind::bits) && !b.is(Kind::bits)) return add(lattice, b, a);
  if (a.is(Kind::value_set) && b.is(Kind::bits)) {
    // No field is loaded through nil.
    return lattice.map(
        a, [&](const Value& each) { return each.is_zero() ? each : add(lattice, each, b); });
  }
  if (b.is(Kind::table)) {
    if (!lattice.referents.is_code(a)) return add(lattice, a, Value::unknown());
    return change_table(lattice, b, [&](JumpTable& table) { table.base = a.number; });
  }
  if (a.is(Kind::table)) return b.is(Kind::bits) ? Value::unknown() : add(lattice, b, a);
  if (a.is(Kind::cls)) return add(lattice, lattice.referents.address_of(a), b);
  if (!b.is(Kind::bits) || (!a.is(Kind::pointer) && !(a.is(Kind::text) && b.is_number())))
    return mixed(lattice, a, b);
  if (b.provenance() == Provenance::image && !a.on_heap() && !a.on_stack())
    return Value::unknown(Provenance::image);
  Value sum = a;
  if (!b.is_number()) {
    sum.set_qualifiers(sum.qualifiers() | Value::inexact);
  } else if (!a.is_inexact()) {
    sum.number += b.number;
  } else if (static_cast<std::int64_t>(b.number) < 0) {
    sum.set_qualifiers(sum.qualifiers() | Value::downward);
  }
  return sum;
}

Value compute(Lattice& lattice, Op::Kind kind, const Value& a, const Value& b, std::uint8_t size) {
  if (kind == Op::Kind::sign_extend) return extend(lattice, b, size);
  if (kind == Op::Kind::insert) return with_bytes(lattice, a, 0, size, narrow(lattice, b, size));
  if (kind == Op::Kind::add && size == word_size) return add(lattice, a, b);
  // So few bits are a flag or an index, and no part of an address.
  constexpr std::uint64_t small_mask = 0xff;
  if (kind == Op::Kind::bit_and && b.is_number() && b.number < small_mask && a.is(Kind::bits)) {
    Value masked = of_single_values(lattice, kind, a, b, size);
    masked.set_provenance(Provenance::plain);
    return narrow(lattice, masked, size);
  }
  if (a == b && kind == Op::Kind::bit_and) return narrow(lattice, a, size);
  if (!b.is(Kind::bits)) return narrow(lattice, of_single_values(lattice, kind, a, b, size), size);
  return narrow(
      lattice,
      lattice.map(
          a, [&](const Value& each) { return of_single_values(lattice, kind, each, b, size); }),
      size);
}

Value bytes_of(Lattice& lattice, const Value& word, unsigned offset, unsigned size) {
  if (size >= word_size) return word;
  Value part = as_bits(lattice, word);
  part.set_known((part.known() >> offset) | ~low_bytes(size));
  part.number = bits(part.number >> (8 * offset), 0, 8 * size);
  part.set_provenance(std::min(part.provenance(), Provenance::any_pointer));
  return part.is_number() ? Value::of(part.number) : part;
}

Value with_bytes(Lattice& lattice, const Value& word, unsigned offset, unsigned size,
                 const Value& value) {
  if (size >= word_size) return value;
  const Value part = as_bits(lattice, value);
  const auto place = static_cast<std::uint8_t>(low_bytes(size) << offset);
  // A tag may go into a pointer's spare bytes. Anything more only uses its place again.
  const bool is_a_tag = offset >= 6;
  Value result = word.is(Kind::bits) || is_a_tag ? as_bits(lattice, word) : Value::unknown();
  result.set_known((result.known() & ~place) | ((part.known() << offset) & place));
  result.number = (result.number & ~bits_of_bytes(place)) |
                  ((part.number << (8 * offset)) & bits_of_bytes(place));
  if (result.is_number()) return Value::of(result.number);
  result.set_provenance(
      std::min(std::max(result.provenance(), part.provenance()), Provenance::any_pointer));
  if (!part.low(size)) {
    result.set_handle(part.handle());
    result.set_qualifiers(part.qualifiers());
  }
  return result;
}

}  // namespace premain::code
