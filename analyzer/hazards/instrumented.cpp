// Sections and imports give instrumentation away, and `strip` removes neither.

#include <fmt/format.h>

#include <array>
#include <map>

#include "core/text.hpp"
#include "hazards/hazards.hpp"
#include "macho/symbols.hpp"

namespace premain::hazards {
namespace {

struct Tool {
  std::string_view name;
  std::string_view setting;
  /// How a section that is not empty, or a strong import, begins.
  std::string_view section;
  std::string_view import;
};

constexpr auto tools = std::to_array<Tool>({
    {"code coverage", "CLANG_COVERAGE_MAPPING and ENABLE_CODE_COVERAGE", "__llvm_prf_", {}},
    {"gcov coverage", "GCC_INSTRUMENT_PROGRAM_FLOW_ARCS", {}, "_llvm_gcda_start_file"},
    {"sanitizer coverage", "-fsanitize-coverage", "__sancov_", {}},
    {"Address Sanitizer", "ENABLE_ADDRESS_SANITIZER", "__asan_globals", "___asan_init"},
    {"Thread Sanitizer", "ENABLE_THREAD_SANITIZER", {}, "___tsan_init"},
    {"Undefined Behavior Sanitizer", "ENABLE_UNDEFINED_BEHAVIOR_SANITIZER", {}, "___ubsan_handle_"},
});
constexpr std::size_t gcov = 1;
static_assert(tools[gcov].name == "gcov coverage");

std::vector<macho::Import> imports_of(const macho::Binary& image) {
  if (image.commands.type != macho::FileType::object) return image.pointers.imports();
  std::vector<macho::Import> imports;
  try {
    const macho::SymbolTable table(image.bytes, image.commands);
    for (std::uint64_t i = 0; i < table.size(); ++i) {
      if (table[i].is_external() && !table[i].is_defined())
        imports.push_back({table.name(table[i])});
    }
  } catch (const Malformed&) {
    return {};  // The member has a gap for it already.
  }
  return imports;
}

// gcov's runtime is linked statically and has no section, so only its messages remain. They are
// looked for only in an image that has a constructor, which gcov adds.
bool has_gcov_runtime(const macho::Binary& image) {
  const macho::Section* strings = image.commands.section("__TEXT", "__cstring");
  const auto bytes =
      strings != nullptr ? image.memory.read(strings->address, strings->size) : std::nullopt;
  return bytes && bytes->text().find("GCDA file") != std::string_view::npos;
}

void add_tools(const dyld::Process& process, ImageId id, std::set<std::size_t>& found) {
  const macho::Binary& image = process.binary(id);
  for (const macho::Section& section : image.commands.sections) {
    // The profile runtime brings a pool of nodes along even if nothing is counted.
    if (section.size == 0 || section.name == "__llvm_prf_vnds") continue;
    for (std::size_t i = 0; i < tools.size(); ++i) {
      if (!tools[i].section.empty() && section.name.starts_with(tools[i].section)) found.insert(i);
    }
  }
  for (const macho::Import& import : imports_of(image)) {
    if (import.weak || import.table == macho::BindTable::weak) continue;
    for (std::size_t i = 0; i < tools.size(); ++i) {
      if (!tools[i].import.empty() && import.name.starts_with(tools[i].import)) found.insert(i);
    }
  }
  if (!process.program.images[id].initializers.empty() && has_gcov_runtime(image))
    found.insert(gcov);
}

}  // namespace

void find_instrumented_images(const Scene& scene, Findings& out) {
  const dyld::Process& process = scene.process;
  // The members of an archive share its name.
  std::map<std::string, std::set<std::size_t>> by_image;
  for (ImageId image = 0; image < process.images.size(); ++image) {
    const std::string& name = process.name(image);
    if (!process.is_system(image) && !name.starts_with("libclang_rt."))
      add_tools(process, image, by_image[name]);
  }
  std::map<std::set<std::size_t>, std::vector<std::string>> alike;
  for (const auto& [image, found] : by_image) {
    if (!found.empty()) alike[found].push_back(image);
  }
  for (const auto& [found, images] : alike) {
    std::vector<std::string> names;
    std::vector<std::string> settings;
    for (const std::size_t tool : found) {
      names.emplace_back(tools.at(tool).name);
      settings.emplace_back(tools.at(tool).setting);
    }
    Finding finding =
        make_finding(Rule::instrumented,
                     fmt::format("{} {} {} built in. Such code is larger and slower, its runtime "
                                 "starts before main(), and App "
                                 "Store Connect may refuse the upload. {} See {}.",
                                 listed(images, 4), images.size() == 1 ? "has" : "have",
                                 listed(names), row_of(Rule::instrumented).fix, listed(settings)),
                     images);
    finding.image = images.front();
    if (macho::is_simulator(process.binary(process.program.main).commands.platforms))
      finding.severity = Severity::note;
    out.push_back(std::move(finding));
  }
}

}  // namespace premain::hazards
