#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "audit/hazards.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

namespace premain::audit {
namespace {

void add_duplicates(predict::MethodLookup& lookup, const predict::Order& order, Launch& launch) {
  const Program& program = lookup.program();
  std::map<ClassId, std::size_t> loads;
  for (std::size_t i = 0; i < order.steps.size(); ++i) {
    const predict::Step& step = order.steps[i];
    if (step.kind == EventKind::class_load) loads[{step.image, step.index}] = i;
  }
  std::map<std::pair<ImageId, ImageId>, Finding> by_images;
  std::map<std::pair<ImageId, ImageId>, std::set<std::size_t>> events;
  for (const auto& [found, hidden] : lookup.namesakes()) {
    if (found.image == hidden.image) continue;
    by_images[{found.image, hidden.image}].subjects.push_back(class_name(program[found].name));
    for (const ClassId id : {found, hidden}) {
      if (loads.contains(id)) events[{found.image, hidden.image}].insert(loads[id]);
    }
  }
  for (auto& [images, finding] : by_images) {
    std::ranges::sort(finding.subjects);
    std::vector<std::string> mentions;
    for (const std::size_t index : events[images]) {
      finding.events.push_back(refer_to(launch.events[index]));
      mentions.push_back(mention(launch.events[index]));
    }
    finding.rule = "duplicate-class";
    finding.message = fmt::format(
        "{0} and {1} both define {2}: {3}. Each image uses its own copy, with its own statics, and "
        "a "
        "lookup by name finds that of {0}.{4} Link the code into one image only.",
        program.images[images.first].name, program.images[images.second].name,
        counted(finding.subjects.size(), "class", "classes"), listed(finding.subjects, 4),
        mentions.empty() ? "" : fmt::format(" Each copy's +load runs: {}.", listed(mentions, 4)));
    launch.findings.push_back(std::move(finding));
  }
}

// "+[Person(test1) test]" without its sign and selector.
std::string holder_in(const std::string& method) { return method.substr(1, method.rfind(' ')); }

void add_clashes(const Evidence& evidence, const Describe& describe, Launch& launch) {
  struct Group {
    std::vector<std::string> first;
    std::vector<std::string> subjects;
  };
  std::map<std::string, Group> groups;
  for (const predict::Clash& clash : evidence.clashes) {
    std::string key;
    std::vector<std::string> versions;
    for (const predict::Implementation& implementation : clash) {
      const auto [name, owner] = describe(implementation);
      key += holder_in(name) + owner;
      versions.push_back(fmt::format("{} ({})", name, owner));
    }
    Group& group = groups.try_emplace(key, Group{versions}).first->second;
    const predict::Implementation& winner = clash.front();
    group.subjects.push_back(method_name(winner.side == predict::Side::classes,
                                         class_name(winner.holder.name), std::nullopt,
                                         winner.method.selector));
  }
  for (auto& [key, group] : groups) {
    const std::vector<std::string> others(group.subjects.begin() + 1, group.subjects.end());
    launch.findings.push_back(
        {.rule = "category-clash",
         .message = fmt::format(
             "{} wins over {}, which no message can reach.{} Among categories the link order picks "
             "the winner. Give each category's method a name of its own.",
             group.first.front(), listed({group.first.begin() + 1, group.first.end()}, 4),
             others.empty() ? "" : fmt::format(" The same holds for {}.", listed(others, 3))),
         .subjects = std::move(group.subjects)});
  }
}

}  // namespace

void find_class_hazards(predict::MethodLookup& lookup, const predict::Order& order,
                        const Evidence& evidence, const Describe& describe, Launch& launch) {
  if (launch.ordered) add_duplicates(lookup, order, launch);
  add_clashes(evidence, describe, launch);
}

}  // namespace premain::audit
