#include "input/plist.hpp"

#include <fmt/format.h>

#include <pugixml.hpp>

#include "core/limits.hpp"

namespace premain::input {
namespace {

bool is(const pugi::xml_node& node, std::string_view name) { return node.name() == name; }

void collect(const pugi::xml_node& value, std::span<const std::string_view> keys,
             std::vector<std::string>& out) {
  if (keys.empty()) {
    if (is(value, "string")) out.emplace_back(value.text().get());
    return;
  }
  if (!is(value, "dict")) return;
  for (const pugi::xml_node& key : value.children("key")) {
    if (key.text().get() != keys.front()) continue;
    const pugi::xml_node next = key.next_sibling();
    if (!is(next, "array")) {
      collect(next, keys.subspan(1), out);
      continue;
    }
    for (const pugi::xml_node& element : next.children()) collect(element, keys.subspan(1), out);
  }
}

}  // namespace

std::vector<std::string> plist_strings(Bytes plist, std::span<const std::string_view> keys) {
  if (plist.size() > limits::plist_bytes) throw Malformed("it is past the limit of 16 MiB");
  if (plist.text().starts_with("bplist")) return binary_plist_strings(plist, keys);
  pugi::xml_document document;
  if (const auto parsed = document.load_buffer(plist.data(), plist.size()); !parsed) {
    throw Malformed(fmt::format("it is neither binary nor XML ({})", parsed.description()));
  }
  std::vector<std::string> found;
  collect(document.child("plist").first_child(), keys, found);
  return found;
}

}  // namespace premain::input
