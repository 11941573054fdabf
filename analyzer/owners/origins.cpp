#include "owners/origins.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/parallel.hpp"
#include "macho/symbols.hpp"
#include "model/gap_codes.hpp"
#include "owners/debug_map.hpp"
#include "owners/dwarf.hpp"
#include "owners/owner_names.hpp"
#include "owners/package_folders.hpp"

namespace premain::owners {
namespace {

namespace fs = std::filesystem;
using Addresses = std::vector<std::uint64_t>;

void sort_once(Addresses& addresses) {
  std::ranges::sort(addresses);
  addresses.erase(std::ranges::unique(addresses).begin(), addresses.end());
}

template <class Map>
const auto* at(const Map& map, std::uint64_t address) {
  const auto found = map.find(address);
  return found == map.end() ? nullptr : &found->second;
}

// An archive may be a vendor's with the paths of the vendor's own machine in it.
std::optional<bool> is_a_vendors(const LinkMap::Entry* mapped, const SourcePlace* dwarf,
                                 const SourcePlace* stabs, bool has_debug_information) {
  std::vector<std::string_view> objects;
  std::vector<std::string_view> sources;
  if (mapped != nullptr) objects.emplace_back(mapped->object);
  if (stabs != nullptr) objects.emplace_back(stabs->object);
  if (stabs != nullptr) sources.emplace_back(stabs->unit);
  if (dwarf != nullptr) sources.insert(sources.end(), {dwarf->unit, dwarf->unit_as_given});
  const auto is_in_a_package = [](std::string_view path) {
    return owner_of_source(path).has_value();
  };
  if (std::ranges::any_of(objects, is_in_a_package) ||
      std::ranges::any_of(sources, is_in_a_package))
    return true;
  if (sources.empty()) return has_debug_information ? std::optional(true) : std::nullopt;
  const bool archived =
      std::ranges::any_of(objects, [](std::string_view path) { return path.ends_with(')'); });
  return archived ? std::nullopt : std::optional(false);
}

// The first source that names a pod or a library gives the owner. If none does, the code is the
// image's own, and the first source that knows the function is credited.
Owner choose_owner(Owner owner, const LinkMap::Entry* mapped, const SourcePlace* dwarf,
                   const SourcePlace* stabs) {
  // The debug map gives an object one source file, however many were merged into it.
  if (stabs != nullptr && made_by(stabs->object) == MadeBy::full_lto) stabs = nullptr;
  if (const SourcePlace* place = dwarf != nullptr ? dwarf : stabs) {
    owner.file = place->file;
    owner.line = place->line;
  }
  if (owner.source == "archive_member") return owner;
  using Claims = std::vector<std::pair<std::string_view, std::optional<std::string>>>;
  Claims claims;
  // An object from LTO lies in the folder of the target that was linked, whoever wrote its code.
  Claims of_linked_target;
  const auto claim_object = [&](std::string_view source, std::string_view path) {
    ObjectOwner found = owner_of_object(path);
    if (!owner.object && !found.object.empty()) owner.object = std::move(found.object);
    (made_by(path) == MadeBy::compiler ? claims : of_linked_target)
        .emplace_back(source, std::move(found.name));
  };
  if (mapped != nullptr) claim_object("link_map", mapped->object);
  if (dwarf != nullptr) {
    claims.emplace_back("dwarf", owner_of_source(dwarf->unit));
    claims.emplace_back("dwarf", owner_of_source(dwarf->unit_as_given));
  }
  if (stabs != nullptr) {
    claim_object("debug_map", stabs->object);
    claims.emplace_back("debug_map", owner_of_source(stabs->unit));
  }
  if (claims.empty()) return owner;
  owner.source = claims.front().first;
  claims.insert(claims.end(), of_linked_target.begin(), of_linked_target.end());
  const auto named = std::ranges::find_if(claims, [](const auto& claim) { return !!claim.second; });
  if (named != claims.end()) {
    owner.source = named->first;
    owner.name = *named->second;
  }
  return owner;
}

Gap damaged_dwarf(const std::string& image, const Malformed& problem) {
  return make_gap(
      GapCode::damaged_dsym, image,
      fmt::format("The DWARF of {} is damaged, and was not used: {}.", image, problem.what()));
}

/// Gathers what each source says of one image's functions.
class OriginSources {
 public:
  OriginSources(const dyld::Process& process, ImageId image, Wanted wanted, std::vector<Gap>& gaps)
      : name_(process.name(image)),
        fallback_(default_owner(process, image)),
        events_(std::move(wanted.events)),
        all_(std::move(wanted.callees)),
        gaps_(gaps) {
    sort_once(events_);
    all_.insert(all_.end(), events_.begin(), events_.end());
    sort_once(all_);
  }

