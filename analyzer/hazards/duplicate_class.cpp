#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "hazards/hazards.hpp"
#include "model/names.hpp"

namespace premain::hazards {

void find_duplicate_classes(const Scene& scene, Findings& out) {
  if (!scene.launch.ordered) return;
  struct Shared {
    std::vector<std::string> classes;
    std::set<std::size_t> loads;
  };
  const Program& program = scene.process.program;
  const std::map<ClassId, std::size_t> loads = scene.class_loads();
  std::map<std::pair<ImageId, ImageId>, Shared> by_images;
  for (const auto& [found, hidden] : scene.lookup.namesakes()) {
    if (found.image == hidden.image) continue;
    Shared& shared = by_images[{found.image, hidden.image}];
    shared.classes.push_back(class_name(program[found].name));
    for (const ClassId id : {found, hidden}) {
      if (loads.contains(id)) shared.loads.insert(loads.at(id));
    }
  }
  for (auto& [images, shared] : by_images) {
    std::ranges::sort(shared.classes);
    Finding finding = make_finding(Rule::duplicate_class, {}, shared.classes);
    finding.image = program.images[std::max(images.first, images.second)].name;
    const std::string events = scene.refer_to_all(shared.loads, finding);
    finding.message = fmt::format(
        "{0} and {1} both define {2}: {3}. Each image uses its own copy, with its own statics, and "
        "a lookup by name finds that of {0}.{4} {5}",
        program.images[images.first].name, program.images[images.second].name,
        counted(shared.classes.size(), "class", "classes"), listed(shared.classes, 4),
        events.empty() ? "" : fmt::format(" Each copy's +load runs: {}.", events),
        row_of(Rule::duplicate_class).fix);
    out.push_back(std::move(finding));
  }
}

}  // namespace premain::hazards
