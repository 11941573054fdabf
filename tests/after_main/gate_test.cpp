// The gate and `diff` on what runs after main().

#include "support/app_suite.hpp"

namespace premain::test {
namespace {

class AfterMainGate : public AppSuite {
 protected:
  AfterMainGate() { with_body("[Store start]; [Vault start]"); }

  void with_body(const std::string& body, const std::string& more = "") const {
    const std::string kit = framework("Kit", "void start_kit(void) { READ_FILE; }");
    delegate_app("void start_kit(void); SDK(Store, READ_FILE) SDK(Vault, READ_KEYCHAIN)\n" + more,
                 body, kit);
  }

  Outcome checked() const { return gate({"--after-main"}); }
};

TEST_F(AfterMainGate, EverydayEditsAreQuiet) {
  save({"--after-main"});
  for (const std::string body :
       {"[Vault start]; [Store start]", "[Services start]", "[Store start]",
        "READ_FILE; READ_KEYCHAIN",
        "[Services start]; [UIView new]; puts(\"ready\"); pthread_mutex_lock(0)",
        "dispatch_async(&_dispatch_main_q, ^{ CONNECT; })", "if (getenv(\"DEBUG\")) CONNECT"}) {
    SCOPED_TRACE(body);
    with_body(body, "SDK(Services, [Store start]; [Vault start])");
    expect_pass(gate({"--after-main", "--strict"}));
  }
}

TEST_F(AfterMainGate, ANewStaticSdkFailsThoughTheAppHasItsEffectAlready) {
  shop.toolchain.compile_flags = "-O1";
  const std::string reads = R"((void) { fopen("a", "r"); })";
  const std::string prebuilt = shop.compile({"Sdk.m", "void sdk" + reads});
  shop.toolchain.compile_flags = "-O1 -g";
  const std::string pod = shop.compile({"Pods/Track/Track.m", "void sdk" + reads});
  delegate_app("SDK(Store, READ_FILE)", "[Store start]");
  save({"--after-main"});
  for (const std::string& object : {pod, prebuilt}) {
    delegate_app("void sdk(void); SDK(Store, READ_FILE)", "[Store start]; sdk()", object);
    expect_outcome(checked(), 1, "now has the effect file");
  }
}

TEST_F(AfterMainGate, ANewHeavyEffectFailsUntilItIsAccepted) {
  save({"--after-main"});
  with_body("[Store start]; [Uploader start]", "SDK(Uploader, CONNECT)");
  const Outcome failed = checked();
  expect_outcome(failed, 1, "+[Uploader start] (App) now has the effect network");
  expect_outcome(failed, 1, "--after-main --write-baseline");
  const auto changes = nlohmann::json::parse(
      shop.premain({"diff", "old.json", "App.app", "--after-main", "--format", "json"}).out);
  ASSERT_EQ(changes["after_main"].size(), 2U);
  EXPECT_EQ(changes["after_main"][0]["tag"], "network");
  EXPECT_EQ(changes["after_main"][1]["change"], "removed");
  const auto report = nlohmann::json::parse(gate({"--after-main", "--format", "json"}).out);
  const auto finding = report["launches"][0]["findings"].at(0);
  EXPECT_EQ(finding["rule"], "after-main-effect");
  shop.write(".premain.yml", "allow:\n" + finding["allow_entry"].get<std::string>());
  expect_pass(checked());
}

TEST_F(AfterMainGate, SoDoesAKnownKindOfWorkFromAnotherOwner) {
  save({"--after-main"});
  with_body("[Store start]; start_kit()");
  expect_outcome(checked(), 1, "start_kit (Kit) now has the effect file");
}

TEST_F(AfterMainGate, WorkThatMovesOutOfAnEventIsNotNew) {
  with_body("", constructor("early", "CONNECT;"));
  save({"--after-main"});
  with_body("CONNECT");
  expect_pass(checked());
}

TEST_F(AfterMainGate, TheConfigTurnsItOnAndTheBaselineSaysWhetherItWas) {
  save();
  with_body("CONNECT");
  expect_outcome(checked(), 0, "the baseline was written without --after-main");
  shop.write(".premain.yml", "after_main: true");
  save();
  with_body("sleep(1)");
  expect_outcome(gate(), 1, "after-main-effect");
  shop.write(".premain.yml", "after_main: false");
  expect_outcome(gate(), 0, "this check is without --after-main");
  expect_refused(check_with("after_main: sometimes"), "true or false");
}

TEST_F(AfterMainGate, StepsCountInNoBudgetOfEvents) {
  expect_pass(check_with("after_main: true\nbudgets: {events: 0, heavy_events: 0}\nforbid: file"));
}

TEST_F(AfterMainGate, ADelegateThatCannotBeToldIsNoPass) {
  save({"--after-main"});
  app("DELEGATE(AppDelegate, CONNECT) NSString* name(void);\n"
      "int main(int argc, char** argv) { return UIApplicationMain(argc, argv, nil, name()); }");
  expect_outcome(checked(), 3, "The app delegate cannot be told");
}

}  // namespace
}  // namespace premain::test
