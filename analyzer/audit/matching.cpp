// Events are paired in rounds, the surest evidence first. Within a round, equal events pair off in
// run order, so that no move is invented.

#include "audit/matching.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <deque>
#include <functional>
#include <map>

#include "core/text.hpp"

namespace premain::audit {
namespace {

using Basis = Match::Basis;
using Indices = std::vector<std::size_t>;

/// The pairs that are weighed one against another in a round; past it, order alone decides.
constexpr std::size_t most_comparisons = 1'000'000;

bool is_unnamed(const Event& event) { return event.key.find(":?@") != std::string::npos; }

std::string_view class_of(const Event& event) {
  const std::string_view name = std::string_view(event.key).substr(event.key.find(':') + 1);
  return name.substr(0, name.find('('));
}

// Without its symbol, a +load that the linker merged from a category passes for the class's own.
bool may_be_merged(const Event& event) {
  return event.kind == EventKind::class_load && !event.symbol;
}

std::string marks_of(const Event& event) {
  return event.reading ? fmt::format("{}", fmt::join(event.reading->marks, " ")) : "";
}

std::string file_of(const Event& event) {
  return std::string(leaf_name(event.owner.file.value_or("")));
}

// How much of the fewer marks the other event has too; none if either has no mark of this sort.
std::optional<double> overlap(const Event& a, const Event& b, char sort) {
  if (!a.reading || !b.reading) return std::nullopt;
  const auto of_sort = [&](const std::string& mark) { return mark.starts_with(sort); };
  const auto fewer = std::min(std::ranges::count_if(a.reading->marks, of_sort),
                              std::ranges::count_if(b.reading->marks, of_sort));
  const auto shared = std::ranges::count_if(a.reading->marks, [&](const std::string& mark) {
    return of_sort(mark) && std::ranges::find(b.reading->marks, mark) != b.reading->marks.end();
  });
  return fewer == 0 ? std::nullopt
                    : std::optional(static_cast<double>(shared) / static_cast<double>(fewer));
}

// An optimiser changes which functions are called, but it does not swap one string for another.
bool contradict(const Event& a, const Event& b) { return overlap(a, b, 's').value_or(1) < 0.5; }

double likeness(const Event& a, const Event& b) {
  return contradict(a, b) ? 0
                          : (2 * overlap(a, b, 's').value_or(0)) + overlap(a, b, 'f').value_or(0);
}

double conversion_evidence(const Event& a, const Event& b) {
  if (is_load(a) == is_load(b)) return 0;
  const Event& load = is_load(a) ? a : b;
  const Event& function = is_load(a) ? b : a;
  const bool named_after = class_of(load).size() > 2 &&
                           lower(function.key).find(lower(class_of(load))) != std::string::npos;
  const bool same_file = !file_of(a).empty() && file_of(a) == file_of(b);
  return (named_after ? 2 : 0) + (same_file ? 1 : 0) +
         (contradict(a, b) ? 0 : overlap(a, b, 's').value_or(0));
}

class Matcher {
 public:
  Matcher(const Launch& before, const Launch& after) : launches_{&before, &after} {
    for (std::size_t side = 0; side < 2; ++side) {
      for (std::size_t i = 0; i < launches_.at(side)->events.size(); ++i)
        left_.at(side).push_back(i);
    }
  }

  std::vector<Match> run() {
    const auto named = [](const Event& event, const std::string& more) {
      return is_unnamed(event) ? "" : event.key + "\n" + more;
    };
    pair_equal([&](const Event& e, const std::string& image) {
      return named(e, image + file_of(e) + marks_of(e));
    });
    pair_equal(
        [&](const Event& e, const std::string& image) { return named(e, image + marks_of(e)); });
    pair_equal(
        [&](const Event& e, const std::string& image) { return named(e, image + file_of(e)); });
    pair_equal([&](const Event& e, const std::string& image) { return named(e, image); });
    pair_equal([&](const Event& e, const std::string&) { return named(e, ""); });
    pair_best(
        [](const Event& e, const std::string&) {
          return std::string(is_load(e) && !is_unnamed(e) ? class_of(e) : "");
        },
        [](const Event& a, const Event& b) { return may_be_merged(a) || may_be_merged(b) ? 1 : 0; },
        Basis::identity);
    pair_unnamed();
    pair_conversions();
    std::ranges::sort(matches_, {}, &Match::after);
    return std::move(matches_);
  }

