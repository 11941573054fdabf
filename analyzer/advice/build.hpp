#pragma once

// What decides whether a fix is open to the reader: whose code it is, and which systems the build
// must run on.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "macho/os_versions.hpp"
#include "premain/report.hpp"

namespace premain::advice {

enum class Party : std::uint8_t {
  own,
  unknown,
  /// A vendor's, but built from source by the app's Podfile.
  pod,
  vendor,
};

/// Whether the reader may be the one who can change its source.
constexpr bool can_edit(Party party) { return party <= Party::unknown; }

/// A change of source as it is put to the reader: as it is, with a condition, or not at all.
std::string addressed(Party party, std::string_view source_change);

class Build {
 public:
  explicit Build(const Launch& described);

  /// The executable, or the library that holds a debug build's code.
  bool is_the_app(std::string_view image) const;
  Party party_of(const Image& image) const;
  Party party_of(const Event& event) const;

  bool is_for_a_mac() const { return os_ == macho::Os::macos; }
  /// "iOS 18.0"; empty if the platform is not known.
  std::string system_of(macho::Season season) const;
  /// Whether it runs only on the systems of that season and later.
  bool needs(macho::Season season) const;

  const Launch& launch;

 private:
  std::map<std::string_view, const Image*> images_;
  /// What the events' debug information says of each image that has any.
  std::map<std::string_view, bool> has_own_code_;
  const Image* main_ = nullptr;
  std::optional<macho::Os> os_;
};

/// What the user of a vendor's code can do about an event of it.
std::string way_to_drop(const Build& build, const Event& event);

}  // namespace premain::advice
