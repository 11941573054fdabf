// The manual's examples are run, and its lists are held against the program's.

#include "core/text.hpp"
#include "model/coverage.hpp"
#include "model/effect_tags.hpp"
#include "model/enum_names.hpp"
#include "model/gap_codes.hpp"
#include "model/rules.hpp"
#include "model/unchecked_codes.hpp"
#include "report/words.hpp"
#include "support/audit_suite.hpp"

namespace premain::test {
namespace {

std::vector<fs::path> pages() {
  std::vector<fs::path> found{source("README.md")};
  for (const auto& entry : fs::directory_iterator(source("docs"))) {
    if (entry.path().extension() == ".md") found.push_back(entry.path());
  }
  return found;
}

/// Each stretch of `text` that lies between `open` and the next `close`.
Strings between(const std::string& text, const std::string& open, const std::string& close) {
  Strings found;
  for (std::size_t at = text.find(open); at != std::string::npos; at = text.find(open, at)) {
    at += open.size();
    found.push_back(text.substr(at, text.find(close, at) - at));
  }
  return found;
}

Strings blocks(const fs::path& page, const std::string& language) {
  return between(read_file(page), "```" + language + "\n", "```");
}

TEST(Manual, ShowsRealOutput) {
  std::size_t examples = 0;
  for (const fs::path& page : pages()) {
    for (const std::string& block : blocks(page, "console")) {
      std::string_view shown = block;
      const std::string output = shell(std::string(take_line(shown).substr(2)), source(".")).out;
      EXPECT_TRUE(matches_glob(replace_all(shown, "...\n", "*"), output)) << page << " has\n"
                                                                          << block << "but it is\n"
                                                                          << output;
      ++examples;
    }
  }
  EXPECT_GE(examples, 3U);
}

TEST(Manual, ConfigExamplesGiveTheVerdictsThatTheyState) {
  const Strings examples = blocks(source("docs/config.md"), "yaml");
  EXPECT_GE(examples.size(), 5U);
  for (const std::string& example : examples) {
    const Scratch scratch;
    scratch.write(".premain.yml", example);
    const bool passes = example.starts_with("# PASS");
    expect_outcome(scratch.premain({"check", demo_app()}), passes ? 0 : 1,
                   passes ? "PASS" : "FAIL: 1 violation ");
  }
}

TEST(Manual, HasEveryRuleTagAndGapCode) {
  const auto expect_listed = [](const auto& table, const std::string& text) {
    for (const std::string& name : names_in(table)) EXPECT_THAT(text, HasSubstr("`" + name + "`"));
  };
  const std::string behaviour = read_file(source("docs/behaviour.md"));
  expect_listed(tag_table, behaviour);
  expect_listed(gap_table, read_file(source("docs/inputs.md")));
  expect_listed(unchecked_table, read_file(source("docs/launch.md")));
  expect_listed(scope_table, read_file(source("docs/output.md")));
  const std::string rules = read_file(source("docs/rules.md"));
  for (const RuleRow& rule : rule_table) {
    EXPECT_THAT(rules, HasSubstr(fmt::format("| `{}` | {} |", rule.name, name_of(rule.severity))));
  }
}

TEST(Manual, NoFolderIncludesOneThatIsFurtherDownTheArchitecturesTable) {
  const std::string page = read_file(source("docs/architecture.md"));
  const Strings layers = between(page.substr(0, page.find("## The code reader")), "\n| `", "/`");
  const auto rank = [&](const std::string& path) {
    return std::ranges::find(layers, path.substr(0, path.find('/'))) - layers.begin();
  };
  for (const auto& entry : fs::recursive_directory_iterator(source("analyzer"))) {
    const std::string file = entry.path().lexically_relative(source("analyzer")).string();
    if (!file.ends_with("pp")) continue;
    ASSERT_LT(rank(file), std::ssize(layers)) << file;
    for (const std::string& header : between(read_file(entry.path()), "#include \"", "\""))
      EXPECT_TRUE(header.starts_with("premain/") || rank(header) <= rank(file))
          << file << ": " << header;
  }
}

TEST(Manual, ShowsTheExampleThatIsBuilt) {
  EXPECT_THAT(blocks(source("docs/install.md"), "cpp"),
              ElementsAre(read_file(source("tests/install/example/main.cpp"))));
}

TEST(Manual, LinksLeadToFilesAndTheReadmeToEveryPage) {
  const std::string readme = read_file(source("README.md"));
  for (const fs::path& page : pages()) {
    for (const std::string& link : between(read_file(page), "](", ")")) {
      EXPECT_TRUE(fs::exists(page.parent_path() / link.substr(0, link.find('#')))) << page << link;
    }
    EXPECT_TRUE(page.filename() == "README.md" ||
                readme.find("docs/" + page.filename().string()) != std::string::npos)
        << page;
  }
}

TEST(Manual, TheManPageAndTheCompletionsHaveEveryOption) {
  const Strings options = between(run_premain({"check", "--help"}).out, " --", " ");
  EXPECT_GE(options.size(), 17U);
  for (const char* file : {"docs/premain.1", "scripts/completions/premain.bash",
                           "scripts/completions/_premain", "scripts/completions/premain.fish"}) {
    const std::string text =
        replace_all(replace_all(read_file(source(file)), "\\-", "-"), " -l ", " --");
    for (const std::string& option : options) EXPECT_THAT(text, HasSubstr("--" + option)) << file;
  }
}

TEST(Manual, BashCompletesCommandsOptionsAndFormats) {
  const auto offered = [](const std::string& words) {
    return shell(
               "bash -c " +
                   quote(
                       ". scripts/completions/premain.bash; COMP_WORDS=(premain " + words +
                       "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _premain; echo ${COMPREPLY[*]}"),
               source("."))
        .out;
  };
  EXPECT_EQ(offered("ch"), "check\n");
  EXPECT_EQ(offered("check App.app --w"), "--write-baseline\n");
  EXPECT_EQ(offered("diff --format ''"), "text json markdown html\n");
}

}  // namespace
}  // namespace premain::test
