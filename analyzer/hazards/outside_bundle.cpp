// The app launches on the machine that built it, where Homebrew or DerivedData has the library.

#include <fmt/format.h>

#include "hazards/hazards.hpp"
#include "hazards/load_words.hpp"

namespace premain::hazards {
namespace {

Finding describe_outside(const dyld::Process& process, ImageId image, const std::string& name) {
  const bool simulator =
      macho::is_simulator(process.binary(process.program.main).commands.platforms);
  const bool installed = dyld::may_be_installed(process, name);
  std::string_view where = "Wherever else the app is installed";
  if (installed) where = "Unless an installer has put it there";
  if (simulator) where = "In a simulator on another Mac";
  Finding finding = make_finding(
      Rule::outside_bundle,
      fmt::format("{} needs {}, which lies outside {}, and so is not installed with it. {}, dyld "
                  "would {} with \"Library not loaded\". Embed the library in {}{}.",
                  process.name(image), name, process.app->name(), where, give_up_on(process, image),
                  process.app->name(),
                  name.starts_with('@')
                      ? ""
                      : ", give it an install name that begins with @rpath, and link again"),
      {name});
  finding.image = process.name(image);
  return simulator || installed ? as_warning(std::move(finding)) : as_fatal(std::move(finding));
}

}  // namespace

void find_outside_libraries(const Scene& scene, Findings& out) {
  const dyld::Process& process = scene.process;
  std::set<std::string> seen;
  for (ImageId image = 0; process.app && image < process.images.size(); ++image) {
    const dyld::LoadedImage& importer = process.images[image];
    if (importer.outside_the_app || importer.from_root || image < process.program.main ||
        !scene.loads(image))
      continue;
    const std::vector<Link>& links = process.program.images[image].links;
    for (std::size_t i = 0; i < links.size(); ++i) {
      const std::string& name = importer.binary->commands.libraries[i].name;
      const bool outside = links[i].image ? process.images[*links[i].image].outside_the_app
                                          : importer.dependencies[i].system_path.empty() &&
                                                dyld::may_be_installed(process, name);
      if (outside && !links[i].kind.weak && seen.insert(name).second)
        out.push_back(describe_outside(process, image, name));
    }
  }
}

}  // namespace premain::hazards
