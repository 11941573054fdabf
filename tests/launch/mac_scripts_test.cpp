// The scripts' steps for a Mac, with stand-ins for what only a Mac has.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/workshop.hpp"

namespace premain::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class MacScripts : public testing::Test {
 protected:
  void stand_in(const std::string& tool, const std::string& script) const {
    shop.write("tools/" + tool, "#!/bin/sh\n" + script + "\n");
    shop.sh("chmod +x tools/" + tool);
  }

  Outcome run(const std::string& command) const {
    return shell(fmt::format("PATH={}:$PATH; {}", quote((shop / "tools").string()), command),
                 shop.folder());
  }

  Outcome pack(const std::string& step) const {
    return run(fmt::format("PREMAIN_CODESIGN=codesign bash -euo pipefail -c '. \"$0\"; {}' {}",
                           step, quote(source("scripts/lib/packing.sh").string())));
  }

  void stand_in_for_xcode() const {
    shop.write("include/dispatch/dispatch.h",
               "#define dispatch_get_main_queue() &_dispatch_main_q\n");
    shop.write("include/Foundation/Foundation.h", read_file(source("testdata/sdk/sdk.h")));
    shop.write("include/dlfcn.h", "#define RTLD_NOW 2\n");
    shop.write("Foundation.framework/Foundation.tbd",
               read_file(source("testdata/sdk/libSystem.tbd")));
    stand_in("xcrun", fmt::format("exec \"$@\" --no-default-config -target arm64-apple-macos -w "
                                  "-nostdlib -fuse-ld=lld -I {0}/include -F {0}",
                                  quote(shop.folder().string())));
  }

  /// The stand-in for a launch logs the events that it is given, as dyld and objc4 would.
  Outcome launch(const std::string& libraries, const std::string& opened) const {
    stand_in_for_xcode();
    stand_in(
        "env",
        fmt::format(
            R"sh([ "$1 $2" = "OBJC_PRINT_LOAD_METHODS=YES DYLD_PRINT_INITIALIZERS=1" ] || exit 9
      exec >&2
      load() {{ echo "objc[7]: LOAD: +[$1 load]"; }}
      start() {{ echo "dyld[7]: running initializer 0x$(llvm-nm $2 | grep " _start$1$" | cut -c1-16) in $PWD/$2"; }}
      {}; load Router
      if [ $3 = ./opens ]; then {}; else load Screen; fi
      start App ${{3#./}})sh",
            libraries, opened));
    return run(quote(source("tests/launch/run").string()) + " out");
  }

  Workshop shop{{.platform = "macos", .version = 13}};
  const std::string in_order =
      "load Base; start Base libBase.dylib; load Service; load Tracker; load 'Base(Kit)'; "
      "start Kit libKit.dylib";
  const std::string plugin_in_order = "start Plugin libPlugin.dylib; load Screen; load Plugin";
};

TEST_F(MacScripts, LaunchesInThePredictedOrderPass) {
  const Outcome outcome = launch(in_order, plugin_in_order);
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("0 of 4 launches failed"));
}

TEST_F(MacScripts, ALaunchInAnotherOrderFails) {
  const Outcome outcome =
      launch(in_order, "load Plugin; start Plugin libPlugin.dylib; load Screen");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("2 of 4 launches failed"));
}

TEST_F(MacScripts, ALogWithoutConstructorsFails) {
  const Outcome outcome = launch("start() { :; }; " + in_order, plugin_in_order);
  EXPECT_THAT(outcome.out, HasSubstr("did not log both"));
  EXPECT_THAT(outcome.out, HasSubstr("4 of 4 launches failed"));
}

TEST_F(MacScripts, EachPredictedCrashMustHappenWithItsMessage) {
  stand_in_for_xcode();
  const auto crashes = [&](const std::string& launch) {
    stand_in("env", launch);
    return run(quote(source("tests/launch/crashes").string()) + " out");
  };
  const Outcome as_predicted =
      crashes("echo Library not loaded, Symbol not found, unrecognized selector; exit 134");
  EXPECT_EQ(as_predicted.status, 0) << as_predicted.out << as_predicted.err;
  EXPECT_THAT(crashes("exit 134").out, HasSubstr("3 of 5 crashes were not as predicted"));
  EXPECT_EQ(crashes("echo 'main() has begun'").status, 1);
}

TEST_F(MacScripts, OnAMacOneClangIsInstalled) {
  stand_in("uname", "echo Darwin");
  stand_in("micromamba", R"(mkdir -p "$PREMAIN_ENV"; echo "$@")");
  const Outcome outcome = run(
      fmt::format("PREMAIN_ENV=$PWD/env bash -euo pipefail -c '. \"$0\"; need build; echo $CXX' {}",
                  quote(source("scripts/lib/setup.sh").string())));
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(" clangxx="), Not(HasSubstr("cxx-compiler"))));
  EXPECT_THAT(outcome.out, HasSubstr("/env/bin/clang++"));
}

TEST_F(MacScripts, ThePackageKeepsNoPathOfTheBuildAndIsSignedLast) {
  shop.dylib("stage/lib/premain/libz.dylib", "@rpath/libz.dylib", {{"z.c", "int z;"}},
             "-rpath @loader_path/ -rpath /opt/env/lib");
  shop.executable("stage/bin/premain", {},
                  "-rpath '/my clone/build/env/lib' -rpath @executable_path/../lib/premain");
  stand_in("otool", "exec llvm-otool \"$@\"");
  stand_in("install_name_tool", "exec llvm-install-name-tool \"$@\"");
  stand_in("codesign", R"(for file; do :; done
    if [ "$1" = --verify ]; then cmp "$file" "signed-${file##*/}"; else cp "$file" "signed-${file##*/}"; fi)");
  const Outcome outcome = pack("relocate_for_macos stage");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(
      shop.sh("llvm-otool -l signed-premain signed-libz.dylib | awk '$1 == \"path\" { print $2 }'"),
      "@executable_path/../lib/premain\n@loader_path/\n");

  stand_in("codesign", R"([ "$1" != --verify ])");
  EXPECT_EQ(pack("relocate_for_macos stage").status, 1);
}

TEST_F(MacScripts, TheTarballIsWrittenByATarThatHasNoOwnerOption) {
  shop.write("stage/bin/premain", "program");
  stand_in("tar", R"(case "$*" in *--owner*) exit 1;; esac; exec bsdtar "$@")");
  const Outcome outcome = pack("write_tarball out.tar.gz stage bin");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string listing = shop.sh("bsdtar -tvf out.tar.gz");
  EXPECT_THAT(listing, testing::ContainsRegex(" 0 +0 +7 .* bin/premain"));
  EXPECT_THAT(listing, Not(HasSubstr("stage")));
}

}  // namespace
}  // namespace premain::test
