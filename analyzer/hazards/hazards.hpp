#pragma once

// Each hazard is a row of model/rules.hpp and a file here. Alike cases share one finding.

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "code/behaviour.hpp"
#include "dyld/dlopen.hpp"
#include "dyld/process.hpp"
#include "files/target.hpp"
#include "model/mention.hpp"
#include "model/rules.hpp"
#include "predict/clashes.hpp"
#include "predict/event_order.hpp"

namespace premain::hazards {

/// An inherited +initialize that swizzles for a subclass too.
struct RepeatedSwizzle {
  predict::Inheritance inheritance;
  std::vector<std::string> methods;
};

/// An event reads a global that a later one constructs.
struct EarlyUse {
  std::size_t user = 0;
  code::Path path;
  bool conditional = false;
  std::size_t constructor = 0;
  /// Among the constructor's.
  std::size_t global = 0;
};

/// `behaviours` are in launch order.
std::vector<EarlyUse> early_uses_in(const std::vector<code::Behaviour>& behaviours);

/// What was found before anything was named. Without machine code, there are only clashes.
struct Evidence {
  std::vector<predict::Clash> clashes;
  std::vector<code::Behaviour> behaviours;  ///< One for each event.
  std::vector<RepeatedSwizzle> repeated;
  std::vector<EarlyUse> early_uses;
  /// Inherited +initializes that have too much code to tell whether they swizzle.
  std::vector<predict::Implementation> partly_read_initializers;
  std::vector<dyld::OpenedByMain> opened_by_main;
};

struct NamedMethod {
  std::string name;
  std::string owner;
};

/// All that a rule may look at. `order.steps` and `launch.events` go by the same index.
struct Scene {
  const files::Target& target;
  const dyld::Process& process;
  const predict::Order& order;
  predict::MethodLookup& lookup;
  const Evidence& evidence;
  const Launch& launch;
  /// Names a method, by its symbol if the linker merged it from a category.
  std::function<NamedMethod(const predict::Implementation&)> describe;
  /// For the path of an act or of an early use.
  std::function<std::vector<std::string>(const code::Path&)> name_path;
  /// The hazards of loading are for what this brings; without it, for what loads with the
  /// executable.
  const dyld::OpenedByMain* opened = nullptr;

  bool loads(ImageId image) const {
    return opened == nullptr ? !process.program.images[image].loaded_late
                             : image >= opened->first_image && image < opened->end_image;
  }
  /// Adds these events to `finding`, and lists them for its message.
  std::string refer_to_all(const std::set<std::size_t>& events, Finding& finding) const;
  /// The event of each class's own +load.
  std::map<ClassId, std::size_t> class_loads() const;
  /// False if code that was not interpreted may have changed what the event's paths depend on.
  bool is_sure_of(std::size_t event) const;
  /// The first event that surely binds this symbol or library lazily.
  std::optional<std::size_t> surely_binds(std::string_view name) const;
};

using Findings = std::vector<Finding>;

/// Those that abort the launch come first.
Findings find_hazards(const Scene& scene);

void find_missing_libraries(const Scene& scene, Findings& out);
void find_absent_system_libraries(const Scene& scene, Findings& out);
void find_unloadable_libraries(const Scene& scene, Findings& out);
void find_faults_of_what_main_opens(const Scene& scene, Findings& out);
void find_outside_libraries(const Scene& scene, Findings& out);
void find_invalid_binaries(const Scene& scene, Findings& out);
void find_invalid_signatures(const Scene& scene, Findings& out);
void find_broken_bundles(const Scene& scene, Findings& out);
void find_certain_crashes(const Scene& scene, Findings& out);
void find_swift_category_loads(const Scene& scene, Findings& out);
void find_initializes_before_load(const Scene& scene, Findings& out);
void find_repeated_initializes(const Scene& scene, Findings& out);
void find_super_loads(const Scene& scene, Findings& out);
void find_swizzle_conflicts(const Scene& scene, Findings& out);
void find_duplicate_classes(const Scene& scene, Findings& out);
void find_category_clashes(const Scene& scene, Findings& out);

void find_missing_symbols(const Scene& scene, Findings& out);
void find_newer_libraries(const Scene& scene, Findings& out);
void find_duplicate_constructors(const Scene& scene, Findings& out);
void find_instrumented_images(const Scene& scene, Findings& out);

void find_deadlocks(const Scene& scene, Findings& out);
void find_early_uses(const Scene& scene, Findings& out);
void find_unknown_selectors(const Scene& scene, Findings& out);
void find_inherited_swizzles(const Scene& scene, Findings& out);
void find_handler_conflicts(const Scene& scene, Findings& out);

}  // namespace premain::hazards
