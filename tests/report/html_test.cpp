// What the page shows.

#include "core/text.hpp"
#include "support/browser_suite.hpp"
#include "support/sample_report.hpp"

namespace premain::test {
namespace {

using ::testing::AllOf;

TEST_F(Browser, TheStepsAfterMainOpenToTheirCalls) {
  delegate_app("SDK(Vault, READ_KEYCHAIN)", "[Vault start]");
  EXPECT_THAT(browse({"App.app", "--after-main"},
                     {"click:#after-main summary", text_of("#after-main"), text_of("#advice")}),
              ElementsAre(AllOf(HasSubstr("The app delegate is AppDelegate"),
                                HasSubstr("+[Vault start] App heavy keychain"),
                                HasSubstr("keychain: SecItemCopyMatching")),
                          AllOf(HasSubstr("uses the keychain"), Not(HasSubstr("Fix:")))));
}

TEST_F(Browser, TheFirstScreenHasTheVerdictTheAdviceAndTheOwners) {
  EXPECT_THAT(
      browse({demo_app()},
             {text_of("h1"), in_view("h1, #advice h2, #advice li:first-child, #owners tbody a"),
              count_of("#map .mark"), count_of("#libraries .node"), text_of("#owners tbody tr"),
              text_of("#map .lane"), text_of("#swizzles tbody")}),
      ElementsAre(HasSubstr("No crash found before main(); hazards in Demo"), "True", "10", "5",
                  HasSubstr("Analytics 4"), "Core 2 events",
                  "-[UIViewController viewDidAppear:] #5 +[UIViewController(Tracking) load] #7 "
                  "+[UIViewController(Theme) load]"));
}

TEST_F(Browser, MarksShowWeightOrElseMeasuredTime) {
  const std::string tallest =
      "eval:[...document.querySelectorAll('#map .mark')].sort((a, b) => b.getBBox().height - "
      "a.getBBox().height)[0].ariaLabel";
  Report report = sample_report();
  std::swap(report.launches[0].events[0].work, report.launches[0].events[1].work);
  shop.write("saved.json", to_json(report));
  EXPECT_THAT(browse({"saved.json"}, {tallest}), ElementsAre("2. 0x4000, heavy"));
  report.launches[0].events[2].measured = {7'000'000, "interval"};
  shop.write("saved.json", to_json(report));
  EXPECT_THAT(browse({"saved.json"}, {tallest, text_of("#events tr:last-child .time")}),
              ElementsAre("3. lossy, 7.0 ms", "7.0 ms"));
}

TEST_F(Browser, TheVerdictCoversEveryLaunchAndTheWorstIsShown) {
  Report report = sample_report();
  report.launches.push_back({.name = "Widget",
                             .type = "unknown",
                             .complete = false,
                             .gaps = {{"encrypted", Affects::order, {}, "It is encrypted."}}});
  shop.write("saved.json", to_json(report));
  EXPECT_THAT(browse({"saved.json"}, {text_of("h1"), text_of("#hazards")}),
              ElementsAre(HasSubstr("INCOMPLETE: Widget"), HasSubstr("It is encrypted.")));

  report.launches[1] = {.name = "Widget", .findings = {{"deadlock", Severity::error, "It hangs."}}};
  shop.write("saved.json", to_json(report));
  EXPECT_THAT(browse({"check", "saved.json"},
                     {text_of("h1"), text_of("#hazards"), "click:#launches a", text_of("#hazards"),
                      count_of(".pass"), "eval:location.hash"}),
              ElementsAre("FAIL: 1 violation",
                          AllOf(HasSubstr("It hangs."), HasSubstr("under allow: in .premain.yml")),
                          HasSubstr("None in App."), "0", "#launch=App"));
}

TEST_F(Browser, AnyOfTheTickedEffectsPassesAndFiltersCanBeCleared) {
  shop.app("int socket(int, int, int);" + constructor("both", R"(sleep(1); fopen("a", "r");)") +
           constructor("one", "socket(2, 1, 0);") + constructor("none", "sleep(1);") +
           constructor("maybe", R"(sleep(1); if (getenv("A")) fopen("a", "r");)"));
  EXPECT_THAT(browse({"App.app"}, {"click:[value=network]", "click:[value=file]", text_of("#count"),
                                   "click:#certain", text_of("#count"), "key:/", "type:nothing",
                                   in_view("#empty"), "click:#clear", text_of("#count"),
                                   "eval:search.value + empty.hidden"}),
              ElementsAre("3 of 4 events", "2 of 4 events", "True", "4 of 4 events", "true"));
}

TEST_F(Browser, SearchSaysWhyReachesSwizzlesAndIsNotLeftFilled) {
  EXPECT_THAT(browse({demo_app()},
                     {"key:/", "type:UserDefaults", text_of("#count"), text_of("#events .match"),
                      count_of("#swizzles tbody tr"), "click:#hazards .links a",
                      "eval:search.value.length", text_of("#count"), in_view("tr.open")}),
              ElementsAre("1 of 10 events", HasSubstr("matches defaults: +[NSUserDefaults"), "0",
                          "0", "10 of 10 events", "True"));
}

TEST_F(Browser, APhoneShowsAllOfACallPathANameAndItsEffects) {
  Report report = sample_report();
  Event& event = report.launches[0].events[0];
  event.name = "+[SentryAppStartTracker load]";
  for (Effect& effect : *event.effects) effect.path.assign(6, std::string(90, 'f'));
  shop.write("saved.json", to_json(report));
  EXPECT_THAT(
      browse({"saved.json"}, {"size:390x800", "visit:#event=1", in_view("#open code", true),
                              in_view("#events .tag, #events .likely, #map .mark", true),
                              "eval:document.querySelector('tr.open code').getClientRects().length",
                              "eval:document.documentElement.scrollWidth"}),
      ElementsAre("True", "True", "1", "390"));
}

TEST_F(Browser, InAStaticLibraryOnlyTheEventsOfAHazardAreMarked) {
  Report report = sample_report();
  Launch& launch = report.launches[0];
  launch.ordered = false;
  for (Event& event : launch.events) event.position.reset();
  launch.events[0].effects->push_back({"dlopen", "dlopen"});
  for (int i = 0; i < 7; ++i)
    launch.findings.push_back({"deadlock", Severity::warning, "It may hang.", {{"ctor:lossy"}}});
  shop.write("saved.json", to_json(report));
  EXPECT_THAT(
      browse({"saved.json"}, {count_of("#map .flagged"), count_of(".finding"), text_of("#hazards"),
                              "click:.finding a", text_of("tr.open code")}),
      ElementsAre(
          "1", "7",
          AllOf(HasSubstr("can change the order"), HasSubstr("under severity: in .premain.yml")),
          "lossy"));
}

TEST_F(Browser, FollowsTheColourSchemeAndFitsAPhone) {
  const std::string is_light =
      "eval:getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] > 128";
  EXPECT_THAT(browse({demo_app()}, {"scheme:light", is_light, "scheme:dark", is_light,
                                    "size:390x800", "eval:document.documentElement.scrollWidth"}),
              ElementsAre("True", "False", "390"));
}

TEST_F(Browser, MarkupInANameStaysText) {
  const std::string name = "</script><img src=x onerror=alert(1)><!--<script>\"'&amp;/*DATA*/";
  const std::string stand_in(name.size(), 'Q');
  shop.app("");
  save();
  shop.app(loading_class(stand_in, "NSObject", exchange("self", "a", "b")) +
           loading_category(stand_in, "Again", exchange("self", "a", "c")));
  shop.write("App.app/App", replace_all(read_file(shop / "App.app/App"), stand_in, name));
  for (const Strings& command : {Strings{"App.app"}, Strings{"diff", "old.json", "App.app"},
                                 Strings{"check", "App.app", "--baseline", "premain.baseline"}}) {
    EXPECT_THAT(browse(command, {count_of("img"), text_of("#events tbody tr"), text_of("#hazards"),
                                 text_of("#swizzles")}),
                ElementsAre("0", HasSubstr(name), HasSubstr(name), HasSubstr(name)));
  }
}

TEST_F(Browser, ConditionsStringsAndLossesShowAndStayText) {
  const std::string markup = "</script><img src=x onerror=alert(1)>";
  shop.write("saved.json", to_json(sample_report(markup)));
  EXPECT_THAT(
      browse({"saved.json"}, {text_of("#hazards"), text_of("#events tbody"), "click:#event-1",
                              text_of("#open"), "click:#event-2", text_of("#open"),
                              "click:#event-3", text_of("#open"), count_of("img")}),
      ElementsAre(HasSubstr("The effects of 1 event may be incomplete"),
                  AllOf(HasSubstr("clock file likely: thread"), HasSubstr("uses \"" + markup)),
                  AllOf(HasSubstr("only if " + markup), HasSubstr("heavy work: 120")),
                  HasSubstr("constructs " + markup),
                  AllOf(HasSubstr("via " + markup), HasSubstr("not known (App at 0x4f10)")), "0"));
}

TEST_F(Browser, ADiffNamesItsInputsAndLinksEachChangeToItsEvent) {
  shop.app(loading_class("Kept") + loading_class("Old"));
  save();
  shop.app(loading_class("Kept") + loading_class("New", "NSObject", "sleep(1);"));
  EXPECT_THAT(
      browse({"diff", "old.json", "App.app"},
             {text_of("h1"), text_of("#inputs"), text_of("#changes"), "click:#changes a",
              text_of("tr.open code"), in_view("#open")}),
      ElementsAre(HasSubstr("1 event added, 1 removed"), "From old.json to App.app",
                  AllOf(HasSubstr("added #2 +[New load]"), HasSubstr("removed +[Old load]")),
                  "+[New load]", "True"));
}

TEST_F(Browser, TenThousandEventsAreDrawnAPageAtATime) {
  std::string many;
  for (int i = 0; i < 10'000; ++i)
    many += constructor(fmt::format("start{}", i), i == 7040 ? "sleep(1);" : "");
  // ld64 shuffles a list this long.
  shop.toolchain = {.linker = "lld", .compile_flags = "-O0"};
  shop.app({{"many.c", many}});
  EXPECT_THAT(
      browse({"App.app"}, {"eval:document.querySelectorAll('*').length < 5000", text_of("#count"),
                           "click:#map .mark[aria-label*=heavy]", text_of("tr.open code"),
                           in_view("#open"), "key:/", "type:start9999", text_of("#events tbody")}),
      ElementsAre("True", "10,000 of 10,000 events", "start7040", "True",
                  HasSubstr("10000 constructor start9999")));
}

/// The sample, with eight violations, and a widget whose finding is `of_the_widget`.
Report with_a_widget(const Finding& of_the_widget, std::size_t violations = 8) {
  Report report = sample_report();
  for (std::size_t i = 0; i < violations; ++i)
    report.launches[0].findings.push_back({"budget", Severity::error, fmt::format("Over {}.", i)});
  report.launches.push_back({.name = "Widget", .type = "executable", .findings = {of_the_widget}});
  return report;
}

TEST_F(Browser, ACrashInAnyLaunchLeadsAndDoesNotLookLikeAViolation) {
  const std::string background =
      "eval:getComputedStyle(verdict).backgroundColor != 'rgba(0, 0, 0, 0)'";
  shop.write("saved.json", to_json(with_a_widget({.rule = "deadlock",
                                                  .severity = Severity::error,
                                                  .message = "It hangs.",
                                                  .fatal = true})));
  EXPECT_THAT(browse({"check", "saved.json"},
                     {text_of("h1"), background, text_of("#summary strong"), "eval:document.title",
                      "visit:#launch=App", in_view("#crashes"), text_of("#crashes")}),
              ElementsAre(HasSubstr("Widget would crash"), "True", "Widget",
                          HasSubstr("Widget would crash"), "True",
                          HasSubstr("crash in Widget: deadlock It hangs.")));
  shop.write("saved.json", to_json(with_a_widget({"deadlock", Severity::warning, "It may hang."})));
  EXPECT_THAT(browse({"check", "saved.json"}, {text_of("header"), background}),
              ElementsAre(HasSubstr("FAIL: 8 violations No crash found"), "False"));
}

TEST_F(Browser, ViolationsAreInTheFlowOfThePageAboveTheAdvice) {
  shop.write("saved.json", to_json(with_a_widget({"deadlock", Severity::note, "It may hang."})));
  const std::string uncut =
      "eval:[...document.querySelectorAll('#hazards, #hazards *')].every(each => "
      "each.scrollHeight <= each.clientHeight + 1 || getComputedStyle(each).overflowY == "
      "'visible') "
      "&& document.getElementById('hazards').getBoundingClientRect().bottom <= "
      "document.getElementById('advice').getBoundingClientRect().top";
  EXPECT_THAT(browse({"check", "saved.json"}, {count_of("#hazards .finding"), uncut, "size:390x800",
                                               uncut, in_view("#hazards .finding:first-child")}),
              ElementsAre("8", "True", "True", "True"));
}

TEST_F(Browser, OfSeveralLaunchesTheOneWithAWarningIsShown) {
  shop.write("saved.json",
             to_json(with_a_widget({"deadlock", Severity::warning, "It may hang."}, 0)));
  EXPECT_THAT(browse({"saved.json"}, {text_of("#hazards")}),
              ElementsAre(HasSubstr("It may hang.")));
}

TEST_F(Browser, AFolderOfSdksIsRankedAndOpensOnTheHeaviest) {
  Report report;
  for (int i = 0; i < 30; ++i)
    report.launches.push_back({.name = fmt::format("AnEmptySdk{}", i), .type = "library"});
  report.launches.push_back(sample_report().launches[0]);
  report.launches.back().name = "Tracker";
  report.launches.back().type = "library";
  shop.write("saved.json", to_json(report));
  EXPECT_THAT(
      browse({"saved.json"},
             {text_of("#sdks tbody tr"), text_of("#summary strong"), in_view("#sdks a", true),
              "eval:sdks.scrollHeight <= sdks.clientHeight", "click:#sdks tr:last-child a",
              in_view("#summary"), text_of("#summary strong")}),
      ElementsAre(HasSubstr("Tracker 3 1"), HasSubstr("Tracker"), "True", "True", "True",
                  "AnEmptySdk29"));
}

TEST_F(Browser, SearchFindsWhatAnEventsOwnCodeCalls) {
  Report report = sample_report();
  report.launches[0].events[2].calls = Strings{"+[NSProcessInfo processInfo]"};
  shop.write("saved.json", to_json(report));
  EXPECT_THAT(browse({"saved.json"}, {"key:/", "type:NSProcessInfo", text_of("#events tbody")}),
              ElementsAre(AllOf(HasSubstr("lossy"), Not(HasSubstr("busy")))));
}

TEST_F(Browser, ADiffLeadsWithANewCrashAndCountsARenameOnce) {
  const std::string body = R"(fopen("the same file", "r");)";
  const std::string kit = shop.framework("Kit", "");
  shop.app(loading_class("Store", "NSObject", body), kit);
  save();
  shop.app(loading_class("StoreTwo", "NSObject", body), kit);
  shop.sh("rm " + kit);
  EXPECT_THAT(browse({"diff", "old.json", "App.app"},
                     {text_of("header > :first-child"), text_of("#changed-owners tbody")}),
              ElementsAre("App would crash before main()", HasSubstr("App 0 0 1")));
}

TEST_F(Browser, AllColoursOfTextHaveEnoughContrastAndSizesHaveUnits) {
  const std::string least_contrast = R"(eval:{
    const light = (name) => { document.body.style.color = `var(--${name})`;
      const [r, g, b] = getComputedStyle(document.body).color.match(/\d+/g).map((c) => ((c / 255 + 0.055) / 1.055) ** 2.4);
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05; };
    return 'ink dim link class_load category_load routine constructor error warning'.split(' ').filter((ink) =>
      ['page', 'card', 'band'].some((paper) => Math.abs(Math.log(light(ink) / light(paper))) < Math.log(4.5))).join(); })";
  EXPECT_THAT(browse({demo_app()}, {"scheme:light", least_contrast, "scheme:dark", least_contrast,
                                    text_of("#libraries tbody td:last-child")}),
              ElementsAre("", "", ::testing::EndsWith(" kB")));
}

}  // namespace
}  // namespace premain::test
