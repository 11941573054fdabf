#include "compare/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>

#include "compare/matching.hpp"
#include "compare/uncovered.hpp"
#include "core/text.hpp"
#include "model/figures.hpp"
#include "model/mention.hpp"
#include "model/placement.hpp"
#include "model/reading.hpp"

namespace premain::compare {
namespace {

// What one build knows of a swizzle, another optimisation level may leave as a `?`.
bool may_be_same_swizzle(const EffectKey& known, const EffectKey& effect_key) {
  const auto fits = [](const std::string& vague, const std::string& other) {
    return vague.find('?') != std::string::npos &&
           matches_glob("*" + replace_all(vague.substr(1), "?", "*"), other);
  };
  return !known.tag && !effect_key.tag &&
         (fits(known.method, effect_key.method) || fits(effect_key.method, known.method));
}

// What `one` does that `other` would not, even if it ran first.
std::vector<EffectKey> beyond(const EventSnapshot& one, const EventSnapshot& other) {
  if (!one.code || !other.code) return {};
  const std::set<EffectKey>& possible = other.code->effects_if_first;
  std::vector<EffectKey> effects;
  for (const EffectKey& effect_key : one.code->effects) {
    if (possible.contains(effect_key) ||
        ((effect_key.deferred || effect_key.in_unread_code) && possible.contains({effect_key.tag})))
      continue;
    if (std::ranges::none_of(possible, [&](const EffectKey& known) {
          return !one.code->effects_if_first.contains(known) &&
                 may_be_same_swizzle(known, effect_key);
        })) {
      effects.push_back(effect_key);
    }
  }
  return effects;
}

// The fewest moves are all but a longest run of matches that is in order on both sides.
std::vector<bool> find_moved(const std::vector<Match>& matches, const LaunchSnapshot& before,
                             const LaunchSnapshot& after) {
  constexpr std::size_t none = ~std::size_t{0};
  std::vector<bool> moved(matches.size());
  const bool one_is_blind = covers(before.coverage, Scope::opened_libraries) !=
                            covers(after.coverage, Scope::opened_libraries);
  std::vector<std::size_t> tails;
  std::vector<std::size_t> previous(matches.size(), none);
  const auto old_place = [&](std::size_t i) { return before.events[matches[i].before].position; };
  for (std::size_t i = 0; i < matches.size(); ++i) {
    // A side that did not follow a dlopen has such an event in another place.
    if (one_is_blind &&
        (before.events[matches[i].before].opened || after.events[matches[i].after].opened))
      continue;
    if (matches[i].basis != Match::Basis::identity || !old_place(i) ||
        !after.events[matches[i].after].position)
      continue;
    moved[i] = true;
    const auto at = std::ranges::lower_bound(tails, old_place(i), {}, old_place);
    if (at != tails.begin()) previous[i] = *(at - 1);
    if (at == tails.end()) {
      tails.push_back(i);
    } else {
      *at = i;
    }
  }
  for (std::size_t i = tails.empty() ? none : tails.back(); i != none; i = previous[i])
    moved[i] = false;
  return moved;
}

void diff_libraries(const LaunchSnapshot& before, const LaunchSnapshot& after, Diff& out) {
  for (const bool added : {true, false}) {
    const LaunchSnapshot& having = added ? after : before;
    for (const std::string& name : having.libraries) {
      if (name != having.name && !(added ? before : after).libraries.contains(name))
        out.libraries.push_back({added, after.name, name});
    }
  }
}

void add_change_of_work(Change change, const Match& match, Diff& out) {
  const EventSnapshot& old = *change.before;
  const EventSnapshot& event = *change.after;
  change.kind =
      match.basis == Match::Basis::conversion ? Change::Kind::converted : Change::Kind::effects;
  change.gained = beyond(event, old);
  // Nothing can be said to be gone from code that was not read in full.
  if (event.event != nullptr && !may_do_more(*event.event)) change.lost = beyond(old, event);
  if (old.code && event.code)
    std::ranges::set_intersection(old.code->unlikely, event.code->certain,
                                  std::back_inserter(change.now_certain));
  change.growth = far_more_work(old, event);
  if (change.kind == Change::Kind::effects && !change.changes_effects())
    change.kind = Change::Kind::heavier;
  if (change.kind != Change::Kind::heavier || !change.growth.empty())
    out.changes.push_back(std::move(change));
}

void diff_events(const LaunchSnapshot& before, const LaunchSnapshot& after,
                 const std::vector<Match>& matches, Diff& out) {
  const std::vector<bool> moved = find_moved(matches, before, after);
  std::vector<bool> kept(before.events.size());
  std::set<std::string> counted_in;
  std::size_t by_count = 0;
  std::size_t unread = 0;
  std::size_t next = 0;
  for (std::size_t i = 0; i < after.events.size(); ++i) {
    const EventSnapshot& event = after.events[i];
    if (next == matches.size() || matches[next].after != i) {
      out.changes.push_back({.launch = after.name,
                             .after = &event,
                             .by_count = !event.is_named() && event.fingerprint().empty()});
      continue;
    }
    const Match& match = matches[next];
    const EventSnapshot& old = before.events[match.before];
    kept[match.before] = true;
    if (match.basis == Match::Basis::rename) {
      ++next;
      out.changes.push_back({.launch = after.name,
                             .after = &event,
                             .other_name = &old,
                             .growth = far_more_work(old, event)});
      out.changes.push_back({.kind = Change::Kind::removed,
                             .launch = after.name,
                             .before = &old,
                             .other_name = &event});
      continue;
    }
    Change change{Change::Kind::moved, after.name, &old, &event};
    change.by_count = match.basis == Match::Basis::count;
    if (change.by_count) counted_in.insert(event.image);
    by_count += change.by_count ? 1 : 0;
    unread += old.code.has_value() != event.code.has_value() ? 1U : 0U;
    if (moved[next++]) out.changes.push_back(change);
    add_change_of_work(std::move(change), match, out);
  }
  for (std::size_t i = 0; i < before.events.size(); ++i) {
    if (!kept[i]) out.changes.push_back({Change::Kind::removed, after.name, &before.events[i]});
  }
  if (by_count > 0) {
    out.notes.push_back(fmt::format(
        "{} in {} could be matched only by count. A dSYM or a link map of each build would tell "
        "them apart.",
        counted(by_count, "unnamed event"), listed({counted_in.begin(), counted_in.end()})));
  }
  if (unread > 0) {
    out.notes.push_back(fmt::format(
        "The effects of {} of {} were not compared: their code was read on one side only.",
        counted(unread, "event"), after.name));
  }
}

bool figures_differ(const Image& a, const Image& b) {
  return std::ranges::any_of(figure_table, [&](const FigureRow& row) {
    const auto one = figure_of(a, row.id);
    const auto other = figure_of(b, row.id);
    return one && other && *one != *other;
  });
}

// The two builds may call their own binaries differently.
void diff_images(const Launch& before, const Launch& after, const std::string& launch, Diff& out) {
  std::multimap<std::string, const Image*> left;
  for (const Image& image : before.images) left.emplace(cost_key(image), &image);
  std::vector<std::string> one_sided;
  for (const Image& image : after.images) {
    const auto [old, end] = left.equal_range(cost_key(image));
    if (old == end) {
      out.images.push_back({launch, nullptr, &image});
      continue;
    }
    if (figures_differ(*old->second, image)) out.images.push_back({launch, old->second, &image});
    if (old->second->load.has_value() != image.load.has_value()) one_sided.push_back(image.name);
    left.erase(old);
  }
  for (const auto& [key, image] : left) out.images.push_back({launch, image, nullptr});
  if (one_sided.empty()) return;
  out.notes.push_back(
      fmt::format("In {}, the load figures of {} were not compared: only one side has them.",
                  launch, listed(one_sided, 3)));
}

void diff_steps(const LaunchSnapshot& before, const LaunchSnapshot& after, Diff& out) {
  if (before.after_main.has_value() != after.after_main.has_value())
    out.notes.push_back(fmt::format(
        "The steps of {} after main() were not compared: only one side has them. Save both "
        "reports with --after-main.",
        after.name));
  if (!before.after_main || !after.after_main) return;
  for (const StepChange& gain : effects_beyond(after, before)) out.after_main.push_back(gain);
  for (const StepChange& loss : effects_beyond(before, after))
    out.after_main.push_back({false, after.name, loss.step, loss.effect});
}

void note_bounds(const LaunchSnapshot& launch, Diff& out) {
  std::vector<std::string> names;
  for (const EventSnapshot& event : launch.events) {
    if (event.code && event.code->bound_reached) names.push_back(mention(*event.event));
  }
  if (names.empty()) return;
  out.notes.push_back(fmt::format(
      "In {}, {} {} too much code to read in full. A change in the rest would not show.",
      launch.name, listed(names, 3), names.size() == 1 ? "has" : "have"));
}

}  // namespace

// By name; else by product and platform; and the first launches are each other's whatever they are
// called.
std::vector<const LaunchSnapshot*> pair_launches(const Snapshot& before, const Snapshot& after) {
  std::vector<const LaunchSnapshot*> pairs(after.launches.size());
  const auto pair_if = [&](const auto& alike) {
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      for (const LaunchSnapshot& old : before.launches) {
        if (pairs[i] == nullptr && alike(old, after.launches[i]) &&
            std::ranges::find(pairs, &old) == pairs.end())
          pairs[i] = &old;
      }
    }
  };
  pair_if([](const LaunchSnapshot& a, const LaunchSnapshot& b) { return a.name == b.name; });
  pair_if([](const LaunchSnapshot& a, const LaunchSnapshot& b) {
    return a.product() == b.product() && a.platform == b.platform;
  });
  pair_if([&](const LaunchSnapshot& a, const LaunchSnapshot& b) {
    return &a == before.launches.data() && &b == after.launches.data();
  });
  return pairs;
}

