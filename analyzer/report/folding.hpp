#pragma once

#include <span>
#include <string>
#include <vector>

#include "premain/report.hpp"

namespace premain::report {

/// The events in runs. Long runs of alike events, such as one macro makes, stay together; every
/// other event is a run of one.
std::vector<std::span<const Event>> fold_events(const Launch& launch);

/// What the names of a run share, as a glob: `+[RCT* load]`.
std::string name_pattern(std::span<const Event> run);

}  // namespace premain::report
