#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "dyld/deployment.hpp"
#include "dyld/linker.hpp"
#include "hazards/hazards.hpp"
#include "model/coverage.hpp"

namespace premain::hazards {
namespace {

using macho::OsVersion;

// Xcode embeds these for the systems that lack them, and picks them by the deployment target.
bool is_back_deployed(const std::string& name) {
  return name.starts_with("libswift") && name.ends_with(".dylib");
}

// An arm64 slice for macOS 11 breaks no promise of 10.15, which never ran one.
void check_info_plist(const Scene& scene, const macho::Deployment& deployment, Findings& out) {
  const dyld::Process& process = scene.process;
  const std::optional<files::Node>& bundle = scene.target.bundle;
  std::optional<OsVersion> promised =
      bundle ? dyld::promised_minimum(*bundle, deployment.os) : std::nullopt;
  if (!promised) return;
  if (process.app)
    promised = std::max(promised, dyld::promised_minimum(*process.app, deployment.os));
  std::optional<OsVersion> lowest;
  for (const macho::Slice& slice :
       macho::read_slices(process.binary(process.program.main).file->bytes())) {
    std::optional<OsVersion> needed;
    try {
      needed =
          dyld::minimum_on(macho::read_load_commands(slice.bytes), slice.arch, deployment.platform);
    } catch (const Malformed&) {
      return;  // That is reported with the other slices.
    }
    if (!needed ||
        *needed <=
            std::max(*promised, macho::versions_that_run(deployment.platform, slice.arch).first))
      return;
    lowest = std::min(lowest.value_or(*needed), *needed);
  }
  Finding finding = make_finding(
      Rule::needs_newer_os,
      fmt::format(
          "The Info.plist of {} promises {}, but the executable needs {}. The app installs on the "
          "older systems, where dyld aborts the launch if a symbol or a library is not there yet. "
          "Set {} to the deployment target.",
          bundle->name(), spelled(deployment.os, *promised), spelled(deployment.os, lowest.value()),
          deployment.os == macho::Os::macos ? "LSMinimumSystemVersion" : "MinimumOSVersion"),
      {"Info.plist"});
  finding.scope = name_of(Scope::info_plist);
  out.push_back(std::move(finding));
}

}  // namespace

void find_newer_libraries(const Scene& scene, Findings& out) {
  const dyld::Process& process = scene.process;
  if (!process.is_executable() || !process.deployment) return;
  const macho::Deployment& deployment = *process.deployment;
  const OsVersion& promised = deployment.versions.first;
  // Linking it weakly is how an app says that it runs without a library.
  const std::vector<bool> required = dyld::linked_images(process.program, false);
  std::map<OsVersion, std::vector<std::string>> newer;
  for (ImageId image = 0; image < process.images.size(); ++image) {
    if (!required[image] || process.is_system(image) || is_back_deployed(process.name(image)))
      continue;
    const macho::Binary& binary = process.binary(image);
    const auto needed = dyld::minimum_on(binary.commands, binary.arch, deployment.platform);
    if (needed && *needed > promised) newer[*needed].push_back(process.name(image));
  }
  for (auto& [needed, names] : newer) {
    std::ranges::sort(names);
    out.push_back(
        make_finding(Rule::needs_newer_os,
                     fmt::format("{0} {1} {2}, but {3} promises {4}. On a system before {5}, dyld "
                                 "aborts the launch if a symbol or a library is not there yet "
                                 "(\"built for {2} which is newer than running OS\"). {6}",
                                 listed(names, 4), names.size() == 1 ? "needs" : "need",
                                 spelled(deployment.os, needed), process.name(process.program.main),
                                 spelled(deployment.os, promised), macho::spelled(needed),
                                 row_of(Rule::needs_newer_os).fix),
                     names));
    out.back().image = names.front();
  }
  check_info_plist(scene, deployment, out);
}

}  // namespace premain::hazards
