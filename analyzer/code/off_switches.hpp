#pragma once

#include "code/behaviour.hpp"
#include "code/event_result.hpp"

namespace premain::code {

/// Adds `work`, a tag or a method, to the switch of each setting that is tested on the way to it.
void add_off_switches(const EventResult& event, const Occurrence& occurrence,
                      const std::string& work, std::vector<OffSwitch>& switches);

}  // namespace premain::code
