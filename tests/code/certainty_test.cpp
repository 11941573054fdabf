// What always happens, what only may, and where the reader could not tell.

#include "core/text.hpp"
#include "support/code_suite.hpp"
#include "support/readings.hpp"

namespace premain::test {
namespace {

using ::testing::AllOf;
using Certainty = CodeSuite;

TEST_P(Certainty, AConditionNamesTheFirstTestThatCanAvoidTheEffect) {
  const std::string exists = R"([[NSFileManager defaultManager] fileExistsAtPath:@"a"])";
  const Launch launch = launch_of(
      include_extras() + "NOINLINE void nap(void) { if (rand()) sleep(1); puts(\"\"); }\n" +
      constructor("present", "if (" + exists + ") sleep(1); socket(2, 1, 0);") +
      constructor("absent", "if (" + exists + ") return; sleep(1);") +
      constructor("nested", "if (getenv(\"A\")) nap();"));
  SCOPED_TRACE(account_of(launch));
  const Event& present = launch.events.at(0);
  EXPECT_THAT(certain_tags(present), ElementsAre("file", "network"));
  EXPECT_THAT(conditions(present, "network"), ElementsAre(""));
  EXPECT_THAT(conditions(present, "sleep"),
              ElementsAre("only if -[NSFileManager fileExistsAtPath:] is true"));
  EXPECT_THAT(conditions(launch.events.at(1), "sleep"),
              ElementsAre(AllOf(HasSubstr("-[NSFileManager fileExistsAtPath:]"),
                                Not(HasSubstr("is true")))));
  EXPECT_THAT(conditions(launch.events.at(2), "sleep"),
              ElementsAre("only if getenv(\"A\") does not return NULL"));
}

TEST_P(Certainty, ATestThatCannotFailLeavesAnEffectCertain) {
  const Launch launch =
      launch_of(include_extras() + "int enabled = 1;\n" +
                "NOINLINE void nap(int times) { for (int i = 0; i < times; i++) sleep(1); }\n" +
                constructor("flag", "if (enabled) sleep(1);") + constructor("counted", "nap(3);") +
                constructor("first", once("sleep(1);")) +
                constructor("anyway", "if (rand()) sleep(1); puts(\"then\"); sleep(2);") +
                constructor("uncounted", "nap(rand());"));
  SCOPED_TRACE(account_of(launch));
  for (std::size_t i = 0; i < 4; ++i)
    EXPECT_THAT(certain_tags(launch.events.at(i)), ElementsAre("sleep")) << i;
  EXPECT_THAT(certain_tags(launch.events.at(4)), IsEmpty());
  EXPECT_THAT(conditions(launch.events.at(4), "sleep"), ElementsAre(HasSubstr("rand")));
}

TEST_P(Certainty, ASwizzleIsCertainOrHasItsCondition) {
  const Launch launch =
      launch_of(constructor("hooks",
                            R"(Class c = [UIViewController class];
                     class_replaceMethod(c, @selector(viewDidLoad), (IMP)puts, "");
                     if (getenv("A")) class_replaceMethod(c, @selector(viewDidAppear:), (IMP)puts, "");)") +
                constructor("either",
                            R"(SEL chosen = getenv("A") ? @selector(a) : @selector(b);
                     class_replaceMethod([UIView class], chosen, (IMP)puts, "");)"));
  SCOPED_TRACE(account_of(launch));
  const Event& hooks = launch.events.at(0);
  EXPECT_THAT(certain_swizzles(hooks), ElementsAre("-[UIViewController viewDidLoad]"));
  ASSERT_EQ(hooks.swizzles->size(), 2U);
  EXPECT_EQ(hooks.swizzles->at(0).condition, std::nullopt);
  EXPECT_EQ(hooks.swizzles->at(1).certain, false);
  EXPECT_THAT(hooks.swizzles->at(1).condition.value_or(""), HasSubstr("getenv"));
  EXPECT_THAT(swizzles_now(launch.events.at(1)), ElementsAre("-[UIView a]", "-[UIView b]"));
  EXPECT_THAT(certain_swizzles(launch.events.at(1)), IsEmpty());
}

TEST_P(Certainty, ATestBeforeASwizzleInInitializeIsNotAGuardUnlessItCanAvoidIt) {
  const std::string swap = exchange("self", "a", "b");
  const auto family = [](const std::string& name, const std::string& body) {
    return a_class(name, "+ (void)initialize { if (verbose) puts(__func__); " + body + " }") +
           a_class(name + "Child", "", name);
  };
  const Launch launch =
      launch_of("int verbose;\nvoid be_verbose(void) { verbose = 1; }\n" + family("Bad", swap) +
                family("Good", "static BOOL done; if (done) return; done = 1; " + swap));
  ASSERT_THAT(rules(launch), ElementsAre("repeated-initialize"));
  EXPECT_THAT(launch.findings[0].message, HasSubstr("+[Bad initialize]"));
}

// Calls that could reach any of the app's code.
std::string blind_calls() {
  return include_extras() + a_class("Plugin", "+ (void)start { sleep(1); }") + R"(
    NOINLINE void by_symbol(void) { ((void (*)(void))dlsym(RTLD_DEFAULT, getenv("A")))(); puts("1"); }
    NOINLINE void by_selector(void) { [Plugin performSelector:sel_registerName(getenv("A"))]; puts("2"); }
  )";
}

TEST_P(Certainty, OnlySynchronousCallsThatCouldReachTheAppAreLosses) {
  const Launch launch = launch_of(
      blind_calls() +
      constructor("later", "dispatch_async(&_dispatch_main_q, ^{ by_symbol(); by_selector(); });") +
      constructor("system",
                  "[[[NSUserDefaults standardUserDefaults] objectForKey:@\"a\"] count];") +
      constructor("now", "dispatch_sync(dispatch_queue_create(\"q\", 0), ^{ by_symbol(); });"));
  SCOPED_TRACE(account_of(launch));
  for (std::size_t i = 0; i < 3; ++i) {
    const Reading& reading = launch.events.at(i).reading.value();
    EXPECT_EQ(reading.complete, i < 2) << i;
    EXPECT_EQ(reading.losses.empty(), i < 2) << i;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Certainty, code_toolchains(), toolchain_name);

/// From the output of `llvm-nm -n`.
std::string symbol_holding(std::uint64_t address, const std::string& symbols) {
  std::string name;
  for (std::string_view line : split(symbols, '\n')) {
    const std::optional<std::uint64_t> start = parse_number(take_word(line), 16);
    take_word(line);
    if (start && *start <= address) name = trim(line);
  }
  return name;
}

void expect_one_loss_in(const std::string& function, const Event& event,
                        const std::string& symbols) {
  SCOPED_TRACE(account_of(event));
  EXPECT_EQ(event.reading.value().complete, false);
  ASSERT_EQ(event.reading->losses.size(), 1U);
  const Loss& loss = event.reading->losses[0];
  EXPECT_NE(loss.kind, "");
  EXPECT_NE(loss.message, "");
  EXPECT_EQ(loss.image, "Kit");
  EXPECT_THAT(loss.path, Contains(function));
  EXPECT_EQ(symbol_holding(loss.address.value_or(0), symbols), "_" + function);
}

TEST(Losses, NameTheImageTheAddressAndThePath) {
  for (const Toolchain& toolchain : {Toolchain{}, Toolchain{"x86_64", "macos"}}) {
    const Workshop shop(toolchain);
    const std::string kit = shop.framework("Kit", blind_calls());
    const Launch launch = first_launch(shop.app("void by_symbol(void), by_selector(void);\n" +
                                                    constructor("first", "by_symbol();") +
                                                    constructor("second", "by_selector();"),
                                                kit));
    const std::string symbols = shop.sh("llvm-nm -n --defined-only " + kit);
    expect_one_loss_in("by_symbol", launch.events.at(0), symbols);
    expect_one_loss_in("by_selector", launch.events.at(1), symbols);
  }
}

}  // namespace
}  // namespace premain::test
