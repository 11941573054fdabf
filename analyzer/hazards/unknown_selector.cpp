// The linker takes a member of a static library only for a symbol that is needed, and a category
// has none. So the call links, and the method is not there.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "hazards/hazards.hpp"
#include "swift_names/demangle.hpp"

namespace premain::hazards {

void find_unknown_selectors(const Scene& scene, Findings& out) {
  using Kind = code::FoundAct::Kind;
  // Whatever loads a library, and whatever was not read, may have the method in a category.
  if (!scene.process.is_executable() || !scene.launch.complete) return;
  std::map<std::string, std::set<std::size_t>> senders;
  std::map<std::string, const code::Route*> routes;
  std::set<std::string> fatal;
  bool may_be_added = false;
  for (std::size_t i = 0; i < scene.evidence.behaviours.size() && !may_be_added; ++i) {
    for (const code::FoundAct& act : scene.evidence.behaviours[i].acts) {
      may_be_added = may_be_added || act.kind == Kind::unknown_addition ||
                     (act.kind == Kind::opening && !act.route.deferred);
      if (act.kind != Kind::unanswered || act.route.guessed || may_be_added) continue;
      senders[act.subject].insert(i);
      routes.try_emplace(act.subject, &act.route);
      // The message is itself a loss.
      const auto is_a_message = [](const code::FoundLoss& loss) {
        return loss.kind == LossKind::absent_method;
      };
      if (act.route.certain &&
          std::ranges::all_of(scene.evidence.behaviours[i].losses, is_a_message) &&
          scene.is_sure_of(i) && fatal.insert(act.subject).second)
        routes[act.subject] = &act.route;
    }
  }
  for (const auto& [method, events] : senders) {
    const code::Route& route = *routes.at(method);
    Finding finding = make_finding(Rule::unknown_selector, {}, {method});
    finding.message = fmt::format(
        "{} {} {}, which nothing implements or forwards. The app aborts with \"unrecognized "
        "selector\"{}. "
        "If a category in a static library has it, add -ObjC to Other Linker Flags.",
        scene.refer_to_all(events, finding), events.size() == 1 ? "calls" : "call", method,
        route.certain ? "" : ", " + swift_names::demangle_words(route.condition));
    out.push_back(
        (fatal.contains(method) ? as_fatal : as_warning)(std::move(finding), std::nullopt));
  }
}

}  // namespace premain::hazards
