#include "predict/clashes.hpp"

#include <algorithm>
#include <set>

namespace premain::predict {
namespace {

void add_clashes(std::vector<Implementation> methods, std::vector<Clash>& out) {
  const auto selector = [](const Implementation& each) { return each.method.selector; };
  std::ranges::stable_sort(methods, {}, selector);
  for (auto first = methods.begin(); first != methods.end();) {
    const auto last =
        std::ranges::upper_bound(first, methods.end(), selector(*first), {}, selector);
    if (last - first > 1 && selector(*first) != "load" && !selector(*first).starts_with('.')) {
      out.emplace_back(first, last);
    }
    first = last;
  }
}

}  // namespace

std::vector<Clash> find_clashes(const MethodLookup& lookup) {
  const Program& program = lookup.program();
  std::set<AnyClass> suspects;
  for (const auto& [cls, categories] : lookup.categories()) suspects.insert(cls);
  for_each_class(program, [&](ClassId id) {
    const ImageFacts& image = program.images[id.image];
    if (!image.repeats_a_selector || !lookup.is_active(id.image)) return;
    if (image.repeats_a_selector(program[id].instance_methods) ||
        image.repeats_a_selector(program[id].class_methods)) {
      suspects.insert(lookup.get(id));
    }
  });
  std::vector<Clash> clashes;
  for (const AnyClass& cls : suspects) {
    for (const Side side : {Side::classes, Side::instances}) {
      add_clashes(lookup.methods(cls, side), clashes);
    }
  }
  return clashes;
}

std::vector<Inheritance> inherited_initializes(MethodLookup& lookup) {
  const Program& program = lookup.program();
  const auto own = [&](const AnyClass& cls) -> std::optional<Implementation> {
    const bool has_lists = (cls.id && program[*cls.id].class_methods != no_methods) ||
                           lookup.categories().contains(cls);
    return has_lists ? lookup.find_own(cls, Side::classes, "initialize") : std::nullopt;
  };
  // For each class that has subclasses, the entry of `found` that they inherit, counted from 1.
  constexpr std::uint32_t unsettled = ~0U;
  PerClass<std::uint32_t> passes_on(program, unsettled);
  std::map<AnyClass, std::uint32_t> outside;
  std::vector<Inheritance> found;
  std::vector<std::uint32_t*> waiting;
  const auto inherited_from = [&](std::optional<AnyClass> at) {
    std::uint32_t entry = 0;
    for (waiting.clear(); at && entry == 0; at = lookup.superclass(*at)) {
      std::uint32_t& known =
          at->id ? passes_on[*at->id] : outside.try_emplace(*at, unsettled).first->second;
      if (known != unsettled) {
        entry = known;
        break;
      }
      waiting.push_back(&known);
      if (const auto body = own(*at)) {
        found.push_back({*body});
        entry = static_cast<std::uint32_t>(found.size());
      }
    }
    for (std::uint32_t* known : waiting) *known = entry;
    return entry;
  };
  for_each_class(program, [&](ClassId id) {
    if (!lookup.is_active(id.image)) return;
    const std::uint32_t entry = inherited_from(lookup.get(program[id].superclass));
    if (entry != 0 && !own(lookup.get(id))) found[entry - 1].heirs.push_back(id);
  });
  std::erase_if(found, [](const Inheritance& each) { return each.heirs.empty(); });
  return found;
}

}  // namespace premain::predict
