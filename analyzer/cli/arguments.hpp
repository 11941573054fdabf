#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace premain::cli {

struct Invocation {
  /// None if the answer is `text`: the help or the version.
  std::optional<Command> command;
  Arguments arguments;
  std::string text;
};

/// `words` excludes the program's name. Throws Error for wrong usage.
Invocation parse_arguments(std::vector<std::string> words, const std::vector<Command>& commands);

}  // namespace premain::cli
