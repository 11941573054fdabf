#include "cli/command.hpp"

namespace premain::cli {

Operand input_operand() { return {"INPUT", "An .app, a .framework or a Mach-O binary"}; }

std::vector<Command> all_commands() { return {order_command()}; }

}  // namespace premain::cli
