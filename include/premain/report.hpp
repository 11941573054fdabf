#pragma once

// The report as plain structs. They mirror the JSON, which docs/output.md describes field by field.
// An empty optional means "unknown"; an empty list means "looked, and found none". Strings come
// from the input as they are: escape them for wherever you show them.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace premain {

enum class EventKind { class_load, category_load, routine, constructor };

/// Whose code an event is.
struct Owner {
  std::string name;    ///< A pod, package, static library or framework.
  std::string source;  ///< link_map, dwarf, debug_map, archive_member or image.
  std::optional<std::string> file;
  std::optional<std::uint32_t> line;
  std::optional<std::string> object;  ///< The object file or archive member.
  /// True for a package's code, and for code without debug information in an image that has some.
  /// False for code that was compiled into its image from other sources. None if nothing tells.
  std::optional<bool> vendor;
};

enum class Weight { trivial, light, heavy };

/// A +initialize that an event is the first to set off.
struct Initialize {
  std::string receiver;
  std::string method;   ///< The body that runs, which may be inherited or a category's.
  bool certain = true;  ///< False if a branch can avoid it.
  std::string image;
  std::vector<std::string> path;
};

/// A call into the system that does work worth knowing of.
struct Effect {
  std::string tag;
  std::string call;
  std::vector<std::string> path;  ///< The functions between the event and the call.
  bool deferred = false;          ///< In a block that is handed to a queue or an observer.
  /// Whether every launch on a current OS does it. Unknown in some saved reports.
  std::optional<bool> certain;
  /// If it is not certain, a test that can avoid it: "only if fopen does not return NULL".
  std::optional<std::string> condition;
  /// Whether an ordinary launch does it: system calls succeed, the system's classes and methods
  /// exist, and no debug variable, flag file or error is there. Unknown in some saved reports.
  std::optional<bool> likely;
  /// It is only among what code that was not followed can reach.
  bool in_unread_code = false;
  /// Of a step's effect: the owner and the image of the function that makes the call.
  std::optional<Owner> owner;
  std::optional<std::string> image;
  /// The least that its event weighs, if it is likely. Unknown in some saved reports.
  std::optional<Weight> weight;
};

/// A method whose implementation is replaced.
struct Swizzle {
  std::string method;
  std::vector<std::string> path;
  bool deferred = false;
  std::optional<bool> certain;
  std::optional<std::string> condition;
  /// An exchange changes two methods. On the one that holds the new code, this names the other.
  std::optional<std::string> hook_for;
  std::optional<bool> likely;
};

/// A place where synchronous work may have been missed.
struct Loss {
  std::string kind;
  std::string message;
  std::string image;
  std::optional<std::uint64_t> address;
  std::vector<std::string> path;  ///< The functions between the event and the place.
};

/// The size of an event's work, as `diff` and `check` compare it.
struct WorkSize {
  std::uint64_t instructions = 0;
  std::uint64_t system_calls = 0;
  std::uint64_t allocations = 0;
  std::uint64_t globals = 0;
  std::uint64_t global_bytes = 0;  ///< That it constructs.

  bool operator==(const WorkSize&) const = default;
};

/// How far the reading of an event's machine code got.
struct Reading {
  std::size_t unresolved_calls = 0;
  bool bound_reached = false;
  /// Short hashes of the strings, selectors and imports that the code uses. They tell unnamed
  /// constructors apart from build to build.
  std::vector<std::string> marks;
  /// The effect tags and swizzled methods that it would have as well, or be likely to have, had an
  /// earlier event not run the +initialize or the once-block that holds them.
  std::vector<std::string> preempted;
  /// False if any synchronous work may be missing. Unknown in some saved reports.
  std::optional<bool> complete;
  std::vector<Loss> losses;
  /// What it leaves for later has too much code to read in full.
  bool deferred_bound_reached = false;
  /// With the shared work that an earlier event has done for it.
  std::optional<WorkSize> most_work;
};

/// A global that an event constructs, or whose destructor it registers.
struct Global {
  std::optional<std::string> name;
  std::uint64_t address = 0;
  bool constructs = false;
  bool destroys_at_exit = false;
  /// Its event reads no variable and calls nothing but `__cxa_atexit`.
  bool from_constants = false;
};

