// What a release stored opens, whole, in every later one. The samples are of the demo app.

#include "support/audit_suite.hpp"

namespace premain::test {
namespace {

fs::path sample(const std::string& name) { return source("testdata/formats/v1") / name; }

TEST(Version1, AReportOpensWithEveryField) {
  const std::string stored = read_file(sample("report.json"));
  const auto reopened = nlohmann::json::parse(to_json(from_json(stored)));
  for (const auto& step : nlohmann::json::diff(nlohmann::json::parse(stored), reopened)) {
    EXPECT_TRUE(step.at("op") == "add" || step.at("path") == "/tool/version") << step;
  }
  EXPECT_THAT(
      changes_in(run_premain({"diff", sample("report.json"), demo_app(), "--format", "json"})),
      IsEmpty());
}

TEST(Version1, ABaselineStillPassesItsBuildAndFailsAnother) {
  const Outcome outcome =
      run_premain({"check", demo_app(), "--baseline", sample("premain.baseline")});
  expect_pass(outcome);
  EXPECT_THAT(outcome.out, Not(::testing::ContainsRegex("moved-event|new-library")));
  expect_outcome(run_premain({"check", demo_app(), "--baseline", sample("premain.baseline"),
                              "--insert", demo_app() / "Frameworks/DebugMenu.framework/DebugMenu"}),
                 1, "(DebugMenu) is new");
}

TEST(Version1, AConfigKeepsEachOfItsRules) {
  const auto document = nlohmann::json::parse(
      run_premain({"check", demo_app(), "--config", sample("premain.yml"), "--format", "json"})
          .out);
  Strings found;
  for (const auto& finding : document.at("launches").at(0).at("findings"))
    found.push_back(finding.at("rule"));
  EXPECT_THAT(found,
              UnorderedElementsAre("budget", "budget", "budget", "budget", "forbidden-effect",
                                   "missing-event", "wrong-order", "unused-allowance"));
}

TEST(SavedReports, ADamagedOrLaterOneIsRefused) {
  const Scratch scratch;
  const std::string stored = read_file(sample("report.json"));
  const auto open = [&](const std::string& text) {
    return run_premain({scratch.write("saved.json", text)});
  };
  expect_refused(open(stored.substr(0, stored.size() / 2)), "saved.json is not");
  expect_refused(open(R"({"schema_version": 2, "launches": []})"), "upgrade premain");
  expect_refused(open(R"({"schema_version": 1e99, "launches": []})"), "not a whole premain report");
  expect_refused(open(read_file(sample("premain.baseline"))), "is a baseline");
}

}  // namespace
}  // namespace premain::test
