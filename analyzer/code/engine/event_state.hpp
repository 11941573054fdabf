#pragma once

#include "code/engine/call_stack.hpp"
#include "code/engine/engine.hpp"
#include "code/engine/paths.hpp"
#include "code/engine/unread_code.hpp"

namespace premain::code {

/// The parts of the engine that last for one event, and that all of its paths share. Each uses only
/// those above it.
struct EventState {
  /// `inherited` is the memory that earlier events left.
  EventState(LaunchState& state, const CellMap& inherited, const EventOptions& wanted = {})
      : launch(state), options(wanted), memory(state, trace, budget, inherited, wanted.effort) {}

  LaunchState& launch;
  EventOptions options;
  Trace trace;
  Budget budget{options.effort.steps};
  Memory memory;
  Heap heap{launch, trace, memory};
  Paths paths{launch.lattice, trace, budget, memory, heap};
  Onces onces{launch, trace, budget, memory, heap, paths};
  UnreadCode unread{launch, trace, memory, onces, PathFlag::unread_code_applied};
  /// For code whose effects are not this event's, or are too far-fetched to report.
  UnreadCode unreported{launch, trace, memory, onces, PathFlag::unreported_code_applied};
  CallStack calls{launch, trace, memory.log};
  /// For all the threads that the event starts.
  std::uint64_t racing_steps = limits::deferred_steps;
};

}  // namespace premain::code
