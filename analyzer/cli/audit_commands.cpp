#include "cli/command.hpp"

namespace premain::cli {

std::vector<Command> audit_commands() { return {}; }

}  // namespace premain::cli
