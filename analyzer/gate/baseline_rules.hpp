#pragma once

// What a launch has that its baseline does not.

#include <vector>

#include "compare/diff.hpp"
#include "gate/policy_rules.hpp"

namespace premain::gate {

/// A launch, and what the baseline holds of it.
class BaselineRules {
 public:
  /// `old` is null for a launch that the baseline lacks. The changes are added to `diff`.
  BaselineRules(const compare::Snapshot& baseline, const compare::LaunchSnapshot* old,
                const compare::LaunchSnapshot& now, compare::Diff& diff);

  /// New, removed, renamed, moved and heavier events, new effects, and new and heavier images.
  std::vector<GateFinding> take_findings() { return std::move(findings_); }
  /// A hazard fails the check unless the baseline has it at no lower a severity, or does not cover
  /// it. A fatal one always fails.
  void rate_hazard(GateFinding& hazard) const;
  /// The same for `partly-read`, about the event at this index, which stays a warning if it is new.
  void rate_partly_read(std::size_t event, GateFinding& found) const;
  /// A config that was written before a launch of this kind was read, or before its dlopens were
  /// followed, says nothing of what is only now seen.
  std::vector<GateFinding> rated_breaches(const Policy& policy, const Launch& launch,
                                          bool first) const;

 private:
  void add_change(const compare::Change& change);
  void add_effect(const compare::Change& change, const EffectKey& effect_key);
  void add_certain_effect(const Event& event, const EffectKey& effect_key);
  void add_library(const std::string& name);
  void add_heavier_images(const compare::LaunchSnapshot& old, const Launch& launch);
  void add_steps(const compare::LaunchSnapshot& now, compare::Diff& diff);
  void accept_as_uncovered(GateFinding& found) const;

  const compare::LaunchSnapshot* old_;
  const Coverage& coverage_;
  /// The baseline's writer looked for less than this analysis did.
  bool is_older_;
  /// It did not read launches of this kind.
  bool launch_uncovered_;
  /// It did not follow dlopen.
  bool opens_uncovered_;
  /// The libraries that it did not see for that reason, or because it did not read main().
  std::set<std::string> unseen_;
  std::vector<GateFinding> findings_;
  std::set<std::size_t> partly_read_before_;
};

}  // namespace premain::gate
