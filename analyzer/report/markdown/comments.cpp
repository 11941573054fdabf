// Each command's comment. One for a pull request leads with what changed, what that costs, and how
// to accept it.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "core/text.hpp"
#include "model/figures.hpp"
#include "model/first_slice.hpp"
#include "model/mention.hpp"
#include "model/rules.hpp"
#include "report/advice_report.hpp"
#include "report/behaviour_words.hpp"
#include "report/compare_words.hpp"
#include "report/folding.hpp"
#include "report/launch_verdict.hpp"
#include "report/markdown/document.hpp"
#include "report/step_words.hpp"
#include "report/words.hpp"

namespace premain::report {
namespace {

void add_owner_changes(MarkdownDocument& document,
                       const std::vector<compare::OwnerChange>& totals) {
  std::vector<TableRow> rows;
  rows.reserve(totals.size());
  for (const auto& [name, added, removed, changed] : totals)
    rows.push_back(
        {escape(name), std::to_string(added), std::to_string(removed), std::to_string(changed)});
  document.table("By owner", {"Owner", "Added", "Removed", "Changed"}, rows);
}

void add_events(MarkdownDocument& document, const Launch& launch) {
  std::vector<TableRow> heaviest;
  for (const advice::Advice& item : advice::heaviest_events(launch)) {
    if (heaviest.size() < 5)
      heaviest.push_back({escape(item.title), escape(item.owner.value_or("")), standing_of(item)});
  }
  document.table("Heaviest", {"What", "Owner", "Cost"}, heaviest);
  std::vector<TableRow> owners;
  for (const OwnerTotal& total : totals_by_owner(launch))
    owners.push_back({escape(total.name), std::to_string(total.events()), escape(total.tags)});
  if (owners.size() > 1) document.table("By owner", {"Owner", "Events", "Effects"}, owners);
  std::vector<TableRow> events;
  for (const std::span<const Event> run : fold_events(launch)) {
    const Event& first = run.front();
    std::vector<std::string> does{effect_tags(tag_lists(first)),
                                  run.size() > 1 ? what_they_share(run) : telling_strings(first),
                                  shortfall(first)};
    std::erase(does, "");
    events.push_back({first.position ? std::to_string(*first.position) : "",
                      as_code(run.size() > 1 ? fold_title(run) : display_name(first)),
                      escape(first.owner.name), escape(fmt::format("{}", fmt::join(does, "; ")))});
  }
  document.table("In order", {"Position", "Event", "Owner", "Effects"}, events);
}

void add_steps(MarkdownDocument& document, const Launch& launch) {
  if (!launch.after_main) return;
  std::vector<TableRow> rows;
  for (const Step& step : *launch.after_main) {
    rows.push_back(
        {as_code(step.entry), step.own_code ? step_label(step) : as_code(step_label(step)),
         escape(step.owner.name), step.work ? std::string(name_of(step.work->weight)) : "",
         escape(likely_tags(step))});
  }
  document.table("After main()", {"Entry point", "Step", "Owner", "Cost", "Likely effects"}, rows);
  document.line("\n" + escape(not_covered_after_main));
}

void add_images(MarkdownDocument& document, const Launch& launch) {
  if (!launch.ordered) return;
  TableRow headings{"Image"};
  for (const FigureRow& figure : figure_table) headings.emplace_back(figure.many);
  std::vector<TableRow> rows;
  for (const Image& image : launch.images) {
    TableRow& row = rows.emplace_back(TableRow{as_code(image.name)});
    for (const FigureRow& figure : figure_table) {
      const auto value = figure_of(image, figure.id);
      row.push_back(value ? std::to_string(*value) : "?");
    }
  }
  document.table("Images", headings, rows);
}

void add_how_to_accept(MarkdownDocument& document, const Report& report) {
  constexpr std::size_t most_entries = 10;
  std::optional<std::string> command;
  std::vector<std::string> entries;
  std::size_t only_by_entry = 0;
  for (const Launch& launch : report.launches) {
    for (const Finding& finding : launch.findings) {
      if (finding.severity != Severity::error) continue;
      if (finding.accept_command) command = finding.accept_command;
      if (!finding.allow_entry) continue;
      // What the command does not accept comes first.
      entries.insert(finding.accept_command
                         ? entries.end()
                         : entries.begin() + static_cast<std::ptrdiff_t>(only_by_entry++),
                     *finding.allow_entry);
    }
  }
  if (!command && entries.empty()) return;
  document.line("\n#### To accept it");
  if (command) {
    document.line("\nWrite the baseline again, and commit it:");
    document.block("sh", {*command});
  }
  if (entries.empty()) return;
  const std::string_view with_command =
      only_by_entry > 0 ? "That does not accept all. Add" : "Or add";
  document.line(
      fmt::format("\n{} under `allow:` in `.premain.yml`:", command ? with_command : "Add"));
  const std::size_t left_out = entries.size() - std::min(entries.size(), most_entries);
  entries.resize(entries.size() - left_out);
  document.block("yaml", entries);
  if (left_out > 0)
    document.line(fmt::format("\nAnd {} more, which the HTML and JSON reports list.", left_out));
}

TableRow violation_row(const Launch& launch, const Finding& finding) {
  const Event* event =
      finding.events.empty() ? nullptr : find_event(launch, finding.events.front());
  if (event == nullptr)
    return {as_code(finding.rule), escape(listed(finding.subjects, 3)), "", "",
            escape(launch.name)};
  return {as_code(finding.rule), as_code(display_name(*event)), escape(event->owner.name),
          escape(cost_of(*event)), escape(launch.name)};
}

void add_crashes(MarkdownDocument& document, const Report& report) {
  std::vector<TableRow> rows;
  for (const Launch& launch : report.launches) {
    for (const Finding& crash : only_crashes(launch.findings)) {
      rows.push_back({escape(launch.name), escape(crash.only_on.value_or("every device")),
                      as_code(crash.rule), escape(crash.message)});
    }
  }
  document.table("", {"Launch", "Crashes on", "Rule", "Cause and fix"}, rows);
}

void add_violations(MarkdownDocument& document, const Report& report) {
  std::vector<TableRow> rows;
  for (const Launch& launch : report.launches) {
    for (const Finding& finding : launch.findings) {
      if (finding.severity == Severity::error && !finding.fatal)
        rows.push_back(violation_row(launch, finding));
    }
  }
  document.table("What changed or fails", {"Rule", "What", "Owner", "Cost", "Launch"}, rows);
  add_how_to_accept(document, report);
}

void add_findings(MarkdownDocument& document, const Launch& launch) {
  std::vector<TableRow> rows;
  const auto add_gaps = [&](bool of_order) {
    for (const Gap& gap : gaps_to_show(launch)) {
      if ((gap.affects == Affects::order) == of_order)
        rows.push_back({of_order ? "error" : "note", of_order ? "`incomplete`" : "`gap`",
                        escape(gap.message)});
    }
  };
  add_gaps(true);
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    for (const Finding& finding : launch.findings) {
      if (finding.severity == severity && !is_crash(finding))
        rows.push_back(
            {std::string(name_of(severity)), as_code(finding.rule), escape(finding.message)});
    }
  }
  add_gaps(false);
  document.table("", {"Severity", "Rule", "Finding"}, rows);
  for (const std::string& spot : blind_spots(launch)) document.line("\n" + escape(spot));
  if (const std::string line = unchecked_line(launch); !line.empty())
    document.line("\n" + escape(line));
}

}  // namespace

