#pragma once

// The entry points that libFuzzer drives, and that the tests replay its findings through. Each
// returns whether the input was accepted; any exception but Error is a fault.

#include <string_view>

namespace premain::test {

bool fuzz(std::string_view target, std::string_view bytes);

}  // namespace premain::test
