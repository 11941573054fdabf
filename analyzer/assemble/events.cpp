#include "assemble/events.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/names.hpp"
#include "model/stored_labels.hpp"

namespace premain::assemble {
namespace {

// Whether `symbol` is a category's +load on the class that `name`, a class's +load, belongs to.
bool is_merged_category(std::string_view symbol, std::string_view name) {
  return symbol.ends_with(") load]") &&
         symbol.starts_with(fmt::format("{}(", name.substr(0, name.rfind(' '))));
}

// Of several symbols at one address, the one that this event most likely had before folding.
std::optional<std::string> choose_symbol(const Event& event, const std::vector<std::string>& all) {
  const auto rank = [&](const std::string& symbol) {
    if (symbol == event.name) return 0;
    if (event.name && is_merged_category(symbol, *event.name)) return 1;
    if (is_load(event.kind)) return symbol.ends_with(" load]") ? 2 : 3;
    if (symbol.starts_with("__GLOBAL__")) return 2;
    return symbol.starts_with('_') ? 3 : 4;
  };
  if (all.empty()) return std::nullopt;
  return *std::ranges::min_element(all, {}, rank);
}

// A routine shares the constructors' prefix because ld64 turns one into the other when it chains
// fixups, and a merged category keeps its key because lld does not merge it.
EventKey key_of(const Event& event) {
  if (!is_load(event.kind)) {
    return {.name =
                event.symbol ? without_hashes(function_name(without_counters(*event.symbol))) : ""};
  }
  if (!event.name) return {.load = true};
  const bool merged = event.symbol && is_merged_category(*event.symbol, *event.name);
  const std::string& name = merged ? *event.symbol : *event.name;
  return {true, name.substr(2, name.rfind(' ') - 2)};
}

}  // namespace

std::optional<std::string> load_name(const Program& program, const predict::Step& step) {
  if (step.kind == EventKind::class_load) {
    const auto cls = class_name(program, ClassRef::to({step.image, step.index}));
    return cls ? std::optional(method_name(true, *cls, std::nullopt, "load")) : std::nullopt;
  }
  if (step.kind != EventKind::category_load) return std::nullopt;
  const Category& category = program.images[step.image].categories[step.index];
  const auto cls = class_name(program, category.target);
  if (!cls || !category.name) return std::nullopt;
  return method_name(true, *cls, category.name, "load");
}

Event make_event(const Program& program, const predict::Step& step, const owners::Origin& origin) {
  const ImageFacts& image = program.images[step.image];
  Event event{.kind = step.kind,
              .name = load_name(program, step),
              .image = image.name,
              .address = step.address,
              .reason = std::string(name_of(step.rule)),
              .runs_with = program.images[step.turn].name,
              .owner = origin.owner};
  if (step.pulled_by) event.pulled_by = class_name(program, ClassRef::to(*step.pulled_by));
  event.symbol = choose_symbol(event, origin.symbols);
  if (const auto own = origin.folded.find(event.symbol.value_or("")); own != origin.folded.end()) {
    event.owner = own->second;
  }
  if (!is_load(step.kind)) {
    const std::string_view import = image.initializers[step.index].import;
    if (!import.empty()) event.symbol = import;
    if (event.symbol) event.name = function_name(*event.symbol);
  }
  event.key = write_key(key_of(event), event.image);
  return event;
}

}  // namespace premain::assemble
