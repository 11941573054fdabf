#include <fmt/format.h>

#include <map>

#include "core/text.hpp"
#include "hazards/hazards.hpp"
#include "model/names.hpp"

namespace premain::hazards {

void find_repeated_initializes(const Scene& scene, Findings& out) {
  const Evidence& evidence = scene.evidence;
  for (const predict::Implementation& body : evidence.partly_read_initializers) {
    const auto [name, owner] = scene.describe(body);
    out.push_back(make_finding(Rule::partly_read,
                               fmt::format("{} ({}) is inherited, and has too much code to tell "
                                           "whether it swizzles again for each subclass.",
                                           name, owner),
                               {class_name(body.holder.name)}));
    out.back().severity = Severity::note;
  }
  if (evidence.repeated.empty()) return;
  std::map<Location, std::set<std::size_t>> triggers;
  for (std::size_t i = 0; i < evidence.behaviours.size(); ++i) {
    for (const code::FoundInitialize& call : evidence.behaviours[i].initializes)
      triggers[call.body.location().value_or(Location())].insert(i);
  }
  for (const auto& [inheritance, methods] : evidence.repeated) {
    const auto [name, owner] = scene.describe(inheritance.body);
    const std::string cls = class_name(inheritance.body.holder.name);
    Finding finding = in_image(scene.process.name(inheritance.body.image),
                               make_finding(Rule::repeated_initialize, {}, {cls}));
    scene.refer_to_all(triggers[inheritance.body.location().value_or(Location())], finding);
    finding.message = fmt::format(
        "{} ({}) swizzles {} with no check of self and no once, and is inherited by {}. It can run "
        "{} times, and a second exchange undoes the first. Wrap it in dispatch_once, or in "
        "if (self == [{} class]).",
        name, owner, listed(methods, 2),
        counted(inheritance.heirs.size(), "subclass", "subclasses"), inheritance.heirs.size() + 1,
        cls);
    out.push_back(std::move(finding));
  }
}

}  // namespace premain::hazards
