#pragma once

// One model for the stack, globals, the heap and the runtime's tables: cells of eight bytes. A
// `State` holds the cells that have been stored to; this class gives them their meaning.
//
// A cell that was never stored to holds what the file has, or what its object was allocated with. A
// store through one exact pointer replaces the cell. One through a value set, a summary object or
// an inexact pointer is weak: it is joined into each cell that it may hit. A store through an
// unknown value changes no cell, since all that it can hit has escaped (memory_escape.cpp).
//
// Every access outside the current frame goes into `log`, or counts there as untracked. The cache
// of calls is right only as long as that holds.

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "code/domain/access.hpp"
#include "code/domain/cell_layout.hpp"
#include "code/engine/access_log.hpp"
#include "code/engine/budget.hpp"
#include "code/engine/launch_state.hpp"
#include "code/trace/trace.hpp"

namespace premain::code {

/// Where the stack pointer is when an event begins.
constexpr std::uint64_t stack_start = std::uint64_t{1} << 35;
/// A variable whose size is not known, as many of Swift's are, is given an aligned part of the
/// stack of this size, far below the rest of its frame.
constexpr std::uint64_t room_for_a_variable = std::uint64_t{1} << 20;

class Memory {
 public:
  /// `inherited` is what earlier events left.
  Memory(LaunchState& launch, Trace& trace, Budget& budget, CellMap inherited, const Effort& most)
      : effort(most),
        launch_(launch),
        program_(launch.program),
        lattice_(launch.lattice),
        trace_(trace),
        budget_(budget),
        inherited_(std::move(inherited)),
        first_own_key_(
            cell_key(static_cast<Space>(spaces::first_object + launch.objects.size()), 0)) {}

  Value load(State& state, Value address, std::uint8_t size = 8);
  void store(State& state, Value address, Value value, std::uint8_t size = 8);
  /// The word at `index` from `address`.
  Value field(State& state, const Value& address, std::uint64_t index);
  void set_field(State& state, const Value& address, std::uint64_t index, const Value& value);

  void copy(State& state, const Value& to, const Value& from, const Value& size);
  /// Sets `size` bytes to copies of the word `value`.
  void fill(State& state, const Value& to, const Value& value, const Value& size);
  /// The system writes the variable at `address`, whose length is not known, and does not keep it.
  void havoc(State& state, const Value& address);
  /// The same, where it writes only numbers.
  void havoc_scalars(State& state, const Value& address);
  /// The app's own code uses a null pointer. The path is not ended, since that would hide the rest
  /// of it if the pointer was set unseen.
  void note_null(State& state, Ending kind) { trace_.note_ending(state, kind); }
  /// A constant string, or a C string in memory.
  std::optional<std::string> text_at(State& state, const Value& address);

  /// Code that is not interpreted has been given `value`, and so all that can be reached from it.
  void escape(State& state, const Value& value, Access access = access::kept);
  /// The same, for some bytes of one word of a global, or for any global of an image.
  void escape_word(State& state, CellKey key, Access access, std::uint8_t bytes);
  void havoc_globals(State& state, ImageId image);
  /// The same, for every pointer that was lost, in this event or an earlier one.
  void escape_lost(State& state, Access access);
  /// Whether such code may change an object on the heap.
  bool has_escaped(State& state, const Value& object);
  /// From now on, another thread may write what it has written in `other`.
  void race_with(State& state, State& other);
  /// Leaves in the cells what later events need to know of all this.
  void end_event(State& state);
  /// What the call that is being made may have been passed on the stack.
  std::vector<Value> stack_arguments(State& state);

  /// Adds an object or a class to one of the runtime's tables of classes.
  void list_by_class(State& state, Space table, const Value& object);
  /// Whether each is held is no longer known.
  void forget_locks(State& state);
  /// Counts a retain, or with -1 a release, of an object that has a -dealloc.
  void retain(State& state, const Value& object, std::int64_t count = 1);
  Value retain_count(State& state, const Value& object);
  /// The class of an object on the heap; 0 for anything else.
  Handle class_of(const Value& object) const;

