#include "compare/snapshot.hpp"

#include <algorithm>

#include "core/json_parsing.hpp"
#include "core/text.hpp"
#include "model/first_slice.hpp"
#include "model/names.hpp"
#include "model/placement.hpp"

namespace premain::compare {
namespace {

std::vector<std::string> first_globals(const Event& event) {
  constexpr std::size_t most = 3;
  std::vector<std::string> names;
  if (!event.globals) return names;
  for (const Global& global : *event.globals) {
    if (global.name) names.push_back(without_hashes(as_stored(*global.name)));
  }
  std::ranges::sort(names);
  names.resize(std::min(names.size(), most));
  return names;
}

std::optional<CodeSnapshot> code_of(const Event& event) {
  if (!event.effects) return std::nullopt;
  CodeSnapshot code;
  std::set<EffectKey> likely;
  const auto add = [&](const EffectKey& key, const auto& call) {
    code.effects.insert(key);
    if (call.deferred || key.in_unread_code) return;
    (call.likely.value_or(true) ? likely : code.unlikely).insert(key);
    if (call.certain.value_or(false)) code.certain.insert(key);
  };
  for (const Effect& effect : *event.effects) {
    if (const std::optional<Tag> tag = tag_of(effect))
      add({tag, effect.deferred, {}, effect.in_unread_code}, effect);
  }
  if (event.swizzles) {
    for (const Swizzle& swizzle : *event.swizzles) {
      add({.method = as_stored(swizzle.method)}, swizzle);
    }
  }
  code.effects_if_first = code.effects;
  for (const EffectKey& key : likely) code.unlikely.erase(key);
  if (!event.reading) return code;
  for (const std::string& label : event.reading->preempted) {
    const EffectKey key = read_effect_key(as_stored(label));
    code.effects_if_first.insert(key);
    code.unlikely.erase(key);
  }
  code.bound_reached = event.reading->bound_reached;
  code.fingerprint = read_fingerprint(event.reading->marks);
  code.most_work = event.reading->most_work;
  code.globals = first_globals(event);
  return code;
}

EventSnapshot snapshot_of(const Event& event, const LaunchSnapshot& launch) {
  const std::string image = as_stored(event.image);
  const std::string symbol = event.symbol.value_or("");
  return {.key = read_key(as_stored(event.key)),
          .mangled = as_stored(symbol.starts_with("__Z") ? without_counters(symbol) : ""),
          .image = image,
          .in_main_image = launch.is_main_image(image),
          .owner = as_stored(event.owner.name),
          .file = as_stored(leaf_name(event.owner.file.value_or(""))),
          .position = event.position,
          .may_be_merged = event.kind == EventKind::class_load && !event.symbol,
          .opened = event.opened_by.has_value(),
          .code = code_of(event),
          .event = &event};
}

std::set<HeavyEffect> heavy_effects_of(const std::vector<Step>& steps) {
  std::set<HeavyEffect> all;
  for (const Step& step : steps) {
    for (const Effect& effect : step.effects.value_or(std::vector<Effect>())) {
      if (const auto heavy = heavy_effect_of(step, effect)) all.insert(*heavy);
    }
  }
  return all;
}

std::uint64_t rounded_up(std::uint64_t figure, std::uint64_t step) {
  while (figure / step >= 100) step *= 10;
  return figure + ((step - (figure % step)) % step);
}

LaunchSnapshot snapshot_of(const Launch& launch) {
  LaunchSnapshot snapshot{as_stored(launch.name), launch.arch, launch.platform.value_or(""),
                          launch.complete};

  for (const Image& image : launch.images) {
    if (launch.ordered && rule_of(image) != ImageRule::after_its_dependencies)
      snapshot.libraries.insert(as_stored(image.name));
    if (image.only_opened) snapshot.only_opened.insert(as_stored(image.name));
    if (image.load)
      snapshot.costs[cost_key(image)] = {rounded_up(image.load->fixups, 1000),
                                         rounded_up(image.load->swift_conformances, 100)};
    if (image.after_main) snapshot.opened_by_main.insert(as_stored(image.name));
  }
  snapshot.launch = &launch;
  if (launch.after_main) snapshot.after_main = heavy_effects_of(*launch.after_main);
  snapshot.helper = launch.helper;
  snapshot.events.reserve(launch.events.size());
  for (const Event& event : launch.events) snapshot.events.push_back(snapshot_of(event, snapshot));
  for (const Finding& finding : launch.findings) {
    const std::optional<Rule> rule = rule_of(finding);
    if (!rule || finding.fatal || row_of(*rule).needs == Needs::gate) continue;
    for (const std::string& subject : finding.subjects)
      snapshot.add_hazard(*rule, as_stored(subject), finding.severity);
  }
  return snapshot;
}

}  // namespace

const Fingerprint& EventSnapshot::fingerprint() const {
  static const Fingerprint none;
  return code ? code->fingerprint : none;
}

std::optional<HeavyEffect> heavy_effect_of(const Step& step, const Effect& effect) {
  const std::optional<Tag> tag = tag_of(effect);
  if (!tag || !delays_the_launch(effect)) return std::nullopt;
  const Owner& owner = effect.owner ? *effect.owner : step.owner;
  const bool is_unnamed = owner.source == "image";
  const bool is_prebuilt = is_unnamed && owner.vendor == true;
  return HeavyEffect{*tag, as_stored(is_prebuilt ? prebuilt_in(owner.name) : owner.name),
                     as_stored(effect.image.value_or(step.image)), is_unnamed && !is_prebuilt};
}

std::string cost_key(const Image& image) { return is_main(image) ? "" : as_stored(image.name); }

std::set<std::string> LaunchSnapshot::unseen_with(const Coverage& other) const {
  if (!covers(other, Scope::opened_libraries)) return only_opened;
  return covers(other, Scope::opened_by_main) ? std::set<std::string>() : opened_by_main;
}

bool LaunchSnapshot::is_main_image(std::string_view image) const {
  return name == image || (name.starts_with(image) && name.substr(image.size(), 2) == " (");
}

bool LaunchSnapshot::lacks_code() const {
  return std::ranges::any_of(events, [](const EventSnapshot& event) { return !event.code; });
}

void LaunchSnapshot::add_hazard(Rule rule, const std::string& subject, Severity severity) {
  Severity& highest = hazards[{rule, without_hashes(subject)}];
  highest = std::max(highest, severity);
}

std::optional<Severity> LaunchSnapshot::severity_of(Rule rule, const std::string& subject) const {
  const auto listed = hazards.find({rule, without_hashes(as_stored(subject))});
  return listed == hazards.end() ? std::nullopt : std::optional(listed->second);
}

void Snapshot::set_coverage(Coverage given) {
  coverage = std::move(given);
  for (LaunchSnapshot& launch : launches) {
    const bool none_read =
        launch.lacks_code() && std::ranges::none_of(launch.events, [](const EventSnapshot& event) {
          return event.code.has_value();
        });
    launch.coverage = none_read ? without_code(coverage) : coverage;
  }
}

Snapshot take_snapshot(const Report& report) {
  Snapshot snapshot;
  for (const Launch& launch : report.launches) {
    LaunchSnapshot& taken = snapshot.launches.emplace_back(snapshot_of(launch));
    if (const Launch& first = first_slice(report, launch); &first != &launch)
      taken.first_slice = as_stored(first.name);
  }
  snapshot.set_coverage(report.coverage.value_or(full_coverage()));
  return snapshot;
}

std::string as_stored(std::string_view text) {
  if (is_plain_ascii(text)) return std::string(text);
  return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace premain::compare
