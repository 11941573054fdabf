#pragma once

// The sources of advice. Each takes the events that it speaks of out of those that are left, so an
// event is in one item.

#include <functional>
#include <string>
#include <vector>

#include "advice/advice.hpp"
#include "advice/build.hpp"

namespace premain::advice {

using Events = std::vector<const Event*>;
using Items = std::vector<Advice>;

/// A measured time from which an event is worth an item, whatever its code looks like.
constexpr std::uint64_t notable_ns = 250'000;
/// Each event costs a page fault, whatever it does.
constexpr std::size_t enough_to_add_up = 20;

void advise_on_shims(const Build& build, Events& left, Items& out);
void advise_on_heavy_events(const Build& build, Events& left, Items& out);
void advise_on_steps(const Build& build, Items& out);
void advise_on_off_switches(const Build& build, Events& left, Items& out);
/// Returns the fixes for the lone trivial events that it left.
std::vector<std::string> advise_on_idioms(const Build& build, Events& left, Items& out);
void advise_on_alike_events(const Build& build, Events& left, Items& out);
void advise_on_the_rest(const Build& build, Events& left,
                        const std::vector<std::string>& trivial_fixes, Items& out);
void advise_on_libraries(const Report& report, const Build& build, Items& out);
void advise_on_slow_loads(const Launch& launch, Items& out);
void advise_on_fixups(const Build& build, Items& out);

/// The setting that turns off the most of its work, of those that are safe to set; or null.
const OffSwitch* best_off_switch(const Build& build, const Event& event);
/// "If the app can do without that, set the Info.plist key Tracks to NO."
std::string how_to_set(const OffSwitch& setting);
/// The change of source that takes a whole event out of the launch. Empty unless it is of a kind
/// for which that is safe.
std::string way_to_defer(const Event& event);

/// Moves out the events that have a key, grouped by it, in launch order. An empty key leaves one.
std::vector<Events> take_groups(Events& left,
                                const std::function<std::string(const Event&)>& key_of);

/// With the owner, image, weight, score and measured time of its events.
Advice item_for(AdviceKind kind, const Events& events);

std::uint64_t score_of(const Event& event);
std::uint64_t score_of(const Effect& effect);
bool is_trivial(const Event& event);

/// "#3 +[Tracker load]".
std::string short_mention(const Event& event);
/// "#3 +[A load], #4 +[B load] and 5 more".
std::string mention_some(const Events& events);
/// "3 +loads", "2 constructors" or "5 events"; for one, its name.
std::string count_of(const Events& events);
/// A C++ name without its template arguments, its parameters and its anonymous namespace.
std::string short_name(std::string_view name);
/// What its own code calls, in words that are the same for alike events.
std::vector<std::string> calls_of(const Event& event);
/// Whether a function's name tells a person anything: not an address, nor the C++ library's.
bool is_telling(std::string_view name);
/// "Calls a and b. ", or nothing if none is telling.
std::string telling_calls(const Event& event);
/// The named globals that they construct or destroy: "a, b and 3 more".
std::string globals_of(const Events& events);
/// "12,345".
std::string with_commas(std::uint64_t number);

/// "1 fixup", "12,345 fixups".
inline std::string amount(std::uint64_t count, const std::string& what) {
  return with_commas(count) + " " + what + (count == 1 ? "" : "s");
}

}  // namespace premain::advice
