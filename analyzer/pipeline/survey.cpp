#include "pipeline/survey.hpp"

#include <algorithm>
#include <utility>

#include "pipeline/event_behaviour.hpp"

namespace premain::pipeline {

Survey::Survey(const dyld::Process& process, const predict::Order& order,
               std::vector<ImageCount> counts, bool with_code)
    : figures(process, std::move(counts)) {
  const auto is_borrowed = [&](const predict::Implementation& method) {
    return process.images[method.image].borrowed;
  };
  predict::MethodLookup lookup(process.program);
  clashes = predict::find_clashes(lookup);
  std::erase_if(clashes, [&](const predict::Clash& clash) {
    return process.is_system(clash.front().image) || std::ranges::any_of(clash, is_borrowed);
  });
  if (!with_code) return;
  obstacles = find_code_obstacles(process, order);
  if (!has_readable_code(process)) return;
  inheritances = predict::inherited_initializes(lookup);
  std::erase_if(inheritances, [&](const auto& each) { return is_borrowed(each.body); });
}

}  // namespace premain::pipeline
