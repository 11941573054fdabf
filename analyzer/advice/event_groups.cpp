// What the advisers share: grouping events, scoring them and naming them.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "advice/advisers.hpp"
#include "core/text.hpp"
#include "model/effect_tags.hpp"
#include "model/placement.hpp"
#include "model/work_limits.hpp"

namespace premain::advice {

// Only the order of magnitude matters. docs/advice.md says where it comes from.
std::uint64_t score_of(const Effect& effect) {
  const std::optional<Tag> tag = tag_of(effect);
  if (!tag || !is_waited_for(effect) || weight_of(effect) == Weight::trivial) return 0;
  if (weight_of(effect) == Weight::light) return 20;
  if (tag == Tag::class_scan) return effect.call.starts_with("swift_") ? 20'000 : 70'000;
  return tag == Tag::file || tag == Tag::dlopen || tag == Tag::image_scan ? 1000 : 5000;
}

std::uint64_t score_of(const Event& event) {
  if (!event.work || !event.effects) return 1;
  std::map<std::string_view, std::uint64_t> by_tag;
  for (const Effect& effect : *event.effects) {
    by_tag[effect.tag] =
        std::max(by_tag[effect.tag], score_of(effect) / (effect.certain.value_or(true) ? 1 : 4));
  }
  const WorkSize work = likely_work(*event.work);
  std::uint64_t score = 1 + (work.instructions / 200) + work.system_calls + work.allocations;
  for (const auto& [tag, each] : by_tag) score += each;
  return score;
}

bool is_trivial(const Event& event) { return event.work && event.work->weight == Weight::trivial; }

std::vector<Events> take_groups(Events& left,
                                const std::function<std::string(const Event&)>& key_of) {
  std::vector<Events> groups;
  std::map<std::string, std::size_t> by_key;
  std::erase_if(left, [&](const Event* event) {
    const std::string key = key_of(*event);
    if (key.empty()) return false;
    const auto [entry, added] = by_key.try_emplace(key, groups.size());
    if (added) groups.emplace_back();
    groups[entry->second].push_back(event);
    return true;
  });
  return groups;
}

Advice item_for(AdviceKind kind, const Events& events) {
  Advice item{.kind = kind,
              .events = events,
              .owner = events.front()->owner.name,
              .image = events.front()->image};
  for (const Event* event : events) {
    if (item.owner != event->owner.name) item.owner.reset();
    if (item.image != event->image) item.image.reset();
    item.weight = std::max(item.weight, event->work ? event->work->weight : Weight::light);
    item.score += score_of(*event);
    if (event->measured) item.measured_ns = item.measured_ns.value_or(0) + event->measured->ns;
  }
  if (events.size() >= enough_to_add_up) item.weight = std::max(item.weight, Weight::light);
  return item;
}

std::string short_mention(const Event& event) {
  return (event.position ? fmt::format("#{} ", *event.position) : "") +
         event.name.value_or(fmt::format("{:#x}", event.address.value_or(0)));
}

std::string mention_some(const Events& events) {
  std::vector<std::string> names;
  for (const Event* event : events) names.push_back(short_mention(*event));
  return listed(names, 2);
}

std::string count_of(const Events& events) {
  if (events.size() == 1) return short_mention(*events.front());
  const auto loads = static_cast<std::size_t>(std::ranges::count_if(events, is_load, &Event::kind));
  if (loads == 0) return counted(events.size(), "constructor");
  return counted(events.size(), loads == events.size() ? "+load" : "event");
}

std::string short_name(std::string_view name) {
  // A Swift function's labels are part of its name.
  if (name.ends_with(']') || name.find("operator") != std::string_view::npos ||
      name.find(":)") != std::string_view::npos)
    return std::string(name);
  std::string kept;
  int depth = 0;
  for (const char letter : replace_all(name, "(anonymous namespace)::", "")) {
    depth += letter == '<' || letter == '(' ? 1 : 0;
    if (depth == 0) kept += letter;
    depth -= depth > 0 && (letter == '>' || letter == ')') ? 1 : 0;
  }
  return kept;
}

// Each class may have a method of the name, or send it to itself.
std::vector<std::string> calls_of(const Event& event) {
  std::vector<std::string> calls = event.calls.value_or(std::vector<std::string>());
  const std::string name = event.name.value_or("");
  std::ranges::transform(calls, calls.begin(), short_name);
  if (!is_load(event.kind) || name.empty()) return calls;
  for (std::string& call : calls)
    call = replace_all(call, name.substr(0, name.find(' ') + 1), "+[self ");
  return calls;
}

bool is_telling(std::string_view name) {
  return !name.ends_with(" ?]") && !name.starts_with("operator ") &&
         name.find("std::") == std::string_view::npos &&
         !matches_any(
             "0x* _Z* dispatch_once* __cxa_* __cxx_* objc_retain* objc_release* OUTLINED_*", name);
}

std::string telling_calls(const Event& event) {
  std::vector<std::string> calls = calls_of(event);
  std::erase_if(calls, std::not_fn(is_telling));
  return calls.empty() ? "" : fmt::format("Calls {}. ", listed(calls, 3));
}

std::string globals_of(const Events& events) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const Event* event : events) {
    for (const Global& global : event->globals.value_or(std::vector<Global>())) {
      if (global.name && seen.insert(short_name(*global.name)).second)
        names.push_back(short_name(*global.name));
    }
  }
  return listed(names, 3);
}

std::string with_commas(std::uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

}  // namespace premain::advice
