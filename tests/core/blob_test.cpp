#include "core/blob.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "support/shell.hpp"

namespace premain::test {
namespace {

TEST(Blobs, KeepTheirBytesWhenPagesAreReleased) {
  const std::string text(9 << 20, 'x');
  const Scratch scratch;
  scratch.write("large", text);
  const std::shared_ptr<Blob> inflated = Blob::allocate(text.size());
  std::ranges::copy(text, inflated->writable().begin());
  for (const auto& blob : {Blob::map(scratch / "large"), std::shared_ptr<const Blob>(inflated)}) {
    blob->release_pages(blob->bytes().from(100));
    EXPECT_TRUE(blob->bytes().text() == text);
  }
}

}  // namespace
}  // namespace premain::test
