#include "code/models/messages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "code/models/blocks.hpp"
#include "code/models/once.hpp"
#include "code/models/root_methods.hpp"
#include "code/models/system.hpp"
#include "core/text.hpp"
#include "model/names.hpp"

namespace premain::code {
namespace {

using Kind = Value::Kind;
using predict::AnyClass;
using predict::Implementation;
using predict::Side;

Value address_of(const Implementation& method) {
  // Its list is damaged, which is a gap of the launch.
  return method.location() ? Value::at(*method.location()) : Value::lost();
}

bool is_root_method(World& world, Handle selector) {
  return world.root_selectors.get(selector,
                                  [&] { return matches_any(root_methods, world.text(selector)); });
}

bool was_replaced(Machine& machine, State& state, Handle selector) {
  return !machine.memory.read_cell(state, cell_key(spaces::replaced_selectors, selector)).is_zero();
}

Value system_imp(World& world, const MethodKey& key) {
  return Value::of(Kind::system_imp,
                   world.methods.add({world.system_ancestor(key.cls), key.side, key.selector}));
}

// Of a system class, only the name is known. A category on another may be on one of its ancestors.
void try_categories(Machine& machine, State& state, const MethodKey& key,
                    const Arguments& arguments, Value& result) {
  World& world = machine.world;
  for (const Implementation& method : world.category_methods(key.selector)) {
    if (method.side != key.side && key.cls != 0) continue;
    if (method.side == Side::classes && key.cls == 0) continue;
    const std::string_view own_name =
        key.cls == 0 ? "" : world.classes[world.system_ancestor(key.cls)].name;
    if (own_name == "NSObject") return;
    const Machine::Body call = [&](State& paths) {
      return machine.invoke(paths, address_of(method), arguments, {&method});
    };
    if (replace_all(own_name, "Mutable", "") == method.holder.name) {
      result = call(state);
      return;
    }
    result = machine.maybe(
        state, world.sentence(fmt::format("the receiver is of the class {}", method.holder.name)),
        call, result);
  }
}

// A message to an unknown receiver may go to any object that the app has made and that has the
// method. If the receiver came from the system, it can only be one that the system was given.
Value send_to_unknown(Machine& machine, State& state, Handle selector, const Arguments& arguments) {
  World& world = machine.world;
  const Doubt doubt = arguments[0].is(Kind::bits) ? arguments[0].doubt() : Doubt::plain;
  const bool lost = doubt >= Doubt::any_class;
  const bool misses_code =
      lost &&
      (world.app_implements(selector) ||
       (doubt == Doubt::any_class && world.app_implements(world.text_handle("initialize"))));
  if (misses_code) machine.journal.lose(state, LossKind::unknown_receiver, selector);

  std::vector<std::pair<std::string_view, Value>> candidates;
  using Answerers = std::span<const World::Answerer>;
  for (const auto& [cls, method] :
       is_root_method(world, selector) ? Answerers() : world.answerers(selector)) {
    // A wrapper passes a message on under the same name, and not to itself.
    if (machine.is_reading(method->location().value_or(Location()))) continue;
    for (const Space table : {spaces::escaped_classes, spaces::allocated_classes}) {
      const Value objects = machine.memory.read_cell(state, cell_key(table, cls));
      if (objects.is_zero() || (table == spaces::allocated_classes && doubt < Doubt::lost))
        continue;
      candidates.emplace_back(world.classes[cls].name, objects);
      break;
    }
  }
  std::ranges::stable_sort(candidates, {}, [](const auto& each) { return each.first; });

  // It may be nil, so nothing that it does is certain.
  const bool was_guessing = std::exchange(state.guessing, true);
  const ForkId fork = state.fork;
  state.fork = machine.journal.forks.avoidable_side(fork, world.sentence("the receiver is not nil"),
                                                    machine.journal.chain);
  Value result = perform({machine, state, arguments, selector, true});
  state.guessing = was_guessing;
  state.fork = fork;
  ++machine.journal.guesses;
  try_categories(machine, state, {.selector = selector}, arguments, result);
  for (const auto& [name, objects] : candidates) {
    Arguments to_one = arguments;
    to_one[0] = objects;
    result = machine.maybe(
        state, world.sentence(fmt::format("the receiver is of the class {}", class_name(name))),
        [&](State& paths) {
          return machine.for_each_choice(
              paths, to_one, 1, [&](State& one, const Arguments& chosen) {
                const MethodKey key = key_for_message(machine, one, chosen[0], selector);
                return key.cls != 0 && world.find_method(key) != nullptr
                           ? send(machine, one, chosen)
                           : Value();
              });
        },
        result);
  }
  --machine.journal.guesses;
  return misses_code && result.is(Kind::bits) && !result.is_number() ? Value::lost() : result;
}

// objc4: lookUpImpOrForward asks the class to resolve the selector, and then forwards the message.
std::optional<Value> forward(Machine& machine, State& state, const MethodKey& key,
                             const Arguments& arguments) {
  World& world = machine.world;
  const auto answers = [&](Side side, std::string_view selector) {
    return app_answers(machine, state, {key.cls, side, world.text_handle(selector)});
  };
  const std::string_view resolver =
      key.side == Side::classes ? "resolveClassMethod:" : "resolveInstanceMethod:";
  const bool resolves = answers(Side::classes, resolver);
  if (resolves) send(machine, state, Value::of(Kind::cls, key.cls), resolver, {arguments[1]});
  if (resolves && app_answers(machine, state, key))
    return machine.invoke(state, implementation(machine, state, key), arguments);
  if (answers(key.side, "forwardingTargetForSelector:")) {
    Arguments forwarded = arguments;
    forwarded[0] =
        send(machine, state, arguments[0], "forwardingTargetForSelector:", {arguments[1]});
    if (!forwarded[0].is_zero())
      return machine.invoke(state, Value::of(Kind::import, world.text_handle("objc_msgSend")),
                            forwarded);
  }
  if (!resolves && !answers(key.side, "forwardInvocation:")) return std::nullopt;
  machine.journal.lose(state, LossKind::callback, world.text_handle("message forwarding"));
  return Value::lost();
}

Value send_to_one(Machine& machine, State& state, const Arguments& given) {
  World& world = machine.world;
  Arguments arguments = given;
  if (arguments[0].is_zero()) return arguments[0];
  arguments[0] = world.identify(arguments[0]);
  const auto name = world.constant_text(arguments[1]);
  initialize(machine, state, arguments[0]);
  if (!state.alive) return {};
  if (!name) {
    machine.journal.lose(state, LossKind::unknown_selector);
    return Value::lost();
  }
  const Handle selector =
      arguments[1].is(Kind::selector) ? arguments[1].handle() : world.text_handle(*name);
  const MethodKey key = key_for_message(machine, state, arguments[0], selector);
  if (key.cls == 0) return send_to_unknown(machine, state, selector, arguments);
  const auto is_there = static_cast<Handle>(arguments[0].number);
  if (!arguments[0].is(Kind::instance) || is_there == 0)
    return deliver(machine, state, key, arguments);
  arguments[0].number -= is_there;
  const Value result = machine.maybe(
      state, is_there, [&](State& paths) { return deliver(machine, paths, key, arguments); });
  return result.is(Kind::bits) || result.is(Kind::instance)
             ? result
             : world.lattice.or_nil(result, is_there);
}

}  // namespace

MethodKey key_for_message(Machine& machine, State& state, const Value& object, Handle selector) {
  World& world = machine.world;
  if (object.is(Kind::cls)) return {object.handle(), Side::classes, selector};
  // A metaclass is an instance of the root's metaclass.
  if (object.is(Kind::metaclass)) return {world.system_class("NSObject"), Side::classes, selector};
  Handle cls = object.is(Kind::instance) ? object.handle() : 0;
  if (machine.memory.class_of(object) != 0) {
    const Value isa = machine.memory.load(state, object);
    cls = isa.is(Kind::cls) ? isa.handle() : machine.memory.class_of(object);
  } else if (const std::string_view isa = world.constant_isa(object);
             object.is(Kind::text) || isa == "__CFConstantStringClassReference") {
    cls = world.system_class("NSString");
  } else if (isa.starts_with("NSConstant")) {
    cls = world.system_class(replace_all(isa, "Constant", ""));
  } else if (is_block(machine, state, object)) {
    cls = world.system_class("NSBlock");
  } else if (object.is(Kind::import) &&
             matches_any("__NSArray0* __NSDictionary0*", world.text(object.handle()))) {
    cls = world.system_class(world.text(object.handle()).starts_with("__NSArray") ? "NSArray"
                                                                                  : "NSDictionary");
  }
  return {cls, Side::instances, selector};
}

std::vector<MethodKey> lookup_path(World& world, const MethodKey& key) {
  std::vector<MethodKey> path;
  for (const AnyClass& cls : world.lookup.lineage(world.classes[key.cls]))
    path.insert(path.begin(), {world.classes.add(cls), key.side, key.selector});
  // The root's metaclass inherits from the root.
  if (key.side == Side::classes) path.push_back({path.back().cls, Side::instances, key.selector});
  return path;
}

CellKey replacement_cell(World& world, const MethodKey& key) {
  return cell_key(spaces::replaced_methods, world.methods.add(key));
}

Value original_implementation(World& world, const MethodKey& key) {
  const Implementation* own = world.find_method(key);
  return own != nullptr ? address_of(*own) : system_imp(world, key);
}

Value implementation(Machine& machine, State& state, const MethodKey& key) {
  World& world = machine.world;
  const Implementation* own = world.find_method(key);
  const Value original = original_implementation(world, key);
  if (!was_replaced(machine, state, key.selector)) return original;
  Value found;
  for (const MethodKey& at : lookup_path(world, key)) {
    const Value replaced = machine.memory.read_cell(state, replacement_cell(world, at));
    bool may_be_unchanged = false;
    for (const Value& each : world.lattice.members(replaced)) {
      may_be_unchanged = may_be_unchanged || each.is_zero();
      if (!each.is_zero()) found = world.lattice.join(found, each);
    }
    if (!may_be_unchanged) return found;
    if (own != nullptr && own->holder == world.classes[at.cls] && own->side == at.side) break;
  }
  return world.lattice.join(found, original,
                            {.first_test = world.sentence("the method has been replaced by then")});
}

bool app_answers(Machine& machine, State& state, const MethodKey& key) {
  return key.cls != 0 && !implementation(machine, state, key).is(Kind::system_imp);
}

bool lacks_method(Machine& machine, State& state, const MethodKey& key) {
  World& world = machine.world;
  return world.classes[world.system_ancestor(key.cls)].name == "NSObject" &&
         !app_answers(machine, state, key) && !is_root_method(world, key.selector);
}

// objc4: initializeNonMetaClass takes the ancestors first, and does not re-enter a class.
void initialize(Machine& machine, State& state, const Value& object) {
  const Handle cls = object.is(Kind::cls) || object.is(Kind::instance) ? object.handle() : 0;
  if (cls == 0) return;
  World& world = machine.world;
  world.has_used_tables = true;
  const auto has_begun = [&](Handle each) {
    return state_of_once(machine, state, Value::of(Kind::cls, each)) >= OnceState::running;
  };
  std::vector<Handle> waiting;
  for (Handle each = world.nearest_with_initializer(cls);
       each != 0 && waiting.size() < machine.most_initializes && !has_begun(each);
       each = world.nearest_with_initializer(world.superclass(each)))
    waiting.push_back(each);
  for (const Handle receiver : std::views::reverse(waiting)) {
    if (!state.alive || has_begun(receiver)) continue;
    const Value self = Value::of(Kind::cls, receiver);
    const Implementation* body = world.initializer_of(receiver);
    machine.journal.note(state, {Fact::Kind::initialize, receiver});
    run_once(machine, state, self, [&](State& paths) {
      return machine.invoke(paths, address_of(*body), {self, world.selector("initialize")},
                            {body, ChainLink::Role::initialize});
    });
  }
}

Value send(Machine& machine, State& state, const Arguments& arguments) {
  if (!arguments[0].is(Kind::choice) && !arguments[1].is(Kind::choice))
    return send_to_one(machine, state, arguments);
  return machine.for_each_choice(state, arguments, 3, [&](State& paths, const Arguments& chosen) {
    return send_to_one(machine, paths, chosen);
  });
}

Value send(Machine& machine, State& state, const Value& receiver, std::string_view selector,
           std::initializer_list<Value> more) {
  Arguments arguments{receiver, machine.world.selector(selector)};
  std::ranges::copy(more, arguments.begin() + 2);
  // Through the machine, which bounds how deep models go.
  return machine.invoke(state, Value::of(Kind::import, machine.world.text_handle("objc_msgSend")),
                        arguments);
}

Value deliver(Machine& machine, State& state, const MethodKey& key, const Arguments& arguments,
              ChainLink::Role role) {
  World& world = machine.world;
  const Value target = implementation(machine, state, key);
  if (!target.is(Kind::system_imp)) {
    const Implementation* own = world.find_method(key);
    return machine.invoke(state, target, arguments,
                          {own != nullptr && address_of(*own) == target ? own : nullptr, role});
  }
  if (world.is_own_class(key.cls) && lacks_method(machine, state, key)) {
    if (const auto result = forward(machine, state, key, arguments)) return *result;
    if (!machine.has_catcher())
      machine.journal.note(state, {Fact::Kind::unanswered, world.methods.add(key)});
    // Another library, or the system, may add it in a category.
    machine.journal.lose(state, LossKind::absent_method, world.text_handle(world.name_of(key)));
    return Value::unknown();
  }
  Value result = send_to_system(machine, state, world.methods[target.handle()], arguments);
  if (state.alive) try_categories(machine, state, key, arguments, result);
  return result;
}

Value send_to_system(Machine& machine, State& state, const MethodKey& key,
                     const Arguments& arguments) {
  return perform({machine, state, arguments, key.selector, true, key.cls, key.side});
}

}  // namespace premain::code
