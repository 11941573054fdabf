#include "code/interpret/world.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/names.hpp"

namespace premain::code {
namespace {

using Kind = Value::Kind;
using predict::AnyClass;
using predict::Implementation;
using predict::Side;

constexpr std::string_view metaclass_prefix = "_OBJC_METACLASS_$_";

}  // namespace

World::World(const dyld::Process& loaded, predict::MethodLookup& method_lookup)
    : process(loaded),
      lookup(method_lookup),
      decoder(loaded),
      linker_(loaded),
      images_(loaded.images.size()),
      functions_(loaded.images.size()),
      initial_words_(loaded.images.size()),
      global_tests_(loaded.images.size()),
      strings_(loaded.images.size()) {
  for (ImageId id = 0; id < process.images.size(); ++id) system_.push_back(process.is_system(id));
  lattice.is_indivisible = [this](const Value& value) {
    return area_of(value) == Area::code || area_of(value) == Area::stubs ||
           !constant_isa(value).empty();
  };
}

ImageData& World::open_image(ImageId id) {
  ++images_met_;
  images_[id] = std::make_unique<ImageData>(process.binary(id));
  return *images_[id];
}

const FlowGraph& World::function(Location entry) {
  return *functions_[entry.image].get(entry.address, [&] {
    return &graphs_.emplace_back(
        read_function(decoder, entry, area_of(Value::at(entry)) == Area::stubs));
  });
}

Handle World::text_handle(std::string_view text) {
  return text_index_.find_or_add(
      std::hash<std::string_view>()(text), [&](Handle known) { return texts_[known] == text; },
      [&] {
        texts_.emplace_back(text_storage_.emplace_back(text));
        return static_cast<Handle>(texts_.size() - 1);
      });
}

// The system's own code is not followed even when --root supplies it: the models say more. A weak
// symbol of the system's is taken to exist.
Value World::bind(ImageId from, const macho::Import& import) {
  using Outcome = dyld::SymbolBinding::Kind;
  const bool is_class = class_of_symbol(import.name) != import.name;
  const bool is_metaclass = import.name.starts_with(metaclass_prefix);
  const dyld::SymbolBinding binding = linker_.bind(from, import);
  if (binding.kind == Outcome::found && (is_class || !is_system(binding.where.image)))
    return Value::at(binding.where);
  if (binding.kind == Outcome::absent && import.weak) return Value::of(0);

  std::string_view name =
      is_metaclass ? import.name.substr(metaclass_prefix.size()) : class_of_symbol(import.name);
  if (!is_class && !is_metaclass && name.starts_with('_')) name.remove_prefix(1);
  const auto& libraries = process.binary(from).commands.libraries;
  const auto ordinal = static_cast<std::size_t>(import.library) - 1;
  if (ordinal >= libraries.size()) {
    unread_.try_emplace(text_handle(name));
  } else if (const std::string& library = libraries[ordinal].name;
             !dyld::is_system_path(library) && !library.starts_with("@rpath/libswift") &&
             !library.starts_with("@rpath/libc++")) {
    unread_[text_handle(name)] = true;
  }
  if (!is_class && !is_metaclass) return Value::of(Kind::import, text_handle(name));
  return Value::of(is_class ? Kind::cls : Kind::metaclass, system_class(name));
}

std::optional<bool> World::is_unread(Handle name) const {
  const auto found = unread_.find(name);
  return found == unread_.end() ? false : found->second;
}

Value World::pointer(ImageId from, const macho::Pointer& pointer) {
  if (pointer.is_address()) return Value::at({from, pointer.address});
  if (!pointer.is_import()) return pointer.is_null() ? Value::of(0) : Value::lost();
  const auto [entry, added] = imports_.try_emplace({from, pointer.import.name.data()});
  if (added) entry->second = bind(from, pointer.import);
  Value value = entry->second;
  if (value.is(Kind::pointer)) value.number += pointer.address;
  return value.is(Kind::pointer) || pointer.address == 0 ? value : Value::unknown();
}

Value World::read_word(Location location) {
  const ImageData::Word word = image(location.image).word_at(location.address);
  Value value = word.number ? Value::of(*word.number) : pointer(location.image, word.pointer);
  if (area_of(Value::at(location)) == Area::selectors) {
    const auto name = constant_text(value);
    value = name ? selector(*name) : Value::lost();
  }
  initial_words_[location.image].set(location.address, value);
  return value;
}

Value World::storage_of_thread_local(const Value& descriptor) {
  if (!descriptor.in_image()) return Value::lost();
  const ImageId id = descriptor.location().image;
  const Value offset = initial_word({id, descriptor.number + (2 * word_size)});
  for (const macho::Section& section : process.binary(id).commands.sections) {
    const bool is_template = section.type == macho::SectionType::thread_local_data ||
                             section.type == macho::SectionType::thread_local_zerofill;
    if (is_template && offset.is_number()) return Value::at({id, section.address + offset.number});
  }
  return Value::lost();
}

std::optional<Value> World::exported(std::string_view name) {
  const std::string_view symbol = text(text_handle("_" + std::string(name)));
  const dyld::SymbolBinding binding =
      linker_.bind(process.program.main, {symbol, macho::library_flat_lookup});
  if (binding.kind != dyld::SymbolBinding::Kind::found || is_system(binding.where.image))
    return std::nullopt;
  return Value::at(binding.where);
}

Value World::identify(const Value& value) {
  if (!value.in_image() || value.is_vague()) return value;
  const ImageId id = value.location().image;
  const auto index = process.images[id].classes.find(value.number);
  return index ? class_value(lookup.get(ClassId{id, *index})) : value;
}

Value World::address_of(const Value& cls) const {
  const std::optional<ClassId> id = cls.is(Kind::cls) ? classes[cls.handle()].id : std::nullopt;
  return id ? Value::at({id->image, process.program[*id].address}) : Value::unknown();
}

Handle World::superclass(Handle cls) {
  return superclasses_.get(cls, [&] {
    const std::optional<AnyClass> above = lookup.superclass(classes[cls]);
    return above ? classes.add(*above) : 0;
  });
}

// The answer of the first of a class and its ancestors that has one of its `own`. It is kept for
// all that were passed, so a long chain of classes is walked once.
template <class Answer, class Key, class Own>
Answer World::inherited(Memo<Answer>& memo, Handle cls, const Key& key_for, const Own& own) {
  if (const Answer* known = memo.known(key_for(cls))) return *known;
  std::vector<Handle> passed;
  std::optional<Answer> answer;
  for (; cls != 0 && !answer; cls = answer ? 0 : superclass(cls)) {
    if (const Answer* known = memo.known(key_for(cls))) {
      answer = *known;
    } else {
      passed.push_back(cls);
      answer = own(cls);
    }
  }
  for (const Handle each : passed) memo.set(key_for(each), answer.value_or(Answer()));
  return answer.value_or(Answer());
}

Handle World::system_ancestor(Handle cls) {
  const Handle found = inherited(system_ancestors_, cls, std::identity(), [&](Handle each) {
    return is_own_class(each) ? std::nullopt : std::optional(each);
  });
  return found != 0 ? found : system_class("NSObject");
}

// objc4: class_ro_t has its ivar_list_t in its seventh word, and each ivar_t begins with a pointer
// to its offset.
void World::lay_out(Handle cls) {
  constexpr std::uint64_t most_fields = 256;
  constexpr std::uint64_t room = 256;
  if (!laid_out_.insert(cls).second) return;
  const auto word = [&](const Value& from, std::uint64_t index) {
    return from.in_image() ? initial_word({from.location().image,
                                           (from.number & ~(word_size - 1)) + (index * word_size)})
                           : Value();
  };
  std::uint64_t next = 0;
  for (const AnyClass& ancestor : lookup.lineage(classes[cls])) {
    next += most_fields * room;
    if (!ancestor.id || !process.program[*ancestor.id].stable_swift) continue;
    const Value fields = word(word(address_of(class_value(ancestor)), 4), 6);
    for (std::uint64_t i = 0; i < std::min(word(fields, 0).number >> 32, most_fields); ++i) {
      const Value offset = word(fields, 1 + (4 * i));
      if (offset.in_image()) field_offsets_.insert(offset.location());
      if (word(offset, 0).is_zero())
        initial_words_[offset.location().image].set(offset.number, Value::of(next + (i * room)));
    }
  }
}

// As MethodLookup::find, with each ancestor's answer kept.
const Implementation* World::find_method(const MethodKey& key) {
  const auto packed = [&](Handle cls) { return MethodKey{cls, key.side, key.selector}.packed(); };
  return inherited(
      found_methods_, key.cls, packed, [&](Handle cls) -> std::optional<const Implementation*> {
        auto found = lookup.find_own(classes[cls], key.side, text(key.selector));
        if (!found && key.side == Side::classes && superclass(cls) == 0)
          found = lookup.find_own(classes[cls], Side::instances, text(key.selector));
        if (!found) return std::nullopt;
        return is_system(found->image) ? nullptr : &implementations_.emplace_back(*found);
      });
}

void World::index_methods(Handle cls) {
  for (; cls != 0 && indexed_.insert(cls).second; cls = superclass(cls)) {
    for (const Side side : {Side::instances, Side::classes}) {
      for (const Implementation& each : lookup.methods(classes[cls], side))
        answerable_.add(each.method.selector);
    }
  }
}

// Hundreds of selectors are asked of hundreds of classes, and most are the system's.
const std::vector<World::Answerer>& World::answerers(Handle selector) {
  has_used_tables = true;
  auto& [classes_asked, found] = answerers_[selector];
  if (classes_asked == classes_with_objects.size()) return found;
  while (classes_indexed_ < classes_with_objects.size())
    index_methods(classes_with_objects[++classes_indexed_]);
  if (!answerable_.contains(text(selector))) classes_asked = classes_indexed_;
  while (classes_asked < classes_indexed_) {
    const Handle cls = classes_with_objects[++classes_asked];
    const Implementation* method = find_method({cls, Side::instances, selector});
    if (method == nullptr) method = find_method({cls, Side::classes, selector});
    if (method != nullptr) found.emplace_back(cls, method);
  }
  return found;
}

// objc4: callInitialize sends an ordinary message, so the body may be inherited or a category's.
const Implementation* World::initializer_of(Handle cls) {
  const Implementation* body = find_method({cls, Side::classes, initialize_});
  return body != nullptr && body->side == Side::classes ? body : nullptr;
}

Handle World::nearest_with_initializer(Handle cls) {
  return inherited(with_initializers_, cls, std::identity(), [&](Handle each) {
    return initializer_of(each) != nullptr ? std::optional(each) : std::nullopt;
  });
}

const std::vector<Implementation>& World::category_methods(Handle selector) {
  if (!category_methods_) {
    category_methods_.emplace();
    for (const auto& [cls, categories] : lookup.categories()) {
      if (cls.id && !is_system(cls.id->image)) continue;
      for (const Side side : {Side::instances, Side::classes}) {
        for (const Implementation& each : lookup.methods(cls, side)) {
          if (!is_system(each.image)) (*category_methods_)[each.method.selector].push_back(each);
        }
      }
    }
  }
  return *category_methods_by_handle_.get(selector,
                                          [&] { return &(*category_methods_)[text(selector)]; });
}

std::string World::name_of(const MethodKey& key) const {
  return method_name(key.side == Side::classes,
                     key.cls == 0 ? "?" : class_name(classes[key.cls].name), std::nullopt,
                     text(key.selector));
}

bool World::app_implements(Handle selector) {
  if (!selectors_) {
    selectors_.emplace();
    for (ImageId id = 0; id < process.images.size(); ++id) {
      const ImageFacts& facts = process.program.images[id];
      const auto add = [&](const auto& holder) {
        for (const MethodListId list : {holder.instance_methods, holder.class_methods}) {
          if (list == no_methods || is_system(id)) continue;
          for (const Method& method : facts.methods(list).methods) selectors_->add(method.selector);
        }
      };
      std::ranges::for_each(facts.classes, add);
      std::ranges::for_each(facts.categories, add);
    }
  }
  return implemented_.get(selector, [&] { return selectors_->contains(text(selector)); });
}

Handle World::global_test(Location place) {
  return global_tests_[place.image].get(place.address, [&] {
    const Extent extent = image(place.image).extent_of(place.address);
    if (extent.symbol.empty() || extent.symbol.starts_with("__MergedGlobals"))
      return test(Test::Subject::global, fmt::format("the global at {:#x}", place.address));
    return test(Test::Subject::global, (extent.start == place.address ? "" : "a field of ") +
                                           function_name(extent.symbol));
  });
}

Handle World::string_in(const Value& value) {
  if (value.is(Kind::selector) || (value.is(Kind::text) && value.number == 0))
    return value.handle();
  if (const Area area = area_of(value);
      value.is_vague() || (area != Area::strings && area != Area::constants))
    return 0;
  return strings_[value.location().image].get(value.number, [&] {
    const auto text = constant_text(value);
    return text ? text_handle(*text) : 0;
  });
}

std::string_view World::constant_isa(const Value& value) {
  if (value.is_vague() || area_of(value) < Area::constants || value.number % word_size != 0)
    return {};
  const Value isa = initial_word(value.location());
  if (isa.is(Kind::cls)) return classes[isa.handle()].name;
  return isa.is(Kind::import) ? text(isa.handle()) : std::string_view();
}

std::optional<std::string_view> World::constant_text(const Value& value) {
  if (value.is(Kind::selector)) return text(value.handle());
  if (value.is(Kind::text))
    return text(value.handle())
        .substr(std::min<std::uint64_t>(value.number, text(value.handle()).size()));
  Value characters = value;
  if (constant_isa(value) == "__CFConstantStringClassReference") {
    characters = initial_word({value.location().image, value.number + (2 * word_size)});
    // A UTF-16 string would read as nonsense.
    if (area_of(characters) != Area::strings) return std::nullopt;
  }
  const Area area = area_of(characters);
  if (characters.is_vague() || (area != Area::strings && area != Area::numbers))
    return std::nullopt;
  return process.binary(characters.location().image).memory.string_at(characters.number);
}

}  // namespace premain::code
