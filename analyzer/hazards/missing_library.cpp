#include <fmt/format.h>

#include <map>
#include <tuple>
#include "core/text.hpp"
#include "dyld/system_libraries.hpp"
#include "hazards/hazards.hpp"
#include "hazards/load_words.hpp"
#include "macho/code_signature.hpp"

namespace premain::hazards {
namespace {

constexpr std::string_view not_loaded = "dyld would abort the launch with \"Library not loaded\"";
constexpr std::string_view drop_the_test_library =
    "It is there only while tests run. Take the test-only dependency out of the app's target, and "
    "link it from the test target.";

bool is_for_tests(std::string_view name) {
  return matches_any(
      "XCTest* XCUIAutomation libXCTest* libswiftXCTest.dylib Testing _Testing_* StoreKitTest",
      leaf_name(name));
}

std::string fix_for(const dyld::Process& process, const dyld::MissingLibrary& library) {
  const std::string& main = process.name(process.program.main);
  const std::optional<dyld::MisplacedLibrary>& embedded = library.misplaced;
  const auto add_rpath = [&](std::string_view rpath) {
    return fmt::format("Add {} to the Runpath Search Paths (LD_RUNPATH_SEARCH_PATHS) of {}", rpath,
                       main);
  };
  if (embedded && embedded->not_installed)
    return fmt::format("{} is installed without that app, so embed the library in it too.", main);
  if (is_for_tests(library.name)) return std::string(drop_the_test_library);
  if (library.name.starts_with("@rpath/") &&
      dyld::system_supplies(fmt::format("/usr/lib/swift/{}", leaf_name(library.name)))) {
    const bool off_path = embedded && !embedded->rpath.empty();
    return fmt::format(
        "The OS has it. {}.",
        add_rpath(off_path ? "/usr/lib/swift and then " + embedded->rpath : "/usr/lib/swift"));
  }
  if (embedded && !embedded->rpath.empty()) return add_rpath(embedded->rpath) + ".";
  if (embedded)
    return "Give the library an install name that begins with @rpath and matches its place, and "
           "link again.";
  if (library.why.find(" slice, only ") != std::string::npos) {
    return fmt::format("Build the library for {0} too, or stop shipping {1} for {0}.",
                       process.binary(process.program.main).arch, main);
  }
  if (!library.why.empty()) return "";
  if (!process.app) return "Embed the library, or pass the folder that holds it as --root.";
  return library.name.starts_with('@') ? "Embed the library."
                                       : "Embed the library, give it an install name that begins "
                                         "with @rpath, and link again.";
}

Finding describe_missing(const dyld::Process& process, const dyld::MissingLibrary& library) {
  std::string cause = "which is nowhere on its search path";
  if (const auto& embedded = library.misplaced) {
    cause = fmt::format(fmt::runtime(embedded->not_installed
                                         ? "which only the app around it has, at {}"
                                         : "which is in the app at {}, but no rpath leads to it"),
                        embedded->path);
  } else if (!library.why.empty()) {
    cause = "but " + library.why;
  }
  const std::string message =
      fmt::format("{} needs {}, {}. {}. {}", process.name(library.needed_by), library.name, cause,
                  not_loaded, fix_for(process, library));
  return as_fatal(
      in_image(process.name(library.needed_by),
               make_finding(Rule::missing_library, std::string(trim(message)), {library.name})));
}

// Such a library was loaded all the same, so that the order is whole.
void add_misnamed(const dyld::Process& process, ImageId image, std::set<std::string>& seen,
                  Findings& out) {
  const std::vector<macho::Library>& libraries = process.binary(image).commands.libraries;
  for (std::size_t i = 0; i < libraries.size(); ++i) {
    const dyld::Dependency& dependency = process.images[image].dependencies.at(i);
    const std::string& name = libraries[i].name;
    if ((!dependency.other_case && !dependency.by_working_folder) || libraries[i].kind.weak ||
        !seen.insert(name).second)
      continue;
    const std::string start = fmt::format("{} needs {}", process.name(image), name);
    const std::string& path =
        process.images[process.program.images[image].links[i].image.value()].path;
    Finding finding =
        in_image(process.name(image), make_finding(Rule::missing_library, {}, {name}));
    if (dependency.other_case) {
      finding.message = fmt::format(
          "{}, but the file is {}, in another letter case. Unlike a Mac, this OS minds that, so "
          "{}. Rename the file or the install name.",
          start, path, not_loaded);
      out.push_back(as_fatal(std::move(finding)));
      continue;
    }
    const bool hardened = macho::read_signature(process.binary(process.program.main)).hardened;
    finding.message = fmt::format(
        "{}, a path from the working folder. {}, so {}{}. Give the library an install name that "
        "begins with @rpath, and link again.",
        start,
        hardened ? "The hardened runtime allows none"
                 : "That is not the executable's own folder unless it is started there",
        not_loaded, hardened || process.app ? "" : " from any other");
    out.push_back(hardened || process.app ? as_fatal(std::move(finding))
                                          : as_warning(std::move(finding)));
  }
}

std::string fix_for(const dyld::Process& process, const dyld::AbsentSystemLibrary& library) {
  using enum dyld::Absence::Cause;
  const std::string_view leaf = leaf_name(library.name);
  const bool by_rpath = library.name.starts_with('@');
  if (is_for_tests(library.name)) return std::string(drop_the_test_library);
  if (library.absence.cause == never_there)
    return by_rpath ? "Embed the library, or stop linking it."
                    : "Stop linking it for this platform.";
  const std::string weakly =
      has_extension(leaf, ".dylib")
          ? fmt::format("-weak-l{}",
                        without_extension(leaf).substr(leaf.starts_with("lib") ? 3 : 0))
          : fmt::format("-weak_framework {}", leaf);
  const std::string link = fmt::format(
      "Link it weakly, with {} in the Other Linker Flags of {}, and use it only where it is "
      "available",
      weakly, process.name(library.image));
  if (library.absence.cause != too_new) return link + ".";
  return fmt::format("{}; or raise the deployment target to {}.",
                     by_rpath ? "Embed the copy that the Swift toolchain has for older systems, as "
                                "swift-stdlib-tool does"
                              : link,
                     macho::spelled(library.absence.change));
}

}  // namespace

void find_missing_libraries(const Scene& scene, Findings& out) {
  const dyld::Process& process = scene.process;
  for (const dyld::MissingLibrary& library : process.missing)
    out.push_back(describe_missing(process, library));
  std::set<std::string> seen;
  for (ImageId image = 0; process.program.linked && image < process.images.size(); ++image) {
    if (!process.program.images[image].loaded_late) add_misnamed(process, image, seen, out);
  }
}

void find_absent_system_libraries(const Scene& scene, Findings& out) {
  const dyld::Process& process = scene.process;
  // Swift's libraries come and go together, and have one fix.
  std::map<std::tuple<ImageId, std::string, macho::OsVersion>,
           std::vector<const dyld::AbsentSystemLibrary*>>
      groups;
  for (const dyld::AbsentSystemLibrary& library : process.absent_from_the_system) {
    if (!scene.loads(library.image)) continue;
    const bool shared = library.name.starts_with("@rpath/libswift") &&
                        library.absence.cause == dyld::Absence::Cause::too_new;
    groups[{library.image, shared ? "" : library.name, library.absence.change}].push_back(&library);
  }
  for (const auto& [key, alike] : groups) {
    const dyld::AbsentSystemLibrary& library = *alike.front();
    const std::optional<std::string> where = only_on(process, library.absence);
    Finding finding = in_image(process.name(library.image), make_finding(Rule::missing_library));
    for (const dyld::AbsentSystemLibrary* each : alike) finding.subjects.push_back(each->name);
    // Apple has an installer that gives an older macOS the first Swift libraries, for tools like
    // it.
    const bool installable = std::get<1>(key).empty() && !scene.target.bundle && !process.app &&
                             library.absence.change == macho::OsVersion{10, 14, 4};
    finding.message = fmt::format(
        "{} needs {}, which {}. {}dyld would {} with \"Library not loaded\"{}. {}",
        process.name(library.image), listed(finding.subjects, 3),
        describe_absence(process, library.absence), where ? fmt::format("On {}, ", *where) : "",
        give_up_on(process, library.image),
        installable ? ", unless Apple's Swift 5 Runtime Support for Command Line Tools is installed"
                    : "",
        fix_for(process, library));
    out.push_back((is_fatal(process, library.absence) && !installable ? as_fatal : as_warning)(
        std::move(finding), where));
  }
}

}  // namespace premain::hazards
