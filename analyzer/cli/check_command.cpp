#include <algorithm>
#include <cctype>

#include "cli/command.hpp"
#include "cli/destinations.hpp"
#include "cli/output.hpp"
#include "cli/saved_files.hpp"
#include "core/text.hpp"
#include "report/compare_words.hpp"
#include "report/launch_verdict.hpp"
#include "stored/baseline_file.hpp"
#include "stored/config_file.hpp"

namespace premain::cli {
namespace {

std::vector<std::string> configs_here() {
  namespace fs = std::filesystem;
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator at(".", error); !error && at != fs::directory_iterator();
       at.increment(error)) {
    if (is_config_name(at->path().filename().string()))
      names.push_back(at->path().filename().string());
  }
  std::ranges::sort(names);
  if (!error) return names;
  // The listing is only for other letter cases. A folder that refuses it may still be entered.
  names.clear();
  for (const char* name : {".premain.yaml", ".premain.yml"}) {
    const fs::file_status status = fs::symlink_status(name, error);
    if (!fs::status_known(status)) {
      throw Error(
          fmt::format("the working folder cannot be searched for .premain.yml: {}; run from "
                      "another, or name a config with --config",
                      error.message()));
    }
    if (fs::exists(status)) names.emplace_back(name);
  }
  return names;
}

std::optional<std::string> find_config(const Arguments& arguments) {
  if (auto named = arguments.value("--config")) return named;
  const std::vector<std::string> names = configs_here();
  if (names.size() > 1) {
    throw Error(fmt::format("both {} and {} are here; keep one, or name one with --config",
                            names[0], names[1]));
  }
  return names.empty() ? std::nullopt : std::optional(names.front());
}

std::string shell_word(const std::string& word) {
  const auto is_safe = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("+,-./:=@_").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  return !word.empty() && std::ranges::all_of(word, is_safe)
             ? word
             : "'" + replace_all(word, "'", R"('\'')") + "'";
}

// With each option that changes what a baseline holds.
std::string rewrite_command(const Arguments& arguments, const std::string& baseline) {
  const Options& options = arguments.options;
  std::string command = "premain check " + shell_word(arguments.operands.front());
  const auto add = [&](std::string_view option, const std::string& value) {
    command += fmt::format(" {} {}", option, shell_word(value));
  };
  if (options.arch) add("--arch", *options.arch);
  if (options.launch) add("--launch", *options.launch);
  for (const auto& path : options.roots) add("--root", path.string());
  for (const auto& path : options.inserted) add("--insert", path.string());
  for (const auto& path : options.dsyms) add("--dsym", path.string());
  for (const auto& path : options.link_maps) add("--link-map", path.string());
  if (options.no_calls) command += " --no-calls";
  if (options.after_main) command += " --after-main";
  add("--write-baseline", baseline);
  return command;
}

gate::Gate read_gate(const Arguments& arguments) {
  gate::Gate rules{.strict = arguments.value("--strict").has_value(),
                   .partial = arguments.options.launch || arguments.options.arch};
  if (const auto baseline = arguments.value("--baseline")) {
    std::error_code other_cause;  // Reading it then names that.
    if (!std::filesystem::exists(*baseline, other_cause) && !other_cause)
      throw Error(
          fmt::format("{} does not exist; record it first with --write-baseline", *baseline));
    rules.baseline = parse_file(*baseline, stored::read_baseline);
    rules.rewrite_command = rewrite_command(arguments, *baseline);
  }
  if (const auto config = find_config(arguments))
    rules.policy = parse_file(*config, stored::read_policy);
  return rules;
}

int run_check(const Arguments& arguments) {
  const gate::Gate rules = read_gate(arguments);
  Options options = arguments.options;
  options.after_main = options.after_main || rules.policy.after_main;
  Report analysed = analyze_or_open(arguments.operands.front(), options);
  const bool complete = completeness(arguments, analysed) == exit_complete;
  const std::optional<std::string> path = arguments.value("--write-baseline");
  const std::string baseline = path ? stored::write_baseline(compare::take_snapshot(analysed)) : "";
  const auto [report, judgement] = gate::judge(rules, std::move(analysed));
  if (path && report::crash_line(report)) {
    log_warning(fmt::format("{} was not written: fix the crash first", *path));
  } else if (path && !complete) {
    log_warning(fmt::format("{} was not written: a baseline needs a complete analysis", *path));
  } else if (path) {
    write_file(*path, baseline);
    if (*path != "-") log_info(fmt::format("wrote the baseline {}", *path));
  }
  write_launches(arguments, report, judgement);
  if (judgement.verdict == gate::Verdict::pass) return exit_complete;
  if (arguments.output || (complete && judgement.verdict == gate::Verdict::incomplete))
    log_warning(report::verdict_line(report, judgement));
  return judgement.verdict == gate::Verdict::fail ? exit_violation : exit_incomplete;
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Fail on a crash at launch, new launch work or a violation of .premain.yml",
          .operands = {input_operand()},
          .own_options = {{"--baseline", "FILE",
                           "Fail on events, libraries, effects and hazards that are not in it"},
                          {"--write-baseline", "FILE",
                           "Record this build as the baseline; - is standard output"},
                          {"--config", "FILE", "The policy, in place of ./.premain.yml"},
                          {"--strict", "", "Fail on warnings too"}},
          .formats = launch_formats(),
          .examples =
              "  premain check MyApp.app --write-baseline premain.baseline\n"
              "  premain check MyApp.app --baseline premain.baseline --format github\n",
          .run = run_check};
}

}  // namespace premain::cli
