#include "code/interpret/shared_calls.hpp"

#include <algorithm>
#include <functional>
#include <ranges>
#include <span>

#include "code/interpret/cell_layout.hpp"
#include "model/fingerprint.hpp"

namespace premain::code {
namespace {

constexpr std::size_t most_readings_of_a_call = 4;
/// More than an event's report lists of either.
constexpr std::size_t first_calls_and_strings = 64;

bool is_shareable(const Occurrence& each) {
  using enum Fact::Kind;
  const Fact::Kind kind = each.fact.kind;
  return kind != deferred && kind != reentered_once && kind != initialize && kind != super_load &&
         kind != swizzle;
}

bool stands_alone(const SharedCalls::Mark& start, const CallSummary& summary,
                  const Journal& journal) {
  const auto is_plain = [&](const CellChange& cell) {
    const Space space = space_of(cell.key);
    if (cell.after != cell.before && (space == spaces::onces || cell.after.is(Value::Kind::choice)))
      return false;
    const auto use =
        journal.globals.words.find({space - spaces::first_image, word_of(cell.key) * word_size});
    return use == journal.globals.words.end() || use->second.first.chain >= start.link;
  };
  const std::span<const FactSet::Member> facts = summary.facts.members();
  return !summary.context && summary.returns && !journal.has_listed_classes &&
         !summary.returned.first.is(Value::Kind::choice) &&
         !summary.returned.second.is(Value::Kind::choice) &&
         (facts.empty() || facts.front().id >= start.fact) &&
         std::ranges::all_of(journal.occurrences | std::views::drop(start.fact), is_shareable) &&
         std::ranges::all_of(summary.cells, is_plain);
}

// Of thousands, a few dozen decide the fingerprint and all else that is said of them.
std::vector<TextUse> uses_that_show(std::span<const TextUse> uses, const World& world) {
  std::vector<TextUse> shown;
  std::set<std::pair<Handle, bool>> seen;
  std::size_t strings = 0;
  Fingerprint fingerprint;
  for (const TextUse& use : uses) {
    if (!seen.emplace(use.text, use.kind == TextUse::Kind::function).second) continue;
    const std::string_view text = world.text(use.text);
    const Fingerprint before = fingerprint;
    use.add_to(fingerprint, text);
    if ((use.kind == TextUse::Kind::string && strings++ < first_calls_and_strings) ||
        fingerprint != before || asks_for_a_thread(text))
      shown.push_back(use);
  }
  return shown;
}

/// Copies the links and sides that are asked for, and those that lead to them, in their old order.
class Excerpt {
 public:
  Excerpt(const Journal& journal, const SharedCalls::Mark& start)
      : journal_(journal), start_(start) {
    for (ChainId id = start.link; id < journal.links.size(); ++id) {
      if (first_links_.try_emplace(journal.links[id].entry, id).second &&
          first_links_.size() <= first_calls_and_strings)
        want(id, 0);
    }
  }

  void want(ChainId chain, ForkId fork) {
    std::vector<ChainId> pending{chain};
    for (; fork >= start_.side && sides_.insert({fork, 0}).second;
         fork = journal_.forks[fork].parent)
      pending.push_back(journal_.forks[fork].chain);
    while (!pending.empty()) {
      const ChainId id = pending.back();
      pending.pop_back();
      if (id < start_.link || !links_.insert({id, 0}).second) continue;
      // A function is shown by the first path to it.
      pending.push_back(first_links_.at(journal_.links[id].entry));
      pending.push_back(journal_.links[id].caller);
    }
  }

  void copy_to(SharedCalls::Call& call) {
    for (auto& [id, number] : links_) {
      call.links.push_back(journal_.links[id]);
      call.links.back().caller = link(call.links.back().caller);
      number = static_cast<ChainId>(call.links.size());
    }
    for (auto& [id, number] : sides_) {
      Forks::Side& copy = call.sides.emplace_back(journal_.forks[id]);
      copy.parent = side(copy.parent);
      copy.chain = link(copy.chain);
      number = static_cast<ForkId>(call.sides.size());
    }
  }

  ChainId link(ChainId id) const { return id < start_.link ? 0 : links_.at(id); }
  ForkId side(ForkId id) const { return id < start_.side ? 0 : sides_.at(id); }

