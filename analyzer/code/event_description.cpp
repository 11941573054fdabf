#include "code/event_description.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <tuple>

#include "code/event_evidence.hpp"
#include "code/off_switches.hpp"
#include "code/routes.hpp"
#include "core/text.hpp"
#include "model/fingerprint.hpp"
#include "model/stored_labels.hpp"
#include "model/work_limits.hpp"

namespace premain::code {
namespace {

// The runtime treats the two methods of an exchange alike. People write the hook themselves, often
// in a category, and name it after the original with something added.
auto likeness_to_a_hook(LoadedProgram& program, const MethodKey& key) {
  const predict::Implementation* body = key.is_known() ? program.classes.find_method(key) : nullptr;
  const std::string_view selector = program.texts[key.selector];
  return std::tuple(key.selector == 0, body != nullptr, selector.size(),
                    body != nullptr && body->category, selector);
}

using Role = CallNode::Role;

constexpr std::size_t most_strings = 5;

// The weight follows the likely work. The counts are those of any path.
Work weigh(const Counts& counts, const Counts& likely, const Behaviour& behaviour,
           bool after_main) {
  const WorkSize likely_work{likely.instructions, likely.system_calls, likely.allocations};
  Weight weight = is_within(likely_work, trivial_work) && behaviour.losses.empty() ? Weight::trivial
                                                                                   : Weight::light;
  const auto is_a_likely_bound = [](const FoundLoss& loss) {
    return loss.likely && is_bound(loss.kind);
  };
  if (!is_within(likely_work, heavy_work) ||
      std::ranges::any_of(behaviour.losses, is_a_likely_bound))
    weight = Weight::heavy;
  for (const FoundEffect& effect : behaviour.effects) {
    const Weight most = effect.route.likely ? Weight::heavy : Weight::light;
    if (!effect.route.deferred) weight = std::max(weight, std::min(effect.weight, most));
  }
  const bool does_nothing =
      !after_main && weight == Weight::trivial && counts.system_calls == 0 &&
      behaviour.calls.size() == 1 &&
      std::ranges::all_of(behaviour.uses, [](const FoundUse& use) { return use.written == 0; });
  return {weight,       counts.instructions, counts.system_calls, counts.allocations,
          does_nothing, likely_work};
}

void drop_repeats_from_unread_code(Behaviour& behaviour) {
  std::set<Tag> seen;
  for (const FoundEffect& each : behaviour.effects) {
    if (!each.in_unread_code && !each.route.deferred) seen.insert(each.tag);
  }
  std::erase_if(behaviour.effects, [&](const FoundEffect& each) {
    return each.in_unread_code && seen.contains(each.tag);
  });
}

// The usual swizzle calls one function or another, and either way replaces the method.
void merge_alternative_swizzles(Behaviour& behaviour) {
  const auto is_now = [](const FoundEffect& each) {
    return each.tag == Tag::swizzle && !each.route.deferred;
  };
  const auto certain = [](const auto& each) { return each.route.certain; };
  auto calls = behaviour.effects | std::views::filter(is_now);
  if (std::ranges::none_of(behaviour.swizzles, certain) || std::ranges::any_of(calls, certain) ||
      calls.empty())
    return;
  FoundEffect merged{
      Tag::swizzle, "", {.path = calls.front().route.path, .certain = true, .likely = true}};
  for (const FoundEffect& each : calls)
    merged.call += (merged.call.empty() ? "" : " or ") + each.call;
  const auto first = std::ranges::find_if(behaviour.effects, is_now) - behaviour.effects.begin();
  std::erase_if(behaviour.effects, is_now);
  behaviour.effects.insert(behaviour.effects.begin() + first, std::move(merged));
}

FoundSwizzle swizzle_of(const EventResult& event, const Occurrence& occurrence,
                        const FactSet::Member& paths) {
  const MethodKey& key = event.program.classes.methods[occurrence.fact.subject];
  const std::vector<CallNode>& call_tree = event.trace.call_tree;
  FoundSwizzle swizzle{event.program.classes.name_of(key),
                       std::string(event.program.texts[key.selector]), key.is_known(),
                       route_to(event, occurrence, paths)};
  std::optional<Location> once;
  for (CallId at = occurrence.call_id; at != 0; at = call_tree[at].caller) {
    if (call_tree[at].role != Role::call && !once) once = call_tree[at].entry;
    if (call_tree[at].role == Role::initialize && !swizzle.initializer)
      swizzle.initializer = call_tree[at].entry;
  }
  swizzle.origin = once.value_or(swizzle.route.guarded ? occurrence.site : call_tree.front().entry);
  if (occurrence.asked_of != 0) swizzle.meant_for = event.program.classes[occurrence.asked_of];
  if (occurrence.partner != 0) {
    const MethodKey& other = event.program.classes.methods[occurrence.partner];
    swizzle.partner = event.program.classes.name_of(other);
    swizzle.is_hook =
        likeness_to_a_hook(event.program, key) > likeness_to_a_hook(event.program, other);
  }
  return swizzle;
}

bool can_be_switched_off(const Route& route) {
  return route.likely && !route.certain && !route.deferred;
}

void add_effect(const EventResult& event, const Occurrence& occurrence,
                const FactSet::Member& paths, Behaviour& out) {
  const Fact& fact = occurrence.fact;
  const auto tag = static_cast<Tag>(fact.detail);
  const FoundEffect& effect = out.effects.emplace_back(FoundEffect{
      tag, std::string(event.program.texts[fact.subject]), route_to(event, occurrence, paths),
      fact.in_unread_code, fact.is_cached ? Weight::light : row_of(tag).weight});
  if (can_be_switched_off(effect.route) && effect.weight != Weight::trivial && !fact.is_cached)
    add_off_switches(event, occurrence, std::string(name_of(tag)), out.off_switches);
}

void add_swizzle(const EventResult& event, const Occurrence& occurrence,
                 const FactSet::Member& paths, Behaviour& out) {
  FoundSwizzle swizzle = swizzle_of(event, occurrence, paths);
  if (can_be_switched_off(swizzle.route) && !swizzle.is_hook && swizzle.is_known)
    add_off_switches(event, occurrence, swizzle.method, out.off_switches);
  if (!occurrence.fact.deferred ||
      std::ranges::find(out.swizzles, swizzle.method, &FoundSwizzle::method) == out.swizzles.end())
    out.swizzles.push_back(std::move(swizzle));
}

void add_fact(const EventResult& event, const Occurrence& occurrence, const FactSet::Member& paths,
              Behaviour& out) {
  const Fact& fact = occurrence.fact;
  const auto loss = static_cast<LossKind>(fact.detail);
  if (fact.kind == Fact::Kind::effect) add_effect(event, occurrence, paths, out);
  if (fact.kind == Fact::Kind::swizzle) add_swizzle(event, occurrence, paths, out);
  if (fact.kind == Fact::Kind::loss && is_bound(loss))
    (fact.deferred ? out.reading.deferred_bound_reached : out.reading.bound_reached) = true;
  add_act(event, occurrence, paths, out);
  if (fact.deferred) return;
  switch (fact.kind) {
    case Fact::Kind::initialize:
      out.initializes.push_back({event.program.classes[fact.subject],
                                 *event.program.classes.initializer_of(fact.subject),
                                 paths.on_every_path, path_to(event, occurrence.call_id)});
      break;
    case Fact::Kind::super_load:
      out.super_loads.push_back(
          *event.program.classes.find_method(event.program.classes.methods[fact.subject]));
      break;
    case Fact::Kind::loss:
      out.losses.push_back({loss, std::string(event.program.texts[fact.subject]), occurrence.site,
                            path_to(event, occurrence.call_id),
                            paths.likely || paths.on_every_path});
      out.reading.unresolved_calls += is_bound(loss) ? 0U : 1U;
      break;
    case Fact::Kind::destructor:
      out.globals.push_back({.place = fact.place, .destroys_at_exit = true});
      break;
    default: break;
  }
}

// Writes belong to the symbol that they lie in. Without symbols, they belong to the `this` that
// they went through, or to the write just before.
void add_globals(const EventResult& event, Behaviour& out) {
  std::map<Location, FoundGlobal> globals;
  for (FoundGlobal& destroyed : out.globals) globals[destroyed.place] = std::move(destroyed);
  Location last_start;
  Location last_end;
  for (const auto& [place, written] : event.trace.globals.constructed) {
    const Extent extent = event.program.images.extent_of(place);

    if (extent.symbol.starts_with("__ZGV")) continue;
    const bool continues = place == last_end && !globals.contains(place);
    const Location start{
        place.image, extent.is_named()
                         ? extent.start
                         : written.object.value_or(continues ? last_start.address : place.address)};
    FoundGlobal& global = globals[start];
    global.place = start;
    global.written.emplace_back(place.address, written.size);
    last_start = start;
    last_end = {place.image, place.address + written.size};
  }
  out.globals.clear();
  for (auto& [place, global] : globals) out.globals.push_back(std::move(global));
}

// It updates a variable, or leaves one that it does not construct to a function that it calls.
bool shares_state(const EventResult& event, const Behaviour& behaviour) {
  const auto& constructed = event.trace.globals.constructed;
  return std::ranges::any_of(behaviour.uses, [&](const FoundUse& use) {
    if (use.written == 0 || !use.likely) return false;
    if ((use.read_first & use.written) != 0) return true;
    const auto next = constructed.lower_bound({use.word.image, use.word.address + 8});
    const bool is_constructed =
        next != constructed.begin() && std::prev(next)->first.image == use.word.image &&
        std::prev(next)->first.address + std::prev(next)->second.size > use.word.address;
    return use.call != 0 && !is_constructed;
  });
}

void add_strings_and_fingerprint(const EventResult& event, Behaviour& out) {
  Fingerprint fingerprint;
  ankerl::unordered_dense::set<std::uint64_t> seen;
  for (const TextUse& use : event.trace.uses) {
    const std::uint64_t key = (2ULL * use.text) + (use.kind == TextUse::Kind::function ? 1 : 0);
    if (!seen.insert(key).second) continue;
    const std::string_view text = event.program.texts[use.text];
    if (use.kind == TextUse::Kind::function) {
      fingerprint.add_function(text);
    } else {
      fingerprint.add_string(text);
    }
    if (use.kind == TextUse::Kind::string && !use.deferred && out.strings.size() < most_strings &&
        !trim(text).empty() && !text.starts_with(app_folder))
      out.strings.emplace_back(text);
  }
  out.reading.marks = write_fingerprint(fingerprint);
}

Behaviour describe_facts(const EventResult& event, StepId step) {
  Behaviour behaviour{.returns = event.returns};
  for (const FactSet::Member& paths : event.facts.members()) {
    const Occurrence& occurrence = event.trace.occurrences[paths.id];
    if (occurrence.fact.step == step) add_fact(event, occurrence, paths, behaviour);
  }
  drop_repeats_from_unread_code(behaviour);
  merge_alternative_swizzles(behaviour);
  add_calls_and_uses(event, step, behaviour);
  behaviour.reading.complete = behaviour.losses.empty();
  return behaviour;
}

}  // namespace

Behaviour describe_step(const EventResult& entry_point, StepId step, bool likely) {
  Behaviour behaviour = describe_facts(entry_point, step);
  behaviour.globals.clear();
  // Setting up windows and views is what a delegate is for, and Swift's casts are all over its
  // code.
  for (FoundEffect& effect : behaviour.effects) {
    if (effect.tag == Tag::ui ||
        (effect.tag == Tag::class_scan && effect.call.starts_with("swift_")))
      effect.weight = Weight::light;
  }
  const TracedStep& traced = entry_point.trace.steps[step];
  const Counts counts = step == 0 ? entry_point.counts : traced.counts;
  const Counts likely_counts =
      step == 0 ? entry_point.likely_counts : counts.since(traced.unlikely_counts);
  behaviour.work = weigh(counts, likely ? likely_counts : Counts(), behaviour, true);
  return behaviour;
}

Behaviour describe(const EventResult& event) {
  Behaviour behaviour = describe_facts(event, 0);
  add_globals(event, behaviour);
  add_strings_and_fingerprint(event, behaviour);
  behaviour.work = weigh(event.counts, event.likely_counts, behaviour, false);
  behaviour.work.shares_state = shares_state(event, behaviour);
  WorkSize size{event.counts.instructions, event.counts.system_calls, event.counts.allocations,
                behaviour.globals.size()};
  for (const auto& [place, written] : event.trace.globals.constructed)
    size.global_bytes += written.size;
  behaviour.reading.most_work = size;
  return behaviour;
}

}  // namespace premain::code
