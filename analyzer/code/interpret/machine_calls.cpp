// How Machine follows a call.

#include <algorithm>
#include <bit>
#include <utility>

#include "code/interpret/arithmetic.hpp"
#include "code/interpret/evaluate.hpp"
#include "code/interpret/function_reader.hpp"
#include "code/interpret/machine.hpp"
#include "core/limits.hpp"

namespace premain::code {
namespace {

using Kind = Value::Kind;

constexpr unsigned deepest_fragment = 6;
/// A recursion that no unknown test steers is read this deep, before its arguments are joined.
constexpr std::ptrdiff_t counted_recursion = 24;
/// In steps.
constexpr std::uint64_t worth_sharing = 1000;
constexpr std::size_t result_address_slot = 8;
constexpr std::size_t swift_self_slot = 9;

CallKey without_words(CallKey key) {
  for (Value& each : key.arguments) each = essence(each);
  return key;
}

bool is_code(World& world, const Value& target) {
  const Area area = world.area_of(target);
  return !target.is_vague() && (area == Area::code || area == Area::stubs);
}

void move_stack(World& world, State& state, std::int64_t distance) {
  const Register pointer = world.decoder.abi().stack_pointer;
  state.set(pointer, add(world, state.get(pointer), static_cast<std::uint64_t>(distance)));
}

// Swift copies and destroys a value of the system's type through a table in its metadata.
bool is_a_value_witness(World& world, const Value& target) {
  if (!target.is(Kind::bits) || target.doubt() != Doubt::plain || target.handle() == 0)
    return false;
  const std::string_view source = world.text(world.lattice.tests[target.handle()].text);
  return (source.starts_with("$s") && source.ends_with("Ma")) ||
         source.starts_with("swift_getTypeByMangledName");
}

// Nil among functions is a path that checks first, or else crashes.
Value without_nil(World& world, const Value& target) {
  if (!target.is(Kind::choice)) return target;
  return world.lattice.map(target,
                           [](const Value& each) { return each.is_zero() ? Value() : each; });
}

}  // namespace

State Machine::start(const CellMap& cells) const {
  State state{.cells = cells};
  state.set(world.decoder.abi().stack_pointer,
            Value::of(Kind::pointer, spaces::stack, stack_start));
  return state;
}

void Machine::use_strings(const Arguments& arguments) {
  for (const Value& each : arguments) {
    if (const Handle text = world.string_in(each))
      journal.use(text, each.is(Kind::selector) ? TextUse::Kind::selector : TextUse::Kind::string);
  }
}

void Machine::call(State& state, const Value& target) {
  const Abi& abi = world.decoder.abi();
  if (is_code(world, target) && fragment_depth_ < deepest_fragment) {
    if (const FlowGraph& graph = world.function(target.location()); graph.is_fragment) {
      run_fragment(state, graph);
      return;
    }
  }
  const std::string_view name = target.is(Kind::import) ? world.text(target.handle()) : "";
  // These keep every other register.
  if (name.ends_with("chkstk_darwin")) return;
  Arguments arguments;
  for (std::size_t i = 0; i < abi.arguments.size(); ++i)
    arguments.at(i) = state.registers[abi.arguments[i]];
  const AllocationContext outer = context;
  context.name = mix(mix(context.name, journal.site.image), journal.site.address);
  real_result = Value::unknown();
  const Returned returned = call_with(state, target, arguments, {}, true);
  context = outer;
  if (name != "_tlv_bootstrap") {
    state.registers.keep_only(abi.preserved);
    state.set(abi.second_result, returned.second);
    state.set(first_lane, returned.real);
    if (!returned.swift_error.is(Kind::undefined)) state.set(abi.swift_error, returned.swift_error);
  }
  state.set(abi.result, returned.first);
  state.flags = {};
}

Value Machine::invoke(State& state, const Value& target, const Arguments& arguments,
                      const Callee& callee) {
  const AllocationContext outer = context;
  const Value result = call_with(state, target, arguments, callee, false).first;
  context = {mix(outer.name, 3), outer.many};
  real_result = Value::unknown();
  return result;
}

void Machine::run_event(State& state, Location entry, const Arguments& arguments, bool constructs) {
  journal.links.front().entry = entry;
  journal.site = entry;
  journal.globals.scope.is_initializer = constructs;
  CallKey key{entry};
  std::ranges::copy(arguments, key.arguments.begin());
  active_.push_back({entry, arguments});
  read_call(state, key,
            {stack_start - static_cast<std::uint64_t>(world.decoder.abi().return_address_size)});
  active_.pop_back();
  journal.globals.scope = {};
}

Returned Machine::call_with(State& state, const Value& target, const Arguments& arguments,
                            const Callee& callee, bool direct) {
  if (is_code(world, target)) return enter(state, target.location(), arguments, callee, direct);
  if (target.is(Kind::choice)) {
    return {for_each_choice(state, {without_nil(world, target)}, 1,
                            [&](State& one, const Arguments& chosen) {
                              return call_with(one, chosen[0], arguments, callee, direct).first;
                            })};
  }
  if (is_a_value_witness(world, target)) {
    memory.forget_numbers(state, arguments[0]);
    return {};
  }
  const bool of_the_system =
      target.is(Kind::import) || target.is(Kind::system_imp) || target.is(Kind::block_imp);
  if (!of_the_system || nesting_ >= 2 * limits::call_depth || !spend(1)) {
    const LossKind bound = spend(0) ? LossKind::depth : LossKind::bound;
    journal.lose(state, of_the_system ? bound : LossKind::unknown_call);
    for (const Value& each : arguments) memory.forget_numbers(state, each);
    return {Value::lost(), Value::lost()};
  }
  ++nesting_;
  Returned returned{system_.call(*this, state, target, arguments)};
  --nesting_;
  returned.real = real_result;
  if (target.is(Kind::import) && world.text(target.handle()).starts_with("$s") &&
      state.get(world.decoder.abi().swift_error).is_zero())
    returned.swift_error = Value::unknown();
  return returned;
}

GlobalLedger::Scope Machine::scope_for(const Value& first_argument, bool is_fragment) {
  const GlobalLedger::Scope& outer = journal.globals.scope;
  if (!outer.is_initializer) return outer;
  if (world.area_of(first_argument) == Area::variables) {
    const Location object = first_argument.location();
    const Extent extent = world.image(object.image).extent_of(object.address);
    // Without symbols, only what a typical object's fields can reach counts as its own.
    constexpr std::uint64_t likely_size = 64;
    return {
        false, object,
        extent.symbol.empty() ? std::min(extent.end, object.address + likely_size) : extent.end};
  }
  // Without optimisation, each global has an initializer of its own, which the event calls.
  return {is_fragment || active_.size() == 1};
}

void Machine::run_fragment(State& state, const FlowGraph& fragment) {
  const Abi& abi = world.decoder.abi();
  const bool is_stub = world.area_of(Value::at(fragment.entry)) == Area::stubs;
  const ChainId caller = is_stub ? journal.chain : journal.descend({.entry = fragment.entry});
  const GlobalLedger::Scope scope = journal.globals.scope;
  const bool takes_this = (fragment.ignored_registers >> abi.arguments.front() & 1) == 0;
  if (!is_stub)
    journal.globals.scope =
        scope_for(takes_this ? state.registers[abi.arguments.front()] : Value(), true);
  const Block& block = fragment.blocks.front();
  state.counts.instructions += is_stub ? 0 : block.instructions;
  spend(is_stub ? 1 : block.instructions);
  const AllocationContext outer = context;
  ++fragment_depth_;
  move_stack(world, state, -abi.return_address_size);
  // What happens in it is placed at the call.
  Location own_site;
  for (auto ops = std::span(fragment.ops).first(block.end_op); state.alive && !state.throws;
       ops = ops.subspan(1)) {
    ops = apply_until_a_jump(*this, state, fragment.entry, ops, own_site);
    if (ops.empty()) break;
    const auto& [op, offset] = ops.front();
    const Value target = value_of(world, state, fragment.entry.image, op.b);
    if (op.kind != Op::Kind::call) move_stack(world, state, abi.return_address_size);
    context.name = mix(outer.name, fragment.entry.address + offset);
    if (op.kind != Op::Kind::leave) call(state, target);
  }
  --fragment_depth_;
  context = outer;
  journal.globals.scope = scope;
  journal.chain = caller;
}

// A function that is being read is read once more, for all that the two calls' arguments can be. If
// it then calls itself in the same way, and has changed no memory, there is nothing more to find.
bool Machine::ends_a_recursion(State& state, Location entry, Arguments& arguments, bool& joined) {
  const auto is_it = [&](const Activation& each) { return each.entry == entry; };
  const auto count = std::ranges::count_if(active_, is_it);
  if (count == 0) return false;
  Activation& last = *std::ranges::find_if(active_.rbegin(), active_.rend(), is_it);
  const bool has_room = count < counted_recursion && active_.size() < limits::call_depth / 2;
  if (has_room && journal.forks.are_alike(last.fork, state.fork)) return false;
  bool changed = false;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Value& earlier = last.arguments.at(i);
    // Each call has locals of its own to point to.
    if (arguments.at(i).on_stack() && count < 2) continue;
    const Value both = earlier.is(Kind::undefined) || arguments.at(i).is(Kind::undefined)
                           ? arguments.at(i)
                           : world.lattice.join(earlier, arguments.at(i), {.widen = true});
    changed = changed || (essence(both) != essence(earlier) && !both.is(Kind::undefined) &&
                          !earlier.is(Kind::undefined));
    arguments.at(i) = both;
  }
  const auto joined_before = std::ranges::count_if(
      active_, [&](const Activation& each) { return is_it(each) && each.has_joined_arguments; });
  joined = true;
  if (joined_before == 0 || (changed && joined_before < 3)) return false;
  last.cut = true;
  ++memory.log.scans;
  if (changed) journal.lose(state, LossKind::recursion);
  return true;
}

