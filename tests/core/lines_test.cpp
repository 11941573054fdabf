#include <gmock/gmock.h>

#include "core/text.hpp"

namespace premain::test {
namespace {

TEST(Lines, OfAnyLengthEndAtEachKindOfLineEnd) {
  for (const std::string ending : {"\n", "\r", "\r\n"}) {
    for (std::size_t length = 0; length < 600; ++length) {
      const std::string line(length, 'x');
      const std::string text = line + ending + "last";
      std::string_view rest = text;
      ASSERT_EQ(take_line(rest), line);
      ASSERT_EQ(take_line(rest), "last");
      ASSERT_EQ(rest, "");
    }
  }
}

}  // namespace
}  // namespace premain::test