  void add_symbols(const macho::Binary& file, std::string_view what) {
    try {
      const macho::SymbolTable table(file.bytes, file.commands);
      const macho::FoundSymbols found = symbols_at(table, macho::AddressSet(all_));
      for (const auto& [address, symbols] : found.by_address) {
        for (const std::string_view symbol : symbols) add_symbol(address, symbol);
      }
      has_debug_information_ = has_debug_information_ || found.has_debug_map;
      if (found.has_debug_map) stabs_ = read_debug_map(table, macho::AddressSet(events_));
    } catch (const Malformed& problem) {
      gap(GapCode::damaged_symbols,
          fmt::format("{}{} has a damaged symbol table: {}.", what, name_, problem.what()));
    }
  }

  void add_dwarf(const macho::Binary& file) {
    try {
      if (!events_.empty()) dwarf_ = read_dwarf(file, events_);
      has_debug_information_ = true;
    } catch (const Malformed& problem) {
      gaps_.push_back(damaged_dwarf(name_, problem));
    }
  }

  void add_link_map(const LinkMap& map) {
    LinkMap::Found found = map.find(all_);
    // Linking the same files in another order keeps every section where it was.
    if (std::ranges::any_of(found.inside_a_symbol, [&](std::uint64_t address) {
          return std::ranges::binary_search(events_, address) &&
                 !found.starting_at.contains(address);
        })) {
      gaps_.push_back(link_map_mismatch(name_, "its functions are at other addresses"));
      return;
    }
    mapped_ = std::move(found.starting_at);
    for (auto& [address, entries] : mapped_) {
      std::erase_if(entries, [](const auto& entry) { return macho::names_nothing(entry.symbol); });
      for (const LinkMap::Entry& entry : entries) add_symbol(address, entry.symbol);
    }
    const auto unlisted = std::ranges::count_if(
        events_, [&](std::uint64_t address) { return !mapped_.contains(address); });
    if (unlisted > 0) {
      gap(GapCode::damaged_link_map,
          fmt::format("The link map of {} is cut short or edited: it lacks {} of the events.",
                      name_, unlisted));
    }
  }

  OriginsByAddress finish() {
    const std::vector<LinkMap::Entry> none;
    for (const std::uint64_t address : events_) {
      Origin& origin = origins_[address];
      const auto* entries = at(mapped_, address);
      if (entries == nullptr) entries = &none;
      origin.owner = choose_owner(fallback_, entries->empty() ? nullptr : &entries->front(),
                                  at(dwarf_, address), at(stabs_, address));
      if (!fallback_.object)
        origin.owner.vendor =
            is_a_vendors(entries->empty() ? nullptr : &entries->front(), at(dwarf_, address),
                         at(stabs_, address), has_debug_information_);
      if (entries->size() < 2) continue;
      for (const LinkMap::Entry& entry : *entries) {
        if (entry.object == entries->front().object) continue;
        origin.folded[std::string(entry.symbol)] =
            choose_owner(fallback_, &entry, nullptr, nullptr);
      }
    }
    return std::move(origins_);
  }

 private:
  void add_symbol(std::uint64_t address, std::string_view symbol) {
    origins_[address].symbols.emplace_back(symbol);
  }

  void gap(GapCode code, std::string message) {
    gaps_.push_back(make_gap(code, name_, std::move(message)));
  }

