#include "advice/build.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "model/placement.hpp"
#include "model/xcode_files.hpp"

namespace premain::advice {
namespace {

// "com.example" of "com.example.shop.kit".
std::string_view organisation_of(std::string_view bundle_id) {
  return bundle_id.substr(0, bundle_id.find('.', bundle_id.find('.') + 1));
}

std::optional<macho::Os> os_named(const std::optional<std::string>& name) {
  using macho::Platform;
  for (auto number = static_cast<std::uint32_t>(Platform::macos);
       number <= static_cast<std::uint32_t>(Platform::visionos_simulator); ++number) {
    const auto platform = static_cast<Platform>(number);
    if (macho::platform_name({platform}) == name) return macho::os_of(platform);
  }
  return std::nullopt;
}

}  // namespace

std::string addressed(Party party, std::string_view source_change) {
  if (source_change.empty() || !can_edit(party)) return {};
  if (party == Party::own) return std::string(source_change);
  return fmt::format("If it is your code, {}{}", lower(source_change.substr(0, 1)),
                     source_change.substr(1));
}

Build::Build(const Launch& described) : launch(described), os_(os_named(described.platform)) {
  for (const Image& image : launch.images) {
    images_.emplace(image.name, &image);
    if (is_main(image)) main_ = &image;
  }
  for (const Event& event : launch.events) {
    if (event.owner.vendor) has_own_code_[event.image] |= event.owner.vendor == false;
  }
}

bool Build::is_the_app(std::string_view image) const {
  return launch.type == "executable" &&
         (is_debug_dylib(image) || (main_ != nullptr && main_->name == image));
}

// A bundle identifier goes first, since vendors ship dSYMs too.
Party Build::party_of(const Image& image) const {
  if (is_the_app(image.name)) return Party::own;
  const auto known = has_own_code_.find(image.name);
  const bool has_sources = known != has_own_code_.end() && known->second;
  if (launch.type != "executable")
    return image.bundle_id && !has_sources ? Party::vendor : Party::unknown;
  if (image.bundle_id) {
    const std::string_view organisation = organisation_of(*image.bundle_id);
    if (organisation == "org.cocoapods") return Party::pod;
    const std::string app = main_ == nullptr ? "" : main_->bundle_id.value_or("");
    return organisation == organisation_of(app) ? Party::own : Party::vendor;
  }
  if (known == has_own_code_.end()) return Party::unknown;
  return has_sources ? Party::own : Party::vendor;
}

Party Build::party_of(const Event& event) const {
  const auto image = images_.find(event.image);
  const Party around = image == images_.end() ? Party::unknown : party_of(*image->second);
  // A pod may be one of the app's own, built from where it lies.
  if (around == Party::pod && event.owner.vendor == false) return Party::unknown;
  if (!can_edit(around)) return around;
  if (event.owner.vendor == true) return Party::vendor;
  // An executable may hold any static library.
  return event.owner.vendor || !is_the_app(event.image) ? around : Party::unknown;
}

std::string Build::system_of(macho::Season season) const {
  return os_ ? macho::spelled(*os_, macho::version_in(*os_, season)) : "";
}

bool Build::needs(macho::Season season) const {
  const auto minimum = macho::parse_version(launch.minimum_os.value_or(""));
  return os_ && minimum && *minimum >= macho::version_in(*os_, season);
}

std::string way_to_drop(const Build& build, const Event& event) {
  const bool is_named = !build.is_the_app(event.image) || event.owner.source != "image";
  return fmt::format(
      "This is a vendor's code. Drop {} if the app can do without it, or send the vendor what "
      "'premain explain' says of it.",
      is_named ? event.owner.name : "its SDK");
}

}  // namespace premain::advice