std::vector<Match> diff_launch(const LaunchSnapshot* before, const LaunchSnapshot& after,
                               Diff& out) {
  const LaunchSnapshot nothing{.name = after.name};
  const LaunchSnapshot& old = before == nullptr ? nothing : *before;
  out.complete = out.complete && old.complete && after.complete;
  if (const auto& first = after.first_slice ? after.first_slice : old.first_slice)
    out.other_slices.emplace(after.name, *first);
  if (before == nullptr) out.notes.push_back(fmt::format("The launch {} is new.", after.name));
  if (old.arch && after.arch && old.arch != after.arch) {
    out.notes.push_back(
        fmt::format("{} was {} and is now {}.", after.name, *old.arch, *after.arch));
  }
  diff_libraries(old, after, out);
  Matching matching = match_events(old, after);
  diff_events(old, after, matching.pairs, out);
  if (matching.crowded > 0) {
    out.notes.push_back(fmt::format(
        "{} of {} could be compared with only {} of the old events like them, and may be paired "
        "wrongly. A dSYM or a link map of each build would tell them apart.",
        counted(matching.crowded, "event"), after.name, most_candidates));
  }
  return std::move(matching.pairs);
}

Diff diff_reports(const Report& earlier, const Report& later) {
  Diff diff{.sides = std::make_shared<const std::pair<Snapshot, Snapshot>>(take_snapshot(earlier),
                                                                           take_snapshot(later))};
  const auto& [before, after] = *diff.sides;
  const std::vector<const LaunchSnapshot*> pairs = pair_launches(before, after);
  const Launch nothing;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    diff_launch(pairs[i], after.launches[i], diff);
    diff_images(pairs[i] == nullptr ? nothing : *pairs[i]->launch, later.launches[i],
                after.launches[i].name, diff);
    if (pairs[i] == nullptr) continue;
    diff_steps(*pairs[i], after.launches[i], diff);
    leave_out_uncovered(*pairs[i], after.launches[i], diff);
  }
  for (const LaunchSnapshot& old : before.launches) {
    if (std::ranges::find(pairs, &old) != pairs.end()) continue;
    diff.notes.push_back(fmt::format("The launch {} is gone.", old.name));
    diff_launch(&old, {.name = old.name}, diff);
    diff_images(*old.launch, nothing, old.name, diff);
  }
  for (const LaunchSnapshot& launch : after.launches) note_bounds(launch, diff);
  if (!diff.complete)
    diff.notes.emplace_back(
        "One side could be read only in part, so changes may be missing or false.");
  return diff;
}

