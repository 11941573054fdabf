#include "gate/gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "core/text.hpp"
#include "gate/baseline_rules.hpp"
#include "gate/violation_words.hpp"
#include "model/first_slice.hpp"
#include "model/gap_codes.hpp"
#include "model/mention.hpp"
#include "model/names.hpp"
#include "model/reading.hpp"
#include "premain/error.hpp"

namespace premain::gate {
namespace {

bool excuses(const Allowance& allowance, const GateFinding& found) {
  const Rule rule = found.rule;
  // If all of an event's effects are allowed, nothing depends on those that were not read.
  const bool by_default = rule == Rule::new_event || rule == Rule::new_effect ||
                          rule == Rule::forbidden_effect || rule == Rule::partly_read ||
                          rule == Rule::after_main_effect;
  if (allowance.rule ? allowance.rule != rule : !by_default) return false;
  if (allowance.effect && allowance.effect != found.effect) return false;
  const auto is_subject = [&](const std::string& subject) {
    return allowance.subjects.empty() ||
           std::ranges::any_of(allowance.subjects, [&](const std::string& pattern) {
             return matches_glob(without_hashes(pattern), without_hashes(subject));
           });
  };
  if (!std::ranges::all_of(found.finding.subjects, is_subject)) return false;
  return (!allowance.event && !allowance.owner) ||
         std::ranges::any_of(found.events, [&](const Event* event) {
           return matches_event(allowance.event.value_or("*"), *event) &&
                  matches_glob(allowance.owner.value_or("*"), event->owner.name);
         });
}

GateFinding with_its_events(const Launch& launch, Finding hazard) {
  const std::optional<Rule> rule = rule_of(hazard);
  if (!rule) {
    throw Error(
        fmt::format("the report has a finding of the rule '{}', which this release does not know; "
                    "upgrade premain",
                    hazard.rule));
  }
  // A saved report may hold what another config made of it.
  if (hazard.fatal) hazard.severity = Severity::error;
  GateFinding found{*rule, std::move(hazard)};
  for (const EventRef& ref : found.finding.events) {
    if (const Event* event = find_event(launch, ref)) found.events.push_back(event);
  }
  return found;
}

GateFinding partly_read(const Event& event) {
  return gate_finding(
      Rule::partly_read,
      fmt::format("{} has too much code to read in full. The effects that were seen have been "
                  "checked, but it may have others. {}",
                  mention(event), row_of(Rule::partly_read).fix),
      {&event}, {event.key});
}

bool has_gap(const Launch& launch, GapCode code) {
  return std::ranges::any_of(launch.gaps,
                             [&](const Gap& gap) { return id_named(gap_table, gap.code) == code; });
}

bool has_misread_code(const Launch& launch) {
  return !launch.events.empty() && has_gap(launch, GapCode::code_not_read);
}

bool covers_policy(const Coverage& coverage, const Policy& policy) {
  return (policy.forbidden_if_certain.empty() || covers(coverage, Scope::certainty)) &&
         std::ranges::all_of(policy.forbidden, [&](Tag tag) { return covers(coverage, tag); });
}

class Judge {
 public:
  Judge(const Gate& gate, Report report)
      : gate_(gate),
        report_(std::move(report)),
        now_(compare::take_snapshot(report_)),
        excused_(gate.policy.allowances.size()) {}

  JudgedReport run() {
    const compare::Snapshot none;
    const compare::Snapshot& baseline = gate_.baseline ? *gate_.baseline : none;
    const std::vector<const compare::LaunchSnapshot*> pairs = pair_launches(baseline, now_);
    for (std::size_t i = 0; i < pairs.size(); ++i)
      judge_launch(pairs[i], now_.launches[i], report_.launches[i], i == 0);
    for (const compare::LaunchSnapshot& old : baseline.launches) {
      if (!gate_.partial && std::ranges::find(pairs, &old) == pairs.end()) {
        report_.notes.push_back(fmt::format("The baseline's launch {} is gone.", old.name));
      }
    }
    if (gate_.baseline && !covers(baseline.coverage, Rule::heavier_image))
      report_.notes.emplace_back(
          "The baseline is from an older release. It does not say what each image costs to load, "
          "or which effects are unlikely, so those are not compared. Write it again.");
    drop_repeats_in_other_slices();
    report_.notes.insert(report_.notes.end(), diff_.notes.begin(), diff_.notes.end());
    account_for_allowances();
    require_launches();
    Judgement judgement{Verdict::pass, diff_.by_owner(), excused_crashes_};
    if (incomplete_) judgement.verdict = Verdict::incomplete;
    if (failed_) judgement.verdict = Verdict::fail;
    if (judgement.verdict == Verdict::pass) note_unfollowed_code();
    if (crashes_) withdraw_commands();
    return {std::move(report_), std::move(judgement)};
  }

