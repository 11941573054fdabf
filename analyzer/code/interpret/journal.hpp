#pragma once

// All that the reading of one event meets. A state's `FactSet` says which of it lies on its paths.

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "code/interpret/global_ledger.hpp"
#include "code/interpret/state.hpp"
#include "model/effect_tags.hpp"
#include "model/fingerprint.hpp"
#include "model/loss_kinds.hpp"
#include "predict/method_lookup.hpp"

namespace premain::code {

using ChainId = std::uint32_t;

/// One call on the way from the event. The event itself is 0.
struct ChainLink {
  enum class Role : std::uint8_t { call, initialize, once, super_load };
  ChainId caller = 0;
  Location entry;
  const predict::Implementation* method = nullptr;
  Role role = Role::call;
  bool deferred = false;
};

struct Fact {
  enum class Kind : std::uint8_t {
    effect,          ///< A call to the API with the text `subject`, which has the `Tag` `detail`.
    swizzle,         ///< The `MethodKey` `subject` is replaced.
    initialize,      ///< The class `subject` gets its +initialize.
    super_load,      ///< The `MethodKey` `subject`, a +load, runs by [super load].
    loss,            ///< Of the `LossKind` `detail`, at `place`, about the text `subject`.
    deferred,        ///< The entry `subject` of `Journal::deferred` is to run later.
    destructor,      ///< One is registered for the global at `place`.
    handler,         ///< One is installed for the signal or exception with the text `subject`.
    reentered_once,  ///< `detail` is the call in which the once began.
    main_queue_wait,
    unanswered,  ///< Nothing implements the `MethodKey` `subject`.
    opens,       ///< The library with the path `subject`, or one that is not known.
    unknown_addition,
  };
  Kind kind = Kind::effect;
  Handle subject = 0;
  std::uint32_t detail = 0;
  Location place;
  bool deferred = false;

  auto operator<=>(const Fact&) const = default;
};

/// Where a fact was first met.
struct Occurrence {
  Fact fact;
  ChainId chain = 0;
  ForkId fork = 0;
  Location site;
  bool guessed = false;
  /// Of a swizzle: the class that the method was asked of, and the `MethodKey` that it was
  /// exchanged with.
  Handle asked_of = 0;
  Handle partner = 0;
};

/// What the system calls some time later.
struct DeferredCall {
  /// A function; or undefined, for a message or a block, which `arguments` begin with.
  Value function;
  Arguments arguments;
  bool is_block = false;

  bool operator==(const DeferredCall&) const = default;
  struct Hash {
    std::uint64_t operator()(const DeferredCall& call) const {
      return mix(ValuesHash()(call.arguments), call.function.number);
    }
  };
};

/// A function of the system's that is called, or a selector or string that is passed.
struct TextUse {
  enum class Kind : std::uint8_t { function, selector, string };
  Handle text = 0;
  Kind kind = Kind::string;
  bool deferred = false;

  void add_to(Fingerprint& fingerprint, std::string_view words) const;
};

/// Whether code learns which thread or queue it is on from the function or selector `name`.
bool asks_for_a_thread(std::string_view name);

class Journal {
 public:
  /// Keeps it unless its fact has been met before.
  FactId add(const Occurrence& occurrence);
  Occurrence& note(State& state, Fact fact);
  void note_effect(State& state, Tag tag, Handle call) {
    note(state, {Fact::Kind::effect, call, static_cast<std::uint32_t>(tag)});
  }
  void lose(State& state, LossKind kind, Handle about = 0);
  void read_global(const State& state, Location place, unsigned size) {
    // After a loss, a test that cannot be decided may let through a pointer that no launch has.
    const bool may_be_astray = state.after_a_loss && state.fork != 0;
    globals.read(place, size, {chain, state.fork, guesses > 0 || state.guessing || may_be_astray});
  }
  void write_global(const State& state, Location place, unsigned size) {
    globals.write(place, size, {chain, state.fork, guesses > 0 || state.guessing});
  }
  /// Makes `link` the current call, and returns the one that was.
  ChainId descend(ChainLink link);
  void use(Handle text, TextUse::Kind kind) { uses.push_back({text, kind, in_deferred_code}); }
  bool keeps_system_calls() const { return first_system_calls.size() < 64 && !in_deferred_code; }

  std::vector<Occurrence> occurrences;
  std::vector<ChainLink> links{ChainLink()};
  Forks forks;
  Interner<DeferredCall> deferred;
  GlobalLedger globals;

  /// In order, and with repeats.
  std::vector<TextUse> uses;
  /// The first few dozen synchronous system calls, and the call that makes each.
  std::vector<std::pair<ChainId, Handle>> first_system_calls;
  /// The objects whose class has a -dealloc of the app's.
  std::vector<Value> mortals;

  /// Where the reading is.
  ChainId chain = 0;
  Location site;
  bool in_deferred_code = false;
  bool has_listed_classes = false;
  /// How many of the calls that are being read were made for one of several possible values.
  unsigned guesses = 0;

 private:
  std::map<Fact, FactId> ids_;
};

}  // namespace premain::code
