#pragma once

#include <cstddef>
#include <string>

namespace premain::macho {

/// The damaged records of one image: how many, and the first in words.
struct Damage {
  std::size_t count = 0;
  std::string first;

  template <class Describe>
  void note(const Describe& describe) {
    if (count++ == 0) first = describe();
  }
};

}  // namespace premain::macho
