#pragma once

// Short ways to state what a report should hold.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "premain/premain.hpp"
#include "support/shell.hpp"

namespace premain::test {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

Launch first_launch(const fs::path& input, const Options& options = {});

/// The names of the events, with "?" for one that is unknown.
Strings names(const Launch& launch);
Strings launch_names(const Report& report);
Strings owner_names(const Launch& launch);
Strings image_names(const Launch& launch);
Strings gap_codes(const Launch& launch);
Strings rules(const Launch& launch);
/// Throws if there is none.
const Event& event_named(const Launch& launch, std::string_view name);

/// Expects exit status 2, no report, and one line that holds `cause`.
void expect_refused(const Outcome& outcome, const std::string& cause);

/// What analyze() throws, or "no error".
std::string error_of(const fs::path& input, const Options& options = {});

}  // namespace premain::test
