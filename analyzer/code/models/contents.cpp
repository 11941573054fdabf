// On the heap, a collection has its isa, its count, and then its keys and its values in two runs.
// Paths that add different things are joined cell by cell, which leaves the count unknown.

#include "code/models/contents.hpp"

#include <algorithm>

#include "code/interpret/arithmetic.hpp"
#include "code/interpret/comparison.hpp"

namespace premain::code {
namespace {

using Kind = Value::Kind;

constexpr std::uint64_t count_word = 1;
constexpr std::uint64_t first_key = 4;
/// Any more are kept as one item that stands for all.
constexpr std::uint64_t most_items = 512;
constexpr std::uint64_t first_value = first_key + most_items;

Value without_nil(Lattice& lattice, const Value& value) {
  return value.is(Kind::choice)
             ? lattice.map(value, [](const Value& each) { return each.is_zero() ? Value() : each; })
             : value;
}

// clang writes a literal of constants as an object of its own.
std::optional<Contents> read_constant(SystemCall& call, const Value& collection) {
  if (collection.is(Kind::import) &&
      matches_any("__NSArray0* __NSDictionary0*", call.world().text(collection.handle())))
    return Contents();
  const std::string_view isa = call.world().constant_isa(collection);
  if (isa != "NSConstantArray" && isa != "NSConstantDictionary") return std::nullopt;
  const auto field = [&](const Value& from, std::uint64_t index) {
    return call.memory().field(call.state, from, index);
  };
  const std::uint64_t first = isa == "NSConstantArray" ? 1 : 2;
  const auto count = field(collection, first).low();
  if (!count || *count > most_items) return Contents{{{Value::lost(), Value::lost()}}, false};
  Contents contents;
  for (std::uint64_t i = 0; i < *count; ++i)
    contents.items.push_back({field(field(collection, first + 1), i),
                              first == 1 ? Value::of(0) : field(field(collection, first + 2), i)});
  return contents;
}

}  // namespace

Value Contents::any(Lattice& lattice, Value Item::* part) const {
  Value joined;
  for (const Item& item : items) joined = lattice.join(joined, item.*part);
  return joined.is(Kind::undefined) ? Value::of(0) : joined;
}

std::optional<Contents> read_contents(SystemCall& call, const Value& collection) {
  const Handle cls = call.memory().class_of(collection);
  if (cls == 0) return read_constant(call, collection);
  if (call.world().is_own_class(cls) ||
      !matches_any("*Array *Set *Dictionary *Table NSCache", call.world().classes[cls].name))
    return std::nullopt;
  const auto field = [&](std::uint64_t index) {
    return call.memory().field(call.state, collection, index);
  };
  const auto count = field(count_word).low();
  Contents contents{.exact = count.has_value()};
  for (std::uint64_t i = 0; i < std::min(count.value_or(most_items), most_items); ++i) {
    const Value key = field(first_key + i);
    if (!count && key.is_zero()) break;
    Lattice& lattice = call.world().lattice;
    contents.items.push_back(
        {without_nil(lattice, key), without_nil(lattice, field(first_value + i))});
  }
  call.memory().extra_steps += contents.items.size() / 2;
  return contents;
}

Contents contents_or_unknown(SystemCall& call, const Value& collection) {
  if (collection.is_zero()) return {};
  Contents all{.exact = !collection.is(Kind::choice)};
  for (const Value& each : call.world().lattice.members(collection)) {
    if (each.is_zero()) continue;
    const Value something = each.is_lost() ? Value::lost() : Value::unknown();
    const Contents one =
        read_contents(call, each).value_or(Contents{{{something, something}}, false});
    all.items.insert(all.items.end(), one.items.begin(), one.items.end());
    all.exact = all.exact && one.exact;
  }
  return all;
}

void write_contents(SystemCall& call, const Value& collection, const Contents& contents) {
  Lattice& lattice = call.world().lattice;
  const auto set = [&](std::uint64_t index, const Value& value) {
    call.memory().set_field(call.state, collection, index, value);
  };
  // Of inexact contents, a loop could otherwise make ever more.
  constexpr std::size_t most_inexact_items = 16;
  std::vector<Contents::Item> items;
  for (const Contents::Item& item : contents.items) {
    const auto is_it = [&](const Contents::Item& other) {
      return essence(other.key) == essence(item.key) && essence(other.value) == essence(item.value);
    };
    if (items.size() == (contents.exact ? most_items : most_inexact_items)) {
      items.back() = {lattice.join(items.back().key, item.key),
                      lattice.join(items.back().value, item.value)};
    } else if (contents.exact || (!item.key.is_zero() && std::ranges::none_of(items, is_it))) {
      items.push_back(item);
    }
  }
  set(count_word, contents.exact && contents.items.size() <= most_items ? Value::of(items.size())
                                                                        : Value::unknown());
  // What follows the last item is cleared, so that a join with a longer list cannot revive it.
  for (std::size_t i = 0; i < most_items; ++i) {
    if (i >= items.size() && call.memory().field(call.state, collection, first_key + i).is_zero())
      break;
    set(first_key + i, i < items.size() ? items[i].key : Value::of(0));
    set(first_value + i, i < items.size() ? items[i].value : Value::of(0));
  }
  call.memory().extra_steps += items.size() / 2;
}

Value address_of_keys(SystemCall& call, const Value& collection) {
  if (collection.on_heap()) return add(call.world(), collection, 8 * first_key);
  return call.memory().field(call.state, collection,
                             call.world().constant_isa(collection) == "NSConstantArray" ? 2 : 3);
}

std::optional<bool> same_key(SystemCall& call, const Value& a, const Value& b) {
  World& world = call.world();
  const auto is_string = [&](const Value& value) {
    return value.is(Kind::text) || !world.constant_isa(value).empty() ||
           call.memory().class_of(value) != 0;
  };
  const auto first = is_string(a) ? call.text_of(a) : std::nullopt;
  const auto second = is_string(b) ? call.text_of(b) : std::nullopt;
  if (first && second) return first == second;
  const std::optional<bool> same = are_equal(world, a, b);
  const bool by_identity = world.identify(a).is(Kind::cls) || world.identify(b).is(Kind::cls);
  return same == true || by_identity ? same : std::nullopt;
}

}  // namespace premain::code
