#include "support/audit_suite.hpp"
#include "support/corpus.hpp"

namespace premain::test {
namespace {

// expected.json lists these two in the debug build alone.
TEST(Corpus, DebugAndReleaseDifferByTwoConstructors) {
  const Outcome outcome =
      run_premain({"diff", expo_xcframework("debug"), expo_xcframework("release"), "--launch",
                   "ios-arm64", "--format", "json"});
  EXPECT_THAT(changes_in(outcome), ElementsAre("removed _GLOBAL__sub_I_ExpoViewProps.cpp",
                                               "removed _GLOBAL__sub_I_ExpoViewShadowNode.cpp"));
  EXPECT_THAT(nlohmann::json::parse(outcome.out).at("libraries"), IsEmpty());
}

TEST(Corpus, OneArchitecturePassesTheBaselineOfAnother) {
  const Scratch scratch;
  expect_pass(scratch.premain({"check", detox_framework(), "--write-baseline", "arm64.baseline"}));
  expect_pass(scratch.premain(
      {"check", detox_framework(), "--arch", "x86_64", "--baseline", "arm64.baseline"}));
}

}  // namespace
}  // namespace premain::test
