#include "report/behaviour_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/text.hpp"
#include "model/effect_tags.hpp"
#include "model/placement.hpp"
#include "model/reading.hpp"
#include "report/words.hpp"

namespace premain::report {

std::string describe(const Initialize& call) {
  const bool own = call.method.starts_with(fmt::format("+[{} ", call.receiver));
  return fmt::format("{} {}{}", call.certain ? "triggers" : "may trigger", call.method,
                     own ? "" : " for " + call.receiver);
}

std::string describe(const Effect& effect) {
  return fmt::format("{}: {}", effect.tag, effect.call);
}

std::string describe(const Swizzle& swizzle, const Event& event) {
  const auto hook =
      std::ranges::find(*event.swizzles, std::optional(swizzle.method), &Swizzle::hook_for);
  return "swizzles " + swizzle.method +
         (hook == event.swizzles->end() ? "" : " with " + hook->method);
}

std::string describe(const Opening& opening) {
  const std::string what = opening.image.value_or(opening.path.value_or("a library"));
  switch (outcome_of(opening)) {
    case OpenOutcome::followed: return "opens " + what;
    case OpenOutcome::system: return "asks the system for " + what;
    case OpenOutcome::fails: return "fails to open " + what;
    default: return fmt::format("may open {}, which can change the order from here on", what);
  }
}

std::string describe(const Global& global) {
  const std::string name = global.name.value_or("the global at " + hex(global.address));
  if (!global.constructs) return fmt::format("destroys {} at exit", name);
  return fmt::format("constructs {}{}", name,
                     global.destroys_at_exit ? ", and destroys it at exit" : "");
}

std::string describe(const Work& work) {
  return fmt::format(
      "{} work: {}, {} and {}", name_of(work.weight), counted(work.instructions, "instruction"),
      counted(work.system_calls, "system call"), counted(work.allocations, "allocation"));
}

std::string describe(const Loss& loss) {
  return fmt::format("may do more: {} ({}{})", loss.message, loss.image,
                     loss.address ? " at " + hex(*loss.address) : "");
}

TagLists tag_lists(const std::vector<const Effect*>& effects) {
  constexpr std::array lists{&TagLists::certain, &TagLists::likely, &TagLists::unlikely,
                             &TagLists::deferred};
  std::map<std::string_view, std::size_t> list_of_tag;
  for (const Effect* effect : effects) {
    std::size_t list = effect->likely.value_or(true) ? 1 : 2;
    if (effect->certain.value_or(true)) list = 0;
    if (effect->deferred) list = 3;
    std::size_t& first = list_of_tag.try_emplace(effect->tag, list).first->second;
    first = std::min(first, list);
  }
  TagLists tags;
  for (const auto& [tag, list] : list_of_tag) (tags.*lists.at(list)).emplace_back(tag);
  return tags;
}

TagLists tag_lists(const Event& event) {
  if (!event.effects) return {};
  std::vector<const Effect*> effects;
  for (const Effect& effect : *event.effects) effects.push_back(&effect);
  return tag_lists(effects);
}

std::string effect_tags(const TagLists& tags) {
  return all_effect_tags({tags.certain, tags.likely, tags.unlikely});
}

std::string all_effect_tags(const TagLists& tags) {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view label, const std::vector<std::string>& some) {
    if (!some.empty()) parts.push_back(fmt::format("{}{}", label, fmt::join(some, ", ")));
  };
  add("", tags.certain);
  add("likely: ", tags.likely);
  add("unlikely: ", tags.unlikely);
  add("deferred: ", tags.deferred);
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::vector<const Swizzle*> hooked_methods(const Event& event) {
  std::vector<const Swizzle*> found;
  if (!event.swizzles) return found;
  std::set<std::string_view> originals;
  for (const Swizzle& swizzle : *event.swizzles) {
    if (!swizzle.hook_for) originals.insert(swizzle.method);
  }
  for (const Swizzle& swizzle : *event.swizzles) {
    if (!swizzle.hook_for || !originals.contains(*swizzle.hook_for)) found.push_back(&swizzle);
  }
  return found;
}

std::vector<Opening> openings_of(const Event& event) {
  if (event.opens) return *event.opens;
  // A static library, or a report of a release that followed none.
  const bool opens = event.effects && std::ranges::any_of(*event.effects, [](const Effect& effect) {
                       return tag_of(effect) == Tag::dlopen && !effect.deferred;
                     });
  return std::vector<Opening>(opens ? 1 : 0);
}

bool can_change_the_order(const Opening& opening) {
  const OpenOutcome outcome = outcome_of(opening);
  return outcome != OpenOutcome::followed && outcome != OpenOutcome::system &&
         outcome != OpenOutcome::fails;
}

std::string cost_of(const Event& event) {
  std::string cost = time_label(event.measured);
  if (cost.empty() && event.work) cost = name_of(event.work->weight);
  const TagLists lists = tag_lists(event);
  const std::string tags = all_effect_tags(lists);
  if (cost.empty() || tags.empty()) return cost + tags;
  return cost + (lists.certain.empty() ? "; " : ": ") + tags;
}

std::string telling_strings(const Event& event) {
  if (event.name || !event.strings || event.strings->empty()) return {};
  std::vector<std::string> quoted;
  for (const std::string& text : *event.strings) {
    const std::string start = fmt::format("{:.60}", text);
    quoted.push_back(fmt::format("\"{}{}\"", start, start.size() < text.size() ? "..." : ""));
  }
  return "uses " + listed(quoted);
}

std::string shortfall(const Event& event) {
  if (!event.reading || !may_do_more(event)) return {};
  return event.reading->bound_reached ? "too much code to read in full; it may do more"
                                      : "not all its code could be followed; it may do more";
}

}  // namespace premain::report
