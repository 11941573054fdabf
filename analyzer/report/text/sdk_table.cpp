#include "report/text/sdk_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "core/text.hpp"
#include "model/effect_tags.hpp"
#include "model/reading.hpp"
#include "report/behaviour_words.hpp"
#include "report/launch_verdict.hpp"
#include "report/text/order_text.hpp"

namespace premain::report {
namespace {

struct SdkRow {
  const Launch* launch = nullptr;
  std::size_t heavy = 0;
  std::size_t light = 0;
  std::size_t partly_read = 0;
  std::size_t not_read = 0;
  std::uint64_t instructions = 0;
  std::optional<std::uint64_t> fixups;
  std::vector<const Effect*> effects;

  auto weight() const {
    return std::tuple(heavy, light, instructions, launch->events.size(), fixups.value_or(0));
  }
};

SdkRow row_for(const Launch& launch) {
  SdkRow row{&launch};
  for (const Event& event : launch.events) {
    if (may_do_more(event)) ++row.partly_read;
    if (!event.work || !event.effects) {
      ++row.not_read;
      continue;
    }
    if (event.work->weight == Weight::heavy) ++row.heavy;
    if (event.work->weight == Weight::light) ++row.light;
    row.instructions += event.work->instructions;
    for (const Effect& effect : *event.effects) {
      if (is_waited_for(effect)) row.effects.push_back(&effect);
    }
  }
  for (const Image& image : launch.images) {
    if (image.load) row.fixups = row.fixups.value_or(0) + image.load->fixups;
  }
  return row;
}

Cell shortfall_of(const SdkRow& row) {
  if (row.launch->type == "unknown") return {"NOT READ", Ink::red};
  if (!row.launch->complete) return {"INCOMPLETE", Ink::red};
  if (row.not_read > 0) return {"code not read", Ink::dim};
  return {row.partly_read > 0 ? fmt::format("{} may do more", row.partly_read) : "", Ink::dim};
}

void write_row(Page& page, const SdkRow& row) {
  const Launch& launch = *row.launch;
  const bool known = launch.type != "unknown";
  const auto count = [](std::uint64_t value, bool is_known, Ink ink) {
    return Cell{is_known ? std::to_string(value) : "?", value > 0 ? ink : Ink::dim, true};
  };
  const bool is_static = launch.type == "static";
  const std::string kind = is_static ? "static" : "dynamic";
  page.row({{launch.name},
            {known ? kind : "", Ink::dim},
            count(launch.events.size(), known, Ink::bold),
            count(row.heavy, known && row.not_read == 0, Ink::red),
            count(launch.findings.size(), known, Ink::yellow),
            {row.fixups && !is_static ? std::to_string(*row.fixups) : "", Ink::plain, true},
            shortfall_of(row),
            {effect_tags(tag_lists(row.effects)), Ink::yellow}});
}

}  // namespace

std::string sdk_table_text(const Report& report, const TextStyle& style) {
  std::vector<SdkRow> rows;
  std::size_t events = 0;
  for (const Launch& launch : report.launches) {
    rows.push_back(row_for(launch));
    events += launch.events.size();
  }
  std::ranges::stable_sort(rows, std::greater(), &SdkRow::weight);
  const bool complete = std::ranges::all_of(report.launches, &Launch::complete);
  const bool any_fixups = std::ranges::any_of(
      rows, [](const SdkRow& row) { return row.fixups && row.launch->type != "static"; });
  const auto read = std::ranges::count_if(
      report.launches, [](const Launch& launch) { return launch.type != "unknown"; });

  Page page(style);
  lead_with_verdict(page, report, style);
  page.line(
      {{fmt::format("{}{} with {} before main(), heaviest first", complete ? "" : "INCOMPLETE, ",
                    counted(static_cast<std::size_t>(read), "SDK"), counted(events, "event")),
        complete ? Ink::bold : Ink::red}});
  page.line();
  page.row({{"SDK", Ink::dim},
            {"kind", Ink::dim},
            {"events", Ink::dim, true},
            {"heavy", Ink::dim, true},
            {"hazards", Ink::dim, true},
            {any_fixups ? "fixups" : "", Ink::dim, true},
            {"incomplete", Ink::dim},
            {"effects", Ink::dim}});
  for (const SdkRow& row : rows) write_row(page, row);
  if (!complete) page.heading("Gaps (events may be missing)");
  for (const Launch& launch : report.launches) {
    for (const Gap& gap : launch.gaps) {
      if (gap.affects == Affects::order) page.paragraph({gap.message, Ink::red}, 2);
    }
  }
  write_notes(page, report.notes);
  page.end_table();
  page.line();
  if (!style.verbose) {
    page.line({{"--launch NAME shows the events of one SDK, and -v those of all.", Ink::dim}});
    return page.finish();
  }
  Report details;
  for (const SdkRow& row : rows)
    details.launches.emplace_back(*row.launch).findings = without_crashes(row.launch->findings);
  return page.finish() + order_text(details, style);
}

}  // namespace premain::report
