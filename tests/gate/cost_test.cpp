// The gate fails what makes a launch cost more, and passes what a rebuild changes.

#include "core/text.hpp"
#include "support/audit_suite.hpp"
#include "support/readings.hpp"

namespace premain::test {
namespace {

using Cost = AuditSuite;

/// Constructors with these symbols, which differ only by name.
std::string constructors_named(const Strings& symbols) {
  std::string text;
  for (std::size_t i = 0; i < symbols.size(); ++i)
    text += fmt::format(
        "__attribute__((constructor)) void start{0}(void) __asm__(\"{1}\"); void start{0}(void) "
        "{{ puts(\"\"); }}\n",
        i, symbols[i]);
  return text;
}

TEST_F(Cost, ARebuildThatChangesACompilersHashesPasses) {
  const std::string old_hash = "0123456789abcdef";
  const std::string new_hash = "fedcba9876543210";
  const auto build = [&](const std::string& hash, const std::string& crate, int number) {
    shop.app(constructors_named({"__ZN4shop8register4ctor17h" + hash + "E",
                                 fmt::format("__RNvCs{}_4shop5start", crate),
                                 fmt::format("__ZN3$_{}8__invokeEv", number)}));
  };
  build(old_hash, "1a2B3c", 1);
  save();
  // As a release that kept the hash wrote it.
  shop.write("hashed.baseline",
             replace_all(read_file(shop / "premain.baseline"), "::ctor", "::ctor::h" + old_hash));
  build(new_hash, "9zY8x7w", 7);
  EXPECT_THAT(changes(), IsEmpty());
  for (const char* baseline : {"premain.baseline", "hashed.baseline"}) {
    const Outcome outcome = check({"--baseline", baseline, "--strict"});
    expect_pass(outcome);
    EXPECT_THAT(outcome.out, Not(HasSubstr("-event")));
  }
  expect_pass(check_with("require:\n  - \"shop::register::ctor::h" + old_hash + "\"\n"));
}

TEST_F(Cost, ANewLibraryFails) {
  shop.app("");
  save();
  shop.app("", shop.framework("Kit", ""));
  expect_outcome(gate(), 1, "error new-library Kit is a new library");
  shop.write(".premain.yml", "severity:\n  new-library: note\n");
  expect_pass(gate());
}

TEST_F(Cost, AnImageThatGrowsFarIsAWarning) {
  const auto build = [&](int classes, int conformances) {
    std::string text = fmt::format(
        "__attribute__((used, section(\"__TEXT,__swift5_proto\"))) const int table[{}] = {{0}};\n",
        conformances);
    for (int i = 0; i < classes; ++i) text += a_class(fmt::format("C{}", i), "");
    shop.app(text);
  };
  build(100, 100);
  save();
  build(250, 400);
  expect_pass(gate({"--strict"}));
  build(2500, 100);
  expect_outcome(gate(), 0, "warning heavier-image App costs far more to load");
  expect_outcome(gate({"--strict"}), 1, "fixups (was");
  build(100, 3000);
  expect_outcome(gate({"--strict"}), 1, "3000 Swift conformances (was 100)");
}

TEST_F(Cost, AnUnlikelyEffectThatIsNowCertainFails) {
  const auto build = [&](const std::string& body) {
    shop.app(include_extras() + constructor("start", body));
  };
  build(R"(if (getenv("DEBUG_SERVER")) socket(2, 1, 0);)");
  save();
  build(R"(if (getenv("OTHER")) socket(2, 1, 0);)");
  expect_pass(gate());
  build("socket(2, 1, 0);");
  expect_outcome(gate(), 1, "new-effect #1 start (App) now has the effect network at every launch");
  expect_outcome(diff(), 0, "now always has network");
}

TEST_F(Cost, ADeferredEffectThatIsNowWaitedForFails) {
  const auto build = [&](const std::string& dispatch) {
    shop.app(include_extras() +
             constructor("start",
                         dispatch + R"((dispatch_queue_create("q", 0), ^{ socket(2, 1, 0); });)"));
  };
  build("dispatch_async");
  save();
  build("dispatch_sync");
  expect_outcome(gate(), 1, "now has the effect network");
}

TEST_F(Cost, AOnceBlockThatPassesToTheNextEventIsNoChange) {
  const std::string shared =
      include_extras() + "NOINLINE void set_up(void) { " + once("socket(2, 1, 0);") + " }\n";
  const std::string second = constructor("second", "set_up();");
  shop.app(shared + constructor("first", "if (rand() > 7) set_up();") + second);
  save();
  shop.app(shared + second);
  expect_pass(gate({"--strict"}));
}

TEST_F(Cost, AnSdksNewEventsAreOneViolationEachWhateverItsSlices) {
  const auto build = [&](const std::string& text) {
    for (const auto& [slice, platform] :
         {std::pair("ios-arm64", "ios"), std::pair("ios-arm64-simulator", "ios-simulator")}) {
      shop.toolchain.platform = platform;
      shop.link(fmt::format("Kit.xcframework/{}/Kit.framework/Kit", slice), {{"kit.m", text}},
                "-dylib");
    }
  };
  build("");
  expect_pass(shop.premain({"check", "Kit.xcframework", "--write-baseline", "b"}));
  build(constructor("one") + constructor("two"));
  expect_outcome(shop.premain({"check", "Kit.xcframework", "--baseline", "b"}), 1,
                 "FAIL: 2 violations");
}

TEST_F(Cost, ADiffCountsAFrameworkOnceThoughAnExtensionSharesIt) {
  const auto build = [&](const std::string& text) {
    const std::string kit = shop.framework("Kit", text);
    shop.app("", kit);
    shop.executable("App.app/PlugIns/Widget.appex/Widget", {},
                    kit + " -rpath @executable_path/../../Frameworks");
  };
  build("");
  save();
  build(loading_class("New"));
  expect_outcome(diff(), 0, "1 event added");
  expect_outcome(diff(), 0, "changed Kit 1 0 0");
}

TEST_F(Cost, ADiffSaysNothingIsLostFromCodeThatWasNotFollowed) {
  shop.app(loading_class("Hooks", "NSObject", exchange("self", "a", "b")));
  save();
  shop.app(include_extras() +
           loading_class("Hooks", "NSObject",
                         R"(((void (*)(void))dlsym(RTLD_DEFAULT, getenv("F")))();)"));
  EXPECT_THAT(diff().out, Not(HasSubstr("loses")));
  shop.app(loading_class("Hooks"));
  EXPECT_THAT(diff().out, HasSubstr("loses"));
}

}  // namespace
}  // namespace premain::test
