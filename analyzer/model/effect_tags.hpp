#pragma once

// The kinds of work that an effect can be. code/models/ says which system calls have each.

#include <cstdint>

#include "model/table.hpp"
#include "premain/report.hpp"

namespace premain {

enum class Tag : std::uint8_t {
  swizzle,
  class_scan,
  dlopen,
  file,
  defaults,
  keychain,
  network,
  ui,
  thread,
  lock,
  sleep,
  notification,
  hook,
  handler,
  image_scan,
  service,
  clock,
  atexit,
};

struct TagRow {
  Tag id;
  std::string_view name;
  /// The least that an event with this effect weighs.
  Weight weight;
};

inline constexpr auto tag_table = std::to_array<TagRow>({
    {Tag::swizzle, "swizzle", Weight::light},
    {Tag::class_scan, "class-scan", Weight::heavy},
    {Tag::dlopen, "dlopen", Weight::heavy},
    {Tag::file, "file", Weight::heavy},
    {Tag::defaults, "defaults", Weight::heavy},
    {Tag::keychain, "keychain", Weight::heavy},
    {Tag::network, "network", Weight::heavy},
    {Tag::ui, "ui", Weight::heavy},
    {Tag::thread, "thread", Weight::light},
    {Tag::lock, "lock", Weight::light},
    {Tag::sleep, "sleep", Weight::heavy},
    {Tag::notification, "notification", Weight::light},
    {Tag::hook, "hook", Weight::light},
    {Tag::handler, "handler", Weight::light},
    {Tag::image_scan, "image-scan", Weight::heavy},
    {Tag::service, "service", Weight::heavy},
    {Tag::clock, "clock", Weight::trivial},
    {Tag::atexit, "atexit", Weight::trivial},
});
static_assert(is_in_enum_order(tag_table));

constexpr const TagRow& row_of(Tag tag) { return tag_table.at(static_cast<std::size_t>(tag)); }
constexpr std::string_view name_of(Tag tag) { return row_of(tag).name; }
/// None for a tag of a later release, which a saved report can hold.
inline std::optional<Tag> tag_of(const Effect& effect) { return id_named(tag_table, effect.tag); }

/// Whether an ordinary launch waits for it.
inline bool is_waited_for(const Effect& effect) {
  return !effect.deferred && effect.likely.value_or(true);
}

inline Weight weight_of(const Effect& effect) {
  const std::optional<Tag> tag = tag_of(effect);
  return effect.weight.value_or(tag ? row_of(*tag).weight : Weight::trivial);
}

inline bool delays_the_launch(const Effect& effect) {
  return is_waited_for(effect) && weight_of(effect) == Weight::heavy;
}

}  // namespace premain
