#pragma once

// The libraries that Xcode puts into an app of its own accord.

#include <string_view>

#include "premain/report.hpp"

namespace premain {

/// It holds all of a debug build's code. The executable is then only a stub.
inline bool is_debug_dylib(std::string_view name) { return name.ends_with(".debug.dylib"); }

/// That stub loads it only for Xcode's previews.
inline bool is_preview_dylib(std::string_view name) { return name == "__preview.dylib"; }

/// A part of Swift's runtime, embedded for the systems that lack it.
inline bool is_back_deployed(std::string_view name) {
  return name.starts_with("libswift") && name.ends_with(".dylib");
}

/// A debug build re-exports its mergeable libraries, where a release build merges them.
inline bool is_only_in_debug_builds(const Image& image) {
  return is_debug_dylib(image.name) || image.path.find("ReexportedBinaries/") != std::string::npos;
}

}  // namespace premain
