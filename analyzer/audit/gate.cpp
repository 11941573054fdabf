#include "audit/gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "audit/mention.hpp"
#include "audit/policy_rules.hpp"
#include "core/text.hpp"

namespace premain::audit {
namespace {

constexpr std::string_view accept =
    "If it is meant, write the baseline again, or allow it with a reason.";

bool lacks_code(const Launch& launch) {
  return std::ranges::any_of(launch.events, [](const Event& event) { return !event.effects; });
}

void charge_change(const Change& change, std::vector<Charge>& out) {
  const Event& old = change.before != nullptr ? *change.before : change.event();
  const std::string old_name = old.name.value_or("an unnamed constructor");
  if (change.kind == Change::Kind::removed) {
    out.push_back(charge("removed-event", Severity::note,
                         fmt::format("{} ({}) no longer runs at launch.", old_name, old.owner.name),
                         {}, {old.key}));
    return;
  }
  const std::string name = mention(*change.after);
  const auto add = [&](std::string rule, Severity severity, std::string message,
                       std::string subject) {
    out.push_back(charge(std::move(rule), severity, std::move(message), {change.after},
                         {std::move(subject)}));
  };
  switch (change.kind) {
    case Change::Kind::moved:
      add("moved-event", Severity::note, name + " has moved in the order.", change.after->key);
      break;
    case Change::Kind::converted:
      add("new-event", Severity::error,
          fmt::format("{} is {} converted, and still runs before main(). {}", name, old_name,
                      accept),
          change.after->key);
      break;
    case Change::Kind::effects:
      for (const std::string& label : change.gained) {
        add("new-effect", Severity::error,
            fmt::format("{} now {} {}. {}", name,
                        label.ends_with(']') ? "swizzles" : "has the effect", label, accept),
            label);
      }
      break;
    default:
      add("new-event", Severity::error,
          fmt::format("{} is new at launch{}. {}", name,
                      change.by_count
                          ? " (by count: it may be another of its image's unnamed constructors)"
                          : "",
                      accept),
          change.after->key);
  }
}

bool has_effect(const Charge& charged, const std::string& tag) {
  const bool about_effects =
      charged.finding.rule == "new-effect" || charged.finding.rule == "forbidden-effect";
  return about_effects &&
         std::ranges::all_of(charged.finding.subjects, [&](const std::string& label) {
           return label.ends_with(']') ? tag == "swizzle" : label.substr(0, label.find(' ')) == tag;
         });
}

bool excuses(const Allowance& allowance, const Charge& charged) {
  const std::string& rule = charged.finding.rule;
  const bool by_default = rule == "new-event" || rule == "new-effect" || rule == "forbidden-effect";
  if (allowance.rule ? allowance.rule != rule : !by_default) return false;
  if (allowance.effect && !has_effect(charged, *allowance.effect)) return false;
  const auto is_subject = [&](const std::string& subject) {
    return matches_glob(allowance.subject.value_or("*"), subject);
  };
  if (!std::ranges::all_of(charged.finding.subjects, is_subject)) return false;
  return (!allowance.event && !allowance.owner) ||
         std::ranges::any_of(charged.events, [&](const Event* event) {
           return matches_event(allowance.event.value_or("*"), *event) &&
                  matches_glob(allowance.owner.value_or("*"), event->owner.name);
         });
}

class Judge {
 public:
  Judge(const Gate& gate, Report& report)
      : gate_(gate), report_(report), excused_(gate.policy.allowances.size()) {}

  Judgement run() {
    const Report none;
    const Report& baseline = gate_.baseline ? *gate_.baseline : none;
    const std::vector<const Launch*> pairs = pair_launches(baseline, report_);
    for (std::size_t i = 0; i < pairs.size(); ++i)
      judge_launch(pairs[i], report_.launches[i], i == 0);
    for (const Launch& old : baseline.launches) {
      if (!gate_.partial && std::ranges::find(pairs, &old) == pairs.end()) {
        report_.notes.push_back(fmt::format("The baseline's launch {} is gone.", old.name));
      }
    }
    report_.notes.insert(report_.notes.end(), diff_.notes.begin(), diff_.notes.end());
    account_for_allowances();
    require_launches();
    if (failed_) return {Verdict::fail, diff_.by_owner()};
    return {incomplete_ ? Verdict::incomplete : Verdict::pass, diff_.by_owner()};
  }

