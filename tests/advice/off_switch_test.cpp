// A setting that turns work off is found from the code that tests it.

#include "support/advice_suite.hpp"

namespace premain::test {
namespace {

using ::testing::AllOf;

constexpr const char* foundation = R"(
@interface NSObject (Settings)
- (id)infoDictionary;
- (id)objectForInfoDictionaryKey:(id)key;
- (id)objectForKeyedSubscript:(id)key;
- (BOOL)isKindOfClass:(Class)cls;
- (BOOL)boolValue;
- (BOOL)boolForKey:(id)key;
- (void)setBool:(BOOL)value forKey:(id)key;
@end
@interface NSNumber : NSObject
@end
#define INFO(key) [[NSBundle mainBundle] infoDictionary][key]
#define DEFAULTS [NSUserDefaults standardUserDefaults]
int main(void) { return 0; }
)";

class OffSwitches : public AdviceSuite, public ::testing::WithParamInterface<Toolchain> {
 protected:
  OffSwitches() { shop.toolchain = GetParam(); }

  void with_load(const std::string& body, const std::string& before = "") const {
    app(foundation + before + loading_class("Sdk", "NSObject", body));
  }
  bool is_for_a_mac() const { return shop.toolchain.platform == "macos"; }
  void set(const std::string& entry) const {
    shop.write(is_for_a_mac() ? "App.app/Contents/Info.plist" : "App.app/Info.plist", plist(entry));
  }
};

TEST_P(OffSwitches, AKeyThatIsOnByDefaultIsSetToNo) {
  for (const std::string test :
       {R"(id on = INFO(@"Tracks"); if (!on || [on boolValue]))", "if (tracks())"}) {
    SCOPED_TRACE(test);
    set("");
    with_load(test + " CONNECT;", R"(NOINLINE BOOL tracks(void) {
      id on = [[NSBundle mainBundle] objectForInfoDictionaryKey:@"Tracks"];
      return [on isKindOfClass:[NSNumber class]] ? [on boolValue] : 1; })");
    EXPECT_THAT(fix_of("heavy-event"), HasSubstr("set the Info.plist key Tracks to NO"));
    set("<key>Tracks</key><false/>");
    expect_gone("heavy-event");
    expect_gone("off-switch");
  }
}

TEST_P(OffSwitches, AKeyThatDisablesIsSetToYes) {
  with_load(R"(if (![INFO(@"NoHooks") boolValue]) )" + exchange("[UIView class]", "a", "ab"));
  EXPECT_THAT(fix_of("off-switch"), HasSubstr("NoHooks to YES"));
  set("<key>NoHooks</key><true/>");
  expect_gone("off-switch");
}

TEST_P(OffSwitches, WorkThatTheAppsPlistTurnsOnIsLikely) {
  with_load(R"(if ([INFO(@"Uploads") boolValue]) CONNECT;)");
  expect_gone("heavy-event");
  set("<key>Uploads</key><true/>");
  EXPECT_THAT(fix_of("heavy-event"), HasSubstr("Uploads to NO"));
}

TEST_P(OffSwitches, OnlyTheMainBundlesPlistIsLight) {
  with_load("[[NSBundle mainBundle] infoDictionary];");
  EXPECT_EQ(launch().events.at(0).work.value().weight, Weight::light);
  with_load(R"([[NSBundle bundleWithPath:@"/Library/Kit.bundle"] infoDictionary];)");
  EXPECT_EQ(launch().events.at(0).work.value().weight, Weight::heavy);
}

TEST_P(OffSwitches, DefaultsAndVariablesAreNamedToo) {
  with_load(R"(if (![DEFAULTS boolForKey:@"Quiet"]) CONNECT;)");
  EXPECT_THAT(fix_of("heavy-event"), HasSubstr("the user default Quiet to YES"));
  with_load(R"(if (!getenv("SDK_OFF")) CONNECT;)");
  EXPECT_THAT(advice_text(), HasSubstr("the environment variable SDK_OFF"));
  EXPECT_EQ(fix_of("heavy-event").find("SDK_OFF") != std::string::npos, is_for_a_mac());
}

TEST_P(OffSwitches, AKeyThatIsNoSwitchIsNotToBeSet) {
  for (
      const char* body :
      {R"(if (!INFO(@"ApiKey")) CONNECT;)", R"(if (![INFO(@"LSUIElement") boolValue]) CONNECT;)",
       R"(if (![INFO(@"Off") boolValue] || rand() > 7) CONNECT;)",
       R"(if (![DEFAULTS boolForKey:@"Migrated"]) { CONNECT; [DEFAULTS setBool:1 forKey:@"Migrated"]; })"}) {
    with_load(body);
    EXPECT_THAT(fix_of("heavy-event"), AllOf(Not(HasSubstr("to YES")), Not(HasSubstr("to NO"))))
        << body;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, OffSwitches,
                         ::testing::Values(Toolchain{"arm64", "ios", 16, "ld64", "-Os -fobjc-arc"},
                                           Toolchain{"arm64", "ios", 16, "ld64", "-O0 -fobjc-arc"},
                                           Toolchain{"x86_64", "macos", 13, "ld64", "-O2"}),
                         toolchain_name);

}  // namespace
}  // namespace premain::test
