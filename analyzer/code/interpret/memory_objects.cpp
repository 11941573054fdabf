// What Memory knows of Objective-C objects beyond their fields.

#include "code/interpret/arithmetic.hpp"
#include "code/interpret/cell_layout.hpp"
#include "code/interpret/memory.hpp"
#include "core/limits.hpp"

namespace premain::code {
namespace {

using Kind = Value::Kind;

/// An array of dictionaries of objects.
constexpr unsigned deepest_container = 3;

}  // namespace

Handle Memory::class_of(const Value& object) const {
  const bool is_start = object.on_heap() && object.number == 0 && !object.is_vague();
  return is_start ? world_.objects[object.handle() - spaces::first_object].cls : 0;
}

void Memory::start_an_epoch(CellKey key) {
  if (epoch_starters_.insert(key).second) ++log.epoch;
}

void Memory::list_by_class(State& state, Space table, const Value& object) {
  const Handle cls = object.is(Kind::cls) ? object.handle() : class_of(object);
  const CellKey key = cell_key(table, cls);
  world_.classes_with_objects.add(cls);
  start_an_epoch(key);
  const Value listed = read_cell(state, key);
  write_cell(state, key, listed.is_zero() ? object : world_.lattice.join(listed, object));
}

void Memory::escape(State& state, const Value& value, unsigned depth) {
  for (const Value& each : world_.lattice.members(value)) {
    const Value object = world_.identify(each);
    const Handle cls = object.is(Kind::cls) ? object.handle() : class_of(object);
    if (cls == 0) continue;
    if (world_.is_own_class(cls)) {
      list_by_class(state, spaces::escaped_classes, object);
      retain(state, object);
    } else if (object.on_heap() && depth < deepest_container) {
      std::vector<Value> contents;
      state.cells.for_each(cell_key(object.handle(), header_words + 1),
                           cell_key(object.handle() + 1, 0),
                           [&](CellKey, const Value& field) { contents.push_back(field); });
      ++log.scans;
      extra_steps += contents.size();
      for (const Value& field : contents) {
        if (extra_steps < limits::steps_per_event) escape(state, field, depth + 1);
      }
    }
  }
}

Value Memory::retain_count(State& state, const Value& object) {
  return read_cell(state, cell_key(object.handle(), retains_word));
}

void Memory::retain(State& state, const Value& object, std::int64_t count) {
  for (const Value& each : world_.lattice.members(object)) {
    if (class_of(each) == 0 || !world_.objects[each.handle() - spaces::first_object].has_dealloc)
      continue;
    const Value old = retain_count(state, each);
    write_cell(state, cell_key(each.handle(), retains_word),
               add(world_, old.kind() < Kind::bits ? Value::of(0) : old,
                   static_cast<std::uint64_t>(count)));
  }
}

}  // namespace premain::code
