// A fix is offered only where its conditions were seen, and only to one who can apply it.

#include "support/advice_suite.hpp"
#include "support/readings.hpp"

namespace premain::test {
namespace {

using ::testing::AllOf;
using ::testing::StartsWith;

using SafeAdvice = AdviceSuite;

constexpr const char* reads_a_file = R"(fopen("a", "r");)";

TEST_F(SafeAdvice, InitializeIsNeverForACategoryNorForAClassThatAnnouncesItself) {
  shop.app(loading_category("UIViewController", "Logs", reads_a_file));
  EXPECT_THAT(fix_of("heavy-event"), AllOf(HasSubstr("first use"), Not(HasSubstr("+initialize"))));
  shop.app("Class all[9]; int count; NOINLINE void keep(Class c) { all[count++] = c; }\n" +
           loading_class("Camera", "NSObject", std::string("keep(self);") + reads_a_file));
  EXPECT_THAT(fix_of("heavy-event"), Not(HasSubstr("+initialize")));
  shop.app(loading_class("Store", "NSObject", reads_a_file));
  EXPECT_THAT(fix_of("heavy-event"), HasSubstr("+initialize"));
  shop.app(a_class("Store", fmt::format("+ (void)initialize {{ if (self == [Store class]) {} }}",
                                        reads_a_file)));
  expect_gone("heavy-event");
}

TEST_F(SafeAdvice, ASwizzleCanMoveToAStartMethod) {
  const std::string swap = exchange("self", "viewDidLoad", "mine");
  shop.app(loading_category("UIViewController", "Logs", swap));
  EXPECT_THAT(fix_of("light-events"), HasSubstr("start method"));
  shop.app("@implementation UIViewController (Logs)\n+ (void)start { " + swap + " }\n@end\n");
  expect_gone("light-events");
}

TEST_F(SafeAdvice, AFunctionLocalStaticIsOnlyForCxxGlobalsThatRegisterNothing) {
  shop.app({{"c.m",
             include_extras() + "void* buffer;\n" + constructor("start", "buffer = malloc(9);")}});
  EXPECT_EQ(fix_of("light-events"), "");
  shop.app({{"a.mm", include_extras() + R"(void* all[9]; int count;
      struct Plugin { NOINLINE Plugin() : name(malloc(9)) { all[count++] = this; } void* name; };
      Plugin camera;)"}});
  EXPECT_EQ(fix_of("light-events"), "");
}

TEST_F(SafeAdvice, TheHookForMergeableLibrariesIsLeftAlone) {
  app("void objc_setHook_getImageName(void*, void*); static void* next;\n"
      "static int hook(void) { return 0; } int main(void) { return 0; }\n" +
      constructor("install", "objc_setHook_getImageName(hook, &next);"));
  EXPECT_EQ(fix_of("merged-libraries-hook"), "");
}

TEST_F(SafeAdvice, SourceChangesAreForTheReadersOwnCode) {
  shop.toolchain.compile_flags = "-O1 -g";
  shop.app({{"Sources/Own.m", loading_class("Own", "NSObject", reads_a_file)}});
  EXPECT_THAT(fix_of("heavy-event"), StartsWith("Do the file work"));
  shop.app({{"Pods/Track/Track.m", loading_class("Track", "NSObject", reads_a_file)}});
  EXPECT_THAT(fix_of("heavy-event"), AllOf(HasSubstr("Drop Track"), Not(HasSubstr("+initialize"))));

  shop.toolchain.compile_flags = "-O1";
  const std::string prebuilt =
      shop.compile({"Sdk.m", loading_class("Sdk", "NSObject", reads_a_file)});
  shop.app("", prebuilt);
  EXPECT_THAT(fix_of("heavy-event"), StartsWith("If it is your code"));
  shop.toolchain.compile_flags = "-O1 -g";
  shop.app("void own(void) {}", prebuilt);
  EXPECT_THAT(fix_of("heavy-event"), StartsWith("This is a vendor's code"));
  shop.app("");
  expect_gone("heavy-event");
}

TEST_F(SafeAdvice, WorkThatNoOrdinaryLaunchDoesIsNotHeavy) {
  shop.app(include_extras() +
           loading_class("Log", "NSObject", R"(if (getenv("DEBUG")) socket(2, 1, 0);)"));
  EXPECT_THAT(column(advice(), "weight"), Not(Contains("heavy")));
  EXPECT_THAT(shop.premain({"App.app"}).out,
              AllOf(HasSubstr("no event is heavy"), Not(HasSubstr("network"))));
}

TEST_F(SafeAdvice, ASharedOnceBlockCountsOnce) {
  const std::string sometimes = "if (rand() > 7) set_up();";
  const std::string set_up =
      include_extras() + "NOINLINE void set_up(void) { " + once(reads_a_file) + " }\n";
  shop.app(set_up + loading_class("A", "NSObject", sometimes) +
           loading_class("B", "NSObject", sometimes) + loading_class("C", "NSObject", "set_up();"));
  EXPECT_THAT(item("heavy-event").at("title").get<std::string>(), HasSubstr("+[A load]"));
  shop.app(set_up + loading_class("A", "NSObject", R"(if (getenv("DEBUG")) set_up();)") +
           loading_class("B", "NSObject", "set_up();"));
  EXPECT_THAT(item("heavy-event").at("title").get<std::string>(), HasSubstr("+[B load]"));
}

TEST_F(SafeAdvice, EvidenceClaimsNoUpperBoundAndNamesTheAppsOwnFunctions) {
  shop.app({{"a.mm", include_extras() + R"(
      namespace std { NOINLINE void destroy() { puts(""); } }
      NOINLINE void fill_tables() { for (int i = 0; i < 900; ++i) puts("row"); }
      __attribute__((constructor)) void start() { fill_tables(); std::destroy(); })"}});
  EXPECT_THAT(item("heavy-event").at("evidence").get<std::string>(),
              AllOf(StartsWith("Calls fill_tables."), HasSubstr("loops may add more"),
                    Not(HasSubstr("Up to"))));
  EXPECT_EQ(fix_of("heavy-event"), "");
}

TEST_F(SafeAdvice, ADebugBuildsDylibIsTheApp) {
  const std::string code = shop.dylib("App.app/App.debug.dylib", "@rpath/App.debug.dylib",
                                      {{"a.m", a_class("Home", "")}});
  shop.dylib("App.app/__preview.dylib", "@rpath/__preview.dylib", {{"b.m", ""}});
  shop.app("", code + " -rpath @executable_path");
  EXPECT_THAT(advice(), IsEmpty());
  EXPECT_THAT(advice_text(), HasSubstr("no measure of a launch"));
  EXPECT_THAT(flowed(shop.premain({"App.app"}).out),
              AllOf(HasSubstr("no measure of a launch"), Not(HasSubstr("__preview"))));
}

TEST_F(SafeAdvice, BindOpcodesGetTheDeploymentTargetThatEndsThem) {
  shop.toolchain.version = 12;
  shop.app(a_class("Home", ""));
  EXPECT_THAT(fix_of("chained-fixups"), HasSubstr("iOS 13.4"));
  shop.toolchain.version = 16;
  shop.app(a_class("Home", ""));
  expect_gone("chained-fixups");
}

TEST_F(SafeAdvice, AMacAppHearsOnlyOfMacOS) {
  shop.toolchain = {.platform = "macos", .version = 11};
  mac_app("void kit(void); void use(void) { kit(); }",
          mac_library("libKit.dylib", "void kit(void) {}"));
  EXPECT_THAT(fix_of("chained-fixups"), HasSubstr("macOS 12"));
  EXPECT_THAT(advice_text() + flowed(shop.premain({"App.app"}).out),
              AllOf(Not(HasSubstr("iOS")), Not(HasSubstr("simulator"))));
}

TEST_F(SafeAdvice, TheToolchainsShimsGoWithTheirSettings) {
  const std::string shim = include_extras() + constructor("installGetClassHook_untrusted",
                                                          "objc_setHook_getClass(0, 0);");
  shop.app(shim + constructor("__llvm_profile_initialize", reads_a_file));
  EXPECT_EQ(fix_of("back-deployment"), "Raise the deployment target of App to iOS 13.0 or later.");
  EXPECT_THAT(fix_of("instrumentation"), HasSubstr("CLANG_COVERAGE_MAPPING=NO"));
}

}  // namespace
}  // namespace premain::test
