#include "pipeline/launches.hpp"

#include <fmt/format.h>

#include "input/identify.hpp"
#include "input/loader.hpp"
#include "input/target.hpp"
#include "pipeline/launch.hpp"

namespace premain::pipeline {
namespace {

std::vector<input::Node> nodes(const std::vector<std::filesystem::path>& paths) {
  std::vector<input::Node> found;
  found.reserve(paths.size());
  for (const std::filesystem::path& path : paths) found.push_back(input::Node::on_disk(path));
  return found;
}

Prediction analyze_target(const input::Target& target, const Options& options,
                          const input::LoadRequest& request) {
  const input::Node& file = *target.binary;
  const auto blob = file.open();
  if (input::identify(blob->bytes()) != input::Content::mach_o) {
    throw Error(input::describe_foreign(blob->bytes()));
  }
  const auto slices = macho::read_slices(blob->bytes());
  const auto slice = macho::choose_slice(slices, options.arch);
  if (!slice) {
    throw Error(fmt::format("has no {} slice; it has {}", options.arch.value_or(""),
                            macho::arch_names(slices)));
  }
  input::LoadedImage main{file, file.path_from(target.base).value_or(file.name()),
                          std::make_unique<macho::Image>(blob, *slice)};
  Prediction prediction{.process = load_process(target, std::move(main), request)};
  prediction.order = predict::event_order(prediction.process.program);
  prediction.launch = describe_launch(target, prediction.process, prediction.order);
  return prediction;
}

}  // namespace

std::vector<std::string> for_each_launch(const std::filesystem::path& input, const Options& options,
                                         const VisitLaunch& visit) {
  const input::Node start = input::Node::on_disk(input);
  const input::LoadRequest request{nodes(options.roots), nodes(options.inserted)};
  try {
    const input::Targets targets = input::find_targets(start);

    for (const input::Target& target : targets.list) {
      if (options.launch && options.launch != target.name)
        throw Error(fmt::format("has no launch '{}'; it has {}", *options.launch, target.name));
      Prediction prediction = analyze_target(target, options, request);
      if (!visit(prediction)) break;
    }
    return targets.notes;
  } catch (const Error& problem) {
    throw Error(fmt::format("{} {}", input.string(), problem.what()));
  }
}

}  // namespace premain::pipeline
