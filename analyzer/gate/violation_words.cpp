#include "gate/violation_words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <tuple>

#include "core/text.hpp"
#include "model/names.hpp"
#include "model/reading.hpp"
#include "swift_names/demangle.hpp"

namespace premain::gate {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t most_named = 3;

void add_new(Names& names, std::string name) {
  if (std::ranges::find(names, name) == names.end()) names.push_back(std::move(name));
}

// The heaviest first, and those that wait for later last.
Names calls_of(const Event& event, std::vector<Effect> effects) {
  std::ranges::stable_sort(effects, std::greater(), [](const Effect& effect) {
    return std::tuple(!effect.deferred, is_waited_for(effect), weight_of(effect));
  });
  Names calls;
  for (const Effect& effect : effects)
    add_new(calls,
            fmt::format("{} ({}{})", effect.call, effect.tag, effect.deferred ? ", deferred" : ""));
  return calls.empty() ? event.calls.value_or(Names()) : calls;
}

std::string globals_of(const std::vector<Global>& globals) {
  Names names;
  for (const Global& global : globals) {
    if (global.name) names.push_back(*global.name);
  }
  return names.size() == globals.size() ? listed(names, most_named)
                                        : counted(globals.size(), "global");
}

// In quotes, and with a * for each byte that a terminal or YAML might change.
std::string pattern_for(std::string_view text) {
  std::string pattern = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') pattern += '\\';
    pattern += is_plain_ascii({&letter, 1}) ? letter : '*';
  }
  return pattern + "\"";
}

// Swift's symbols and classes begin with their module, so that is what several have in common.
bool begins_with_a_module(const std::string& subject) {
  return swift_names::is_mangled(subject) || subject.find("_Tt") != std::string::npos ||
         subject.find('.') != std::string::npos;
}

std::string common_start(const Names& names) {
  std::string start = names.empty() ? "" : names.front();
  for (const std::string& name : names)
    start.erase(std::ranges::mismatch(start, name).in1, start.end());
  return start;
}

}  // namespace

std::string what_it_does(const Event& event) {
  if (!event.effects) return "Its code was not read.";
  Names parts;
  if (const Names calls = calls_of(event, *event.effects); !calls.empty())
    parts.push_back("calls " + listed(calls, most_named));
  Names methods;
  for (const Swizzle& swizzle : event.swizzles.value_or(std::vector<Swizzle>()))
    add_new(methods, swizzle.method);
  if (!methods.empty()) parts.push_back("swizzles " + listed(methods, most_named));
  if (event.globals && !event.globals->empty())
    parts.push_back("sets up " + globals_of(*event.globals));
  if (parts.empty() && event.work) {
    parts.push_back(fmt::format("runs {}, with {}",
                                counted(event.work->instructions, "instruction"),
                                counted(event.work->system_calls, "system call")));
  }
  if (parts.empty()) parts.emplace_back("has no effect that was seen");
  if (may_do_more(event)) parts.emplace_back("may do more");
  return fmt::format("It {}.", fmt::join(parts, "; it "));
}

AllowEntry allow_entry_for(const GateFinding& found) {
  Names keys{fmt::format("rule: {}", name_of(found.rule))};
  bool exact = true;
  const Event* event = found.events.empty() ? nullptr : found.events.front();
  if (event != nullptr && !event->name && event->key.empty()) {
    // A step without a name.
    keys.push_back("owner: " + pattern_for(event->owner.name));
    exact = false;
  } else if (event != nullptr) {
    keys.push_back("event: " + pattern_for(without_hashes(event->name.value_or(event->key))));
    exact = event->name.has_value();
  }
  if (found.effect) keys.push_back(fmt::format("effect: {}", name_of(*found.effect)));
  const Names& subjects = found.finding.subjects;
  if (subjects.size() == 1 && !trim(subjects.front()).empty()) {
    const bool said = (event != nullptr && subjects.front() == event->key) ||
                      (found.effect && subjects.front() == name_of(*found.effect));
    if (!said) keys.push_back("subject: " + pattern_for(subjects.front()));
  } else if (event == nullptr && std::ranges::any_of(subjects, begins_with_a_module)) {
    Names patterns;
    for (const std::string& subject : subjects) patterns.push_back(pattern_for(subject));
    keys.push_back(fmt::format("subject: [{}]", fmt::join(patterns, ", ")));
  } else if (event == nullptr) {
    keys.push_back("subject: " + pattern_for(common_start(subjects) + "*"));
    exact = false;
  }
  return {fmt::format("- {{{}, reason: \"Say why.\"}}", fmt::join(keys, ", ")), exact};
}

}  // namespace premain::gate
