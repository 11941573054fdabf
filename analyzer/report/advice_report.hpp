#pragma once

// The output of `advise`.

#include <string>
#include <vector>

#include "advice/advice.hpp"
#include "report/text/terminal.hpp"

namespace premain::report {

std::string advice_text(const Report& report, const TextStyle& style);
std::string advice_json(const Report& report);
std::string advice_markdown(const Report& report);

/// What goes before all advice, if a launch would crash.
std::optional<std::string> crash_caveat(const Report& report);
/// What must be said before any advice: that it is a debug build, or was not read whole.
std::vector<std::string> advice_caveats(const Report& report);
/// "heavy", "heavy, conditional" or "3.2 ms".
std::string standing_of(const advice::Advice& item);

}  // namespace premain::report
