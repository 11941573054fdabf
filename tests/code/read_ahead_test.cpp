// The constructors of a library are read ahead, apart from the other events. Nothing may show that.

#include "support/readings.hpp"
#include "support/reports.hpp"
#include "support/workshop.hpp"

namespace premain::test {
namespace {

// Early runs first, then Engine, which links it, and then the app.
Launch launch_around_an_engine(const std::string& early, const std::string& engine,
                               const std::string& app) {
  const Workshop shop({.link_flags = "-undefined dynamic_lookup"});
  const std::string first = shop.framework("Early", early);
  const std::string second = shop.framework("Engine", engine, first);
  return first_launch(shop.app(app, first + " " + second));
}

constexpr const char* sleeps_if_set = R"(if (flag) sleep(1); else fopen("log", "r");)";

TEST(ReadAhead, ALaterEventFindsWhatTheLibraryWrote) {
  const Launch launch = launch_around_an_engine(
      constructor("early"),
      "static void (*hook)(void); static void nap(void) { sleep(1); } void run(void) { hook(); }"
      "void replace(void (*other)(void)) { hook = other; }" +
          constructor("engine", "replace(nap);"),
      "void run(void);" + constructor("apart", R"(fopen("log", "r");)") +
          constructor("user", "run();"));
  ASSERT_THAT(names(launch), ElementsAre("early", "engine", "apart", "user"));
  EXPECT_THAT(certain_tags(launch.events[2]), ElementsAre("file"));
  EXPECT_THAT(certain_tags(launch.events[3]), ElementsAre("sleep"));
  EXPECT_TRUE(is_complete(launch.events[3]));
}

TEST(ReadAhead, TheLibraryFindsWhatAnEarlierEventWroteElsewhere) {
  const Launch launch =
      launch_around_an_engine("int flag;" + constructor("early", "flag = 1;"),
                              "extern int flag;" + constructor("engine", sleeps_if_set), "");
  EXPECT_THAT(tags_now(event_named(launch, "engine")), ElementsAre("sleep"));
}

TEST(ReadAhead, TheLibraryFindsWhatAnEarlierEventWroteInIt) {
  const Launch launch =
      launch_around_an_engine("extern int flag;" + constructor("early", "flag = 1;"),
                              "int flag;" + constructor("engine", sleeps_if_set), "");
  EXPECT_THAT(tags_now(event_named(launch, "engine")), ElementsAre("sleep"));
}

std::string replaces_description(const std::string& name) {
  return "static id nap(id self, SEL name) { sleep(1); return self; }" +
         constructor(
             name,
             "method_setImplementation(class_getInstanceMethod(objc_getClass(\"NSObject\"), "
             "@selector(description)), (IMP)nap);");
}

TEST(ReadAhead, ASwizzleReachesIntoTheLibraryAndOutOfIt) {
  const std::string describes = "[[NSObject new] description];";
  const Launch into =
      launch_around_an_engine(replaces_description("early"), constructor("engine", describes), "");
  EXPECT_THAT(tags_now(event_named(into, "engine")), ElementsAre("sleep"));
  const Launch out = launch_around_an_engine(constructor("early"), replaces_description("engine"),
                                             constructor("user", describes));
  EXPECT_THAT(tags_now(event_named(out, "user")), ElementsAre("sleep"));
}

TEST(ReadAhead, ALibraryThatItOpensIsFollowed) {
  const Workshop shop;
  shop.framework("Plugin", constructor("plugIn"));
  const std::string early = shop.framework("Early", constructor("early"));
  const std::string engine = shop.framework(
      "Engine", constructor("engine", R"(dlopen("@rpath/Plugin.framework/Plugin", 2);)"), early);
  EXPECT_THAT(names(first_launch(shop.app(constructor("user"), engine))),
              ElementsAre("early", "engine", "plugIn", "user"));
}

}  // namespace
}  // namespace premain::test
