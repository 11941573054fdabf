#pragma once

// Names as the toolchain stores them, turned into names as people write them.

#include <optional>
#include <string>
#include <string_view>

#include "model/facts.hpp"

namespace premain {

/// A symbol without the linker's underscore, and demangled if it is C++. Keys are made of it.
std::string function_name(std::string_view symbol);

/// The same, and demangled if it is Swift. For showing only: overloads can share a name.
std::string readable_name(std::string_view symbol);

/// A demangled name in a form that the demanglers of GCC and LLVM agree on, for comparing only.
std::string portable_spelling(std::string_view name);

/// Compilers tell static functions apart with suffixes that change from build to build:
/// `__cxx_global_var_init.12`, `setUp.llvm.8712`, `_ZL5setUpv.__uniq.3301`.
std::string_view without_counters(std::string_view symbol);

/// A name or a key without the hashes and numbers that stand within it: Rust's
/// `::h0123456789abcdef` and its crates' hashes, and the number of clang's unnamed type `$_7`.
std::string without_hashes(std::string_view name);

/// `_TtC3App4Cart` becomes `App.Cart`. Other names stay as they are.
std::string class_name(std::string_view runtime_name);

/// The reverse, for a class at the top level of its module.
std::optional<std::string> swift_runtime_name_of(std::string_view name);

/// The runtime name in `_OBJC_CLASS_$_Name`; any other symbol as it is.
std::string_view class_of_symbol(std::string_view symbol);

/// The readable name of the class that `ref` points to, if it is known.
std::optional<std::string> class_name(const Program& program, const ClassRef& ref);

/// `+[Class(Category) selector]`.
std::string method_name(bool class_method, std::string_view cls,
                        std::optional<std::string_view> category, std::string_view selector);

}  // namespace premain
