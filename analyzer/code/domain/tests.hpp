#pragma once

// The questions that a branch can ask of an unknown value. A value carries the handle of one only
// so that a condition can be put into words, and called likely or not: no branch is decided by it.

#include <cstdint>
#include <string_view>
#include <vector>

#include "code/decode/instruction.hpp"
#include "code/domain/texts.hpp"

namespace premain::code {

/// How a test goes on an ordinary launch: system calls succeed, the system's classes exist, and no
/// debug variable, flag file or error is there. For a result, the test is that it is not zero.
enum class Usually : std::uint8_t {
  either,
  holds,
  fails,
  is_minus_one,  ///< Of a result.
};

constexpr Usually opposite(Usually usually) {
  return std::array{Usually::either, Usually::fails, Usually::holds, Usually::fails}.at(
      static_cast<std::size_t>(usually));
}

/// What a user can set without changing the code. Without a key, it is the whole store.
struct Setting {
  enum class Store : std::uint8_t { none, info_plist, defaults, environment };
  /// When a value that comes from it is not zero.
  enum class Means : std::uint8_t { something_else, is_present, is_true };
  Store store = Store::none;
  Means means = Means::something_else;
  Handle key = 0;

  bool operator==(const Setting&) const = default;
};

/// Something that only a real launch can answer.
struct Test {
  enum class Subject : std::uint8_t {
    function,  ///< The result of the C function `text`.
    message,
    method,  ///< That the method `text` exists.
    global,
    sentence,  ///< `text` is the whole test.
  };
  Subject subject = Subject::sentence;
  Handle text = 0;
  /// `other` for the subject itself, before it is compared with anything.
  Condition relation = Condition::other;
  /// It is compared with something unknown, or after arithmetic.
  bool roughly = false;
  bool is_pointer = false;
  std::int64_t constant = 0;
  Usually usually = Usually::either;
  Setting setting;

  bool operator==(const Test&) const = default;
  struct Hash {
    std::uint64_t operator()(const Test& test) const {
      return mix(mix(test.text + test.setting.key, static_cast<std::uint64_t>(test.relation) << 32),
                 static_cast<std::uint64_t>(test.constant));
    }
  };
};

class Tests : public Interner<Test> {
 public:
  explicit Tests(Texts& texts) : texts_(texts) {}

  Handle about(Test::Subject subject, std::string_view name) {
    return add({subject, texts_.add(name)});
  }
  Handle sentence(std::string_view words, Usually usually = Usually::either) {
    return add({.text = texts_.add(words), .relation = Condition::not_equal, .usually = usually});
  }
  /// The same test, with another usual outcome. For 0, one that has no words.
  Handle going(Handle test, Usually usually);
  /// For a value that is usually `number`, and that of `test` only if `chooser` goes the other way.
  Handle with_default(Handle test, std::uint64_t number, Handle chooser);
  Usually usual(Handle test) const { return test == 0 ? Usually::either : (*this)[test].usually; }
  /// 0 for 0.
  Handle opposite_of(Handle test);

 private:
  Texts& texts_;
  std::vector<Handle> opposites_;
};

}  // namespace premain::code
