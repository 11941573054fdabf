// To fit a screen, the first items are given in full, the next by their titles, and the rest
// counted.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "core/text.hpp"
#include "model/reading.hpp"
#include "report/advice_report.hpp"
#include "report/text/order_text.hpp"
#include "report/words.hpp"

namespace premain::report {
namespace {

using advice::Advice;

constexpr std::size_t in_full = 5;
constexpr std::size_t by_title = 8;
constexpr std::size_t most_rows = 4;
constexpr std::size_t most_left = 3;

std::string launches_of(const Advice& item) {
  std::vector<std::string> names{item.launch->name};
  names.insert(names.end(), item.also_in.begin(), item.also_in.end());
  return listed(names, 2);
}

std::string headline(const Report& report, const Advice& item) {
  std::vector<std::string> notes{standing_of(item)};
  if (item.owner && !item.title.starts_with(*item.owner)) notes.insert(notes.begin(), *item.owner);
  if (item.also_in.size() + 1 < report.launches.size()) notes.push_back("in " + launches_of(item));
  return fmt::format("{} ({})", item.title, fmt::join(notes, "; "));
}

void write_details(Page& page, const Advice& item, const TextStyle& style) {
  page.paragraph({item.evidence, Ink::dim}, 4);
  const std::size_t rows =
      std::min(item.libraries.size(), style.verbose ? item.libraries.size() : most_rows);
  for (const advice::LibraryCost& library : std::span(item.libraries).first(rows))
    page.row({{library.image->name}, {library.cost, Ink::dim}, {library.fix}}, 6);
  page.end_table();
  if (rows < item.libraries.size())
    page.line({{fmt::format("and {} more", item.libraries.size() - rows), Ink::dim}}, 6);
  if (!item.fix.empty()) page.paragraph({"Fix: " + item.fix}, 4);
}

void write_the_rest(Page& page, const Report& report, std::span<const Advice> items,
                    const TextStyle& style) {
  if (items.empty()) return;
  page.heading("Light or trivial, and left for last");
  const std::size_t shown = style.verbose ? items.size() : std::min(items.size(), most_left);
  for (const Advice& item : items.first(shown)) {
    page.paragraph({item.kind == advice::AdviceKind::trivial && report.launches.size() == 1
                        ? item.title
                        : headline(report, item),
                    Ink::dim},
                   2);
    if (style.verbose || (items.size() == 1 && !item.fix.empty())) write_details(page, item, style);
  }
  if (shown < items.size())
    page.line({{fmt::format("and {} more", items.size() - shown), Ink::dim}}, 2);
}

void write_method(Page& page, const Report& report) {
  std::size_t in_part = 0;
  bool measured = false;
  for (const Launch& launch : report.launches) {
    in_part += static_cast<std::size_t>(std::ranges::count_if(launch.events, may_do_more));
    measured = measured || launch.profile;
  }
  page.line();
  page.paragraph(
      {fmt::format("{}{}",
                   measured ? "Ranked by measured time, then by kind and amount of work."
                            : "Ranked by kind and amount of work; --profile adds real times.",
                   in_part == 0
                       ? ""
                       : fmt::format(" {} may do more than was read.", counted(in_part, "event"))),
       Ink::dim});
}

}  // namespace

std::string advice_text(const Report& report, const TextStyle& style) {
  Page page(style);
  std::vector<Advice> items = advice::advise(report);
  // Light work for which there is no fix is not worth a place in the list.
  const auto rest = std::ranges::stable_partition(items, [](const Advice& item) {
    return item.kind != advice::AdviceKind::trivial &&
           (!item.fix.empty() || item.weight == Weight::heavy || item.measured_ns);
  });
  const std::size_t ranked = items.size() - rest.size();
  const std::string subject = report.launches.size() == 1
                                  ? launch_title(report.launches.front())
                                  : counted(report.launches.size(), "launch", "launches");
  const std::optional<std::string> crash = crash_caveat(report);
  page.paragraph({crash.value_or(no_crash_words(report)), crash ? Ink::red : Ink::plain});
  page.line({{subject + (ranked == 0 ? ": nothing to cut" : ": what to cut first"), Ink::bold}});
  for (const std::string& caveat : advice_caveats(report)) page.paragraph({caveat, Ink::red});
  if (ranked > 0) page.line();
  const std::size_t shown = style.verbose ? ranked : std::min(ranked, by_title);
  for (std::size_t i = 0; i < shown; ++i) {
    const bool whole = style.verbose || i < in_full;
    page.paragraph(
        {fmt::format("{}. {}", i + 1, headline(report, items[i])), whole ? Ink::bold : Ink::plain});
    if (whole) write_details(page, items[i], style);
  }
  if (ranked > in_full && !style.verbose) {
    page.line({{shown < ranked ? fmt::format("And {} more; -v gives each in full.", ranked - shown)
                               : "-v gives each in full.",
                Ink::dim}});
  }
  write_the_rest(page, report, rest, style);
  write_method(page, report);
  write_notes(page, report.notes);
  return page.finish();
}

}  // namespace premain::report
