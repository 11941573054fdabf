// Blocks are read in the graph's order, so that all paths have arrived at a join before it is read.
// A loop is read lap by lap while known values steer it, which is how each entry of a table is
// seen. After that its laps are joined until nothing changes.

#include "code/interpret/function_reader.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <utility>

#include "code/interpret/arithmetic.hpp"
#include "code/interpret/comparison.hpp"
#include "code/interpret/evaluate.hpp"
#include "core/bytes.hpp"
#include "core/limits.hpp"

namespace premain::code {
namespace {

using Kind = Value::Kind;

/// For a loop that an unknown test can also end.
constexpr unsigned counted_laps_of_a_search = 64;
constexpr std::uint64_t most_cases = 4096;

struct Loop {
  /// At the start of the last lap.
  State head;
  unsigned laps = 0;
  bool widening = false;
  AllocationContext context_before;
  AllocationContext context_of_laps;
  std::uint64_t spent_before = 0;
  /// A hash of what the decided tests for leaving it compared, in this lap and the last.
  std::uint64_t steering = 0;
  std::uint64_t last_steering = 0;
  bool may_be_left = false;
};

class FunctionReader {
 public:
  FunctionReader(Machine& machine, const FlowGraph& graph)
      : machine_(machine),
        world_(machine.world),
        graph_(graph),
        image_(graph.entry.image),
        abi_(world_.decoder.abi()) {}

  void run(State& state) {
    const AllocationContext outer = machine_.context;
    follow(0, state, false);
    while (!pending_.empty()) {
      const auto [after, lap_of] = pending_.begin()->first;
      followed_ = std::move(pending_.extract(pending_.begin()).mapped());
      if (lap_of == 0) {
        follow(after, *followed_, false);
      } else if (start_another_lap(~lap_of, *followed_)) {
        follow(~lap_of, *followed_, true);
      }
    }
    machine_.context = outer;
    if (exit_ == nullptr) state.alive = false;
    if (exit_ != nullptr && exit_ != &state) state = std::move(*exit_);
  }

 private:
  /// A block and 0; or, for a way back to a loop's head, the loop's last block and the head's
  /// complement, so that inner loops go round first.
  using Appointment = std::pair<BlockId, BlockId>;

  // A state is large, so one that is already on the heap stays where it is.
  std::unique_ptr<State> set_aside(State& state) {
    if (&state == followed_.get()) return std::move(followed_);
    return &state == branched_.get() ? std::move(branched_)
                                     : std::make_unique<State>(std::move(state));
  }

  void leave(State& state) {
    if (!state.alive) return;
    if (exit_ != nullptr) {
      state.registers.keep_only(
          set_of({abi_.result, abi_.second_result, first_lane, abi_.swift_error}));
      machine_.merge(*exit_, state);
      return;
    }
    exit_ = &state;
    if (&state == followed_.get() || &state == branched_.get()) left_ = set_aside(state);
  }

  void give_up(State& state, LossKind kind) {
    machine_.journal.lose(state, kind);
    state.set(abi_.result, Value::lost());
    leave(state);
  }

  Appointment appointment_for(BlockId from, BlockId to) const {
    if (to > from) return {to, 0};
    const BlockId end = graph_.blocks[to].loop_end;
    return {end == no_block ? from : std::max(end, from), ~to};
  }

  void enqueue(BlockId from, BlockId to, State& state) {
    std::unique_ptr<State>& waiting = pending_[appointment_for(from, to)];
    if (waiting) {
      machine_.merge(*waiting, state);
    } else {
      waiting = set_aside(state);
    }
  }

  // Reads on for as long as no other path has to catch up.
  void follow(BlockId id, State& state, bool another_lap) {
    for (;; another_lap = false) {
      const Block& block = graph_.blocks[id];
      if (!loops_.empty()) leave_loops_before(id);
      if (block.loop_end != no_block && !another_lap)
        loops_[id] = {
            .head = state, .context_before = machine_.context, .spent_before = machine_.spent()};
      const BlockId next = read_block(id, state);
      if (next == no_block) return;
      if (next <= id || (!pending_.empty() && pending_.begin()->first <= Appointment{next, 0})) {
        enqueue(id, next, state);
        return;
      }
      id = next;
    }
  }

  void leave_loops_before(BlockId id) {
    while (!loops_.empty()) {
      const auto last = std::prev(loops_.end());
      const BlockId end = graph_.blocks[last->first].loop_end;
      if (end == no_block || id <= end) return;
      machine_.context.many = last->second.context_before.many;
      loops_.erase(last);
    }
  }

