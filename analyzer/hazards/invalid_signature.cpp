#include <fmt/format.h>

#include <map>

#include "core/text.hpp"
#include "hazards/hazards.hpp"
#include "hazards/load_words.hpp"
#include "hazards/signing.hpp"

namespace premain::hazards {
namespace {

struct SignatureFault {
  /// Follows the names of the images.
  std::string what;
  std::string_view message;
  std::string_view fix;

  auto operator<=>(const SignatureFault&) const = default;
};

constexpr std::string_view sign_again =
    "Sign it again with codesign --force, after the last change to it, and then sign the app.";
constexpr std::string_view sign_alike =
    "Sign it with the app's identity, as Xcode's Embed & Sign does, and then sign the app.";

std::optional<SignatureFault> flaw_of(const macho::CodeSignature& signature,
                                      const SigningRules& rules) {
  if (!rules.checks_pages) return std::nullopt;
  switch (signature.flaw) {
    using enum macho::CodeSignature::Flaw;
    case malformed:
      return SignatureFault{"The signature is damaged", "code signature invalid", sign_again};
    case too_short:
      return SignatureFault{"The signature covers only a part of the file",
                            "code signature does not cover entire file up to signature",
                            sign_again};
    case stale:
      return SignatureFault{
          "The load commands were changed after signing, as install_name_tool and strip do",
          "Code Signature Invalid", sign_again};
    case none: break;
  }
  return std::nullopt;
}

std::optional<SignatureFault> mismatch_of(const macho::CodeSignature& library,
                                          const SigningRules& rules) {
  const macho::CodeSignature& app = rules.executable;
  if (!library.present) {
    if (!rules.needs_signatures) return std::nullopt;
    return SignatureFault{"There is no signature, though the app has one",
                          "mapped file has no cdhash", sign_alike};
  }
  // A certificate without a team may be Apple's own.
  if (!rules.needs_one_team || library.of_the_platform || (!library.ad_hoc && library.team.empty()))
    return std::nullopt;
  if (app.ad_hoc) {
    return SignatureFault{
        "The app is signed ad hoc with library validation, which the hardened runtime turns on, so "
        "it has no team for a library to share",
        "mapping process and mapped file (non-platform) have different Team IDs",
        "Sign both with one identity. For a build that is not shipped, turn the hardened runtime "
        "off, or add the entitlement com.apple.security.cs.disable-library-validation."};
  }
  if (library.ad_hoc)
    return SignatureFault{"The signature is ad hoc, and the app validates its libraries",
                          "mapped file has no Team ID and is not a platform binary", sign_alike};
  if (app.team.empty() || library.team == app.team) return std::nullopt;
  return SignatureFault{
      fmt::format("The signature is of the team {}, and the app's of {}", library.team, app.team),
      "mapping process and mapped file (non-platform) have different Team IDs", sign_alike};
}

}  // namespace

void find_invalid_signatures(const Scene& scene, Findings& out) {
  const dyld::Process& process = scene.process;
  const SigningRules rules = signing_rules(process);
  if (!rules.checks_pages) return;
  const std::vector<bool> required = required_images(scene);
  std::map<std::pair<SignatureFault, bool>, std::vector<std::string>> faults;
  for (ImageId image = process.program.main; image < process.images.size(); ++image) {
    const dyld::LoadedImage& loaded = process.images[image];
    if (loaded.from_root || !scene.loads(image)) continue;
    const bool is_main = image == process.program.main;
    const macho::CodeSignature signature =
        is_main ? rules.executable : macho::read_signature(*loaded.binary);
    std::optional<SignatureFault> fault = flaw_of(signature, rules);
    if (!fault && !is_main) fault = mismatch_of(signature, rules);
    if (fault) faults[{*fault, required[image]}].push_back(process.name(image));
  }
  const std::string_view ending =
      scene.opened == nullptr ? "The launch would end with" : "The open would fail with";
  for (const auto& [key, names] : faults) {
    const auto& [fault, is_required] = key;
    Finding finding = make_finding(
        Rule::invalid_signature,
        fmt::format("{} cannot be loaded. {}. {} \"{}\". {}", listed(names, 4), fault.what,
                    is_required ? ending : "The link is weak, so dyld may go on without it after",
                    fault.message, fault.fix),
        names);
    finding.image = names.front();
    out.push_back((is_required ? as_fatal : as_warning)(std::move(finding), std::nullopt));
  }
}

}  // namespace premain::hazards
