#pragma once

// What an analysis looks for. A saved report and a baseline each say so, and the gate and `diff`
// ask them. So nothing outside stored/ needs to know which release wrote a file.

#include <cstdint>

#include "model/effect_tags.hpp"
#include "model/rules.hpp"
#include "premain/report.hpp"

namespace premain {

/// A part of the input, or of the answer, that is neither a rule nor a tag.
enum class Scope : std::uint8_t {
  mac_helpers,
  opened_libraries,
  certainty,
  system_symbols,
  flat_lookups,
  unlinked_libraries,
  sibling_sdks,
  info_plist,
  waits,
  summaries,
  opened_by_main,
  likelihood,
};

struct ScopeRow {
  Scope id;
  std::string_view name;
  Needs needs;
};

inline constexpr auto scope_table = std::to_array<ScopeRow>({
    {Scope::mac_helpers, "mac-helpers", Needs::metadata},
    {Scope::opened_libraries, "opened-libraries", Needs::code},
    {Scope::certainty, "certainty", Needs::code},
    {Scope::system_symbols, "system-symbols", Needs::metadata},
    {Scope::flat_lookups, "flat-lookups", Needs::metadata},
    {Scope::unlinked_libraries, "unlinked-libraries", Needs::metadata},
    {Scope::sibling_sdks, "sibling-sdks", Needs::metadata},
    {Scope::info_plist, "info-plist", Needs::metadata},
    {Scope::waits, "waits", Needs::code},
    {Scope::summaries, "summaries", Needs::code},
    {Scope::opened_by_main, "opened-by-main", Needs::code},
    {Scope::likelihood, "likelihood", Needs::code},
});
static_assert(is_in_enum_order(scope_table));

constexpr std::string_view name_of(Scope scope) {
  return scope_table.at(static_cast<std::size_t>(scope)).name;
}

/// All that this release looks for.
Coverage full_coverage();
/// Less what is found in machine code.
Coverage without_code(Coverage coverage);

bool covers(const Coverage& coverage, Rule rule);
bool covers(const Coverage& coverage, Tag tag);
bool covers(const Coverage& coverage, Scope scope);
/// Its rule, and its scope if it has one.
bool covers(const Coverage& coverage, const Finding& finding);
bool covers(const Coverage& coverage, const Coverage& other);
inline bool covers_code(const Coverage& coverage) { return !coverage.tags.empty(); }

}  // namespace premain
