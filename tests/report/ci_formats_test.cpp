// A name from a binary stays text in each format.

#include "core/text.hpp"
#include "model/rules.hpp"
#include "report/formats.hpp"
#include "support/audit_suite.hpp"

namespace premain::test {
namespace {

using ::testing::AllOf;
using ::testing::StartsWith;

class CiFormats : public AuditSuite {
 protected:
  // One new event, in `src/a,b c.c`, whose name is made to break out of every format.
  void SetUp() override {
    shop.toolchain.compile_flags = "-O1 -g";
    shop.app("");
    save();
    const std::string name = "<b>|`x`[a](b) @team ]]>&%0A\n::error::e\x1b[2J\x01 error: \xff";
    const std::string stand_in(name.size(), 'Q');
    shop.app({{"src/a,b c.c", "\n" + constructor(stand_in)}});
    shop.sh("dsymutil App.app/App -o App.app.dSYM");
    for (const char* file : {"App.app/App", "App.app.dSYM/Contents/Resources/DWARF/App"}) {
      shop.write(file, replace_all(read_file(shop / file), stand_in, name));
    }
  }

  std::string failed_as(const std::string& format) const {
    const Outcome outcome = gate({"--format", format, "--source-root", "."});
    EXPECT_EQ(outcome.status, 1) << outcome.err;
    EXPECT_EQ(outcome.out.find_first_of("\x1b\x01\xff"), std::string::npos);
    return outcome.out;
  }
};

TEST_F(CiFormats, Markdown) {
  for (const std::string& text : {failed_as("markdown"), diff("markdown").out,
                                  shop.premain({"App.app", "--format", "markdown"}).out}) {
    EXPECT_THAT(text, AllOf(HasSubstr("&lt;b&gt;\\|\\`x\\`[a]\\(b)"), Not(HasSubstr("<b>")),
                            Not(HasSubstr("@team"))));
  }
}

TEST_F(CiFormats, Sarif) {
  const auto document = nlohmann::json::parse(failed_as("sarif"));
  EXPECT_EQ(document.at("version"), "2.1.0");
  const auto& result = document.at("runs").at(0).at("results").at(0);
  EXPECT_EQ(result.at("ruleId"), "new-event");
  EXPECT_EQ(result.at("level"), "error");
  EXPECT_THAT(result.at("message").at("text").get<std::string>(), Not(HasSubstr("](")));
  const auto& place = result.at("locations").at(0).at("physicalLocation");
  EXPECT_EQ(place.at("artifactLocation").at("uri"), "src/a%2Cb%20c.c");
  EXPECT_EQ(place.at("region").at("startLine"), 2);
}

TEST_F(CiFormats, JUnit) {
  shop.write("report.xml", failed_as("junit"));
  EXPECT_THAT(
      shop.sh("python3 -c \"import xml.etree.ElementTree as E; r = E.parse('report.xml').getroot();"
              "print(r.get('failures'), r.find('.//failure').text)\""),
      StartsWith("1 #1 <b>|`x`[a](b) @team ]]>&"));
}

TEST_F(CiFormats, Xcode) {
  const std::string text = failed_as("xcode");
  EXPECT_THAT(text, StartsWith("src/a,b c.c:2: error: #1 <b>"));
  EXPECT_EQ(text.find("error:"), text.rfind("error:"));
  EXPECT_EQ(std::ranges::count(text, '\n'), 2);
}

TEST_F(CiFormats, GitHub) {
  const std::string text = failed_as("github");
  EXPECT_THAT(text, AllOf(StartsWith("::error file=src/a%2Cb c.c,line=2,title=premain new-event::"),
                          HasSubstr("%250A")));
  EXPECT_EQ(std::ranges::count(text, '\n'), 2);
  for (const std::string& log : {text, failed_as("text"), diff().out}) {
    for (const std::string_view line : split(std::string_view(log).substr(1), '\n'))
      EXPECT_FALSE(trim(line).starts_with("::"));
  }
}

using CodeScanning = AuditSuite;

// The properties that GitHub's "SARIF support for code scanning" marks as required.
TEST_F(CodeScanning, AnIncompleteRunHasAllThatGitHubRequires) {
  shop.app("", shop.framework("Kit", "") + " " + shop.framework("Log", ""));
  shop.sh("rm -r App.app/Frameworks");
  const auto sarif = [&] {
    return nlohmann::json::parse(check({"--format", "sarif"}).out).at("runs").at(0);
  };
  const auto run = sarif();
  EXPECT_EQ(run.at("invocations").at(0).at("executionSuccessful"), true);
  std::map<std::string, nlohmann::json> described;
  for (const auto& rule : run.at("tool").at("driver").at("rules")) {
    for (const char* part : {"shortDescription", "fullDescription", "help"})
      EXPECT_NE(rule.at(part).at("text"), "");
    described[rule.at("id").get<std::string>()] = rule;
  }
  EXPECT_EQ(described.at("incomplete").at("defaultConfiguration").at("level"), "error");
  EXPECT_EQ(described.at("missing-library").at("help").at("text").get<std::string>(),
            row_of(Rule::missing_library).fix);
  std::set<std::string> hashes;
  for (const auto& result : run.at("results")) {
    EXPECT_TRUE(described.contains(result.at("ruleId").get<std::string>()));
    const auto& place = result.at("locations").at(0).at("physicalLocation");
    EXPECT_EQ(place.at("artifactLocation").at("uri"), "App");
    EXPECT_EQ(place.at("region").at("startLine"), 1);
    EXPECT_TRUE(
        hashes
            .insert(
                result.at("partialFingerprints").at("primaryLocationLineHash").get<std::string>())
            .second);
  }
  EXPECT_GE(hashes.size(), 3U);

  shop.app(constructor("later"), shop.framework("Kit", "") + " " + shop.framework("Log", ""));
  shop.sh("rm -r App.app/Frameworks");
  EXPECT_EQ(sarif().at("results").at(0).at("partialFingerprints"),
            run.at("results").at(0).at("partialFingerprints"));
}

TEST_F(CodeScanning, PastItsLimitTheErrorsStayAndTheRestAreCounted) {
  Report many{.launches = {{.name = "App"}}};
  many.launches[0].findings.assign(5009, make_finding(Rule::moved_event, "Moved."));
  many.launches[0].findings.push_back(make_finding(Rule::budget, "Over."));
  const auto document = nlohmann::json::parse(report::sarif(many, {}));
  const auto& results = document.at("runs").at(0).at("results");
  ASSERT_EQ(results.size(), 5000U);
  EXPECT_EQ(results.front().at("ruleId"), "budget");
  EXPECT_THAT(results.back().at("message").at("text").get<std::string>(), StartsWith("11 more"));
}

TEST_F(CodeScanning, ALibrarysFindingLiesOnThatLibrary) {
  shop.app("");
  save();
  shop.app("", shop.framework("Kit", "", shop.framework("Gone", "")));
  shop.sh("rm -r App.app/Frameworks/Gone.framework");
  const auto document = nlohmann::json::parse(gate({"--format", "sarif"}).out);
  Strings rules;
  for (const auto& result : document.at("runs").at(0).at("results")) {
    rules.push_back(result.at("ruleId"));
    EXPECT_EQ(result.at("locations").at(0).at("physicalLocation").at("artifactLocation").at("uri"),
              "Frameworks/Kit.framework/Kit");
  }
  EXPECT_THAT(rules, ::testing::IsSupersetOf({"missing-library", "new-library"}));
}

TEST(ServiceLimits, JUnitNamesDiffer) {
  Report twice{.launches = {{.name = "App"}}};
  twice.launches[0].findings.assign(2,
                                    make_finding(Rule::new_event, "New.", {"constructor:?@App"}));
  EXPECT_THAT(report::junit(twice, {}),
              AllOf(HasSubstr(R"(name="new-event: constructor:?@App")"),
                    HasSubstr(R"-(name="new-event: constructor:?@App (2)")-")));
}

TEST(ServiceLimits, GitHubGetsTheWorstTenOfALevelWithTheRestCounted) {
  Report many{.launches = {{.name = "App"}}};
  Launch& launch = many.launches[0];
  for (std::size_t i = 1; i <= 30; ++i) {
    launch.events.push_back(
        {.position = i, .work = Work{i == 30 ? Weight::heavy : Weight::trivial}});
    launch.findings.push_back(make_finding(Rule::new_event, fmt::format("Event {}.", i)));
    launch.findings.back().events = {{"", i}};
  }
  launch.findings.push_back(make_finding(Rule::deadlock, "It may hang."));
  launch.findings.back().severity = Severity::warning;
  const std::string text = report::github_annotations(many, {});
  EXPECT_EQ(std::ranges::count(text, '\n'), 12);
  EXPECT_THAT(text, AllOf(StartsWith("::error title=premain new-event::Event 30."),
                          HasSubstr("21 more results"), HasSubstr("It may hang.")));
}

// swift-build: GenericOutputParser takes no line that has a quote before its severity.
TEST(ServiceLimits, XcodeGetsAPathWithAQuoteAfterTheSeverity) {
  Report one{.launches = {{.name = "App"}}};
  one.launches[0].events.push_back({.position = 1, .owner = {"App", "dwarf", "Kim's App/a.m", 3}});
  one.launches[0].findings.push_back(make_finding(Rule::new_event, "New."));
  one.launches[0].findings[0].events = {{"", 1}};
  EXPECT_THAT(report::xcode_lines(one, {}), StartsWith("error: Kim's App/a.m:3: New."));
}

TEST(ServiceLimits, JsonAndSarifEscapeControlCodesAndOverrides) {
  const std::string name = nlohmann::json::parse(R"("a\u009bb\u202ec")");
  Report one{.launches = {{.name = name}}};
  one.launches[0].findings.push_back(make_finding(Rule::new_event, name, {name}));
  for (const std::string& text : {to_json(one), report::sarif(one, {})})
    EXPECT_TRUE(is_plain_ascii(replace_all(text, "\n", ""))) << text;
  EXPECT_EQ(from_json(to_json(one)).launches.at(0).name, name);
}

using Comment = AuditSuite;

TEST_F(Comment, MarkdownFitsAPullRequestComment) {
  shop.app("");
  save();
  std::string many;
  for (int i = 0; i < 400; ++i)
    many += constructor(fmt::format("f{}{}", i, std::string(1500, '_')));
  shop.app(many);
  for (const Outcome& outcome : {gate({"--format", "markdown"}), diff("markdown")}) {
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("| App | 400 | 0 | 0 |"), HasSubstr("To accept it"),
                                   HasSubstr(" more, which the HTML and JSON reports list")));
    EXPECT_LT(outcome.out.size(), 65536U);
  }
}

TEST_F(Comment, MarkdownOfManyLaunchesSaysThatItIsCutShort) {
  Report many;
  for (int i = 0; i < 200; ++i) {
    many.launches.push_back({.name = fmt::format("App{}", i),
                             .findings = {make_finding(Rule::budget, std::string(1000, 'x'))}});
  }
  shop.write("many.json", to_json(many));
  const Outcome outcome = shop.premain({"many.json", "--format", "markdown"});
  EXPECT_THAT(outcome.out, HasSubstr("Cut short")) << outcome.err;
  EXPECT_LT(outcome.out.size(), 65536U);
}

}  // namespace
}  // namespace premain::test