/// How much an event can do synchronously. These count code; they are not times.
struct Work {
  Weight weight = Weight::trivial;
  std::uint64_t instructions = 0;
  std::uint64_t system_calls = 0;
  std::uint64_t allocations = 0;
  /// It calls nothing and writes no global.
  bool does_nothing = false;
  /// The three counts on the paths that an ordinary launch takes. Unknown in some saved reports.
  std::optional<WorkSize> likely;
  /// It does more with the app's variables than set up its own, as code that registers itself does.
  std::optional<bool> shares_state;
};

/// A setting that an event tests before work that an ordinary launch does.
struct OffSwitch {
  std::string store;  ///< info-plist, defaults or environment.
  std::string key;
  /// The truth value that turns the work off. None if the test is not of a truth value.
  std::optional<bool> value;
  std::vector<std::string> stops;  ///< Effect tags and swizzled methods.
};

/// A call that opens a library or a bundle before the event returns.
struct Opening {
  std::optional<std::string> path;
  /// followed, system or fails; or, if the order may differ for it: conditional, unknown-path,
  /// outside or limit.
  std::string outcome;
  std::optional<std::string> image;  ///< The library that the path leads to.
};

/// A time from a profile.
struct Measured {
  std::uint64_t ns = 0;
  std::string source;  ///< interval or samples.
};

struct Event {
  std::optional<std::size_t> position;  ///< From 1; none in an archive or object file.
  EventKind kind = EventKind::constructor;
  std::optional<std::string> name;
  std::optional<std::string> symbol;
  std::string image;  ///< The image that holds the code.
  std::optional<std::uint64_t> address;
  std::string key;                       ///< Identity across builds. Keys can repeat.
  std::string reason;                    ///< The rule that placed it; see docs/order.md.
  std::string runs_with;                 ///< The image in whose turn it runs.
  std::optional<std::string> pulled_by;  ///< The subclass that brought this +load forward.
  Owner owner;
  std::optional<std::vector<Initialize>> initializes;
  std::optional<std::vector<Effect>> effects;
  std::optional<std::vector<Swizzle>> swizzles;
  std::optional<Reading> reading;
  std::optional<std::vector<Global>> globals;
  /// Up to five strings that its code uses.
  std::optional<std::vector<std::string>> strings;
  std::optional<Work> work;
  /// The position of the event whose dlopen runs it.
  std::optional<std::size_t> opened_by;
  std::optional<std::vector<Opening>> opens;
  /// Up to eight of the functions and methods that its own code calls.
  std::optional<std::vector<std::string>> calls;
  std::optional<Measured> measured;
  /// It is in a library that main() opens.
  bool after_main = false;
  std::optional<std::vector<OffSwitch>> off_switches;
};

/// A call that main() or a launch callback makes into the app's code, or the rest of its own code.
/// Of an event's fields, it has the name, image, address and owner, and what its code does:
/// `initializes`, `effects`, `swizzles`, `reading`, `work` and `off_switches`.
struct Step : Event {
  std::string entry;  ///< `main`, `App.init`, `init`, or the callback's selector.
  /// It is what the entry point does besides its calls into the app's code.
  bool own_code = false;
  /// Whether every launch takes it, and whether an ordinary one does.
  bool certain = true;
  bool likely = true;
};

/// A class whose launch callbacks were read.
struct Delegate {
  std::string role;  ///< app or scene.
  std::string name;
  std::string source;  ///< Where it is named: "Info.plist", "the argument of UIApplicationMain".
};

/// What dyld and the runtimes have to do for an image, whether or not it has events.
struct LoadFigures {
  std::uint64_t bytes = 0;
  std::uint64_t fixups = 0;       ///< Distinct pointers that dyld writes.
  std::uint64_t dirty_pages = 0;  ///< Pages that hold one.
  std::uint64_t imports = 0;
  std::uint64_t selectors = 0;
  std::uint64_t swift_types = 0;
  std::uint64_t swift_conformances = 0;
};

/// What the rest of a launch needs of a library.
struct LibraryUse {
  /// The symbols that other images import from it, or through it.
  std::uint64_t symbols = 0;
  /// Those among them that another image's data points to, as a subclass does to its superclass.
  std::uint64_t data_symbols = 0;
  /// Its bundle holds files that its code may look for.
  bool has_resources = false;
};

