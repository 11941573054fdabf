#pragma once

// Code that runs once in a launch: a once-block, a guarded static or a +initialize.
//
// How far it has got is a cell, so it is joined like any other. Where it has run on only some of
// the paths that lead here, it is not interpreted again: the stores and facts that were recorded
// the first time are applied to the other paths.

#include <functional>
#include <map>
#include <tuple>
#include <vector>

#include "code/engine/heap.hpp"
#include "code/engine/paths.hpp"

namespace premain::code {

enum class OnceState : std::uint8_t { not_run, may_have_run, running, done };

/// Tokens are equal if their values are.
class Onces {
 public:
  Onces(LaunchState& launch, Trace& trace, Budget& budget, Memory& memory, Heap& heap, Paths& paths)
      : launch_(launch),
        trace_(trace),
        budget_(budget),
        memory_(memory),
        heap_(heap),
        paths_(paths) {}

  OnceState state_of(State& state, const Value& token);
  /// Interprets `body` on the paths on which it has not run yet. The token must not be running.
  void run(State& state, const Value& token, const Body& body);
  /// For code that stands between two calls, and is no body of its own.
  void begin(State& state, const Value& token);
  void end(State& state, const Value& token, bool is_done);
  /// The call `label` enters a once that is running.
  void note_reentry(State& state, const Value& token, Handle label);
  /// Unread code may have entered it.
  void may_run_unseen(State& state, const Value& token);
  void forget_records() { records_.clear(); }
  /// The test that a once is still to run.
  Handle has_not_run() {
    return launch_.lattice.tests.sentence("no earlier code has run it", Usually::holds);
  }

  /// Whether the event has come to one that an earlier event has run, or may have.
  bool has_met_an_earlier_one = false;

 private:
  struct OnceRecord {
    std::vector<std::tuple<CellKey, Value, Value>> changes;
    FactSet facts;
  };

  CellKey key_for(const Value& token) {
    return cell_key(spaces::onces, launch_.entries.add({token}));
  }
  void interpret_body(State& state, const Value& token, const Body& body, bool surely);
  void finish_on_other_paths(State& state, const OnceRecord& record);
  void keep_later_writes(State& state, const OnceRecord& record);

  LaunchState& launch_;
  Trace& trace_;
  Budget& budget_;
  Memory& memory_;
  Heap& heap_;
  Paths& paths_;
  std::map<CellKey, OnceRecord> records_;
  /// The call in which each began.
  std::map<CellKey, CallId> began_in_;
};

}  // namespace premain::code
