#pragma once

#include <filesystem>
#include <functional>

#include "input/process.hpp"
#include "predict/event_order.hpp"
#include "premain/premain.hpp"

namespace premain::pipeline {

/// Sees a launch together with what it was worked out from. `order` has one step for each of
/// `launch.events`, and no turns if the launch is not ordered.
using InspectLaunch =
    std::function<void(const input::Process&, const predict::Order&, const Launch&)>;

/// Reads the launches that `options` selects, one at a time. With `inspect`, only the first is
/// read.
Report read_launches(const std::filesystem::path& input, const Options& options,
                     const InspectLaunch& inspect = {});

}  // namespace premain::pipeline
