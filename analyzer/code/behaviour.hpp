#pragma once

// What an event does, with its functions not yet named.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "code/ending.hpp"
#include "model/effect_tags.hpp"
#include "model/loss_kinds.hpp"
#include "predict/method_lookup.hpp"
#include "premain/report.hpp"

namespace premain::code {

/// Stands for the main bundle's folder in a path that code puts together.
constexpr std::string_view app_folder = "/@app";

/// A function on a call path. Unless it is a method, it has yet to be named.
struct Frame {
  Location location;
  std::string method;
};
using Path = std::vector<Frame>;

/// How an event comes to do something.
struct Route {
  Path path;
  bool certain = false;
  bool deferred = false;
  /// If it is not certain, a test that can avoid it.
  std::string condition;
  /// Behind a once, or a test of something other than a system call's result.
  bool guarded = false;
  /// It lies behind a guess, such as one of several objects that a receiver can be, or after a
  /// loss. A real launch may have no such path.
  bool guessed = false;
  /// An ordinary launch comes this way.
  bool likely = false;
};

struct FoundInitialize {
  predict::AnyClass receiver;
  predict::Implementation body;
  bool certain = false;
  Path path;
};

struct FoundEffect {
  Tag tag = Tag::file;
  std::string call;
  Route route;
  bool in_unread_code = false;
  Weight weight = Weight::light;
};

struct FoundSwizzle {
  std::string method;
  std::string selector;
  bool is_known = true;
  Route route;
  /// Equal for two events that reach one swizzle which happens only once.
  Location origin;
  /// The +initialize that it is in, if any.
  std::optional<Location> initializer;
  /// The subclass that the method was asked of, if it only inherits it.
  std::optional<predict::AnyClass> meant_for;
  /// The method that it was exchanged with.
  std::string partner;
  /// Of the two, this one holds the new code.
  bool is_hook = false;
};

struct FoundLoss {
  LossKind kind = LossKind::unknown_call;
  std::string about;
  Location place;
  Path path;
  bool likely = false;
};

struct FoundGlobal {
  Location place;
  /// The bytes that were constructed, as addresses and sizes.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> written;
  bool destroys_at_exit = false;
};

/// A function that an event reaches, by the first path that leads to it.
struct FoundCall {
  Frame frame;
  /// Into `Behaviour::calls`, whose first is the event itself and its own caller.
  std::uint32_t caller = 0;
  bool deferred = false;
  bool is_initialize = false;
  bool is_once = false;
  /// Those that it makes itself, among the event's first few dozen.
  std::vector<std::string> system_calls;
};

/// Eight bytes of a writable global that synchronous code touches.
struct FoundUse {
  Location word;
  /// A bit for each byte.
  std::uint8_t read_first = 0;
  std::uint8_t written = 0;
  /// The call that first touches it.
  std::uint32_t call = 0;
  bool conditional = false;
  /// Each test on the way there is of a call's result, and may well go that way.
  bool likely = false;
  bool guessed = false;
  /// The file gives it a value other than zero.
  bool has_initial_value = false;
};

/// Something about which a rule or the order asks. None is deferred, but for an opening.
struct FoundAct {
  enum class Kind : std::uint8_t {
    opening,          ///< Of the library or bundle at the path `subject`; empty if it is not known.
    handler,          ///< For the signal or exception `subject`.
    reentered_once,   ///< By the call `subject`.
    main_queue_wait,  ///< By the call `subject`.
    main_queue_work,  ///< The call `subject` waits for what only the main queue can do.
    relock,           ///< By the call `subject`, of a lock or a serial queue that is held already.
    unanswered,       ///< Nothing implements the method `subject`.
    unknown_addition,  ///< A method is added whose class or selector is not known.
    ending,            ///< Of a path, by the call or about the class `subject`.
    lazy_bind,         ///< Of the missing symbol or library `subject`.
    message_to_nil,    ///< After a library was taken to fail to open.
  };
  Kind kind = Kind::opening;
  std::string subject;
  Route route;
  /// For a once, how many frames of the path come before it was first entered.
  std::size_t cycle_start = 0;
  Ending ending = Ending::call;
};

struct Behaviour {
  std::vector<FoundInitialize> initializes;
  std::vector<FoundEffect> effects;
  std::vector<FoundSwizzle> swizzles;
  /// The +loads that it runs by [super load].
  std::vector<predict::Implementation> super_loads;
  std::vector<FoundLoss> losses;
  std::vector<FoundGlobal> globals;
  std::vector<FoundCall> calls;
  std::vector<FoundUse> uses;
  std::vector<FoundAct> acts;
  std::vector<std::string> strings;
  std::vector<OffSwitch> off_switches;
  /// False if every path ends before that. `acts` then holds how, with none certain.
  bool returns = true;
  Work work;
  /// Without `losses`, which have yet to be named.
  Reading reading;

  /// The frames between the event and one of `calls`, with that one.
  Path path_to(std::uint32_t call) const {
    Path path;
    for (; call != 0; call = calls[call].caller) path.insert(path.begin(), calls[call].frame);
    return path;
  }
};

}  // namespace premain::code
