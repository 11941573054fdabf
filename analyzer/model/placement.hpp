#pragma once

// The rules that place an image or an event, as docs/order.md names them.

#include <cstdint>

#include "model/table.hpp"
#include "premain/report.hpp"

namespace premain {

enum class ImageRule : std::uint8_t {
  libsystem_first,
  inserted_first,
  dependency_first,
  after_its_dependencies,  ///< The executable, or the library that was given alone.
  upward_link_last,
  opened,
};

enum class EventRule : std::uint8_t {
  class_list_order,
  superclass_first,
  categories_after_classes,
  routine_before_constructors,
  constructors_last,
  load_queued,
};

/// What came of a call that opens a library.
enum class OpenOutcome : std::uint8_t {
  followed,
  system,
  fails,
  conditional,
  unknown_path,
  outside,
  limit,
};

template <class Id>
struct PlacementRow {
  Id id;
  std::string_view name;
};

inline constexpr auto image_rules = std::to_array<PlacementRow<ImageRule>>({
    {ImageRule::libsystem_first, "libsystem-first"},
    {ImageRule::inserted_first, "inserted-first"},
    {ImageRule::dependency_first, "dependency-first"},
    {ImageRule::after_its_dependencies, "after-its-dependencies"},
    {ImageRule::upward_link_last, "upward-link-last"},
    {ImageRule::opened, "opened"},
});

inline constexpr auto event_rules = std::to_array<PlacementRow<EventRule>>({
    {EventRule::class_list_order, "class-list-order"},
    {EventRule::superclass_first, "superclass-first"},
    {EventRule::categories_after_classes, "categories-after-classes"},
    {EventRule::routine_before_constructors, "routine-before-constructors"},
    {EventRule::constructors_last, "constructors-last"},
    {EventRule::load_queued, "load-queued"},
});

inline constexpr auto open_outcomes = std::to_array<PlacementRow<OpenOutcome>>({
    {OpenOutcome::followed, "followed"},
    {OpenOutcome::system, "system"},
    {OpenOutcome::fails, "fails"},
    {OpenOutcome::conditional, "conditional"},
    {OpenOutcome::unknown_path, "unknown-path"},
    {OpenOutcome::outside, "outside"},
    {OpenOutcome::limit, "limit"},
});
static_assert(is_in_enum_order(image_rules) && is_in_enum_order(event_rules) &&
              is_in_enum_order(open_outcomes));

/// The reason of a library in `not_run` that a dlopen may run after all.
inline constexpr std::string_view may_be_opened = "may-be-opened";

constexpr std::string_view name_of(ImageRule rule) {
  return image_rules.at(static_cast<std::size_t>(rule)).name;
}
constexpr std::string_view name_of(EventRule rule) {
  return event_rules.at(static_cast<std::size_t>(rule)).name;
}

constexpr std::string_view name_of(OpenOutcome outcome) {
  return open_outcomes.at(static_cast<std::size_t>(outcome)).name;
}

inline OpenOutcome outcome_of(const Opening& opening) {
  return id_named(open_outcomes, opening.outcome).value_or(OpenOutcome::unknown_path);
}

/// None for a static archive, which no rule has placed yet.
inline std::optional<ImageRule> rule_of(const Image& image) {
  return id_named(image_rules, image.reason);
}

constexpr bool is_load(EventKind kind) {
  return kind == EventKind::class_load || kind == EventKind::category_load;
}

/// The executable, or the library or archive that was given alone.
inline bool is_main(const Image& image) {
  return rule_of(image).value_or(ImageRule::after_its_dependencies) ==
         ImageRule::after_its_dependencies;
}

}  // namespace premain
