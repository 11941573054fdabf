#include "code/routes.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "model/reading.hpp"

namespace premain::code {

Frame frame_of(const EventResult& event, CallId call_id) {
  const CallNode& node = event.trace.call_tree[call_id];
  return {node.entry,
          node.method == nullptr ? "" : event.program.classes.lookup.name_of(*node.method)};
}

Path path_to(const EventResult& event, CallId call_id) {
  Path path;
  for (; call_id != 0 && !event.trace.call_tree[call_id].is_root;
       call_id = event.trace.call_tree[call_id].caller)
    path.push_back(frame_of(event, call_id));
  std::ranges::reverse(path);
  return path;
}

Route route_to(const EventResult& event, const Occurrence& occurrence,
               const FactSet::Member& paths) {
  Route route{path_to(event, occurrence.call_id), paths.on_every_path && !occurrence.fact.deferred,
              occurrence.fact.deferred};
  route.guessed = occurrence.guessed;
  route.likely = route.certain || paths.likely;
  if (route.certain) return route;
  const auto words = [&](Handle test) {
    return test == 0 ? ""
                     : in_words(event.launch.lattice.tests[test],
                                event.program.texts[event.launch.lattice.tests[test].text]);
  };
  const std::vector<PathConditions::Side> tests =
      event.trace.conditions.avoidable_tests(occurrence.fork);
  route.guarded = std::ranges::any_of(tests, [&](const PathConditions::Side& side) {
    return side.test == 0 || event.launch.lattice.tests[side.test].subject >= Test::Subject::global;
  });
  // The test that makes it unlikely says most, and otherwise the first that has words.
  for (const PathConditions::Side& side : tests) {
    const bool tells =
        !route.likely && event.launch.lattice.tests.usual(side.test) == Usually::fails;
    if (!tells && !route.condition.empty()) continue;
    const std::string own = words(side.test);
    if (own.empty()) continue;
    const std::string other = words(side.or_test);
    route.condition = own;
    if (!other.empty() && other != own)
      route.condition.append(", or ").append(replace_all(other, "only ", ""));
    if (tells) break;
  }
  if (route.condition.empty()) route.condition = unnamed_condition;
  return route;
}

}  // namespace premain::code
