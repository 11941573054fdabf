// Libraries that do not load with the executable, and would not load later.

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "hazards/hazards.hpp"
#include "model/coverage.hpp"

namespace premain::hazards {

void find_unloadable_libraries(const Scene& scene, Findings& out) {
  for (const dyld::UnloadableLibrary& library : scene.process.unloadable) {
    const auto is_it = [&](const dyld::OpenedByMain& opened) {
      return !opened.result.files.empty() &&
             opened.result.files.front().path_from(scene.target.base) == library.path;
    };
    // That has a finding of its own.
    if (std::ranges::any_of(scene.evidence.opened_by_main, is_it)) continue;
    const bool of_symbols = library.missing_libraries.empty();
    const std::vector<std::string>& missing =
        of_symbols ? library.missing_symbols : library.missing_libraries;
    Finding finding = make_finding(
        of_symbols ? Rule::missing_symbol : Rule::missing_library,
        fmt::format(
            "{} is embedded, though nothing links it. It needs {}, which cannot be found, so a "
            "dlopen of it fails with \"{}\". Embed what it was built against, or take it out.",
            library.path, listed(missing, 4),
            of_symbols ? "Symbol not found" : "Library not loaded"),
        missing);
    finding.image = leaf_name(library.path);
    finding.scope = name_of(Scope::unlinked_libraries);
    out.push_back(as_warning(std::move(finding)));
  }
  for (const dyld::FailingLazyLoad& load : scene.process.failing_lazy_loads) {
    const std::optional<std::size_t> user = scene.surely_binds(load.library);
    Finding finding = in_image(scene.process.name(load.flag.image),
                               make_finding(Rule::missing_library, {}, {load.library}));
    finding.message = fmt::format(
        "{} loads {} lazily, but that {}. dyld aborts the app with \"lazy load of '{}' failed\" at "
        "its first use{}. Embed the version that it was built against.",
        scene.process.name(load.flag.image), load.library, load.why, load.library,
        user ? ", which is in " + scene.refer_to_all({*user}, finding) : "");
    out.push_back((user ? as_fatal : as_warning)(std::move(finding), std::nullopt));
  }
}

}  // namespace premain::hazards
