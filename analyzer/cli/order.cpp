#include "cli/command.hpp"
#include "cli/output.hpp"
#include "report/text.hpp"

namespace premain::cli {
namespace {

int run(const Arguments& arguments) {
  const Report report = analyze(arguments.operands.front(), arguments.options);
  write_report(arguments, arguments.format == "json" ? to_json(report)
                                                     : report::order_text(report, arguments.style));
  return completeness(report);
}

}  // namespace

Command order_command() {
  return {.name = "order",
          .summary = "What runs before main(), in order",
          .operands = {input_operand()},
          .formats = {"text", "json"},
          .examples =
              "  premain MyApp.app\n"
              "  premain order Vendor.framework --arch x86_64 --format json -o launch.json\n",
          .run = run};
}

}  // namespace premain::cli
