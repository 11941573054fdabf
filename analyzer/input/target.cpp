#include "input/target.hpp"

#include <fmt/format.h>

#include "input/bundle.hpp"

namespace premain::input {

Targets find_targets(const Node& input) {
  if (!input.is_folder()) {
    return {.list = {{.name = input.name(), .binary = input, .base = input.parent()}}};
  }
  const BundleBinary binary = bundle_binary(input);
  if (!binary.file) {
    throw Error(binary.remark.value_or("") + "; pass an app, a framework or the binary in one");
  }
  Targets targets{
      .list = {
          {.name = binary.file->name(), .binary = binary.file, .bundle = input, .base = input}}};
  if (binary.remark) targets.notes.push_back(fmt::format("{} {}.", input.name(), *binary.remark));
  return targets;
}

}  // namespace premain::input
