#include "gate/baseline_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/text.hpp"
#include "gate/violation_words.hpp"
#include "model/mention.hpp"

namespace premain::gate {
namespace {

std::string name_of(const compare::EventSnapshot& event) {
  if (!event.is_named()) return "an unnamed constructor";
  return event.key.load ? fmt::format("+[{} load]", event.key.name) : event.key.name;
}

// The part of an event's work that `effect_key` stands for.
Event with_only(Event event, const EffectKey& effect_key) {
  if (event.effects) {
    std::erase_if(*event.effects, [&](const Effect& effect) {
      return tag_of(effect) != effect_key.tag.value_or(Tag::swizzle) ||
             (effect_key.tag && effect.deferred != effect_key.deferred);
    });
  }
  event.swizzles.reset();
  event.globals.reset();
  event.reading.reset();
  return event;
}

// How much is read changes with the optimiser, and a summary says more than any launch does.
bool may_have_been_unread(const compare::Change& change, const EffectKey& effect_key) {
  const auto& old = change.before->code;
  const auto& now = change.after->code;
  if (!old || !now || !old->bound_reached) return false;
  EffectKey unread = effect_key;
  unread.in_unread_code = true;
  return effect_key.deferred || now->unlikely.contains(effect_key) ||
         (old->effects_if_first.contains(unread) && !now->certain.contains(effect_key));
}

void accept_as_known(GateFinding& found) {
  found.finding.severity = Severity::note;
  found.finding.message.insert(0, "In the baseline: ");
  found.accepted = true;
}

}  // namespace

BaselineRules::BaselineRules(const compare::Snapshot& baseline, const compare::LaunchSnapshot* old,
                             const compare::LaunchSnapshot& now, compare::Diff& diff)
    : old_(old),
      coverage_(old != nullptr ? old->coverage : baseline.coverage),
      is_older_(!covers(coverage_, now.coverage)),
      launch_uncovered_(old == nullptr && now.helper && !covers(coverage_, Scope::mac_helpers)),
      opens_uncovered_(old != nullptr && !covers(coverage_, Scope::opened_libraries)) {
  if (old != nullptr) unseen_ = now.unseen_with(coverage_);
  add_steps(now, diff);
  const std::size_t changes = diff.changes.size();
  const std::size_t libraries = diff.libraries.size();
  for (const compare::Match& match : diff_launch(old, now, diff)) {
    if (old == nullptr) break;
    const auto& code = old->events[match.before].code;
    if (code && code->bound_reached) partly_read_before_.insert(match.after);
  }
  for (const compare::Change& change : std::span(diff.changes).subspan(changes)) {
    // An event that is not seen in an incomplete report may still be there.
    if (change.after != nullptr || now.complete) add_change(change);
  }
  for (const compare::LibraryChange& library : std::span(diff.libraries).subspan(libraries)) {
    if (library.added) add_library(library.name);
  }
  if (old != nullptr) add_heavier_images(*old, *now.launch);
}

void BaselineRules::add_library(const std::string& name) {
  const bool unseen = launch_uncovered_ || unseen_.contains(name);
  GateFinding& found = findings_.emplace_back(gate_finding(
      Rule::new_library,
      name + (unseen ? " loads at launch."
                     : " is a new library at launch, which dyld must map, check and fix up."),
      {}, {name}));
  found.finding.image = name;
  if (unseen) accept_as_uncovered(found);
}

void BaselineRules::add_heavier_images(const compare::LaunchSnapshot& old, const Launch& launch) {
  for (const Image& image : launch.images) {
    const auto cost = old.costs.find(compare::cost_key(image));
    if (cost == old.costs.end() || !image.load) continue;
    const std::vector<compare::Growth> growth = far_more_work(cost->second, *image.load);
    if (growth.empty()) continue;
    findings_.push_back(gate_finding(
        Rule::heavier_image,
        fmt::format("{} costs far more to load than in the baseline, whose figures are rounded up: "
                    "{}.",
                    image.name, describe(growth)),
        {}, {image.name}));
    findings_.back().finding.image = image.name;
  }
}

void BaselineRules::add_steps(const compare::LaunchSnapshot& now, compare::Diff& diff) {
  if (old_ == nullptr && launch_uncovered_) return;
  const compare::LaunchSnapshot nothing;
  if (old_ != nullptr && old_->after_main.has_value() != now.after_main.has_value()) {
    diff.notes.push_back(fmt::format(
        "The steps of {} after main() were not checked: {}.", now.name,
        now.after_main ? "the baseline was written without --after-main; write it again"
                       : "the baseline has them, but this check is without --after-main"));
    return;
  }
  for (const compare::StepChange& change : effects_beyond(now, old_ == nullptr ? nothing : *old_)) {
    const Effect& effect = *change.effect;
    GateFinding& found = findings_.emplace_back(gate_finding(
        Rule::after_main_effect,
        fmt::format("{} now has the effect {} before the first frame: it calls {}{}. {}",
                    mention(*change.step), effect.tag, effect.call,
                    effect.path.empty() ? "" : " in " + effect.path.back(),
                    row_of(Rule::after_main_effect).fix),
        {}, {effect.tag}, tag_of(effect)));
    found.events = {change.step};
  }
}

void BaselineRules::accept_as_uncovered(GateFinding& found) const {
  found.finding.severity = Severity::note;
  found.finding.message +=
      covers_code(coverage_)
          ? " The baseline is from an older release, which did not look for this; write it again."
          : " The baseline was written without reading code; write it again.";
  found.accepted = true;
}

void BaselineRules::add_change(const compare::Change& change) {
  if (change.kind == compare::Change::Kind::removed) {
    if (change.other_name != nullptr) return;
    const compare::EventSnapshot& old = *change.before;
    findings_.push_back(
        gate_finding(Rule::removed_event,
                     fmt::format("{} ({}) no longer runs at launch.", name_of(old), old.owner), {},
                     {old.stored_key()}));
    return;
  }
  const Event& event = *change.after->event;
  const std::string name = mention(event);

  const auto add = [&](Rule rule, std::string message) {
    findings_.push_back(gate_finding(rule, std::move(message), {&event}, {event.key}));
  };
  if (change.kind == compare::Change::Kind::moved) {
    add(Rule::moved_event, name + " has moved in the order.");
  } else if (change.other_name != nullptr) {
    add(Rule::renamed_event, fmt::format("{} is {} renamed. {}", name, name_of(*change.other_name),
                                         row_of(Rule::renamed_event).fix));
  } else if (change.kind == compare::Change::Kind::converted) {
    add(Rule::new_event, fmt::format("{} is {} converted, and still runs before main(). {}", name,
                                     name_of(*change.before), what_it_does(event)));
  } else if (change.kind == compare::Change::Kind::added &&
             (launch_uncovered_ || unseen_.contains(change.after->image))) {
    add(Rule::new_event, name + " runs at launch.");
    accept_as_uncovered(findings_.back());
  } else if (change.kind == compare::Change::Kind::added) {
    add(Rule::new_event,
        fmt::format("{} is new at launch{}. {}", name,
                    change.by_count
                        ? " (by count: it may be another of its image's unnamed constructors)"
                        : "",
                    what_it_does(event)));
  }
  for (const EffectKey& effect_key : change.gained) add_effect(change, effect_key);
  for (const EffectKey& effect_key : change.now_certain) add_certain_effect(event, effect_key);
  if (change.growth.empty()) return;
  add(Rule::heavier_event, fmt::format("{} does far more work than in the baseline: {}. {}", name,
                                       describe(change.growth), what_it_does(event)));
  // Releases that did not tell likely work apart counted it in another way.
  if (!covers(coverage_, Scope::likelihood)) accept_as_uncovered(findings_.back());
}

void BaselineRules::add_certain_effect(const Event& event, const EffectKey& effect_key) {
  const std::string label = write_effect_key(effect_key);
  findings_.push_back(gate_finding(
      Rule::new_effect,
      fmt::format("{} now {} {} at every launch. In the baseline, an ordinary launch did not. {}",
                  mention(event), effect_key.tag ? "has the effect" : "swizzles", label,
                  what_it_does(with_only(event, effect_key))),
      {&event}, {label}, effect_key.tag.value_or(Tag::swizzle)));
}

void BaselineRules::add_effect(const compare::Change& change, const EffectKey& effect_key) {
  const Event& event = *change.after->event;
  const std::string label = write_effect_key(effect_key);
  const Tag tag = effect_key.tag.value_or(Tag::swizzle);
  const bool new_tag = !covers(coverage_, tag) ||
                       (effect_key.in_unread_code && !covers(coverage_, Scope::summaries));
  GateFinding& found = findings_.emplace_back(
      gate_finding(Rule::new_effect,
                   fmt::format("{} {}{} {}.", mention(event), new_tag ? "" : "now ",
                               effect_key.tag ? "has the effect" : "swizzles", label),
                   {&event}, {label}, tag));
  if (new_tag) {
    accept_as_uncovered(found);
    return;
  }
  if (effect_key.in_unread_code) {
    found.finding.severity = Severity::warning;
  } else if (may_have_been_unread(change, effect_key)) {
    found.finding.severity = Severity::warning;
    found.finding.message += " It may have been there before, in code that was not read.";
  }
  if (is_older_) {
    found.finding.message +=
        " The baseline is from an older release, which followed less code, so this may be newly "
        "found and not new.";
  }
  found.finding.message.append(" ").append(what_it_does(with_only(event, effect_key)));
}

void BaselineRules::rate_hazard(GateFinding& hazard) const {
  Finding& finding = hazard.finding;
  if (finding.fatal) return;
  const auto is_listed_as = [&](Severity severity) {
    return old_ != nullptr &&
           std::ranges::all_of(finding.subjects, [&](const std::string& subject) {
             return old_->severity_of(hazard.rule, subject) >= severity;
           });
  };
  // These two compare the images with each other, whether or not they have events.
  const bool of_opened = !unseen_.empty() && (hazard.rule == Rule::duplicate_class ||
                                              hazard.rule == Rule::category_clash);
  if (is_listed_as(finding.severity)) {
    accept_as_known(hazard);
  } else if (of_opened || launch_uncovered_ || !covers(coverage_, finding)) {
    accept_as_uncovered(hazard);
  } else {
    finding.message.insert(0,
                           is_listed_as(Severity::note) ? "Worse than in the baseline: " : "New: ");
    finding.severity = Severity::error;
  }
}

void BaselineRules::rate_partly_read(std::size_t event, GateFinding& found) const {
  if (partly_read_before_.contains(event)) {
    // Its fix is to do what has been done.
    found.finding.message =
        replace_all(found.finding.message, fmt::format(" {}", row_of(Rule::partly_read).fix), "");
    accept_as_known(found);
  } else if (!covers(coverage_, Rule::partly_read)) {
    accept_as_uncovered(found);
  }
}

std::vector<GateFinding> BaselineRules::rated_breaches(const Policy& policy, const Launch& launch,
                                                       bool first) const {
  std::vector<GateFinding> found = breaches(policy, launch, first);
  std::set<std::vector<std::string>> over_anyway;
  if (!unseen_.empty()) {
    Launch seen = launch;
    std::erase_if(seen.images, [](const Image& image) { return image.only_opened; });
    std::erase_if(seen.events, [&](const Event& event) {
      return unseen_.contains(compare::as_stored(event.image));
    });
    for (const GateFinding& breach : breaches(policy, seen, first)) {
      if (breach.rule == Rule::budget) over_anyway.insert(breach.finding.subjects);
    }
  }
  for (GateFinding& breach : found) {
    const bool new_budget =
        breach.rule == Rule::budget &&
        (launch_uncovered_ || (!unseen_.empty() && !over_anyway.contains(breach.finding.subjects)));
    const bool of_opened = std::ranges::any_of(breach.events, [&](const Event* event) {
      return (opens_uncovered_ && breach.rule == Rule::wrong_order && event->opened_by) ||
             unseen_.contains(compare::as_stored(event->image));
    });
    if (new_budget || of_opened) accept_as_uncovered(breach);
  }
  return found;
}

}  // namespace premain::gate
