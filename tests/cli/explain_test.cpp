#include "support/code_suite.hpp"

namespace premain::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;

std::string explain(Strings names) {
  names.insert(names.begin(), {"explain", demo_app()});
  const Outcome outcome = run_premain(names);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  names.insert(names.end(), {"--format", "json"});
  EXPECT_EQ(schema_errors(run_premain(names).out, "explain"), "");
  return outcome.out;
}

TEST(Explain, AnEventHasItsPlaceAndItsCallPaths) {
  const std::string text = explain({"+[Tracker load]"});
  EXPECT_THAT(text, AllOf(HasSubstr("Analytics runs before Demo"), HasSubstr("superclass's +load"),
                          HasSubstr("triggers +[Config initialize]"),
                          HasSubstr("via +[Config initialize]")));
  EXPECT_EQ(explain({"4"}), text);
}

TEST(Explain, TwoEventsAreInOrderByGuaranteeOrByAccident) {
  EXPECT_THAT(
      explain({"Tracker", "Service"}),
      AllOf(HasSubstr("#3 +[Service load] (Analytics) runs before #4"), HasSubstr("guaranteed")));
  EXPECT_THAT(explain({"openLog", "startUploader"}),
              AllOf(HasSubstr("guaranteed"), HasSubstr("Analytics depends on Core")));
  EXPECT_THAT(explain({"Router", "installCrashHandler"}),
              AllOf(HasSubstr("guaranteed"), HasSubstr("upward")));
  EXPECT_THAT(explain({"startUploader", "UIViewController(Theme)"}),
              AllOf(HasSubstr("accident"), Not(HasSubstr("guaranteed"))));
  EXPECT_THAT(explain({"Tracker"}), HasSubstr("Service < Module < NSObject"));
  expect_refused(run_premain({"explain", demo_app(), "startUplaoder"}),
                 "near matches: startUploader");
}

TEST(Explain, EveryLoadOfAClassRunsButOneMethodWins) {
  const Workshop shop;
  const std::string methods =
      "\n+ (void)load { puts(__func__); }\n+ (void)test { puts(__func__); }\n";
  const auto category = [&](const std::string& name) {
    return Source{name + ".m",
                  interface("Person") + "@implementation Person (" + name + ")" + methods + "@end"};
  };
  shop.app({{"Person.m", a_class("Person", methods)}, category("test1"), category("test2")});
  EXPECT_THAT(
      shop.premain({"explain", "App.app", "Person"}).out,
      AllOf(HasSubstr("#1 +[Person load] (App)\n  #2 +[Person(test1) load] (App)\n  #3 "
                      "+[Person(test2) load]"),
            ContainsRegex(
                "Person\\(test2\\) test] +App +wins.*Person\\(test1\\) test] +App +never reached.*"
                "Person test] +App +never reached")));
}

}  // namespace
}  // namespace premain::test
