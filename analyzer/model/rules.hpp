#pragma once

// Every rule that a finding can come from. The config reader, the gate, SARIF, the page and a test
// of the docs all read this table.

#include <algorithm>
#include <cstdint>
#include <functional>

#include "model/table.hpp"
#include "premain/report.hpp"

namespace premain {

enum class Rule : std::uint8_t {
  swift_category_load,
  missing_library,
  duplicate_class,
  category_clash,
  initialize_before_load,
  repeated_initialize,
  super_load,
  swizzle_conflict,
  new_event,
  new_effect,
  new_library,
  removed_event,
  moved_event,
  budget,
  forbidden_effect,
  missing_event,
  wrong_order,
  unused_allowance,
  partly_read,
  missing_symbol,
  deadlock,
  used_before_constructed,
  unknown_selector,
  needs_newer_os,
  duplicate_constructor,
  inherited_swizzle,
  handler_conflict,
  instrumented,
  heavier_event,
  renamed_event,
  outside_bundle,
  invalid_binary,
  invalid_signature,
  broken_bundle,
  always_crashes,
  after_main_effect,
  heavier_image,
};

/// What a rule's findings are made from.
enum class Needs : std::uint8_t {
  metadata,  ///< A hazard that `--no-calls` finds too.
  code,      ///< A hazard that is found in machine code.
  gate,      ///< No hazard: `check` holds the launch against a baseline or the config.
};

struct RuleRow {
  Rule id;
  std::string_view name;
  Severity severity;
  Needs needs;
  std::string_view description;
  std::string_view fix;
};

// clang-format off
inline constexpr auto rule_table = std::to_array<RuleRow>({
  {Rule::swift_category_load, "swift-category-load", Severity::error, Needs::metadata,
   "A category on a Swift class has a +load, so the runtime aborts the launch.",
   "Move the code to a constructor, or to the +load of an Objective-C class."},
  {Rule::missing_library, "missing-library", Severity::error, Needs::metadata,
   "A required library is not on the search path, or not in every supported OS, so dyld aborts the launch.",
   "Embed the library, and give the app an rpath that leads to it."},
  {Rule::duplicate_class, "duplicate-class", Severity::warning, Needs::metadata,
   "Two images define one class.",
   "Link the code into one image only."},
  {Rule::category_clash, "category-clash", Severity::warning, Needs::metadata,
   "A class and its categories implement one selector twice.",
   "Give each category's method a name of its own."},
  {Rule::initialize_before_load, "initialize-before-load", Severity::warning, Needs::code,
   "An event triggers the +initialize of a class whose +load is still to come.",
   "Move that set-up into +initialize, or send the message later."},
  {Rule::repeated_initialize, "repeated-initialize", Severity::warning, Needs::code,
   "A +initialize swizzles, subclasses inherit it, and it has no check of self and no once.",
   "Wrap it in dispatch_once, or in a check of self."},
  {Rule::super_load, "super-load", Severity::warning, Needs::code,
   "[super load] runs another +load again.",
   "Delete the [super load]."},
  {Rule::swizzle_conflict, "swizzle-conflict", Severity::warning, Needs::code,
   "Two events replace one method.",
   "Keep one, or make sure that each calls the implementation that it replaced."},
  {Rule::new_event, "new-event", Severity::error, Needs::gate,
   "An event is not in the baseline.",
   "If it is meant, write the baseline again, or allow it with a reason."},
  {Rule::new_effect, "new-effect", Severity::error, Needs::gate,
   "An event has an effect or a swizzle that it does not have in the baseline, or that was unlikely there and is now certain.",
   "If it is meant, write the baseline again, or allow it with a reason."},
  {Rule::new_library, "new-library", Severity::error, Needs::gate,
   "A library loads at launch that is not in the baseline.",
   "If it is meant, write the baseline again, or allow it with a reason."},
  {Rule::removed_event, "removed-event", Severity::note, Needs::gate,
   "An event of the baseline no longer runs.",
   "Write the baseline again, so that the event cannot come back unseen."},
  {Rule::moved_event, "moved-event", Severity::note, Needs::gate,
   "An event has another place in the order than in the baseline.",
   "If its place matters, state that under 'order' in the config."},
  {Rule::budget, "budget", Severity::error, Needs::gate,
   "The launch is over a budget of the config.",
   "Remove launch work, or raise the budget."},
  {Rule::forbidden_effect, "forbidden-effect", Severity::error, Needs::gate,
   "An event has an effect that the config forbids.",
   "Do that after launch, or allow it with a reason."},
  {Rule::missing_event, "missing-event", Severity::error, Needs::gate,
   "An event that the config requires does not run.",
   "If static linking dropped it, use -ObjC or -force_load."},
  {Rule::wrong_order, "wrong-order", Severity::error, Needs::gate,
   "Two events run in another order than the config requires.",
   "'premain explain' with the two positions says why."},
  {Rule::unused_allowance, "unused-allowance", Severity::note, Needs::gate,
   "An allowance of the config excused nothing.",
   "Delete it."},
  {Rule::partly_read, "partly-read", Severity::warning, Needs::gate,
   "The check depends on the effects of an event that has too much code to read in full.",
   "To accept that, record the event in a baseline, or allow it with a reason."},
  {Rule::missing_symbol, "missing-symbol", Severity::error, Needs::metadata,
   "A library lacks a symbol that is imported from it, so dyld aborts with \"Symbol not found\".",
   "Embed the version of the library that the importer was built against, or rebuild the importer."},
  {Rule::deadlock, "deadlock", Severity::error, Needs::code,
   "A once is entered again on its own path, or an event waits for the main queue.",
   "Break the cycle, and use dispatch_async for the main queue."},
  {Rule::used_before_constructed, "used-before-constructed", Severity::warning, Needs::code,
   "An event uses a global that a later event constructs.",
   "Make the global a function-local static, or constant-initialise it."},
  {Rule::unknown_selector, "unknown-selector", Severity::warning, Needs::code,
   "Launch code sends one of the app's classes a message that nothing implements.",
   "If a category in a static library has the method, link with -ObjC."},
  {Rule::needs_newer_os, "needs-newer-os", Severity::warning, Needs::metadata,
   "An embedded library's minimum OS is above the app's, or the executable's is above Info.plist's.",
   "Raise the app's deployment target, or build the library for an older one."},
  {Rule::duplicate_constructor, "duplicate-constructor", Severity::warning, Needs::metadata,
   "One static library's constructors run in two images.",
   "Link the library into one image only, or make it a dynamic framework."},
  {Rule::inherited_swizzle, "inherited-swizzle", Severity::warning, Needs::code,
   "A swizzle that is meant for a subclass changes its superclass.",
   "Call class_addMethod on the subclass first."},
  {Rule::handler_conflict, "handler-conflict", Severity::warning, Needs::code,
   "Two events install a handler for one signal or exception.",
   "Keep one, or make sure that the later calls the handler that it replaced."},
  {Rule::instrumented, "instrumented", Severity::warning, Needs::metadata,
   "An image has coverage or a sanitizer built in.",
   "Turn it off in the configuration that you ship."},
  {Rule::heavier_event, "heavier-event", Severity::error, Needs::gate,
   "An event does far more work than in the baseline.",
   "If it is meant, write the baseline again, or allow it with a reason."},
  {Rule::renamed_event, "renamed-event", Severity::note, Needs::gate,
   "An event of the baseline has a new name, and does the same work.",
   "Write the baseline again."},
  {Rule::outside_bundle, "outside-bundle", Severity::error, Needs::metadata,
   "An app links a library that is not installed with it, so it launches only where that happens to be.",
   "Embed the library, and link it by an @rpath name."},
  {Rule::invalid_binary, "invalid-binary", Severity::error, Needs::metadata,
   "dyld or the kernel refuses a binary.",
   "Link it again as the finding says."},
  {Rule::invalid_signature, "invalid-signature", Severity::error, Needs::metadata,
   "The code signatures of the executable and its libraries cannot work together.",
   "Sign every embedded library and then the app, with one identity, after the last change to them."},
  {Rule::broken_bundle, "broken-bundle", Severity::error, Needs::metadata,
   "Info.plist names an executable, a class or a storyboard that the bundle lacks.",
   "Correct the name in Info.plist."},
  {Rule::always_crashes, "always-crashes", Severity::error, Needs::code,
   "Every path of an event ends the process.",
   "Remove the cause, or do that work after launch."},
  {Rule::after_main_effect, "after-main-effect", Severity::error, Needs::gate,
   "main() or a launch callback has a likely, heavy effect that it does not have in the baseline.",
   "If it must happen during the launch, write the baseline again, or allow it with a reason."},
  {Rule::heavier_image, "heavier-image", Severity::warning, Needs::gate,
   "An image has far more fixups or Swift conformances than in the baseline.",
   "If it is meant, write the baseline again."},
});
// clang-format on
static_assert(is_in_enum_order(rule_table));

constexpr const RuleRow& row_of(Rule rule) { return rule_table.at(static_cast<std::size_t>(rule)); }
constexpr std::string_view name_of(Rule rule) { return row_of(rule).name; }
/// None for a rule of a later release, which a saved report can hold.
inline std::optional<Rule> rule_of(const Finding& finding) {
  return id_named(rule_table, finding.rule);
}

/// With the rule's default severity, and as yet no events.
inline Finding make_finding(Rule rule, std::string message = {},
                            std::vector<std::string> subjects = {}) {
  return {std::string(name_of(rule)),
          row_of(rule).severity,
          std::move(message),
          {},
          std::move(subjects)};
}

inline Finding in_image(std::string image, Finding finding) {
  finding.image = std::move(image);
  return finding;
}

/// Marks a finding as one that ends the launch.
inline Finding as_fatal(Finding finding, std::optional<std::string> only_on = std::nullopt) {
  finding.severity = Severity::error;
  finding.fatal = true;
  finding.only_on = std::move(only_on);
  return finding;
}

inline Finding as_warning(Finding finding, std::optional<std::string> only_on = std::nullopt) {
  finding.severity = Severity::warning;
  finding.only_on = std::move(only_on);
  return finding;
}

/// A fatal finding that no config has excused.
inline bool is_crash(const Finding& finding) {
  return finding.fatal && finding.severity == Severity::error;
}

/// Crashes first, then by severity.
inline void sort_findings(std::vector<Finding>& findings) {
  std::ranges::stable_sort(findings, std::greater(), [](const Finding& finding) {
    return std::pair(is_crash(finding), finding.severity);
  });
}

}  // namespace premain
