#pragma once

#include <string_view>
#include <vector>

#include "audit/policy.hpp"

namespace premain::audit {

/// A finding, and the events that an allowance could name to excuse it.
struct Charge {
  Finding finding;
  std::vector<const Event*> events;
};

/// By name or by key.
bool matches_event(std::string_view pattern, const Event& event);

/// Breaches of the budgets, forbidden effects, required events and orders. `first` is whether this
/// is the report's first launch, to which the last two apply unless they name another.
std::vector<Charge> breaches(const Policy& policy, const Launch& launch, bool first);

Charge charge(std::string rule, Severity severity, std::string message,
              std::vector<const Event*> events = {}, std::vector<std::string> subjects = {});

}  // namespace premain::audit
