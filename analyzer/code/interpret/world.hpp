#pragma once

// The program as its files have it, and the tables that give handles to what its code deals in.
// Nothing here changes when code runs.

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "code/decode/flow_graph.hpp"
#include "code/decode/memo.hpp"
#include "code/interpret/image_data.hpp"
#include "code/interpret/lattice.hpp"
#include "dyld/linker.hpp"
#include "dyld/process.hpp"
#include "predict/method_lookup.hpp"

namespace premain::code {

/// A switch's table, and what has been done so far to turn an entry into an address.
struct JumpTable {
  Location entries;
  std::uint8_t entry_size = 4;
  bool is_signed = false;
  std::uint8_t shift = 0;
  std::uint64_t base = 0;

  bool operator==(const JumpTable&) const = default;
  struct Hash {
    std::uint64_t operator()(const JumpTable& table) const {
      return mix(mix(table.entries.address, table.entries.image), table.base + table.shift);
    }
  };
};

struct MethodKey {
  Handle cls = 0;
  predict::Side side = predict::Side::instances;
  Handle selector = 0;

  auto operator<=>(const MethodKey&) const = default;
  std::uint64_t packed() const {
    return std::uint64_t{cls} << 33 | std::uint64_t{selector} << 1 |
           (side == predict::Side::classes ? 1U : 0U);
  }
  struct Hash {
    std::uint64_t operator()(const MethodKey& key) const { return mix(key.packed(), 0); }
  };
};

struct HandleHash {
  std::uint64_t operator()(Handle handle) const { return mix(handle, 0); }
};

struct ClassHash {
  std::uint64_t operator()(const predict::AnyClass& cls) const {
    return cls.id ? mix(cls.id->index, std::uint64_t{cls.id->image} << 32)
                  : std::hash<std::string_view>()(cls.name);
  }
};

struct HeapObject {
  /// Of an Objective-C object.
  Handle cls = 0;
  /// 0 if it is not known.
  std::uint64_t size = 0;
  /// One of the app's own.
  bool has_dealloc = false;
};

class World {
 public:
  World(const dyld::Process& loaded, predict::MethodLookup& method_lookup);

  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() = default;

  [[gnu::always_inline]] ImageData& image(ImageId id) {
    return images_[id] ? *images_[id] : open_image(id);
  }
  /// Whether any code has run in it, or looked at an address in it.
  bool has_met(ImageId id) const { return images_[id] != nullptr; }
  std::size_t images_met() const { return images_met_; }
  [[gnu::always_inline]] Area area_of(const Value& pointer) {
    return pointer.in_image() ? image(pointer.location().image).area_of(pointer.number)
                              : Area::outside;
  }
  const FlowGraph& function(Location entry);

  Value pointer(ImageId from, const macho::Pointer& pointer);
  /// The eight bytes at `location` before any code has run.
  Value initial_word(Location location) {
    const Value* known = initial_words_[location.image].known(location.address);
    return known != nullptr ? *known : read_word(location);
  }
  /// Where the main thread's copy of a thread-local lies: its template stands in.
  Value storage_of_thread_local(const Value& descriptor);
  /// What dlsym finds among the app's own images.
  std::optional<Value> exported(std::string_view name);

  /// An address that is a class's, as that class. Other values stay as they are.
  Value identify(const Value& value);
  /// The reverse, for a class of the app.
  Value address_of(const Value& cls) const;
  Value class_value(const predict::AnyClass& cls) {
    return Value::of(Value::Kind::cls, classes.add(cls));
  }
  Handle system_class(std::string_view name) {
    return classes.add({.name = text(text_handle(name))});
  }
  bool is_own_class(Handle cls) const {
    return classes[cls].id && !is_system(classes[cls].id->image);
  }
  /// The nearest ancestor of a class, or the class itself, that is not the app's own.
  Handle system_ancestor(Handle cls);
  /// Gives a place of its own to each field of a Swift class whose offset only its runtime knows.
  void lay_out(Handle cls);
  bool is_field_offset(Location place) const { return field_offsets_.contains(place); }
  /// The app's own method that a message reaches, if no code has replaced it; otherwise null.
  const predict::Implementation* find_method(const MethodKey& key);
  using Answerer = std::pair<Handle, const predict::Implementation*>;
  /// Those of `classes_with_objects` whose instances, or else they themselves, have such a method.
  const std::vector<Answerer>& answerers(Handle selector);
  /// The app's +initialize that a first message to `cls` runs for it; null if there is none.
  const predict::Implementation* initializer_of(Handle cls);
  /// The class or its nearest ancestor that has one; otherwise 0.
  Handle nearest_with_initializer(Handle cls);
  /// 0 for a root.
  Handle superclass(Handle cls);
  /// The app's categories on system classes that have a method of this name.
  const std::vector<predict::Implementation>& category_methods(Handle selector);
  /// `-[UIView init]`, with ? for what is not known.
  std::string name_of(const MethodKey& key) const;
  /// Whether any class or category of the app has the selector.
  bool app_implements(Handle selector);

