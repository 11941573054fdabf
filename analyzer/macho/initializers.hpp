#pragma once

#include <vector>

#include "core/facts.hpp"
#include "macho/damage.hpp"
#include "macho/image.hpp"

namespace premain::macho {

/// The -init routine and the entries of every initializer section, which is known by its type and
/// not its name. An entry that cannot be read is kept, without an address.
std::vector<Initializer> read_initializers(const Image& image, Damage& damage);

}  // namespace premain::macho
