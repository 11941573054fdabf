#include "audit/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "audit/matching.hpp"
#include "core/text.hpp"

namespace premain::audit {
namespace {

constexpr std::string_view deferred = " (deferred)";

std::set<std::string> work_of(const Event& event) {
  std::set<std::string> labels;
  if (!event.effects || !event.swizzles) return labels;
  for (const Effect& effect : *event.effects)
    labels.insert(effect.tag + std::string(effect.deferred ? deferred : ""));
  for (const Swizzle& swizzle : *event.swizzles) labels.insert(swizzle.method);
  return labels;
}

// What one build knows of a swizzle, another optimisation level may leave as a `?`.
bool covers(const std::string& known, const std::string& label) {
  const auto fits = [](const std::string& vague, const std::string& other) {
    return vague.find('?') != std::string::npos && other.ends_with(']') &&
           matches_glob("*" + replace_all(vague.substr(1), "?", "*"), other);
  };
  return fits(known, label) || fits(label, known);
}

// What `one` does that `other` would not, even if it ran first. Nothing can be said to be missing
// from code that was not read in full.
std::vector<std::string> beyond(const Event& one, const Event& other) {
  if (!other.effects || (other.reading && other.reading->bound_reached)) return {};
  const std::set<std::string> reach = reach_of(other);
  const std::set<std::string> own = reach_of(one);
  std::vector<std::string> labels;
  for (const std::string& label : work_of(one)) {
    if (reach.contains(label)) continue;
    if (label.ends_with(deferred) &&
        reach.contains(label.substr(0, label.size() - deferred.size())))
      continue;
    if (std::ranges::none_of(reach, [&](const std::string& known) {
          return !own.contains(known) && covers(known, label);
        })) {
      labels.push_back(label);
    }
  }
  return labels;
}

// The fewest moves are all but a longest run of matches that is in order on both sides.
std::vector<bool> find_moved(const std::vector<Match>& matches, const Launch& before,
                             const Launch& after) {
  constexpr std::size_t none = ~std::size_t{0};
  std::vector<bool> moved(matches.size());
  std::vector<std::size_t> tails;
  std::vector<std::size_t> previous(matches.size(), none);
  const auto old_place = [&](std::size_t i) { return before.events[matches[i].before].position; };
  for (std::size_t i = 0; i < matches.size(); ++i) {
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

void diff_libraries(const Launch& before, const Launch& after, Diff& out) {
  const auto libraries = [](const Launch& launch) {
    std::set<std::string> names;
    for (const Image& image : launch.images) {
      if (launch.ordered && image.reason != "after-its-dependencies" && image.name != launch.name)
        names.insert(image.name);
    }
    return names;
  };
  const std::array names{libraries(before), libraries(after)};
  for (const bool added : {true, false}) {
    for (const std::string& name : names.at(added ? 1 : 0)) {
      if (!names.at(added ? 0 : 1).contains(name))
        out.libraries.push_back({added, after.name, name});
    }
  }
}

void diff_events(const Launch& before, const Launch& after, Diff& out) {
  const std::vector<Match> matches = match_events(before, after);
  const std::vector<bool> moved = find_moved(matches, before, after);
  std::vector<bool> kept(before.events.size());
  std::set<std::string> counted_in;
  std::size_t by_count = 0;
  std::size_t unread = 0;
  std::size_t next = 0;
  for (std::size_t i = 0; i < after.events.size(); ++i) {
    const Event& event = after.events[i];
    if (next == matches.size() || matches[next].after != i) {
      out.changes.push_back(
          {.launch = after.name,
           .after = &event,
           .by_count = !event.name && (!event.reading || event.reading->marks.empty())});
      continue;
    }
    const Match& match = matches[next];
    const Event& old = before.events[match.before];
    kept[match.before] = true;
    Change change{Change::Kind::moved, after.name, &old, &event};
    change.by_count = match.basis == Match::Basis::count;
    if (change.by_count) counted_in.insert(event.image);
    by_count += change.by_count ? 1 : 0;
    unread += old.effects.has_value() != event.effects.has_value() ? 1U : 0U;
    if (moved[next++]) out.changes.push_back(change);
    change.kind =
        match.basis == Match::Basis::conversion ? Change::Kind::converted : Change::Kind::effects;
    change.gained = beyond(event, old);
    change.lost = beyond(old, event);
    if (change.kind == Change::Kind::converted || !change.gained.empty() || !change.lost.empty())
      out.changes.push_back(change);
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

// "Kit" of "Kit (ios-arm64)".
std::string_view product_of(const Launch& launch) {
  return std::string_view(launch.name).substr(0, launch.name.find(" ("));
}

}  // namespace

std::set<std::string> reach_of(const Event& event) {
  std::set<std::string> labels = work_of(event);
  if (event.reading)
    labels.insert(event.reading->preempted.begin(), event.reading->preempted.end());
  return labels;
}

// By name; else by product and platform; and the first launches are each other's whatever they are
// called.
std::vector<const Launch*> pair_launches(const Report& before, const Report& after) {
  std::vector<const Launch*> pairs(after.launches.size());
  const auto pair_if = [&](const auto& alike) {
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      for (const Launch& old : before.launches) {
        if (pairs[i] == nullptr && alike(old, after.launches[i]) &&
            std::ranges::find(pairs, &old) == pairs.end())
          pairs[i] = &old;
      }
    }
  };
  pair_if([](const Launch& a, const Launch& b) { return a.name == b.name; });
  pair_if([](const Launch& a, const Launch& b) {
    return product_of(a) == product_of(b) && a.platform == b.platform;
  });
  pair_if([&](const Launch& a, const Launch& b) {
    return &a == before.launches.data() && &b == after.launches.data();
  });
  return pairs;
}

void diff_launch(const Launch* before, const Launch& after, Diff& out) {
  const Launch nothing{.name = after.name};
  const Launch& old = before == nullptr ? nothing : *before;
  out.complete = out.complete && old.complete && after.complete;
  if (before == nullptr) out.notes.push_back(fmt::format("The launch {} is new.", after.name));
  if (old.arch && after.arch && old.arch != after.arch) {
    out.notes.push_back(
        fmt::format("{} was {} and is now {}.", after.name, *old.arch, *after.arch));
  }
  diff_libraries(old, after, out);
  diff_events(old, after, out);
}

Diff diff_reports(const Report& before, const Report& after) {
  Diff diff;
  const std::vector<const Launch*> pairs = pair_launches(before, after);
  for (std::size_t i = 0; i < pairs.size(); ++i) diff_launch(pairs[i], after.launches[i], diff);
  for (const Launch& old : before.launches) {
    if (std::ranges::find(pairs, &old) != pairs.end()) continue;
    diff.notes.push_back(fmt::format("The launch {} is gone.", old.name));
    diff_launch(&old, {.name = old.name}, diff);
  }
  if (!diff.complete)
    diff.notes.emplace_back(
        "One side could be read only in part, so changes may be missing or false.");
  return diff;
}

std::vector<OwnerChange> Diff::by_owner() const {
  std::map<std::string, OwnerChange> by_name;
  for (const Change& change : changes) {
    if (change.kind == Change::Kind::moved) continue;
    const std::string& name = change.event().owner.name;
    OwnerChange& total = by_name.try_emplace(name, OwnerChange{name}).first->second;
    total.added += change.before == nullptr ? 1 : 0;
    total.removed += change.after == nullptr ? 1 : 0;
    total.changed += change.before != nullptr && change.after != nullptr ? 1 : 0;
  }
  std::vector<OwnerChange> totals;
  totals.reserve(by_name.size());
  for (auto& [name, total] : by_name) totals.push_back(std::move(total));
  std::ranges::stable_sort(totals, std::greater(), &OwnerChange::added);
  return totals;
}

}  // namespace premain::audit
