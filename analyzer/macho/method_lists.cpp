// objc4: method_list_t and method_t in objc-runtime-new.h.

#include "macho/method_lists.hpp"

#include <algorithm>
#include <span>

#include "macho/exports.hpp"

namespace premain::macho {
namespace {

constexpr std::uint32_t flag_relative = 0x80000000;
/// Selectors as offsets from a base that only the shared cache has.
constexpr std::uint32_t flag_direct_selectors = 0x40000000;
constexpr std::uint32_t entry_size_mask = 0xfffc;
constexpr std::uint64_t relative_entry_size = 12;

template <class Counter>
void spend(Counter& left, std::uint64_t methods) {
  left -= static_cast<std::int64_t>(methods);
  if (left < 0)
    throw OverLimit("is past the limit on methods: its classes list more than it has room for");
}

std::optional<Method> method_from(const Binary& image, std::uint64_t name_slot,
                                  std::optional<std::uint64_t> implementation) {
  const Pointer name = image.pointers.at(name_slot);
  const auto selector = name.is_address() ? image.memory.string_at(name.address) : std::nullopt;
  if (!selector || selector->empty()) return std::nullopt;
  return Method{*selector,
                implementation ? image.memory.code_address(*implementation) : std::nullopt};
}

std::optional<Method> big_method(const Binary& image, std::uint64_t at) {
  return method_from(image, at, local_target(image, at + (2 * image.commands.pointer_size)));
}

// Each field is a distance from its own address, and the name's leads to a selector reference.
std::optional<Method> relative_method(const Binary& image, std::uint64_t at) {
  const auto entry = image.memory.read(at, relative_entry_size);
  if (!entry) return std::nullopt;
  const std::int32_t distance = entry->i32(8);
  return method_from(image, displace(at, entry->i32(0)),
                     distance == 0 ? std::nullopt : std::optional(displace(at + 8, distance)));
}

}  // namespace

MethodReader::MethodReader(const Binary& image)
    : image_(&image), left_(std::ssize(image.bytes.text()) + 1'000'000) {}

MethodList MethodReader::operator()(MethodListId list) {
  if (list == no_methods) return {};
  // A set low bit marks a list of lists, which only the shared cache has.
  const auto header = list % 2 == 0 ? image_->memory.read(list, 8) : std::nullopt;
  if (!header) return {.complete = false};

  const std::uint32_t flags = header->u32(0);
  const std::uint64_t count = header->u32(4);
  const bool relative = (flags & flag_relative) != 0;
  const std::uint64_t least = relative ? relative_entry_size : 3 * image_->commands.pointer_size;
  const std::uint64_t size = std::max<std::uint64_t>(flags & entry_size_mask, least);
  if ((flags & flag_direct_selectors) != 0 ||
      image_->memory.region(list, 8 + (count * size)) == nullptr) {
    return {.complete = false};
  }
  spend(left_, count);

  MethodList result{.complete = size == (flags & entry_size_mask)};
  result.methods.reserve(count);
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t at = list + 8 + (i * size);
    const auto method = relative ? relative_method(*image_, at) : big_method(*image_, at);
    if (method) result.methods.push_back(*method);
    result.complete = result.complete && method;
  }
  return result;
}

bool RepeatFinder::operator()(MethodListId list) {
  const auto header = image_->memory.read(list, 8);
  if (!header) return false;
  const std::uint64_t count = header->u32(4);
  const std::uint64_t size = header->u32(0) & entry_size_mask;
  if (count < 2 || size < relative_entry_size) return false;
  const std::uint64_t end = 8 + (count * size);
  const auto whole = image_->memory.read(list, end);
  if (!whole) return false;
  spend(left_, count);
  // Every pointer format keeps the low bits of its target in place.
  const std::uint32_t relative = (header->u32(0) & flag_relative) != 0 ? ~0U : 0;
  const std::uint32_t mask = image_->commands.pointer_size == 8 ? ~0U : relative | 0x3ffffff;
  const auto name_at = [=, bytes = *whole](std::uint64_t at) {
    return (bytes.u32(at) + (static_cast<std::uint32_t>(at) & relative)) & mask;
  };
  const auto repeats = [&] {
    std::vector<std::uint32_t> names;
    names.reserve(count);
    for (std::uint64_t at = 8; at < end; at += size) names.push_back(name_at(at));
    std::ranges::sort(names);
    return std::ranges::adjacent_find(names) != names.end();
  };
  // An archive has thousands of small images, and a table for each would add up.
  if (image_->bytes.size() < 1 << 16) return repeats();
  constexpr unsigned hash_bits = 11;
  if (last_list_with_.empty()) last_list_with_.resize(1U << hash_bits);
  const std::span<MethodListId> last = last_list_with_;
  for (std::uint64_t at = 8; at < end; at += size) {
    if (std::exchange(last[(name_at(at) * 0x9e3779b1U) >> (32 - hash_bits)], list) == list)
      return repeats();
  }
  return false;
}

}  // namespace premain::macho
