#pragma once

// What outlives an event, besides the cells of memory. These tables only grow, and do so on every
// path and in every interpretation of an event. So most only give names to cells, and the cells,
// which belong to a path, say what holds on it.

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <vector>

#include "code/domain/cell_map.hpp"
#include "code/domain/lattice.hpp"
#include "code/engine/instantiated_classes.hpp"
#include "code/engine/swift_layout.hpp"
#include "code/engine/system_model.hpp"
#include "files/plist.hpp"

namespace premain::code {

struct HeapObject {
  /// Of an Objective-C object.
  Handle cls = 0;
  /// One of the app's own.
  bool has_dealloc = false;
  /// The frame of one of Swift's async functions.
  bool is_async_context = false;
};

/// What the system calls some time later.
struct Task {
  enum class Runs : std::uint8_t {
    on_the_main_queue,  ///< And so not before main().
    on_another_thread,  ///< At any time from now on.
    on_demand,          ///< When a timer fires or a notification is posted.
  };
  /// A function; or undefined, for a message or a block, which `arguments` begin with.
  Value function;
  Arguments arguments;
  bool is_block = false;
  Runs runs = Runs::on_another_thread;

  bool operator==(const Task&) const = default;
  struct Hash {
    std::uint64_t operator()(const Task& task) const {
      return mix(ValuesHash()(task.arguments), task.function.number);
    }
  };
};

struct LaunchState {
  LaunchState(LoadedProgram& loaded, SystemModel model)
      : program(loaded),
        system(std::move(model)),
        lattice(loaded.texts, loaded),
        instantiated(loaded),
        swift(loaded) {}

  Origin origin_of(Handle name) const {
    const auto found = runtime_names.find(name);
    return std::max(program.data.origin_of(name),
                    found == runtime_names.end() ? Origin::system : found->second);
  }

  LoadedProgram& program;
  SystemModel system;
  Lattice lattice;
  /// By space, from `spaces::first_object`.
  std::vector<HeapObject> objects;
  InstantiatedClasses instantiated;
  SwiftLayout swift;
  /// Gives a cell in one of the runtime's tables to a token, an object and its key, or an observer.
  Interner<std::array<Value, 3>, ValuesHash> entries;
  /// Each has a cell in `spaces::tasks`, which is not zero while it is still to run.
  Interner<Task> tasks;
  /// The entries that have had a cell in `spaces::observers`.
  std::set<Handle> observers;
  /// The cell in `spaces::scattered_writes` of each range of an image's globals.
  std::map<std::pair<Location, std::uint64_t>, Handle> scattered;
  /// Those of them that other code has access to.
  std::map<std::pair<Location, std::uint64_t>, Handle> escaped_ranges;
  /// The main bundle's, once code has asked for a key.
  std::optional<files::Plist> info_plist;
  /// The cells as the last havoc of each image's globals left them.
  std::map<ImageId, CellMap> havoced;
  /// The symbols that code has looked up by name, and the classes that it has made.
  ankerl::unordered_dense::map<Handle, Origin> runtime_names;
};

}  // namespace premain::code