std::string markdown(const Report& report, const Judged& judged) {
  MarkdownDocument document;
  document.line("## premain: " +
                escape(judged ? verdict_line(report, *judged) : overall_verdict(report).text));
  add_crashes(document, report);
  if (judged) {
    if (const auto line = no_crash_line(report, *judged)) document.line("\n" + *line);
    add_violations(document, report);
    add_owner_changes(document, judged->owners);
  }
  for (const Launch& launch : report.launches) {
    document.line(fmt::format("\n### {}\n\n{}.", escape(launch_title(launch)),
                              escape(launch_summary(launch))));
    add_findings(document, launch);
    if (judged || &first_slice(report, launch) != &launch) continue;
    add_events(document, launch);
    add_steps(document, launch);
    add_images(document, launch);
  }
  return document.finish(report.notes);
}

std::string advice_markdown(const Report& report) {
  MarkdownDocument document;
  document.line("**" + escape(crash_caveat(report).value_or(no_crash_words(report) + ".")) +
                "**\n");
  document.line("## premain: what to cut first");
  for (const std::string& caveat : advice_caveats(report))
    document.line("\n**Note:** " + escape(caveat));
  std::vector<TableRow> rows;
  std::vector<TableRow> libraries;
  for (const advice::Advice& item : advice::advise(report)) {
    for (const advice::LibraryCost& library : item.libraries)
      libraries.push_back({as_code(library.image->name), escape(item.launch->name),
                           escape(library.cost), escape(library.fix)});
    rows.push_back({std::to_string(rows.size() + 1), escape(item.title),
                    escape(item.owner.value_or("several")), standing_of(item),
                    escape(item.evidence), escape(item.fix)});
  }
  document.table("", {"Rank", "What", "Owner", "Cost", "Evidence", "Fix"}, rows);
  document.table("Libraries", {"Library", "Launch", "Cost", "How to cut it"}, libraries);
  if (rows.empty()) document.line("\nNothing to cut.");
  return document.finish(report.notes);
}

