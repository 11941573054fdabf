#include "assemble/name_book.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/names.hpp"
#include "swift_names/demangle.hpp"

namespace premain::assemble {

void NameBook::want_method(const predict::Implementation& method, bool with_owner) {
  const std::optional<Location> location = method.location();
  if (location && with_owner) want_origin(*location);
  if (location && !with_owner) want_name(*location);
}

void NameBook::want_path(const code::Path& path) {
  for (const code::Frame& frame : path) want_name(frame.location);
}

const std::string* NameBook::own_symbol(Location place) const {
  for (const std::string& symbol : symbols(place)) {
    if (!symbol.starts_with("__MergedGlobals")) return &symbol;
  }
  return nullptr;
}

std::optional<std::string> NameBook::global(Location place) const {
  const std::string* symbol = own_symbol(place);
  return symbol == nullptr ? std::nullopt : std::optional(readable_name(*symbol));
}

std::optional<std::string> NameBook::stored_global(Location place) const {
  const std::string* symbol = own_symbol(place);
  if (symbol == nullptr) return std::nullopt;
  return swift_names::dotted_name(*symbol).value_or(function_name(*symbol));
}

void NameBook::look_up(owners::OriginFinder& finder, const files::Target& target,
                       std::vector<Gap>& gaps) {
  origins_ = finder.find(target, process_, std::move(wanted_), gaps);
}

owners::Origin NameBook::origin(ImageId image, std::optional<std::uint64_t> address) const {
  const auto found = address ? origins_[image].find(*address) : origins_[image].end();
  if (found != origins_[image].end() && !found->second.owner.source.empty()) return found->second;
  return {.owner = owners::default_owner(process_, image)};
}

const std::vector<std::string>& NameBook::symbols(Location location) const {
  static const std::vector<std::string> none;
  const auto found = origins_[location.image].find(location.address);
  return found == origins_[location.image].end() ? none : found->second.symbols;
}

std::string NameBook::with_category(std::string name, Location location) const {
  const std::vector<std::string>& known = symbols(location);
  if (std::ranges::find(known, name) != known.end()) return name;
  const std::size_t space = name.find(' ');
  const std::string start = name.substr(0, std::min(name.find('('), space)) + "(";
  const std::string end = ")" + name.substr(std::min(space, name.size()));
  for (const std::string& symbol : known) {
    if (symbol.starts_with(start) && symbol.ends_with(end)) return symbol;
  }
  return name;
}

std::string NameBook::method(const predict::Implementation& method) const {
  return with_category(lookup_.name_of(method), method.location().value_or(Location{method.image}));
}

std::vector<std::string> NameBook::path(const code::Path& path) const {
  std::vector<std::string> names;
  for (const auto& [location, method] : path) {
    const std::vector<std::string>& known = symbols(location);
    if (!method.empty()) {
      names.push_back(with_category(method, location));
    } else if (known.empty()) {
      names.push_back(fmt::format("{:#x}", location.address));
    } else if (!known.front().starts_with("_OUTLINED_FUNCTION") &&
               known.front().find(".cold.") == std::string::npos) {
      names.push_back(readable_name(known.front()));
    }
  }
  return names;
}

}  // namespace premain::assemble
