#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "advice/advice.hpp"
#include "core/text.hpp"
#include "explain/event_findings.hpp"
#include "model/mention.hpp"
#include "model/reading.hpp"
#include "report/answers.hpp"
#include "report/behaviour_words.hpp"
#include "report/launch_verdict.hpp"
#include "report/text/crash_text.hpp"
#include "report/text/order_text.hpp"
#include "report/text/reach_text.hpp"
#include "report/text/tree_text.hpp"
#include "report/words.hpp"

namespace premain::report {
namespace {

void write_reason(Page& page, const explain::Reason& reason) {
  page.line({reason.guaranteed ? Cell{"guaranteed", Ink::green}
                               : Cell{"an accident of link order", Ink::yellow}},
            2);
  page.paragraph({reason.text}, 4);
}

void write_outcomes(Page& page, const Event& event, std::size_t most, const TextStyle& style) {
  const std::vector<Outcome> all = outcomes_of(event);
  const auto now = static_cast<std::size_t>(
      std::ranges::find(all, Likelihood::deferred, &Outcome::likelihood) - all.begin());
  const std::size_t shown = style.verbose ? all.size() : std::min(now, most);
  write_tree(page, call_tree(std::span(all).first(shown)), 0, 2, style.verbose);
  if (shown == all.size()) return;
  std::vector<std::string> rest;
  if (shown < now) rest.push_back(counted(now - shown, "more call"));
  if (now < all.size()) rest.push_back(counted(all.size() - now, "deferred call"));
  page.line({{fmt::format("-v shows {}.", listed(rest)), Ink::dim}}, 2);
}

void write_behaviour(Page& page, const Event& event, std::size_t most, const TextStyle& style) {
  page.heading("What it does");
  if (!event.reading || !event.initializes || !event.effects || !event.swizzles) {
    page.line({{"Unknown: its machine code was not read."}}, 2);
    return;
  }
  const TagLists tags = tag_lists(event);
  if (!tags.certain.empty())
    page.line({{"Always: " + effect_tags({tags.certain}), Ink::yellow}}, 2);
  if (!tags.likely.empty()) page.line({{"Likely: " + effect_tags({tags.likely})}}, 2);
  if (!tags.unlikely.empty())
    page.line({{"Unlikely: " + effect_tags({tags.unlikely}), Ink::dim}}, 2);
  write_outcomes(page, event, most, style);
  if (event.globals) {
    const std::size_t shown =
        style.verbose ? event.globals->size() : std::min(event.globals->size(), most);
    for (std::size_t i = 0; i < shown; ++i) page.line({{describe(event.globals->at(i))}}, 2);
    if (const std::size_t rest = event.globals->size() - shown; rest > 0)
      page.line({{fmt::format("-v shows {}.", counted(rest, "more global")), Ink::dim}}, 2);
  }
  if (event.initializes->empty() && event.effects->empty() && event.swizzles->empty() &&
      (!event.globals || event.globals->empty())) {
    page.line({{may_do_more(event) ? "The code that could be followed has no known effect."
                                   : "No known effect was found."}},
              2);
  }
  if (const std::string strings = telling_strings(event); !strings.empty())
    page.line({{strings}}, 2);
  for (const OffSwitch& setting : event.off_switches.value_or(std::vector<OffSwitch>()))
    page.paragraph({advice::describe(setting)}, 2);
  if (event.work) page.line({{describe(*event.work), Ink::dim}}, 2);
  const Reading& reading = *event.reading;
  if (!reading.preempted.empty()) {
    page.paragraph(
        {fmt::format("Were it to run earlier, it would also have: {}.", listed(reading.preempted))},
        2);
  }
  if (reading.deferred_bound_reached)
    page.line({{"Its deferred code is too long to read in full, and may do more.", Ink::dim}}, 2);
  if (!reading.losses.empty()) {
    page.line({{shortfall(event), Ink::dim}}, 2);
    return;
  }
  if (reading.unresolved_calls > 0) {
    page.line({{counted(reading.unresolved_calls, "unresolved call") + " could not be followed.",
                Ink::dim}},
              2);
  }
  if (reading.bound_reached)
    page.line({{"There is too much code to read in full; it may do more.", Ink::dim}}, 2);
}

void write_event(Page& page, const Launch& launch, const explain::EventAnswer& answer,
                 std::size_t most, const TextStyle& style) {
  const Event& event = launch.events[answer.index];
  page.line({{mention(event), Ink::bold},
             {fmt::format("{} in {}", kind_label(event.kind), event.image)},
             {source_label(event.owner), Ink::dim}});
  if (event.measured) page.line({{"Measured: " + time_label(event.measured)}}, 2);
  write_behaviour(page, event, most, style);
  std::vector<Finding> findings = launch.findings;
  std::erase_if(findings,
                [&](const Finding& finding) { return !explain::concerns(finding, event); });
  write_findings(page, "Hazards", findings, style);
  page.heading("Why it runs here");
  for (const explain::Reason& reason : answer.reasons) write_reason(page, reason);
}

// How many calls can be shown with the answer still on a screen or two.
std::size_t calls_that_fit(const Launch& launch, const explain::EventAnswer& answer,
                           const TextStyle& style) {
  constexpr std::ptrdiff_t most_lines = 80;
  constexpr std::size_t fewest = 6;
  std::size_t most = 40;
  for (; most > fewest && !style.verbose; --most) {
    Page trial(style);
    write_event(trial, launch, answer, most, style);
    write_gaps(trial, launch);
    if (std::ranges::count(trial.finish(), '\n') < most_lines) break;
  }
  return most;
}

Cell verdict_on(const explain::ListedMethod& method) {
  if (method.selector == "+load") return {"every +load runs", Ink::dim};
  if (!method.repeated) return {};
  return method.wins ? Cell{"wins", Ink::green} : Cell{"never reached", Ink::yellow};
}

void write_class(Page& page, const Launch& launch, const explain::ClassAnswer& cls) {
  page.line(
      {{cls.name, Ink::bold}, {cls.image ? "class in " + *cls.image : "class outside the input"}});
  page.line();
  const auto or_none = [](const std::string& text) { return text.empty() ? "none" : text; };
  page.row(
      {{"ancestors", Ink::dim}, {or_none(fmt::format("{}", fmt::join(cls.ancestors, " < ")))}});
  page.row(
      {{"categories", Ink::dim}, {or_none(fmt::format("{}", fmt::join(cls.categories, ", ")))}});
  page.row({{"+initialize", Ink::dim}, {cls.initialize.value_or("none in the input")}});
  page.heading(cls.loads.empty() ? "No +load" : "+loads, in run order");
  for (const std::size_t index : cls.loads) page.line({{mention(launch.events[index])}}, 2);
  page.heading(cls.methods.empty() ? "No methods" : "Methods, in lookup order");
  for (const explain::ListedMethod& method : cls.methods) {
    page.row({{method.name}, {method.image, Ink::dim}, verdict_on(method)});
  }
}

void write_function(Page& page, const Launch& launch, const explain::FunctionAnswer& function,
                    const TextStyle& style) {
  page.heading("After main()");
  for (const std::size_t index : function.reached_by) {
    const Step& step = launch.after_main.value().at(index);
    page.paragraph({step.own_code ? fmt::format("Reached in {}.", display_name(step))
                                  : fmt::format("Reached in {}, by its call of {}.", step.entry,
                                                display_name(step))},
                   2);
  }
  if (function.reached_by.empty())
    page.paragraph({"main() and the launch callbacks were not seen to reach it."}, 2);
  page.heading("If it is the first call after main() has begun");
  write_steps(page, function.steps, style);
  if (!style.verbose) page.line({{"-v shows each call that has an effect.", Ink::dim}}, 2);
}

}  // namespace

std::string initialize_text(const explain::InitializeAnswer& answer, const TextStyle& style) {
  Page page(style);
  std::size_t number = 0;
  for (const Initialize& call : answer.calls) {
    page.row({{call.certain ? std::to_string(++number) : "maybe", Ink::dim, true},
              {call.method},
              {"for " + call.receiver, Ink::cyan},
              {call.image, Ink::blue},
              {call.path.empty() ? "" : "within " + call.path.front(), Ink::dim}});
  }
  if (answer.calls.empty()) page.line({{"No +initialize in the input runs for these classes."}});
  write_gaps(page, answer.report.launches.front());
  return page.finish();
}

std::string explain_text(const explain::Explanation& answer, const TextStyle& style) {
  Page page(style);
  const Launch& launch = answer.report.launches.front();
  for (const explain::EventAnswer& event : answer.events) {
    if (&event != &answer.events.front()) page.line();
    write_event(page, launch, event, calls_that_fit(launch, event, style), style);
  }
  if (answer.pair) {
    page.line({{fmt::format("{} {} {}", mention(launch.events[answer.pair->first]),
                            launch.ordered ? "runs before" : "and",
                            mention(launch.events[answer.pair->second])),
                Ink::bold}});
    page.line();
    write_reason(page, answer.pair->reason);
  }
  if (answer.crash) {
    write_crash_answer(page, answer, style);
  } else if (!answer.findings.empty()) {
    page.line({{"Findings about it", Ink::bold}});
    write_findings(page, "", answer.findings, style);
    if (!answer.has_only_findings()) page.line();
  }
  if (answer.cls) write_class(page, launch, *answer.cls);
  for (const explain::ReachAnswer& reach : answer.reach) {
    if (answer.cls || &reach != &answer.reach.front()) page.line();
    write_reach(page, launch, reach, style);
  }
  if (answer.function) write_function(page, launch, *answer.function, style);
  Launch rest{.complete = launch.complete, .gaps = launch.gaps};
  std::erase_if(rest.gaps, [&](const Gap& gap) {
    return (answer.crash || answer.has_only_findings()) && repeats_a_finding(gap);
  });
  write_gaps(page, rest);
  return page.finish();
}

}  // namespace premain::report
