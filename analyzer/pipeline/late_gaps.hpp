#pragma once

#include <string>
#include <vector>

#include "dyld/process.hpp"
#include "predict/event_order.hpp"
#include "premain/report.hpp"

namespace premain::pipeline {

/// What keeps some of an image's code from being read rightly.
struct CodeObstacle {
  ImageId image = 0;
  /// Ends the sentence "IMAGE ...".
  std::string what;
};

std::vector<CodeObstacle> find_code_obstacles(const dyld::Process& process,
                                              const predict::Order& order);

/// Adds the gaps in what is read only on demand, and so is known once `launch` is described.
/// Throws Error if a file has changed meanwhile.
void add_late_gaps(const dyld::Process& process, const std::vector<CodeObstacle>& obstacles,
                   Launch& launch);

}  // namespace premain::pipeline