std::vector<const Change*> Diff::counted_changes() const {
  std::vector<const Change*> once;
  std::map<std::tuple<Change::Kind, std::string_view, std::string>, std::string_view> first_launch;
  for (const Change& change : changes) {
    if (other_slices.contains(change.launch) ||
        (change.other_name != nullptr && change.after == nullptr))
      continue;
    const EventSnapshot& event = change.subject();
    if (event.in_main_image ||
        first_launch.try_emplace({change.kind, event.image, event.stored_key()}, change.launch)
                .first->second == change.launch)
      once.push_back(&change);
  }
  return once;
}

std::vector<OwnerChange> Diff::by_owner() const {
  std::map<std::string, OwnerChange> by_name;
  for (const Change* change : counted_changes()) {
    if (change->kind == Change::Kind::moved) continue;
    const std::string& name = change->subject().owner;
    OwnerChange& total = by_name.try_emplace(name, OwnerChange{name}).first->second;
    if (change->other_name != nullptr || (change->before != nullptr && change->after != nullptr)) {
      ++total.changed;
    } else {
      ++(change->before == nullptr ? total.added : total.removed);
    }
  }
  std::vector<OwnerChange> totals;
  totals.reserve(by_name.size());
  for (auto& [name, total] : by_name) totals.push_back(std::move(total));
  std::ranges::stable_sort(totals, std::greater(), &OwnerChange::added);
  return totals;
}

}  // namespace premain::compare
