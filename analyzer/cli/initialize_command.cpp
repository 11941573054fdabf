#include "cli/command.hpp"
#include "cli/output.hpp"
#include "report/answers.hpp"

namespace premain::cli {
namespace {

int run_initialize(const Arguments& arguments) {
  const std::vector<std::string>& words = arguments.operands;
  const auto answer =
      explain::first_messages(words.front(), arguments.options, {words.begin() + 1, words.end()});
  write_report(arguments, arguments.format == "json"
                              ? report::initialize_json(answer)
                              : report::initialize_text(answer, arguments.style));
  return completeness(arguments, answer.report);
}

}  // namespace

Command initialize_command() {
  return {
      .name = "initialize",
      .summary = "The +initialize calls if these classes get their first messages in this order",
      .operands = {input_operand(),
                   {"CLASS", "One or more classes", Positional::Count::one_or_more}},
      .formats = {"text", "json"},
      .examples = "  premain initialize MyApp.app Student Teacher\n",
      .run = run_initialize,
      .takes_after_main = false};
}

}  // namespace premain::cli