 private:
  void judge_launch(const compare::LaunchSnapshot* old, const compare::LaunchSnapshot& now,
                    Launch& launch, bool first) {
    std::optional<BaselineRules> baseline;
    if (gate_.baseline) baseline.emplace(*gate_.baseline, old, now, diff_);
    for (Finding& hazard : std::exchange(launch.findings, {})) {
      GateFinding found = with_its_events(launch, std::move(hazard));
      if (baseline) baseline->rate_hazard(found);
      record(launch, std::move(found));
    }
    for (GateFinding& found : baseline ? baseline->rated_breaches(gate_.policy, launch, first)
                                       : breaches(gate_.policy, launch, first)) {
      record(launch, std::move(found));
    }
    if (baseline) {
      for (GateFinding& found : baseline->take_findings()) record(launch, std::move(found));
    }
    const bool needs_code = depends_on_code(old);
    for (std::size_t i = 0; needs_code && i < now.events.size(); ++i) {
      if (!now.events[i].code || !now.events[i].code->bound_reached) continue;
      GateFinding found = partly_read(launch.events[i]);
      if (baseline) baseline->rate_partly_read(i, found);
      record(launch, std::move(found));
    }
    sort_findings(launch.findings);

    note_what_cannot_be_checked(now, launch, needs_code);
    if (old != nullptr && old->after_main) note_unread_steps(launch);
    for (const Event& event : launch.events) {
      if (!needs_code || !has_unfollowed_code(event)) continue;
      unfollowed_.push_back(mention(event) +
                            (now_.launches.size() > 1 ? " in " + launch.name : ""));
    }
  }

  // One change of source shows in every slice of an xcframework.
  void drop_repeats_in_other_slices() {
    const auto identity_of = [](const Finding& finding) {
      return std::tuple(finding.rule, finding.severity, finding.subjects,
                        finding.events.empty() ? "" : finding.events.front().key);
    };
    std::size_t dropped = 0;
    for (Launch& launch : report_.launches) {
      const Launch& first = first_slice(report_, launch);
      if (&first == &launch) continue;
      std::map<decltype(identity_of(Finding())), std::ptrdiff_t> left;
      for (const Finding& finding : first.findings) ++left[identity_of(finding)];
      dropped += std::erase_if(launch.findings, [&](const Finding& finding) {
        return !finding.fatal && left[identity_of(finding)]-- > 0;
      });
    }
    if (dropped > 0)
      report_.notes.push_back(fmt::format("Left out: {} that the first slice has too.",
                                          counted(dropped, "finding") + " of other slices"));
  }

  void note_what_cannot_be_checked(const compare::LaunchSnapshot& now, const Launch& launch,
                                   bool needs_code) {
    const bool blind = needs_code && (now.lacks_code() || has_misread_code(launch));
    if (blind)
      report_.notes.push_back(fmt::format(
          "This check depends on what the events of {} do, but their code was not read{}.",
          launch.name, now.lacks_code() ? "" : " in full"));
    const bool outdated = covers_code(now.coverage) && !now.events.empty() &&
                          !covers_policy(now.coverage, gate_.policy);
    if (outdated)
      report_.notes.push_back(fmt::format(
          "The report of {} is from an older release, which did not record all that the config "
          "forbids: certainty, and the newer effect tags. Check the build itself.",
          launch.name));
    const std::vector<std::string> unknown = unknown_budgets(gate_.policy, launch);
    if (!unknown.empty())
      report_.notes.push_back(fmt::format(
          "The budget for {} cannot be checked in full, since {} lacks the figures. They need a "
          "linked and undamaged build, read by this release; heavy_events needs its machine code.",
          listed(unknown), launch.name));
    incomplete_ = incomplete_ || blind || outdated || !unknown.empty() || !launch.complete;
  }

  // Against a baseline that has steps, the check depends on the callbacks having been read.
  void note_unread_steps(const Launch& launch) {
    incomplete_ = incomplete_ || has_gap(launch, GapCode::unknown_delegate) ||
                  (gate_.policy.after_main && !launch.after_main);
    for (std::size_t i = 0; launch.after_main && i < launch.after_main->size(); ++i) {
      const Step& step = (*launch.after_main)[i];
      if (may_do_more(step)) unfollowed_steps_.push_back(mention(step));
    }
  }

  void note_unfollowed_code() {
    if (!unfollowed_steps_.empty())
      report_.notes.push_back(
          fmt::format("After main(), not all the code of {} could be followed: {}.",
                      counted(unfollowed_steps_.size(), "step"), listed(unfollowed_steps_, 3)));
    if (unfollowed_.empty()) return;
    report_.notes.push_back(fmt::format(
        "Not all the code of {} could be followed: {}. The effects that were seen have been "
        "checked, but there may be others. 'premain INPUT -v' shows where.",
        counted(unfollowed_.size(), "event"), listed(unfollowed_)));
  }

