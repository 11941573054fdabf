#pragma once

// The hazards that do not abort a launch. Alike cases share one finding.

#include <functional>
#include <vector>

#include "audit/mention.hpp"
#include "code/behaviour.hpp"
#include "predict/clashes.hpp"
#include "predict/event_order.hpp"
#include "premain/report.hpp"

namespace premain::audit {

/// An inherited +initialize that swizzles for a subclass too.
struct RepeatedSwizzle {
  predict::Inheritance inheritance;
  std::vector<std::string> methods;
};

/// What the hazards are looked for in. Without machine code, the last two are empty.
struct Evidence {
  std::vector<predict::Clash> clashes;
  std::vector<code::Behaviour> behaviours;  ///< One for each event.
  std::vector<RepeatedSwizzle> repeated;
};

struct Described {
  std::string name;
  std::string owner;
};
/// Names a method, by its symbol if the linker merged it from a category.
using Describe = std::function<Described(const predict::Implementation&)>;

/// `duplicate-class` and `category-clash`.
void find_class_hazards(predict::MethodLookup& lookup, const predict::Order& order,
                        const Evidence& evidence, const Describe& describe, Launch& launch);

/// `initialize-before-load`, `repeated-initialize`, `super-load` and `swizzle-conflict`.
void find_code_hazards(const predict::Order& order, const Evidence& evidence,
                       const Describe& describe, Launch& launch);

}  // namespace premain::audit
