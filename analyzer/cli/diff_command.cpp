#include <algorithm>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/saved_files.hpp"

namespace premain::cli {
namespace {

std::string render(const Arguments& arguments, const compare::Diff& diff, const Report& after) {
  if (arguments.format == "json") return report::diff_json(diff, after);
  if (arguments.format == "markdown") return report::diff_markdown(diff, after);
  if (arguments.format == "html")
    return report::diff_html(diff, after, arguments.operands[0], arguments.operands[1]);
  return report::diff_text(diff, after, arguments.style);
}

int run_diff(const Arguments& arguments) {
  const Report before = analyze_or_open(arguments.operands[0], arguments.options);
  const Report after = analyze_or_open(arguments.operands[1], arguments.options);
  write_report(arguments, render(arguments, compare::diff_reports(before, after), after));
  return std::max(completeness(arguments, before), completeness(arguments, after));
}

}  // namespace

Command diff_command() {
  return {.name = "diff",
          .summary = "What changed between two builds or saved reports",
          .operands = {{"OLD", "A build, or a report saved with --format json"},
                       {"NEW", "The same, for the later build"}},
          .formats = {"text", "json", "markdown", "html"},
          .examples = "  premain diff release.json MyApp.xcarchive --format markdown\n",
          .run = run_diff};
}

}  // namespace premain::cli
