#pragma once

#include <memory>
#include <string>
#include <vector>

#include "input/node.hpp"
#include "input/process.hpp"
#include "input/target.hpp"

namespace premain::input {

/// A library as dyld would take it into the process of `main`, or the reason why not.
struct OpenedLibrary {
  std::unique_ptr<macho::Image> image;
  std::string why_not;  ///< Ends the sentence "FILE ...".
  /// The file is not whole, so what the real one would run is unknown.
  bool damaged = false;
};

OpenedLibrary open_library(const Node& file, const macho::Image& main, bool system_library = false);

struct LoadRequest {
  std::vector<Node> roots;
  std::vector<Node> inserted;
};

/// Finds and reads all that `main` links, as dyld would load it.
Process load_process(const Target& target, LoadedImage main, const LoadRequest& request);

}  // namespace premain::input
