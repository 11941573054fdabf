// What text says once, or not at all.

#include "core/text.hpp"
#include "support/launch_suite.hpp"
#include "support/readings.hpp"

namespace premain::test {
namespace {

using ::testing::AllOf;
using ::testing::StartsWith;

using Clutter = LaunchSuite;

TEST_F(Clutter, EachTextSaysFirstWhetherTheAppLaunches) {
  shop.app(constructor("start"));
  save();
  for (const Strings& command :
       {Strings{"App.app"}, Strings{"advise", "App.app"}, Strings{"diff", "old.json", "App.app"}})
    EXPECT_THAT(shop.premain(command).out, StartsWith("No crash found before main()\n"));
  EXPECT_THAT(gate().out, StartsWith("PASS: no violations\nNo crash found before main()."));
  EXPECT_THAT(shop.premain({"App.app", "--format", "markdown"}).out,
              StartsWith("## premain: No crash found"));
}

TEST_F(Clutter, AMissingLibraryIsSaidOnce) {
  shop.executable("App.app/App", {}, shop.framework("Kit", ""));
  for (const char* command : {"order", "check"}) {
    const std::string text = shop.premain({command, "App.app"}).out;
    EXPECT_THAT(text, HasSubstr("Library not"));
    EXPECT_THAT(text.substr(text.find("App (iOS")), Not(HasSubstr("Kit")));
    EXPECT_EQ(text.find("missing-library"), text.rfind("missing-library"));
  }
}

TEST_F(Clutter, SwiftsUnusedLibrariesShareARowAndOneOwnerHasNoTable) {
  for (const std::string name : {"libswiftCore.dylib", "libswiftUIKit.dylib", "libswiftos.dylib"})
    shop.dylib("App.app/Frameworks/" + name, "@rpath/" + name, {{"swift.m", ""}});
  shop.app(constructor("start"));
  EXPECT_THAT(shop.premain({"App.app"}).out,
              AllOf(HasSubstr("3 libswift libraries"), Not(HasSubstr("libswiftCore")),
                    Not(HasSubstr("Events by owner"))));
  EXPECT_THAT(shop.premain({"App.app", "-v"}).out, HasSubstr("libswiftCore"));
}

TEST_F(Clutter, ExplainLeadsWithWhatTheEventDoesAndEachConditionNamesItsTest) {
  shop.app(include_extras() + constructor("start", R"(
      if (class_getInstanceMethod([UIView class], @selector(x))) sleep(1);
      if ((long)&_mh_execute_header % 3 == 1) socket(2, 1, 0);)"));
  const std::string text = flowed(shop.premain({"explain", "App.app", "start"}).out);
  EXPECT_LT(text.find("What it does"), text.find("Why it runs here"));
  EXPECT_THAT(text, AllOf(HasSubstr("sleep: sleep, only if -[UIView x] exists"),
                          HasSubstr("network: socket, likely")));
}

}  // namespace
}  // namespace premain::test
