#include "pipeline/launch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "audit/launch_failures.hpp"
#include "owners/symbol_names.hpp"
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

std::vector<Event> describe_events(const input::Process& process, const predict::Order& order,
                                   std::vector<Gap>& gaps) {
  std::map<ImageId, std::vector<std::uint64_t>> addresses;
  for (const predict::Step& step : order.steps) {
    if (step.address) addresses[step.image].push_back(*step.address);
  }
  std::map<ImageId, owners::Origins> origins;
  for (const auto& [image, wanted] : addresses) {
    origins[image] = owners::find_origins(process, image, wanted, gaps);
  }
  std::vector<Event> events;
  events.reserve(order.steps.size());
  for (const predict::Step& step : order.steps) {
    const owners::Origin* origin = step.address ? &origins[step.image][*step.address] : nullptr;
    events.push_back(make_event(process.program, step, origin));
    events.back().position = events.size();
  }
  return events;
}

}  // namespace

Launch describe_launch(const input::Target& target, const input::Process& process,
                       const predict::Order& order) {
  const macho::Image& main = process.binary(process.program.main);

  Launch launch{.name = target.name,
                .arch = main.arch,
                .platform = macho::platform_name(main.commands.platforms),
                .type = process.is_executable() ? "executable" : "library",
                .not_run = find_not_run(target, process, order),
                .unread = process.unread,
                .gaps = order_gaps(process, order)};
  for (const predict::Turn& turn : order.turns)
    launch.images.push_back(describe_image(process, turn));
  launch.events = describe_events(process, order, launch.gaps);
  launch.findings = audit::launch_failures(process, order, launch.events);
  launch.complete =
      std::ranges::find(launch.gaps, Affects::order, &Gap::affects) == launch.gaps.end();
  return launch;
}

}  // namespace premain::pipeline
