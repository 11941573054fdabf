// libdispatch traps when a thread enters a once that it is running, or waits for the queue that it
// is on, and libplatform when it takes an unfair lock that it holds. Every event runs on the main
// thread, so it waits for ever for what only the main queue can do.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "hazards/hazards.hpp"
#include "model/coverage.hpp"
#include "swift_names/demangle.hpp"

namespace premain::hazards {
namespace {

std::string describe_cycle(const Scene& scene, const code::FoundAct& act, const Event& event) {
  const code::Path& path = act.route.path;
  // The function that holds the once is the last before it.
  const std::size_t start = std::min(act.cycle_start, path.size());
  std::vector<std::string> cycle = scene.name_path(
      {path.begin() + static_cast<std::ptrdiff_t>(start == 0 ? 0 : start - 1), path.end()});
  if (start == 0) cycle.insert(cycle.begin(), event.name.value_or("the event"));
  return fmt::format("enters {} again while it is running: {}", act.subject,
                     fmt::join(cycle, " > "));
}

// What it does, and the fix.
std::pair<std::string, std::string_view> cause_of(const code::FoundAct& act) {
  using enum code::FoundAct::Kind;
  if (act.kind == main_queue_wait)
    return {fmt::format("calls {} on the main queue, which it is holding up", act.subject),
            "It is on the main thread already: call the block directly, or use dispatch_async."};
  if (act.kind == main_queue_work)
    return {
        fmt::format("waits in {} for a block on the main queue, which it is holding up",
                    act.subject),
        "The main queue runs nothing before main(): do the work directly, or do not wait for it."};
  if (act.subject.starts_with("dispatch_"))
    return {fmt::format("calls {} on the serial queue that it is on", act.subject),
            "Call the block directly."};
  return {fmt::format("calls {} on a lock that it holds", act.subject),
          "Unlock it first, or use a recursive lock."};
}

Finding describe(const Scene& scene, std::size_t index, const code::FoundAct& act) {
  const Event& event = scene.launch.events[index];
  const bool is_once = act.kind == code::FoundAct::Kind::reentered_once;
  Finding finding = make_finding(Rule::deadlock, {}, {event.key, act.subject});
  finding.fatal = act.route.certain;
  if (!act.route.certain) finding.severity = Severity::warning;
  if (!is_once && act.kind != code::FoundAct::Kind::main_queue_wait)
    finding.scope = name_of(Scope::waits);
  const std::vector<std::string> path = scene.name_path(act.route.path);
  const auto [what, fix] =
      is_once
          ? std::pair<std::string, std::string_view>(
                describe_cycle(scene, act, event),
                "Break the cycle: pass the object in, or do that work after the once has returned.")
          : cause_of(act);
  finding.message = fmt::format(
      "{} {}{}. The app hangs or traps before main(){}. {}", scene.refer_to_all({index}, finding),
      swift_names::demangle_words(what), is_once || path.empty() ? "" : ", in " + path.back(),
      act.route.certain ? "" : ", " + swift_names::demangle_words(act.route.condition), fix);
  return finding;
}

}  // namespace

void find_deadlocks(const Scene& scene, Findings& out) {
  for (std::size_t i = 0; i < scene.evidence.behaviours.size(); ++i) {
    std::set<std::string_view> calls;
    for (const bool certain : {true, false}) {
      for (const code::FoundAct& act : scene.evidence.behaviours[i].acts) {
        const bool blocks = act.kind >= code::FoundAct::Kind::reentered_once &&
                            act.kind <= code::FoundAct::Kind::relock;
        if (blocks && act.route.certain == certain && (certain || !act.route.guessed) &&
            calls.insert(act.subject).second)
          out.push_back(describe(scene, i, act));
      }
    }
  }
}

}  // namespace premain::hazards
