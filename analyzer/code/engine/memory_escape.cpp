// The one rule for memory that is out of the reader's hands.
//
// A pointer escapes when the system or unread code is given it, and with it escapes all that can be
// reached from it. Such code may write there at any time from then on. So at the escape each word
// is joined with an unknown value, and marked with the `Access` that was given. A later store of
// the app's to a marked word is joined in the same way, and what it stores escapes in turn. No call
// has to visit what has escaped, and a store through an unknown pointer has nothing left to change.
//
// The system does not know the fields of the app's objects. It can only send them messages, which
// is code of the app's again: functions, blocks and objects go into `reached`.

#include <algorithm>

#include "code/domain/arithmetic.hpp"
#include "code/engine/memory.hpp"

namespace premain::code {
namespace {

using Kind = Value::Kind;
using access::has;

/// How far a variable is taken to extend where no symbol says.
constexpr std::uint64_t likely_bytes_for_the_system = 64;
constexpr std::uint64_t likely_bytes_for_the_app = 128;
constexpr std::uint64_t likely_table_bytes = 2048;
/// A larger variable is marked as a whole.
constexpr std::uint64_t most_marked_words = 64;
constexpr std::uint64_t most_table_words = 16384;

Value written_with(Access access) {
  return has(access, access::as_the_app) ? Value::any_pointer() : Value::unknown();
}

}  // namespace

class Memory::Escape {
 public:
  Escape(Memory& memory, State& state)
      : memory_(memory), program_(memory.program_), lattice_(memory.lattice_), state_(state) {}

  void add(const Value& value, Access access) {
    for (const Value& each : lattice_.members(value)) {
      if (each.is(Kind::pointer) || each.is(Kind::cls) || each.is(Kind::block_imp) ||
          each.is(Kind::swift_table))
        pending_.emplace_back(each, access);
    }
  }

  // Whoever can read a pointer can write through it.
  void add_contents(const Value& value, Access access) {
    add(value, access | access::as_long_as(access, access::writes));
  }

  void word(CellKey key, Access access) {
    if (!is_news(key + access_cell, access)) return;
    if (has(access, access::reads)) add_contents(memory_.load_cell(state_, key), access);
    overwrite(key, access);
  }

  void run() {
    while (!pending_.empty()) {
      const auto [value, access] = pending_.back();
      pending_.pop_back();
      memory_.budget_.owe(1);
      visit(value, access);
    }
  }

 private:
  // Marks the cell, unless it surely has the access already.
  bool is_news(CellKey cell, Access access) {
    const Access held = access::surely(memory_.load_cell(state_, cell));
    if ((access & ~(held | access::for_this_event(held))) == 0) return false;
    memory_.grant(state_, cell, access);
    return true;
  }

  void overwrite(CellKey key, Access access) {
    if (has(access, access::writes))
      memory_.store_cell(state_, key,
                         memory_.as_others_leave(key, memory_.load_cell(state_, key), access));
  }

  void reach(const Value& value, Access access) {
    if (has(access, access::calls)) {
      memory_.reached.emplace_back(value, access);
    } else {
      lattice_.lose(value);
    }
  }

  void visit(Value value, Access access) {
    if (value.is(Kind::block_imp)) value.set_kind(Kind::pointer);
    value = program_.classes.identify(value);
    if (value.is(Kind::cls)) {
      if (!program_.classes.is_own(value.handle())) return;
      swift_type(value, access);
      if (has(access, access::as_the_app)) reach(value, access);
      if (!has(access, access::as_the_app))
        memory_.list_by_class(state_, spaces::escaped_classes, value);
    } else if (program_.swift.is_metadata(value)) {
      swift_type(value, access);
    } else if (is_a_block(value)) {
      block(value, access);
    } else if (value.on_stack()) {
      local(value, access);
    } else if (value.on_heap()) {
      object(value, access);
    } else if (const Area area = program_.images.area_of(value); area == Area::code) {
      reach(value, access);
    } else if (area >= Area::constants && memory_.escaped_words > memory_.effort.escaped_words) {
      give_up_on(value.location().image);
    } else if (area == Area::variables) {
      global(value, access);
    } else if (area == Area::constants) {
      constant(value, access);
    }
  }

  void give_up_on(ImageId image) {
    if (!visited_.insert(Value::at({image, 0})).second) return;
    memory_.trace_.note_loss(state_, LossKind::bound);
    memory_.havoc_globals(state_, image);
  }

  void swift_type(const Value& type, Access access) {
    if (!has(access, access::calls) || !visited_.insert(type).second) return;
    for (const Value& function : program_.swift.functions_behind(type)) reach(function, access);
  }

