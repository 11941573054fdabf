#pragma once

#include <vector>

#include "input/process.hpp"
#include "input/target.hpp"
#include "predict/event_order.hpp"
#include "premain/report.hpp"

namespace premain::pipeline {

/// The libraries that are loaded or embedded but take no turn, and the +loads that are dropped.
std::vector<NotRun> find_not_run(const input::Target& target, const input::Process& process,
                                 const predict::Order& order);

}  // namespace premain::pipeline
