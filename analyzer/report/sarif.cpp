// SARIF 2.1.0, with all that GitHub's code scanning requires of it.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "core/text.hpp"
#include "model/placement.hpp"
#include "model/rules.hpp"
#include "premain/premain.hpp"
#include "report/compare_words.hpp"
#include "report/json/documents.hpp"
#include "report/words.hpp"

namespace premain::report {
namespace {

// Code scanning drops the others.
constexpr std::size_t most_results = 5000;

std::string uri_of(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char letter : path) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool plain =
        byte < 0x80 && (std::isalnum(byte) != 0 ||
                        std::string_view("/-._~").find(letter) != std::string_view::npos);
    uri += plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

// `[text](target)` in a message is a link.
Json message_of(const Annotation& annotation) {
  return {{"text", replace_all(printable(annotation.message), "](", "] (")}};
}

std::string path_of_image(const Annotation& annotation) {
  const Launch& launch = *annotation.launch;
  const auto image = annotation.image
                         ? std::ranges::find(launch.images, *annotation.image, &Image::name)
                         : std::ranges::find_if(launch.images, is_main);
  if (image != launch.images.end()) return image->path;
  const std::string name = annotation.image.value_or(launch.name);
  const auto embedded = std::ranges::find(launch.not_run, name, &NotRun::name);
  return embedded != launch.not_run.end() ? embedded->path : name;
}

// Code scanning needs a file and a line for every result, so without a source the binary stands in.
Json location_of(const Annotation& annotation) {
  const Event* event = annotation.event;
  const std::string path = path_of_image(annotation);
  const std::uint32_t line = event != nullptr ? std::max(event->owner.line.value_or(1), 1U) : 1;
  return {{"physicalLocation",
           {{"artifactLocation",
             {{"uri", uri_of(event != nullptr ? event->owner.file.value_or(path) : path)}}},
            {"region",
             {{"startLine", line}, {"startColumn", 1}, {"endLine", line}, {"endColumn", 1}}}}}};
}

Json descriptor(const std::string& id, Severity level, std::string_view description,
                std::string_view fix) {
  return {{"id", id},
          {"shortDescription", {{"text", description}}},
          {"fullDescription", {{"text", fmt::format("{} {}", description, fix)}}},
          {"help", {{"text", fix}}},
          {"defaultConfiguration", {{"level", name_of(level)}}}};
}

Json descriptor_of(const Annotation& annotation) {
  if (const auto rule = id_named(rule_table, annotation.rule)) {
    const RuleRow& row = row_of(*rule);
    return descriptor(annotation.rule, row.severity, row.description, row.fix);
  }
  if (!annotation.is_gap) {
    return descriptor(annotation.rule, annotation.severity, "A rule of a later release of premain.",
                      "Open the saved report with the release that wrote it.");
  }
  return descriptor(
      annotation.rule, annotation.severity,
      annotation.severity == Severity::error
          ? "Part of the build could not be read, so launch work may be missing."
          : "Some names, owners or effects could not be read. The list of events is complete.",
      "The message names the part and the cause. Fix that, and run premain again.");
}

// FNV-1a: the same on every machine and in every release.
std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return hash;
}

}  // namespace

std::string sarif(const Report& report, const Judged& judged) {
  Json results = Json::array();
  Json rules = Json::array();
  std::set<std::string> seen;
  std::map<std::uint64_t, std::size_t> repeats;
  std::vector<Annotation> all = annotations(report, judged);
  keep_the_worst(all, most_results, "code scanning");
  for (const Annotation& annotation : all) {
    if (seen.insert(annotation.rule).second) rules.push_back(descriptor_of(annotation));
    const std::string identity =
        fmt::format("{}: {}", annotation.launch->name, annotation.identity);
    // Code scanning follows an alert by this key alone. A hash of the line's text, which is what
    // the name means, would be one for all the findings that have no source.
    const std::uint64_t hash = stable_hash(annotation.rule + " " + identity);
    results.push_back(
        {{"ruleId", annotation.rule},
         {"level", name_of(annotation.severity)},
         {"message", message_of(annotation)},
         {"locations", Json::array({location_of(annotation)})},
         {"partialFingerprints",
          {{"primaryLocationLineHash", fmt::format("{:016x}:{}", hash, ++repeats[hash])},
           {"premain/v1", identity}}}});
  }
  // Code scanning drops a run that did not succeed. What could not be read is among the results.
  const Json run{
      {"tool", {{"driver", {{"name", "premain"}, {"version", version()}, {"rules", rules}}}}},
      {"invocations", Json::array({{{"executionSuccessful", true}}})},
      {"results", results}};
  return json_text({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Json::array({run})}});
}

}  // namespace premain::report
