#pragma once

// How much of an event's work a report can vouch for.

#include <string_view>

#include "premain/report.hpp"

namespace premain {

/// The `condition` of an effect whose tests have no words. People are not shown it.
constexpr std::string_view unnamed_condition = "only on some paths";

inline bool may_do_more(const Event& event) {
  if (!event.reading) return false;
  const Reading& reading = *event.reading;
  return !reading.complete.value_or(reading.unresolved_calls == 0 && !reading.bound_reached);
}

/// Whether it may do more for another reason than a bound.
inline bool has_unfollowed_code(const Event& event) {
  return event.reading && may_do_more(event) &&
         (event.reading->unresolved_calls > 0 || !event.reading->bound_reached);
}

}  // namespace premain
