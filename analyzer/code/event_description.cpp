// From what the reading of an event met to what is said of it.

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <tuple>

#include "code/event_reading.hpp"
#include "core/text.hpp"
#include "model/stored_labels.hpp"

namespace premain::code {
namespace {

// The runtime treats the two methods of an exchange alike. People write the hook themselves, often
// in a category, and name it after the original with something added.
auto likeness_to_a_hook(World& world, const MethodKey& key) {
  const bool known = key.cls != 0 && key.selector != 0;
  const predict::Implementation* body = known ? world.find_method(key) : nullptr;
  const std::string_view selector = world.text(key.selector);
  return std::tuple(key.selector == 0, body != nullptr, selector.size(),
                    body != nullptr && body->category, selector);
}

using Role = ChainLink::Role;

constexpr std::size_t most_strings = 5;

/// An event that is within all of these, and has no effect of any weight, is trivial.
constexpr Counts trivial_work{.instructions = 200, .system_calls = 8, .allocations = 0};
/// One that is past any of these is heavy.
constexpr Counts heavy_work{.instructions = 20'000, .system_calls = 400, .allocations = 200};

bool is_within(const Counts& counts, const Counts& limit) {
  return counts.instructions <= limit.instructions && counts.system_calls <= limit.system_calls &&
         counts.allocations <= limit.allocations;
}

Work weigh(const Counts& counts, const Behaviour& behaviour) {
  Weight weight =
      is_within(counts, trivial_work) && behaviour.losses.empty() ? Weight::trivial : Weight::light;
  if (!is_within(counts, heavy_work) ||
      std::ranges::any_of(behaviour.losses, is_bound, &FoundLoss::kind))
    weight = Weight::heavy;
  for (const FoundEffect& effect : behaviour.effects) {
    if (!effect.route.deferred) weight = std::max(weight, row_of(effect.tag).weight);
  }
  const bool does_nothing =
      weight == Weight::trivial && counts.system_calls == 0 && behaviour.calls.size() == 1 &&
      std::ranges::all_of(behaviour.uses, [](const FoundUse& use) { return use.written == 0; });
  return {weight, counts.instructions, counts.system_calls, counts.allocations, does_nothing};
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
  FoundEffect merged{Tag::swizzle, "", {.path = calls.front().route.path, .certain = true}};
  for (const FoundEffect& each : calls)
    merged.call += (merged.call.empty() ? "" : " or ") + each.call;
  const auto first = std::ranges::find_if(behaviour.effects, is_now) - behaviour.effects.begin();
  std::erase_if(behaviour.effects, is_now);
  behaviour.effects.insert(behaviour.effects.begin() + first, std::move(merged));
}

}  // namespace

Frame EventReading::frame_of(ChainId chain) const {
  const ChainLink& link = machine_.journal.links[chain];
  return {link.entry, link.method == nullptr ? "" : world_.lookup.name_of(*link.method)};
}

Path EventReading::path_to(ChainId chain) const {
  Path path;
  for (; chain != 0; chain = machine_.journal.links[chain].caller) path.push_back(frame_of(chain));
  std::ranges::reverse(path);
  return path;
}

Route EventReading::route_to(const Occurrence& occurrence, bool certain) const {
  Route route{path_to(occurrence.chain), certain && !occurrence.fact.deferred,
              occurrence.fact.deferred};
  route.guessed = occurrence.guessed;
  if (route.certain) return route;
  const auto words = [&](Handle test) {
    return test == 0
               ? ""
               : in_words(world_.lattice.tests[test], world_.text(world_.lattice.tests[test].text));
  };
  const std::vector<Forks::Side> tests = machine_.journal.forks.avoidable_tests(occurrence.fork);
  route.guarded = std::ranges::any_of(tests, [&](const Forks::Side& side) {
    return side.test == 0 || world_.lattice.tests[side.test].subject >= Test::Subject::global;
  });
  if (tests.empty()) {
    route.condition = route.deferred ? "only when the deferred code runs"
                                     : "only if the code before it goes as it was read";
    return route;
  }
  const Forks::Side& first = tests.front();
  route.condition = words(first.test);
  const std::string other = words(first.or_test);
  if (!route.condition.empty() && !other.empty() && other != route.condition)
    route.condition += ", or " + replace_all(other, "only ", "");
  if (route.condition.empty()) route.test_in = frame_of(first.chain);
  return route;
}

FoundSwizzle EventReading::swizzle_of(const Occurrence& occurrence, bool certain) const {
  const MethodKey& key = world_.methods[occurrence.fact.subject];
  const std::vector<ChainLink>& links = machine_.journal.links;
  FoundSwizzle swizzle{world_.name_of(key), std::string(world_.text(key.selector)),
                       key.cls != 0 && key.selector != 0, route_to(occurrence, certain)};
  std::optional<Location> once;
  for (ChainId at = occurrence.chain; at != 0; at = links[at].caller) {
    if (links[at].role != Role::call && !once) once = links[at].entry;
    if (links[at].role == Role::initialize && !swizzle.initializer)
      swizzle.initializer = links[at].entry;
  }
  swizzle.origin = once.value_or(swizzle.route.guarded ? occurrence.site : links.front().entry);
  if (occurrence.asked_of != 0) swizzle.meant_for = world_.classes[occurrence.asked_of];
  if (occurrence.partner != 0) {
    const MethodKey& other = world_.methods[occurrence.partner];
    swizzle.partner = world_.name_of(other);
    swizzle.is_hook = likeness_to_a_hook(world_, key) > likeness_to_a_hook(world_, other);
  }
  return swizzle;
}

void EventReading::add_fact(const Occurrence& occurrence, bool certain, Behaviour& out) const {
  const Fact& fact = occurrence.fact;
  const auto loss = static_cast<LossKind>(fact.detail);
  if (fact.kind == Fact::Kind::effect)
    out.effects.push_back({static_cast<Tag>(fact.detail), std::string(world_.text(fact.subject)),
                           route_to(occurrence, certain)});
  if (fact.kind == Fact::Kind::swizzle) {
    FoundSwizzle swizzle = swizzle_of(occurrence, certain);
    if (!fact.deferred || std::ranges::find(out.swizzles, swizzle.method, &FoundSwizzle::method) ==
                              out.swizzles.end())
      out.swizzles.push_back(std::move(swizzle));
  }
  if (fact.kind == Fact::Kind::loss && is_bound(loss))
    (fact.deferred ? out.reading.deferred_bound_reached : out.reading.bound_reached) = true;
  add_act(occurrence, certain, out);
  if (fact.deferred) return;
  switch (fact.kind) {
    case Fact::Kind::initialize:
      out.initializes.push_back({world_.classes[fact.subject], *world_.initializer_of(fact.subject),
                                 certain, path_to(occurrence.chain)});
      break;
    case Fact::Kind::super_load:
      out.super_loads.push_back(*world_.find_method(world_.methods[fact.subject]));
      break;
    case Fact::Kind::loss:
      out.losses.push_back({loss, std::string(world_.text(fact.subject)), occurrence.site,
                            path_to(occurrence.chain)});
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
void EventReading::add_globals(Behaviour& out) const {
  std::map<Location, FoundGlobal> globals;
  for (FoundGlobal& destroyed : out.globals) globals[destroyed.place] = std::move(destroyed);
  Location last_start;
  Location last_end;
  for (const auto& [place, written] : ledger().constructed) {
    const Extent extent = world_.image(place.image).extent_of(place.address);
    const bool named = !extent.symbol.empty() && !extent.symbol.starts_with("__MergedGlobals");
    if (extent.symbol.starts_with("__ZGV")) continue;
    const bool continues = place == last_end && !globals.contains(place);
    const Location start{place.image, named ? extent.start
                                            : written.object.value_or(continues ? last_start.address
                                                                                : place.address)};
    FoundGlobal& global = globals[start];
    global.place = start;
    global.written.emplace_back(place.address, written.size);
    last_start = start;
    last_end = {place.image, place.address + written.size};
  }
  out.globals.clear();
  for (auto& [place, global] : globals) out.globals.push_back(std::move(global));
}

void EventReading::add_strings_and_marks(Behaviour& out) const {
  Fingerprint fingerprint;
  Memo<bool> seen;
  for (const TextUse& use : machine_.journal.uses) {
    const std::uint64_t key = (2ULL * use.text) + (use.kind == TextUse::Kind::function ? 1 : 0);
    if (seen.known(key) != nullptr) continue;
    seen.set(key, true);
    const std::string_view text = world_.text(use.text);
    use.add_to(fingerprint, text);
    if (use.kind == TextUse::Kind::string && !use.deferred && out.strings.size() < most_strings &&
        !trim(text).empty() && !text.starts_with(app_folder))
      out.strings.emplace_back(text);
  }
  out.reading.marks = write_fingerprint(fingerprint);
}

Behaviour EventReading::describe() const {
  const Journal& journal = machine_.journal;
  Behaviour behaviour;
  for (const auto& [id, on_every_path] : facts_.members())
    add_fact(journal.occurrences[id], on_every_path, behaviour);
  merge_alternative_swizzles(behaviour);
  add_globals(behaviour);
  add_calls_and_uses(behaviour);
  add_strings_and_marks(behaviour);
  behaviour.reading.complete = behaviour.losses.empty();
  behaviour.work = weigh(counts_, behaviour);
  WorkSize size{counts_.instructions, counts_.system_calls, counts_.allocations,
                behaviour.globals.size()};
  for (const auto& [place, written] : ledger().constructed) size.global_bytes += written.size;
  behaviour.reading.most_work = size;
  return behaviour;
}

}  // namespace premain::code
