// The verdict on events that have more code than is read.

#include "core/limits.hpp"
#include "support/audit_suite.hpp"

namespace premain::test {
namespace {

using Bounds = AuditSuite;

const char* const networking = "[NSURLSession sharedSession];";

// More instructions in a row than one event may read.
std::string long_function() {
  return fmt::format(
      "NOINLINE void grind(const char* name) {{ puts(name); __asm volatile(\".rept "
      "{}\\nnop\\n.endr\"); }}\n",
      limits::steps_per_event + 1000);
}

std::string long_load(const std::string& name, const std::string& before,
                      const std::string& after) {
  return loading_class(name, "NSObject", before + "grind(\"" + name + "\");" + after);
}

TEST_F(Bounds, NoEventUsesUpAnothersBudget) {
  std::string text = long_function();
  for (int i = 0; i < 110; ++i)
    text += loading_class(fmt::format("Long{}", i), "NSObject", "grind((const char*)self);");
  shop.app(text + constructor("upload", networking));
  expect_outcome(check_with("forbid: [network]"), 1,
                 "upload (App) has the forbidden effect network");
}

TEST_F(Bounds, OnceEightOfAnImagesEventsHaveReachedOneTheRestGetATenth) {
  const std::string half =
      fmt::format(R"(__asm volatile(".rept {}\nnop\n.endr");)", limits::steps_per_event / 2);
  std::string text = long_function();
  const auto last_reaches_the_bound = [&] {
    const Launch launch = first_launch(shop.app(text + constructor("last", half)));
    return launch.events.back().reading->bound_reached;
  };
  for (int i = 0; i < 7; ++i) text += long_load(fmt::format("Long{}", i), "", "");
  EXPECT_FALSE(last_reaches_the_bound());
  text += long_load("Eighth", "", "");
  EXPECT_TRUE(last_reaches_the_bound());
}

TEST_F(Bounds, AnUnlikelyEffectOnlyWarnsIfTheBaselineWasReadInPart) {
  const auto build = [&](const std::string& first) {
    shop.app(long_function() + long_load("Sdk", first, ""));
  };
  build("");
  save();
  build(std::string(R"(if (getenv("DEBUG")) )") + networking);
  expect_outcome(gate(), 0, "warning new-effect");
  build(networking);
  expect_outcome(gate(), 1, "error new-effect");
}

TEST_F(Bounds, CodeThatOneEventCouldNotFinishIsReadForTheNext) {
  const std::string half =
      fmt::format(R"(__asm volatile(".rept {}\nnop\n.endr");)", limits::steps_per_event * 9 / 10);
  const Launch launch = first_launch(
      shop.app("NOINLINE void shared(void) {" + half + "sleep(1); puts(\"\"); }\n" +
               constructor("first", half + "shared();") + constructor("second", "shared();")));
  EXPECT_TRUE(launch.events.at(0).reading->bound_reached);
  EXPECT_FALSE(launch.events.at(1).reading->bound_reached);
  EXPECT_THAT(tags(launch.events.at(1)), ElementsAre("sleep"));
}

TEST_F(Bounds, AVerdictThatDependsOnWhatWasNotReadSaysSo) {
  shop.app(long_function() + long_load("Sdk", "", "") + loading_class("Small"));
  EXPECT_THAT(check().out, Not(HasSubstr("partly-read")));
  expect_outcome(check_with("forbid: [network]"), 0, "warning partly-read #1 +[Sdk load]");
  expect_outcome(check({"--strict"}), 1, "FAIL: 1 violation");
  expect_pass(check_with(
      "forbid: [network]\nallow: {rule: partly-read, event: '+[Sdk load]', reason: Audited.}",
      {"--strict"}));
}

TEST_F(Bounds, ANewEffectInUnreadCodeIsAWarningAndHidesNoLaterOne) {
  shop.app(long_function() + long_load("Sdk", "", ""));
  save();
  const std::string unread =
      "NOINLINE void rest(void) { puts(\"\"); sleep(1); puts(\"\"); }\n" + long_function();
  const std::string spend = R"(grind(""); grind(""); )";
  shop.app(unread + long_load("Sdk", spend, "rest();"));
  expect_outcome(gate(), 0, "now has the effect sleep (in unread code)");
  expect_outcome(gate({"--strict"}), 1, "FAIL: 1 violation");
  save();
  expect_outcome(gate({"--strict"}), 0, "PASS");
  shop.app(unread + long_load("Sdk", R"(if (puts("")) sleep(1);)" + spend, "rest();"));
  expect_outcome(gate(), 0, "It may have been there before");
  shop.app(unread + long_load("Sdk", "sleep(1);" + spend, "rest();"));
  expect_outcome(gate(), 1, "now has the effect sleep.");
  shop.app(unread + long_load("Sdk", spend, "rest();"));
  expect_outcome(check_with("forbid: [sleep]"), 1, "forbidden effect sleep");
}

TEST_F(Bounds, AnSdkThatAlwaysReachesTheBoundPassesItsBaseline) {
  shop.app(long_function() + long_load("Sdk", "", "") + loading_class("Small"));
  save();
  expect_outcome(gate({"--strict"}), 0, "note partly-read In the baseline");
  shop.app(long_function() + long_load("Sdk", "", "") + long_load("Small", "", ""));
  expect_outcome(gate({"--strict"}), 1, "error partly-read #2 +[Small load]");
}

TEST_F(Bounds, EffectsThatWereSeenCountAndThoseNotSeenAreNotGone) {
  shop.app(long_function() + long_load("Sdk", "", ""));
  save();
  shop.app(long_function() + long_load("Sdk", networking, ""));
  expect_outcome(gate(), 1, "now has the effect network");
  EXPECT_THAT(changes(), ElementsAre("effects +[Sdk load]"));
  save();
  shop.app(long_function() + long_load("Sdk", "", ""));
  EXPECT_THAT(changes(), IsEmpty());
  expect_outcome(diff(), 0, "too much code to read in full");
}

}  // namespace
}  // namespace premain::test
