#pragma once

// All that the interpretation of one event meets, on any path: effects, swizzles, losses and the
// rest. Each fact is kept once, with the call and the path condition of its surest occurrence. A
// state's `FactSet` says which facts lie on its own paths, and so only those of the last state are
// reported: a fact is certain if it lies on all of them.

#include <cstdint>
#include <map>
#include <vector>

#include "code/domain/state.hpp"
#include "code/program/static_data.hpp"
#include "code/trace/global_accesses.hpp"
#include "code/trace/path_conditions.hpp"
#include "model/effect_tags.hpp"

#include "code/ending.hpp"
#include "model/loss_kinds.hpp"
#include "predict/method_lookup.hpp"

namespace premain::code {

/// Into `Trace::steps`. An event, and an entry point's own code, is 0.
using StepId = std::uint16_t;

/// One call on the way from the event.
struct CallNode {
  enum class Role : std::uint8_t { call, initialize, once, super_load };
  CallId caller = 0;
  Location entry;
  const predict::Implementation* method = nullptr;
  Role role = Role::call;
  bool deferred = false;
  StepId step = 0;
  /// It is the function of its step, at which paths begin.
  bool is_root = false;
};

struct Fact {
  enum class Kind : std::uint8_t {
    effect,          ///< A call to the API with the text `subject`, which has the `Tag` `detail`.
    swizzle,         ///< The `MethodKey` `subject` is replaced.
    initialize,      ///< The class `subject` gets its +initialize.
    super_load,      ///< The `MethodKey` `subject`, a +load, runs by [super load].
    loss,            ///< Of the `LossKind` `detail`, at `place`, about the text `subject`.
    deferred,        ///< The `Task` `subject` is to run later.
    destructor,      ///< One is registered for the global at `place`.
    handler,         ///< One is installed for the signal or exception with the text `subject`.
    reentered_once,  ///< `detail` is the call in which the once began.
    main_queue_wait,
    relock,      ///< By the call `subject`, of a lock or a serial queue that is held already.
    unanswered,  ///< Nothing implements the `MethodKey` `subject`.
    opens,       ///< The library with the path `subject`, or one that is not known.
    unknown_addition,
    ending,  ///< Of the `Ending` `detail`, by the call or about the class with the text `subject`.
    lazy_bind,       ///< Of the symbol or library with the text `subject`, which may be missing.
    step,            ///< It begins.
    message_to_nil,  ///< After the library of `EventOptions::failed_open` was asked for.
  };
  Kind kind = Kind::effect;
  Handle subject = 0;
  std::uint32_t detail = 0;
  Location place;
  bool deferred = false;
  /// It comes from a summary.
  bool in_unread_code = false;
  StepId step = 0;
  /// Of an effect: it reads what the system has read already.
  bool is_cached = false;

  auto operator<=>(const Fact&) const = default;
};

/// Where a fact was met: on the likeliest path, behind the fewest tests, and otherwise first.
struct Occurrence {
  Fact fact;
  CallId call_id = 0;
  ForkId fork = 0;
  Location site;
  bool guessed = false;
  /// Of a swizzle: the class that the method was asked of, and the `MethodKey` that it was
  /// exchanged with.
  Handle asked_of = 0;
  Handle partner = 0;
  /// As `Trace::doubt_of`.
  std::uint64_t doubt = 0;
};

/// A function of the system's that is called, or a selector or string that is passed.
struct TextUse {
  enum class Kind : std::uint8_t { function, selector, string };
  Handle text = 0;
  Kind kind = Kind::string;
  bool deferred = false;
};

/// A call that an entry point makes into the app's code.
struct TracedStep {
  Location function;
  const predict::Implementation* method = nullptr;
  Counts counts;
  Counts unlikely_counts;
};

/// What an entry point has told UIKit, AppKit or SwiftUI, on any of its paths.
struct AppStart {
  enum class Kit : std::uint8_t { none, uikit, appkit, swiftui };
  Kit kit = Kit::none;
  /// A class or an object; nil if the main nib is to supply it. Undefined if none was given.
  Value delegate;
  /// The call that was given it.
  std::string_view delegate_source;
  Value scene_delegate;
  /// The type that is SwiftUI's `App`, and its conformance.
  Value app_type;
  Value app_witnesses;
};

class Trace {
 public:
  /// Adds the fact to the paths of `state`.

  Occurrence& note(State& state, Fact fact);
  void note_effect(State& state, Tag tag, Handle call, bool is_cached = false) {
    note(state,
         {.subject = call, .detail = static_cast<std::uint32_t>(tag), .is_cached = is_cached});
  }
  void note_loss(State& state, LossKind kind, Handle about = 0);
  void note_ending(State& state, Ending kind, Handle about = 0) {
    note(state, {Fact::Kind::ending, about, static_cast<std::uint32_t>(kind)});
  }
  /// Orders places by their unlikely turns, and then by the tests that lead to them.
  std::uint64_t doubt_of(const State& state) const {
    return std::uint64_t{state.unlikely_turns} << 32 | conditions.depth_of(state.fork);
  }
  void read_global(const State& state, Location place, unsigned size) {
    globals.read(place, size, {call_id, state.fork, is_guessing(state)});
  }
  void write_global(const State& state, Location place, unsigned size) {
    globals.write(place, size, {call_id, state.fork, is_guessing(state)});
  }
  /// Makes `node` the current call, and returns the one that was.
  CallId descend(CallNode node);
  void use(Handle text, TextUse::Kind kind) { uses.push_back({text, kind, in_deferred_code}); }
  /// A path that passes on the text of an error message has taken an unlikely turn.
  void use_strings(State& state, StaticData& data, const Arguments& arguments);

  std::vector<Occurrence> occurrences;
  std::vector<CallNode> call_tree{CallNode()};
  PathConditions conditions;
  std::vector<TracedStep> steps{TracedStep()};
  AppStart app_start;

  GlobalAccesses globals;

  /// In order, and with repeats.
  std::vector<TextUse> uses;
  /// The first few dozen synchronous system calls, and the call that makes each.
  std::vector<std::pair<CallId, Handle>> first_system_calls;

  /// Where the interpreter is.
  CallId call_id = 0;
  StepId step = 0;
  Location site;
  bool in_deferred_code = false;
  bool has_listed_classes = false;
  /// The semaphores, groups and conditions that have been signalled.
  std::vector<Value> signalled;
  /// How many of the calls that are being interpreted were made for one of several possible values.
  unsigned speculation_depth = 0;

 private:
  /// After unread code, a test that cannot be decided may let through what no launch has.
  bool is_guessing(const State& state) const {
    return speculation_depth > 0 || state.speculative || (has_unread_code_ && state.fork != 0);
  }

  std::map<Fact, FactId> ids_;
  bool has_unread_code_ = false;
};

}  // namespace premain::code
