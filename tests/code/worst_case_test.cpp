// Reads each program of testdata/reader/programs.txt. Its answer says what becomes of its file work
// before main():
//
//   certain  Every launch does it, and it must be called certain.
//   yes      Every launch does it. It must be reported, and not as deferred.
//   maybe    Some launches do. It must be reported, and not be called certain.
//   no       None does. It must not be called certain.
//   never    None does, and that can be told.

#include <map>
#include "support/reader_suite.hpp"

namespace premain::test {
namespace {

struct Program {
  std::string name;
  std::string answer;
  std::string text;
};

std::vector<Program> programs() {
  std::vector<Program> all;
  const std::string file = read_file(source("testdata/reader/programs.txt"));
  for (const std::string_view line : split(file, '\n')) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("== ")) {
      all.push_back({std::string(line.substr(3, colon - 3)), std::string(line.substr(colon + 2))});
    } else if (!all.empty()) {
      all.back().text.append(line).append("\n");
    }
  }
  return all;
}

using WorstCase = ReaderSuite;

TEST_P(WorstCase, EachProgramGetsItsRightAnswer) {
  ASSERT_GE(programs().size(), 60U);
  for (const auto& [name, answer, text] : programs()) {
    const Launch launch = read(text, name.ends_with(".mm") ? name : name + ".m");
    bool reported = false;
    bool certain = false;
    for (const Event& event : launch.events) {
      reported = reported || tags_now(event).contains("file");
      certain = certain || certain_tags(event).contains("file");
    }
    const std::map<std::string, bool> right{{"certain", certain},
                                            {"yes", reported},
                                            {"maybe", reported && !certain},
                                            {"no", !certain},
                                            {"never", !reported}};
    EXPECT_TRUE(right.at(answer)) << name << ": " << answer << "\n" << account_of(launch);
    EXPECT_THAT(launch.events, Not(IsEmpty())) << name;
    EXPECT_THAT(rules(launch), IsEmpty()) << name;
  }
}

// Each entry points to the next, and so leads to all of the rest.
TEST_P(WorstCase, ATableWithTooManyPointersIntoItselfGivesUpTheGlobals) {
  std::string entries;
  for (int i = 1; i < 3000; ++i) entries += fmt::format("&table[{}], ", i);
  const Launch launch = read("static int flag; const void* const table[3000] = {&flag, " + entries +
                             "};\nBOOT { sys_keep((void*)table); if (flag) WORK; }");
  EXPECT_TRUE(launch.events.at(0).reading.value().bound_reached);
  EXPECT_THAT(tags_now(launch.events[0]), Contains("file"));
}

INSTANTIATE_TEST_SUITE_P(Each, WorstCase, reader_toolchains(), toolchain_name);

TEST(Addresses, TheRemainderOfOneIsANumberThatIsNotKnown) {
  const Workshop shop;
  const Launch launch = first_launch(
      shop.app("char table[9];" + constructor("start", "if ((long)table % 3 == 1) sleep(1);")));
  EXPECT_THAT(tags(launch.events.at(0)), ElementsAre("sleep"));
}

}  // namespace
}  // namespace premain::test
