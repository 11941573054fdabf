#pragma once

// The file that a team commits. docs/ci.md describes it.

#include <string>
#include <string_view>

#include "premain/report.hpp"

namespace premain::audit {

std::string write_baseline(const Report& report);

/// As much of a report as a baseline keeps. Throws Error, whose message ends the sentence "FILE
/// ...".
Report read_baseline(std::string_view text);

}  // namespace premain::audit