/// A Mach-O image that takes part in a launch.
struct Image {
  std::string name;
  std::string path;
  std::optional<std::string> uuid;
  std::size_t classes = 0;
  std::size_t categories = 0;
  std::string reason;  ///< The rule that placed it; see docs/order.md.
  std::optional<std::string> linked_by;
  std::vector<std::string> links;  ///< The images that it links, of those that were read.
  /// The position of the event whose dlopen gives it its turn.
  std::optional<std::size_t> opened_by;
  /// False if it would run at launch without that dlopen too.
  bool only_opened = false;
  std::optional<LoadFigures> load;
  /// None for the executable, an inserted library, and one of the system's.
  std::optional<LibraryUse> use;
  std::optional<Measured> measured;  ///< Of its +loads together.
  /// It has its turn in a dlopen of main()'s.
  bool after_main = false;
  std::optional<std::string> bundle_id;
  /// False if it has the older rebase and bind opcodes.
  std::optional<bool> chained_fixups;
};

/// A library or a +load that the input holds and the launch does not run.
struct NotRun {
  std::string name;
  std::string path;  ///< Of the library, or of the image that holds the +load.
  std::string reason;
  std::string message;
  std::optional<std::size_t> events;  ///< How many it holds.
};

/// A linked library that was not read and does not make the report incomplete.
struct Unread {
  std::string name;
  std::string reason;  ///< system, weak, absent or sibling.
};

enum class Severity { note, warning, error };

struct EventRef {
  std::string key;
  std::optional<std::size_t> position;
};

struct Finding {
  std::string rule;
  Severity severity = Severity::warning;
  std::string message;
  std::vector<EventRef> events;
  /// What the finding is about (classes, methods, libraries), in words that survive a rebuild.
  std::vector<std::string> subjects;
  /// Of a violation: the command that records it in the baseline, if that accepts it.
  std::optional<std::string> accept_command;
  /// Of a violation: the entry for the config's `allow` list that excuses it.
  std::optional<std::string> allow_entry;
  /// The launch would end before main(), or in what main() must load, on some OS version or
  /// processor that the build supports.
  bool fatal = false;
  /// Where, if not everywhere: "iOS 15.0 to 17", "x86_64".
  std::optional<std::string> only_on;
  /// The one of `Coverage::scopes` that it takes to find this, beyond the rule.
  std::optional<std::string> scope;
  /// The image to change, for a finding that is about one.
  std::optional<std::string> image;
};

enum class Affects { order, names, behaviour };

/// Something that could not be read.
struct Gap {
  std::string code;
  Affects affects = Affects::order;
  std::optional<std::string> image;
  std::string message;
};

/// A cause of crashes that a launch's findings say nothing of.
struct Unchecked {
  std::string code;
  std::string message;
};

/// What the profiles of a launch hold besides the times of its events and images.
struct ProfileSummary {
  /// Time before main() that belongs to no event or image of the input.
  std::uint64_t unattributed_ns = 0;
  std::vector<std::string> notes;
};

/// One process, or one library taken alone.
struct Launch {
  std::string name;
  std::optional<std::string> arch;
  std::optional<std::string> platform;
  std::string type;  ///< executable, library, static or unknown.
  bool ordered = true;
  bool complete = true;       ///< False if a gap affects the order.
  std::vector<Image> images;  ///< In the order of their turns.
  std::vector<Event> events;
  std::vector<NotRun> not_run;
  std::vector<Unread> unread;
  std::vector<Finding> findings;
  std::vector<Gap> gaps;
  std::optional<ProfileSummary> profile;
  /// The xcframework that it is one library of. The first launch of each is the device's.
  std::optional<std::string> slice_of;
  /// One of a Mac app's helpers, or a part of one.
  bool helper = false;
  std::optional<std::vector<Unchecked>> unchecked;
  /// In run order. None without `Options::after_main`, and for all but an executable.
  std::optional<std::vector<Step>> after_main;
  std::vector<Delegate> delegates;
  /// The oldest version that it must run on: "15.0". For Mac Catalyst, that of macOS.
  std::optional<std::string> minimum_os;
};

/// What an analysis looked for. Against a baseline, a finding outside its coverage is no change.
struct Coverage {
  std::vector<std::string> rules;
  std::vector<std::string> tags;
  std::vector<std::string> scopes;  ///< See docs/output.md.
};

struct Report {
  std::vector<Launch> launches;
  std::vector<std::string> notes;
  /// None stands for all that this release looks for.
  std::optional<Coverage> coverage;
};

}  // namespace premain