  bool start_another_lap(BlockId head, State& state) {
    loops_.erase(loops_.upper_bound(head), loops_.end());
    const auto [entry, added] = loops_.try_emplace(head);
    Loop& loop = entry->second;
    if (added)
      loop = {.head = state, .context_before = machine_.context, .spent_before = machine_.spent()};
    const bool steered = loop.steering != 0 && loop.steering != loop.last_steering;
    const bool counts =
        (steered || (!loop.may_be_left && loop.head.fork == state.fork)) &&
        loop.laps < (loop.may_be_left ? counted_laps_of_a_search : limits::counted_laps) &&
        machine_.spent() - loop.spent_before < limits::steps_per_event / 4;
    if (added || (counts && !loop.widening)) {
      ++loop.laps;
      loop.head = state;
      machine_.context = {mix(machine_.context.name, 4), loop.context_before.many};
    } else {
      if (!loop.widening) loop.context_of_laps = {mix(machine_.context.name, 5), true};
      const bool was_widening = std::exchange(loop.widening, true);
      if (!machine_.widen(loop.head, state) && was_widening) {
        // It may wait for another thread, or be one.
        if (!loop.may_be_left) {
          state.guessing = true;
          give_up(state, LossKind::no_return);
        }
        return false;
      }
      state = loop.head;
      machine_.context = loop.context_of_laps;
    }
    loop.last_steering = std::exchange(loop.steering, 0);
    return true;
  }

  // Returns the block at which the path goes on, if it does.
  BlockId read_block(BlockId id, State& state) {
    const Block& block = graph_.blocks[id];
    if (!machine_.spend(block.instructions)) {
      give_up(state, LossKind::bound);
      return no_block;
    }
    state.counts.instructions += block.instructions;
    for (auto ops = std::span(graph_.ops).subspan(block.first_op, block.end_op - block.first_op);;
         ops = ops.subspan(1)) {
      ops = apply_until_a_jump(machine_, state, graph_.entry, ops, machine_.journal.site);
      if (ops.empty()) return block.next;
      const Op& op = ops.front().op;
      if (op.kind != Op::Kind::call) return end_block(id, op, state);
      if (!call(state, value_of(world_, state, image_, op.b))) return no_block;
    }
  }

  bool call(State& state, const Value& target) {
    machine_.call(state, target);
    if (!std::exchange(state.throws, false)) return state.alive;
    state.guessing = true;
    give_up(state, LossKind::exception);
    return false;
  }

  BlockId end_block(BlockId id, const Op& op, State& state) {
    switch (op.kind) {
      case Op::Kind::branch:
      case Op::Kind::branch_on_zero: return branch(id, op, state);
      case Op::Kind::jump: return jump(id, op, state);
      case Op::Kind::leave: leave(state); break;
      case Op::Kind::unreadable: give_up(state, LossKind::unreadable_code); break;
      case Op::Kind::too_long: give_up(state, LossKind::bound); break;
      default: break;
    }
    return no_block;
  }

  // Tells the loops around a branch whether it could leave them.
  void note_exits(BlockId id, const Flags& flags, std::optional<bool> taken) {
    const Block& block = graph_.blocks[id];
    for (auto& [head, loop] : loops_) {
      const BlockId end = graph_.blocks[head].loop_end;
      const auto leaves = [&, first = head](BlockId to) {
        return first > to || to > end || to == no_block;
      };
      if (id < head || id > end || (!leaves(block.taken) && !leaves(block.next))) continue;
      if (!taken || leaves(*taken ? block.taken : block.next)) {
        loop.may_be_left = true;
      } else {
        for (const Value& each : {essence(flags.a), essence(flags.b)})
          loop.steering = mix(mix(loop.steering + 1, each.number), each.handle());
      }
    }
  }

  void learn(State& state, const Flags& flags, Condition condition) {
    if (flags.source >= untracked || state.registers[flags.source] != flags.a) return;
    if (flags.a.is(Kind::choice)) {
      state.set(flags.source, narrowed_by(world_, flags, condition));
    } else if (flags.a.is(Kind::instance) && flags.b.is_zero() &&
               condition == Condition::not_equal) {
      state.registers.at(flags.source).number &= ~std::uint64_t{0} << 32;
    } else if (condition == Condition::equal && flags.size == 8 &&
               flags.kind == Flags::Kind::integers && flags.b.is_zero()) {
      state.set(flags.source, flags.b);
    }
  }

