#pragma once

#include "core/json_parsing.hpp"
#include "premain/report.hpp"

namespace premain::report {

/// What the page shows of a launch besides the report's own fields, in the words of the other
/// formats. Events go by their index.
Json launch_view(const Report& report, const Launch& launch);

}  // namespace premain::report
