#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/saved_files.hpp"
#include "report/advice_report.hpp"

namespace premain::cli {
namespace {

std::string in_format(const Arguments& arguments, const Report& report) {
  if (arguments.format == "json") return report::advice_json(report);
  if (arguments.format == "markdown") return report::advice_markdown(report);
  if (arguments.format == "html") return report::html(report, std::nullopt);
  return report::advice_text(report, arguments.style);
}

int run_advise(const Arguments& arguments) {
  const Report report = analyze_or_open(arguments.operands.front(), arguments.options);
  write_report(arguments, in_format(arguments, report));
  return completeness(arguments, report);
}

}  // namespace

Command advise_command() {
  return {.name = "advise",
          .summary = "What to cut first, and how",
          .operands = {input_operand()},
          .formats = {"text", "json", "markdown", "html"},
          .examples = "  premain advise MyApp.app\n",
          .run = run_advise,
          .takes_profiles = true};
}

}  // namespace premain::cli
