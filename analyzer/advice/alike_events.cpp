// The events that are neither heavy nor an idiom: those that make the same calls, then each owner's
// others, then all that is trivial.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "advice/advisers.hpp"
#include "core/text.hpp"
#include "model/effect_tags.hpp"
#include "model/placement.hpp"

namespace premain::advice {
namespace {

constexpr std::size_t fewest_alike = 3;

std::string fix_for_light(const Build& build, const Event& event) {
  const bool swizzles =
      event.swizzles && std::ranges::any_of(*event.swizzles, [](const Swizzle& each) {
        return !each.deferred && each.likely.value_or(true);
      });
  return addressed(build.party_of(event),
                   swizzles ? "Swizzle from a start method that the app calls before it uses those "
                              "methods, and only if it needs the feature."
                            : way_to_defer(event));
}

Advice describe_light(const Build& build, const Events& events) {
  Advice item = item_for(AdviceKind::light_events, events);
  std::set<std::string> tags;
  for (const Event* event : events) {
    for (const Effect& effect : event->effects.value_or(std::vector<Effect>())) {
      if (is_waited_for(effect)) tags.insert(effect.tag);
    }
  }
  item.title =
      fmt::format("{} {} light work{}", count_of(events), events.size() == 1 ? "does" : "do",
                  tags.empty() ? "" : fmt::format(": {}", fmt::join(tags, ", ")));
  const Event& first = *events.front();
  item.evidence = events.size() > 1 ? "" : trim(telling_calls(first));
  if (item.evidence.empty()) item.evidence = mention_some(events) + ".";
  if (events.size() == 1 && first.off_switches && !first.off_switches->empty())
    item.evidence += " " + describe(first.off_switches->front());
  item.fix = fix_for_light(build, first);
  return item;
}

// Each hands something to the app's own registry, and nothing to the system.
bool only_registers(const Event* event) {
  return event->work && event->work->shares_state == true && event->effects &&
         std::ranges::all_of(*event->effects, [](const Effect& effect) {
           return !is_waited_for(effect) || tag_of(effect) == Tag::lock;
         });
}

}  // namespace

void advise_on_alike_events(const Build& build, Events& left, Items& out) {
  const auto key = [&](const Event& event) {
    const std::vector<std::string> calls = calls_of(event);
    return std::ranges::none_of(calls, is_telling)
               ? ""
               : fmt::format("{} {} {}", is_load(event.kind), can_edit(build.party_of(event)),
                             fmt::join(calls, "\n"));
  };
  for (const Events& group : take_groups(left, key)) {
    if (group.size() < fewest_alike) {
      left.insert(left.end(), group.begin(), group.end());
      continue;
    }
    const Event& first = *group.front();
    Advice item = item_for(AdviceKind::alike_events, group);
    item.title = fmt::format("{} only call {}", count_of(group), listed(calls_of(first), 2));
    item.evidence = mention_some(group) + ".";
    if (!can_edit(build.party_of(first))) {
      if (group.size() >= enough_to_add_up)
        item.fix = "This is vendors' code. Drop the packages that the app does not use.";
    } else if (std::ranges::any_of(group, only_registers)) {
      item.fix = addressed(build.party_of(first),
                           "Put their arguments in one table, and have the registry go through it "
                           "when it is first asked.");
    } else if (std::ranges::all_of(group, [&](const Event* event) {
                 return fix_for_light(build, *event) == fix_for_light(build, first);
               })) {
      item.fix = fix_for_light(build, first);
    }
    out.push_back(std::move(item));
  }
}

void advise_on_the_rest(const Build& build, Events& left,
                        const std::vector<std::string>& trivial_fixes, Items& out) {
  // They are in one vector, so this is launch order.
  std::ranges::sort(left);
  for (const Events& group :
       take_groups(left, [](const Event& event) { return event.work ? "" : "unread"; })) {
    Advice item = item_for(AdviceKind::unread_events, group);
    item.title = count_of(group) + " cannot be ranked";
    item.evidence = "The machine code was not read: " + mention_some(group) + ".";
    item.fix = "Run premain on the build itself, for arm64 or x86_64, without --no-calls.";
    out.push_back(std::move(item));
  }
  const auto by_owner = [&](const Event& event) {
    return is_trivial(event) ? "" : event.owner.name + "\n" + fix_for_light(build, event);
  };
  for (const Events& group : take_groups(left, by_owner))
    out.push_back(describe_light(build, group));
  if (left.empty()) return;
  Advice item = item_for(AdviceKind::trivial, left);
  item.title =
      fmt::format("{} trivial", counted(left.size(), "other event is", "other events are"));
  item.evidence = mention_some(left) + ".";
  item.fix = fmt::format("{}", fmt::join(trivial_fixes, " "));
  out.push_back(std::move(item));
}

}  // namespace premain::advice