  BlockId branch(BlockId id, const Op& op, State& state) {
    const Flags flags = op.kind == Op::Kind::branch
                            ? state.flags
                            : Flags{.size = op.size,
                                    .source = op.a.reg,
                                    .a = value_of(world_, state, image_, op.a),
                                    .b = Value::of(0)};
    const std::optional<bool> taken = holds(world_, flags, op.condition);
    note_exits(id, flags, taken);
    if (taken) return *taken ? jump(id, op, state) : graph_.blocks[id].next;
    if (op.condition >= Condition::below) highest_case_ = flags.b.low(flags.size);
    branched_ = machine_.fork(state, test_of(world_, flags, op.condition));
    State& other = *branched_;
    learn(other, flags, op.condition);
    learn(state, flags, opposite(op.condition));
    if (const BlockId to = jump(id, op, other); to != no_block) enqueue(id, to, other);
    branched_.reset();
    return graph_.blocks[id].next;
  }

  BlockId jump(BlockId id, const Op& op, State& state) {
    if (graph_.blocks[id].taken != no_block) return graph_.blocks[id].taken;
    const Value target = value_of(world_, state, image_, op.b);
    if (op.b.reg != no_register) {
      if (const std::set<BlockId> cases = cases_of(target); !cases.empty())
        return take_cases(id, cases, state);
    }
    // A tail call.
    state.set(abi_.stack_pointer, add(world_, state.get(abi_.stack_pointer),
                                      static_cast<std::uint64_t>(abi_.return_address_size)));
    if (call(state, target)) leave(state);
    return no_block;
  }

  // The blocks that a computed jump leads to; none if it leads out of the function.
  std::set<BlockId> cases_of(const Value& target) {
    std::set<BlockId> cases;
    for (const Value& each : world_.lattice.members(target)) {
      if (each.is(Kind::table)) {
        add_cases(world_.jump_tables[each.handle()], cases);
        continue;
      }
      const bool here =
          each.in_image() && each.location().image == image_ && each.number != graph_.entry.address;
      const std::optional<BlockId> block =
          here && !each.is_vague() ? graph_.block_at(each.number) : std::nullopt;
      if (!block) return {};
      cases.insert(*block);
    }
    return cases;
  }

  // The last unsigned comparison was the switch's check of its index.
  void add_cases(const JumpTable& table, std::set<BlockId>& cases) {
    const macho::AddressSpace& memory = world_.process.binary(table.entries.image).memory;
    const std::uint64_t count =
        std::min(std::exchange(highest_case_, std::nullopt).value_or(most_cases), most_cases) + 1;
    for (std::uint64_t i = 0; i < count; ++i) {
      const auto bytes =
          memory.read(table.entries.address + (i * table.entry_size), table.entry_size);
      if (!bytes) return;
      std::uint64_t entry = 0;
      std::memcpy(&entry, bytes->data(), table.entry_size);
      if (table.is_signed)
        entry = static_cast<std::uint64_t>(sign_extend(entry, 8U * table.entry_size));
      const std::optional<BlockId> block = graph_.block_at(table.base + (entry << table.shift));
      if (!block) return;
      cases.insert(*block);
      machine_.spend(1);
    }
  }

  BlockId take_cases(BlockId id, const std::set<BlockId>& cases, State& state) {
    for (const BlockId to : cases) {
      for (auto& [head, loop] : loops_)
        loop.may_be_left = loop.may_be_left || to > graph_.blocks[head].loop_end;
      if (to == *cases.rbegin()) break;
      enqueue(id, to, *machine_.fork(state, 0));
    }
    return *cases.rbegin();
  }

  Machine& machine_;
  World& world_;
  const FlowGraph& graph_;
  ImageId image_;
  const Abi& abi_;
  std::map<Appointment, std::unique_ptr<State>> pending_;
  /// The state that is being read, unless that is the caller's, and the side of a branch that
  /// jumps.
  std::unique_ptr<State> followed_;
  std::unique_ptr<State> branched_;
  /// By head: the loops around the block that is being read.
  std::map<BlockId, Loop> loops_;
  /// The paths that have returned: the caller's state, or `left_`.
  State* exit_ = nullptr;
  std::unique_ptr<State> left_;
  std::optional<std::uint64_t> highest_case_;
};

}  // namespace

void read_paths(Machine& machine, const FlowGraph& graph, State& state) {
  FunctionReader(machine, graph).run(state);
}

}  // namespace premain::code
