#include "core/text.hpp"
#include "support/code_suite.hpp"
#include "support/corpus.hpp"

namespace premain::test {
namespace {

TEST(Corpus, DetoxHasEveryLabelledSwizzleOnBothArchitectures) {
  const std::string table = read_file(source("testdata/corpus/swizzles.tsv"));
  const std::vector<std::string_view> rows = split(table, '\n');
  ASSERT_EQ(rows.size(), 53U);
  for (const std::string arch : {"arm64", "x86_64"}) {
    const Launch launch = first_launch(detox_framework(), {.arch = arch});
    for (const std::string_view row : std::span(rows).subspan(1)) {
      const std::vector<std::string_view> fields = split(row, '\t');
      EXPECT_THAT(swizzled(event_named(launch, fields.at(0))), Contains(fields.at(1))) << arch;
    }
    // This one only adds a method.
    EXPECT_THAT(swizzled(event_named(launch, "+[CALayer(BackdropDrawingUtils) load]")), IsEmpty());
  }
}

}  // namespace
}  // namespace premain::test
