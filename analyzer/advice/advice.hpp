#pragma once

// What to cut first. It is worked out from a report alone, so a saved one serves.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "premain/report.hpp"

namespace premain::advice {

enum class AdviceKind : std::uint8_t {
  heavy_event,
  slow_event,
  slow_loads,
  alike_events,
  light_events,
  unread_events,
  allocating_global,
  constant_global,
  exit_time_destructor,
  empty_load,
  instrumentation,
  back_deployment,
  libraries,
  unused_library,
  heavy_step,
  off_switch,
  inline_variables,
  merged_libraries_hook,
  chained_fixups,
  partly_read,
  trivial,
};

/// As in the JSON.
std::string_view name_of(AdviceKind kind);

/// A row of the table of libraries.
struct LibraryCost {
  const Image* image = nullptr;
  std::string cost;
  /// Empty if none is known to apply.
  std::string fix;
};

struct Advice {
  AdviceKind kind = AdviceKind::trivial;
  std::string title;
  std::string evidence;
  /// Empty if none is known to apply.
  std::string fix;
  std::vector<const Event*> events;
  /// None if its events have several.
  std::optional<std::string> owner;
  std::optional<std::string> image;

  Weight weight = Weight::trivial;
  /// Every launch does the work that gives it its weight.
  bool certain = true;
  /// Orders the items of one weight. It is no time, and is never shown.
  std::uint64_t score = 0;
  std::optional<std::uint64_t> measured_ns;
  const Launch* launch = nullptr;
  /// Of an item about a step after main(), which has no events.
  const Step* step = nullptr;
  /// The costliest first.
  std::vector<LibraryCost> libraries;
  /// The other launches for which it holds too.
  std::vector<std::string> also_in;
};

/// In rank order, with the trivial events last. The items point into `report`.
std::vector<Advice> advise(const Report& report, const Launch& launch);
/// For all launches, with what several share said once.
std::vector<Advice> advise(const Report& report);

/// Only the items about heavy or slow events or steps, in the same order.
std::vector<Advice> heaviest_events(const Launch& launch);

/// "With the Info.plist key Tracks set to NO, it does without: file."
std::string describe(const OffSwitch& setting);

/// "3.2 ms", "410 us".
std::string format_time(std::uint64_t ns);

}  // namespace premain::advice