  Handle text_handle(std::string_view text);
  std::string_view text(Handle handle) const { return texts_[handle]; }
  Value text_value(std::string_view text) {
    return Value::of(Value::Kind::text, text_handle(text));
  }
  Value selector(std::string_view name) {
    return Value::of(Value::Kind::selector, text_handle(name));
  }
  /// The contents of a selector, a string of the system's, or a constant C string or NSString.
  std::optional<std::string_view> constant_text(const Value& value);
  /// The same as a handle, unless it lies among numbers; otherwise 0.
  Handle string_in(const Value& value);
  /// The symbol that the first word of a constant object imports, such as `_NSConcreteGlobalBlock`.
  std::string_view constant_isa(const Value& value);
  Handle test(Test::Subject subject, std::string_view words) {
    return lattice.tests.add({subject, text_handle(words)});
  }
  /// For the value of the global at `place`.
  Handle global_test(Location place);
  Handle sentence(std::string_view words) {
    return lattice.tests.add({Test::Subject::sentence, text_handle(words), Condition::not_equal});
  }

  bool is_system(ImageId id) const { return system_[id]; }
  /// Whether the symbol or class of this name is in a library that is not the system's, and was not
  /// read. None where nothing says which library has it, as in a static archive.
  std::optional<bool> is_unread(Handle name) const;
  void mark_unread(Handle name) { unread_[name] = true; }
  void mark_unplaced(Handle name) { unread_.try_emplace(name); }

  const dyld::Process& process;
  predict::MethodLookup& lookup;
  Decoder decoder;
  Lattice lattice;
  Interner<predict::AnyClass, ClassHash> classes;
  Interner<JumpTable> jump_tables;
  Interner<MethodKey> methods;
  /// Gives a cell in one of the runtime's tables to a token, an object and its key, or an observer.
  Interner<std::array<Value, 3>, ValuesHash> entries;
  /// Each class that has had a cell in `spaces::allocated_classes` or `spaces::escaped_classes`, in
  /// any event. The cells say which of them count.
  Interner<Handle, HandleHash> classes_with_objects;
  /// The same for `spaces::observers`, by entry.
  std::set<Handle> observers;
  /// The same for `spaces::scattered_writes`: the entry of each stretch of an image's globals.
  std::map<std::pair<Location, std::uint64_t>, Handle> scattered;
  /// Whether any code has looked into a table that all images share, even an empty one.
  bool has_used_tables = false;
  /// What code/models/ has looked up for a call: its rows in the tables, and its name for reports.
  Memo<std::pair<std::size_t, std::size_t>> api_rows;
  Memo<Handle> labels;
  /// Whether NSObject has the selector.
  Memo<bool> root_selectors;
  /// Whether the function has a `catch`.
  std::map<Location, bool> catchers;
  /// By space, from `spaces::first_object`.
  std::vector<HeapObject> objects;

 private:
  using Selectors = Interner<std::string_view, std::hash<std::string_view>>;

  ImageData& open_image(ImageId id);
  void index_methods(Handle cls);
  Value read_word(Location location);
  Value bind(ImageId from, const macho::Import& import);
  template <class Answer, class Key, class Own>
  Answer inherited(Memo<Answer>& memo, Handle cls, const Key& key_for, const Own& own);

  dyld::Linker linker_;
  std::vector<bool> system_;
  std::vector<std::unique_ptr<ImageData>> images_;
  std::size_t images_met_ = 0;
  std::deque<FlowGraph> graphs_;
  std::vector<Memo<const FlowGraph*>> functions_;
  std::vector<Memo<Value>> initial_words_;
  std::map<std::pair<ImageId, const char*>, Value> imports_;
  std::unordered_map<Handle, std::optional<bool>> unread_;
  std::deque<predict::Implementation> implementations_;
  Memo<const predict::Implementation*> found_methods_;
  struct Answerers {
    Handle classes_asked = 0;
    std::vector<Answerer> found;
  };
  std::unordered_map<Handle, Answerers> answerers_;
  /// The selectors of `indexed_`: the first so many of `classes_with_objects`, and their ancestors.
  Selectors answerable_;
  std::unordered_set<Handle> indexed_;
  Handle classes_indexed_ = 0;
  Memo<Handle> superclasses_;
  Memo<Handle> system_ancestors_;
  Memo<Handle> with_initializers_;
  std::optional<std::unordered_map<std::string_view, std::vector<predict::Implementation>>>
      category_methods_;
  Memo<const std::vector<predict::Implementation>*> category_methods_by_handle_;
  std::optional<Selectors> selectors_;
  Memo<bool> implemented_;
  std::vector<Memo<Handle>> global_tests_;
  std::vector<Memo<Handle>> strings_;
  std::unordered_set<Handle> laid_out_;
  std::set<Location> field_offsets_;
  std::deque<std::string> text_storage_;
  std::vector<std::string_view> texts_{"?"};
  HandleIndex text_index_;
  Handle initialize_ = text_handle("initialize");
};

}  // namespace premain::code