  bool is_a_block(const Value& value) {
    if (value.in_image()) return program_.data.constant_isa(value) == "_NSConcreteGlobalBlock";
    if (value.is_inexact()) return false;
    const Value isa = memory_.load_cell(state_, key_of(value));
    return isa.is(Kind::import) && program_.texts[isa.handle()].starts_with("_NSConcrete");
  }

  // Only its own code reaches what it has captured.
  void block(const Value& value, Access access) {
    constexpr std::uint64_t function_word = 2;
    constexpr std::uint64_t first_capture = 4;
    if (!has(access, access::calls)) lattice_.lose(value);
    if (!has(access, access::calls) || !visited_.insert(value).second) return;
    add(memory_.field(state_, value, function_word), access);
    const Value size = memory_.field(state_, memory_.field(state_, value, function_word + 1), 1);
    const std::uint64_t words =
        std::min((size.low().value_or(~std::uint64_t{7}) + 7) / word_size, most_marked_words);
    for (std::uint64_t i = first_capture; i < words; ++i)
      add(memory_.field(state_, value, i), access::as_long_as(access, access::by_the_app));
  }

  // Numbers may be written anywhere above it in the frame. A pointer there is taken for a field of
  // the variable unless the function loads it itself, as it does what it has only spilled.
  void local(const Value& value, Access access) {
    const Frame frame = memory_.frame_of(value);
    const Value stack_pointer = state_.get(program_.abi().stack_pointer);
    if (!frame.function || (stack_pointer.on_stack() && value.number < stack_pointer.number) ||
        !visited_.insert(value).second)
      return;
    const FrameLayout& layout = program_.functions.frame_of(*frame.function);
    const auto place = static_cast<std::int64_t>(frame.top - value.number);
    const CellKey first = key_of(value);
    const CellKey end =
        memory_.end_of_room(value).value_or(
            frame.top - static_cast<std::uint64_t>(layout.next_variable(place)) + 7) /
        word_size;
    const bool by_the_app = has(access, access::as_the_app);
    std::vector<CellKey> fields{first};
    state_.stack.for_each(first + 1, end, [&](CellKey key, const Value&) {
      if (by_the_app || !layout.loads(static_cast<std::int64_t>(frame.top - (key * word_size))))
        fields.push_back(key);
    });
    for (CellKey key = first + 1; by_the_app && key < std::min(end, first + most_marked_words);
         ++key)
      fields.push_back(key);
    for (const CellKey key : fields) {
      add_contents(memory_.load_cell(state_, key), access);
      overwrite(key, access);
    }
    memory_.budget_.owe(fields.size() / 4);
    if (!has(access, access::writes)) return;
    memory_.havoc_scalars(state_, value);
    std::vector<EscapedLocal>& locals = memory_.escaped_locals_;
    const auto same = std::ranges::find(locals, first, &EscapedLocal::first);
    (same == locals.end() ? locals.emplace_back(EscapedLocal{first, end}) : *same).access |= access;
  }

  void object(const Value& value, Access access) {
    const Space space = value.handle();
    const Handle cls = memory_.launch_.objects[space - spaces::first_object].cls;
    const bool is_own = cls != 0 && program_.classes.is_own(cls);
    if (is_own && !has(access, access::as_the_app)) {
      keep_own_object(value, access);
      return;
    }
    if (!is_news(cell_key(space, access_word), access)) return;
    if (!access::lasts(access)) lattice_.lose(value);
    if (is_own) reach(Value::of(Kind::cls, cls), access);
    if (is_own) memory_.retain(state_, value);
    std::vector<CellKey> words{cell_key(space, unwritten_word)};
    state_.cells.for_each(cell_key(space, header_words + (cls == 0 ? 0 : 1)), end_of_words(space),
                          [&](CellKey key, const Value&) { words.push_back(key); });
    ++memory_.log.untracked_accesses;
    memory_.budget_.owe(words.size() / 4);
    for (const CellKey key : words) {
      add_contents(memory_.load_cell(state_, key), access);
      overwrite(key, access);
    }
  }

  void keep_own_object(const Value& value, Access access) {
    if (memory_.class_of(value) == 0) {
      // It is given one of the fields.
      if (!has(access, access::writes)) return;
      memory_.havoc(state_, value);
      memory_.grant(state_, cell_key(value.handle(), access_word), access::reads);
      memory_.store_cell(state_, key_of(value) + race_cell, Value::unknown());
      return;
    }
    if (!visited_.insert(value).second) return;
    memory_.list_by_class(state_, spaces::escaped_classes, value);
    memory_.retain(state_, value);
    lattice_.lose(value);
    reach(value, access);
    swift_type(Value::of(Kind::cls, memory_.class_of(value)), access);
  }

