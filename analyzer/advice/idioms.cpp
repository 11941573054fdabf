// The ways of writing C++ globals and +loads that one change of source takes out of the launch,
// each with the signs that the code is of that kind.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "advice/advisers.hpp"
#include "core/text.hpp"
#include "model/effect_tags.hpp"
#include "model/placement.hpp"
#include "model/reading.hpp"
#include "model/stored_labels.hpp"

namespace premain::advice {
namespace {

struct Idiom {
  AdviceKind kind;
  /// After one event's name, and after a count of several.
  std::string_view one;
  std::string_view many;
  std::string_view fix;
};

// clang-format off
constexpr auto idioms = std::to_array<Idiom>({
  {AdviceKind::empty_load, "is empty", "are empty", "Delete an empty +load."},
  {AdviceKind::exit_time_destructor, "only registers a destructor", "only register destructors",
   "Mark a global [[clang::no_destroy]], unless its destructor must run at exit."},
  {AdviceKind::constant_global, "only stores constants", "only store constants",
   "Make a global of constants constinit, with a constexpr constructor, and [[clang::no_destroy]] if it has a destructor."},
  {AdviceKind::allocating_global, "builds a global at launch", "build globals at launch",
   "Make each global a function-local static, so that it is built on first use, unless its constructor registers it somewhere."},
  {AdviceKind::inline_variables, "sets up an inline variable or a template's static member", "set up inline variables or templates' static members",
   "Make each constinit, or a function-local static of an inline function, unless its constructor registers it somewhere."},
});
// clang-format on

// Others rely on these having happened, though no code names their result.
bool changes_the_process(const Event& event) {
  return event.effects && std::ranges::any_of(*event.effects, [](const Effect& effect) {
           const std::optional<Tag> tag = tag_of(effect);
           return !effect.in_unread_code &&
                  (tag == Tag::swizzle || tag == Tag::hook || tag == Tag::handler ||
                   tag == Tag::notification || tag == Tag::thread || tag == Tag::image_scan);
         });
}

// Clang gives a file's globals one initializer. It gives an inline variable its own, with a guard,
// since every file that sees the variable has a copy.
std::optional<AdviceKind> idiom_of_globals(const Event& event, const Work& work,
                                           const std::vector<Global>& globals) {
  const std::string name = event.name.value_or("");
  const bool has_a_guard =
      event.calls && !event.calls->empty() && event.calls->front() == "__cxa_guard_acquire";
  if (name.starts_with("__cxx_global_var_init") || (name.empty() && has_a_guard))
    return changes_the_process(event) ? std::nullopt : std::optional(AdviceKind::inline_variables);
  const bool is_of_a_file =
      matches_any("_GLOBAL__sub_I_* _GLOBAL__I_*", name) ||
      (name.empty() && std::ranges::any_of(globals, &Global::destroys_at_exit));
  if (!is_of_a_file || globals.empty() || work.shares_state == true || changes_the_process(event))
    return std::nullopt;
  if (!globals.front().from_constants) return AdviceKind::allocating_global;
  return std::ranges::any_of(globals, &Global::constructs) ? AdviceKind::constant_global
                                                           : AdviceKind::exit_time_destructor;
}

std::optional<AdviceKind> idiom_in(const Event& event) {
  if (!event.work || !event.globals) return std::nullopt;
  if (!is_load(event.kind)) return idiom_of_globals(event, *event.work, *event.globals);
  return event.work->does_nothing ? std::optional(AdviceKind::empty_load) : std::nullopt;
}

const Idiom& idiom_of(const Event& event) {
  return *std::ranges::find(idioms, idiom_in(event).value_or(AdviceKind::empty_load), &Idiom::kind);
}

// A category's +initialize would replace its class's. A class that announces itself gets no message
// until it has done so.
bool can_wait_for_initialize(const Event& event) {
  const auto announces = [](const std::string& call) {
    return matches_any("*egister* *]add* *]set*", replace_all(call, " ", "]"));
  };
  return event.kind == EventKind::class_load && !read_key(event.key).is_category() && event.work &&
         event.work->shares_state == false && !may_do_more(event) && !changes_the_process(event) &&
         std::ranges::none_of(calls_of(event), announces);
}

}  // namespace

std::string way_to_defer(const Event& event) {
  if (idiom_in(event)) return std::string(idiom_of(event).fix);
  if (!can_wait_for_initialize(event)) return {};
  return "Move the work to +initialize, behind a test of self, if only the class's own methods "
         "need its result.";
}

std::vector<std::string> advise_on_idioms(const Build& build, Events& left, Items& out) {
  const auto key_of = [&](const Event& event) {
    const std::optional<AdviceKind> kind = idiom_in(event);
    return kind ? fmt::format("{} {} {}", name_of(*kind), can_edit(build.party_of(event)),
                              event.owner.name)
                : "";
  };
  std::vector<std::string> fixes;
  for (const Events& group : take_groups(left, key_of)) {
    const Event& first = *group.front();
    const Idiom& idiom = idiom_of(first);
    const std::string fix = addressed(build.party_of(first), idiom.fix);
    if (group.size() == 1 && is_trivial(first)) {
      left.push_back(&first);
      if (!fix.empty())
        fixes.push_back(fmt::format("{} {}. {}", short_mention(first), idiom.one, fix));
      continue;
    }
    Advice& item = out.emplace_back(item_for(idiom.kind, group));
    item.title = fmt::format("{} {}", count_of(group), group.size() == 1 ? idiom.one : idiom.many);
    const std::string globals = globals_of(group);
    item.evidence = (globals.empty() ? mention_some(group) : "For " + globals) + ".";
    item.fix = fix;
  }
  return fixes;
}

}  // namespace premain::advice
