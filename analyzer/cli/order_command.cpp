#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/saved_files.hpp"
#include "report/text/sdk_table.hpp"

namespace premain::cli {
namespace {

int run_order(const Arguments& arguments) {
  bool are_sdks = false;
  const Report report = analyze_or_open(arguments.operands.front(), arguments.options, &are_sdks);
  if (are_sdks && arguments.format == "text" &&
      (!arguments.options.launch || report.launches.size() > 1)) {
    write_report(arguments, report::sdk_table_text(report, arguments.style));
  } else {
    write_launches(arguments, report, std::nullopt);
  }
  return completeness(arguments, report);
}

}  // namespace

Command order_command() {
  return {.name = "order",
          .summary = "What runs before main(), in order",
          .operands = {input_operand()},
          .formats = launch_formats(),
          .examples =
              "  premain MyApp.app\n"
              "  premain MyApp.app --after-main\n"
              "  premain Pods/\n"
              "  premain MyApp.ipa --dsym MyApp.app.dSYM --format html -o launch.html\n"
              "  premain order Vendor.framework --arch x86_64 --format json -o launch.json\n",
          .run = run_order,
          .takes_profiles = true};
}

}  // namespace premain::cli
