// An event that is heavy, or that a profile shows to be slow, is an item of its own. So is a heavy
// step after main().

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <set>
#include <tuple>

#include "advice/advisers.hpp"
#include "core/text.hpp"
#include "model/effect_tags.hpp"
#include "model/reading.hpp"
#include "model/work_limits.hpp"

namespace premain::advice {
namespace {

struct Remedy {
  Tag tag;
  std::string_view does;
  std::string_view fix;
};

// clang-format off
constexpr auto remedies = std::to_array<Remedy>({
  {Tag::class_scan, "scan every class", "Name the classes in a table, or scan on first use."},
  {Tag::image_scan, "walk every loaded image", "Walk the images on first use."},
  {Tag::dlopen, "open a library", "Open the library when its feature is first used."},
  {Tag::file, "use the file system", "Do the file work on first use."},
  {Tag::defaults, "read user defaults", "Read the defaults on first use."},
  {Tag::keychain, "use the keychain", "Ask the keychain on first use; it is a call to another process."},
  {Tag::network, "start networking", "Start networking after the first frame."},
  {Tag::ui, "use UIKit or AppKit", "Wait until the app has finished launching."},
  {Tag::service, "start a system service", "Create the service's object on first use."},
  {Tag::sleep, "sleep", "Wait only where the result is needed."},
});
constexpr Remedy swift_scan{Tag::class_scan, "scan Swift's conformances", "Keep casts to protocols out of launch code."};
// clang-format on

struct Cause {
  const Remedy* remedy = nullptr;
  const Effect* effect = nullptr;
  bool is_certain() const { return effect->certain.value_or(true); }
};

// One for each heavy tag: the certain ones first, and then the costliest.
std::vector<Cause> causes_of(const Event& event) {
  std::vector<Cause> causes;
  const auto rank = [](const Cause& cause) {
    return std::tuple(cause.is_certain(), score_of(*cause.effect),
                      cause.effect->call.find("[? ") == std::string::npos);
  };
  for (const Remedy& remedy : remedies) {
    std::optional<Cause> best;
    for (std::size_t i = 0; event.effects && i < event.effects->size(); ++i) {
      const Effect& effect = event.effects->at(i);
      const Cause cause{remedy.tag == Tag::class_scan && effect.call.starts_with("swift_")
                            ? &swift_scan
                            : &remedy,
                        &effect};
      if (tag_of(*cause.effect) == remedy.tag && delays_the_launch(effect) &&
          (!best || rank(cause) > rank(*best)))
        best = cause;
    }
    if (best) causes.push_back(*best);
  }
  std::ranges::stable_sort(causes, std::greater(), rank);
  return causes;
}

// "use the file system" becomes "uses the file system".
std::string third_person(std::string_view does) {
  const std::size_t end = std::min(does.find(' '), does.size());
  return fmt::format("{}s{}", does.substr(0, end), does.substr(end));
}

std::string title_of(const Event& event, const std::vector<Cause>& causes) {
  if (causes.empty()) {
    return short_mention(event) + " does a lot of work";
  }
  const Cause& first = causes.front();
  const std::string title =
      fmt::format("{} {}", short_mention(event),
                  first.is_certain() ? third_person(first.remedy->does)
                                     : fmt::format("may {}", first.remedy->does));
  return causes.size() > 1 ? title + ", among other things" : title;
}

std::string call_of(const Cause& cause) {
  const Effect& effect = *cause.effect;
  const auto maker = std::ranges::find_if(effect.path | std::views::reverse, is_telling);
  const bool has_words = effect.condition && effect.condition != unnamed_condition;
  return replace_all(effect.call, "[? ", "[id ") +
         (maker.base() == effect.path.begin() ? "" : " in " + short_name(*maker)) +
         (has_words ? ", " + effect.condition.value_or("") : "");
}

std::string evidence_for(const Event& event, const std::vector<Cause>& causes) {
  std::string text =
      causes.empty() ? telling_calls(event) : fmt::format("Calls {}. ", call_of(causes.front()));
  std::vector<std::string> others;
  for (std::size_t i = 1; i < causes.size(); ++i) others.push_back(causes[i].effect->tag);
  if (!others.empty()) text += fmt::format("Also {}. ", listed(others));
  if (!event.work) return text + "Its code was not read.";
  if (!causes.empty()) return std::string(trim(text));
  const WorkSize work = likely_work(*event.work);
  if (const std::string globals = globals_of({&event}); !globals.empty())
    text += fmt::format("Sets up {}. ", globals);
  return text +
         fmt::format("{}{} were counted, and loops may add more.",
                     amount(work.instructions, "instruction"),
                     work.allocations == 0 ? "" : " and " + amount(work.allocations, "allocation"));
}

std::string sentences(std::vector<std::string> parts) {
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, " "));
}

