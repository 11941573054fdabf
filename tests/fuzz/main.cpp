#include <cstdint>
#include <cstdlib>

#include "fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const target = std::getenv("PREMAIN_FUZZ_TARGET");
  premain::test::fuzz(target == nullptr ? "macho" : target,
                      {reinterpret_cast<const char*>(data), size});
  return 0;
}
