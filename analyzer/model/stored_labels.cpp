#include "model/stored_labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "core/text.hpp"
#include "model/names.hpp"

namespace premain {
namespace {

constexpr std::string_view load_prefix = "load:";
constexpr std::string_view constructor_prefix = "constructor:";
constexpr std::string_view unnamed_in = "?@";
constexpr std::string_view deferred_suffix = " (deferred)";
constexpr std::string_view unread_suffix = " (in unread code)";

constexpr std::array mark_letters{std::pair{'f', &Fingerprint::functions},
                                  std::pair{'s', &Fingerprint::strings},
                                  std::pair{'v', &Fingerprint::varying}};

}  // namespace

std::string write_key(const EventKey& key, std::string_view image) {
  const std::string_view prefix = key.load ? load_prefix : constructor_prefix;
  if (key.name.empty()) return fmt::format("{}{}{}", prefix, unnamed_in, image);
  return fmt::format("{}{}", prefix, key.name);
}

EventKey read_key(std::string_view text) {
  const std::string_view name = text.substr(text.find(':') + 1);
  if (text.starts_with(load_prefix))
    return {true, std::string(name.starts_with(unnamed_in) ? "" : name)};
  return {false, name.starts_with(unnamed_in) ? "" : without_hashes(name)};
}

std::strong_ordering EffectKey::operator<=>(const EffectKey& other) const {
  const auto order = [](const EffectKey& effect_key) {
    return std::tuple(effect_key.tag ? name_of(*effect_key.tag) : "", effect_key.deferred,
                      std::string_view(effect_key.method), effect_key.in_unread_code);
  };
  return order(*this) <=> order(other);
}

std::string write_effect_key(const EffectKey& effect_key) {
  if (!effect_key.tag) return effect_key.method;
  return fmt::format("{}{}{}", name_of(*effect_key.tag), effect_key.deferred ? deferred_suffix : "",
                     effect_key.in_unread_code ? unread_suffix : "");
}

EffectKey read_effect_key(std::string_view label) {
  for (const TagRow& row : tag_table) {
    if (!label.starts_with(row.name)) continue;
    const std::string_view rest = label.substr(row.name.size());
    if (rest.empty() || rest == deferred_suffix) return {row.id, !rest.empty()};
    if (rest == unread_suffix) return {.tag = row.id, .in_unread_code = true};
  }
  return {.method = std::string(label)};
}

std::vector<std::string> write_fingerprint(const Fingerprint& fingerprint) {
  std::vector<std::string> marks;
  for (const auto& [letter, sample] : mark_letters) {
    for (const std::uint32_t hash : fingerprint.*sample)
      marks.push_back(fmt::format("{}{:06x}", letter, hash));
  }
  return marks;
}

Fingerprint read_fingerprint(const std::vector<std::string>& marks) {
  Fingerprint fingerprint;
  for (const auto& [letter, member] : mark_letters) {
    Fingerprint::Sample& sample = fingerprint.*member;
    for (const std::string_view mark : marks) {
      const auto hash = mark.starts_with(letter) ? parse_number(mark.substr(1), 16) : std::nullopt;
      if (hash) sample.push_back(static_cast<std::uint32_t>(*hash));
    }
    std::ranges::sort(sample);
    sample.resize(std::min(sample.size(), Fingerprint::sample_size));
  }
  return fingerprint;
}

}  // namespace premain
