#include "pipeline/not_run.hpp"

#include <fmt/format.h>

#include <set>

#include "input/bundle.hpp"
#include "input/loader.hpp"
#include "pipeline/events.hpp"

namespace premain::pipeline {
namespace {

std::size_t count_events(const Program& program, ImageId image) {
  std::set<ImageId> doubtful;
  return predict::unordered_events(program, image, doubtful).size();
}

void add_loaded(const input::Process& process, const predict::Order& order,
                std::vector<NotRun>& out) {
  std::vector<bool> has_turn(process.images.size());
  for (const predict::Turn& turn : order.turns) has_turn[turn.image] = true;
  const std::vector<bool> active = predict::active_images(process.program);
  for (ImageId image = 0; image < process.images.size(); ++image) {
    if (has_turn[image]) continue;
    out.push_back(
        {.name = process.name(image),
         .path = process.images[image].path,
         .reason = active[image] ? "never-initialized" : "delay-init",
         .message = active[image]
                        ? "loaded, but beyond the two rounds of upward links that dyld follows"
                        : "linked delay-init, so it waits for its first use",
         .events = count_events(process.program, image)});
  }
}

NotRun describe_embedded(const input::Node& file, std::string path, const input::Process& process) {
  NotRun entry{.name = file.name(), .path = std::move(path)};
  input::OpenedLibrary opened = open_library(file, process.binary(process.program.main));
  if (!opened.image) {
    entry.reason = "not-loadable";
    entry.message = "embedded, but " + opened.why_not.substr(0, opened.why_not.find(';'));
    return entry;
  }
  entry.reason = "not-linked";
  entry.message = "embedded, but no load command of this launch leads to it";
  input::Process alone;
  alone.add(entry.name, {file, entry.path, std::move(opened.image)});
  if (alone.gaps.empty()) entry.events = count_events(alone.program, 0);
  return entry;
}

void add_embedded(const input::Target& target, const input::Process& process,
                  std::vector<NotRun>& out) {
  if (!target.bundle) return;
  std::set<std::string> seen;
  for (const input::LoadedImage& image : process.images) seen.insert(image.file.identity());
  for (const input::Node& file : input::embedded_libraries(*target.bundle)) {
    if (!seen.insert(file.identity()).second) continue;
    out.push_back(
        describe_embedded(file, file.path_from(target.base).value_or(file.name()), process));
  }
}

}  // namespace

std::vector<NotRun> find_not_run(const input::Target& target, const input::Process& process,
                                 const predict::Order& order) {
  std::vector<NotRun> found;
  add_loaded(process, order, found);
  add_embedded(target, process, found);
  for (const predict::Step& step : order.dropped) {
    found.push_back({.name = load_name(process.program, step).value_or("+[? load]"),
                     .path = process.images[step.image].path,
                     .reason = "missing-weak-class",
                     .message = "its class, or an ancestor, is weakly linked and missing"});
  }
  return found;
}

}  // namespace premain::pipeline
