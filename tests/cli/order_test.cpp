#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "support/patch.hpp"
#include "support/reports.hpp"
#include "support/workshop.hpp"

namespace premain::test {
namespace {

using namespace std::string_literals;

TEST(Order, TheDemoRunsAsItsSourcesSay) {
  const Launch launch = first_launch(demo_app());
  EXPECT_THAT(names(launch),
              ElementsAre("+[Module load]", "openLog", "+[Service load]", "+[Tracker load]",
                          "+[UIViewController(Tracking) load]", "startUploader",
                          "+[UIViewController(Theme) load]", "+[Router load]",
                          "_GLOBAL__sub_I_App.mm", "installCrashHandler"));
  EXPECT_EQ(launch.not_run.at(0).name, "DebugMenu");
}

TEST(Order, TheCommandIsOptionalAndMayFollowOptions) {
  const std::string expected = run_premain({"order", demo_app(), "--arch", "arm64"}).out;
  EXPECT_THAT(expected,
              ::testing::StartsWith("No crash found before main(); hazards in Demo\n\nDemo (iOS, "
                                    "arm64): 10 events before main() in 5 images"));
  EXPECT_EQ(run_premain({demo_app()}).out, expected);
  EXPECT_EQ(run_premain({"--arch", "arm64", "order", demo_app()}).out, expected);
  EXPECT_EQ(run_premain({"--root", demo_app(), demo_app()}).out, expected);
}

TEST(Order, JsonFollowsItsSchemaAndIsTheSameFromAnywhere) {
  const Scratch scratch;
  fs::copy(demo_app(), scratch / "Demo.app", fs::copy_options::recursive);
  const Outcome outcome = scratch.premain({"Demo.app", "--format", "json"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(schema_errors(outcome.out, "order"), "");
  EXPECT_NE(schema_errors(replace_all(outcome.out, "class_load", "other"), "order"), "");
  EXPECT_EQ(outcome.out, run_premain({demo_app(), "--format", "json"}).out);

  Patch(scratch / "Demo.app/Demo").encrypt().save();
  fs::remove_all(scratch / "Demo.app/Frameworks/Theme.framework");
  EXPECT_EQ(schema_errors(scratch.premain({"Demo.app", "--format", "json"}).out, "order"), "");
}

TEST(Order, ColourIsForATerminalThatWantsIt) {
  const auto on_terminal = [](const std::string& environment) {
    return shell(environment + " python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' premain " +
                 quote(demo_app().string()))
        .out;
  };
  EXPECT_THAT(on_terminal("TERM=xterm NO_COLOR="), HasSubstr("\x1b["));
  EXPECT_THAT(on_terminal("TERM=xterm NO_COLOR=1"), ::testing::StartsWith("No crash"));
  EXPECT_THAT(run_premain({demo_app()}).out, Not(HasSubstr("\x1b")));
  EXPECT_THAT(run_premain({demo_app(), "--color", "always"}).out, HasSubstr("\x1b["));
}

TEST(Order, ANameFromABinaryStaysText) {
  const Workshop shop;
  Patch(shop.app(loading_class("Placeholder")) / "App")
      .replace("Placeholder", "\x1b[2J\nevil\xff\r")
      .save();
  EXPECT_THAT(shop.premain({"App.app"}).out, HasSubstr(R"(+[\x1b[2J\nevil\xff\r load])"));
  const auto json = nlohmann::json::parse(shop.premain({"App.app", "--format", "json"}).out);
  EXPECT_EQ(json["launches"][0]["events"][0]["name"], "+[\x1b[2J\nevil\uFFFD\r load]");
}

TEST(Order, AForeignFileIsRefusedWithWhatItIs) {
  const Scratch scratch;
  const std::vector<std::pair<std::string, std::string>> files{
      {"", "is empty"},
      {"\x7f"
       "ELF\x02\x01\x01",
       "is an ELF file"},
      {"\xca\xfe\xba\xbe\0\0\0\x41"s, "is a Java class file"},
      {"version https://git-lfs.example/spec/v1\r\noid sha256:0\r\n", "is a Git LFS pointer"},
      {read_file(source("testdata/sdk/libSystem.tbd")), "is a text stub"},
      {R"({"tapi_tbd_version": 5})", "is a text stub"},
      {"\xca\xfe\xba\xbe\0\0\0\x02"s + std::string(24, '\0'), "is truncated"},
      {read_file(demo_app() / "Demo").substr(0, 20000), "is truncated"},
      {"hello", "is text"}};
  for (const auto& [contents, cause] : files) {
    scratch.write("input", contents);
    expect_refused(scratch.premain({"input"}), "input " + cause);
  }
  expect_refused(scratch.premain({"absent"}), "absent: No such file");
  scratch.sh("mkdir folder && mkfifo pipe");
  expect_refused(scratch.premain({"folder"}), "folder holds no");
  expect_refused(scratch.premain({"pipe"}), "pipe is a pipe");
}

TEST(Order, WrongUsageIsRefusedInOneLine) {
  expect_refused(run_premain({}), "premain --help");
  expect_refused(run_premain({"order"}), "INPUT is required");
  expect_refused(run_premain({demo_app(), "--frobnicate"}), "--frobnicate");
  expect_refused(run_premain({demo_app(), "--format", "yaml"}), "json");
  expect_refused(run_premain({demo_app(), "--arch", "sparc"}), "has no sparc slice; it has arm64");
  expect_refused(run_premain({demo_app(), "--launch", "Other"}), "Demo");
  expect_refused(run_premain({demo_app(), "--root", "absent"}), "absent: No such file");
}

TEST(Order, HelpHasExamples) {
  for (const Strings& arguments : {Strings{"--help"}, Strings{"order", "-h"}}) {
    const Outcome outcome = run_premain(arguments);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr("Examples:\n  premain MyApp.app"));
    EXPECT_THAT(outcome.out, HasSubstr("--arch"));
  }
  EXPECT_THAT(run_premain({"--version"}).out,
              ::testing::MatchesRegex("premain [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST(Order, AnOutputFileIsWrittenWholeOrNotAtAll) {
  const Scratch scratch;
  EXPECT_EQ(scratch.premain({demo_app(), "-o", "out.txt"}).out, "");
  const std::string whole = read_file(scratch / "out.txt");
  EXPECT_EQ(whole, run_premain({demo_app()}).out);

  const std::string demo = quote(demo_app().string());
  expect_refused(
      shell("ulimit -f 1; premain " + demo + " --format json -o out.txt", scratch.folder()),
      "out.txt cannot be written");
  EXPECT_EQ(read_file(scratch / "out.txt"), whole);
  EXPECT_EQ(scratch.sh("ls -A"), "out.txt\n");
  expect_refused(scratch.premain({demo_app(), "-o", "absent/out.txt"}), "cannot be written");
}

}  // namespace
}  // namespace premain::test
