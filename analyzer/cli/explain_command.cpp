#include <cstdio>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/saved_files.hpp"
#include "core/text.hpp"
#include "files/identify.hpp"
#include "report/answers.hpp"

namespace premain::cli {
namespace {

crash::CrashReport read_report_text(std::string_view source, std::string_view text) {
  try {
    return crash::read_crash_report(text);
  } catch (const Error& problem) {
    throw Error(fmt::format("{} {}", source, problem.what()));
  }
}

// One byte more than a report may have, so that a longer stream is refused without being read.
std::string read_standard_input() {
  std::string text(crash::most_report_bytes + 1, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), stdin));
  return text;
}

// A file in the working folder can have the name of a function or an image by chance.
std::optional<crash::CrashReport> report_named(const std::string& word) {
  if (word == "-") return read_report_text("standard input", read_standard_input());
  if (trim(word).find('\n') != std::string_view::npos) return read_report_text("the text", word);
  std::error_code ignored;
  const bool is_folder = std::filesystem::is_directory(word, ignored);
  if (is_folder && has_any_extension(word, {".xccrashpoint", ".xccrashpoint/"}))
    throw Error(word + " is a folder of reports; pass one of the .crash files in it");
  if (has_extension(word, ".ips")) return parse_file(word, crash::read_crash_report);
  if (is_folder || !std::filesystem::exists(word, ignored)) return std::nullopt;
  if (std::filesystem::is_regular_file(word, ignored)) {
    const files::FileKind kind = files::identify(Bytes(files::Node::on_disk(word).head()));
    if (kind == files::FileKind::zip)
      throw Error(word + " is a zip; pass the report that is in it");
    if (kind != files::FileKind::other) return std::nullopt;
  }
  try {
    return parse_file(word, crash::read_crash_report);
  } catch (const Error&) {
    if (word.find_first_of("./") != std::string::npos) throw;
    return std::nullopt;
  }
}

explain::Explanation answer_for(const Arguments& arguments) {
  const std::vector<std::string>& words = arguments.operands;
  if (const auto report = words.size() == 2 ? report_named(words[1]) : std::nullopt)
    return explain::explain_crash(words[0], arguments.options, *report);
  try {
    return explain::explain(words[0], arguments.options, std::string(trim(words[1])),
                            words.size() > 2 ? std::optional(words[2]) : std::nullopt);
  } catch (const Error& problem) {
    // A Swift function's name can end like a file's.
    std::error_code ignored;
    if (!has_any_extension(words[1], {".ips", ".crash", ".txt"})) throw;
    if (std::filesystem::exists(words[1], ignored) && words.size() > 2)
      throw Error("explain takes one crash report at a time");
    throw Error(fmt::format("there is no file {}, and {}", words[1], problem.what()));
  }
}

int run_explain(const Arguments& arguments) {
  const explain::Explanation answer = answer_for(arguments);
  write_report(arguments, arguments.format == "json"
                              ? report::explain_json(answer)
                              : report::explain_text(answer, arguments.style));
  // The missing library that explains a crash is no flaw of the answer.
  return answer.crash || answer.has_only_findings() ? exit_complete
                                                    : completeness(arguments, answer.report);
}

}  // namespace

Command explain_command() {
  return {.name = "explain",
          .summary = "A crash report, an event or a class; why one event runs first",
          .operands = {input_operand(),
                       {"NAME",
                        "A crash report (.ips or text; - for stdin), or an event, class, function, "
                        "global, missing symbol, library, owner, address or 'Image + offset'"},
                       {"OTHER", "A second event", Positional::Count::optional}},
          .formats = {"text", "json"},
          .examples =
              "  premain explain MyApp.xcarchive MyApp.ips\n"
              "  premain explain MyApp.app '+[Tracker load]'\n"
              "  premain explain MyApp.app 'Analytics + 16675'\n"
              "  premain explain MyApp.app 4 7\n",
          .run = run_explain,
          .takes_profiles = true};
}

}  // namespace premain::cli
