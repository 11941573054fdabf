#pragma once

// All that a model of the system can ask of the engine. Models include no other header of it, so
// the worklist, the cache and the call stack can change without them.

#include <functional>
#include <span>

#include "code/engine/onces.hpp"
#include "core/limits.hpp"

namespace premain::code {

class Interpreter;
struct EventState;

/// How a function came to be called.
struct Callee {
  const predict::Implementation* method = nullptr;
  CallNode::Role role = CallNode::Role::call;
};

/// The registers of Swift's calling convention, beyond the arguments.
struct SwiftContext {
  Value self;
  Value result_address;
  Value async_context;
  /// Its results and its error are those of the model that calls it. Otherwise they escape.
  bool is_a_tail_call = false;
};

/// A library that the reading takes to fail to open.
struct FailedOpen {
  /// As the code spells it.
  std::string path;
  /// The images from this one on are not there.
  ImageId first_image = 0;
};

struct EventOptions {
  /// A class may have a method that none of its files gives it.
  bool methods_may_exist = false;
  /// For one message: the class's, and those of its nearest ancestors.
  std::uint64_t most_initializes = limits::lineage;
  /// It is main(), or runs after main() has begun.
  bool is_an_entry_point = false;
  const FailedOpen* failed_open = nullptr;
  Effort effort;
};

class Engine {
 public:
  Engine(Interpreter& interpreter, EventState& event);

  /// A call that the system makes, or that a model passes on. The registers stay as they are.
  Value invoke(State& state, const Value& target, const Arguments& arguments,
               const Callee& callee = {});
  Value invoke_swift(State& state, const Value& target, const Arguments& arguments,
                     const SwiftContext& context);
  /// Interprets `body` for the launches on which `test` holds. The others go on with `otherwise`.
  Value maybe(State& state, Handle test, const Body& body, const Value& otherwise = {});
  /// Interprets `body` as if it ran any number of times, or none.
  void repeatedly(State& state, Handle test, const Body& body);
  /// Interprets `body` once for each value of the arguments that `which` has a bit for.
  Value for_each_member(State& state, const Arguments& arguments, unsigned which,
                        const BodyWithArguments& body);

  /// Whether a call of the app's method would be a step of an entry point (steps.hpp).
  bool begins_a_step(const predict::Implementation& method) const;
  Value as_a_step(State& state, const predict::Implementation& method, const Body& body);
  /// The paths have got as far as the entry point goes, though the call does not return.
  void finish(State& state);

  /// `fresh` is what its words hold at first.
  Value allocate(State& state, const HeapObject& object, const Value& fresh);
  /// Code that is not known runs with `given`. It may be any function that was lost.
  void run_unknown_code(State& state, std::span<const Value> given);
  /// Any of these functions may run with `given`, and none is interpreted.
  void run_unread(State& state, std::span<const Value> functions, std::span<const Value> given,
                  bool reports);
  /// The system may call what has escaped to it since the last call. Returns whether there is any.
  bool call_back(State& state);
  /// Interprets `body` on a copy of `state`, as deferred code whose facts are dropped. With
  /// `races`, what it writes may from now on be written at any time.
  void try_out(State& state, const Body& body, bool races);
  /// Returns false, and does nothing, if no caller may catch it.
  bool throw_exception(State& state);
  /// Whether the function is on the call stack, and whether any that is is within a `try`.
  bool is_active(Location entry);
  bool has_catcher();
  /// Of the function that is being interpreted.
  Location current_function() const;
  /// Whether that is being done for any number of iterations at once.
  bool is_in_a_loop() const;
  /// Those of this event that have one.
  const std::vector<Value>& objects_with_dealloc() const;
  /// Whether an entry point is interpreted, and is in its own code.
  bool is_between_steps() const;
  /// What the model returns in a floating-point register, and as a second word.
  void return_real(const Value& value);
  void return_second(const Value& value);
  /// Takes a model's own work from the budget.
  void charge(std::uint64_t steps);
  const EventOptions& options() const;

  LoadedProgram& program;
  Lattice& lattice;
  LaunchState& launch;
  Memory& memory;
  Onces& onces;
  Trace& trace;

 private:
  Interpreter& interpreter_;
  EventState& event_;
};

}  // namespace premain::code
