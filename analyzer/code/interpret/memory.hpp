#pragma once

// One model for the stack, globals, the heap and the runtime's tables: cells of eight bytes, which
// hold what the file has until code writes them.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "code/interpret/cell_layout.hpp"
#include "code/interpret/journal.hpp"
#include "code/interpret/state.hpp"
#include "code/interpret/world.hpp"

namespace premain::code {

/// Where the stack pointer is when an event begins.
constexpr std::uint64_t stack_start = std::uint64_t{1} << 32;

/// The cells that were read or written outside the current frame, each with what it held then.
struct AccessLog {
  /// Where the log stood when a call began.
  struct Call {
    std::size_t accesses = 0;
    std::uint64_t scans = 0;
  };

  /// Returns the `call` to go back to.
  Call begin_call() { return std::exchange(call, {accesses.size(), scans}); }
  /// Only the first access to a cell matters to a summary, and none once there can be no summary.
  void add(CellKey key, const Value& value) {
    if (scans != call.scans) return;
    std::uint32_t& last = last_places[mix(key, 0) >> 32 & (last_places.size() - 1)];
    if (last >= call.accesses && last < accesses.size() && accesses[last].first == key) return;
    last = static_cast<std::uint32_t>(accesses.size());
    accesses.emplace_back(key, value);
  }

  std::vector<std::pair<CellKey, Value>> accesses;
  /// The innermost that is being read.
  Call call;
  /// By a hash of its key, where a cell may be in `accesses`.
  std::array<std::uint32_t, 256> last_places{};
  /// Goes up when something is done that no list of cells can stand for.
  std::uint64_t scans = 0;
  /// Goes up when a table gains a kind of entry that earlier code did not look for.
  std::uint64_t epoch = 0;
  std::uint64_t writes = 0;
};

class Memory {
 public:
  /// `inherited` is what earlier events left.
  Memory(World& world, Journal& journal, CellMap inherited)
      : world_(world),
        journal_(journal),
        inherited_(std::move(inherited)),
        first_own_key_(
            cell_key(static_cast<Space>(spaces::first_object + world.objects.size()), 0)) {}

  Value load(State& state, Value address, std::uint8_t size = 8);
  void store(State& state, Value address, Value value, std::uint8_t size = 8);
  /// The word at `index` from `address`.
  Value field(State& state, const Value& address, std::uint64_t index);
  void set_field(State& state, const Value& address, std::uint64_t index, const Value& value);

  void copy(State& state, const Value& to, const Value& from, const Value& size);
  /// Sets `size` bytes to copies of the word `value`.
  void fill(State& state, const Value& to, const Value& value, const Value& size);
  /// The system may have written numbers anywhere in the variable at `address`.
  void forget_numbers(State& state, const Value& address);
  /// `fresh` is what its words hold at first.
  Value allocate(State& state, Space space, const Value& fresh, bool many);
  /// A constant string, or a C string in memory.
  std::optional<std::string> text_at(State& state, const Value& address);

  /// The system has been given `value`, and may hand it back.
  void escape(State& state, const Value& value, unsigned depth = 0);
  /// Adds an object or a class to one of the runtime's tables of classes.
  void list_by_class(State& state, Space table, const Value& object);
  /// Counts a retain, or with -1 a release, of an object that has a -dealloc.
  void retain(State& state, const Value& object, std::int64_t count = 1);
  Value retain_count(State& state, const Value& object);
  /// The class of an object on the heap; 0 for anything else.
  Handle class_of(const Value& object) const;

  Value read_cell(State& state, CellKey key);
  /// What the cell would hold if it had never been written.
  Value unwritten_in(State& state, CellKey key);
  void write_cell(State& state, CellKey key, const Value& value);
  /// The cell of a table is written that code which was read before did not know to look at.
  void start_an_epoch(CellKey key);
  /// The cell is read or written while it holds `value`.
  void note_access(CellKey key, const Value& value);
  /// At a loop's head, returns whether `into` changed.
  bool join(State& into, const State& other, const Junction& junction);

  AccessLog log;
  /// The stack pointer on entry to each function that is being read.
  std::vector<std::uint64_t> frame_tops{stack_start};
  /// Work that no instruction stands for, to be taken from the budget.
  std::uint64_t extra_steps = 0;
  /// Whether any cell was read that an earlier event wrote.
  bool read_inherited = false;

 private:
  /// The words that a vague pointer can be at.
  struct Reach {
    CellKey first = 0;
    CellKey end = 0;
    bool whole = true;
  };

  [[gnu::always_inline]] const Value& touch(State& state, CellKey key) {
    const Value& value = cells_for(state, key).find(key);
    if (key >= frame_tops.back() / word_size) note_access(key, value);
    return value;
  }
  template <class Find>
  Value unwritten(CellKey key, const Find& find);
  Value load_any(State& state, const Value& address, std::uint8_t size);
  Value load_exact(State& state, const Value& address, std::uint8_t size);
  Value load_foreign(const Value& address, std::uint8_t size);
  void store_any(State& state, const Value& address, const Value& value, std::uint8_t size);
  void store_exact(State& state, const Value& address, const Value& value, std::uint8_t size,
                   bool weak);
  void store_single(State& state, const Value& address, const Value& value, std::uint8_t size,
                    bool weak);
  void store_unknown(State& state, const Value& address, const Value& value);
  Reach reach_of(const Value& address);
  Value gather(State& state, const Value& address);
  void scatter(State& state, const Value& address, const Value& value);
  void scatter_over(State& state, const Reach& reach, const Value& value);

  World& world_;
  Journal& journal_;
  CellMap inherited_;
  /// Of the objects that this event makes.
  CellKey first_own_key_;
  std::set<CellKey> epoch_starters_;
  /// For `join`, which would otherwise allocate each time.
  std::vector<std::pair<CellKey, Value>> joined_cells_;
};

}  // namespace premain::code
