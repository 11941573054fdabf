// A launch that would crash fails, whatever a baseline holds, and every format says so first.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "support/audit_suite.hpp"

namespace premain::test {
namespace {

using ::testing::StartsWith;

class Crash : public AuditSuite {
 protected:
  /// An app that calls a function which its library has lost.
  void lose_an_import(const std::string& more = "") {
    const std::string kit = shop.framework("Kit", "int gone(void) { return 1; }");
    shop.app("int gone(void); int use(void) { return gone(); }" + more, kit);
    shop.framework("Kit", "int other(void) { return 1; }");
  }

  void wait_for_the_main_queue(const std::string& test) {
    shop.app(constructor("start", test + R"(dispatch_sync(&_dispatch_main_q, ^{ puts("x"); });)"));
  }
};

TEST_F(Crash, NoBaselineIsWrittenOfOne) {
  const fs::path stale = source("testdata/demo/Stale.app");
  const Outcome outcome = shop.premain({"check", stale, "--write-baseline", "premain.baseline"});
  expect_outcome(outcome, 1, "FAIL: Demo would crash before main()");
  EXPECT_THAT(outcome.err, HasSubstr("was not written"));
  EXPECT_FALSE(fs::exists(shop / "premain.baseline"));
}

TEST_F(Crash, ALazyImportOfTheBaselineFailsOnceItIsBoundAtLoad) {
  shop.toolchain.version = 12;
  lose_an_import();
  save();
  expect_outcome(gate({"--strict"}), 0, "In the baseline");
  shop.toolchain.version = 16;
  lose_an_import();
  expect_outcome(gate(), 1, "App would crash before main()");
}

TEST_F(Crash, ADeadlockThatLosesItsTestFails) {
  for (const Strings& options : {Strings{}, Strings{"--no-calls"}}) {
    wait_for_the_main_queue(R"(if (getenv("UI_TESTS")) )");
    save(options);
    expect_pass(gate({"--strict"}));
    wait_for_the_main_queue("");
    expect_outcome(gate(), 1, "App would crash before main()");
  }
}

TEST_F(Crash, AHazardIsExcusedOnlyUpToTheSeverityThatItHad) {
  wait_for_the_main_queue(R"(if (getenv("UI_TESTS")) )");
  save();
  shop.write("premain.baseline",
             replace_all(read_file(shop / "premain.baseline"), R"("hazard":"deadlock",)",
                         R"("hazard":"deadlock","severity":"note",)"));
  expect_outcome(gate(), 1, "Worse than in the baseline");
}

TEST_F(Crash, NothingOffersToAcceptOne) {
  shop.app("");
  save();
  lose_an_import(constructor("added"));
  const auto report = nlohmann::json::parse(gate({"--format", "json"}).out);
  const auto& findings = report.at("launches").at(0).at("findings");
  EXPECT_EQ(findings.at(0).at("rule"), "missing-symbol");
  EXPECT_EQ(findings.at(0).at("fatal"), true);
  EXPECT_TRUE(findings.at(0).at("only_on").is_null());
  EXPECT_TRUE(findings.at(0).at("allow_entry").is_null());
  for (const auto& finding : findings) EXPECT_TRUE(finding.at("accept_command").is_null());
  expect_outcome(gate(), 1, "FAIL: App would crash before main(); also 2 violations");
}

TEST_F(Crash, OnlyAConfigThatNamesItsRuleExcusesOneAndTheVerdictSaysSo) {
  lose_an_import();
  expect_outcome(check_with("allow: [{subject: '*', reason: Any.}]"), 1, "would crash");
  for (const char* config :
       {"severity: {missing-symbol: off}", "severity: {missing-symbol: warning}",
        "allow: [{rule: missing-symbol, subject: gone, reason: Patched in later.}]"}) {
    expect_outcome(check_with(config, {"--write-baseline", "premain.baseline"}), 0,
                   "PASS: no violations, but the config excuses 1 crash before main()");
    EXPECT_THAT(read_file(shop / "premain.baseline"), Not(HasSubstr(R"("hazard")")));
  }
  shop.write("saved.json",
             check_with("severity: {missing-symbol: note}", {"--format", "json"}).out);
  fs::remove(shop / ".premain.yml");
  expect_outcome(gate(), 1, "would crash");
  expect_outcome(shop.premain({"check", "saved.json"}), 1, "would crash");
}

TEST_F(Crash, EveryFormatLeadsWithItAndSaysItOnce) {
  shop.app("");
  save();
  shop.app(constructor("added"));
  const std::string kit = shop.dylib("libLost.dylib", "@rpath/libLost.dylib", {{"lost.c", ""}});
  shop.executable("App.app/PlugIns/Share.appex/Share", {}, kit);
  const auto times_said = [](const std::string& text) {
    const std::string whole = flowed(text);
    return replace_all(whole, "search path", "search path!").size() - whole.size();
  };
  for (const auto& [format, start] : std::vector<std::pair<std::string, std::string>>{
           {"text", "*Share would crash before main*"},
           {"markdown", "## premain: *Share would crash before main*"},
           {"xcode", "error: Share: Crash before main(): *"},
           {"github", "::error *::Share: Crash before main(): *"}}) {
    for (const Outcome& outcome :
         {gate({"--format", format}), shop.premain({"App.app", "--format", format})}) {
      EXPECT_TRUE(matches_glob(start, outcome.out.substr(0, outcome.out.find('\n'))))
          << outcome.out;
      EXPECT_EQ(times_said(outcome.out + outcome.err), 1U) << outcome.out;
    }
  }
  const auto sarif = nlohmann::json::parse(gate({"--format", "sarif"}).out);
  EXPECT_THAT(
      sarif.at("runs").at(0).at("results").at(0).at("message").at("text").get<std::string>(),
      StartsWith("Crash before main(): "));
  const std::string junit = gate({"--format", "junit"}).out;
  EXPECT_THAT(junit.substr(junit.find("<testcase")),
              StartsWith(R"(<testcase classname="Share" name="missing-library)"));
  EXPECT_THAT(diff().out, StartsWith("Share would crash before main()"));
  EXPECT_THAT(diff("markdown").out, StartsWith("## premain: Share would crash"));
  EXPECT_THAT(shop.premain({"advise", "App.app"}).out, StartsWith("Share would crash"));
}

}  // namespace
}  // namespace premain::test