Returned Machine::enter(State& state, Location entry, Arguments arguments, const Callee& callee,
                        bool direct) {
  const Abi& abi = world.decoder.abi();
  const Value stack_pointer = state.get(abi.stack_pointer);
  if (!spend(1) || active_.size() >= limits::call_depth || !stack_pointer.on_stack()) {
    journal.lose(state, spend(0) ? LossKind::depth : LossKind::bound);
    ++memory.log.scans;
    return {Value::lost(), Value::lost()};
  }
  const FlowGraph& graph = world.function(entry);
  for (std::size_t i = 0; i < abi.arguments.size(); ++i) {
    if ((graph.ignored_registers >> abi.arguments[i] & 1) != 0) arguments.at(i) = {};
  }
  // A launch that reaches main() has not failed an assertion, so its logger need not be read.
  if (state.fork != 0 && graph.only_traps && !has_catcher()) {
    journal.chain = journal.descend({0, entry, callee.method});
    state.alive = false;
    return {};
  }
  bool joined = false;
  if (ends_a_recursion(state, entry, arguments, joined)) return {Value::lost(), Value::lost()};
  use_strings(arguments);

  CallKey key{entry, {}, state.after_a_loss, state.guessing};
  std::ranges::copy(arguments, key.arguments.begin());
  if (abi.result_address != untracked && state.registers[abi.result_address].is(Kind::pointer))
    key.arguments[result_address_slot] = state.registers[abi.result_address];
  if (direct && world.image(entry.image).has_swift())
    key.arguments[swift_self_slot] = state.registers[abi.swift_self];
  const Surroundings where{
      stack_pointer.number - static_cast<std::uint64_t>(abi.return_address_size),
      mix(context.name, context.many ? 1 : 0), [this] { return has_catcher(); }};
  if (const auto returned = replay(state, key, callee, where)) return *returned;
  return read_and_summarise(state, key, callee, where, {entry, arguments, state.fork, joined},
                            direct);
}

