#include "cli/command.hpp"

namespace premain::cli {

Operand input_operand() {
  return {"INPUT",
          "An .app, .ipa, .xcarchive, .framework or .xcframework, a zip of one, or a binary"};
}

std::vector<Command> all_commands() {
  std::vector<Command> commands{order_command()};
  for (Command& command : audit_commands()) commands.push_back(std::move(command));
  return commands;
}

}  // namespace premain::cli
