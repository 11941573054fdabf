#include "assemble/describe_launch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assemble/event_behaviour.hpp"
#include "assemble/events.hpp"
#include "assemble/late_gaps.hpp"
#include "assemble/not_run.hpp"
#include "assemble/steps.hpp"
#include "core/text.hpp"
#include "files/bundle.hpp"
#include "hazards/hazards.hpp"
#include "model/gap_codes.hpp"
#include "predict/clashes.hpp"

namespace premain::assemble {
namespace {

// On a Mac, the binary lies in Contents/MacOS or Versions/A, and Resources has a framework's plist.
std::optional<std::string> bundle_id_of(const files::Node& binary) {
  files::Node folder = binary.parent();
  if (folder.name() == "MacOS" || folder.parent().name() == "Versions")
    folder = folder.parent().parent();
  if (!files::is_bundle_name(folder.name()) || has_extension(binary.name(), ".dylib"))
    return std::nullopt;
  const std::string id = files::value_in(files::info_or_nothing(folder), "CFBundleIdentifier");
  return id.empty() ? std::nullopt : std::optional(id);
}

Image describe_image(const dyld::Process& process, const predict::Turn& turn) {
  const ImageFacts& facts = process.program.images[turn.image];
  std::vector<std::string> links;
  for (const Link& link : facts.links) {
    if (link.image) links.push_back(process.name(*link.image));
  }
  return {
      .name = facts.name,
      .path = process.images[turn.image].path,
      .uuid = process.binary(turn.image).commands.uuid,
      .classes = static_cast<std::size_t>(std::ranges::count(facts.classes, true, &Class::listed)),
      .categories =
          static_cast<std::size_t>(std::ranges::count(facts.categories, true, &Category::listed)),
      .reason = std::string(name_of(turn.rule)),
      .linked_by = turn.linked_by ? std::optional(process.name(*turn.linked_by)) : std::nullopt,
      .links = std::move(links)};
}

std::vector<Gap> order_gaps(const dyld::Process& process, const predict::Order& order) {
  std::vector<Gap> gaps = process.gaps;
  for (const ImageId image : order.doubtful) {
    const std::string& name = process.name(image);
    if (std::ranges::find(process.gaps, name, &Gap::image) != process.gaps.end()) continue;
    gaps.push_back(
        make_gap(GapCode::damaged, name,
                 fmt::format("{} has a damaged method list where a +load should be. Build or "
                             "download it again.",
                             name)));
  }
  for (const dyld::MissingLibrary& library : process.missing) {
    gaps.push_back(make_gap(
        GapCode::missing_library, process.name(library.needed_by),
        fmt::format("What {} would run is unknown, since it cannot be loaded.", library.name)));
  }
  return gaps;
}

// An archive is one image in the report, whatever its members.
Image describe_archive(const dyld::Process& process, const files::Target& target) {
  const std::string name = target.binary ? target.binary->name() : target.name;
  Image archive{.name = name, .path = name, .reason = "not-linked-yet"};
  for (ImageId image = 0; image < process.images.size(); ++image) {
    if (process.images[image].borrowed) continue;
    const Image member = describe_image(process, {image});
    archive.path = member.path;
    archive.classes += member.classes;
    archive.categories += member.categories;
  }
  return archive;
}

Launch describe_files(const files::Target& target, const dyld::Process& process,
                      const LaunchAnalysis& analysis) {
  const predict::Order& order = analysis.order;
  Launch launch{.name = target.name,
                .type = process.is_executable() ? "executable" : "library",
                .ordered = process.program.linked,
                .unread = process.unread,
                .gaps = order_gaps(process, order),
                .slice_of = target.slice_of,
                .helper = target.helper};
  launch.complete = launch.gaps.empty();
  if (!process.images.empty()) {
    const macho::Binary& main = process.binary(process.program.main);
    launch.arch = main.arch;
    launch.platform = macho::platform_name(main.commands.platforms);
  }
  if (!process.program.linked) {
    launch.type = "static";
    launch.images.push_back(describe_archive(process, target));
    return launch;
  }
  if (process.deployment) launch.minimum_os = macho::spelled(process.deployment->versions.first);
  launch.not_run = find_not_run(process, order, analysis.unfollowed);
  const std::vector<bool> active = predict::active_at_launch(process.program);
  for (const predict::Turn& turn : order.turns) {
    Image& image = launch.images.emplace_back(describe_image(process, turn));
    if (turn.opened_by) image.opened_by = *turn.opened_by + 1;
    image.only_opened = !active[turn.image];
    image.after_main = turn.after_main;
    if (process.is_system(turn.image)) continue;
    image.bundle_id = bundle_id_of(process.images[turn.image].file);
    image.chained_fixups = process.binary(turn.image).commands.tables.chained_fixups.has_value();
  }
  return launch;
}

std::vector<predict::Clash> clashes_to_fix(const dyld::Process& process,
                                           predict::MethodLookup& lookup) {
  std::vector<predict::Clash> clashes = predict::find_clashes(lookup);
  std::erase_if(clashes, [&](const predict::Clash& clash) {
    return process.is_system(clash.front().image) ||
           std::ranges::any_of(clash, [&](const predict::Implementation& method) {
             return process.images[method.image].borrowed;
           });
  });
  return clashes;
}

void want_names(const predict::Order& order, const hazards::Evidence& evidence, NameBook& names) {
  for (const predict::Step& step : order.steps) {
    if (step.address) names.want_origin({step.image, *step.address});
  }
  for (const code::Behaviour& behaviour : evidence.behaviours) want_names(behaviour, names);
  for (const hazards::EarlyUse& use : evidence.early_uses) names.want_path(use.path);
  for (const hazards::RepeatedSwizzle& repeat : evidence.repeated)
    names.want_method(repeat.inheritance.body, true);
  for (const predict::Implementation& body : evidence.partly_read_initializers)
    names.want_method(body, true);
  for (const predict::Clash& clash : evidence.clashes) {
    for (const predict::Implementation& method : clash) names.want_method(method, true);
  }
}

}  // namespace

Launch describe_launch(const files::Target& target, const dyld::Process& process,
                       LaunchAnalysis& analysis, const Options& options,
                       owners::OriginFinder& finder) {
  const predict::Order& order = analysis.order;
  Launch launch = describe_files(target, process, analysis);
  predict::MethodLookup& lookup = analysis.reading->lookup;
  hazards::Evidence evidence{.clashes = clashes_to_fix(process, lookup),
                             .opened_by_main = analysis.opened_by_main};
  dyld::add_image_figures(process, std::move(analysis.counts), launch);
  if (!options.no_calls) gather_evidence(process, analysis, evidence, launch.gaps);

  NameBook names(process, lookup);
  want_names(order, evidence, names);
  if (analysis.after_main) want_names(analysis.after_main->steps, names);
  names.look_up(finder, target, launch.gaps);

  launch.events.reserve(order.steps.size());
  for (std::size_t i = 0; i < order.steps.size(); ++i) {
    const predict::Step& step = order.steps[i];
    Event& event = launch.events.emplace_back(
        make_event(process.program, step, names.origin(step.image, step.address)));
    if (launch.ordered) event.position = i + 1;
    if (step.opened_by) event.opened_by = *step.opened_by + 1;
    event.after_main = step.after_main;
    if (i < analysis.opens.size() && can_read(process, step)) event.opens = analysis.opens[i];
    if (i < evidence.behaviours.size())
      describe_behaviour(process, step, evidence.behaviours[i], names, event);
  }

  if (const std::optional<code::AfterMain>& after_main = analysis.after_main) {
    launch.after_main = describe_steps(process, after_main->steps, names);
    launch.delegates = after_main->delegates;
    for (const std::string& doubt : after_main->doubts)
      launch.gaps.push_back(make_gap(GapCode::unknown_delegate, std::nullopt, doubt));
  }

  const auto describe = [&](const predict::Implementation& method) {
    return hazards::NamedMethod{names.method(method),
                                names.origin(method.image, method.method.address).owner.name};
  };
  launch.findings =
      hazards::find_hazards({target, process, order, lookup, evidence, launch, describe,
                             [&](const code::Path& path) { return names.path(path); }});
  analysis.behaviours = std::move(evidence.behaviours);
  add_late_gaps(process, launch);
  if (!options.no_calls) add_code_gaps(process, order, launch);
  return launch;
}

}  // namespace premain::assemble
