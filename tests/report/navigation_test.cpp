// The page's links, Back and focus, in Chromium and in Safari's engine.

#include "support/browser_suite.hpp"
#include "support/sample_report.hpp"

namespace premain::test {
namespace {

using ::testing::AllOf;

constexpr const char* back =
    "eval:new Promise(done => { onhashchange = () => done('back'); history.back(); })";
constexpr const char* focused = "eval:document.activeElement.innerText";

class Navigation : public Browser, public ::testing::WithParamInterface<const char*> {
 protected:
  Navigation() { engine = GetParam(); }
};

TEST_P(Navigation, TheAddressHoldsTheFiltersAndTheOpenEvent) {
  EXPECT_THAT(browse({demo_app()},
                     {"visit:#launch=Demo&owner=Analytics&event=4", text_of("#count"),
                      in_view("#open"), text_of("#open .why"), "click:#effects [value=network]",
                      text_of("#count"), "eval:location.hash", back, text_of("#count"),
                      count_of("#effects :checked"), count_of("#open")}),
              ElementsAre("4 of 10 events", "True",
                          "Analytics runs before Demo, which links it. There, classes' +loads run "
                          "first, in link order.",
                          "1 of 10 events", "#launch=Demo&owner=Analytics&effects=network", "back",
                          "4 of 10 events", "0", "1"));
}

TEST_P(Navigation, MarksAndEventsWorkByKeyboard) {
  const std::string focus_before_map =
      "eval:void [...document.querySelectorAll('#owners a')].pop().focus()";
  EXPECT_THAT(
      browse({demo_app()},
             {focus_before_map, "key:Tab", "key:ArrowRight", "key:ArrowRight", "key:ArrowRight",
              text_of("#map .caption"), "key:Enter", in_view("#open"), text_of("#open"),
              "key:Enter", count_of("#open"), "key:Tab", "key:Enter", text_of("tr.open code")}),
      ElementsAre("None", HasSubstr("4. +[Tracker load]"), "True",
                  HasSubstr("via +[Config initialize]"), "0",
                  "+[UIViewController(Tracking) load]"));
}

TEST_P(Navigation, TheCallInQuestionIsMarkedAndInView) {
  std::string before = "int socket(int, int, int);\n";
  std::string calls;
  for (const char* call :
       {"open", "stat", "lstat", "access", "mkdir", "rmdir", "unlink", "rename"}) {
    before +=
        fmt::format("int {0}(void); NOINLINE void by_{0}(void) {{ {0}(); puts(\"\"); }}\n", call);
    calls += fmt::format("by_{}();", call);
  }
  before += R"(NOINLINE void upload(void) { socket(2, 1, 0); puts(""); })";
  shop.toolchain.compile_flags = "-O1 -w -fno-builtin";
  shop.toolchain.link_flags = "-undefined dynamic_lookup";
  shop.app(before + constructor("start", calls));
  save();
  shop.app(before + constructor("start", calls + "upload();"));
  const std::string mark = "#open mark";
  const auto follow = [&](const Strings& command, const std::string& link) {
    EXPECT_THAT(browse(command, {"size:800x400", link, text_of(mark), in_view(mark),
                                 count_of("#open details[open]")}),
                ElementsAre("network: socket", "True", "1"))
        << link;
  };
  follow({"check", "App.app", "--baseline", "premain.baseline"}, "click:.finding.error a");
  follow({"diff", "old.json", "App.app"}, "click:#changes a");
  follow({"App.app"}, "visit:#effects=network&event=1");
}

TEST_P(Navigation, BackAndOpeningAnEventKeepThePlaceInALongList) {
  Report report = sample_report();
  std::vector<Event>& events = report.launches[0].events;
  events.resize(700, events[0]);
  for (std::size_t i = 0; i < events.size(); ++i) {
    events[i].position = i + 1;
    events[i].name = fmt::format("start{}", i + 1);
  }
  shop.write("saved.json", to_json(report));
  EXPECT_THAT(browse({"saved.json"},
                     {"click:#events > button:last-child", "click:#event-350",
                      in_view("#event-350"), count_of("tr.event"), back, in_view("#event-350"),
                      focused, "click:#event-351", "eval:location.hash = 'event=1'",
                      in_view("#event-1"), back, in_view("#event-351"), focused}),
              ElementsAre("True", "400", "back", "True", "start350", "event=1", "True", "back",
                          "True", "start351"));
}

TEST_P(Navigation, TheFocusFollowsAJumpAndComesBack) {
  EXPECT_THAT(
      browse({demo_app()}, {"click:#owners a", focused, in_view("#events h2"), back, focused,
                            "eval:scrollY", "click:#hazards a", focused, back, focused}),
      ElementsAre("Events", "True", "back", "Analytics", "0", "+[UIViewController(Tracking) load]",
                  "back", "#5 +[UIViewController(Tracking) load]"));
}

TEST_P(Navigation, ALinkToWhatThePageLacksSaysSo) {
  const std::string notice = text_of("#notice");
  EXPECT_THAT(
      browse({demo_app()},
             {"eval:notice.hidden", "visit:#launch=Gone&event=4", notice, count_of("#open"),
              "visit:#event=99", notice, "visit:#owner=Gone&effects=keychain", notice,
              in_view("#notice"), "visit:#owner=Core&event=4", notice}),
      ElementsAre("True", HasSubstr("no launch \"Gone\""), "0", HasSubstr("no event \"99\""),
                  AllOf(HasSubstr("no owner \"Gone\""), HasSubstr("no effect \"keychain\"")),
                  "True", HasSubstr("hide event 4")));
}

INSTANTIATE_TEST_SUITE_P(Browser, Navigation, ::testing::Values("chromium", "webkit"),
                         [](const auto& instance) { return std::string(instance.param); });

}  // namespace
}  // namespace premain::test