// The setting that turns off the work which makes it heavy; or null.
const OffSwitch* switch_for(const Build& build, const Event& event,
                            const std::vector<Cause>& causes) {
  const OffSwitch* setting = best_off_switch(build, event);
  const bool stops_a_cause =
      setting != nullptr && std::ranges::any_of(causes, [&](const Cause& cause) {
        return std::ranges::find(setting->stops, cause.effect->tag) != setting->stops.end();
      });
  return stops_a_cause ? setting : nullptr;
}

void add_fix(const Build& build, const Event& event, const std::vector<Cause>& causes,
             Advice& item) {
  if (const OffSwitch* setting = switch_for(build, event, causes)) {
    item.evidence = sentences({item.evidence, describe(*setting)});
    item.fix = how_to_set(*setting);
    return;
  }
  if (event.off_switches && !event.off_switches->empty())
    item.evidence = sentences({item.evidence, describe(event.off_switches->front())});
  const Party party = build.party_of(event);
  item.fix =
      addressed(party, sentences({causes.empty() ? "" : std::string(causes.front().remedy->fix),
                                  way_to_defer(event)}));
  if (!can_edit(party)) item.fix = way_to_drop(build, event);
  if (party == Party::unknown && !item.fix.empty()) item.fix += " If not, tell its vendor.";
}

// The count of instructions is then that of the reader's attempts, as in an allocator's slow paths.
bool is_heavy_only_for_its_bound(const Event& event) {
  if (!event.work || !event.reading || !event.reading->bound_reached) return false;
  WorkSize work = likely_work(*event.work);
  work.instructions = 0;
  return is_within(work, heavy_work) && causes_of(event).empty();
}

Advice describe_partly_read(const Events& events) {
  Advice item = item_for(AdviceKind::partly_read, events);
  item.certain = false;
  item.score = events.size();
  item.title = fmt::format("{} {} too much code to read in full", count_of(events),
                           events.size() == 1 ? "has" : "have");
  item.evidence =
      (events.size() == 1 ? telling_calls(*events.front()) : mention_some(events) + ". ") +
      "No heavy call was seen. --profile shows what that code costs.";
  return item;
}

}  // namespace

// They have no fix but a setting. Many SDKs must be started during the launch, and the code does
// not show which.
void advise_on_steps(const Build& build, Items& out) {
  const Launch& launch = build.launch;
  std::set<std::pair<std::string_view, std::optional<std::uint64_t>>> functions;
  for (std::size_t i = 0; launch.after_main && i < launch.after_main->size(); ++i) {
    const Step& step = (*launch.after_main)[i];
    if (!step.work || step.work->weight != Weight::heavy ||
        !functions.emplace(step.image, step.address).second)
      continue;
    const std::vector<Cause> causes = causes_of(step);
    Advice item = item_for(AdviceKind::heavy_step, {&step});
    item.events.clear();
    item.step = &step;
    item.certain = causes.empty() ? step.certain : causes.front().is_certain();
    item.title = title_of(step, causes) + ", after main()";
    item.evidence = (step.own_code ? "" : fmt::format("Called from {}. ", step.entry)) +
                    evidence_for(step, causes);
    if (const OffSwitch* setting = switch_for(build, step, causes)) {
      item.evidence = sentences({item.evidence, describe(*setting)});
      item.fix = how_to_set(*setting);
    }
    out.push_back(std::move(item));
  }
}

void advise_on_heavy_events(const Build& build, Events& left, Items& out) {
  const auto by_owner_if_partly_read = [](const Event& event) {
    const bool is_unknown = !event.measured && event.work && event.work->weight == Weight::heavy &&
                            is_heavy_only_for_its_bound(event);
    return is_unknown ? "by " + event.owner.name : "";
  };
  for (const Events& group : take_groups(left, by_owner_if_partly_read))
    out.push_back(describe_partly_read(group));
  std::erase_if(left, [&](const Event* event) {
    const bool heavy = event->work && event->work->weight == Weight::heavy;
    if (!heavy && (!event->measured || event->measured->ns < notable_ns)) return false;
    const std::vector<Cause> causes = causes_of(*event);
    Advice item = item_for(heavy ? AdviceKind::heavy_event : AdviceKind::slow_event, {event});
    item.certain = causes.empty() || causes.front().is_certain();
    item.title =
        heavy ? title_of(*event, causes) : short_mention(*event) + " is slow in the profile";
    item.evidence = evidence_for(*event, causes);
    add_fix(build, *event, causes, item);
    out.push_back(std::move(item));
    return true;
  });
}

}  // namespace premain::advice
