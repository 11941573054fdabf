#pragma once

// An app that is built twice, with its report and its baseline saved in between.

#include <nlohmann/json.hpp>

#include "support/code_suite.hpp"

namespace premain::test {

/// "added +[Z load]", for each change that a `diff` in JSON lists.
inline Strings changes_in(const Outcome& diff) {
  EXPECT_EQ(diff.status, 0) << diff.err;
  Strings found;
  const auto document = nlohmann::json::parse(diff.out);
  for (const auto& change : document.at("changes")) {
    found.push_back(change.at("change").get<std::string>() + " " +
                    (change.at("name").is_null() ? "?" : change.at("name").get<std::string>()));
  }
  return found;
}

class AuditSuite : public ::testing::Test {
 protected:
  /// Takes the app as it is now for the old one.
  void save(Strings more = {}) const {
    more.insert(more.begin(), {"check", "App.app", "--write-baseline", "premain.baseline",
                               "--format", "json", "-o", "old.json"});
    const Outcome outcome = shop.premain(more);
    ASSERT_LE(outcome.status, 1) << outcome.err;
  }

  Outcome check(Strings more = {}) const {
    more.insert(more.begin(), {"check", "App.app"});
    return shop.premain(more);
  }

  Outcome gate(Strings more = {}) const {
    more.insert(more.begin(), {"--baseline", "premain.baseline"});
    return check(more);
  }

  Outcome check_with(const std::string& config, const Strings& more = {}) const {
    shop.write(".premain.yml", config);
    return check(more);
  }

  Outcome diff(const std::string& format = "text") const {
    return shop.premain({"diff", "old.json", "App.app", "--format", format});
  }

  Strings changes() const { return changes_in(diff("json")); }

  Workshop shop;
};

/// Text with its wrapped lines joined again.
inline std::string flowed(const std::string& text) {
  std::string joined;
  for (const char letter : text) {
    const bool space = letter == ' ' || letter == '\n';
    if (!space || !joined.ends_with(' ')) joined += space ? ' ' : letter;
  }
  return joined;
}

inline void expect_outcome(const Outcome& outcome, int status, const std::string& words) {
  EXPECT_EQ(outcome.status, status) << outcome.out << outcome.err;
  EXPECT_THAT(flowed(outcome.out), HasSubstr(words));
}

inline void expect_pass(const Outcome& outcome) { expect_outcome(outcome, 0, "PASS"); }

}  // namespace premain::test
