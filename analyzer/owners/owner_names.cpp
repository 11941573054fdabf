#include "owners/owner_names.hpp"

#include <fmt/format.h>

#include <vector>

#include "core/text.hpp"

namespace premain::owners {
namespace {

using Parts = std::vector<std::string_view>;

// The owner named after the folder at `i`, if that is a dependency manager's. The last part is the
// file, and never an owner.
std::optional<std::string> owner_after(const Parts& parts, std::size_t i) {
  const auto folder = [&](std::size_t distance) {
    return i + distance + 1 < parts.size() ? std::optional<std::string>(parts[i + distance])
                                           : std::nullopt;
  };
  const std::string marker = lower(parts[i]);
  const std::string next = folder(1).value_or("");
  if (marker == "pods" && next == "Target Support Files") return folder(2);
  if (marker == "pods" && next == "Headers") return folder(3);
  if (marker == "node_modules" && next.starts_with('@') && folder(2)) {
    return fmt::format("{}/{}", next, parts[i + 2]);
  }
  if (marker == ".symlinks" && next == "plugins") return folder(2);
  if (marker == "pods" || marker == "checkouts" || marker == "node_modules") return folder(1);
  return std::nullopt;
}

// Xcode compiles each target into TARGET.build/Objects-normal/ARCH and SwiftPM into TARGET.build.
// Xcode links each package into one PACKAGE.o among the products.
std::optional<std::string> build_target(const Parts& parts) {
  for (std::size_t i = parts.size() - 1; i-- > 0;) {
    if (parts[i].ends_with(".build") && parts[i] != ".build") {
      return std::string(without_extension(parts[i]));
    }
  }
  const bool product = parts.size() >= 3 && (parts[parts.size() - 3] == "Products" ||
                                             parts[parts.size() - 3] == "BuildProductsPath" ||
                                             parts[parts.size() - 3] == "UninstalledProducts");
  return product ? std::optional<std::string>(without_extension(parts.back())) : std::nullopt;
}

// Where the member's name opens. It may hold brackets of its own: `UIView+Kit (old).o`.
std::size_t member_start(std::string_view path) {
  int depth = 0;
  for (std::size_t i = path.size(); path.ends_with(')') && i-- > 0;) {
    if (path[i] == ')') ++depth;
    if (path[i] == '(' && --depth == 0) return i;
  }
  return std::string_view::npos;
}

}  // namespace

std::string library_name(std::string_view file_name) {
  if (!has_extension(file_name, ".a")) return std::string(file_name);
  const std::string_view stem = without_extension(file_name);
  return std::string(stem.size() > 3 && stem.starts_with("lib") ? stem.substr(3) : stem);
}

ObjectOwner owner_of_object(std::string_view path) {
  if (const std::size_t open = member_start(path); open != std::string_view::npos) {
    std::string_view archive = leaf_name(path.substr(0, open));
    while (archive.ends_with(']') && archive.find('[') != std::string_view::npos) {
      archive = archive.substr(0, archive.rfind('['));
    }
    return {library_name(archive), std::string(path.substr(open + 1, path.size() - open - 2))};
  }
  const Parts parts = split(path, '/');
  if (parts.empty()) return {};
  ObjectOwner owner{build_target(parts), std::string(parts.back())};
  // A static framework can be one object file.
  if (path.find(fmt::format("{}.framework/", parts.back())) != std::string_view::npos) {
    owner.name = parts.back();
  }
  if (!owner.name) owner.name = owner_of_source(path);
  return owner;
}

std::optional<std::string> owner_of_source(std::string_view path) {
  const Parts parts = split(path, '/');
  for (std::size_t i = parts.size(); i-- > 0;) {
    if (auto owner = owner_after(parts, i)) return owner;
  }
  return std::nullopt;
}

}  // namespace premain::owners
