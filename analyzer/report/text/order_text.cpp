#include "report/text/order_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "advice/advice.hpp"
#include "core/text.hpp"
#include "model/figures.hpp"
#include "model/first_slice.hpp"
#include "model/placement.hpp"
#include "model/rules.hpp"
#include "model/xcode_files.hpp"
#include "report/launch_verdict.hpp"
#include "report/words.hpp"

namespace premain::report {
namespace {

void write_images(Page& page, const Launch& launch, const TextStyle& style) {
  if (!launch.ordered || launch.images.empty()) return;
  std::vector shown{Figure::classes, Figure::swift_conformances, Figure::fixups,
                    Figure::dirty_pages};
  if (style.is_roomy()) shown.insert(shown.end(), {Figure::imports, Figure::bytes});
  std::map<std::string_view, std::size_t> events;
  for (const Event& event : launch.events) ++events[event.image];
  const auto write_row = [&](const std::string& name, std::size_t count, Ink ink,
                             const auto& text_of) {
    std::vector<Cell> cells{{name, ink}, {std::to_string(count), ink, true}};
    for (const Figure figure : shown) cells.push_back({text_of(figure), ink, true});
    page.row(std::move(cells));
  };
  page.heading("Images");
  std::vector<Cell> headings{{"image", Ink::dim}, {"events", Ink::dim, true}};
  for (const Figure figure : shown)
    headings.push_back({std::string(row_of(figure).many), Ink::dim, true});
  page.row(std::move(headings));
  for (const Image& image : launch.images) {
    write_row(image.name, events[image.name], Ink::plain, [&](Figure figure) {
      const auto value = figure_of(image, figure);
      return value ? std::to_string(*value) : "?";
    });
  }
  if (launch.images.size() == 1) return;
  write_row(counted(launch.images.size(), "image"), launch.events.size(), Ink::bold,
            [&](Figure figure) {
              const FigureTotal total = total_of(launch, figure);
              return total.whole ? std::to_string(total.sum) : "?";
            });
}

// Swift's runtime is a dozen libraries, which share a row. A library that the search misses has
// been named with the crash.
std::vector<NotRun> folded_not_run(const Launch& launch) {
  std::vector<NotRun> rows;
  std::vector<NotRun> of_swift;
  for (const NotRun& entry : launch.not_run) {
    const bool is_the_crash = std::ranges::any_of(launch.findings, [&](const Finding& finding) {
      return is_crash(finding) && rule_of(finding) == Rule::missing_library &&
             !finding.subjects.empty() && leaf_name(finding.subjects.front()) == entry.name;
    });
    if (!is_the_crash)
      (is_back_deployed(entry.name) && entry.reason != may_be_opened ? of_swift : rows)
          .push_back(entry);
  }
  if (of_swift.size() == 1) rows.push_back(of_swift.front());
  if (of_swift.size() > 1)
    rows.push_back(
        {.name = fmt::format("{} libswift libraries", of_swift.size()),
         .message = "Swift's runtime, embedded for systems that lack it; -v lists them"});
  return rows;
}

void write_not_run(Page& page, const Launch& launch, const TextStyle& style) {
  const std::vector<NotRun> rows = style.verbose ? launch.not_run : folded_not_run(launch);
  for (const bool maybe : {true, false}) {
    bool first = true;
    for (const NotRun& entry : rows) {
      if ((entry.reason == may_be_opened) != maybe) continue;
      if (std::exchange(first, false))
        page.heading(maybe ? "May run at launch" : "Not run at launch");
      page.row({{entry.name},
                {entry.events ? counted(*entry.events, "event") : "", Ink::plain, true},
                {entry.message, Ink::dim}});
    }
  }
}

void write_scope(Page& page, const Launch& launch, const TextStyle& style) {
  std::map<std::string, std::vector<std::string>> names;
  for (const Unread& library : launch.unread) {
    names[library.reason].emplace_back(style.verbose ? library.name : leaf_name(library.name));
  }
  if (names.empty()) return;
  const std::size_t most = style.verbose ? launch.unread.size() : 8;
  page.heading("Out of scope");
  if (const auto& absent = names["absent"]; !absent.empty()) {
    page.paragraph({fmt::format("Linked, but not in the input, and so not read: {}. Whatever they "
                                "run comes first; add them with --root.",
                                listed(absent, most))},
                   2);
  }
  if (const auto& weak = names["weak"]; !weak.empty()) {
    page.paragraph(
        {fmt::format("Weakly linked and not found, so dyld skips: {}.", listed(weak, most))}, 2);
  }
  if (const auto& system = names["system"]; !system.empty()) {
    page.paragraph(
        {fmt::format("{}{}.{}", counted(system.size(), "system library", "system libraries"),
                     style.verbose ? ": " + listed(system, most) : "",
                     launch.platform.value_or("").ends_with("simulator")
                         ? " To include them, pass a simulator runtime as --root."
                         : ""),
         Ink::dim},
        2);
  }
}

void write_owners(Page& page, const Launch& launch, const TextStyle& style) {
  const std::vector<OwnerTotal> totals = totals_by_owner(launch);
  if (totals.size() < 2) return;
  const bool any_tags =
      std::ranges::any_of(totals, [](const OwnerTotal& total) { return !total.tags.empty(); });
  const auto write_row = [&](std::vector<Cell> cells) {
    if (!style.is_roomy()) cells.erase(cells.begin() + 2, cells.end() - 1);
    page.row(std::move(cells));
  };
  page.heading("Events by owner");
  write_row({{"owner", Ink::dim},
             {"events", Ink::dim, true},
             {"+loads", Ink::dim, true},
             {"constructors", Ink::dim, true},
             {"known from", Ink::dim},
             {any_tags ? "effects" : "", Ink::dim}});
  for (const OwnerTotal& total : totals) {
    write_row({{total.name},
               {std::to_string(total.events()), Ink::bold, true},
               {std::to_string(total.loads), Ink::plain, true},
               {std::to_string(total.constructors), Ink::plain, true},
               {replace_all(fmt::format("{}", fmt::join(total.sources, ", ")), "_", " "), Ink::dim},
               {total.tags, Ink::yellow}});
  }
}

void write_profile(Page& page, const Launch& launch) {
  if (!launch.profile) return;
  page.heading("Measured time");
  page.paragraph(
      {fmt::format(
          "{} before main() belongs to no event or image above. A time with ~ is from samples.",
          advice::format_time(launch.profile->unattributed_ns))},
      2);
  for (const std::string& note : launch.profile->notes) page.paragraph({note}, 2);
}

void write_launch(Page& page, const Launch& launch, const TextStyle& style) {
  write_summary(page, launch);
  write_events(page, launch, style);
  write_after_main(page, launch, style);
  write_findings(page, "Hazards", without_crashes(launch.findings), style);
  write_gaps(page, launch, true);
  write_profile(page, launch);
  write_images(page, launch, style);
  write_not_run(page, launch, style);
  write_scope(page, launch, style);
  write_owners(page, launch, style);
  page.end_table();
}

}  // namespace

void write_notes(Page& page, const std::vector<std::string>& notes) {
  if (!notes.empty()) page.heading("Notes");
  for (const std::string& note : notes) page.paragraph({note}, 2);
}

void write_gaps(Page& page, const Launch& launch, bool after_its_crashes) {
  const std::vector<Gap> gaps = after_its_crashes ? gaps_to_show(launch) : launch.gaps;
  if (gaps.empty()) return;
  page.heading(launch.complete ? "Gaps (the list of events is complete)"
                               : "Gaps (events may be missing)");
  for (const Gap& gap : gaps) {
    page.paragraph({gap.message, gap.affects == Affects::order ? Ink::red : Ink::plain}, 2);
  }
}

std::string order_text(const Report& report, const TextStyle& style) {
  Page page(style);
  lead_with_verdict(page, report, style);
  bool shortened = false;
  for (const Launch& launch : report.launches) {
    if (const Launch& shown = first_slice(report, launch); &shown != &launch && !style.verbose) {
      write_slice(page, shown, launch, style);
      shortened = true;
      continue;
    }
    if (&launch != &report.launches.front()) {
      page.line();
      page.line({{std::string(std::min<std::size_t>(80, style.width), '-'), Ink::dim}});
    }
    write_launch(page, launch, style);
  }
  if (shortened) {
    page.line();
    page.line({{"--launch NAME shows one slice in full, and -v all of them.", Ink::dim}});
  }
  write_notes(page, report.notes);
  return page.finish();
}

}  // namespace premain::report
