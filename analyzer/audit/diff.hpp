#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "premain/report.hpp"

namespace premain::audit {

/// It points into the two reports.
struct Change {
  enum class Kind : std::uint8_t { added, removed, moved, converted, effects };
  Kind kind = Kind::added;
  std::string launch;
  const Event* before = nullptr;
  const Event* after = nullptr;
  /// Effect tags and swizzled methods.
  std::vector<std::string> gained;
  std::vector<std::string> lost;
  /// The event is unnamed, and nothing but the count tells it from its like.
  bool by_count = false;

  const Event& event() const { return after != nullptr ? *after : *before; }
};

struct LibraryChange {
  bool added = true;
  std::string launch;
  std::string name;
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
  std::vector<std::string> notes;
  bool complete = true;

  /// The owner that gained the most first. Moves are left out.
  std::vector<OwnerChange> by_owner() const;
};

/// For each launch of `after`, its counterpart in `before` or null.
std::vector<const Launch*> pair_launches(const Report& before, const Report& after);

/// `before` may be null, for a launch that is new.
void diff_launch(const Launch* before, const Launch& after, Diff& out);
Diff diff_reports(const Report& before, const Report& after);

/// An event's effect tags and swizzled methods, with those that an earlier event takes from it.
std::set<std::string> reach_of(const Event& event);

}  // namespace premain::audit
