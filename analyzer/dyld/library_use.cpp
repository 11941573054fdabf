#include "dyld/library_use.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/text.hpp"

namespace premain::dyld {
namespace {

// Folders are looked into, since a privacy manifest often has a bundle to itself.
bool holds_resources(const files::Node& folder, const std::string& binary, unsigned depth = 0) {
  constexpr unsigned deepest = 3;
  constexpr auto scaffolding = std::to_array<std::string_view>(
      {"info.plist", "_codesignature", "sc_info", "modules", "headers", "privateheaders"});
  const auto wanted = [&](std::string_view name) {
    return (depth > 0 || name != binary) && !has_extension(name, ".xcprivacy") &&
           std::ranges::find(scaffolding, lower(name)) == scaffolding.end();
  };
  files::Obstacles met;
  const std::vector<files::Node> children = folder.children(wanted, &met);
  return !met.empty() || std::ranges::any_of(children, [&](const files::Node& child) {
    return !child.is_folder() || depth == deepest || holds_resources(child, binary, depth + 1);
  });
}

bool has_resources(const files::Node& binary) {
  const files::Node folder = binary.parent();
  const bool in_a_bundle =
      has_extension(folder.name(), ".framework") || lower(folder.parent().name()) == "versions";
  return in_a_bundle && holds_resources(folder, binary.name());
}

}  // namespace

void UseCounter::add(ImageId importer, const std::vector<macho::Import>& imports,
                     const std::vector<macho::Import>& data_imports) {
  if (process_.images.size() == 1 || process_.is_system(importer)) return;
  for (const macho::Import& import : imports) count(importer, import, &Tally::symbols);
  for (const macho::Import& import : data_imports) count(importer, import, &Tally::data_symbols);
}

void UseCounter::count(ImageId importer, const macho::Import& import, Names Tally::* names) {
  const auto credit = [&](ImageId library) {
    if (library != importer) (tallies_[library].*names).insert(import.name);
  };
  const std::vector<Link>& links = process_.program.images[importer].links;
  std::optional<ImageId> named;
  if (import.library > 0 && std::cmp_less_equal(import.library, links.size())) {
    named = links[static_cast<std::size_t>(import.library) - 1].image;
    if (!named || process_.is_system(*named)) return;
    credit(*named);
  }
  const SymbolBinding binding = linker_.bind(importer, import);
  lost_a_symbol_ = lost_a_symbol_ || binding.kind == SymbolBinding::Kind::damaged;
  if (binding.kind != SymbolBinding::Kind::found || named == binding.where.image) return;
  credit(binding.where.image);
  if (!named) return;
  for (const ImageId between : umbrella_of(*named)) {
    if (umbrella_of(between).contains(binding.where.image)) credit(between);
  }
}

const std::set<ImageId>& UseCounter::umbrella_of(ImageId image) {
  std::set<ImageId>& members = umbrellas_[image];
  if (!members.insert(image).second) return members;
  for (std::vector<ImageId> pending{image}; !pending.empty();) {
    const ImageId next = pending.back();
    pending.pop_back();
    for (const Link& link : process_.program.images[next].links) {
      if (link.kind.reexport && link.image && members.insert(*link.image).second)
        pending.push_back(*link.image);
    }
  }
  return members;
}

std::optional<LibraryUse> UseCounter::use_of(ImageId image) const {
  // The inserted libraries come before the executable. Nothing shows who needs one that interposes.
  if (image <= process_.program.main || process_.is_system(image) || lost_a_symbol_ ||
      process_.program.images[image].interposes)
    return std::nullopt;
  return LibraryUse{tallies_[image].symbols.size(), tallies_[image].data_symbols.size(),
                    has_resources(process_.images[image].file)};
}

}  // namespace premain::dyld
