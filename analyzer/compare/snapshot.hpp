#pragma once

// What `diff` and the gate compare. A report and a baseline both reduce to it, with names as JSON
// stores them, so that a build and its saved report are the same.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/coverage.hpp"
#include "model/rules.hpp"
#include "model/stored_labels.hpp"
#include "premain/report.hpp"

namespace premain::compare {

struct CodeSnapshot {
  /// What the event does. A baseline keeps only `effects_if_first`.
  std::set<EffectKey> effects;
  /// Those, and what it would do as well if no earlier event had run the code that they share.
  std::set<EffectKey> effects_if_first;
  /// Those that no ordinary launch waits for, even if it ran first.
  std::set<EffectKey> unlikely;
  /// Those that every launch waits for. A baseline does not keep them.
  std::set<EffectKey> certain;
  bool bound_reached = false;
  Fingerprint fingerprint;
  /// As `Reading::most_work`.
  std::optional<WorkSize> most_work;
  /// The first few names among its globals, sorted.
  std::vector<std::string> globals;
};

struct EventSnapshot {
  EventKey key;
  /// Of a C++ function, whose name each host demangles in its own way; otherwise empty.
  std::string mangled;
  std::string image;
  /// Whether `image` is the launch's own binary, which two builds may call differently.
  bool in_main_image = false;
  std::string owner;
  std::string file;  ///< Without its folders; empty if unknown.
  std::optional<std::size_t> position;
  /// Without its symbol, a +load that the linker merged from a category passes for the class's own.
  bool may_be_merged = false;
  /// A dlopen places it.
  bool opened = false;
  /// None if its machine code was not read.
  std::optional<CodeSnapshot> code;
  /// What it was taken from; null in a baseline.
  const Event* event = nullptr;

  bool is_named() const { return !key.name.empty(); }
  std::string stored_key() const { return write_key(key, image); }
  const Fingerprint& fingerprint() const;
};

/// A likely and heavy effect after main(), by whose code makes the call. That stays the same when
/// the calls that lead there are renamed, moved or reordered.
struct HeavyEffect {
  Tag tag = Tag::file;
  std::string owner;
  std::string image;
  /// Nothing told the image's owners apart, so it may be any of them.
  bool of_any_owner = false;

  auto operator<=>(const HeavyEffect&) const = default;
};

/// The owner of code that an image's debug information does not cover.
inline std::string prebuilt_in(const std::string& image) { return "prebuilt code in " + image; }

/// What dyld and Swift's runtime must do for an image. Each figure is rounded up to two digits or
/// fewer, so that a baseline does not change with every build.
struct ImageCost {
  std::uint64_t fixups = 0;
  std::uint64_t swift_conformances = 0;
};

/// As in `LaunchSnapshot::costs`.
std::string cost_key(const Image& image);

/// None unless it `delays_the_launch`.
std::optional<HeavyEffect> heavy_effect_of(const Step& step, const Effect& effect);

struct LaunchSnapshot {
  std::string name;
  std::optional<std::string> arch;
  std::string platform;
  bool complete = true;
  std::vector<EventSnapshot> events;
  /// The images that run, but for the launch's own binary.
  std::set<std::string> libraries;
  /// Those of them that only a dlopen runs.
  std::set<std::string> only_opened;
  /// The severity of each subject of each hazard that is not fatal.
  std::map<std::pair<Rule, std::string>, Severity> hazards;
  bool helper = false;
  /// The snapshot's, less what is found in code if none of this launch's was read.
  Coverage coverage;
  /// The name of the slice that stands for it, if it is another slice of an xcframework.
  std::optional<std::string> first_slice;
  /// Of `only_opened`, those that have their turn in main().
  std::set<std::string> opened_by_main;
  /// None if the steps after main() were not read.
  std::optional<std::set<HeavyEffect>> after_main;
  /// By the name of each image that has figures. That of the launch's own binary is empty.
  std::map<std::string, ImageCost> costs;
  /// What it was taken from; null in a baseline.
  const Launch* launch = nullptr;

  /// The libraries that an analysis with this coverage would not have seen.
  std::set<std::string> unseen_with(const Coverage& other) const;

  /// "Kit" of "Kit (ios-arm64)".
  std::string_view product() const { return std::string_view(name).substr(0, name.find(" (")); }
  bool is_main_image(std::string_view image) const;
  bool lacks_code() const;
  void add_hazard(Rule rule, const std::string& subject, Severity severity);
  /// None if it does not have it.
  std::optional<Severity> severity_of(Rule rule, const std::string& subject) const;
};

struct Snapshot {
  std::vector<LaunchSnapshot> launches;
  Coverage coverage;

  /// Sets the launches' too.
  void set_coverage(Coverage given);
};

/// It points into `report`.
Snapshot take_snapshot(const Report& report);

/// `text` as it comes back from a JSON file: with U+FFFD for bytes that are not UTF-8.
std::string as_stored(std::string_view text);

}  // namespace premain::compare
