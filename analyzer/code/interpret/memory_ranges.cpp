// What Memory does to many cells at once: through a pointer whose offset is not known, or for a
// length of bytes.

#include <algorithm>
#include <utility>

#include "code/interpret/arithmetic.hpp"
#include "code/interpret/cell_layout.hpp"
#include "code/interpret/memory.hpp"

namespace premain::code {
namespace {

using Kind = Value::Kind;

/// How far an array is taken to reach where no symbol says.
constexpr std::uint64_t likely_array_bytes = 512;
/// The same for a variable that the system fills in.
constexpr std::uint64_t likely_struct_bytes = 64;
/// Past this, a copy is taken as a write at an unknown offset, and a table's entry as lost.
constexpr std::uint64_t most_exact_bytes = 4096;

Value somewhere_from(World& world, const Value& address) {
  return add(world, address, Value::unknown());
}

}  // namespace

Memory::Reach Memory::reach_of(const Value& address) {
  const bool downward = (address.marks() & Value::downward) != 0;
  const Space space = address.handle();
  if (address.on_heap()) {
    const bool before_start = downward || static_cast<std::int64_t>(address.number) < 0;
    return {before_start ? cell_key(space, header_words) : key_of(address), cell_key(space + 1, 0)};
  }
  std::uint64_t first =
      address.number - (downward ? std::min(address.number, likely_array_bytes) : 0);
  std::uint64_t end = stack_start;
  bool whole = true;
  if (address.on_stack()) {
    for (const std::uint64_t top : frame_tops) {
      if (top > address.number) end = top;
    }
  } else {
    const Extent extent = world_.image(address.location().image).extent_of(address.number);
    whole = !extent.symbol.empty() || extent.end - address.number <= likely_array_bytes;
    end = whole ? extent.end : address.number + likely_array_bytes;
    if (downward && !extent.symbol.empty()) first = extent.start;
  }
  return {cell_key(space, first / word_size), cell_key(space, (end + word_size - 1) / word_size),
          whole};
}

Value Memory::gather(State& state, const Value& address) {
  const Area area = world_.area_of(address);
  if (address.in_image() && area < Area::selectors)
    return Value::unknown(area == Area::outside ? Doubt::image : Doubt::plain);
  const Reach reach = reach_of(address);
  Lattice::Union all(world_.lattice);
  const auto take = [&](const Value& each) {
    all.add(each);
    ++extra_steps;
  };
  if (address.in_image() && reach.whole &&
      reach.end - reach.first <= most_exact_bytes / word_size) {
    // Entries at one offset have one type, and unnamed constants may lie behind the table.
    const bool of_functions =
        (address.marks() & Value::downward) == 0 &&
        world_.area_of(load(state, Value::at(address.location()))) == Area::code;
    for (CellKey key = reach.first; key < reach.end && !all.has_too_many(); ++key) {
      // Which of the later words it reads is a guess.
      const unsigned guesses =
          std::exchange(journal_.guesses, key == key_of(address) ? journal_.guesses : 1);
      const Value each =
          load(state, Value::of(Kind::pointer, address.handle(), word_of(key) * word_size));
      journal_.guesses = guesses;
      const bool is_data = (each.is_number() && !each.is_zero()) ||
                           (each.in_image() && world_.area_of(each) > Area::stubs);
      if (!of_functions || !is_data) take(each);
    }
  } else {
    ++log.scans;
    cells_for(state, reach.first).for_each(reach.first, reach.end, [&](CellKey, const Value& each) {
      take(each);
    });
    // The last word stands for those that were never written.
    take(read_cell(state,
                   address.on_heap() ? cell_key(address.handle(), unwritten_word) : reach.end - 1));
    const bool zeroed =
        address.in_image() &&
        !world_.process.binary(address.location().image).memory.read(address.number, 1);
    if (address.in_image() && (!zeroed || !reach.whole)) take(Value::lost());
  }
  const Value value = all.value();
  return value.kind() < Kind::bits ? Value::unknown() : value;
}

// Code that writes numbers into an array is taken to stay off the pointers beside it.
void Memory::scatter_over(State& state, const Reach& reach, const Value& value) {
  const bool is_number = value.is(Kind::bits) && !value.is_lost() &&
                         value.doubt() != Doubt::any_class && !value.is_zero();
  std::vector<std::pair<CellKey, Value>> changed;
  const auto change = [&](CellKey key, const Value& old) {
    changed.emplace_back(key, world_.lattice.join(old, value));
  };
  const CellMap& cells = cells_for(state, reach.first);
  if (is_number) {
    cells.for_each_number(reach.first, reach.end, change);
  } else {
    cells.for_each(reach.first, reach.end, change);
  }
  for (const auto& [key, joined] : changed) write_cell(state, key, joined);
  extra_steps += changed.size() / 4;
  // A frame's own cells are in no summary.
  if (space_of(reach.first) != spaces::stack || reach.end > frame_tops.back() / word_size)
    ++log.scans;
}

void Memory::scatter(State& state, const Value& address, const Value& value) {
  const Reach reach = reach_of(address);
  scatter_over(state, reach, value);
  if (address.on_stack()) {
    // An unwritten cell of the stack reads as a number that is not known.
    const CellKey end = std::min(reach.end, reach.first + (likely_array_bytes / word_size));
    for (CellKey key = reach.first;
         key < end && (!value.is(Kind::bits) || value.doubt() > Doubt::plain); ++key) {
      if (touch(state, key).is(Kind::absent)) write_cell(state, key, value);
    }
    return;
  }
  CellKey rest = cell_key(address.handle(), unwritten_word);
  if (address.in_image()) {
    const Location first{address.location().image, word_of(reach.first) * word_size};
    const auto entry = world_.scattered.try_emplace({first, word_of(reach.end) * word_size},
                                                    world_.scattered.size());
    rest = cell_key(spaces::scattered_writes, entry.first->second);
    start_an_epoch(rest);
    journal_.write_global(state, first, word_size);
    if (!reach.whole) journal_.lose(state, LossKind::unknown_write);
  }
  write_cell(state, rest, world_.lattice.join(read_cell(state, rest), value));
}

void Memory::forget_numbers(State& state, const Value& address) {
  for (const Value& each : world_.lattice.members(address)) {
    if (each.on_stack() || (each.on_heap() && class_of(each) == 0)) {
      scatter(state, each, Value::unknown());
    } else if (world_.area_of(each) == Area::variables) {
      const Extent extent = world_.image(each.location().image).extent_of(each.number);
      const bool is_whole_global = extent.start == each.number && !extent.symbol.empty() &&
                                   !extent.symbol.starts_with("__MergedGlobals");
      const std::uint64_t size = std::min(extent.end - each.number,
                                          is_whole_global ? most_exact_bytes : likely_struct_bytes);
      for (CellKey key = key_of(each);
           key <= key_of(Value::of(Kind::pointer, each.handle(), each.number + size - 1)); ++key) {
        if (read_cell(state, key).is(Kind::bits)) write_cell(state, key, Value::unknown());
      }
    }
  }
}

void Memory::copy(State& state, const Value& to, const Value& from, const Value& size) {
  const std::uint64_t bytes = size.low().value_or(most_exact_bytes + 1);
  if (bytes > most_exact_bytes) {
    store(state, somewhere_from(world_, to), load(state, somewhere_from(world_, from)));
    return;
  }
  std::vector<std::pair<Value, std::uint8_t>> parts;
  for (std::uint64_t at = 0; at < bytes; at += parts.back().second) {
    const std::uint64_t offset = from.is(Kind::pointer) ? (from.number + at) % word_size : 0;
    const auto part = static_cast<std::uint8_t>(
        from.is(Kind::text) ? 1 : std::min(word_size - offset, bytes - at));
    parts.emplace_back(load(state, add(world_, from, at), part), part);
  }
  std::uint64_t at = 0;
  for (const auto& [value, part] : parts)
    store(state, add(world_, to, std::exchange(at, at + part)), value, part);
  extra_steps += parts.size();
}

void Memory::fill(State& state, const Value& to, const Value& value, const Value& size) {
  const std::uint64_t bytes = size.low().value_or(most_exact_bytes + 1);
  if (bytes > most_exact_bytes) {
    store(state, somewhere_from(world_, to), value);
    return;
  }
  for (std::uint64_t at = 0; at < bytes; at += word_size)
    store(state, add(world_, to, at), value,
          static_cast<std::uint8_t>(std::min(word_size, bytes - at)));
  extra_steps += bytes / word_size / 2;
}

}  // namespace premain::code
