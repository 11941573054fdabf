#pragma once

#include <vector>

#include "predict/method_lookup.hpp"

namespace premain::predict {

/// The implementations of one selector on one class, the winner first.
using Clash = std::vector<Implementation>;

/// Each selector that a class and its categories implement more than once, whether or not the
/// linker has merged their lists. +load is left out: every one of those runs.
std::vector<Clash> find_clashes(const MethodLookup& lookup);

/// A +initialize, and the subclasses that will run it again for want of their own.
struct Inheritance {
  Implementation body;
  std::vector<ClassId> heirs;
};

std::vector<Inheritance> inherited_initializes(MethodLookup& lookup);

}  // namespace premain::predict
