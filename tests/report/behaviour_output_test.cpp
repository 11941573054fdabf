// Certainty, losses, globals, strings and work, in each format.

#include "report/answers.hpp"
#include "support/audit_suite.hpp"
#include "support/sample_report.hpp"

namespace premain::test {
namespace {

using nlohmann::json;
using ::testing::AllOf;

std::string shown(const Report& report, Strings arguments = {}) {
  const Scratch scratch;
  arguments.insert(arguments.begin(), scratch.write("saved.json", to_json(report)));
  return flowed(run_premain(arguments).out);
}

std::string explained(const Report& report, std::size_t index) {
  return flowed(report::explain_text({.report = report, .events = {{.index = index}}}, {}));
}

TEST(BehaviourOutput, JsonHoldsEveryFieldAndOpensAgain) {
  const std::string text = to_json(sample_report());
  EXPECT_EQ(schema_errors(text, "order"), "");
  EXPECT_EQ(to_json(from_json(text)), text);
  const json events = json::parse(text).at("launches").at(0).at("events");
  EXPECT_EQ(events[0]["effects"][1]["certain"], true);
  EXPECT_EQ(events[0]["effects"][2]["condition"], "only if HOME is set");
  EXPECT_EQ(events[0]["swizzles"][0]["certain"], false);
  EXPECT_EQ(events[0]["work"], json::parse(R"({"weight": "heavy", "instructions": 120,
      "system_calls": 4, "allocations": 1, "does_nothing": false, "shares_state": null,
      "likely": null})"));
  EXPECT_EQ(events[1]["strings"][1], "store.db");
  EXPECT_EQ(events[1]["globals"][1], json::parse(R"({"name": null, "address": "0x8010",
      "constructs": false, "destroys_at_exit": true, "from_constants": false})"));
  EXPECT_EQ(events[2]["reading"]["complete"], false);
  EXPECT_EQ(events[2]["reading"]["losses"][0]["address"], "0x4f10");
}

TEST(BehaviourOutput, AReportOfTheFirstReleaseLeavesThemUnknown) {
  const std::string text = to_json(from_json(read_file(source("testdata/formats/v1/report.json"))));
  EXPECT_EQ(schema_errors(text, "order"), "");
  EXPECT_EQ(to_json(from_json(text)), text);
  const json event = json::parse(text).at("launches").at(0).at("events").at(0);
  for (const char* field :
       {"/globals", "/strings", "/work", "/reading/complete", "/reading/losses"})
    EXPECT_TRUE(event.at(json::json_pointer(field)).is_null()) << field;
  EXPECT_THAT(shown(from_json(as_of_first_release(sample_report()))),
              AllOf(HasSubstr("busy file, thread swizzles"),
                    HasSubstr("The effects of 1 event may be incomplete")));
}

TEST(BehaviourOutput, TextAndMarkdownTellWhatIsCertainAndWhatMayBeMissing) {
  for (const std::string format : {"text", "markdown"}) {
    EXPECT_THAT(
        shown(sample_report(), {"--format", format}),
        AllOf(::testing::ContainsRegex("clock, file;? likely: thread"), Not(HasSubstr("deferred")),
              HasSubstr(R"(uses "HOME" and "store.db")"), HasSubstr("it may do more")));
  }
  EXPECT_THAT(shown(sample_report()),
              AllOf(HasSubstr("may swizzle -[A b]"), HasSubstr("lossy not all its code"),
                    HasSubstr("The effects of 1 event may be incomplete")));
}

TEST(BehaviourOutput, AFoldHidesNoIncompleteReading) {
  Report report = sample_report();
  std::vector<Event>& events = report.launches.at(0).events;
  const Event lossy = events.at(2);
  events.assign(24, lossy);
  for (std::size_t i = 0; i < events.size(); ++i) {
    events[i].position = i + 1;
    if (i < 12) events[i].reading = {.complete = true};
  }
  EXPECT_THAT(
      shown(report),
      AllOf(HasSubstr("-v lists them 13-24 constructor 12 x lossy -v lists them not all its code"),
            HasSubstr("The effects of 12 events")));
}

TEST(BehaviourOutput, VerboseAndExplainGiveTheParticulars) {
  const Report report = sample_report();
  for (const std::string& text :
       {shown(report, {"-v"}),
        explained(report, 0) + explained(report, 1) + explained(report, 2)}) {
    EXPECT_THAT(text,
                AllOf(HasSubstr("thread: pthread_create, only if HOME is set"),
                      HasSubstr("swizzles -[A b], only if HOME is set"),
                      HasSubstr("heavy work: 120 instructions, 4 system calls and 1 allocation"),
                      HasSubstr("constructs HOME destroys the global at 0x8010 at exit"),
                      HasSubstr("via HOME may do more: a call goes to a function that is not known "
                                "(App at 0x4f10)"),
                      HasSubstr("store.db"), Not(HasSubstr("No known effect"))));
  }
}

TEST(BehaviourOutput, StringsAndConditionsStayText) {
  const Scratch scratch;
  const Report report = sample_report("<b>|@team\n::error::e\x1b[2J\xff");
  const std::string saved = scratch.write("saved.json", to_json(report));
  const std::string config = scratch.write("config.yml", "forbid: [thread]");
  for (const std::string format : {"text", "markdown", "junit", "xcode", "github"}) {
    const std::string text =
        run_premain({saved, "-v", "--format", format}).out +
        run_premain({"check", saved, "--config", config, "--format", format}).out;
    EXPECT_THAT(text,
                AllOf(HasSubstr("team"), Not(HasSubstr("\x1b")), Not(HasSubstr("\n::error::e"))))
        << format;
    if (format == "markdown" || format == "junit") {
      EXPECT_THAT(text, Not(HasSubstr("<b>")));
    }
  }
  for (std::size_t i = 0; i < 3; ++i)
    EXPECT_EQ(explained(report, i).find_first_of("\x1b\xff"), std::string::npos);
}

}  // namespace
}  // namespace premain::test
