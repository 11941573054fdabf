#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "input/process.hpp"
#include "predict/event_order.hpp"
#include "premain/premain.hpp"

namespace premain::pipeline {

/// One launch with its events ordered and named, and what that was worked out from.
struct Prediction {
  /// Has no images if the launch could not be read at all; `launch.gaps` then says why.
  input::Process process;
  /// Has one step for each of `launch.events`, and no turns if the launch is not ordered.
  predict::Order order;
  Launch launch;
};

/// Returns false to leave the remaining launches unread.
using VisitLaunch = std::function<bool(Prediction&)>;

/// Reads the launches that `options` selects, one at a time, and returns the report's notes. At
/// least one is visited, or else this throws Error.
std::vector<std::string> for_each_launch(const std::filesystem::path& input, const Options& options,
                                         const VisitLaunch& visit);

}  // namespace premain::pipeline
