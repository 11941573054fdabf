// Measured time leads. Without it, items go by weight, certain before conditional, and then by a
// score from the kind of likely work and its counts. Below heavy, what has a fix comes first.

#include "advice/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "advice/advisers.hpp"

namespace premain::advice {
namespace {

auto rank_of(const Advice& item) {
  const bool closes = item.kind == AdviceKind::trivial;
  const bool notable = item.measured_ns.value_or(0) >= notable_ns;
  // A profile that shows little outweighs what the code looks like.
  const Weight weight =
      item.measured_ns && !notable ? std::min(item.weight, Weight::light) : item.weight;
  return std::tuple(!closes, notable ? item.measured_ns.value_or(0) : 0, weight,
                    weight == Weight::heavy || !item.fix.empty(), item.certain, item.score);
}

std::vector<std::string> subjects_of(const Advice& item) {
  std::vector<std::string> subjects;
  subjects.reserve(item.events.size());
  for (const Event* event : item.events) subjects.push_back(event->key);
  for (const LibraryCost& library : item.libraries) subjects.push_back(library.image->name);
  if (subjects.empty()) subjects.push_back(item.title);
  return subjects;
}

}  // namespace

std::string_view name_of(AdviceKind kind) {
  constexpr auto names = std::to_array<std::string_view>(
      {"heavy-event",       "slow-event",       "slow-loads",
       "alike-events",      "light-events",     "unread-events",
       "allocating-global", "constant-global",  "exit-time-destructor",
       "empty-load",        "instrumentation",  "back-deployment",
       "libraries",         "unused-library",   "heavy-step",
       "off-switch",        "inline-variables", "merged-libraries-hook",
       "chained-fixups",    "partly-read",      "trivial"});
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<Advice> advise(const Report& report, const Launch& launch) {
  const Build build(launch);
  Items items;
  Events left;
  for (const Event& event : launch.events) left.push_back(&event);
  advise_on_shims(build, left, items);
  advise_on_heavy_events(build, left, items);
  advise_on_off_switches(build, left, items);
  const std::vector<std::string> trivial_fixes = advise_on_idioms(build, left, items);
  advise_on_alike_events(build, left, items);
  advise_on_the_rest(build, left, trivial_fixes, items);
  advise_on_steps(build, items);
  advise_on_slow_loads(launch, items);
  advise_on_libraries(report, build, items);
  advise_on_fixups(build, items);
  for (Advice& item : items) item.launch = &launch;
  std::ranges::stable_sort(items, std::greater(), rank_of);
  return items;
}

// An extension, or another slice, mostly has a part of what the first launch has.
std::vector<Advice> advise(const Report& report) {
  Items items;
  std::map<std::string, std::size_t> item_of_subject;
  for (const Launch& launch : report.launches) {
    const std::size_t first = items.size();
    for (Advice& item : advise(report, launch)) {
      const std::vector<std::string> subjects = subjects_of(item);
      const bool is_said = std::ranges::all_of(
          subjects, [&](const std::string& each) { return item_of_subject.contains(each); });
      if (!is_said || item.measured_ns) {
        items.push_back(std::move(item));
        continue;
      }
      std::vector<std::string>& others = items[item_of_subject.at(subjects.front())].also_in;
      if (others.empty() || others.back() != launch.name) others.push_back(launch.name);
    }
    for (std::size_t i = first; i < items.size(); ++i) {
      for (std::string& each : subjects_of(items[i])) item_of_subject.emplace(std::move(each), i);
    }
  }
  std::ranges::stable_sort(items, std::greater(), rank_of);
  return items;
}

std::vector<Advice> heaviest_events(const Launch& launch) {
  const Build build(launch);
  Events all;
  for (const Event& event : launch.events) all.push_back(&event);
  Items items;
  advise_on_heavy_events(build, all, items);
  advise_on_steps(build, items);
  std::ranges::stable_sort(items, std::greater(), rank_of);
  return items;
}

std::string format_time(std::uint64_t ns) {
  if (ns < 1'000'000) return fmt::format("{} us", (ns + 500) / 1000);
  return fmt::format("{:.1f} ms", static_cast<double>(ns) / 1e6);
}

}  // namespace premain::advice
