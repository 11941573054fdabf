#include "support/reports.hpp"

#include <stdexcept>

namespace premain::test {
namespace {

template <class T>
Strings each(const std::vector<T>& items, std::string T::* field) {
  Strings values;
  for (const T& item : items) values.push_back(item.*field);
  return values;
}

}  // namespace

Launch first_launch(const fs::path& input, const Options& options) {
  return analyze(input, options).launches.at(0);
}

Strings names(const Launch& launch) {
  Strings values;
  for (const Event& event : launch.events) values.push_back(event.name.value_or("?"));
  return values;
}

Strings owner_names(const Launch& launch) {
  Strings values;
  for (const Event& event : launch.events) values.push_back(event.owner.name);
  return values;
}

Strings launch_names(const Report& report) { return each(report.launches, &Launch::name); }
Strings image_names(const Launch& launch) { return each(launch.images, &Image::name); }
Strings gap_codes(const Launch& launch) { return each(launch.gaps, &Gap::code); }
Strings rules(const Launch& launch) { return each(launch.findings, &Finding::rule); }

const Event& event_named(const Launch& launch, std::string_view name) {
  for (const Event& event : launch.events) {
    if (event.name == name) return event;
  }
  throw std::runtime_error("no event " + std::string(name));
}

void expect_refused(const Outcome& outcome, const std::string& cause) {
  EXPECT_EQ(outcome.status, 2) << cause;
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr(cause));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
}

std::string error_of(const fs::path& input, const Options& options) {
  try {
    analyze(input, options);
  } catch (const Error& problem) {
    return problem.what();
  }
  return "no error";
}

}  // namespace premain::test
