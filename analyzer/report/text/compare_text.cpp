// `diff`, `check` and `verify` for a terminal.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "core/text.hpp"
#include "report/compare_words.hpp"
#include "report/launch_verdict.hpp"
#include "report/step_words.hpp"
#include "report/text/order_text.hpp"
#include "report/words.hpp"

namespace premain::report {
namespace {

using compare::Change;

constexpr std::size_t most_of_an_owner = 10;

void write_owners(Page& page, const std::vector<compare::OwnerChange>& owners) {
  if (owners.empty()) return;
  page.heading("Changes by owner");
  page.row({{"owner", Ink::dim},
            {"added", Ink::dim, true},
            {"removed", Ink::dim, true},
            {"changed", Ink::dim, true}});
  const auto number = [](std::size_t count, Ink ink) {
    return Cell{std::to_string(count), count == 0 ? Ink::dim : ink, true};
  };
  for (const compare::OwnerChange& owner : owners) {
    page.row({{owner.name},
              number(owner.added, Ink::red),
              number(owner.removed, Ink::green),
              number(owner.changed, Ink::yellow)});
  }
}

void write_changes(Page& page, std::span<const Change* const> changes, const TextStyle& style) {
  constexpr auto labels =
      std::to_array<std::pair<std::string_view, Ink>>({{"added", Ink::red},
                                                       {"heavier", Ink::red},
                                                       {"converted", Ink::yellow},
                                                       {"effects", Ink::yellow},
                                                       {"removed", Ink::green},
                                                       {"renamed", Ink::blue},
                                                       {"moved", Ink::blue}});
  for (const auto& [text, ink] : labels) {
    const Cell label{std::string(text), ink};
    std::map<std::string, std::size_t> seen;
    for (const Change* each : changes) {
      const Change& change = *each;
      const Event& event = *change.subject().event;
      if (change_label(change) != text ||
          (++seen[event.owner.name] > most_of_an_owner && !style.verbose))
        continue;
      page.row({label,
                {display_name(event)},
                {event.owner.name, Ink::blue},
                {change_detail(change), Ink::dim}});
    }
    for (const auto& [owner, count] : seen) {
      if (count <= most_of_an_owner || style.verbose) continue;
      page.row({label,
                {fmt::format("and {} more", count - most_of_an_owner)},
                {owner, Ink::blue},
                {"-v lists them", Ink::dim}});
    }
  }
}

void write_image_changes(Page& page, const compare::Diff& diff, const TextStyle& style) {
  const std::string* launch = nullptr;
  for (const compare::ImageChange& image : diff.images) {
    const std::string detail = image_detail(image);
    if (detail.empty() ||
        (diff.other_slices.contains(image.launch) && !style.verbose && !diff.changes.empty()))
      continue;
    if (launch == nullptr || *launch != image.launch) page.heading("Images of " + image.launch);
    launch = &image.launch;
    page.line({{fmt::format("{}: {}", image.subject().name, detail)}}, 2);
  }
}

void write_sightings(Page& page, std::string title, const std::vector<verify::Sighting>& sightings,
                     Ink ink) {
  page.heading(std::move(title));
  for (const verify::Sighting& each : sightings) {
    page.row({{each.position ? std::to_string(*each.position) : "", Ink::dim, true},
              {each.name, &each == sightings.data() ? ink : Ink::plain},
              {each.image, Ink::blue},
              {each.line ? fmt::format("line {}", *each.line) : "", Ink::dim}});
  }
  if (sightings.empty()) page.line({{"nothing", ink}}, 2);
}

}  // namespace

std::string diff_text(const compare::Diff& diff, const Report& after, const TextStyle& style) {
  Page page(style);
  lead_with_verdict(page, after, style);
  page.line({{diff_summary(diff), diff.complete ? Ink::bold : Ink::red}});
  const std::vector<const Change*> changes = changes_to_show(diff);
  for (auto first = changes.begin(); first != changes.end();) {
    const std::string& launch = (*first)->launch;
    const auto last = std::find_if(first, changes.end(),
                                   [&](const Change* change) { return change->launch != launch; });
    page.heading(launch + (diff.other_slices.contains(launch)
                               ? ", besides what it shares with the first slice"
                               : ""));
    write_changes(page, {first, last}, style);
    first = last;
  }
  if (!diff.libraries.empty()) page.heading("Libraries");
  for (const compare::LibraryChange& library : diff.libraries) {
    page.row({library.added ? Cell{"added", Ink::red} : Cell{"removed", Ink::green},
              {library.name},
              {"in " + library.launch, Ink::dim}});
  }
  if (!diff.after_main.empty()) page.heading("After main()");
  for (const compare::StepChange& change : diff.after_main) {
    page.row({{display_name(*change.step)},
              {change.step->owner.name, Ink::blue},
              {describe(change), change.added ? Ink::red : Ink::green}});
  }
  write_image_changes(page, diff, style);
  write_owners(page, diff.by_owner());
  write_notes(page, diff.notes);
  return page.finish();
}

std::string check_text(const Report& report, const gate::Judgement& judgement,
                       const TextStyle& style) {
  Page page(style);
  page.line({{verdict_line(report, judgement),
              judgement.verdict == gate::Verdict::pass ? Ink::green : Ink::red}});
  if (const auto line = no_crash_line(report, judgement)) page.line({{*line}});
  write_crashes(page, report, style);
  for (const Launch& launch : report.launches) {
    page.heading(fmt::format("{}: {}", launch_title(launch), launch_summary(launch)));
    write_unchecked(page, launch);
    write_findings(page, "Findings", without_crashes(launch.findings), style);
    write_gaps(page, launch, true);
  }
  write_owners(page, judgement.owners);
  write_notes(page, report.notes);
  return page.finish();
}

std::string verify_text(const Launch& launch, const verify::Verification& result,
                        const TextStyle& style) {
  Page page(style);
  if (const auto& difference = result.difference) {
    page.line({{fmt::format("MISMATCH: the log and the prediction for {} part after {}",
                            launch_title(launch), counted(result.matched, "event")),
                Ink::red}});
    if (!difference->before.empty())
      write_sightings(page, "Both have", difference->before, Ink::plain);
    write_sightings(page, "Then the prediction has", difference->predicted, Ink::red);
    write_sightings(page, "But the log has", difference->logged, Ink::red);
    page.line();
    page.paragraph(
        {"Check that the log is whole and of this very build, and whether an earlier event calls "
         "dlopen."});
  } else {
    page.line({{fmt::format("MATCH: {} of {} ran in the predicted order",
                            counted(result.matched, "event"), launch_title(launch)),
                Ink::green}});
  }
  page.line({{fmt::format("Set aside: {} of the system or of libraries opened later.",
                          counted(result.set_aside, "event")),
              Ink::dim}});
  write_gaps(page, launch);
  write_notes(page, result.notes);
  return page.finish();
}

}  // namespace premain::report
