#include "model/names.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <utility>

#include "core/text.hpp"
#include "swift_names/demangle.hpp"

namespace premain {
namespace {

// Each back-reference in a mangled name can multiply the length of the result, so a short name can
// take for ever to expand. Names with more than real constructors have are left mangled.
bool expands_safely(std::string_view mangled) {
  constexpr std::size_t most_references = 24;
  constexpr std::size_t longest = 1024;
  std::size_t references = 0;
  for (std::size_t i = 0; i < mangled.size() && i < longest; ++i) {
    if (mangled[i] != 'S' && mangled[i] != 'T') continue;
    const std::size_t end =
        mangled.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", i + 1);
    if (end != std::string_view::npos && mangled[end] == '_') ++references;
  }
  return mangled.size() <= longest && references <= most_references;
}

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// A Swift identifier: its length, then its letters.
std::optional<std::string_view> take_identifier(std::string_view& text) {
  std::size_t length = 0;
  const char* digits_end = std::from_chars(text.data(), text.data() + text.size(), length).ptr;
  const auto digits = static_cast<std::size_t>(digits_end - text.data());
  if (length == 0 || text.front() == '0' || length > text.size() - digits) return std::nullopt;
  const std::string_view identifier = text.substr(digits, length);
  text.remove_prefix(digits + length);
  return identifier;
}

// `_Tt`, a letter for each level of nesting, the module, then the name of each level. A private
// name is preceded by `P` and a hash of its file.
std::optional<std::string> swift_runtime_name(std::string_view text) {
  if (!consume(text, "_TtC")) return std::nullopt;
  std::size_t levels = 1;
  while (consume(text, "C") || consume(text, "V") || consume(text, "O")) ++levels;
  const auto module = consume(text, "s") ? "Swift" : take_identifier(text);
  if (!module) return std::nullopt;
  std::string name(*module);
  for (; levels > 0; --levels) {
    if (consume(text, "P") && !take_identifier(text)) return std::nullopt;
    const auto level = take_identifier(text);
    if (!level) return std::nullopt;
    name.append(".").append(*level);
  }
  return text.empty() ? std::optional(name) : std::nullopt;
}

// The symbol of a Swift class's metadata: `_$s3App4CartCN`.
std::optional<std::string> swift_metadata_name(std::string_view text) {
  if (!consume(text, "_$s")) return std::nullopt;
  std::string name;
  while (const auto level = take_identifier(text)) {
    name.append(name.empty() ? "" : ".").append(*level);
    if (text == "CN") return name;
    if (text.find_first_of("CVO") == 0) text.remove_prefix(1);
  }
  return std::nullopt;
}

// Of the hash or number that `text` begins with, with its prefix; 0 if there is none.
std::size_t varying_length(std::string_view text, bool is_rust_v0) {
  constexpr std::string_view base_62 =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  const auto run_after = [&](std::string_view prefix, std::size_t base) {
    if (!text.starts_with(prefix)) return std::size_t{0};
    return std::min(text.find_first_not_of(base_62.substr(0, base), prefix.size()), text.size());
  };
  constexpr std::size_t rust_hash = 19;
  if (run_after("::h", 16) == rust_hash || run_after("17h", 16) == rust_hash) return rust_hash;
  if (const std::size_t end = run_after("$_", 10); end > 2) return end;
  if (!is_rust_v0) return 0;
  // A crate's hash, or a back-reference, which is an offset and so moves with a hash's length.
  const std::size_t reference = run_after("B", 62);
  const std::size_t end = reference > 0 && reference <= 3 ? reference : run_after("Cs", 62);
  return end > 0 && text.substr(end).starts_with('_') ? end + 1 : 0;
}

}  // namespace

std::string function_name(std::string_view symbol) {
  consume(symbol, "_");
  std::string name(symbol);
  if (!name.starts_with("_Z") || !expands_safely(name)) return name;
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return demangled ? demangled.get() : name;
}

std::string readable_name(std::string_view symbol) {
  std::optional<std::string> swift = swift_names::demangle(symbol);
  return swift ? std::move(*swift) : function_name(symbol);
}

// GCC writes `> >`, `{lambda(int)#2}`, `{unnamed type#1}` and `decltype(nullptr)` where LLVM writes
// `>>`, `'lambda0'(int)`, `'unnamed'` and `std::nullptr_t`.
std::string portable_spelling(std::string_view name) {
  const std::string text = replace_all(replace_all(name, "decltype(nullptr)", "std::nullptr_t"),
                                       "{unnamed type", "{unnamed");
  std::string spelling;
  for (const char letter : text) {
    const bool numbered =
        spelling.ends_with('#') || spelling.ends_with("lambda") || spelling.ends_with("unnamed");
    if (numbered && std::isdigit(static_cast<unsigned char>(letter)) != 0) continue;
    if (spelling.ends_with('#')) spelling.pop_back();
    if (std::string_view(" '{}").find(letter) == std::string_view::npos) spelling += letter;
  }
  return spelling;
}

std::string_view without_counters(std::string_view symbol) {
  symbol = symbol.substr(0, std::min(symbol.find(".llvm."), symbol.find(".__uniq.")));
  for (;;) {
    const std::size_t last = symbol.find_last_not_of("0123456789");
    if (last == std::string_view::npos || last + 1 == symbol.size() || symbol[last] != '.') {
      return symbol;
    }
    symbol = symbol.substr(0, last);
  }
}

std::string without_hashes(std::string_view name) {
  const bool is_rust_v0 = name.starts_with("_RN") || name.find(":_RN") != std::string_view::npos;
  std::string kept;
  while (!name.empty()) {
    const std::size_t length = varying_length(name, is_rust_v0);
    if (length == 0 || name.front() == '$') kept += name.substr(0, length == 0 ? 1 : 2);
    name.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return kept;
}

std::string class_name(std::string_view runtime_name) {
  if (auto name = swift_runtime_name(runtime_name)) return *name;
  return swift_metadata_name(runtime_name).value_or(std::string(runtime_name));
}

std::optional<std::string> swift_runtime_name_of(std::string_view name) {
  const std::size_t dot = name.find('.');
  if (dot == std::string_view::npos) return std::nullopt;
  return fmt::format("_TtC{}{}{}{}", dot, name.substr(0, dot), name.size() - dot - 1,
                     name.substr(dot + 1));
}

std::string_view class_of_symbol(std::string_view symbol) {
  consume(symbol, "_OBJC_CLASS_$_");
  return symbol;
}

std::optional<std::string> class_name(const Program& program, const ClassRef& ref) {
  const std::string_view name = ref.defined() ? program[ref.id].name : class_of_symbol(ref.symbol);
  if (name.empty()) return std::nullopt;
  return class_name(name);
}

std::string method_name(bool class_method, std::string_view cls,
                        std::optional<std::string_view> category, std::string_view selector) {
  const char sign = class_method ? '+' : '-';
  if (category) return fmt::format("{}[{}({}) {}]", sign, cls, *category, selector);
  return fmt::format("{}[{} {}]", sign, cls, selector);
}

}  // namespace premain
