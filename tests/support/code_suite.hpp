#pragma once

// Tests of machine code run on each architecture and at each level of optimisation.

#include "support/reports.hpp"
#include "support/workshop.hpp"

namespace premain::test {

class CodeSuite : public ::testing::TestWithParam<Toolchain> {
 protected:
  Launch launch_of(const std::string& text, const std::string& flags = "") {
    return first_launch(shop.app(text, flags));
  }

  Workshop shop{GetParam()};
};

inline auto code_toolchains() {
  return ::testing::Values(
      Toolchain{"arm64", "ios", 16, "ld64", "-O0 -fobjc-arc"},
      Toolchain{"arm64", "ios", 12, "lld", "-Os -fobjc-arc"},
      Toolchain{"arm64", "ios", 16, "ld64", "-Oz -fobjc-arc", "-x"},
      Toolchain{"arm64e", "ios", 16, "ld64", "-Os -fobjc-arc", "-no_objc_category_merging"},
      Toolchain{"x86_64", "macos", 11, "ld64", "-O0 -fobjc-arc", "-x"},
      Toolchain{"x86_64", "ios-simulator", 16, "ld64", "-Os -fobjc-arc"},
      Toolchain{"x86_64", "macos", 13, "lld", "-Oz"});
}

inline std::string toolchain_name(const ::testing::TestParamInfo<Toolchain>& instance) {
  return label(instance.param);
}

/// A class, from the text of its methods.
inline std::string a_class(const std::string& name, const std::string& methods,
                           const std::string& superclass = "NSObject") {
  return interface(name, superclass) + "@implementation " + name + "\n" + methods + "\n@end\n";
}

inline std::string exchange(const std::string& cls, const std::string& a, const std::string& b) {
  return fmt::format(
      "method_exchangeImplementations(class_getInstanceMethod({0}, @selector({1})), "
      "class_getInstanceMethod({0}, @selector({2})));",
      cls, a, b);
}

/// As the SDK's header has it, with the test of the token inlined.
inline std::string once(const std::string& body) {
  return "static dispatch_once_t once; if (__builtin_expect(once, ~0l) != ~0l) "
         "dispatch_once(&once, ^{ " +
         body + " });";
}

/// Sorted, with "~" after one that is deferred.
inline Strings tags(const Event& event) {
  std::set<std::string> found;
  for (const Effect& effect : event.effects.value())
    found.insert(effect.tag + (effect.deferred ? "~" : ""));
  return {found.begin(), found.end()};
}

inline Strings swizzled(const Event& event) {
  Strings methods;
  for (const Swizzle& swizzle : event.swizzles.value()) methods.push_back(swizzle.method);
  return methods;
}

/// "Receiver +[Class initialize]", with "?" after one that is only possible.
inline Strings initialized(const Event& event) {
  Strings calls;
  for (const Initialize& call : event.initializes.value()) {
    calls.push_back(call.receiver + " " + call.method + (call.certain ? "" : "?"));
  }
  return calls;
}

}  // namespace premain::test
