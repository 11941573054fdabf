#pragma once

// Which pod, package or library a path belongs to, from how the tools lay out their folders.

#include <optional>
#include <string>
#include <string_view>

namespace premain::owners {

/// "Analytics" of `libAnalytics.a`. Any other name stays as it is.
std::string library_name(std::string_view file_name);

struct ObjectOwner {
  std::optional<std::string> name;
  std::string object;  ///< The file's or member's own name.
};

/// From a path as a link map or the debug map gives it: `libKit.a(Tracker.o)`,
/// `libKit.a[arm64][2](Tracker.o)` or `Kit.build/Objects-normal/arm64/Tracker.o`.
ObjectOwner owner_of_object(std::string_view path);

/// From the folders of a dependency manager.
std::optional<std::string> owner_of_source(std::string_view path);

}  // namespace premain::owners
