// A suite for each launch, and a case for each finding and gap.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "core/text.hpp"
#include "model/rules.hpp"
#include "report/compare_words.hpp"
#include "report/launch_verdict.hpp"
#include "report/words.hpp"

namespace premain::report {
namespace {

// XML cannot hold most control characters, even as references.
void set(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name).set_value(printable(value).c_str());
}

pugi::xml_node add_case(pugi::xml_node suite, const Launch& launch, std::string_view name) {
  const pugi::xml_node test = suite.append_child("testcase");
  set(test, "classname", launch.name);
  set(test, "name", name);
  return test;
}

// GitLab keeps only the first case of a name.
void add_finding(pugi::xml_node suite, const Annotation& annotation,
                 std::map<std::string, std::size_t>& uses_of_names) {
  std::string name = fmt::format("{}: {:.200}", annotation.rule, annotation.identity);
  if (const std::size_t uses = ++uses_of_names[name]; uses > 1) name += fmt::format(" ({})", uses);
  pugi::xml_node test = add_case(suite, *annotation.launch, name);
  const bool fails = annotation.severity == Severity::error;
  const char* failure = annotation.is_gap ? "error" : "failure";
  const pugi::xml_node detail = test.append_child(fails ? failure : "system-out");
  if (fails) set(detail, "type", annotation.rule);
  if (fails) set(detail, "message", annotation.message);
  detail.text().set(printable(annotation.message).c_str());
}

void count_cases(pugi::xml_node node) {
  set(node, "tests", std::to_string(node.select_nodes(".//testcase").size()));
  set(node, "failures", std::to_string(node.select_nodes(".//failure").size()));
  set(node, "errors", std::to_string(node.select_nodes(".//error").size()));
}

}  // namespace

std::string junit(const Report& report, const Judged& judged) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  set(suites, "name", "premain");
  const std::vector<Annotation> all = annotations(report, judged);
  std::vector<const Launch*> launches;
  launches.reserve(report.launches.size());
  for (const Launch& launch : report.launches) launches.push_back(&launch);
  std::ranges::stable_partition(launches, [](const Launch* launch) {
    return std::ranges::any_of(launch->findings, is_crash);
  });
  for (const Launch* launch : launches) {
    const pugi::xml_node suite = suites.append_child("testsuite");
    std::map<std::string, std::size_t> uses_of_names;
    const auto add_findings = [&](bool crashes) {
      for (const Annotation& annotation : all) {
        if (annotation.launch == launch && annotation.is_crash == crashes)
          add_finding(suite, annotation, uses_of_names);
      }
    };
    set(suite, "name", launch_title(*launch));
    add_findings(true);
    add_case(suite, *launch, "launch analysed")
        .append_child("system-out")
        .text()
        .set(
            printable(trim(fmt::format("{}. {}", launch_summary(*launch), unchecked_line(*launch))))
                .c_str());
    add_findings(false);
    count_cases(suite);
  }
  count_cases(suites);
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace premain::report
