// What the compiler and the linker add to a launch, and the build settings that take it away.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "advice/advisers.hpp"
#include "core/text.hpp"
#include "model/placement.hpp"
#include "model/xcode_files.hpp"

namespace premain::advice {
namespace {

bool mentions(const Event& event, std::initializer_list<std::string_view> words) {
  const auto holds_one = [&](std::string_view text) {
    return std::ranges::any_of(
        words, [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
  };
  return holds_one(event.name.value_or("")) ||
         (event.strings && std::ranges::any_of(*event.strings, holds_one)) ||
         (event.calls && std::ranges::any_of(*event.calls, holds_one));
}

std::optional<AdviceKind> shim_in(const Event& event) {
  if (mentions(event, {"InstrProfilingRuntime", "__llvm_profile_", "LLVM_PROFILE_", "__llvm_gcov_",
                       "san.module_ctor", "__asan_init", "__tsan_init"}))
    return AdviceKind::instrumentation;
  if (mentions(event, {"objc_setHook_getImageName"}) && !is_back_deployed(event.image))
    return AdviceKind::merged_libraries_hook;
  // The second is Swift's, when it has lost its name.
  if (mentions(event, {"__ARCLite__", "installGetClassHook_untrusted"}) ||
      (!event.name && event.calls == std::vector<std::string>{"objc_setHook_getClass"}))
    return AdviceKind::back_deployment;
  return std::nullopt;
}

// A pod is built with the app, so its settings are the reader's too.
std::vector<std::string> images_to_rebuild(const Build& build, const Events& events) {
  std::set<std::string_view> holders;
  for (const Event* event : events) holders.insert(event->image);
  std::vector<std::string> names;
  for (const Image& image : build.launch.images) {
    if (holders.contains(image.name) && build.party_of(image) != Party::vendor)
      names.push_back(image.name);
  }
  return names;
}

Advice describe_shims(const Build& build, AdviceKind kind, const Events& events) {
  Advice item = item_for(kind, events);
  const bool one = events.size() == 1;
  const std::string images = listed(images_to_rebuild(build, events), 3);
  item.evidence = mention_some(events) + ".";
  if (kind == AdviceKind::merged_libraries_hook) {
    item.title = fmt::format("{} {} the linker's hook for mergeable libraries", count_of(events),
                             one ? "installs" : "install");
    item.evidence = "Bundle(for:) needs it to find a merged framework's resources.";
    item.weight = Weight::trivial;
  } else if (kind == AdviceKind::instrumentation) {
    item.title = fmt::format("{} {} the coverage or sanitizer runtime", count_of(events),
                             one ? "starts" : "start");
    item.fix = images.empty()
                   ? "Ask the vendor for a build without coverage and sanitizers."
                   : fmt::format("Build {} with CLANG_COVERAGE_MAPPING=NO and without sanitizers.",
                                 images);
  } else {
    item.title =
        count_of(events) + (one ? " is a back-deployment shim" : " are back-deployment shims");
    const bool of_swift = std::ranges::any_of(events, std::not_fn(is_load), &Event::kind);
    const macho::Season season = macho::autumn(of_swift ? 2019 : 2017);
    if (one) item.evidence = "The toolchain adds it for old systems.";
    if (!images.empty() && !build.system_of(season).empty())
      item.fix = fmt::format("{}aise the deployment target of {} to {} or later.",
                             build.needs(season) ? "R" : "If you can drop older systems, r", images,
                             build.system_of(season));
  }
  return item;
}

// dyld: Policy::useChainedFixups.
macho::Season first_season_of_chained_fixups(const Build& build) {
  const Launch& launch = build.launch;
  if (build.is_for_a_mac()) return macho::autumn(launch.arch == "x86_64" ? 2022 : 2021);
  if (launch.platform.value_or("").ends_with("simulator")) return macho::autumn(2021);
  return launch.platform == "ios" ? macho::spring(2020) : macho::autumn(2020);
}

}  // namespace

void advise_on_shims(const Build& build, Events& left, Items& out) {
  const auto key = [](const Event& event) {
    const std::optional<AdviceKind> kind = shim_in(event);
    return std::string(kind ? name_of(*kind) : "");
  };
  for (const Events& group : take_groups(left, key)) {
    if (group.size() == 1 && is_trivial(*group.front())) {
      left.push_back(group.front());
    } else if (const std::optional<AdviceKind> kind = shim_in(*group.front())) {
      out.push_back(describe_shims(build, *kind, group));
    }
  }
}

void advise_on_fixups(const Build& build, Items& out) {
  const Launch& launch = build.launch;
  const macho::Season season = first_season_of_chained_fixups(build);
  const bool can_have_them = launch.arch == "arm64" || launch.arch == "x86_64";
  if (!can_have_them || build.system_of(season).empty()) return;
  std::vector<std::string> names;
  std::uint64_t fixups = 0;
  bool in_the_app = false;
  for (const Image& image : launch.images) {
    if (image.chained_fixups != false || !image.load || build.party_of(image) == Party::vendor)
      continue;
    in_the_app = in_the_app || build.is_the_app(image.name);
    names.insert(build.is_the_app(image.name) ? names.begin() : names.end(), image.name);
    fixups += image.load->fixups;
  }
  if (!in_the_app) return;
  constexpr std::uint64_t noticeable = 2000;
  out.push_back(
      {.kind = AdviceKind::chained_fixups,
       .title = launch.name + " is linked without chained fixups",
       .evidence = fmt::format(
           "dyld applies {} of {} before main(). Since {}, chained fixups are applied only when a "
           "page is first used.",
           amount(fixups, "fixup"), listed(names, 3), build.system_of(macho::autumn(2022))),
       .fix =
           build.needs(season)
               ? "The deployment target allows them. Link with -fixup_chains."
               : fmt::format("If you can drop older systems, raise the deployment target to {} or "
                             "later. The linker then writes them.",
                             build.system_of(season)),
       .owner = launch.name,
       .weight = fixups >= noticeable ? Weight::light : Weight::trivial,
       .score = fixups / 20});
}

}  // namespace premain::advice
