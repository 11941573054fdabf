#include <fmt/format.h>

#include "hazards/hazards.hpp"
#include "hazards/load_words.hpp"
#include "macho/validation.hpp"

namespace premain::hazards {
namespace {

Finding describe_refusal(const dyld::Process& process, ImageId image, bool required,
                         const macho::Refusal& refusal) {
  const macho::Deployment& deployment = process.deployment.value();
  const bool spared = refusal.versions.empty();
  const std::optional<std::string> where =
      spared ? std::nullopt : deployment.only_on(refusal.versions);
  const std::string quote =
      refusal.message.empty() ? "" : fmt::format(", with \"{}\"", refusal.message);
  std::string result = image == process.program.main && process.is_executable()
                           ? "the system refuses to start it"
                           : "dyld refuses it, and aborts the launch";
  if (process.program.images[image].loaded_late) result = "dyld refuses it, and the open fails";
  if (!required) result = "dyld refuses it, and goes on without it, since it is linked weakly";
  std::string condition = where ? fmt::format("On {}", *where) : "So";
  if (spared)
    condition = fmt::format("Once it is built with the SDK of {} or later",
                            spelled(deployment.os, refusal.later_sdk));
  Finding finding =
      make_finding(Rule::invalid_binary,
                   fmt::format("{} {}. {}{} {}{}. {}", process.name(image), refusal.fault,
                               condition, condition == "So" ? "" : ",", result, quote, refusal.fix),
                   {fmt::format("{}: {}", process.name(image), refusal.check)});
  finding.image = process.name(image);
  // A lone library's app may not support the old systems that refuse it.
  const bool depends_on_the_app = !process.is_executable() &&
                                  refusal.versions.end != deployment.versions.end &&
                                  refusal.versions.first == deployment.versions.first;
  return (spared || !required || depends_on_the_app ? as_warning : as_fatal)(std::move(finding),
                                                                             where);
}

}  // namespace

void find_invalid_binaries(const Scene& scene, Findings& out) {
  const dyld::Process& process = scene.process;
  if (!process.deployment) return;
  const std::vector<bool> required = required_images(scene);
  for (ImageId image = 0; image < process.images.size(); ++image) {
    if (process.is_system(image) || !scene.loads(image) ||
        process.binary(image).commands.from_shared_cache || process.binary(image).is_only_bitcode())
      continue;
    for (const macho::Refusal& refusal :
         macho::find_refusals(process.binary(image), *process.deployment))
      out.push_back(describe_refusal(process, image, required[image], refusal));
  }
}

}  // namespace premain::hazards
