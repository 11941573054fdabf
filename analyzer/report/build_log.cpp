// The lines that Xcode and GitHub Actions pick out of a build's log.

#include <fmt/format.h>

#include "core/text.hpp"
#include "report/compare_words.hpp"
#include "report/launch_verdict.hpp"
#include "report/words.hpp"

namespace premain::report {
namespace {

std::string message_of(const Report& report, const Annotation& annotation) {
  return printable(report.launches.size() > 1
                       ? fmt::format("{}: {}", annotation.launch->name, annotation.message)
                       : annotation.message);
}

const Owner* source_of(const Annotation& annotation) {
  return annotation.event != nullptr && annotation.event->owner.file ? &annotation.event->owner
                                                                     : nullptr;
}

std::string last_line(const Report& report, const Judged& judged) {
  const std::string line =
      judged ? verdict_line(report, *judged)
             : crash_line(report).value_or(fmt::format("{}. {}", no_crash_words(report),
                                                       launch_summary(report.launches.front())));
  return printable("premain: " + line);
}

std::string github_data(std::string_view text) { return replace_all(text, "%", "%25"); }

std::string github_property(std::string_view text) {
  return replace_all(replace_all(github_data(printable(text)), ":", "%3A"), ",", "%2C");
}

std::vector<Annotation> as_many_as_github_shows(const std::vector<Annotation>& all) {
  constexpr std::size_t most_of_a_level = 10;
  std::vector<Annotation> shown;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    std::vector<Annotation> level = all;
    std::erase_if(level, [&](const Annotation& each) { return each.severity != severity; });
    keep_the_worst(level, most_of_a_level, "a step");
    shown.insert(shown.end(), level.begin(), level.end());
  }
  return shown;
}

}  // namespace

std::string xcode_lines(const Report& report, const Judged& judged) {
  // Xcode takes the first colon for the end of the path, and looks for "error: " anywhere.
  const auto defused = [](std::string text) {
    for (const std::string_view word : {"error:", "warning:", "note:"}) {
      text = replace_all(text, word, replace_all(word, ":", "\\x3a"));
    }
    return text;
  };
  std::string text;
  for (const Annotation& annotation : annotations(report, judged)) {
    std::string place;
    if (const Owner* owner = source_of(annotation)) {
      place = fmt::format("{}:{}: ", replace_all(printable(owner->file.value_or("")), ":", "\\x3a"),
                          owner->line.value_or(1));
    }
    // Xcode passes over a line that has a quote before its severity.
    const bool leads = place.find_first_of("'\"") == std::string::npos;
    text += fmt::format("{}{}: {}{} [{}]\n", leads ? place : "", name_of(annotation.severity),
                        leads ? "" : place, defused(message_of(report, annotation)),
                        defused(printable(annotation.rule)));
  }
  return text + defused(last_line(report, judged)) + "\n";
}

std::string github_annotations(const Report& report, const Judged& judged) {
  std::string text;
  for (const Annotation& annotation : as_many_as_github_shows(annotations(report, judged))) {
    std::string properties;
    if (const Owner* owner = source_of(annotation)) {
      properties = fmt::format("file={},line={},", github_property(owner->file.value_or("")),
                               owner->line.value_or(1));
    }
    text += fmt::format(
        "::{} {}title={}::{}\n",
        annotation.severity == Severity::note ? "notice" : name_of(annotation.severity), properties,
        github_property("premain " + annotation.rule), github_data(message_of(report, annotation)));
  }
  // The runner also takes `##[command]`, anywhere in a line.
  return text + replace_all(last_line(report, judged), "##[", "## [") + "\n";
}

}  // namespace premain::report
