#include "report/html/launch_view.hpp"

#include <array>
#include <map>

#include "core/text.hpp"
#include "model/mention.hpp"
#include "report/advice_report.hpp"
#include "report/behaviour_words.hpp"
#include "report/call_tree.hpp"
#include "report/json/documents.hpp"
#include "report/launch_verdict.hpp"
#include "report/reason_words.hpp"
#include "report/step_words.hpp"
#include "report/words.hpp"

namespace premain::report {
namespace {

Json tree_view(const CallNode& node) {
  constexpr std::array likelihoods{"certain", "conditional", "unknown", "deferred"};
  Json children = Json::array();
  for (const CallNode& child : node.children) children.push_back(tree_view(child));
  return {{"text", node.text},
          {"likelihood", likelihoods.at(static_cast<std::size_t>(node.likelihood))},
          {"condition", node.condition},
          {"children", std::move(children)}};
}

std::vector<std::string> facts_about(const Event& event) {
  std::vector<std::string> facts;
  for (const Opening& opening : openings_of(event)) facts.push_back(describe(opening));
  if (event.globals) {
    for (const Global& global : *event.globals) facts.push_back(describe(global));
  }
  for (const OffSwitch& setting : event.off_switches.value_or(std::vector<OffSwitch>()))
    facts.push_back(advice::describe(setting));
  if (event.calls && !event.calls->empty())
    facts.push_back("Its own code calls " + listed(*event.calls, event.calls->size()));
  if (event.work) facts.push_back(describe(*event.work));
  if (!event.effects) facts.emplace_back("Its machine code was not read.");
  return facts;
}

Json event_view(const Event& event, const Image* turn) {
  const TagLists tags = tag_lists(event);
  std::vector<std::string> hooked;
  for (const Swizzle* swizzle : hooked_methods(event)) hooked.push_back(swizzle->method);
  return {{"why", why_it_runs_here(event, turn)},
          {"tree", tree_view(call_tree(outcomes_of(event)))},
          {"facts", facts_about(event)},
          {"certain", tags.certain},
          {"likely", tags.likely},
          {"unlikely", tags.unlikely},
          {"hooked", hooked},
          {"uses", telling_strings(event)},
          {"shortfall", shortfall(event)},
          {"time", time_label(event.measured)}};
}

Json after_main_view(const Launch& launch) {
  if (!launch.after_main) return nullptr;
  Json entries = Json::array();
  for (const std::span<const Step> run : by_entry_point(*launch.after_main)) {
    Json steps = Json::array();
    for (const Step& step : run) {
      steps.push_back({{"label", step_label(step)},
                       {"owner", step.owner.name},
                       {"weight", step.work ? name_of(step.work->weight) : ""},
                       {"tags", likely_tags(step)},
                       {"tree", tree_view(call_tree(outcomes_of(step)))},
                       {"shortfall", shortfall(step)}});
    }
    entries.push_back({{"name", display_name(run.back())}, {"steps", std::move(steps)}});
  }
  std::vector<std::string> notes;
  notes.reserve(launch.delegates.size() + 1);
  for (const Delegate& delegate : launch.delegates) notes.push_back(describe(delegate));
  notes.emplace_back(not_covered_after_main);
  return {{"entries", std::move(entries)}, {"notes", notes}};
}

}  // namespace

Json launch_view(const Report& report, const Launch& launch) {
  const auto index_of = [&](const Event* event) { return event - launch.events.data(); };
  std::map<std::string_view, const Image*> turns;
  for (const Image& image : launch.images) {
    if (launch.ordered) turns.emplace(image.name, &image);
  }
  Json events = Json::array();
  for (const Event& event : launch.events)
    events.push_back(event_view(event, turns[event.runs_with]));
  Json events_of_findings = Json::array();
  for (const Finding& finding : launch.findings) {
    Json& indices = events_of_findings.emplace_back(Json::array());
    for (const EventRef& ref : finding.events) {
      if (const Event* event = find_event(launch, ref)) indices.push_back(index_of(event));
    }
  }
  Json items = Json::array();
  for (const advice::Advice& item : advice::advise(report, launch)) {
    Json libraries = Json::array();
    for (const advice::LibraryCost& library : item.libraries)
      libraries.push_back({library.image->name, library.cost, library.fix});
    Json indices = Json::array();
    for (const Event* event : item.events) indices.push_back(index_of(event));
    items.push_back({{"title", item.title},
                     {"owner", item.owner.value_or("")},
                     {"standing", standing_of(item)},
                     {"evidence", item.evidence},
                     {"fix", item.fix},
                     {"libraries", std::move(libraries)},
                     {"events", std::move(indices)}});
  }
  const LaunchVerdict verdict = verdict_of(launch);
  return {
      {"title", launch_title(launch)},
      {"summary", launch_summary(launch)},
      {"level", name_of(verdict.level)},
      {"outlook", verdict.text},
      {"blindSpots", blind_spots(launch)},
      {"shownGaps", gaps_json(gaps_to_show(launch))},
      {"debugLine", debug_build_line(launch).value_or("")},
      {"uncheckedLine", unchecked_line(launch)},
      {"unattributed", launch.profile ? advice::format_time(launch.profile->unattributed_ns) : ""},
      {"events", std::move(events)},
      {"afterMain", after_main_view(launch)},
      {"eventsOfFindings", std::move(events_of_findings)},
      {"advice", std::move(items)}};
}

}  // namespace premain::report
