#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>

#include "core/text.hpp"
#include "hazards/hazards.hpp"
#include "hazards/load_words.hpp"
#include "model/coverage.hpp"
#include "model/names.hpp"

namespace premain::hazards {
namespace {

using dyld::UnboundImport;
using Cause = UnboundImport::Cause;

std::string readable(std::string_view symbol) {
  if (const std::string_view cls = class_of_symbol(symbol); cls != symbol)
    return fmt::format("the class {} ({})", class_name(cls), symbol);
  return fmt::format("{} ({})", readable_name(symbol), symbol);
}

// The end of "A imports b", and the fix.
std::pair<std::string, std::string> cause_and_fix(const dyld::Process& process,
                                                  const UnboundImport& import) {
  const std::vector<Link>& links = process.program.images[import.image].links;
  const auto index = static_cast<std::size_t>(import.library) - 1;
  const std::string library = index < links.size()
                                  ? process.binary(import.image).commands.libraries[index].name
                                  : "the system";
  switch (import.cause) {
    case Cause::hidden_class:
      return {fmt::format(" by a flat lookup. {} has the class, but does not export it",
                          process.name(import.holder)),
              fmt::format("Keep {} from stripping its exports: set its Strip Style to Non-Global "
                          "Symbols, or list the class with -exported_symbol.",
                          process.name(import.holder))};
    case Cause::nowhere:
      return {", which no image of the launch exports",
              "Link the library that has the definition."};
    case Cause::not_in_the_app:
      return {" by a flat lookup, which no image of the app answers",
              "Link the library that has the definition, or export it from the executable."};
    case Cause::system_lacks:
      return {fmt::format(" from {}. That {}", leaf_name(library),
                          describe_absence(process, import.absence)),
              import.absence.cause == dyld::Absence::Cause::too_new
                  ? fmt::format("Build all that is linked into {} for the app's deployment target, "
                                "with Xcode's own headers; or raise that target to {}.",
                                process.name(import.image), macho::spelled(import.absence.change))
                  : "Use it only under an availability check, which imports it weakly."};
    case Cause::not_exported: break;
  }
  if (index < links.size() && !links[index].image) {
    return {fmt::format(" from {}, which is linked weakly and is absent", library),
            "Embed the library, or declare what is used of it weak_import."};
  }
  ImageId supplier =
      import.library == macho::library_executable ? process.program.main : import.image;
  if (index < links.size()) supplier = *links[index].image;
  return {fmt::format(" from {}, which has no such export", process.name(supplier)),
          std::string(row_of(Rule::missing_symbol).fix)};
}

// All of `imports` are alike but for their names. `caller` is an event that calls a lazy one.
Finding describe_alike(const dyld::Process& process,
                       const std::vector<const UnboundImport*>& imports,
                       const std::string& caller = "") {
  const UnboundImport& first = *imports.front();
  const bool of_the_system = first.cause == Cause::system_lacks;
  const bool flat = first.cause != Cause::not_exported && !of_the_system;
  const std::optional<std::string> where =
      of_the_system ? only_on(process, first.absence) : std::nullopt;
  Finding finding = in_image(process.name(first.image), make_finding(Rule::missing_symbol));
  std::vector<std::string> names;
  for (const UnboundImport* import : imports) {
    finding.subjects.push_back(function_name(import->name));
    names.push_back(readable(import->name));
  }
  std::string result =
      fmt::format("dyld would {} with \"{}\"{}.", give_up_on(process, first.image),
                  flat ? "symbol not found in flat namespace" : "Symbol not found",
                  process.program.images[first.image].loaded_late ? "" : ", before any event runs");
  if (!caller.empty()) {
    result = fmt::format(
        "{} always calls it, so dyld would abort the launch with \"missing symbol called\".",
        caller);
  } else if (first.lazy) {
    result =
        "The bind is lazy, so dyld aborts the app only at the first call, with \"missing symbol "
        "called\".";
  }
  if (first.cause == Cause::not_in_the_app) result.insert(0, "Unless the system has it: ");
  if (where) result.insert(0, fmt::format("On {}: ", *where));
  const auto [cause, fix] = cause_and_fix(process, first);
  finding.message = fmt::format("{} imports {}{}. {} {}", process.name(first.image),
                                listed(names, 4), cause, result, fix);
  if (of_the_system || flat)
    finding.scope = name_of(flat ? Scope::flat_lookups : Scope::system_symbols);
  const bool fatal = (!first.lazy || !caller.empty()) && first.cause != Cause::not_in_the_app &&
                     (!of_the_system || is_fatal(process, first.absence));
  return (fatal ? as_fatal : as_warning)(std::move(finding), where);
}

// The reader takes every check of the OS's version to pass, so a call behind one looks certain.
bool checks_the_version(const code::Behaviour& behaviour) {
  return std::ranges::any_of(behaviour.calls, [](const code::FoundCall& call) {
    return std::ranges::any_of(
        call.system_calls, [](const std::string& name) { return matches_any("*ersion*", name); });
  });
}

}  // namespace

std::vector<Finding> describe_unbound(const dyld::Process& process,
                                      const std::vector<UnboundImport>& imports) {
  std::map<std::tuple<ImageId, std::int32_t, bool, Cause, ImageId, macho::OsVersion>,
           std::vector<const UnboundImport*>>
      groups;
  for (const UnboundImport& import : imports)
    groups[{import.image, import.library, import.lazy, import.cause, import.holder,
            import.absence.change}]
        .push_back(&import);
  std::vector<Finding> findings;
  findings.reserve(groups.size());
  for (const auto& [key, alike] : groups) findings.push_back(describe_alike(process, alike));
  return findings;
}

void find_missing_symbols(const Scene& scene, Findings& out) {
  const dyld::Process& process = scene.process;
  std::vector<UnboundImport> others;
  for (const UnboundImport& import : process.unbound) {
    const std::optional<std::size_t> caller =
        import.lazy ? scene.surely_binds(import.name.substr(import.name.starts_with('_') ? 1 : 0))
                    : std::nullopt;
    if (caller && (import.cause != Cause::system_lacks ||
                   !checks_the_version(scene.evidence.behaviours[*caller]))) {
      if (scene.opened != nullptr) continue;
      const Event& event = scene.launch.events[*caller];
      out.push_back(describe_alike(process, {&import}, mention(event)));
      out.back().events.push_back(refer_to(event));
    } else if (scene.loads(import.image)) {
      others.push_back(import);
    }
  }
  std::ranges::move(describe_unbound(process, others), std::back_inserter(out));
}

}  // namespace premain::hazards