 private:
  const Journal& journal_;
  const SharedCalls::Mark& start_;
  std::map<Location, ChainId> first_links_;
  std::map<ChainId, ChainId> links_;
  std::map<ForkId, ForkId> sides_;
};

}  // namespace

SharedCalls::Mark::Mark(const Journal& journal)
    : link(static_cast<ChainId>(journal.links.size())),
      side(journal.forks.size()),
      fact(static_cast<FactId>(journal.occurrences.size())),
      use(journal.uses.size()),
      system_call(journal.first_system_calls.size()) {}

void SharedCalls::keep(const Key& key, const Mark& start, const CallSummary& summary,
                       std::uint64_t steps, const Journal& journal, const State& state,
                       const World& world) {
  if (!stands_alone(start, summary, journal) || calls_.count(key) >= most_readings_of_a_call)
    return;
  Call call{.summary = summary, .steps = steps, .system_calls_before = start.system_call};
  call.occurrences.assign(journal.occurrences.begin() + start.fact, journal.occurrences.end());
  call.uses = uses_that_show(std::span(journal.uses).subspan(start.use), world);
  std::ranges::copy(std::span(journal.first_system_calls).subspan(start.system_call),
                    std::back_inserter(call.system_calls));
  for (const auto& [word, use] : journal.globals.words) {
    if (use.first.chain < start.link) continue;
    call.globals.words[word] = use;
    call.globals.constructed.insert(
        journal.globals.constructed.lower_bound(word),
        journal.globals.constructed.lower_bound({word.image, word.address + word_size}));
  }
  call.last_fork = state.fork;
  const auto each_place = [&](const std::function<void(ChainId&, ForkId&)>& visit) {
    ChainId no_link = 0;
    ForkId no_side = 0;
    for (Occurrence& each : call.occurrences) visit(each.chain, each.fork);
    for (auto& [word, use] : call.globals.words) visit(use.first.chain, use.first.fork);
    for (auto& [chain, label] : call.system_calls) visit(chain, no_side);
    visit(no_link, call.last_fork);
  };
  Excerpt excerpt(journal, start);
  each_place([&](ChainId chain, ForkId fork) { excerpt.want(chain, fork); });
  excerpt.copy_to(call);
  each_place([&](ChainId& chain, ForkId& fork) {
    chain = excerpt.link(chain);
    fork = excerpt.side(fork);
  });
  call.summary.facts = {};
  for (const auto& [id, surely] : summary.facts.members())
    call.summary.facts.add(id - start.fact, surely);
  entries_.insert(key.call.entry);
  calls_.emplace(key, std::move(call));
}

const SharedCalls::Call* SharedCalls::find(const Key& key, const Journal& journal,
                                           State& state) const {
  const auto holds = [&](const CellChange& cell) {
    return cells_for(state, cell.key).find(cell.key) == cell.before;
  };
  const auto was_used = [&](const auto& use) { return journal.globals.words.contains(use.first); };
  for (auto [each, end] = calls_.equal_range(key); each != end; ++each) {
    const Call& call = each->second;
    if (journal.first_system_calls.size() >= call.system_calls_before &&
        !journal.has_listed_classes && std::ranges::all_of(call.summary.cells, holds) &&
        std::ranges::none_of(call.globals.words, was_used))
      return &call;
  }
  return nullptr;
}

CallSummary SharedCalls::Call::enter_in(Journal& journal, State& state) const {
  std::vector<ChainId> link{journal.chain};
  for (ChainLink each : links) {
    each.caller = link[each.caller];
    link.push_back(static_cast<ChainId>(journal.links.size()));
    journal.links.push_back(each);
  }
  std::vector<ForkId> side{state.fork};
  for (Forks::Side each : sides) {
    each.parent = side[each.parent];
    each.chain = link[each.chain];
    side.push_back(journal.forks.add(each));
  }
  state.fork = side[last_fork];
  std::vector<FactId> fact;
  for (Occurrence each : occurrences) {
    each.chain = link[each.chain];
    each.fork = side[each.fork];
    fact.push_back(journal.add(each));
  }
  for (auto [word, use] : globals.words) {
    use.first = {link[use.first.chain], side[use.first.fork], use.first.guessed};
    journal.globals.words.emplace(word, use);
  }
  journal.globals.constructed.insert(globals.constructed.begin(), globals.constructed.end());
  journal.uses.insert(journal.uses.end(), uses.begin(), uses.end());
  for (const auto& [chain, label] : system_calls) {
    if (journal.keeps_system_calls()) journal.first_system_calls.emplace_back(link[chain], label);
  }
  CallSummary here = summary;
  here.facts = {};
  here.link = 0;
  for (const auto& [id, surely] : summary.facts.members()) here.facts.add(fact[id], surely);
  return here;
}

}  // namespace premain::code