  void global(const Value& value, Access access) {
    if (!access::lasts(access)) lattice_.lose(value);
    CellRange range =
        memory_.variable_at(value, has(access, access::as_the_app) ? likely_bytes_for_the_app
                                                                   : likely_bytes_for_the_system);
    if (range.end <= range.first + most_marked_words) {
      for (CellKey key = range.first; key < range.end; ++key) word(key, access);
      memory_.escaped_words += range.end - std::min(range.first, range.end);
      return;
    }
    // Each range slows every later load, so all pointers into one variable share one.
    if (const Extent extent = program_.images.extent_of(value.location()); extent.has_end)
      range.first = key_of(Value::at({value.location().image, extent.start}));
    const Location first{value.location().image, word_of(range.first) * word_size};
    const Handle entry = memory_.scatter_over_globals(state_, range, {});
    memory_.launch_.escaped_ranges.try_emplace({first, word_of(range.end) * word_size}, entry);
    if (!is_news(cell_key(spaces::escaped_ranges, entry), access)) return;
    std::vector<CellKey> words;
    state_.cells.for_each(range.first, range.end,
                          [&](CellKey key, const Value&) { words.push_back(key); });
    ++memory_.log.untracked_accesses;
    for (const CellKey key : words) {
      add_contents(memory_.load_cell(state_, key), access);
      overwrite(key, access);
    }
    if (program_.process.binary(first.image).memory.read(first.address, 1))
      add_initial_words(range, access, false);
    if (has(access, access::writes))
      memory_.scatter_over_globals(state_, range, written_with(access));
  }

  void constant(const Value& value, Access access) {
    const Location place = value.location();
    if (program_.images[place.image].is_objc_metadata(place.address) ||
        !program_.data.constant_isa(value).empty() || !is_news(key_of(value) + access_cell, access))
      return;
    const bool by_the_app = has(access, access::as_the_app);
    add_initial_words(
        memory_.variable_at(value, by_the_app ? likely_table_bytes : likely_bytes_for_the_system),
        access, !program_.images.extent_of(place).has_end);
  }

  // A vtable begins with a zero and a pointer to data, so without symbols one ends where those
  // follow a function.
  void add_initial_words(const CellRange& range, Access access, bool may_end_early) {
    const ImageId image = space_of(range.first) - spaces::first_image;
    const auto word_at = [&](CellKey key) {
      return program_.data.initial_word({image, word_of(key) * word_size});
    };
    bool after_a_function = false;
    const CellKey end = std::min(range.end, range.first + most_table_words);
    for (CellKey key = range.first; key < end; ++key) {
      const Value each = word_at(key);
      if (may_end_early && after_a_function && !program_.is_code(each) && !each.is(Kind::import) &&
          program_.images.area_of(each) != Area::strings && !program_.is_code(word_at(key + 1)))
        break;
      after_a_function = after_a_function || program_.is_code(each);
      add_contents(each, access);
    }
    memory_.budget_.owe((end - range.first) / 16);
    memory_.escaped_words += end - range.first;
  }