 private:
  void judge_launch(const Launch* old, Launch& launch, bool first) {
    std::vector<Charge> charges = breaches(gate_.policy, launch, first);
    if (gate_.baseline) {
      const std::size_t changes = diff_.changes.size();
      const std::size_t libraries = diff_.libraries.size();
      diff_launch(old, launch, diff_);
      for (const Change& change : std::span(diff_.changes).subspan(changes)) {
        // An event that is not seen in an incomplete report may still be there.
        if (change.after != nullptr || launch.complete) charge_change(change, charges);
      }
      for (const LibraryChange& library : std::span(diff_.libraries).subspan(libraries)) {
        if (library.added)
          charges.push_back(charge("new-library", Severity::note,
                                   library.name + " is a new library at launch.", {},
                                   {library.name}));
      }
    }
    for (Finding& hazard : std::exchange(launch.findings, {}))
      judge_hazard(old, launch, std::move(hazard));
    for (Charge& charged : charges) record(launch, std::move(charged), gate_.strict);
    std::ranges::stable_sort(launch.findings, std::greater(), &Finding::severity);

    const bool blind = lacks_code(launch) && depends_on_code(old);
    if (blind)
      report_.notes.push_back(fmt::format(
          "This check depends on what the events of {} do, but their code was not read.",
          launch.name));
    incomplete_ = incomplete_ || blind || !launch.complete;
  }

  bool depends_on_code(const Launch* old) const {
    const bool compared =
        old != nullptr && std::ranges::any_of(old->events, [](const Event& event) {
          return event.effects.has_value();
        });
    return compared || (gate_.strict && !gate_.baseline) || !gate_.policy.forbidden.empty() ||
           std::ranges::any_of(gate_.policy.severities, [](const auto& entry) {
             return needs_code(entry.first) && entry.second == Severity::error;
           });
  }

  static bool is_known(const Launch* old, const Finding& hazard) {
    if (old == nullptr) return false;
    if (needs_code(hazard.rule) && lacks_code(*old)) return true;
    std::set<std::string_view> known;
    for (const Finding& finding : old->findings) {
      if (finding.rule == hazard.rule)
        known.insert(finding.subjects.begin(), finding.subjects.end());
    }
    return std::ranges::all_of(hazard.subjects,
                               [&](const std::string& subject) { return known.contains(subject); });
  }

  void judge_hazard(const Launch* old, Launch& launch, Finding hazard) {
    const bool known = is_known(old, hazard);
    if (gate_.baseline) {
      hazard.severity = known ? Severity::note : Severity::error;
      hazard.message.insert(0, known ? "In the baseline: " : "New: ");
    }
    Charge charged{std::move(hazard)};
    for (const EventRef& ref : charged.finding.events) {
      if (const Event* event = find_event(launch, ref)) charged.events.push_back(event);
    }
    record(launch, std::move(charged), gate_.strict && !known);
  }

  void record(Launch& launch, Charge charged, bool strict) {
    Finding& finding = charged.finding;
    if (const auto set = gate_.policy.severities.find(finding.rule);
        set != gate_.policy.severities.end()) {
      if (!set->second) return;
      finding.severity = *set->second;
    }
    for (std::size_t i = 0; i < excused_.size(); ++i) {
      if (!excuses(gate_.policy.allowances[i], charged)) continue;
      ++excused_[i];
      return;
    }
    if (strict && finding.severity == Severity::warning) finding.severity = Severity::error;
    failed_ = failed_ || finding.severity == Severity::error;
    launch.findings.push_back(std::move(finding));
  }

  void account_for_allowances() {
    for (std::size_t i = 0; i < excused_.size(); ++i) {
      const Allowance& allowance = gate_.policy.allowances[i];
      const std::string pattern =
          allowance.event.value_or(allowance.owner.value_or(allowance.subject.value_or("")));
      if (excused_[i] > 0) {
        report_.notes.push_back(fmt::format("Allowed: {} for '{}' ({}).",
                                            counted(excused_[i], "finding"), pattern,
                                            allowance.reason));
      } else {
        record(
            report_.launches.front(),
            charge(
                "unused-allowance", Severity::note,
                fmt::format(
                    "The allowance for '{}', at line {} of the config, excused nothing. Delete it.",
                    pattern, allowance.line),
                {}, {pattern}),
            gate_.strict);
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
        record(
            report_.launches.front(),
            charge("missing-event", Severity::error,
                   fmt::format("The config has a rule for the launch '{}', which the input lacks.",
                               *rule.launch),
                   {}, {*rule.launch}),
            gate_.strict);
      }
    };
    require(gate_.policy.required);
    require(gate_.policy.precedences);
  }

  const Gate& gate_;
  Report& report_;
  Diff diff_;
  std::vector<std::size_t> excused_;
  bool failed_ = false;
  bool incomplete_ = false;
};

}  // namespace

Judgement judge(const Gate& gate, Report& report) { return Judge(gate, report).run(); }

}  // namespace premain::audit
