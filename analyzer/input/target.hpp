#pragma once

// A path, whatever it holds, becomes the binaries that each start a launch.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "input/node.hpp"

namespace premain::input {

struct Target {
  std::string name;
  /// None if a bundle has lost its binary; `problem` then ends the sentence "BUNDLE ...".
  std::optional<Node> binary;
  std::string problem;
  std::optional<Node> bundle;
  /// The folder that the report's paths start from.
  Node base;
};

struct Targets {
  std::vector<Target> list;
  std::vector<std::string> notes;
};

/// Throws Error. Except for a path that does not exist, the message ends the sentence "INPUT ...".
Targets find_targets(const Node& input);

}  // namespace premain::input