SharedCalls::Key Machine::shared_key(ForkId fork, const CallKey& key, const Callee& callee) const {
  return {key,
          callee.method,
          callee.role,
          active_.size(),
          world.classes_with_objects.size() + world.observers.size() + world.scattered.size(),
          fork != 0,
          journal.guesses > 0,
          journal.globals.scope.is_initializer,
          journal.globals.scope.object};
}

std::optional<Returned> Machine::replay(State& state, const CallKey& key, const Callee& callee,
                                        const Surroundings& where) {
  const CallKey plain_key = without_words(key);
  if (auto returned = summaries_.replay(plain_key, where, state)) return returned;
  if (shared_calls == nullptr || !shared_calls->has(key.entry)) return std::nullopt;
  const SharedCalls::Call* call =
      shared_calls->find(shared_key(state.fork, key, callee), journal, state);
  if (call == nullptr || spent_ + call->steps > budget_ ||
      !summaries_.still_holds(call->summary, where, state))
    return std::nullopt;
  took_a_shared_call = true;
  spend(call->steps);
  summaries_.add(plain_key, call->enter_in(journal, state));
  return summaries_.replay(plain_key, where, state);
}

Returned Machine::read_and_summarise(State& state, const CallKey& key, const Callee& callee,
                                     const Surroundings& where, const Activation& activation,
                                     bool direct) {
  const Location entry = key.entry;
  const Arguments& arguments = activation.arguments;
  const SharedCalls::Mark mark(journal);
  const std::uint64_t spent_before = spent_;
  const ChainId earliest_replayed = std::exchange(summaries_.earliest_replayed, mark.link);
  const ChainId caller = journal.descend({0, entry, callee.method, callee.role});
  const Location site = journal.site;
  const GlobalLedger::Scope scope = journal.globals.scope;
  const bool returns_a_global =
      world.area_of(key.arguments[result_address_slot]) == Area::variables &&
      world.area_of(arguments[0]) != Area::variables;
  journal.globals.scope =
      direct
          ? scope_for(returns_a_global ? key.arguments[result_address_slot] : arguments[0], false)
          : GlobalLedger::Scope();
  const Summaries::Start start = summaries_.begin(state, mark.link);
  const AccessLog::Call outer_call = memory.log.begin_call();
  const std::uint64_t writes = memory.log.writes;
  FactSet facts = std::exchange(state.facts, {});
  active_.push_back(activation);

  const Returned returned = read_call(state, key, where);

  journal.site = site;
  if (active_.back().cut && memory.log.writes != writes) journal.lose(state, LossKind::recursion);
  active_.pop_back();
  journal.globals.scope = scope;
  memory.log.call = outer_call;
  const CallSummary* summary =
      spend(0) ? summaries_.end(start, without_words(key), where, state, returned) : nullptr;
  if (summary != nullptr && shared_calls != nullptr && spent_ - spent_before >= worth_sharing &&
      summaries_.earliest_replayed == mark.link) {
    shared_calls->keep(shared_key(activation.fork, key, callee), mark, *summary,
                       spent_ - spent_before, journal, state, world);
  }
  summaries_.earliest_replayed = std::min(summaries_.earliest_replayed, earliest_replayed);
  facts.append(state.facts);
  state.facts = std::move(facts);
  journal.chain = caller;
  return returned;
}

