#pragma once

// What a call did, kept so that the same call need not be read again. A summary lists the cells
// that the call read or wrote, and serves for as long as they hold what they did then. Each event
// starts with none; only `SharedCalls` outlive it.

#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "code/interpret/memory.hpp"

namespace premain::code {

/// What a function leaves in the registers that its caller may read.
struct Returned {
  Value first = Value::unknown();
  Value second = Value::unknown();
  Value real = Value::unknown();
  /// Undefined if it left the register alone.
  Value swift_error;
};

struct CallKey {
  Location entry;
  /// With the registers for a structure that is returned, and for Swift's `self`.
  std::array<Value, 10> arguments;
  bool after_a_loss = false;
  bool guessing = false;

  auto operator<=>(const CallKey&) const = default;
  struct Hash {
    std::size_t operator()(const CallKey& key) const {
      return mix(ValuesHash()(key.arguments), key.entry.address);
    }
  };
};

/// What else a call can depend on.
struct Surroundings {
  std::uint64_t stack_pointer = 0;
  /// What its allocations are named by.
  std::uint64_t context = 0;
  /// Whether a caller has a `catch`. It is slow to find out.
  std::function<bool()> is_caught;
};

struct CellChange {
  CellKey key = 0;
  Value before;
  Value after;
};

struct CallSummary {
  std::vector<CellChange> cells;
  std::optional<std::uint64_t> stack_pointer;
  std::optional<std::uint64_t> context;
  std::optional<bool> is_caught;
  FactSet facts;
  Returned returned;
  Counts counts;
  bool returns = true;
  bool after_a_loss = false;
  bool guessing = false;
  /// The call that it was made of.
  ChainId link = 0;
};

class Summaries {
 public:
  explicit Summaries(Memory& memory) : memory_(memory) {}

  /// Does to `state` what the call did before, if it would do the same again.
  std::optional<Returned> replay(const CallKey& key, const Surroundings& where, State& state);

  bool still_holds(const CallSummary& summary, const Surroundings& where, State& state);
  const CallSummary& add(const CallKey& key, CallSummary summary);

  struct Start {
    std::size_t accesses = 0;
    std::uint64_t scans = 0;
    std::uint64_t epoch = 0;
    std::uint64_t objects = 0;
    std::uint64_t throws = 0;
    Counts counts;
    ChainId link = 0;
  };
  Start begin(const State& state, ChainId link) const;
  /// `state` is that after the call, with the call's own facts. Null if no summary is made.
  const CallSummary* end(const Start& start, const CallKey& key, const Surroundings& where,
                         State& state, const Returned& returned);

  /// How many objects have been made, and how many paths have thrown or ended.
  std::uint64_t objects = 0;
  std::uint64_t throws = 0;
  /// The earliest call whose summary has served.
  ChainId earliest_replayed = ~ChainId{0};

 private:
  Memory& memory_;

  std::unordered_map<CallKey, std::vector<CallSummary>, CallKey::Hash> kept_;
  std::uint64_t epoch_ = 0;
};

}  // namespace premain::code