  Value load_cell(State& state, CellKey key);
  /// What the cell would hold if it had never been written.
  Value unwritten_in(State& state, CellKey key);
  void store_cell(State& state, CellKey key, const Value& value);
  /// The cell of a table is written that code which was interpreted before did not know to look at.
  void start_an_epoch(CellKey key);
  /// The cell is loaded or stored to while it holds `value`.
  void note_access(CellKey key, const Value& value);
  /// At a loop's head, returns whether `into` changed.
  bool join(State& into, const State& other, const JoinPoint& point);

  void push_frame(std::uint64_t top, Location function) { frames_.push_back({top, function}); }
  void pop_frame();
  std::uint64_t frame_top() const { return frames_.back().top; }

  AccessLog log;
  /// The functions, objects and classes that have escaped to be called. `UnreadCode` takes them.
  std::vector<std::pair<Value, Access>> reached;
  /// Whether any cell was loaded that an earlier event stored to.
  bool loaded_inherited = false;
  /// Another thread's code is being interpreted for what it writes.
  bool is_racing = false;
  /// Counts the loads of words that another thread of this event writes.
  std::uint64_t racing_loads = 0;
  Effort effort;
  /// Past `effort.escaped_words`, a pointer into an image gives up all of its globals.
  std::uint64_t escaped_words = 0;

 private:
  /// The words that an inexact pointer can be at.
  struct CellRange {
    CellKey first = 0;
    CellKey end = 0;
    bool whole = true;
  };

  struct Frame {
    /// The stack pointer on entry.
    std::uint64_t top = stack_start;
    std::optional<Location> function;
  };
  struct EscapedLocal {
    CellKey first = 0;
    CellKey end = 0;
    Access access = 0;
  };
  class Escape;

  [[gnu::always_inline]] const Value& touch(State& state, CellKey key) {
    const Value& value = cells_for(state, key).find(key);
    if (key >= frames_.back().top / word_size) note_access(key, value);
    return value;
  }
  template <class Find>
  Value unwritten(CellKey key, const Find& find);
  Value join_progress(const Value& a, const Value& b);
  Value load_any(State& state, const Value& address, std::uint8_t size);
  Value load_exact(State& state, const Value& address, std::uint8_t size);
  Value load_foreign(const Value& address, std::uint8_t size);
  /// A store of the app's, to a word that other code may have access to.
  void store_word(State& state, CellKey key, const Value& value);
  Access access_to(State& state, CellKey key);
  Value as_others_leave(CellKey key, const Value& value, Access access);
  void grant(State& state, CellKey cell, Access access);
  const Frame& frame_of(const Value& address) const;
  /// Where the room ends, if the address lies in one.
  std::optional<std::uint64_t> end_of_room(const Value& address) const;
  CellRange variable_at(const Value& global, std::uint64_t likely_bytes);
  void store_any(State& state, const Value& address, const Value& value, std::uint8_t size);
  void store_exact(State& state, const Value& address, const Value& value, std::uint8_t size,
                   bool weak);
  void store_single(State& state, const Value& address, const Value& value, std::uint8_t size,
                    bool weak);
  void store_unknown(State& state, const Value& address, const Value& value);
  CellRange range_of(const Value& address);
  Value gather(State& state, const Value& address);
  void gather_table(State& state, const Value& address, const CellRange& range,
                    Lattice::Union& all);
  void scatter(State& state, const Value& address, const Value& value);
  void scatter_over(State& state, const CellRange& range, const Value& value);
  Handle scatter_over_globals(State& state, const CellRange& range, const Value& value);

  LaunchState& launch_;
  LoadedProgram& program_;
  Lattice& lattice_;
  Trace& trace_;
  Budget& budget_;
  CellMap inherited_;
  /// Of the objects that this event makes.
  CellKey first_own_key_;
  std::set<CellKey> epoch_starters_;
  std::vector<Frame> frames_{Frame()};
  /// On any path, until their frame is popped.
  std::vector<EscapedLocal> escaped_locals_;
  /// The cells that hold an `Access` for this event.
  ankerl::unordered_dense::set<CellKey> granted_;
  ankerl::unordered_dense::set<CellKey> racing_words_;
  bool knows_earlier_losses_ = false;
  unsigned setbacks_ = 0;
  /// For `join`, which would otherwise allocate each time.
  std::vector<std::pair<CellKey, Value>> joined_cells_;
};

}  // namespace premain::code
