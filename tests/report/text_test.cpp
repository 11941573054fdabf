#include "report/text/order_text.hpp"

#include <set>

#include <fmt/ranges.h>

#include "core/text.hpp"
#include "report/text/wrap.hpp"
#include "support/reports.hpp"
#include "support/sample_report.hpp"

namespace premain::test {
namespace {

using ::testing::AllOf;

Launch launch_of(const Strings& events) {
  Launch launch{.name = "App", .arch = "arm64", .platform = "ios", .type = "executable"};
  launch.images.push_back({.name = "App"});
  for (const std::string& name : events) {
    launch.events.push_back(
        {.position = launch.events.size() + 1,
         .kind = name.starts_with('+') ? EventKind::class_load : EventKind::constructor,
         .name = name,
         .image = "App",
         .runs_with = "App",
         .owner = {"App", "image"}});
  }
  return launch;
}

std::string text_of(const Launch& launch, bool verbose = false) {
  return report::order_text({.launches = {launch}}, {.verbose = verbose});
}

TEST(TextReport, HasASummaryAlignedEventsAndMain) {
  Launch launch = launch_of({"+[微信 load]", "+[Tracker load]", "unnamed"});
  launch.events[0].owner = {"Chat", "link_map", "Pods/Chat/a.m", 7};
  launch.events[1].owner = {"Stats", "link_map", "b.m"};
  launch.events[2].name.reset();
  launch.events[2].address = 0x1000278d0;
  EXPECT_THAT(
      text_of(launch),
      ::testing::StartsWith(
          "No crash found in what could be read\n\n"
          "App (iOS, arm64): 3 events before main(): 2 class +loads and 1 constructor\n"
          "  hazards   none found\n"
          "  not read  Machine code was not read, so effects and the hazards in it are unknown.\n"
          "\n"
          "App\n"
          "  1  class        +[微信 load]     Chat, a.m:7\n"
          "  2  class        +[Tracker load]  Stats, b.m\n"
          "  3  constructor  0x1000278d0\n"
          "\n"
          "main()\n"
          "\n"
          "1 event has no name. Pass this build's dSYM with --dsym"));
}

TEST(TextReport, SaysFirstThatItIsIncomplete) {
  Launch launch = launch_of({});
  launch.complete = false;
  launch.gaps.push_back({"encrypted", Affects::order, "App", "App is encrypted."});
  EXPECT_THAT(text_of(launch),
              ::testing::StartsWith("INCOMPLETE: App could not be read in full, and may "
                                    "crash\n\nApp (iOS, arm64): INCOMPLETE, 0 events"));
  EXPECT_THAT(text_of(launch), HasSubstr("Gaps (events may be missing)\n  App is encrypted.\n"));
}

TEST(TextReport, FoldsALongRunOfAlikeEventsUnlessVerbose) {
  Strings events;
  for (int i = 0; i < 137; ++i) events.push_back("+[RCTModule" + std::to_string(i) + " load]");
  events.emplace_back("setUp");
  Launch launch = launch_of(events);
  EXPECT_THAT(text_of(launch), HasSubstr("1-137  class        137 x +[RCTModule* load]"));
  EXPECT_THAT(text_of(launch), Not(HasSubstr("RCTModule50")));
  EXPECT_THAT(text_of(launch, true), HasSubstr("51  class        +[RCTModule50 load]"));

  launch.events[50].effects = {{.tag = "network"}};
  EXPECT_THAT(text_of(launch), HasSubstr("+[RCTModule50 load]"));
}

TEST(TextReport, AFoldSaysWhatItsEventsShareAndHidesNoHeavyOne) {
  Strings events;
  for (int i = 0; i < 30; ++i) events.push_back(fmt::format("_{:c}{}x{}", 'a' + (i % 2), i, i));
  Launch launch = launch_of(events);
  for (Event& event : launch.events) {
    event.work = Work{Weight::light};
    event.calls = Strings{"Register"};
  }
  launch.events[14].work = Work{Weight::heavy};
  EXPECT_THAT(
      text_of(launch),
      AllOf(HasSubstr("1-14  constructor  14 constructors"), HasSubstr("each only calls Register"),
            HasSubstr("15  constructor  _a14x14          heavy\n"), Not(HasSubstr("_*"))));
}

TEST(TextReport, HazardsAndTheHeaviestEventsComeBeforeTheOrder) {
  Launch launch = sample_report().launches.front();
  launch.findings = {{"duplicate-class", Severity::warning, "Twice."},
                     {.rule = "missing-symbol",
                      .severity = Severity::error,
                      .message = "dyld would abort.",
                      .fatal = true}};
  EXPECT_THAT(text_of(launch),
              HasSubstr("App would crash before main()\n"
                        "  crash  missing-symbol\n"
                        "    dyld would abort.\n\n"
                        "App (iOS, arm64): 3 events before main(): 3 constructors\n"
                        "  hazards   a crash and 1 warning (duplicate-class)\n"
                        "  heaviest  #1 busy uses the file system (App)\n"));
}

TEST(TextReport, NoLineIsWiderThanThePageAndNoTextIsLost) {
  Launch launch = sample_report(std::string(150, 'Q')).launches.front();
  std::string name;
  for (int i = 0; i < 60; ++i) name += "微Z::";
  launch.events[0].name = launch.events[2].owner.name = name;
  launch.findings = {{"deadlock", Severity::error, name}};
  for (const std::size_t width : {40U, 61U, 80U, 100U, 120U}) {
    for (const bool verbose : {false, true}) {
      const std::string text =
          report::order_text({.launches = {launch}}, {.verbose = verbose, .width = width});
      for (const std::string_view line : split(text, '\n')) {
        // The one character that is not ASCII takes three bytes and two columns.
        EXPECT_LE(replace_all(line, "微", "..").size(), width) << line;
        EXPECT_FALSE(trim(line).starts_with("::")) << line;
      }
      // In the summary, the order twice, the hazard, and the owners.
      EXPECT_EQ(std::ranges::count(text, 'Z'), 5 * 60) << text;
    }
  }
}

TEST(TextReport, ALongNameLeavesTheColumnsAfterItAligned) {
  Launch launch = launch_of({"short", std::string(70, 'n')});
  for (Event& event : launch.events) event.effects = {{.tag = "file"}};
  const std::string text = text_of(launch);
  std::set<std::size_t> columns;
  const std::string order = text.substr(0, text.find("\nmain()"));
  for (const std::string_view line : split(order, '\n')) {
    if (line.ends_with("file")) columns.insert(line.size());
  }
  EXPECT_THAT(columns, ::testing::SizeIs(1));
  EXPECT_THAT(text, HasSubstr(std::string(70, 'n') + "\n"));
}

TEST(TextReport, ACommandIsWrappedSoThatItStillRuns) {
  const Scratch scratch;
  const std::string word = "'a b " + std::string(20, 'c') + "'";
  const Strings lines =
      report::wrap_code(fmt::format("printf '<%s>' {0} {0} {0}", word), 40, " \\");
  EXPECT_THAT(lines, ::testing::SizeIs(::testing::Gt(2)));
  EXPECT_EQ(scratch.sh(fmt::format("{}", fmt::join(lines, "\n"))),
            fmt::format("<{0}><{0}><{0}>", word.substr(1, word.size() - 2)));
}

TEST(TextReport, CallPathsShareTheirPrefixesAndCarryTheConditionOnce) {
  Launch launch = launch_of({"start"});
  launch.events[0].effects = {
      {"file", "fopen", {"setUp", "log"}, false, true},
      {"thread", "fork", {"setUp", "profile", "run"}, false, false, "only if on"},
      {"lock", "flock", {"setUp", "profile", "run"}, false, false, "only if on"}};
  const std::string margin(20, ' ');
  EXPECT_THAT(replace_all(text_of(launch, true), margin, ""),
              HasSubstr("via setUp\n"
                        "  via log\n"
                        "    file: fopen\n"
                        "  via profile > run  only if on\n"
                        "    thread: fork\n"
                        "    lock: flock\n"));
}

TEST(TextReport, EndsWithTheOwnersLargestFirst) {
  Launch launch = launch_of({"a", "+[B load]", "c"});
  launch.events[1].owner = launch.events[2].owner = {"Pod", "link_map"};
  EXPECT_THAT(text_of(launch),
              ::testing::EndsWith("Events by owner\n"
                                  "  owner  events  +loads  constructors  known from\n"
                                  "  Pod         2       1             1  link map\n"
                                  "  App         1       0             1  image\n"));
}

}  // namespace
}  // namespace premain::test