  Memory& memory_;
  LoadedProgram& program_;
  Lattice& lattice_;
  State& state_;
  std::vector<std::pair<Value, Access>> pending_;
  /// Of those that have no cell for a mark.
  ankerl::unordered_dense::set<Value, ValueHash> visited_;
};

void Memory::escape(State& state, const Value& value, Access access) {
  for (const Value& each : lattice_.members(value)) {
    if (each.may_be_any_pointer() && has(access, access::writes))
      escape_lost(state, access::kept | (has(access, access::as_the_app) ? access::as_the_app : 0));
  }
  if (value.kind() < Kind::pointer) return;
  Escape walk(*this, state);
  walk.add(value, access);
  walk.run();
}

void Memory::escape_word(State& state, CellKey key, Access access, std::uint8_t bytes) {
  if (const Value old = load_cell(state, key); bytes != Value::all_bytes && old.is(Kind::bits)) {
    // Small globals share a word.
    Value left = as_others_leave(key, old, access);
    left.set_known(old.known() & ~bytes);
    left.number = old.number & bits_of_bytes(left.known());
    left.set_provenance(old.provenance());
    store_cell(state, key, left);
    grant(state, key + access_cell, access);
    return;
  }
  Escape walk(*this, state);
  walk.word(key, access);
  walk.run();
}

// The list only grows, so a cell for each kind of access says how much of it the path has seen to.
void Memory::escape_lost(State& state, Access access) {
  // What deferred code writes is there for no event, and it trusts no global as it is.
  if (trace_.in_deferred_code && !is_racing) return;
  if (!std::exchange(knows_earlier_losses_, true)) {
    inherited_.for_each(cell_key(spaces::lost_pointers, 0), cell_key(spaces::lost_pointers + 1, 0),
                        [&](CellKey, const Value& each) { lattice_.lose(each); });
  }
  const CellKey done = key_of(PathFlag::lost_pointers_escaped) +
                       (has(access, access::calls) ? 2 : 0) +
                       (has(access, access::as_the_app) ? 1 : 0);
  ++log.untracked_accesses;
  std::size_t next = load_cell(state, done).low().value_or(0);
  Escape walk(*this, state);
  for (; next < lattice_.lost.size(); walk.run())
    walk.add(Value(lattice_.lost.values()[next++]), access::for_this_event(access));
  store_cell(state, done, Value::of(next));
}

// A second havoc changes nothing, so only the cells that differ from the last one's are visited.
void Memory::havoc_globals(State& state, ImageId image) {
  const Space space = spaces::first_image + image;
  CellMap& havoced = launch_.havoced[image];
  std::vector<std::pair<CellKey, Value>> changed;
  state.cells.for_each_difference(havoced, [&](CellKey key, const Value& old, const Value&) {
    if (key >= cell_key(space, 0) && key < end_of_words(space) && !old.is(Kind::absent))
      changed.emplace_back(key, lattice_.join(old, Value::any_pointer()));
  });
  for (const auto& [key, joined] : changed) store_cell(state, key, joined);
  store_cell(state, end_of_words(space), Value::of(1));
  ++log.untracked_accesses;
  havoced = state.cells;
}

void Memory::grant(State& state, CellKey cell, Access access) {
  Value held = load_cell(state, cell);
  held.set_known(held.known() | static_cast<std::uint8_t>(~zero_bytes(access)));
  held.number |= access;
  store_cell(state, cell, strip_conditions(held));
  if (access >> 32 != 0) granted_.insert(cell);
}

bool Memory::has_escaped(State& state, const Value& object) {
  return object.on_heap() &&
         has(access::possibly(touch(state, cell_key(object.handle(), access_word))),
             access::writes);
}

Access Memory::access_to(State& state, CellKey key) {
  const Space space = space_of(key);
  if (space >= spaces::first_object)
    return access::possibly(touch(state, cell_key(space, access_word)));
  Access access = 0;
  if (space == spaces::stack) {
    for (const EscapedLocal& local : escaped_locals_)
      access |= key >= local.first && key < local.end ? local.access : 0;
    return access;
  }
  const Location place{space - spaces::first_image, word_of(key) * word_size};
  for (const auto& [range, entry] : launch_.escaped_ranges) {
    if (place < range.first) break;
    if (place < Location{range.first.image, range.second})
      access |= access::possibly(touch(state, cell_key(spaces::escaped_ranges, entry)));
  }
  return access | access::possibly(touch(state, key + access_cell));
}

// What a word that was given `value` may hold when it is next loaded. The models look after the
// system's own objects. Nothing but a constructor or a destructor changes a vtable.
Value Memory::as_others_leave(CellKey key, const Value& value, Access access) {
  const Space space = space_of(key);
  const Handle cls =
      space >= spaces::first_object ? launch_.objects[space - spaces::first_object].cls : 0;
  const bool is_a_vtable = program_.images.area_of(value) == Area::constants &&
                           !value.is_inexact() &&
                           program_.is_code(program_.data.initial_word(value.location()));
  if (!has(access, access::writes) || is_a_vtable || (cls != 0 && !program_.classes.is_own(cls)))
    return value;
  Value written = written_with(access);
  if (has(access, access::as_the_app) && !access::lasts(access) && value.is_number()) {
    // Of all that unread code can reach, it changes little.
    const Handle name =
        spaces::is_image(space)
            ? program_.data.name_of_global({space - spaces::first_image, word_of(key) * word_size})
            : 0;
    if (name != 0)
      written.set_handle(
          lattice_.tests.add({.subject = Test::Subject::global,
                              .text = name,
                              .usually = value.is_zero() ? Usually::fails : Usually::holds}));
  }
  return lattice_.join(
      value, written,
      {.first_test = lattice_.tests.sentence("unread code has not changed it", Usually::holds)});
}

void Memory::store_word(State& state, CellKey key, const Value& value) {
  const Access access =
      space_of(key) == spaces::stack && escaped_locals_.empty() ? 0 : access_to(state, key);
  if (access == 0) {
    store_cell(state, key, value);
    return;
  }
  if (space_of(key) == spaces::stack) {
    // The slot may be another variable's by now, so only a number is in doubt.
    store_cell(state, key, value.is(Kind::bits) ? as_others_leave(key, value, access) : value);
    if (program_.is_code(value) && !touch(state, key - 2).is(Kind::import))
      escape(state, value, access);
    return;
  }
  store_cell(state, key,
             lattice_.join(as_others_leave(key, value, access), load_cell(state, key + race_cell)));
  const Access flags = (access | access >> 32) & 0xffff'ffff;
  if (has(access, access::reads))
    escape(state, value, access::as_long_as(access, flags | access::writes));
}

void Memory::race_with(State& state, State& other) {
  std::vector<std::pair<CellKey, Value>> written;
  const auto note = [&](CellKey key, const Value&, const Value& theirs) {
    const Space space = space_of(key);
    const bool is_a_word = space >= spaces::first_image && word_of(key) < race_cell;
    const bool is_shared = space < spaces::first_object ||
                           (word_of(key) >= header_words &&
                            !state.cells.find(cell_key(space, unwritten_word)).is(Kind::absent));
    if (space == spaces::stack || space == spaces::locks || space == spaces::path_flags ||
        (is_a_word && is_shared))
      written.emplace_back(key, theirs);
  };
  state.stack.for_each_difference(other.stack, note);
  state.cells.for_each_difference(other.cells, note);
  for (const auto& [key, value] : written) {
    const Space space = space_of(key);
    racing_words_.insert(key);
    if (space == spaces::locks || space == spaces::path_flags) {
      other.cells.set(key, state.cells.find(key));
    } else if (space == spaces::stack) {
      escaped_locals_.push_back({key, key + 1, access::kept});
    } else {
      // It may run more than once, or be halfway.
      const Value any = value.is(Kind::bits) ? Value::unknown(value.provenance()) : value;
      other.cells.set(key, any);
      store_cell(state, key + race_cell, lattice_.join(load_cell(state, key + race_cell), any));
      grant(state, spaces::is_image(space) ? key + access_cell : cell_key(space, access_word),
            access::reads);
      other.cells.set(key + race_cell, state.cells.find(key + race_cell));
    }
  }
  join(state, other, {});
  ++log.untracked_accesses;
}

void Memory::end_event(State& state) {
  for (const CellKey cell : granted_) {
    Value held = state.cells.find(cell);
    if (held.is(Kind::absent)) continue;
    held.set_known(held.known() | 0xf0);
    held.number &= 0xffff'ffff;
    state.cells.set(cell, held);
  }
  for (const Value& each : lattice_.lost) {
    if (each.on_heap() || each.is(Kind::block_imp) || program_.is_code(each) ||
        program_.images.area_of(each) >= Area::constants)
      state.cells.set(cell_key(spaces::lost_pointers, launch_.entries.add({each})), each);
  }
  std::vector<CellKey> flags;
  state.cells.for_each(cell_key(spaces::path_flags, 0), cell_key(spaces::path_flags + 1, 0),
                       [&](CellKey key, const Value&) { flags.push_back(key); });
  for (const CellKey key : flags) state.cells.set(key, CellMap::absent);
}

std::vector<Value> Memory::stack_arguments(State& state) {
  std::vector<Value> words;
  const Value stack_pointer = state.get(program_.abi().stack_pointer);
  const Frame& frame = frames_.back();
  if (!stack_pointer.on_stack() || !frame.function) return words;
  const auto lowest =
      static_cast<std::uint64_t>(program_.functions.frame_of(*frame.function).lowest_variable());
  // Below the room of a variable, the arguments end where that begins.
  const std::uint64_t end = frame.top - stack_pointer.number > room_for_a_variable / 2
                                ? ((stack_pointer.number - 1) | (room_for_a_variable - 1)) + 1
                                : frame.top - lowest;
  state.stack.for_each(key_of(stack_pointer), end / word_size,
                       [&](CellKey, const Value& each) { words.push_back(each); });
  return words;
}

void Memory::pop_frame() {
  const CellKey top = frames_.back().top / word_size;
  std::erase_if(escaped_locals_, [&](const EscapedLocal& local) { return local.first < top; });
  frames_.pop_back();
}

}  // namespace premain::code
