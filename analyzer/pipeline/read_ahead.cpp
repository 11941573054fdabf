#include "pipeline/read_ahead.hpp"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include "pipeline/event_behaviour.hpp"

namespace premain::pipeline {

// The behaviours outlive their simulation, since only those of the runtime refer to its names.
ReadAhead::ReadAhead(const dyld::Process& process, code::Detail detail, std::size_t first,
                     std::vector<predict::Step> steps)
    : first_(first), steps_(std::move(steps)), errand_([this, &process, detail] {
        predict::MethodLookup lookup(process.program);
        behaviours_ = code::Simulation(process, lookup, detail).run_alone(steps_);
      }) {}

bool ReadAhead::stand_in(code::Simulation& simulation, std::vector<code::Behaviour>& behaviours) {
  const bool has_failed = errand_.try_to_finish() && !behaviours_;
  stands_in_ = !has_failed && simulation.pass_over(steps_);
  if (stands_in_) behaviours.resize(first_ + steps_.size());
  return stands_in_;
}

bool ReadAhead::settle(std::vector<code::Behaviour>& behaviours) {
  errand_.finish();
  if (!std::exchange(stands_in_, false)) return true;
  if (behaviours_) std::ranges::copy(*behaviours_, &behaviours[first_]);
  return behaviours_.has_value();
}

std::list<ReadAhead> choose_read_aheads(const dyld::Process& process, const predict::Order& order,
                                        code::Detail detail) {
  constexpr std::size_t most_images = 4;
  using Steps = std::span<const predict::Step>;
  const Steps all = order.steps;
  std::vector<Steps> chosen;
  for (auto first = all.begin(); first != all.end();) {
    const Steps steps(first, std::find_if(first, all.end(), [&](const predict::Step& step) {
                        return step.image != first->image;
                      }));
    const bool are_constructors = std::ranges::all_of(steps, [&](const predict::Step& step) {
      return !is_load(step.kind) && can_read(process, step);
    });
    if (are_constructors && first != all.begin()) chosen.push_back(steps);
    first += std::ssize(steps);
  }
  std::ranges::stable_sort(chosen, std::greater(), [](Steps steps) { return steps.size(); });
  chosen.resize(std::min(chosen.size(), most_images));
  std::ranges::sort(chosen, {}, [](Steps steps) { return steps.data(); });
  std::list<ReadAhead> found;
  for (const Steps steps : chosen) {
    found.emplace_back(process, detail, static_cast<std::size_t>(steps.data() - all.data()),
                       std::vector(steps.begin(), steps.end()));
  }
  return found;
}

}  // namespace premain::pipeline
