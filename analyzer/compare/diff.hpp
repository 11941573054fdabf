#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compare/after_main.hpp"
#include "compare/growth.hpp"
#include "compare/matching.hpp"
#include "compare/snapshot.hpp"

namespace premain::compare {

/// It points into the two snapshots.
struct Change {
  enum class Kind : std::uint8_t { added, removed, moved, converted, effects, heavier };
  Kind kind = Kind::added;
  std::string launch;
  const EventSnapshot* before = nullptr;
  const EventSnapshot* after = nullptr;
  std::vector<EffectKey> gained;
  std::vector<EffectKey> lost;
  /// The event is unnamed, and nothing but the count tells it from its like.
  bool by_count = false;
  /// A rename is an added change and a removed one, each of which has the other's event here.
  const EventSnapshot* other_name = nullptr;
  /// Not empty if it does far more work.
  std::vector<Growth> growth;
  /// What no ordinary launch did, and every launch now does.
  std::vector<EffectKey> now_certain;

  bool changes_effects() const { return !gained.empty() || !lost.empty() || !now_certain.empty(); }
  const EventSnapshot& subject() const { return after != nullptr ? *after : *before; }
};

struct LibraryChange {
  bool added = true;
  std::string launch;
  std::string name;
};

/// An image that came, went or has other figures. It points into the two reports.
struct ImageChange {
  std::string launch;
  const Image* before = nullptr;
  const Image* after = nullptr;

  const Image& subject() const { return after != nullptr ? *after : *before; }
};

struct OwnerChange {
  std::string name;
  std::size_t added = 0;
  std::size_t removed = 0;
  std::size_t changed = 0;
};

struct Diff {
  std::vector<Change> changes;
  std::vector<LibraryChange> libraries;
  /// Only `diff_reports` fills these two.
  std::vector<ImageChange> images;
  std::vector<StepChange> after_main;
  std::vector<std::string> notes;
  bool complete = true;
  /// For each slice of an xcframework but the first, the first. Totals leave these out.
  std::map<std::string, std::string> other_slices;
  /// Of `diff_reports`: what the changes point into. Each of their events has its `event`.
  std::shared_ptr<const std::pair<Snapshot, Snapshot>> sides;

  /// Each change once: one for a rename, and none for another slice, or for a library's change in
  /// another launch that shares it.
  std::vector<const Change*> counted_changes() const;
  /// Of those, without the moves. The owner that gained the most comes first.
  std::vector<OwnerChange> by_owner() const;
};

/// For each launch of `after`, its counterpart in `before` or null.
std::vector<const LaunchSnapshot*> pair_launches(const Snapshot& before, const Snapshot& after);

/// `before` may be null, for a launch that is new. Returns the events that are in both.
std::vector<Match> diff_launch(const LaunchSnapshot* before, const LaunchSnapshot& after,
                               Diff& out);
Diff diff_reports(const Report& earlier, const Report& later);

}  // namespace premain::compare
