#pragma once

// The wording of what an event does. Nothing here is escaped.

#include <string>
#include <vector>

#include "premain/report.hpp"

namespace premain::report {

/// "may trigger +[Config initialize] for Settings".
std::string describe(const Initialize& call);
/// "file: fopen".
std::string describe(const Effect& effect);
/// "swizzles -[A b] with -[A my_b]".
std::string describe(const Swizzle& swizzle, const Event& event);
/// "opens Plugin", "may open Plugin, which can change the order from here on".
std::string describe(const Opening& opening);
/// "constructs kBanner", "destroys cacheLock at exit".
std::string describe(const Global& global);
/// "light work: 120 instructions, 3 system calls and 1 allocation".
std::string describe(const Work& work);
/// "may do more: a call goes to a function that is not known (Kit at 0x4f10)".
std::string describe(const Loss& loss);

/// Each tag once, in the first list that it belongs to.
struct TagLists {
  std::vector<std::string> certain;
  std::vector<std::string> likely;
  std::vector<std::string> unlikely;
  std::vector<std::string> deferred;
};
TagLists tag_lists(const std::vector<const Effect*>& effects);
TagLists tag_lists(const Event& event);

/// "file; likely: thread; unlikely: lock".
std::string effect_tags(const TagLists& tags);
/// The same, with "; deferred: ui".
std::string all_effect_tags(const TagLists& tags);

/// One for each exchange, under the method that it hooks.
std::vector<const Swizzle*> hooked_methods(const Event& event);

/// Its `opens`; or, where none are recorded and it calls dlopen, one of an unknown path.
std::vector<Opening> openings_of(const Event& event);
bool can_change_the_order(const Opening& opening);

/// "heavy" or "3.2 ms", then its tags: "heavy: file; likely: lock". Empty if its code was not read.
std::string cost_of(const Event& event);

/// `uses "a" and "b"`; empty unless the event has no name to tell what it is.
std::string telling_strings(const Event& event);

/// Why it may do more, in a line; empty if its reading is complete.
std::string shortfall(const Event& event);

}  // namespace premain::report
