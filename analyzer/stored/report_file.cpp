#include "stored/report_file.hpp"

#include <fmt/format.h>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "premain/premain.hpp"
#include "stored/migration.hpp"
#include "stored/report_fields.hpp"

namespace premain::stored {
namespace {

constexpr unsigned schema_version = 1;

struct Tool {
  std::string name;
  std::string version;
};

struct DocumentHeader {
  std::uint64_t schema_version = 0;
  Tool tool;
};

void fields(Is<Tool> auto& tool, auto& field) {
  field.optional("name", tool.name);
  field.optional("version", tool.version);
}

void fields(Is<DocumentHeader> auto& header, auto& field) {
  field.required("schema_version", header.schema_version);
  field.optional("tool", header.tool);
}

Report read_report(const Json& document) {
  const auto header = FieldReader::read<DocumentHeader>(document);
  if (header.schema_version != schema_version) {
    throw Error(
        fmt::format("is a report of version {}, which this release does not know; upgrade premain",
                    header.schema_version));
  }
  auto report = FieldReader::read<Report>(document);
  if (report.launches.empty() || report.launches.size() > limits::launches)
    throw Error(fmt::format("is a report of {} launches; save it again", report.launches.size()));
  migrate(report, header.tool.version);
  return report;
}

}  // namespace

Json json_document() {
  return FieldWriter<false>::write(
      DocumentHeader{schema_version, {"premain", std::string(version())}});
}

Json report_json(const Report& report) {
  Json document = json_document();
  Json body = FieldWriter<false>::write(report);
  for (const auto& field : body.items()) document[field.key()] = std::move(field.value());
  return document;
}

Json event_json(const Event& event) { return FieldWriter<false>::write(event); }
Json steps_json(const std::vector<Step>& steps) { return FieldWriter<false>::write(steps); }

Json findings_json(const std::vector<Finding>& findings) {
  return FieldWriter<false>::write(findings);
}

Json gaps_json(const std::vector<Gap>& gaps) { return FieldWriter<false>::write(gaps); }

// In ASCII, so that no control code or direction override in a name reaches a terminal.
std::string json_text(const Json& document) {
  return document.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace premain::stored

namespace premain {

std::string to_json(const Report& report) { return stored::json_text(stored::report_json(report)); }

Report from_json(std::string_view text) {
  try {
    return stored::read_report(parse_json(text));
  } catch (const Json::exception& problem) {
    const std::string_view cause = problem.what();
    throw Error(fmt::format(
        "is not a whole premain report ({:.120}); save one with 'premain INPUT --format json'",
        trim(cause.substr(cause.find(']') + 1))));
  }
}

}  // namespace premain
