#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "hazards/hazards.hpp"
#include "model/names.hpp"

namespace premain::hazards {
namespace {

// "+[Person(test1) test]" without its sign and selector.
std::string holder_in(const std::string& method) { return method.substr(1, method.rfind(' ')); }

}  // namespace

void find_category_clashes(const Scene& scene, Findings& out) {
  struct Group {
    std::string preface;
    std::vector<std::string> first;
    std::vector<std::string> subjects;
    ImageId image = 0;
  };
  std::map<std::string, Group> groups;
  for (const predict::Clash& clash : scene.evidence.clashes) {
    std::string key;
    std::vector<std::string> versions;
    for (const predict::Implementation& implementation : clash) {
      const auto [name, owner] = scene.describe(implementation);
      key += holder_in(name) + owner;
      versions.push_back(fmt::format("{} ({})", name, owner));
    }
    std::string preface;
    if (std::ranges::count(versions, versions.front()) > 1) {
      // The linker has merged the categories into their class, and stripping has taken their names.
      preface = fmt::format("{} is defined {} times; with --dsym, each is named. ",
                            versions.front(), versions.size());
      for (std::size_t i = 0; i < versions.size(); ++i) {
        versions[i] =
            fmt::format("{} one at {:#x} in {}", i == 0 ? "The" : "the",
                        clash[i].method.address.value_or(0), scene.process.name(clash[i].image));
      }
    }
    Group& group =
        groups.try_emplace(key, Group{preface, versions, {}, clash.front().image}).first->second;
    const predict::Implementation& winner = clash.front();
    group.subjects.push_back(method_name(winner.side == predict::Side::classes,
                                         class_name(winner.holder.name), std::nullopt,
                                         winner.method.selector));
  }
  for (auto& [key, group] : groups) {
    const std::vector<std::string> others(group.subjects.begin() + 1, group.subjects.end());
    std::string message = fmt::format(
        "{}{} wins over {}, which no message can reach.{} Among categories the link order picks "
        "the "
        "winner. {}",
        group.preface, group.first.front(), listed({group.first.begin() + 1, group.first.end()}, 4),
        others.empty() ? "" : fmt::format(" The same holds for {}.", listed(others, 3)),
        row_of(Rule::category_clash).fix);
    out.push_back(in_image(
        scene.process.name(group.image),
        make_finding(Rule::category_clash, std::move(message), std::move(group.subjects))));
  }
}

}  // namespace premain::hazards
