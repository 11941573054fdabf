#pragma once

#include <stdexcept>

namespace premain {

/// Input that cannot be read, or a request that cannot be met. `what()` is one sentence that names
/// the file, the cause and the mend. It may quote the input, so escape it before display.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace premain
