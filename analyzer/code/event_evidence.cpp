#include "code/event_evidence.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "code/routes.hpp"

namespace premain::code {
namespace {

// Whether code learns which thread or queue it is on from the function or selector `name`.
bool asks_for_a_thread(std::string_view name) {
  constexpr auto names = std::to_array<std::string_view>(
      {"dispatch_get_specific", "dispatch_get_current_queue", "dispatch_queue_get_label",
       "pthread_self", "qos_class_self", "CFRunLoopGetCurrent", "currentThread", "currentQueue",
       "currentRunLoop", "isMainThread"});
  return std::ranges::find(names, name) != names.end();
}

// Its wait for the main queue is then likely to be for other threads only.
bool asks_for_its_thread(const EventResult& event) {
  return std::ranges::any_of(event.trace.uses, [&](const TextUse& use) {
    return asks_for_a_thread(event.program.texts[use.text]);
  });
}

// A test of data, unlike one of a call's result, may be one that no launch passes.
bool is_behind_likely_calls(const EventResult& event, ForkId fork) {
  return std::ranges::all_of(event.trace.conditions.avoidable_tests(fork),
                             [&](const PathConditions::Side& side) {
                               if (side.test == 0) return false;
                               const Test& test = event.launch.lattice.tests[side.test];
                               return test.usually == Usually::holds ||
                                      (test.usually == Usually::either &&
                                       test.subject <= Test::Subject::message && !test.roughly);
                             });
}

// Such a test may be one that always goes the other way, as -conformsToProtocol: can.
bool has_test_without_words(const EventResult& event, ForkId fork) {
  return std::ranges::any_of(
      event.trace.conditions.avoidable_tests(fork), [&](const PathConditions::Side& side) {
        if (side.test == 0) return true;
        const Test& test = event.launch.lattice.tests[side.test];
        const std::string_view text = event.program.texts[test.text];
        return test.subject == Test::Subject::sentence || test.subject == Test::Subject::method ||
               text.starts_with("class_") || text.find("ToSelector:") != std::string_view::npos ||
               text.find("OfClass:") != std::string_view::npos;
      });
}

}  // namespace

void add_act(const EventResult& event, const Occurrence& occurrence, const FactSet::Member& paths,
             Behaviour& out) {
  using Kind = FoundAct::Kind;
  const Fact& fact = occurrence.fact;
  const bool certain = paths.on_every_path;
  const auto add = [&](Kind kind, std::string subject) -> FoundAct& {
    return out.acts.emplace_back(
        FoundAct{kind, std::move(subject), route_to(event, occurrence, paths)});
  };
  const auto text = [&] {
    return std::string(fact.subject == 0 ? "" : event.program.texts[fact.subject]);
  };
  if (fact.kind == Fact::Kind::opens) add(Kind::opening, text());
  if (fact.deferred) return;
  switch (fact.kind) {
    case Fact::Kind::lazy_bind: add(Kind::lazy_bind, text()); break;
    case Fact::Kind::ending:
      add(Kind::ending, text()).ending = static_cast<Ending>(fact.detail);
      break;
    case Fact::Kind::message_to_nil: add(Kind::message_to_nil, {}); break;
    case Fact::Kind::handler: add(Kind::handler, text()); break;
    case Fact::Kind::unknown_addition: add(Kind::unknown_addition, {}); break;
    case Fact::Kind::main_queue_wait:
      add(fact.detail == 0 ? Kind::main_queue_wait : Kind::main_queue_work, text()).route.guessed |=
          !certain && asks_for_its_thread(event);
      break;
    case Fact::Kind::relock:
      add(Kind::relock, text()).route.guessed |=
          !certain &&
          (asks_for_its_thread(event) || !is_behind_likely_calls(event, occurrence.fork));
      break;
    case Fact::Kind::reentered_once: {
      FoundAct& act = add(Kind::reentered_once, text());
      act.cycle_start = path_to(event, fact.detail).size();
      act.route.guessed |= !certain && has_test_without_words(event, occurrence.fork);
      break;
    }
    case Fact::Kind::unanswered:
      add(Kind::unanswered,
          event.program.classes.name_of(event.program.classes.methods[fact.subject]))
          .route.guessed |= !certain && has_test_without_words(event, occurrence.fork);
      break;
    default: break;
  }
}

void add_calls_and_uses(const EventResult& event, StepId step, Behaviour& out) {
  const Trace& trace = event.trace;
  std::map<Location, std::uint32_t> first_calls;
  std::vector<std::uint32_t> call_of(trace.call_tree.size());
  // A function that synchronous code calls is listed so, even if a thread got there first.
  std::vector<CallId> order(trace.call_tree.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order,
                                [&](CallId each) { return !trace.call_tree[each].deferred; });
  for (const CallId call_id : order) {
    const CallNode& node = trace.call_tree[call_id];
    if (call_id != 0 && (node.step != step || node.is_root)) continue;
    const auto [first, added] = first_calls.try_emplace(node.entry, out.calls.size());
    call_of[call_id] = first->second;
    if (added)
      out.calls.push_back({frame_of(event, call_id), call_of[node.caller], node.deferred,
                           node.role == CallNode::Role::initialize,
                           node.role == CallNode::Role::once});
  }
  for (const auto& [call_id, label] : trace.first_system_calls) {
    if (trace.call_tree[call_id].step == step)
      out.calls[call_of[call_id]].system_calls.emplace_back(event.program.texts[label]);
  }
  for (const auto& [word, use] : event.trace.globals.words) {
    out.uses.push_back({word, use.read_first, use.written, call_of[use.first.call_id],
                        !trace.conditions.avoidable_tests(use.first.fork).empty(),
                        is_behind_likely_calls(event, use.first.fork), use.first.guessed,
                        !event.launch.swift.initial_word(word).is_zero()});
  }
}

}  // namespace premain::code
