#include "code/engine/unread_code.hpp"

#include <ranges>
#include <utility>

namespace premain::code {

void UnreadCode::add_function(Location function, bool lasts, std::size_t caller) {
  const auto [known, added] = functions_.try_emplace(function, lasts);
  if (!added && (known->second || !lasts)) return;
  known->second = lasts;
  visits_.push_back({function, caller, lasts});
}

void UnreadCode::add_change(const Change& change) {
  if (known_changes_.insert(change).second) changes_.push_back(change);
}

void UnreadCode::add_class(State& state, Handle cls) {
  Classes& classes = program_.classes;
  if (!classes.is_own(cls) || !classes_.insert(cls).second) return;
  for (const predict::Implementation& each : classes.own_methods(cls)) {
    const std::string_view selector = each.method.selector;
    if (selector == "initialize" || selector == "load") continue;
    methods_[selector].push_back(*each.location());
    if (const auto sender = senders_.find(selector); sender != senders_.end())
      add_function(*each.location(), visits_[sender->second].lasts, sender->second);
  }
  for (Handle each = classes.nearest_with_initializer(cls); each != 0;
       each = classes.nearest_with_initializer(classes.superclass(each))) {
    const Value token = Value::of(Value::Kind::cls, each);
    const std::optional<Location> body = classes.initializer_of(each)->location();
    if (!body || onces_.state_of(state, token) >= OnceState::running) continue;
    add_function(*body, false, no_caller);
    add_change({Change::Kind::once, token});
  }
}

void UnreadCode::add_selector(std::string_view selector, std::size_t sender) {
  const bool lasts = visits_[sender].lasts;
  const auto [known, added] = senders_.try_emplace(selector, sender);
  if (!added && (visits_[known->second].lasts || !lasts)) return;
  known->second = sender;
  for (const Location method : methods_[selector]) add_function(method, lasts, sender);
  for (const predict::Implementation& each :
       program_.classes.category_methods(program_.texts.add(selector))) {
    if (each.location()) add_function(*each.location(), lasts, sender);
  }
}

CallId UnreadCode::call_of(std::size_t index) {
  std::vector<std::size_t> path;
  for (; index != no_caller && visits_[index].call_id == 0; index = visits_[index].caller)
    path.push_back(index);
  const CallId current = trace_.call_id;
  if (index != no_caller) trace_.call_id = visits_[index].call_id;
  for (const std::size_t each : std::views::reverse(path)) {
    // The function whose own code was given up is on the path already.
    if (visits_[each].function != trace_.call_tree[trace_.call_id].entry)
      trace_.descend({.entry = visits_[each].function});
    visits_[each].call_id = trace_.call_id;
  }
  return std::exchange(trace_.call_id, current);
}

void UnreadCode::note(State& state, std::size_t index, const Fact& fact) {
  const Handle test =
      lattice_.tests.sentence("code that was not followed gets there", Usually::fails);
  State aside{.unlikely_turns = state.unlikely_turns + 1,
              .fork = trace_.conditions.avoidable_side(state.fork, test, trace_.call_id),
              .speculative = true};
  const CallId current = std::exchange(trace_.call_id, call_of(index));
  trace_.note(aside, fact);
  trace_.call_id = current;
  facts_.add({aside.facts.members().front().id, false, false});
}

void UnreadCode::report(State& state, std::size_t index, const MethodKey& key, bool is_message) {
  const auto effect = effect_of ? effect_of(state, key, is_message) : std::nullopt;
  if (!effect) return;
  const auto [tag, call] = *effect;
  // One call of each kind says enough.
  if (!reported_.insert(tag).second) return;
  note(state, index,
       {.subject = call, .detail = static_cast<std::uint32_t>(tag), .in_unread_code = true});
  if (tag == Tag::dlopen) note(state, index, {Fact::Kind::opens});
}

void UnreadCode::visit(State& state, std::size_t index) {
  const Location function = visits_[index].function;
  if (instructions_ >= memory_.effort.summarised_instructions) {
    add_change({Change::Kind::any_global, Value::at({function.image, 0})});
    return;
  }
  const bool lasts = visits_[index].lasts;
  const auto for_how_long = [&](Access flags) {
    return lasts ? flags : access::for_this_event(flags);
  };
  const Summary& summary = program_.summaries.of(function);
  instructions_ += summary.instructions;
  for (const Handle name : summary.imports) report(state, index, {.selector = name}, false);
  for (const MethodKey& message : summary.messages) {
    report(state, index, message, true);
    if (message.cls == 0) add_selector(program_.texts[message.selector], index);
  }
  // The runtime sends these of its own accord.
  for (const std::string_view selector : {"dealloc", ".cxx_construct", "allocWithZone:"}) {
    if (!summary.messages.empty()) add_selector(selector, index);
  }
  for (const Value& each : summary.named) {
    const Value value = program_.classes.identify(each);
    if (value.is(Value::Kind::cls)) {
      add_class(state, value.handle());
    } else if (program_.is_code(value)) {
      add_function(value.location(), lasts, index);
    } else {
      add_change({Change::Kind::escape, value, for_how_long(access::by_the_app)});
    }
  }
  for (const Value& each : summary.loaded)
    add_change({Change::Kind::word, each, for_how_long(access::by_the_app & ~access::writes)});
  for (const auto& [word, bytes] : summary.stored)
    add_change(
        {Change::Kind::word, word, for_how_long(access::writes | access::as_the_app), bytes});
  for (const Value& each : summary.onces) add_change({Change::Kind::once, each});
}

void UnreadCode::apply(State& state, const Change& change) {
  switch (change.kind) {
    case Change::Kind::escape: memory_.escape(state, change.place, change.access); break;
    case Change::Kind::word:
      memory_.escape_word(state, key_of(change.place), change.access, change.bytes);
      break;
    case Change::Kind::once: onces_.may_run_unseen(state, change.place); break;
    case Change::Kind::any_global:
      memory_.havoc_globals(state, change.place.location().image);
      break;
  }
}

// `changes_` stays, since other paths have yet to catch up with it.
void UnreadCode::start_over(State& state) {
  visits_.clear();
  visited_ = 0;
  instructions_ = 0;
  functions_.clear();
  classes_.clear();
  methods_.clear();
  senders_.clear();
  known_changes_.clear();
  reported_.clear();
  facts_ = {};
  memory_.store_cell(state, progress_, Value::of(changes_.size()));
}

void UnreadCode::run(State& state) {
  ++memory_.log.untracked_accesses;
  std::size_t applied = memory_.load_cell(state, progress_).low().value_or(0);
  while (!memory_.reached.empty() || visited_ < visits_.size() || applied < changes_.size()) {
    for (const auto& [value, access] : std::exchange(memory_.reached, {})) {
      const Handle cls = value.is(Value::Kind::cls) ? value.handle() : memory_.class_of(value);
      if (cls != 0) add_class(state, cls);
      if (cls == 0) add_function(value.location(), access::lasts(access), no_caller);
    }
    while (visited_ < visits_.size()) visit(state, visited_++);
    while (applied < changes_.size()) apply(state, changes_[applied++]);
  }
  memory_.store_cell(state, progress_, Value::of(applied));
  // The lock that it releases may be any.
  memory_.forget_locks(state);
  state.facts.append(facts_);
}

}  // namespace premain::code
