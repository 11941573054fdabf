#include <map>

#include "support/advice_suite.hpp"
#include "support/patch.hpp"

namespace premain::test {
namespace {

using ::testing::AllOf;
using ::testing::Pair;

class LibraryAdvice : public AdviceSuite {
 protected:
  LibraryAdvice() { identify("App.app", "com.example.shop"); }

  /// It exports a function of its own name.
  std::string library(const std::string& name, const std::string& id, const std::string& more = "",
                      const std::string& flags = "") const {
    identify(fmt::format("App.app/Frameworks/{}.framework", name), id);
    return shop.framework(name, fmt::format("void {}(void) {{}}\n{}", name, more), flags) + " ";
  }

  static std::string using_each(const Strings& names) {
    std::string text;
    for (const std::string& name : names)
      text += fmt::format("void {0}(void); void use{0}(void) {{ {0}(); }}\n", name);
    return text;
  }

  std::map<std::string, std::string> table() const {
    std::map<std::string, std::string> fixes;
    const Document libraries = item("libraries");
    for (const Document& row : libraries.at("libraries")) fixes[row.at("name")] = row.at("fix");
    return fixes;
  }
};

TEST_F(LibraryAdvice, OneTableSaysWhatCanBeDoneWithEach) {
  const std::string base = library("Base", "com.example.base");
  const std::string needed = library("Needed", "com.example.needed");
  shop.app(using_each({"Base", "Leaf", "Sdk", "Pod"}),
           base + library("Leaf", "com.example.leaf", using_each({"Base"}), base) +
               library("Sdk", "io.vendor.sdk", using_each({"Needed"}), needed) +
               library("Pod", "org.cocoapods.Pod"));
  EXPECT_THAT(column(advice(), "kind"), ElementsAre("libraries"));
  EXPECT_THAT(table(),
              ElementsAre(Pair("Base", HasSubstr("would be duplicated")),
                          Pair("Leaf", "make it static or mergeable"),
                          Pair("Needed", "Sdk needs it as it is"), Pair("Pod", "a pod"),
                          Pair("Sdk", AllOf(HasSubstr("vendor's"), Not(HasSubstr("merg"))))));
  EXPECT_THAT(fix_of("libraries"), HasSubstr(":linkage => :static"));
}

TEST_F(LibraryAdvice, LinkingStaticallyRemovesALibrary) {
  shop.app(using_each({"Pod"}), library("Pod", "org.cocoapods.Pod"));
  EXPECT_THAT(fix_of("libraries"), HasSubstr(":linkage => :static"));
  shop.sh("rm -r App.app/Frameworks");
  shop.app(using_each({"Pod"}), shop.compile({"Pod.m", "void Pod(void) {}"}));
  expect_gone("libraries");
}

TEST_F(LibraryAdvice, PodsStayDynamicIfAPrebuiltFrameworkLinksOne) {
  shop.app(using_each({"Sdk"}), library("Sdk", "io.vendor.sdk", using_each({"Pod"}),
                                        library("Pod", "org.cocoapods.Pod")));
  EXPECT_THAT(fix_of("libraries"), Not(HasSubstr(":linkage")));
}

TEST_F(LibraryAdvice, DelayInitIsOnlyForSystemsThatHaveItAndLibrariesWithoutEvents) {
  const auto build = [&](int version, const std::string& more) {
    shop.toolchain.version = version;
    shop.app(using_each({"Sdk"}), library("Sdk", "io.vendor.sdk", more) + "-headerpad 0x100");
    return table().at("Sdk");
  };
  EXPECT_THAT(build(17, ""), Not(HasSubstr("-delay_framework")));
  EXPECT_THAT(build(18, loading_class("Start")), Not(HasSubstr("-delay_framework")));
  EXPECT_THAT(build(18, ""), HasSubstr("-delay_framework"));
  constexpr std::uint32_t delayed_init = 8;
  Patch(shop / "App.app/App").use_dylib("@rpath/Sdk.framework/Sdk", delayed_init).save();
  expect_gone("libraries");
}

TEST_F(LibraryAdvice, OnlyALibraryThatDoesNothingByBeingLoadedIsUnused) {
  const std::string kept = library("Crashes", "com.example.crashes", loading_class("Reporter")) +
                           library("Extras", "com.example.extras",
                                   "@implementation UIView (Extras)\n- (void)extra {}\n@end\n") +
                           library("Wrapper", "com.example.wrapper", "",
                                   library("Inner", "com.example.inner", loading_class("Start")));
  shop.app("", kept + library("Idle", "com.example.idle"));
  EXPECT_THAT(column(item("unused-library").at("libraries"), "name"), ElementsAre("Idle"));
  shop.app("", kept);
  expect_gone("unused-library");
}

TEST_F(LibraryAdvice, WhatAnExtensionSharesWithItsAppIsSaidOnce) {
  const std::string kit =
      library("Kit", "com.example.kit", loading_class("Store", "NSObject", R"(fopen("a", "r");)"));
  shop.app(loading_class("Own") + using_each({"Kit"}), kit);
  shop.executable("App.app/PlugIns/Widget.appex/Widget", {{"Widget.m", using_each({"Kit"})}},
                  kit + "-rpath @executable_path/../../Frameworks");
  EXPECT_EQ(item("heavy-event").at("also_in"), Document::array({"Widget"}));
  EXPECT_EQ(item("libraries").at("launch"), "App");
}

}  // namespace
}  // namespace premain::test
