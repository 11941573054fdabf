#include "pipeline/launch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "audit/launch_failures.hpp"
#include "pipeline/events.hpp"
#include "pipeline/not_run.hpp"

namespace premain::pipeline {
namespace {

Image describe_image(const input::Process& process, const predict::Turn& turn) {
  const ImageFacts& facts = process.program.images[turn.image];
  return {
      .name = facts.name,
      .path = process.images[turn.image].path,
      .uuid = process.binary(turn.image).commands.uuid,
      .classes = static_cast<std::size_t>(std::ranges::count(facts.classes, true, &Class::listed)),
      .categories =
          static_cast<std::size_t>(std::ranges::count(facts.categories, true, &Category::listed)),
      .reason = std::string(rule_name(turn.rule)),
      .linked_by = turn.linked_by ? std::optional(process.name(*turn.linked_by)) : std::nullopt};
}

std::vector<Gap> order_gaps(const input::Process& process, const predict::Order& order) {
  std::vector<Gap> gaps = process.gaps;
  for (const ImageId image : order.doubtful) {
    const std::string& name = process.name(image);
    if (std::ranges::find(process.gaps, name, &Gap::image) != process.gaps.end()) continue;
    gaps.push_back({"damaged", Affects::order, name,
                    fmt::format("{} has a damaged method list where a +load should be. Build or "
                                "download it again.",
                                name)});
  }
  for (const input::MissingLibrary& library : process.missing) {
    gaps.push_back({"missing-library", Affects::order, process.name(library.needed_by),
                    audit::describe_missing(process, library)});
  }
  return gaps;
}

// An archive is one image in the report, whatever its members.
Image describe_archive(const input::Process& process, const input::Target& target) {
  const std::string name = target.binary ? target.binary->name() : target.name;
  Image archive{.name = name, .path = name, .reason = "not-linked-yet"};
  for (ImageId image = 0; image < process.images.size(); ++image) {
    const Image member = describe_image(process, {image});
    archive.path = member.path;
    archive.classes += member.classes;
    archive.categories += member.categories;
  }
  return archive;
}

Launch describe_files(const input::Target& target, const input::Process& process,
                      const predict::Order& order) {
  Launch launch{.name = target.name,
                .type = process.is_executable() ? "executable" : "library",
                .ordered = process.linked,
                .unread = process.unread,
                .gaps = order_gaps(process, order)};
  launch.complete = launch.gaps.empty();
  if (!process.images.empty()) {
    const macho::Image& main = process.binary(process.program.main);
    launch.arch = main.arch;
    launch.platform = macho::platform_name(main.commands.platforms);
  }
  if (!process.linked) {
    launch.type = "static";
    launch.images.push_back(describe_archive(process, target));
    return launch;
  }
  launch.not_run = find_not_run(target, process, order);
  for (const predict::Turn& turn : order.turns) {
    launch.images.push_back(describe_image(process, turn));
  }
  return launch;
}

}  // namespace

Launch describe_launch(const input::Target& target, const input::Process& process,
                       const predict::Order& order, const Options& options,
                       owners::OriginFinder& finder) {
  Launch launch = describe_files(target, process, order);
  (void)options;

  std::vector<owners::Wanted> wanted(process.images.size());
  for (const predict::Step& step : order.steps) {
    if (step.address) wanted[step.image].events.push_back(*step.address);
  }
  std::vector<owners::Origins> origins;
  for (ImageId image = 0; image < process.images.size(); ++image) {
    origins.push_back(finder.find(target, process, image, std::move(wanted[image]), launch.gaps));
  }

  launch.events.reserve(order.steps.size());
  for (const predict::Step& step : order.steps) {
    const owners::Origin nowhere{.owner = owners::default_owner(process, step.image)};
    launch.events.push_back(make_event(
        process.program, step, step.address ? origins[step.image][*step.address] : nowhere));
    if (process.linked) launch.events.back().position = launch.events.size();
  }
  launch.findings = audit::launch_failures(process, order, launch.events);
  return launch;
}

}  // namespace premain::pipeline
