#include "cli/output.hpp"

#include <fmt/format.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

#include "cli/destinations.hpp"
#include "cli/signals.hpp"
#include "core/text.hpp"
#include "report/launch_verdict.hpp"
#include "report/text/order_text.hpp"

namespace premain::cli {
namespace {

namespace fs = std::filesystem;

void log(spdlog::level::level_enum level, std::string_view message) {
  static spdlog::logger logger = [] {
    spdlog::logger made("premain", std::make_shared<spdlog::sinks::stderr_sink_st>());
    made.set_pattern("%n: %l: %v");
    return made;
  }();
  logger.log(level, printable(message));
}

bool put(std::FILE* file, std::string_view contents) {
  return std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() &&
         std::fflush(file) == 0;
}

bool put(const fs::path& path, const char* mode, std::string_view contents) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return false;
  const bool written = put(file, contents);
  return std::fclose(file) == 0 && written;
}

[[noreturn]] void fail(std::string_view name, int cause) {
  throw Error(fmt::format("{} cannot be written: {}; choose another place", name,
                          std::generic_category().message(cause)));
}

}  // namespace

void log_error(std::string_view message) { log(spdlog::level::err, message); }
void log_warning(std::string_view message) { log(spdlog::level::warn, message); }
void log_info(std::string_view message) { log(spdlog::level::info, message); }

void write_file(const fs::path& path, std::string_view contents) {
  if (path == "-") {
    if (!put(stdout, contents)) fail("standard output", errno);
    return;
  }
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error == std::errc::too_many_symbolic_link_levels) fail(path.string(), error.value());
  // Renaming over /dev/stdout or a pipe would replace it, not write to it.
  if (fs::exists(status) && (!fs::is_regular_file(status) || path.string().starts_with("/dev/"))) {
    if (!put(path, "ab", contents)) fail(path.string(), errno);
    return;
  }
  const fs::path target = destination(path);
  // A random name, so that what a killed run left behind is in no later run's way.
  std::random_device random;
  const UnfinishedFile temporary(target.parent_path() /
                                 fmt::format(".premain-{:08x}{:08x}.tmp", random(), random()));
  if (!put(temporary.path(), "wbx", contents)) fail(path.string(), errno);
  // Some file systems have no permissions to keep.
  if (fs::exists(status)) fs::permissions(temporary.path(), status.permissions(), error);
  if (std::rename(temporary.path().c_str(), target.c_str()) != 0) fail(path.string(), errno);
}

void write_report(const Arguments& arguments, std::string_view contents) {
  if (arguments.output || !is_standard_output(arguments.value("--write-baseline").value_or(""))) {
    write_file(arguments.output.value_or("-"), contents);
  } else if (!put(stderr, contents)) {
    fail("standard error", errno);
  }
}

std::vector<std::string> launch_formats() {
  return {"text", "json", "markdown", "html", "sarif", "junit", "xcode", "github"};
}

void write_launches(const Arguments& arguments, const Report& report,
                    const report::Judged& judged) {
  const std::map<std::string, decltype(&report::html)> writers{
      {"markdown", report::markdown}, {"html", report::html},
      {"sarif", report::sarif},       {"junit", report::junit},
      {"xcode", report::xcode_lines}, {"github", report::github_annotations}};
  if (const auto writer = writers.find(arguments.format); writer != writers.end()) {
    write_report(arguments, writer->second(report, judged));
  } else if (arguments.format == "json") {
    write_report(arguments, judged ? report::check_json(report, *judged) : to_json(report));
  } else {
    write_report(arguments, judged ? report::check_text(report, *judged, arguments.style)
                                   : report::order_text(report, arguments.style));
  }
}

int completeness(const Arguments& arguments, const Report& report) {
  // The reader of a terminal has just seen the crash that a missing library is.
  const bool is_on_screen = !arguments.output && isatty(STDOUT_FILENO) != 0;
  int status = exit_complete;
  for (const Launch& launch : report.launches) {
    for (const Gap& gap : is_on_screen ? report::gaps_to_show(launch) : launch.gaps) {
      if (gap.affects != Affects::order) continue;
      log_warning(fmt::format("the report of {} is incomplete: {}", launch.name, gap.message));
    }
    if (!launch.complete) status = exit_incomplete;
  }
  return status;
}

}  // namespace premain::cli
