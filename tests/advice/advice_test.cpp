#include "advice/advice.hpp"

#include "support/advice_suite.hpp"
#include "support/corpus.hpp"
#include "support/readings.hpp"

namespace premain::test {
namespace {

using ::testing::AllOf;

class Advise : public CodeSuite {
 protected:
  Document advice_for(const std::string& text, const std::string& flags = "") {
    shop.app({{"App.mm", include_extras() + text}}, flags);
    return advice_in(shop.premain({"advise", "App.app", "--format", "json"}));
  }

  /// `before` is advised as `kind` with `word` in its fix, and `after` has no event left.
  void expect_fix(const std::string& before, const std::string& kind, const std::string& word,
                  const std::string& after) {
    // Two files, since a file's globals share one event.
    const auto build = [&](const std::string& text) {
      shop.toolchain.compile_flags = GetParam().compile_flags + " -x objective-c++ -std=c++20";
      std::vector<Source> sources;
      for (const std::string name : {"One", "Two"})
        sources.push_back({name + ".mm", include_extras() +
                                             fmt::format(fmt::runtime(text), fmt::arg("T", name))});
      return shop.app(sources);
    };
    build(before);
    const Document items = advice_in(shop.premain({"advise", "App.app", "--format", "json"}));
    ASSERT_THAT(column(items, "kind"), ElementsAre(kind)) << items;
    EXPECT_EQ(items[0].at("events").size(), 2U);
    EXPECT_THAT(items[0].at("fix").get<std::string>(), HasSubstr(word));
    EXPECT_THAT(first_launch(build(after)).events, IsEmpty());
    expect_pass(shop.premain({"check", "App.app", "--strict"}));
  }
};

TEST_P(Advise, NoDestroyRemovesAnEventThatOnlyRegistersADestructor) {
  const std::string type = "struct {T} {{ NOINLINE ~{T}() {{ puts(\"\"); }} int held = 0; }};\n";
  expect_fix(type + "{T} a{T};", "exit-time-destructor", "[[clang::no_destroy]]",
             type + "[[clang::no_destroy]] {T} a{T};");
}

TEST_P(Advise, ConstinitRemovesAnEventThatOnlyStoresConstants) {
  // The optimiser would run a constructor that is not weak by itself.
  expect_fix(
      "struct {T} {{ __attribute__((weak)) {T}(int n); int size; }}; {T}::{T}(int n) : size(n) "
      "{{}} {T} a{T}(4);",
      "constant-global", "constinit",
      "struct {T} {{ constexpr {T}(int n) : size(n) {{}} int size; }}; constinit {T} a{T}(4);");
}

TEST_P(Advise, AFunctionLocalStaticRemovesAnEventThatAllocates) {
  const std::string type = "struct {T} {{ {T}() : bytes(malloc(9)) {{}} void* bytes; }};\n";
  expect_fix(type + "{T} a{T};", "allocating-global", "function-local static",
             type + "{T}& a{T}() {{ static {T} one; return one; }}");
}

TEST_P(Advise, InlineVariablesAreNotTakenForARegistry) {
  const std::string type = "struct {T} {{ {T}() : bytes(malloc(9)) {{}} void* bytes; }};\n";
  expect_fix(type + "inline {T} a{T};", "inline-variables", "function-local static",
             type + "inline {T}& a{T}() {{ static {T} one; return one; }}");
}

TEST_P(Advise, DeletingAnEmptyLoadRemovesIt) {
  const std::string start = "@interface {T} : NSObject\n@end\n@implementation {T}\n";
  expect_fix(start + "+ (void)load {{}}\n@end\n", "empty-load", "delete", start + "@end\n");
}

TEST_P(Advise, InitializeRemovesALoadThatDoesLightWork) {
  const std::string start = "@interface {T} : NSObject\n@end\n@implementation {T}\n";
  const std::string body = " {{ [NSObject new]; }}\n@end\n";
  expect_fix(start + "+ (void)load" + body, "light-events", "+initialize",
             start + "+ (void)initialize" + body);
}

TEST_P(Advise, CertainWorkRanksAboveConditionalAndCostlierAboveCheaper) {
  const Document items = advice_for(
      "int flag;\n" + loading_class("Flag", "NSObject", "flag = 1;") +
      loading_class("Maybe", "NSObject", "if (!getenv(\"A\")) objc_getClassList(0, 0);") +
      loading_class("File", "NSObject", R"(fopen("a", "r");)") +
      loading_class("Scan", "NSObject", "objc_getClassList(0, 0);"));
  EXPECT_THAT(
      column(items, "title"),
      ElementsAre("#4 +[Scan load] scans every class", "#3 +[File load] uses the file system",
                  "#2 +[Maybe load] may scan every class", "1 other event is trivial"));
  EXPECT_THAT(column(items, "evidence").at(2),
              AllOf(HasSubstr("objc_getClassList"), HasSubstr("only if getenv")));
}

TEST_P(Advise, EventsThatMakeTheSameCallAreOneItem) {
  std::string text =
      "extern \"C\" { Class modules[9]; int count; NOINLINE void Enrol(Class c) { modules[count++] "
      "= c; } }\n";
  for (const char* name : {"Camera", "Maps", "Video", "Audio"})
    text += loading_class(name, "NSObject", "Enrol(self);");
  const Document items = advice_for(text + loading_class("Other", "NSObject", "puts(\"\");"));
  EXPECT_THAT(column(items, "title"),
              ElementsAre("4 +loads only call puts and Enrol", "1 other event is trivial"));
  EXPECT_THAT(column(items, "fix").front(), HasSubstr("one table"));
  shop.app(a_class("Camera", "") + R"(const char* modules[] = {"Camera"};)");
  expect_pass(shop.premain({"check", "App.app", "--strict"}));
  EXPECT_THAT(first_launch(shop / "App.app").events, IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Each, Advise,
                         ::testing::Values(Toolchain{"arm64", "ios", 16, "ld64", "-O0"},
                                           Toolchain{"x86_64", "macos", 13, "ld64", "-Os"}),
                         toolchain_name);

Event event_with(std::string name, Weight weight, std::optional<Measured> measured) {
  return {.name = std::move(name),
          .effects = std::vector<Effect>(),
          .work = Work{weight},
          .measured = std::move(measured)};
}

TEST(Ranking, MeasuredTimeLeadsAndAShortOneLowersAnEvent) {
  Report report;
  report.launches.push_back(
      {.events = {event_with("quick", Weight::heavy, Measured{3000}),
                  event_with("untimed", Weight::heavy, {}),
                  event_with("slow", Weight::trivial, Measured{2'000'000}),
                  event_with("slowest", Weight::light, Measured{9'000'000})}});
  Strings order;
  for (const advice::Advice& item : advice::advise(report))
    order.push_back(item.events.at(0)->name.value());
  EXPECT_THAT(order, ElementsAre("slowest", "slow", "untimed", "quick"));
}

TEST(Ranking, ALaunchThatAbortsOrWasNotReadSaysSoInEveryFormat) {
  const Workshop shop;
  const std::string kit = shop.framework("Kit", "void kit(void) {}");
  shop.app(constructor("start", "sleep(1);"), kit);
  shop.sh("rm " + kit);
  for (const char* format : {"text", "json", "markdown"}) {
    const Outcome outcome = shop.premain({"advise", "App.app", "--no-calls", "--format", format});
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(outcome.out,
                AllOf(HasSubstr("would crash before main()"), HasSubstr("cannot be ranked")))
        << format;
  }
}

TEST(Corpus, AdviceOnTheSdkAppLeadsWithItsHeavyEventsAndFitsAScreen) {
  const Scratch scratch;
  scratch.sh(fmt::format("python3 {} {} .", quote(source("scripts/lib/link_sdk_app.py").string()),
                         quote(fs::absolute(vendor("", "")).string())));
  const Report report = analyze(scratch / "Shop.app");
  const std::vector<advice::Advice> items = advice::advise(report);
  Strings first_five;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i < 5) first_five.push_back(items[i].title);
    if (items[i].events.size() == 1) {
      EXPECT_NE(items[i].events[0]->work.value().weight, Weight::trivial) << items[i].title;
    }
  }
  EXPECT_THAT(first_five, Contains(HasSubstr("+[Dynatrace load]")));
  const std::string text =
      run_premain({"advise", scratch.write("saved.json", to_json(report))}).out;
  EXPECT_LE(std::ranges::count(text, '\n'), 50) << text;
}

}  // namespace
}  // namespace premain::test