Returned Machine::read_call(State& state, const CallKey& key, const Surroundings& where) {
  const Abi& abi = world.decoder.abi();
  const FlowGraph& graph = world.function(key.entry);
  decoded_.get(std::bit_cast<std::uintptr_t>(&graph),
               [&] { return spend(graph.instructions / 16); });
  const RegisterFile registers = state.registers;
  state.registers.keep_only(0);
  for (std::size_t i = 0; i < abi.arguments.size(); ++i)
    state.set(abi.arguments[i], key.arguments.at(i));
  state.set(abi.result_address, key.arguments[result_address_slot]);
  state.set(abi.swift_self, key.arguments[swift_self_slot]);
  state.set(abi.stack_pointer, Value::of(Kind::pointer, spaces::stack, where.stack_pointer));
  const Flags flags = std::exchange(state.flags, {});
  const unsigned fragment_depth = std::exchange(fragment_depth_, 0);
  memory.frame_tops.push_back(where.stack_pointer);

  read_paths(*this, graph, state);

  memory.frame_tops.pop_back();
  fragment_depth_ = fragment_depth;
  const auto result = [&](Register reg) {
    const Value value = state.registers[reg];
    const bool dangles = value.on_stack() && value.number < where.stack_pointer;
    return value.is(Kind::undefined) || dangles ? Value::unknown() : value;
  };
  Returned returned{result(abi.result), result(abi.second_result), result(first_lane)};
  // C code only restores the register, and reads it back from the stack as something unknown.
  const Value error = state.registers[abi.swift_error];
  if (world.image(key.entry.image).has_swift() && registers[abi.swift_error].is_zero() &&
      !error.is(Kind::undefined) && error != Value::unknown())
    returned.swift_error = error;
  state.stack.erase_below(cell_key(spaces::stack, where.stack_pointer / 8));
  state.registers = registers;
  state.flags = flags;
  return returned;
}

bool Machine::catches(Location entry) {
  const auto [known, added] = world.catchers.try_emplace(entry);
  if (!added) return known->second;
  for (const PlacedOp& each : read_function(world.decoder, entry, false, true).ops) {
    if (each.op.kind != Op::Kind::call || each.op.b.reg != no_register) continue;
    const Value target = behind_stub(world, value_of(world, {}, entry.image, each.op.b));
    if (target.is(Kind::import) && world.text(target.handle()).ends_with("_begin_catch"))
      known->second = true;
  }
  return known->second;
}

bool Machine::is_reading(Location entry) {
  const bool found = std::ranges::find(active_, entry, &Activation::entry) != active_.end();
  memory.log.scans += found ? 1U : 0U;
  return found;
}

bool Machine::has_catcher() {
  ++summaries_.throws;
  return std::ranges::any_of(active_, [&](const Activation& each) { return catches(each.entry); });
}

}  // namespace premain::code
