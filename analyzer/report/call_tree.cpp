#include "report/call_tree.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "model/effect_tags.hpp"
#include "model/reading.hpp"
#include "report/behaviour_words.hpp"

namespace premain::report {
namespace {

template <class Call>
Outcome outcome_for(const Call& call, const std::string& text) {
  Outcome outcome{.text = text, .path = call.path};
  const bool has_words = call.condition && call.condition != unnamed_condition;
  if (call.deferred) {
    outcome.likelihood = Likelihood::deferred;
    outcome.condition = "deferred" + (has_words ? ", " + call.condition.value_or("") : "");
  } else if (!call.certain.value_or(true)) {
    outcome.likelihood = Likelihood::conditional;
    outcome.condition = call.likely.value_or(true) ? "likely" : "unlikely";
    if (has_words)
      outcome.condition =
          (call.likely.value_or(true) ? "" : "unlikely, ") + call.condition.value_or("");
  }
  return outcome;
}

// A loss or a +initialize records no test, so it goes along with any. So does deferred work, which
// keeps its own. Returns whether something under the node has a say.
bool hoist_conditions(CallNode& node) {
  if (node.children.empty())
    return !node.condition.empty() || node.likelihood == Likelihood::certain;
  std::vector<CallNode*> voters;
  node.likelihood = Likelihood::deferred;
  for (CallNode& child : node.children) {
    if (hoist_conditions(child)) voters.push_back(&child);
    node.likelihood = std::min(node.likelihood, child.likelihood);
  }
  std::erase_if(voters, [&](const CallNode* child) {
    return child->likelihood == Likelihood::deferred && node.likelihood != Likelihood::deferred;
  });
  if (voters.empty()) return false;
  const std::string first = voters.front()->condition;
  if (std::ranges::all_of(voters,
                          [&](const CallNode* child) { return child->condition == first; })) {
    node.condition = first;
    for (CallNode* child : voters) child->condition.clear();
  }
  return true;
}

}  // namespace

std::vector<Outcome> outcomes_of(const Event& event) {
  std::vector<Outcome> outcomes;
  std::vector<std::size_t> repeats;
  std::map<std::pair<std::string_view, Likelihood>, std::size_t> seen;
  const auto add = [&](std::string_view kind, Outcome outcome) {
    // A second loss tells less than a second effect.
    repeats.push_back(seen[{kind, outcome.likelihood}]++ * (kind == "loss" ? 4 : 1));
    outcome.index = outcomes.size();
    outcomes.push_back(std::move(outcome));
  };
  const std::vector<const Swizzle*> swizzles = hooked_methods(event);
  if (event.effects) {
    for (const Effect& effect : *event.effects) {
      if (tag_of(effect) != Tag::swizzle || swizzles.empty())
        add(effect.tag, outcome_for(effect, describe(effect)));
    }
  }
  for (const Swizzle* swizzle : swizzles)
    add("swizzle", outcome_for(*swizzle, describe(*swizzle, event)));
  if (event.initializes) {
    for (const Initialize& call : *event.initializes) {
      add("+initialize",
          {.text = describe(call),
           .likelihood = call.certain ? Likelihood::certain : Likelihood::conditional,
           .path = call.path});
    }
  }
  if (event.reading) {
    for (const Loss& loss : event.reading->losses)
      add("loss", {.text = describe(loss), .likelihood = Likelihood::unknown, .path = loss.path});
  }
  std::ranges::sort(outcomes, {}, [&](const Outcome& outcome) {
    return std::tuple(outcome.likelihood == Likelihood::deferred, repeats[outcome.index],
                      outcome.likelihood, outcome.index);
  });
  return outcomes;
}

CallNode call_tree(std::span<const Outcome> outcomes) {
  std::vector<const Outcome*> in_order;
  for (const Outcome& outcome : outcomes) in_order.push_back(&outcome);
  std::ranges::sort(in_order, {}, [](const Outcome* outcome) {
    return std::pair(outcome->likelihood, outcome->index);
  });
  CallNode root;
  for (const Outcome* outcome : in_order) {
    CallNode* at = &root;
    // A saved report can hold a path of any length, and the tree is walked by recursion.
    constexpr std::size_t deepest = 256;
    for (const std::string& function :
         outcome->path.last(std::min(outcome->path.size(), deepest))) {
      const auto known = std::ranges::find_if(at->children, [&](const CallNode& child) {
        return !child.children.empty() && child.text == function;
      });
      at = known != at->children.end() ? &*known : &at->children.emplace_back(CallNode{function});
    }
    at->children.push_back({outcome->text, outcome->likelihood, outcome->condition});
  }
  if (!root.children.empty()) hoist_conditions(root);
  return root;
}

}  // namespace premain::report
