#pragma once

#include <cstdint>

#include "core/facts.hpp"
#include "macho/image.hpp"

namespace premain::macho {

/// Reads method lists, big and relative. Any number of classes can point into one long list, so
/// there is a budget for the image as a whole; past it, lists read as incomplete.
class MethodReader {
 public:
  explicit MethodReader(const Image& image);

  MethodList operator()(MethodListId list);

 private:
  const Image* image_;
  std::uint64_t budget_;
};

}  // namespace premain::macho
