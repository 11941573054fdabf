#include "cli/saved_files.hpp"

#include "core/text.hpp"
#include "files/identify.hpp"
#include "pipeline/read_launches.hpp"

namespace premain::cli {
namespace {

Report report_of(const std::filesystem::path& input, const Options& options, code::Detail detail,
                 bool* are_sdks) {
  const std::string head = files::Node::on_disk(input).head();
  const std::string_view start = trim(without_byte_order_mark(head));
  if (!start.starts_with('{') || files::is_text_stub(Bytes(head)))
    return pipeline::read_launches(input, options, {}, are_sdks, detail);
  return parse_file(input, [&](std::string_view text) {
    if (start.starts_with("{\"baseline_version\""))
      throw Error("is a baseline, not a report; pass it to 'premain check' as --baseline");
    if (text.find("\n<<<<<<<") != std::string_view::npos)
      throw Error("has a merge conflict; save the report again");
    if (!options.profiles.empty())
      throw Error("is a saved report, and --profile needs the binaries; pass the build instead");
    Report report = from_json(text);
    if (options.launch) {
      std::erase_if(report.launches, [&](const Launch& launch) {
        const std::string wanted = lower(*options.launch);
        return lower(launch.name) != wanted &&
               !lower(launch.name).ends_with(fmt::format(" ({})", wanted));
      });
    }
    if (report.launches.empty())
      throw Error(fmt::format("has no launch '{}'", options.launch.value_or("")));
    return report;
  });
}

}  // namespace

Report analyze_or_open(const std::filesystem::path& input, const Options& options) {
  return report_of(input, options, code::Detail::to_store, nullptr);
}

// These two formats hold the whole report, which can be compared later.
Report open_to_show(const Arguments& arguments, bool* are_sdks) {
  const bool is_stored = arguments.format == "json" || arguments.format == "html";
  return report_of(arguments.operands.front(), arguments.options,
                   is_stored ? code::Detail::to_store : code::Detail::to_show, are_sdks);
}

}  // namespace premain::cli
