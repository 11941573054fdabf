#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/saved_files.hpp"
#include "core/text.hpp"
#include "pipeline/read_launches.hpp"
#include "verify/recorded_order.hpp"

namespace premain::cli {
namespace {

int run_verify(const Arguments& arguments) {
  const std::string& trace = arguments.operands[1];
  std::optional<profile::Export> table;
  std::string log;
  parse_file(trace, [&](std::string_view text) {
    const std::string_view start = trim(without_byte_order_mark(text).substr(0, 256));
    if (start.starts_with("<?xml") || start.starts_with("<trace-")) {
      table = profile::read_export(text);
    } else {
      // A log that was pasted from a chat or a web page has no-break spaces.
      log = replace_all(text, "\xc2\xa0", " ");
    }
  });
  const Options& options = arguments.options;
  std::optional<verify::Verification> result;
  std::string misfit;
  const Report report = pipeline::read_launches(
      arguments.operands[0], options, [&](const pipeline::LaunchContext& context) {
        if (!context.launch.ordered)
          throw Error("is not linked yet, so it has no order; pass the app that was launched");
        if (!table) {
          result = verify::verify(context.process.program, context.launch, log);
          return;
        }
        try {
          result = verify::verify_intervals(
              {context.target, context.process, context.launch, options.launch.has_value()},
              *table);
        } catch (const Error& problem) {
          misfit = problem.what();
        }
      });
  const Launch& launch = report.launches.front();
  if (!misfit.empty()) throw Error(fmt::format("{} {}", trace, misfit));
  if (!result) {
    throw Error(
        fmt::format("{} holds no +load or initializer of {}; record one by launching it with "
                    "OBJC_PRINT_LOAD_METHODS=YES and DYLD_PRINT_INITIALIZERS=1, and saving stderr",
                    trace, launch.name));
  }
  write_report(arguments, arguments.format == "json"
                              ? report::verify_json(launch, *result)
                              : report::verify_text(launch, *result, arguments.style));
  const int status = completeness(arguments, report);
  return result->difference ? exit_violation : status;
}

}  // namespace

Command verify_command() {
  return {.name = "verify",
          .summary = "The prediction against a log from a real launch",
          .operands = {input_operand(),
                       {"TRACE",
                        "A log made with OBJC_PRINT_LOAD_METHODS=YES and "
                        "DYLD_PRINT_INITIALIZERS=1, or xctrace's table dyld-activity-interval"}},
          .formats = {"text", "json"},
          .examples = "  premain verify MyApp.app launch.log\n",
          .run = run_verify,
          .takes_after_main = false};
}

}  // namespace premain::cli
