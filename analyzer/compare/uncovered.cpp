#include "compare/uncovered.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace premain::compare {
namespace {

void leave_out_tags(const LaunchSnapshot& before, const LaunchSnapshot& after, Diff& diff) {
  std::set<std::string> tags;
  const auto keep_covered = [&](std::vector<EffectKey>& effects, const Coverage& coverage) {
    std::erase_if(effects, [&](const EffectKey& effect) {
      if (effect.in_unread_code && !covers(coverage, Scope::summaries)) return true;
      if (!effect.tag || covers(coverage, *effect.tag)) return false;
      tags.emplace(name_of(*effect.tag));
      return true;
    });
  };
  for (Change& change : diff.changes) {
    if (change.launch != after.name) continue;
    keep_covered(change.gained, before.coverage);
    keep_covered(change.lost, after.coverage);
    if (change.kind == Change::Kind::effects && !change.changes_effects())
      change.kind = Change::Kind::heavier;
  }
  std::erase_if(diff.changes, [](const Change& change) {
    return change.kind == Change::Kind::heavier && change.growth.empty();
  });
  if (tags.empty()) return;
  diff.notes.push_back(fmt::format(
      "One report of {} is from an older release, which did not look for {}, so {} left out. "
      "Save it again from its build.",
      after.name, listed({tags.begin(), tags.end()}),
      tags.size() == 1 ? "that effect is" : "those effects are"));
}

void leave_out_opened(const LaunchSnapshot& before, const LaunchSnapshot& after, Diff& diff) {
  std::set<std::string> opened = after.unseen_with(before.coverage);
  opened.merge(before.unseen_with(after.coverage));
  if (opened.empty()) return;
  std::erase_if(diff.changes, [&](const Change& change) {
    return change.launch == after.name && opened.contains(change.subject().image);
  });
  std::erase_if(diff.libraries, [&](const LibraryChange& library) {
    return library.launch == after.name && opened.contains(library.name);
  });
  std::erase_if(diff.images, [&](const ImageChange& image) {
    return image.launch == after.name && opened.contains(image.subject().name);
  });
  diff.notes.push_back(
      fmt::format("One report of {} did not follow dlopen, so what it opens is left out: {}. Save "
                  "that report again from its build.",
                  after.name, listed({opened.begin(), opened.end()})));
}

}  // namespace

void leave_out_uncovered(const LaunchSnapshot& before, const LaunchSnapshot& after, Diff& diff) {
  leave_out_tags(before, after, diff);
  leave_out_opened(before, after, diff);
}

}  // namespace premain::compare
