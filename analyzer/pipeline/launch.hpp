#pragma once

#include <vector>

#include "input/process.hpp"
#include "input/target.hpp"
#include "predict/event_order.hpp"
#include "premain/report.hpp"

namespace premain::pipeline {

/// Names and audits the events of a process.
Launch describe_launch(const input::Target& target, const input::Process& process,
                       const predict::Order& order);

}  // namespace premain::pipeline
