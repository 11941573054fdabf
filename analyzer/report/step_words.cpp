#include "report/step_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "model/effect_tags.hpp"
#include "report/words.hpp"

namespace premain::report {

std::vector<std::span<const Step>> by_entry_point(const std::vector<Step>& steps) {
  std::vector<std::span<const Step>> runs;
  for (std::size_t first = 0, i = 0; i < steps.size(); ++i) {
    if (!steps[i].own_code && i + 1 < steps.size()) continue;
    runs.push_back(std::span(steps).subspan(first, i + 1 - first));
    first = i + 1;
  }
  return runs;
}

std::string step_label(const Step& step) {
  return step.own_code ? "its own code" : display_name(step);
}

std::string likely_tags(const Step& step) {
  std::set<std::string> tags;
  for (const Effect& effect : step.effects.value_or(std::vector<Effect>())) {
    if (is_waited_for(effect)) tags.insert(effect.tag);
  }
  return fmt::format("{}", fmt::join(tags, ", "));
}

std::string describe(const Delegate& delegate) {
  return fmt::format("The {} delegate is {}, from {}.", delegate.role, delegate.name,
                     delegate.source);
}

std::string describe(const compare::StepChange& change) {
  return fmt::format("{} {}: {}, in {}", change.added ? "gains" : "loses", change.effect->tag,
                     change.effect->call, change.step->entry);
}

}  // namespace premain::report
