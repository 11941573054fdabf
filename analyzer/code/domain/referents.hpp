#pragma once

#include "code/domain/value.hpp"

namespace premain::code {

/// All that the domain asks about the things that values point to. These answers are for a program
/// of which nothing is known; `LoadedProgram` gives real ones.
class Referents {
 public:
  virtual ~Referents() = default;

  virtual bool is_code(const Value& /*pointer*/) { return false; }
  /// Whether a pointer is to a function or an object, which no loop steps through.
  virtual bool is_indivisible(const Value& /*pointer*/) { return false; }
  /// Whether a value of the kind `method` is sure not to be nil.
  virtual bool exists(const Value& /*method*/) { return false; }
  /// Its name, as a text; 0 if it is not known.
  virtual Handle name_of(const Value& /*method*/) { return 0; }
  /// An address that is a class's, as that class. Other values stay as they are.
  virtual Value identify(const Value& value) { return value; }
  /// The reverse.
  virtual Value address_of(const Value& /*cls*/) { return Value::unknown(); }
  /// The `swift_string` that setting the top bit of a pointer makes; otherwise undefined.
  virtual Value swift_literal(const Value& /*pointer*/) { return {}; }
};

}  // namespace premain::code
