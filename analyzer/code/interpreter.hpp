#pragma once

#include "code/reader.hpp"

namespace premain::code {

/// Follows every path through the function of `summary`, and fills the summary in.
void interpret(Reader& reader, Summary& summary);

}  // namespace premain::code
