#include "gate/policy_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/text.hpp"
#include "model/mention.hpp"
#include "model/names.hpp"
#include "model/placement.hpp"

namespace premain::gate {
namespace {

std::string largest_shares(const Launch& launch, Figure figure) {
  constexpr std::size_t most_named = 3;
  if (launch.images.size() < 2) return "";
  std::multimap<std::uint64_t, std::string_view, std::greater<>> images;
  for (const Image& image : launch.images)
    images.emplace(figure_of(image, figure).value_or(0), image.name);
  std::vector<std::string> shares;
  for (const auto& [count, name] : images) {
    if (count > 0 && shares.size() < most_named)
      shares.push_back(fmt::format("{} ({})", name, count));
  }
  return fmt::format("The most are in {}. ", listed(shares));
}

void check_budgets(const Policy& policy, const Launch& launch, std::vector<GateFinding>& out) {
  const auto check = [&](std::size_t count, std::optional<std::size_t> most,
                         const std::string& subject, std::string_view what,
                         const std::string& detail = "") {
    if (!most || count <= *most) return;
    out.push_back(gate_finding(
        Rule::budget,
        fmt::format("{} has {} {}, and the budget is {}. {}Remove {}, or raise the budget.",
                    launch.name, count, what, *most, detail, count - *most),
        {}, {subject}));
  };
  check(launch.events.size(), policy.most_events, "events", "events");
  check(std::max<std::size_t>(launch.images.size(), 1) - 1, policy.most_libraries, "libraries",
        "libraries at launch");
  for (const auto& [figure, most] : policy.most_by_figure) {
    const FigureRow& row = row_of(figure);
    check(total_of(launch, figure).sum, most, std::string(row.name), row.many,
          largest_shares(launch, figure));
  }
  std::vector<std::string> heavy;
  for (const Event& event : launch.events) {
    if (event.work && event.work->weight == Weight::heavy) heavy.push_back(mention(event));
  }
  check(heavy.size(), policy.most_heavy_events, "heavy_events",
        heavy.size() == 1 ? "heavy event" : "heavy events", "Heavy: " + listed(heavy, 5) + ". ");
  for (const auto& [kind, most] : policy.most_by_kind) {
    constexpr std::array plurals{"class +loads", "category +loads", "-init routines",
                                 "constructors"};
    const char* what = plurals.at(static_cast<std::size_t>(kind));
    check(static_cast<std::size_t>(std::ranges::count(launch.events, kind, &Event::kind)), most,
          what, what);
  }
  std::map<std::string, std::size_t> owners;
  for (const Event& event : launch.events) ++owners[event.owner.name];
  for (const auto& owner : owners) {
    const auto& budgets = policy.most_by_owner;
    auto budget =
        std::ranges::find(budgets, owner.first, &std::pair<std::string, std::size_t>::first);
    if (budget == budgets.end()) {
      budget = std::ranges::find_if(
          budgets, [&](const auto& each) { return matches_glob(each.first, owner.first); });
    }
    if (budget != budgets.end())
      check(owner.second, budget->second, owner.first, "events of " + owner.first);
  }
}

bool is_forbidden(const Policy& policy, const Effect& effect) {
  const auto in = [&](const std::vector<Tag>& tags) {
    return std::ranges::find(tags, tag_of(effect)) != tags.end();
  };
  return !effect.deferred &&
         (in(policy.forbidden) || (effect.certain == true && in(policy.forbidden_if_certain)));
}

void check_effects(const Policy& policy, const Event& event, std::vector<GateFinding>& out) {
  if (!event.effects) return;
  std::vector<const Effect*> examples;
  for (const Effect& effect : *event.effects) {
    if (!is_forbidden(policy, effect)) continue;
    const auto known = std::ranges::find(examples, effect.tag, &Effect::tag);
    if (known == examples.end()) {
      examples.push_back(&effect);
    } else if (effect.certain == true && (*known)->certain != true) {
      *known = &effect;
    }
  }
  for (const Effect* effect : examples) {
    out.push_back(
        gate_finding(Rule::forbidden_effect,
                     fmt::format("{} has the forbidden effect {}: it calls {}{}{}. Do that after "
                                 "launch, or allow it with a reason.",
                                 mention(event), effect->tag, effect->call,
                                 effect->path.empty() ? "" : " in " + effect->path.back(),
                                 effect->condition ? ", " + *effect->condition : ""),
                     {&event}, {effect->tag}, tag_of(*effect)));
  }
}

// In a launch that was read only in part, an event that is not seen may still be there.
std::vector<const Event*> require(const Launch& launch, const std::string& pattern,
                                  std::vector<GateFinding>& out) {
  std::vector<const Event*> found;
  for (const Event& event : launch.events) {
    if (matches_event(pattern, event)) found.push_back(&event);
  }
  if (!found.empty() || !launch.complete) return found;
  const bool stripped =
      !pattern.starts_with("+[") &&
      std::ranges::any_of(launch.events, [](const Event& event) { return !event.name; });
  out.push_back(gate_finding(
      Rule::missing_event,
      fmt::format("No event of {} matches '{}', which is required. {}", launch.name, pattern,
                  stripped ? "Some constructors have no name: pass --dsym or --link-map."
                           : "If static linking dropped it, use -ObjC or -force_load."),
      {}, {pattern}));
  return found;
}

void check_precedence(const Launch& launch, const Precedence& precedence,
                      std::vector<GateFinding>& out) {
  const auto early = require(launch, precedence.first, out);
  auto late = require(launch, precedence.then, out);
  std::erase_if(late, [&](const Event* event) { return matches_event(precedence.first, *event); });
  if (early.empty() || late.empty() || !launch.ordered ||
      early.back()->position < late.front()->position)
    return;
  out.push_back(
      gate_finding(Rule::wrong_order,
                   fmt::format("{} must run before {}, but runs after it. 'premain explain' "
                               "with the two positions says why.",
                               mention(*early.back()), mention(*late.front())),
                   {early.back(), late.front()}, {precedence.first, precedence.then}));
}

}  // namespace

GateFinding gate_finding(Rule rule, std::string message, std::vector<const Event*> events,
                         std::vector<std::string> subjects, std::optional<Tag> effect) {
  Finding finding = make_finding(rule, std::move(message), std::move(subjects));
  for (const Event* event : events) finding.events.push_back(refer_to(*event));
  return {rule, std::move(finding), std::move(events), effect};
}

bool matches_event(std::string_view pattern, const Event& event) {
  const auto matches = [&](const std::optional<std::string>& name) {
    return name && matches_glob(pattern, *name);
  };
  return matches(event.name) || matches(event.symbol) ||
         matches_glob(without_hashes(pattern), without_hashes(event.key)) ||
         (event.name && event.name->ends_with("()") &&
          matches(event.name->substr(0, event.name->size() - 2))) ||
         (event.name && !is_load(event.kind) &&
          matches_glob(portable_spelling(without_hashes(pattern)),
                       portable_spelling(without_hashes(*event.name))));
}

std::vector<std::string> unknown_budgets(const Policy& policy, const Launch& launch) {
  std::vector<std::string> names;
  for (const auto& [figure, most] : policy.most_by_figure) {
    if (!total_of(launch, figure).whole) names.emplace_back(row_of(figure).name);
  }
  const auto is_unweighed = [](const Event& event) { return !event.work; };
  if (policy.most_heavy_events && std::ranges::any_of(launch.events, is_unweighed))
    names.emplace_back("heavy_events");
  return names;
}

std::vector<GateFinding> breaches(const Policy& policy, const Launch& launch, bool first) {
  std::vector<GateFinding> found;
  check_budgets(policy, launch, found);
  for (const Event& event : launch.events) check_effects(policy, event, found);
  const auto applies = [&](const std::optional<std::string>& name) {
    return name ? matches_glob(*name, launch.name) : first;
  };
  for (const Requirement& requirement : policy.required) {
    if (applies(requirement.launch)) require(launch, requirement.event, found);
  }
  for (const Precedence& precedence : policy.precedences) {
    if (applies(precedence.launch)) check_precedence(launch, precedence, found);
  }
  return found;
}

}  // namespace premain::gate
