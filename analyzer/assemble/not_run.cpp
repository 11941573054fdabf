#include "assemble/not_run.hpp"

#include <fmt/format.h>

#include <set>

#include "assemble/events.hpp"
#include "core/text.hpp"
#include "model/xcode_files.hpp"

namespace premain::assemble {
namespace {

std::size_t count_events(const Program& program, ImageId image) {
  std::set<ImageId> doubtful;
  return predict::unordered_events(program, image, doubtful).size();
}

// `by_any_path` is whether a dlopen of an unknown path counts. Returns whether any may open it.
bool note_openers(const files::Node& file, const UnfollowedOpens& unfollowed, bool by_any_path,
                  NotRun& entry) {
  std::set<std::size_t> openers = by_any_path ? unfollowed.unknown_paths : std::set<std::size_t>();
  if (const auto named = unfollowed.may_open.find(file.identity());
      named != unfollowed.may_open.end())
    openers.insert(named->second.begin(), named->second.end());
  if (openers.empty()) return false;
  std::vector<std::string> positions;
  positions.reserve(openers.size());
  for (const std::size_t index : openers) positions.push_back(name_of_opener(index));
  entry.reason = may_be_opened;
  entry.message = "may be opened by " + listed(positions);
  return true;
}

// dyld: MachOAnalyzer::forEachInitializer goes by a section's type alone.
void add_untyped_sections(const dyld::Process& process, ImageId image, std::vector<NotRun>& out) {
  const macho::LoadCommands& commands = process.binary(image).commands;
  for (const macho::Section& section : commands.sections) {
    const bool offsets = section.name == "__init_offsets";
    if ((!offsets && section.name != "__mod_init_func") || section.size == 0 ||
        section.type == macho::SectionType::init_pointers ||
        section.type == macho::SectionType::init_offsets)
      continue;
    out.push_back(
        {.name = fmt::format("{},{} of {}", section.segment, section.name, process.name(image)),
         .path = process.images[image].path,
         .reason = "untyped-section",
         .message = fmt::format("named like a list of constructors, but lacks the section type {}, "
                                "so dyld calls none of them; {}",
                                offsets ? "S_INIT_FUNC_OFFSETS" : "S_MOD_INIT_FUNC_POINTERS",
                                offsets ? "let the linker make this section"
                                        : "declare it as __DATA,__mod_init_func,mod_init_funcs"),
         .events = static_cast<std::size_t>(section.size / (offsets ? 4 : commands.pointer_size))});
  }
}

void add_loaded(const dyld::Process& process, const predict::Order& order,
                const UnfollowedOpens& unfollowed, std::vector<NotRun>& out) {
  std::vector<bool> has_turn(process.images.size());
  for (const predict::Turn& turn : order.turns) has_turn[turn.image] = true;
  const std::vector<bool> active = predict::active_images(process.program);
  for (ImageId image = 0; image < process.images.size(); ++image) {
    if (has_turn[image]) {
      if (!process.is_system(image)) add_untyped_sections(process, image, out);
      continue;
    }
    out.push_back(
        {.name = process.name(image),
         .path = process.images[image].path,
         .reason = active[image] ? "never-initialized" : "delay-init",
         .message = active[image]
                        ? "loaded, but beyond the two rounds of upward links that dyld follows"
                        : "linked delay-init, so it waits for its first use",
         .events = count_events(process.program, image)});
    note_openers(process.images[image].file, unfollowed, !process.is_system(image), out.back());
  }
}

NotRun describe_unlinked(const dyld::EmbeddedLibrary& library) {
  NotRun entry{.name = library.file.name(), .path = library.path};
  if (!library.why_not.empty()) {
    entry.reason = "not-loadable";
    entry.message = "embedded, but " + library.why_not.substr(0, library.why_not.find(';'));
    return entry;
  }
  entry.reason = "not-linked";
  switch (library.standing) {
    using enum dyld::EmbeddedLibrary::Standing;
    case unwanted:
      entry.message = "embedded, but no load command of this launch leads to it";
      break;
    case fallback:
      entry.reason = "system-copy-first";
      entry.message =
          "not run on a current OS, whose own copy is found first; runs on an older OS that lacks "
          "it";
      break;
    case other_copy: entry.message = "embedded, but the search for it finds another copy"; break;
    case off_path:
      entry.message =
          library.rpath.empty()
              ? "embedded, but not where its load command looks"
              : fmt::format("embedded, but not found without the rpath {}", library.rpath);
      break;
  }
  if (library.alone) entry.events = count_events(library.alone->program, 0);
  return entry;
}

NotRun describe_embedded(const dyld::EmbeddedLibrary& library, const UnfollowedOpens& unfollowed) {
  using enum dyld::EmbeddedLibrary::Standing;
  NotRun entry = describe_unlinked(library);
  if (const auto failure = unfollowed.failures.find(library.file.identity());
      failure != unfollowed.failures.end()) {
    const auto& [opener, why] = failure->second;
    entry.reason = "not-loadable";
    entry.message = fmt::format("the dlopen of {} fails: it {}", name_of_opener(opener),
                                why.substr(0, why.find(';')));
    return entry;
  }
  const std::string unlinked = entry.message;
  if (library.why_not.empty() &&
      note_openers(library.file, unfollowed, library.standing != fallback, entry) &&
      library.standing != unwanted)
    entry.message += "; otherwise " + unlinked;
  return entry;
}

}  // namespace

std::vector<NotRun> find_not_run(const dyld::Process& process, const predict::Order& order,
                                 const UnfollowedOpens& unfollowed) {
  std::vector<NotRun> found;
  add_loaded(process, order, unfollowed, found);
  for (const dyld::EmbeddedLibrary& library : process.embedded) {
    if (!is_preview_dylib(library.file.name()))
      found.push_back(describe_embedded(library, unfollowed));
  }
  for (const predict::Step& step : order.dropped) {
    found.push_back({.name = load_name(process.program, step).value_or("+[? load]"),
                     .path = process.images[step.image].path,
                     .reason = "missing-weak-class",
                     .message = "its class, or an ancestor, is weakly linked and missing"});
  }
  return found;
}

}  // namespace premain::assemble
