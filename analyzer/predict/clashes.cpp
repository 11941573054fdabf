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
    const auto repeats = [&](MethodListId list) {
      return list != no_methods && image.repeats_a_selector(list);
    };
    if (repeats(program[id].instance_methods) || repeats(program[id].class_methods)) {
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
  PerClass<bool> has_categories(program);
  for (const auto& [cls, categories] : lookup.categories()) {
    if (cls.id) has_categories[*cls.id] = true;
  }
  const auto own = [&](ClassId id) {
    const bool has_lists = program[id].class_methods != no_methods || has_categories[id];
    return has_lists ? lookup.find_own(lookup.get(id), Side::classes, "initialize") : std::nullopt;
  };
  // What a class passes on is an entry of `found`, counted from 1, or 0 for nothing.
  std::vector<Inheritance> found;
  const auto add = [&](const std::optional<Implementation>& body) {
    if (body) found.push_back({*body});
    return body ? static_cast<std::uint32_t>(found.size()) : 0;
  };
  // A class outside the program can have one only from a category, on it or on NSObject.
  std::map<std::string_view, std::uint32_t> outside;
  for (const auto& [cls, categories] : lookup.categories()) {
    if (cls.id) continue;
    if (const std::uint32_t entry = add(lookup.find_own(cls, Side::classes, "initialize")))
      outside[cls.name] = entry;
  }
  const auto from_outside = [&](const ClassRef& ref) -> std::uint32_t {
    for (auto at = outside.empty() ? std::nullopt : lookup.get(ref); at;
         at = lookup.superclass(*at)) {
      if (outside.contains(at->name)) return outside[at->name];
    }
    return 0;
  };
  constexpr std::uint32_t unsettled = ~0U;
  PerClass<std::uint32_t> passes_on(program, unsettled);
  std::vector<ClassId> waiting;
  const auto inherited_from = [&](const ClassRef* ref) {
    for (; ref->defined() && passes_on[ref->id] == unsettled; ref = &program[ref->id].superclass) {
      waiting.push_back(ref->id);
    }
    std::uint32_t entry = ref->defined() ? passes_on[ref->id] : from_outside(*ref);
    for (; !waiting.empty(); waiting.pop_back()) {
      if (const std::uint32_t nearer = add(own(waiting.back()))) entry = nearer;
      passes_on[waiting.back()] = entry;
    }
    return entry;
  };
  for_each_class(program, [&](ClassId id) {
    if (!lookup.is_active(id.image)) return;
    const std::uint32_t entry = inherited_from(&program[id].superclass);
    if (entry != 0 && !own(id)) found[entry - 1].heirs.push_back(id);
  });
  std::erase_if(found, [](const Inheritance& each) { return each.heirs.empty(); });
  return found;
}

}  // namespace premain::predict