std::string diff_markdown(const compare::Diff& diff, const Report& after) {
  using compare::Change;
  MarkdownDocument document;
  const std::optional<std::string> crash = crash_line(after);
  document.line("## premain: " + escape(crash.value_or(diff_summary(diff))));
  add_crashes(document, after);
  document.line("\n" + escape(crash ? diff_summary(diff) : no_crash_words(after)) + ".");
  std::vector<const Change*> changes = changes_to_show(diff);
  std::ranges::stable_sort(changes, std::greater(), importance);
  std::vector<TableRow> rows;
  bool grows = false;
  for (const compare::LibraryChange& library : diff.libraries) {
    rows.push_back({library.added ? "added" : "removed", as_code(library.name), "",
                    escape(library.launch), "library"});
    grows = grows || library.added;
  }
  for (const Change* change : changes) {
    rows.push_back(
        {std::string(change_label(*change)), as_code(display_name(*change->subject().event)),
         escape(change->subject().owner), escape(change->launch), escape(change_detail(*change))});
    grows = grows || adds_work(*change);
  }
  for (const compare::StepChange& change : diff.after_main) {
    rows.push_back({"after main()", as_code(display_name(*change.step)),
                    escape(change.step->owner.name), escape(change.launch),
                    escape(describe(change))});
    grows = grows || change.added;
  }
  document.table("What changed", {"Change", "Name", "Owner", "Launch", "Cost and detail"}, rows);
  rows.clear();
  for (const compare::ImageChange& image : diff.images) {
    if (!diff.other_slices.contains(image.launch) || diff.changes.empty())
      rows.push_back({as_code(image.subject().name), escape(image.launch), image_detail(image)});
  }
  document.table("What loading costs", {"Image", "Launch", "Change"}, rows);
  if (grows && !crash) {
    document.line(
        "\n#### To accept it\n\nIf CI checks against a baseline, write that again from the new "
        "build:");
    document.block("sh", {"premain check NEW_BUILD --write-baseline premain.baseline"});
  }
  add_owner_changes(document, diff.by_owner());
  return document.finish(diff.notes);
}

}  // namespace premain::report
