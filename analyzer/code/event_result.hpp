#pragma once

// One interpretation of one event, from some state of memory.

#include <functional>

#include "code/behaviour.hpp"
#include "code/engine/interpreter.hpp"

namespace premain::code {

struct EventResult {
  LoadedProgram& program;
  LaunchState& launch;
  Trace trace;
  /// The memory that the event leaves.
  CellMap cells;
  /// Those on the paths that return, and then those of its deferred code.
  FactSet facts;
  Counts counts;
  Counts likely_counts;
  /// Whether its synchronous code may do less because of what an earlier event stored.
  bool depends_on_earlier_events = false;
  bool returns = true;
};

/// `start` interprets the event's own code. What that leaves for later is interpreted after it.
EventResult interpret_event(LaunchState& launch, const CellMap& cells, const EventOptions& options,
                            const std::function<void(Interpreter&, State&)>& start);

}  // namespace premain::code
