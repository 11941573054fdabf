// The first lines of a launch: will it launch, and what costs most.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "report/advice_report.hpp"
#include "report/launch_verdict.hpp"
#include "report/text/order_text.hpp"
#include "report/words.hpp"

namespace premain::report {
namespace {

void write_heaviest(Page& page, const Launch& launch) {
  constexpr std::size_t most = 5;
  const std::vector<advice::Advice> items = advice::heaviest_events(launch);
  const bool read =
      std::ranges::all_of(launch.events, [](const Event& event) { return event.work.has_value(); });
  if (items.empty() && read && !launch.events.empty())
    page.row({{"heaviest", Ink::dim}, {"no event is heavy"}});
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i) {
    const advice::Advice& item = items[i];
    page.row({{i == 0 ? "heaviest" : "", Ink::dim},
              {fmt::format("{} ({}{})", item.title, item.owner.value_or(""),
                           item.measured_ns ? "; " + standing_of(item) : "")}});
  }
  if (items.empty()) return;
  const std::string more =
      items.size() > most ? fmt::format("And {} more. ", items.size() - most) : "";
  page.row({{}, {more + "'premain advise' says what to cut, and how.", Ink::dim}});
}

}  // namespace

void write_summary(Page& page, const Launch& launch) {
  page.line({{fmt::format("{}: {}", launch_title(launch), launch_summary(launch)),
              launch.complete ? Ink::bold : Ink::red}});
  const LaunchVerdict verdict = verdict_of(launch);
  page.row({{"hazards", Ink::dim}, {verdict.text, ink_of(verdict.level)}});
  if (const auto line = debug_build_line(launch)) page.row({{"build", Ink::dim}, {*line}});
  write_heaviest(page, launch);
  bool first = true;
  for (const std::string& spot : blind_spots(launch))
    page.row({{std::exchange(first, false) ? "not read" : "", Ink::dim}, {spot, Ink::dim}});
  page.end_table();
  write_unchecked(page, launch);
}

}  // namespace premain::report
