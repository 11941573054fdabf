#include "predict/method_lookup.hpp"

#include <algorithm>
#include <bit>

#include "core/names.hpp"
#include "predict/image_order.hpp"

namespace premain::predict {
namespace {

/// No real class has this many ancestors, and a walk past them would be made for every message.
constexpr std::size_t deepest_lineage = 256;

std::string_view selector_of(const Implementation& implementation) {
  return implementation.method.selector;
}

std::uint32_t hash_of(std::string_view name) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>()(name)) | 0x80000000U;
}

}  // namespace

// objc4: loadAllCategoriesIfNeeded attaches the images in reverse load order and each image's
// categories front to back, and attachCategories puts each in front of all before it.
MethodLookup::MethodLookup(const Program& program)
    : program_(program),
      active_(program.linked ? active_images(program)
                             : std::vector<bool>(program.images.size(), true)) {
  for (ImageId image = 0; image < program.images.size(); ++image) {
    const std::vector<Category>& categories = program.images[image].categories;
    for (auto index = static_cast<std::uint32_t>(categories.size());
         active_[image] && index-- > 0;) {
      const auto target = categories[index].listed ? get(categories[index].target) : std::nullopt;
      if (target) categories_[*target].push_back({image, index});
    }
  }
}

std::optional<AnyClass> MethodLookup::get(const ClassRef& ref) const {
  if (ref.defined()) return get(ref.id);
  if (ref.kind != ClassRef::Kind::external || ref.symbol.empty()) return std::nullopt;
  return AnyClass{.name = class_of_symbol(ref.symbol)};
}

// Open addressing: a node for each of 40,000 classes would cost more than reading them did.
MethodLookup::NameSlot& MethodLookup::name_slot(std::string_view name, std::uint32_t hash) {
  for (std::size_t at = hash;; ++at) {
    NameSlot& slot = by_name_[at & (by_name_.size() - 1)];
    if (slot.hash == 0 || (slot.hash == hash && program_[slot.id].name == name)) return slot;
  }
}

// objc4: addNamedClass keeps the first that it meets, and it meets images in reverse load order.
void MethodLookup::index_names() {
  if (!by_name_.empty()) return;
  std::size_t count = 1;
  for (const ImageFacts& image : program_.images) count += image.classes.size();
  by_name_.resize(std::bit_ceil(count + (count / 2)));
  for (auto image = static_cast<ImageId>(program_.images.size()); image-- > 0;) {
    const std::vector<Class>& classes = program_.images[image].classes;
    for (std::uint32_t index = 0; active_[image] && index < classes.size(); ++index) {
      if (!classes[index].listed || classes[index].name.empty()) continue;
      const std::uint32_t hash = hash_of(classes[index].name);
      NameSlot& slot = name_slot(classes[index].name, hash);
      if (slot.hash != 0) {
        namesakes_.emplace_back(slot.id, ClassId{image, index});
      } else {
        slot = {hash, {image, index}};
      }
    }
  }
}

std::optional<ClassId> MethodLookup::named(std::string_view name) {
  index_names();
  const auto find = [&](std::string_view spelling) {
    const NameSlot& slot = name_slot(spelling, hash_of(spelling));
    return slot.hash == 0 ? std::nullopt : std::optional(slot.id);
  };
  if (const std::optional<ClassId> found = find(name)) return found;
  const std::optional<std::string> mangled = swift_runtime_name_of(name);
  return mangled ? find(*mangled) : std::nullopt;
}

const std::vector<std::pair<ClassId, ClassId>>& MethodLookup::namesakes() {
  if (program_.images.size() > 1) index_names();
  return namesakes_;
}

std::optional<AnyClass> MethodLookup::superclass(const AnyClass& cls) const {
  if (cls.id) return get(program_[*cls.id].superclass);
  if (cls.name == "NSObject" || cls.name == "NSProxy") return std::nullopt;
  return AnyClass{.name = "NSObject"};
}

std::vector<AnyClass> MethodLookup::lineage(const AnyClass& cls) const {
  std::vector<AnyClass> classes;
  for (std::optional at = cls; at && classes.size() < deepest_lineage; at = superclass(*at)) {
    classes.push_back(*at);
  }
  std::ranges::reverse(classes);
  return classes;
}

std::vector<Implementation> MethodLookup::methods(const AnyClass& cls, Side side) const {
  std::vector<Implementation> found;
  const auto add = [&](ImageId image, std::optional<std::uint32_t> category, const auto& holder) {
    const MethodListId list =
        side == Side::classes ? holder.class_methods : holder.instance_methods;
    if (list == no_methods) return;
    const MethodList read = program_.images[image].methods(list);
    for (const Method& method : read.methods) found.push_back({cls, side, category, image, method});
  };
  if (const auto attached = categories_.find(cls); attached != categories_.end()) {
    for (const auto& [image, index] : attached->second) {
      add(image, index, program_.images[image].categories[index]);
    }
  }
  if (cls.id) add(cls.id->image, std::nullopt, program_[*cls.id]);
  return found;
}

std::optional<Implementation> MethodLookup::find_own(const AnyClass& cls, Side side,
                                                     std::string_view selector) {
  const auto [entry, added] = by_selector_.try_emplace({cls, side});
  std::vector<Implementation>& sorted = entry->second;
  if (added) {
    sorted = methods(cls, side);
    std::ranges::stable_sort(sorted, {}, selector_of);
  }
  const auto found = std::ranges::lower_bound(sorted, selector, {}, selector_of);
  if (found == sorted.end() || found->method.selector != selector) return std::nullopt;
  return *found;
}

// The root's metaclass inherits from the root, so a class also answers its instance methods.
std::optional<Implementation> MethodLookup::find(const AnyClass& cls, Side side,
                                                 std::string_view selector) {
  AnyClass at = cls;
  for (std::size_t depth = 0; depth < deepest_lineage; ++depth) {
    if (auto found = find_own(at, side, selector)) return found;
    const std::optional<AnyClass> next = superclass(at);
    if (!next)
      return side == Side::classes ? find_own(at, Side::instances, selector) : std::nullopt;
    at = *next;
  }
  return std::nullopt;
}

std::string MethodLookup::name_of(const Implementation& implementation) const {
  std::optional<std::string_view> category;
  if (implementation.category) {
    category = program_.images[implementation.image].categories[*implementation.category].name;
  }
  return method_name(implementation.side == Side::classes, class_name(implementation.holder.name),
                     category, implementation.method.selector);
}

std::optional<AnyClass> receiver_of(const MethodLookup& lookup, const Step& step) {
  if (step.kind == EventKind::class_load) return lookup.get(ClassId{step.image, step.index});
  if (step.kind != EventKind::category_load) return std::nullopt;
  return lookup.get(lookup.program().images[step.image].categories[step.index].target);
}

}  // namespace premain::predict