  const std::string& name_;
  Owner fallback_;
  Addresses events_;
  Addresses all_;
  std::vector<Gap>& gaps_;
  OriginsByAddress origins_;
  std::map<std::uint64_t, std::vector<LinkMap::Entry>> mapped_;
  SourcePlaces dwarf_;
  SourcePlaces stabs_;
  bool has_debug_information_ = false;
};

}  // namespace

Owner default_owner(const dyld::Process& process, ImageId image) {
  const std::optional<std::string>& member = process.images[image].member;
  if (!member) return {process.name(image), "image"};
  return {.name = library_name(process.name(image)), .source = "archive_member", .object = member};
}

// The compiler may have seen the root by the name given, or by its real one.
OriginFinder::OriginFinder(const Options& options)
    : dsyms_(options.dsyms, options.progress), link_maps_(options.link_maps) {
  if (!options.source_root) return;
  std::error_code error;
  source_roots_ = {fs::absolute(*options.source_root, error).lexically_normal()};
  if (error)
    throw Error(
        fmt::format("--source-root {}: {}", options.source_root->string(), error.message()));
  // The root may be a path on the machine that made the build, and have no real name here.
  if (fs::path real = fs::weakly_canonical(*options.source_root, error); !error)
    source_roots_.push_back(std::move(real));
}

std::vector<OriginsByAddress> OriginFinder::find(const files::Target& target,
                                                 const dyld::Process& process,
                                                 std::vector<Wanted> wanted,
                                                 std::vector<Gap>& gaps) {
  struct Search {
    const macho::Binary* dsym = nullptr;
    const LinkMap* map = nullptr;
    std::vector<Gap> gaps;
  };
  std::vector<Search> searches(wanted.size());
  if (process.program.linked) {
    look_near(target, process, wanted);
    for (ImageId image = 0; image < wanted.size(); ++image) {
      Search& search = searches[image];
      search.dsym = dsyms_.find(process, image, !wanted[image].empty(), search.gaps);
      search.map = link_maps_.find(process, image, search.gaps);
    }
  }
  std::vector<OriginsByAddress> found(wanted.size());
  in_parallel(wanted.size(), [&](std::size_t index) {
    if (wanted[index].empty()) return;
    const auto image = static_cast<ImageId>(index);
    auto& [dsym, map, its_gaps] = searches[image];
    OriginSources sources(process, image, std::move(wanted[image]), its_gaps);
    sources.add_symbols(process.binary(image), "");
    if (dsym != nullptr) sources.add_symbols(*dsym, "The dSYM of ");
    if (dsym != nullptr || !process.program.linked)
      sources.add_dwarf(dsym != nullptr ? *dsym : process.binary(image));
    if (map != nullptr) sources.add_link_map(*map);
    found[image] = sources.finish();
    for (auto& [address, origin] : found[image]) {
      if (origin.owner.file) origin.owner.file = relative_to_root(*origin.owner.file);
    }
  });
  for (Search& search : searches) std::ranges::move(search.gaps, std::back_inserter(gaps));
  return found;
}

void OriginFinder::look_near(const files::Target& target, const dyld::Process& process,
                             const std::vector<Wanted>& wanted) {
  std::vector<std::string> needed;
  for (ImageId image = 0; image < wanted.size(); ++image) {
    for (const files::Node& folder : target.nearby) {
      if (image == 0) link_maps_.look_in(folder);
      if (image == 0) dsyms_.look_in(folder);
      // CocoaPods builds each framework in a folder of its own.
      const auto own = folder.is_on_disk() ? folder.find(process.name(image)) : std::nullopt;
      if (own && own->is_folder()) dsyms_.look_in(*own);
    }
    if (!wanted[image].empty()) needed.push_back(process.name(image));
  }
  dsyms_.prepare(needed);
}

void OriginFinder::for_each_symbol(
    const dyld::Process& process, ImageId image, bool with_link_map,
    const std::function<void(std::uint64_t, const LinkMap::Entry&)>& visit,
    std::vector<Gap>& gaps) {
  const bool linked = process.program.linked;
  for (const macho::Binary* file :
       {&process.binary(image), linked ? dsyms_.find(process, image, true, gaps) : nullptr}) {
    if (file == nullptr) continue;
    try {
      const macho::SymbolTable table(file->bytes, file->commands);
      for (std::uint64_t i = 0; i < table.size(); ++i) {
        const macho::Symbol symbol = table[i];
        if (!symbol.is_defined()) continue;
        if (const auto name = table.name(symbol); !macho::names_nothing(name))
          visit(symbol.value, {name, {}});
      }
    } catch (const Malformed& problem) {
      const std::string& name = process.name(image);
      gaps.push_back(make_gap(
          GapCode::damaged_symbols, name,
          fmt::format("{}{} has a damaged symbol table: {}.",
                      file == &process.binary(image) ? "" : "The dSYM of ", name, problem.what())));
    }
  }
  if (!linked || !with_link_map) return;
  if (const LinkMap* map = link_maps_.find(process, image, gaps)) map->for_each_symbol(visit);
}

SourceLines OriginFinder::lines(const dyld::Process& process, ImageId image, Addresses addresses,
                                std::vector<Gap>& gaps) {
  const macho::Binary* dsym = dsyms_.find(process, image, true, gaps);
  if (dsym == nullptr) return {};
  sort_once(addresses);
  try {
    SourceLines found = read_dwarf_lines(*dsym, addresses);
    for (auto& [address, line] : found) line.file = relative_to_root(line.file);
    return found;
  } catch (const Malformed& problem) {
    gaps.push_back(damaged_dwarf(process.name(image), problem));
    return {};
  }
}

std::string OriginFinder::relative_to_root(const std::string& path) const {
  for (const fs::path& root : source_roots_) {
    const fs::path relative = fs::path(path).lexically_relative(root);
    if (!relative.empty() && *relative.begin() != "..") return relative.string();
  }
  return path;
}

std::vector<Gap> OriginFinder::strangers() const {
  std::vector<Gap> gaps;
  dsyms_.report_strangers(gaps);
  link_maps_.report_strangers(gaps);
  return gaps;
}

}  // namespace premain::owners
