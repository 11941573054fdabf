#pragma once

#include <vector>

#include "input/process.hpp"
#include "predict/event_order.hpp"
#include "premain/report.hpp"

namespace premain::audit {

/// The hazards that abort a launch: `missing-library` and `swift-category-load`. `events` has one
/// entry for each of `order.steps`.
std::vector<Finding> launch_failures(const input::Process& process, const predict::Order& order,
                                     const std::vector<Event>& events);

/// Why the launch aborts, and the mend.
std::string describe_missing(const input::Process& process, const input::MissingLibrary& library);

}  // namespace premain::audit
