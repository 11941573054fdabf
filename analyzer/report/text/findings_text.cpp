#include <fmt/format.h>

#include <array>
#include <map>

#include "model/rules.hpp"
#include "report/compare_words.hpp"
#include "report/launch_verdict.hpp"
#include "report/text/order_text.hpp"
#include "report/words.hpp"

namespace premain::report {

void write_findings(Page& page, std::string title, const std::vector<Finding>& findings,
                    const TextStyle& style) {
  if (findings.empty()) return;
  constexpr std::size_t most_of_a_rule = 5;
  if (!title.empty()) page.heading(std::move(title));
  std::map<std::string, std::size_t> seen;
  std::optional<std::string> command;
  for (const Finding& finding : findings) {
    constexpr std::array inks{Ink::dim, Ink::yellow, Ink::red};
    if (++seen[finding.rule] > most_of_a_rule && !style.verbose) continue;
    page.line({{is_crash(finding) ? "crash" : std::string(name_of(finding.severity)),
                inks.at(static_cast<std::size_t>(finding.severity))},
               {finding.rule, Ink::bold},
               {finding.only_on ? "on " + *finding.only_on : "", Ink::red}},
              2);
    page.paragraph({finding.message}, 4);
    const bool said = finding.accept_command && finding.accept_command == command;
    if (finding.accept_command && !said) {
      command = finding.accept_command;
      page.line({{"To accept it, run:", Ink::dim}}, 4);
      page.code(*command, " \\", 6);
    }
    if (said) {
      page.line(
          {{finding.allow_entry
                ? "To accept it, run the command above, or add this to the config, under allow:"
                : "To accept it, run the command above.",
            Ink::dim}},
          4);
    } else if (finding.allow_entry) {
      page.line({{std::string(allow_lead_in(finding)), Ink::dim}}, 4);
    }
    if (finding.allow_entry) page.code(*finding.allow_entry, "", 6);
  }
  for (const auto& [rule, count] : seen) {
    if (count <= most_of_a_rule || style.verbose) continue;
    page.line({{fmt::format("and {} more of {} (-v lists them)", count - most_of_a_rule, rule),
                Ink::dim}},
              2);
  }
}

void write_unchecked(Page& page, const Launch& launch) {
  if (const std::string line = unchecked_line(launch); !line.empty())
    page.paragraph({line, Ink::dim}, 2);
}

void write_crashes(Page& page, const Report& report, const TextStyle& style) {
  for (const Launch& launch : report.launches) {
    write_findings(page, report.launches.size() > 1 ? launch_title(launch) : "",
                   only_crashes(launch.findings), style);
  }
}

void lead_with_verdict(Page& page, const Report& report, const TextStyle& style) {
  const LaunchVerdict verdict = overall_verdict(report);
  page.paragraph({verdict.text, ink_of(verdict.level)});
  write_crashes(page, report, style);
  page.line();
}

Ink ink_of(LaunchVerdict::Level level) {
  constexpr std::array inks{Ink::green, Ink::yellow, Ink::red, Ink::red, Ink::red};
  return inks.at(static_cast<std::size_t>(level));
}

}  // namespace premain::report