  bool depends_on_code(const compare::LaunchSnapshot* old) const {
    const bool compared =
        old != nullptr && std::ranges::any_of(old->events, [](const compare::EventSnapshot& event) {
          return event.code.has_value();
        });
    return compared || (gate_.strict && !gate_.baseline) || !gate_.policy.forbidden.empty() ||
           !gate_.policy.forbidden_if_certain.empty() || gate_.policy.most_heavy_events ||
           std::ranges::any_of(gate_.policy.severities, [](const auto& entry) {
             return row_of(entry.first).needs == Needs::code && entry.second == Severity::error;
           });
  }

  void record(Launch& launch, GateFinding found) {
    const bool kept = apply_config(found);
    Finding& finding = found.finding;
    if (finding.fatal && !(kept && is_crash(finding))) ++excused_crashes_;
    if (!kept) return;
    failed_ = failed_ || finding.severity == Severity::error;
    crashes_ = crashes_ || is_crash(finding);
    finding.accept_command = finding.allow_entry = std::nullopt;
    if (finding.severity == Severity::error && !finding.fatal &&
        found.rule != Rule::unused_allowance) {
      if (passes_once_recorded(found.rule)) finding.accept_command = gate_.rewrite_command;
      AllowEntry entry = allow_entry_for(found);
      if (entry.exact || !finding.accept_command) finding.allow_entry = std::move(entry.yaml);
    }
    launch.findings.push_back(std::move(finding));
  }

  // Returns false if the config drops the finding.
  bool apply_config(GateFinding& found) {
    Severity& severity = found.finding.severity;
    if (const auto set = gate_.policy.severities.find(found.rule);
        set != gate_.policy.severities.end()) {
      if (!set->second) return false;
      severity = *set->second;
    }
    for (std::size_t i = 0; i < excused_.size(); ++i) {
      if (!excuses(gate_.policy.allowances[i], found)) continue;
      ++excused_[i];
      return false;
    }
    if (gate_.strict && !found.accepted && severity == Severity::warning)
      severity = Severity::error;
    return true;
  }

  bool passes_once_recorded(Rule rule) const {
    const bool is_a_change = rule == Rule::new_event || rule == Rule::new_effect ||
                             rule == Rule::heavier_event || rule == Rule::new_library ||
                             rule == Rule::removed_event || rule == Rule::moved_event ||
                             rule == Rule::renamed_event || rule == Rule::after_main_effect ||
                             rule == Rule::heavier_image;
    // The config's severity applies even to what the baseline has.
    const auto set = gate_.policy.severities.find(rule);
    const bool always_fails =
        set != gate_.policy.severities.end() && set->second == Severity::error;
    return is_a_change ||
           (!always_fails && (row_of(rule).needs != Needs::gate || rule == Rule::partly_read));
  }

  // No baseline is written of a build that crashes, so the command would accept nothing.
  void withdraw_commands() {
    for (Launch& launch : report_.launches) {
      for (Finding& finding : launch.findings) finding.accept_command.reset();
    }
  }

  void account_for_allowances() {
    for (std::size_t i = 0; i < excused_.size(); ++i) {
      const Allowance& allowance = gate_.policy.allowances[i];
      const std::string pattern =
          allowance.event.value_or(allowance.owner.value_or(listed(allowance.subjects, 3)));
      if (excused_[i] > 0) {
        report_.notes.push_back(fmt::format("Allowed: {} for '{}' ({}).",
                                            counted(excused_[i], "finding"), pattern,
                                            allowance.reason));
      } else {
        record(
            report_.launches.front(),
            gate_finding(
                Rule::unused_allowance,
                fmt::format(
                    "The allowance for '{}', at line {} of the config, excused nothing. Delete it.",
                    pattern, allowance.line),
                {}, {pattern}));
      }
    }
  }

  // A rule for a launch that is not there would otherwise pass unseen.
  void require_launches() {
    const auto require = [&](const auto& rules) {
      for (const auto& rule : rules) {
        if (gate_.partial || !rule.launch) continue;
        if (std::ranges::any_of(report_.launches, [&](const Launch& launch) {
              return matches_glob(*rule.launch, launch.name);
            }))
          continue;
        record(report_.launches.front(),
               gate_finding(
                   Rule::missing_event,
                   fmt::format("The config has a rule for the launch '{}', which the input lacks.",
                               *rule.launch),
                   {}, {*rule.launch}));
      }
    };
    require(gate_.policy.required);
    require(gate_.policy.precedences);
  }

  const Gate& gate_;
  Report report_;
  compare::Snapshot now_;
  compare::Diff diff_;
  std::vector<std::size_t> excused_;
  std::vector<std::string> unfollowed_;
  std::vector<std::string> unfollowed_steps_;
  std::size_t excused_crashes_ = 0;
  bool crashes_ = false;
  bool failed_ = false;
  bool incomplete_ = false;
};

}  // namespace

JudgedReport judge(const Gate& gate, Report report) { return Judge(gate, std::move(report)).run(); }

}  // namespace premain::gate
