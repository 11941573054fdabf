#include <fmt/format.h>

#include <map>

#include "hazards/hazards.hpp"
#include "model/names.hpp"

namespace premain::hazards {
namespace {

// Swift exports a class under its runtime name, so one that was not read is still known by that.
bool is_swift_class(const Program& program, const ClassRef& ref) {
  if (ref.defined()) return program[ref.id].stable_swift;
  return class_of_symbol(ref.symbol).starts_with("_TtC");
}

class SwiftLoads {
 public:
  SwiftLoads(const Program& program, const predict::Order& order, const std::vector<Event>& events)
      : program_(program) {
    for (std::size_t i = 0; i < events.size(); ++i) {
      const predict::Step& step = order.steps[i];
      events_.emplace(std::tuple(step.kind, step.image, step.index), &events[i]);
    }
  }

  // objc4: prepare_load_methods.
  void categories(ImageId image, std::vector<Finding>& out) const {
    for (const std::uint32_t index : program_.images[image].non_lazy_categories) {
      const Category& category = program_.images[image].categories[index];
      if (category.target.kind == ClassRef::Kind::missing) continue;
      if (!is_swift_class(program_, category.target)) continue;
      const std::string cls = class_name(program_, category.target).value_or("?");
      const std::string name(category.name.value_or("?"));
      add({EventKind::category_load, image, index}, fmt::format("{}({})", cls, name),
          fmt::format("The category {} on the Swift class {} has a +load", name, cls), out);
    }
  }

  // objc4: _read_images realizes non-lazy classes, which it cannot do if Swift must build them.
  void classes(ImageId image, std::vector<Finding>& out) const {
    for (const std::uint32_t index : program_.images[image].non_lazy_classes) {
      const Class& cls = program_[{image, index}];
      if (!cls.stable_swift || !cls.swift_initializer) continue;
      const std::string name = class_name(cls.name);
      add({EventKind::class_load, image, index}, name,
          fmt::format("The Swift class {} is built at run time, yet has a +load, probably from a "
                      "category that the linker merged into it",
                      name),
          out);
    }
  }

 private:
  using Key = std::tuple<EventKind, ImageId, std::uint32_t>;

  void add(const Key& key, std::string subject, std::string_view what,
           std::vector<Finding>& out) const {
    Finding finding = make_finding(Rule::swift_category_load, {}, {std::move(subject)});
    std::string owner = program_.images[std::get<1>(key)].name;
    finding.image = owner;
    if (const auto found = events_.find(key); found != events_.end()) {
      finding.events.push_back({found->second->key, found->second->position});
      owner = found->second->owner.name;
    }
    finding.message = fmt::format("{} (in {}). The Objective-C runtime aborts the launch. {}", what,
                                  owner, row_of(Rule::swift_category_load).fix);
    out.push_back(as_fatal(std::move(finding)));
  }

  const Program& program_;
  std::map<Key, const Event*> events_;
};

}  // namespace

void find_swift_category_loads(const Scene& scene, Findings& out) {
  const Program& program = scene.process.program;
  const SwiftLoads swift(program, scene.order, scene.launch.events);
  for (const predict::Turn& turn : scene.order.turns) {
    swift.classes(turn.image, out);
    swift.categories(turn.image, out);
  }
  for (ImageId member = 0; !program.linked && member < program.images.size(); ++member) {
    if (!scene.process.images[member].borrowed) swift.categories(member, out);
  }
}

}  // namespace premain::hazards
