#pragma once

// Reads one event. A call is read where it is made, with the memory of that moment, and both sides
// of a branch that cannot be decided are read and then joined. Nothing is executed: a call leads to
// more of the app's code, or to a model of the system.

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "code/interpret/journal.hpp"
#include "code/interpret/memory.hpp"
#include "code/interpret/shared_calls.hpp"
#include "code/interpret/summaries.hpp"
#include "core/limits.hpp"

namespace premain::code {

class Machine;

/// What is known of the system, whose code is not read. code/models/ has the one implementation.
struct SystemModel {
  /// Calls an `import`, a `system_imp` or a `block_imp`.
  std::function<Value(Machine&, State&, const Value& target, const Arguments&)> call;
};

/// How a function came to be called.
struct Callee {
  const predict::Implementation* method = nullptr;
  ChainLink::Role role = ChainLink::Role::call;
};

/// What the objects that are allocated at some point are named by.
struct AllocationContext {
  std::uint64_t name = 0;
  /// Within a loop whose laps are not counted.
  bool many = false;
};

/// What a once did, for a later path on which it may have run already.
struct OnceRecord {
  std::vector<std::tuple<CellKey, Value, Value>> changes;
  FactSet facts;
};

class Machine {
 public:
  Machine(World& shared, const SystemModel& system, const CellMap& inherited)
      : world(shared), memory(shared, journal, inherited), system_(system), summaries_(memory) {}

  /// A state for the start of an event.
  State start(const CellMap& cells) const;

  /// A call instruction: takes the arguments from the registers and leaves the result there.
  void call(State& state, const Value& target);
  /// A call that the system makes, or that a model passes on. The registers stay as they are.
  Value invoke(State& state, const Value& target, const Arguments& arguments,
               const Callee& callee = {});
  /// The event's own function, which is on no call path.
  void run_event(State& state, Location entry, const Arguments& arguments, bool constructs);

  using Body = std::function<Value(State&)>;
  /// Reads `body` for the launches on which `test` holds. The others go on with `otherwise`.
  Value maybe(State& state, Handle test, const Body& body, const Value& otherwise = {});
  /// Reads `body` as if it ran any number of times, or none.
  void repeatedly(State& state, Handle test, const Body& body);
  /// Reads `body` once for each value that the arguments marked in `which` can have.
  Value for_each_choice(State& state, const Arguments& arguments, unsigned which,
                        const std::function<Value(State&, const Arguments&)>& body);

  /// Splits off the paths on which `test` holds, and leaves the others in `state`.
  std::unique_ptr<State> fork(State& state, Handle test);
  /// Joins the paths of `other` to `into`, and says how they met.
  Junction merge(State& into, State& other, std::uint32_t mark = 0);
  /// The same at the head of a loop. Returns whether `into` changed.
  bool widen(State& into, const State& other);

  Value allocate(State& state, const HeapObject& object, const Value& fresh);
  bool is_reading(Location entry);
  /// Whether a function that is being read has a `catch`.
  bool has_catcher();
  void use_strings(const Arguments& arguments);

  /// Takes from the budget. False once it is spent.
  bool spend(std::uint64_t steps) {
    spent_ += steps + std::exchange(memory.extra_steps, 0);
    return spent_ <= budget_;
  }
  std::uint64_t spent() const { return spent_; }
  void renew_budget(std::uint64_t steps) {
    spent_ = 0;
    budget_ = steps;
  }
  /// What they hold is of synchronous code.
  void forget_summaries() {
    ++memory.log.epoch;
    onces.clear();
    shared_calls = nullptr;
  }

  World& world;
  Journal journal;
  Memory memory;
  AllocationContext context;
  std::map<CellKey, OnceRecord> onces;
  /// The onces that are running, and the call in which each began.
  std::map<CellKey, ChainId> running_onces;
  /// What a model returns in a floating-point register.
  Value real_result;
  /// A class may have a method that none of its files gives it.
  bool methods_may_exist = false;
  /// For one message: the class's, and those of its nearest ancestors.
  std::uint64_t most_initializes = limits::lineage;
  /// Null if no call is to be shared with other events.
  SharedCalls* shared_calls = nullptr;
  bool took_a_shared_call = false;

 private:
  struct Activation {
    Location entry;
    Arguments arguments;
    ForkId fork = 0;
    /// They stand for those of an outer call of the same function as well.
    bool has_joined_arguments = false;
    /// A call back into it was left unread.
    bool cut = false;
  };

  Returned call_with(State& state, const Value& target, const Arguments& arguments,
                     const Callee& callee, bool direct);
  Returned enter(State& state, Location entry, Arguments arguments, const Callee& callee,
                 bool direct);
  std::optional<Returned> replay(State& state, const CallKey& key, const Callee& callee,
                                 const Surroundings& where);
  Returned read_and_summarise(State& state, const CallKey& key, const Callee& callee,
                              const Surroundings& where, const Activation& activation, bool direct);
  SharedCalls::Key shared_key(ForkId fork, const CallKey& key, const Callee& callee) const;
  Returned read_call(State& state, const CallKey& key, const Surroundings& where);
  bool ends_a_recursion(State& state, Location entry, Arguments& arguments, bool& joined);
  void run_fragment(State& state, const FlowGraph& fragment);
  GlobalLedger::Scope scope_for(const Value& first_argument, bool is_fragment);
  /// At a loop's head, returns whether `into` changed.
  bool join(State& into, const State& other, Junction& junction);
  bool catches(Location entry);

  const SystemModel& system_;
  Summaries summaries_;
  std::vector<Activation> active_;
  Memo<Space> object_names_;
  /// By the address of its graph: whether a function has been charged for.
  Memo<bool> decoded_;
  std::uint64_t spent_ = 0;
  std::uint64_t budget_ = limits::steps_per_event;
  unsigned fragment_depth_ = 0;
  /// Models that call models, as when performSelector: is asked to perform itself.
  unsigned nesting_ = 0;
};

}  // namespace premain::code
