#pragma once

// Reports go to stdout or a file; everything else goes to stderr.

#include <filesystem>
#include <string_view>

#include "cli/command.hpp"
#include "report/formats.hpp"

namespace premain::cli {

void log_error(std::string_view message);
void log_warning(std::string_view message);
void log_info(std::string_view message);

/// Replaces the file in one step, so that a failure leaves what was there. "-" is stdout. Throws
/// Error.
void write_file(const std::filesystem::path& path, std::string_view contents);

/// To --output, or else to stdout; to stderr if a baseline has taken that.
void write_report(const Arguments& arguments, std::string_view contents);

/// The formats of `order` and `check`, and a report in the chosen one.
std::vector<std::string> launch_formats();
void write_launches(const Arguments& arguments, const Report& report, const report::Judged& judged);

/// Logs why the report may be short of events, and returns status 3 if it may, else 0.
int completeness(const Arguments& arguments, const Report& report);

}  // namespace premain::cli
