// A library costs its mapping and its fixups, whether or not it has events. All of a launch's are
// one table, and those that nothing uses another.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "advice/advisers.hpp"
#include "core/text.hpp"
#include "model/xcode_files.hpp"

namespace premain::advice {
namespace {

/// On the scale of `score_of`.
constexpr std::uint64_t mapping_score = 300;
constexpr std::uint64_t heavy_score = 5000;

struct Standing {
  const Image* image = nullptr;
  Party party = Party::unknown;
  std::vector<std::string> linked_by;
  std::vector<std::string> other_launches;
  std::size_t events = 0;
};
using Standings = std::map<std::string_view, Standing>;

std::uint64_t score_of_image(const Image& image) {
  const LoadFigures load = image.load.value_or(LoadFigures());
  return mapping_score + (10 * load.dirty_pages) + (load.fixups / 20) +
         (load.swift_conformances / 5);
}

std::string cost_of(const Standing& library) {
  const LoadFigures load = library.image->load.value_or(LoadFigures());
  return fmt::format("{:.1f} MB, {}{}", std::max(static_cast<double>(load.bytes) / 1e6, 0.1),
                     amount(load.fixups, "fixup"),
                     library.events == 0 ? "" : ", " + counted(library.events, "event"));
}

// An event, a category or a conformance does its work merely by being loaded.
bool works_by_being_loaded(const Standing& library) {
  return library.events > 0 || library.image->categories > 0 ||
         library.image->load.value_or(LoadFigures()).swift_conformances > 0;
}

// What only it links would go with it.
bool is_unused(const Standing& library, const Standings& all, const Build& build) {
  const auto is_linked_by_the_app = [&](const std::string& name) {
    return std::ranges::any_of(all.at(name).linked_by,
                               [&](const std::string& linker) { return build.is_the_app(linker); });
  };
  return library.image->use && library.image->use->symbols == 0 &&
         !works_by_being_loaded(library) &&
         std::ranges::all_of(library.image->links, is_linked_by_the_app) &&
         std::ranges::all_of(library.linked_by, [&](const std::string& name) {
           return all.at(name).party != Party::vendor && all.at(name).party != Party::pod;
         });
}

// CocoaPods makes all pods static or none, and a prebuilt framework needs those that it links.
bool can_make_pods_static(const Standings& all, const Build& build) {
  return std::ranges::all_of(all, [&](const auto& entry) {
    const Standing& library = entry.second;
    return library.party != Party::pod ||
           std::ranges::all_of(library.linked_by, [&](const std::string& name) {
             return build.is_the_app(name) || all.at(name).party == Party::pod;
           });
  });
}

std::string way_to_cut(const Standing& library, const Standings& all, const Build& build) {
  for (const std::string& name : library.linked_by) {
    if (all.at(name).party == Party::vendor) return name + " needs it as it is";
  }
  if (library.party == Party::pod) return "a pod";
  const LibraryUse use = library.image->use.value_or(LibraryUse());
  if (library.party == Party::vendor) {
    const bool can_wait = build.needs(macho::autumn(2024)) && use.data_symbols == 0 &&
                          !works_by_being_loaded(library) && library.linked_by.size() == 1;
    return can_wait ? "a vendor's; if the launch does not use it, link it with -delay_framework"
                    : "a vendor's; drop it, or ask for a static build";
  }
  std::string way = "make it static or mergeable";
  if (library.linked_by.size() > 1) {
    way = "merge it; a static one would be duplicated";
  } else if (!library.other_launches.empty()) {
    way = "make it static, with a copy in " + listed(library.other_launches, 2);
  } else if (use.has_resources) {
    way = "merge it; a static one would lose its resources";
  }
  return library.party == Party::own ? way : "if yours, " + way;
}

Standings standings_in(const Report& report, const Build& build) {
  Standings all;
  for (const Image& image : build.launch.images) {
    all[image.name].image = &image;
    all[image.name].party = build.party_of(image);
    for (const std::string& link : image.links) all[link].linked_by.push_back(image.name);
  }
  for (const Event& event : build.launch.events) ++all[event.image].events;
  for (const Launch& other : report.launches) {
    if (&other == &build.launch || other.type != "executable") continue;
    for (const Image& image : other.images) {
      const auto found = all.find(image.name);
      if (found != all.end() && found->second.image != nullptr &&
          found->second.image->uuid == image.uuid)
        found->second.other_launches.push_back(other.name);
    }
  }
  return all;
}

Advice table_of(AdviceKind kind, std::vector<LibraryCost> rows, const Launch& launch) {
  std::ranges::stable_sort(rows, std::greater(),
                           [](const LibraryCost& row) { return score_of_image(*row.image); });
  Advice item{.kind = kind, .owner = launch.name};
  std::uint64_t fixups = 0;
  for (const LibraryCost& row : rows) {
    item.score += score_of_image(*row.image);
    fixups += row.image->load.value_or(LoadFigures()).fixups;
  }
  if (rows.size() == 1) item.image = rows.front().image->name;
  item.weight = item.score >= heavy_score ? Weight::heavy : Weight::light;
  item.evidence = fmt::format("dyld maps, checks and fixes up {} at every launch: {}.",
                              rows.size() == 1 ? "it" : "each", amount(fixups, "fixup"));
  item.libraries = std::move(rows);
  return item;
}

Advice describe_used(std::vector<LibraryCost> rows, const Standings& all, const Build& build) {
  std::map<Party, std::size_t> counts;
  for (const LibraryCost& row : rows) ++counts[all.at(row.image->name).party];
  Advice item = table_of(AdviceKind::libraries, std::move(rows), build.launch);
  item.title = counted(item.libraries.size(), "library loads", "libraries load") + " before main()";
  std::vector<std::string> fixes;
  if (counts.contains(Party::pod) && can_make_pods_static(all, build))
    fixes.push_back(
        fmt::format("For the {}, put use_frameworks! :linkage => :static in the Podfile.",
                    counted(counts[Party::pod], "pod")));
  if (counts.contains(Party::own) || counts.contains(Party::unknown))
    fixes.emplace_back("Make those that you build static or mergeable, as the table says.");
  if (fixes.empty() && counts.contains(Party::vendor))
    fixes.emplace_back("Drop those that the app can do without, or ask for static builds.");
  item.fix = fmt::format("{}", fmt::join(fixes, " "));
  return item;
}

Advice describe_unused(std::vector<LibraryCost> rows, const Launch& launch) {
  Advice item = table_of(AdviceKind::unused_library, std::move(rows), launch);
  const bool one = item.libraries.size() == 1;
  if (one) item.owner = without_extension(item.libraries.front().image->name);
  item.title =
      one ? item.libraries.front().image->name + " loads at launch, and nothing is imported from it"
          : fmt::format("{} libraries load at launch, and nothing is imported from them",
                        item.libraries.size());
  item.fix = fmt::format(
      "Stop linking {}, unless a storyboard, NSClassFromString or dlsym finds something there by "
      "name.",
      one ? "it" : "them");
  return item;
}

}  // namespace

void advise_on_libraries(const Report& report, const Build& build, Items& out) {
  const Standings all = standings_in(report, build);
  std::vector<LibraryCost> used;
  std::vector<LibraryCost> unused;
  for (const Image& image : build.launch.images) {
    // What is opened is used by name, which no import shows.
    if (!image.use || image.only_opened || is_only_in_debug_builds(image) ||
        is_back_deployed(image.name))
      continue;
    const Standing& library = all.at(image.name);
    if (library.party != Party::pod && is_unused(library, all, build)) {
      unused.push_back(
          {&image, cost_of(library), "unlink it from " + listed(library.linked_by, 3)});
    } else {
      used.push_back({&image, cost_of(library), way_to_cut(library, all, build)});
    }
  }
  if (!used.empty()) out.push_back(describe_used(std::move(used), all, build));
  if (!unused.empty()) out.push_back(describe_unused(std::move(unused), build.launch));
}

}  // namespace premain::advice
