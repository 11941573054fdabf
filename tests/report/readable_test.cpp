// What a user reads of real builds: swizzles, stripped names, slices and comments.

#include "core/text.hpp"
#include "support/audit_suite.hpp"
#include "support/corpus.hpp"

namespace premain::test {
namespace {

using ::testing::AllOf;
using Readable = AuditSuite;

std::size_t widest_line(const std::string& text) {
  std::size_t widest = 0;
  for (const std::string_view line : split(text, '\n')) widest = std::max(widest, line.size());
  return widest;
}

TEST_F(Readable, AnExchangeIsOneSwizzleUnderTheMethodThatItHooks) {
  // The hook has the shorter name, and comes first.
  shop.app("@implementation UIViewController (Hook)\n- (void)mine {}\n+ (void)load {" +
           exchange("self", "mine", "viewDidLoad") + "}\n@end\n");
  EXPECT_THAT(
      shop.premain({"App.app"}).out,
      AllOf(HasSubstr("swizzles -[UIViewController viewDidLoad]\n"), Not(HasSubstr("mine"))));
  EXPECT_THAT(
      shop.premain({"App.app", "-v"}).out,
      HasSubstr("swizzles -[UIViewController viewDidLoad] with -[UIViewController mine]\n"));
}

TEST_F(Readable, AddingOrElseExchangingHooksTheMethodForCertain) {
  shop.app(R"(@implementation UIViewController (Hook)
    - (void)mine {}
    + (void)load {
      Method old = class_getInstanceMethod(self, @selector(viewDidLoad));
      Method hook = class_getInstanceMethod(self, @selector(mine));
      if (class_addMethod(self, @selector(viewDidLoad), method_getImplementation(hook), "v@:"))
        class_replaceMethod(self, @selector(mine), method_getImplementation(old), "v@:");
      else
        method_exchangeImplementations(old, hook);
    }
    @end)");
  EXPECT_THAT(shop.premain({"App.app"}).out,
              HasSubstr(" swizzles -[UIViewController viewDidLoad]\n"));
}

TEST_F(Readable, AStrippedBuildTellsTheVersionsOfAMethodApart) {
  const std::string category =
      "@implementation Person ({0})\n- (void)greet {{ puts(\"{0}\"); }}\n@end\n";
  shop.app(a_class("Person", "") + fmt::format(fmt::runtime(category), "One") +
               fmt::format(fmt::runtime(category), "Two") +
               constructor("start", "puts(\"hello\");"),
           "-x");
  const std::string text = flowed(shop.premain({"App.app"}).out);
  EXPECT_THAT(
      text, AllOf(HasSubstr("-[Person greet] (App) is defined 2 times"),
                  ::testing::ContainsRegex("The one at 0x[0-9a-f]+ in App wins over the one at 0x"),
                  HasSubstr("\"hello\""), HasSubstr("Pass this build's dSYM with --dsym")));
}

TEST_F(Readable, TheWidthIsTheTerminalsOrColumns) {
  const std::string command = "premain " + quote(demo_app().string());
  EXPECT_GT(widest_line(shop.sh("env -u COLUMNS " + command)), 72U);
  EXPECT_LE(widest_line(shop.sh("COLUMNS=60 " + command)), 60U);
  shop.write("terminal.py", R"(import fcntl, os, pty, struct, subprocess, sys, termios
reader, writer = pty.openpty()
fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("4H", 24, 72, 0, 0))
os.environ.pop("COLUMNS", None)
subprocess.Popen([*sys.argv[1:], "--color", "never"], stdout=writer)
seen = b""
while b"Events by owner" not in seen:
    seen += os.read(reader, 4096)
print(max(map(len, seen.splitlines())))
)");
  EXPECT_THAT(std::stoi(shop.sh("python3 terminal.py " + command)),
              AllOf(::testing::Gt(60), ::testing::Le(72)));
}

class Slices : public AuditSuite {
 protected:
  void build(const std::string& folder, const std::string& shared) {
    for (const auto& [slice, platform] :
         {std::pair("ios-arm64", "ios"), std::pair("ios-arm64-simulator", "ios-simulator")}) {
      shop.toolchain.platform = platform;
      const std::string own = shop.toolchain.platform == "ios" ? "" : loading_class("Mock");
      shop.link(fmt::format("{}/Kit.xcframework/{}/Kit.framework/Kit", folder, slice),
                {{"kit.m", shared + own}}, "-dylib");
    }
  }
};

TEST_F(Slices, TheDeviceSliceIsShownAndThenOnlyHowTheOthersDiffer) {
  build("old", loading_class("Shared"));
  const std::string text = shop.premain({"old/Kit.xcframework"}).out;
  EXPECT_THAT(text,
              ::testing::StartsWith("No crash found before main()\n\nKit (ios-arm64), arm64"));
  EXPECT_EQ(text.find("+[Shared load]"), text.rfind("+[Shared load]"));
  EXPECT_THAT(flowed(text),
              HasSubstr("Kit (ios-arm64-simulator), arm64: 2 events also has +[Mock load]"));
}

TEST_F(Slices, ADiffDoesNotAddSlicesTogether) {
  build("old", loading_class("Shared"));
  build("new", loading_class("Shared") + constructor("start", "sleep(1);"));
  const Strings command{"diff", "old/Kit.xcframework", "new/Kit.xcframework", "--format"};
  for (const char* format : {"text", "markdown", "html"}) {
    Strings arguments = command;
    arguments.emplace_back(format);
    EXPECT_THAT(shop.premain(arguments).out,
                AllOf(HasSubstr("1 event added"), Not(HasSubstr("2 events added"))));
  }
  Strings arguments = command;
  arguments.emplace_back("json");
  const auto document = nlohmann::json::parse(shop.premain(arguments).out);
  EXPECT_EQ(document.at("changes").size(), 2U);
  EXPECT_EQ(document.at("owners").at(0).at("added"), 1);
}

TEST_F(Readable, ACommentLeadsWithTheChangeItsCostAndHowToAcceptIt) {
  shop.app("");
  save();
  shop.app(constructor("start", "sleep(1);"));
  for (const std::string& text : {gate({"--format", "markdown"}).out, diff("markdown").out}) {
    const std::size_t change = text.find("`start`");
    const std::size_t cost = text.find("heavy: sleep");
    const std::size_t accept = text.find("--write-baseline premain.baseline");
    EXPECT_TRUE(change < cost && cost < accept && accept < text.find("By owner")) << text;
  }
}

TEST(Corpus, TextFitsTheScreenOnVendorsBinaries) {
  const Scratch scratch;
  const fs::path sentry =
      vendor("sentry-cordova@1.7.3", "src/ios/Carthage/Build/Sentry.xcframework");
  const fs::path node = vendor("nodejs-mobile-react-native@18.20.4", "ios/NodeMobile.xcframework");
  for (const fs::path& input : {sentry, node, detox_framework()}) {
    const std::string saved = scratch.write("saved.json", to_json(analyze(input)));
    const std::string text = run_premain({saved}).out;
    EXPECT_LE(widest_line(text), 120U) << text;
    EXPECT_LE(std::ranges::count(text, '\n'), input == detox_framework() ? 180 : 100) << text;
    EXPECT_THAT(text, AllOf(HasSubstr("before main()"), Not(HasSubstr("x _*")),
                            Not(HasSubstr("deferred"))));
    EXPECT_LE(widest_line(run_premain({saved, "-v"}).out), 120U);
    EXPECT_LE(widest_line(run_premain({"advise", saved}).out), 120U);
  }
  const std::string explained = run_premain({"explain", sentry, "+[SentryProfiler load]"}).out;
  EXPECT_LE(std::ranges::count(explained, '\n'), 80) << explained;
  EXPECT_LE(widest_line(explained), 120U);
  EXPECT_THAT(explained, AllOf(HasSubstr("pthread_create"), HasSubstr("only if access"),
                               HasSubstr("-v shows")));
}

}  // namespace
}  // namespace premain::test