 private:
  /// Events that share a group may pair. An empty name is no group.
  using Group = std::function<std::string(const Event&, const std::string& image)>;
  using Score = std::function<double(const Event&, const Event&)>;

  const Event& event(std::size_t side, std::size_t index) const {
    return launches_.at(side)->events[index];
  }

  // The two builds may call their main binary differently.
  std::string image_of(std::size_t side, const Event& each) const {
    const std::string& launch = launches_.at(side)->name;
    return (launch == each.image || launch.starts_with(each.image + " (") ? "" : each.image) + "\n";
  }

  void pair_unnamed() {
    const auto place = [](const Event& e, const std::string& image) {
      return (is_load(e) ? "+" : "-") + image;
    };
    const auto either = [](const Event& a, const Event& b) {
      return is_unnamed(a) || is_unnamed(b);
    };
    pair_best(
        [&](const Event& e, const std::string& image) {
          return marks_of(e).empty() ? "" : place(e, image) + marks_of(e);
        },
        [&](const Event& a, const Event& b) { return either(a, b) ? 3 : 0; }, Basis::identity);
    pair_best(
        place,
        [&](const Event& a, const Event& b) {
          return either(a, b) && overlap(a, b, 's') ? likeness(a, b) : 0;
        },
        Basis::identity);
    pair_best(
        place,
        [&](const Event& a, const Event& b) {
          return either(a, b) && !contradict(a, b) ? 2 + likeness(a, b) : 0;
        },
        Basis::count);
  }

  void pair_conversions() {
    const auto image = [](const Event&, const std::string& name) { return name; };
    pair_best(image, conversion_evidence, Basis::conversion);
    // Without a name, a file or a string to go by: one left, one came, and they call the same.
    for (const auto& [name, sides] : groups(image)) {
      if (sides[0].size() != 1 || sides[1].size() != 1) continue;
      const Event& a = event(0, sides[0].front());
      const Event& b = event(1, sides[1].front());
      if (is_load(a) != is_load(b) && a.owner.name == b.owner.name && !marks_of(a).empty() &&
          marks_of(a) == marks_of(b)) {
        matches_.push_back({sides[0].front(), sides[1].front(), Basis::conversion});
      }
    }
  }

  std::map<std::string, std::array<Indices, 2>> groups(const Group& group) const {
    std::map<std::string, std::array<Indices, 2>> found;
    for (std::size_t side = 0; side < 2; ++side) {
      for (const std::size_t index : left_.at(side)) {
        std::string name = group(event(side, index), image_of(side, event(side, index)));
        if (!name.empty()) found[std::move(name)].at(side).push_back(index);
      }
    }
    return found;
  }

  void pair_equal(const Group& group) {
    pair_best(group, [](const Event&, const Event&) { return best_score; }, Basis::identity);
  }

  // Each new event takes the old one of its group that scores highest, and of those the first.
  void pair_best(const Group& group, const Score& score, Basis basis) {
    std::array taken{std::vector<bool>(launches_[0]->events.size()),
                     std::vector<bool>(launches_[1]->events.size())};
    std::size_t comparisons = 0;
    for (const auto& [name, sides] : groups(group)) {
      std::deque<std::size_t> candidates(sides[0].begin(), sides[0].end());
      for (const std::size_t after : sides[1]) {
        auto best = candidates.end();
        double highest = 0;
        for (auto at = candidates.begin(); at != candidates.end() && highest < best_score; ++at) {
          if (const double value = score(event(0, *at), event(1, after)); value > highest) {
            highest = value;
            best = at;
          }
          if (++comparisons > most_comparisons) break;
        }
        if (best == candidates.end()) continue;
        matches_.push_back({*best, after, basis});
        taken[0][*best] = taken[1][after] = true;
        candidates.erase(best);
      }
    }
    for (std::size_t side = 0; side < 2; ++side) {
      std::erase_if(left_.at(side), [&](std::size_t index) { return taken.at(side)[index]; });
    }
  }

  static constexpr double best_score = 3;

  std::array<const Launch*, 2> launches_;
  std::array<Indices, 2> left_;
  std::vector<Match> matches_;
};

}  // namespace

bool is_load(const Event& event) {
  return event.kind == EventKind::class_load || event.kind == EventKind::category_load;
}

std::vector<Match> match_events(const Launch& before, const Launch& after) {
  return Matcher(before, after).run();
}

}  // namespace premain::audit
