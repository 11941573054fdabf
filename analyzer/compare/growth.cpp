#include "compare/growth.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace premain::compare {
namespace {

/// A count may grow to `factor` times what it was, and `slack` more.
struct Tolerance {
  std::uint64_t factor = 1;
  std::uint64_t slack = 0;

  bool exceeded(std::uint64_t before, std::uint64_t after) const {
    return after > slack && (after - slack - 1) / factor >= before;
  }
};

// An optimiser removes a few calls for each that it must keep, but it can fold most of a template's
// instructions away, and all of a loop's.
constexpr Tolerance for_calls{5, 25};
constexpr Tolerance for_instructions{50, 20'000};

// An image may grow by half, and by this much more.
constexpr std::uint64_t fixups_unnoticed = 5000;
constexpr std::uint64_t conformances_unnoticed = 500;

}  // namespace

// What the event does now is held against the most that it could have done, so shared work that
// passes to it is no growth, and shared work that grows is charged to the one event that runs it.
std::vector<Growth> far_more_work(const EventSnapshot& before, const EventSnapshot& after) {
  if (!before.code || !before.code->most_work || before.code->bound_reached || !after.code ||
      !after.code->most_work || after.event == nullptr || !after.event->work)
    return {};
  const WorkSize& old = *before.code->most_work;
  const Work& now = *after.event->work;
  std::vector<Growth> growth;
  const auto compare = [&](std::string_view what, std::uint64_t was, std::uint64_t is,
                           const Tolerance& tolerance) {
    if (tolerance.exceeded(was, is)) growth.push_back({what, was, is});
  };
  // Without symbols, neighbouring globals count as one, so their bytes must have grown too.
  if (after.event->globals &&
      for_calls.exceeded(old.global_bytes, after.code->most_work->global_bytes))
    compare("globals", old.globals, after.event->globals->size(), for_calls);
  compare("system calls", old.system_calls, now.system_calls, for_calls);
  compare("allocations", old.allocations, now.allocations, for_calls);
  compare("instructions", old.instructions, now.instructions, for_instructions);
  return growth;
}

std::vector<Growth> far_more_work(const ImageCost& before, const LoadFigures& after) {
  std::vector<Growth> growth;
  const auto compare = [&](std::string_view what, std::uint64_t was, std::uint64_t is,
                           std::uint64_t slack) {
    if (is > was && is - was > (was / 2) + slack) growth.push_back({what, was, is});
  };
  compare("fixups", before.fixups, after.fixups, fixups_unnoticed);
  compare("Swift conformances", before.swift_conformances, after.swift_conformances,
          conformances_unnoticed);
  return growth;
}

std::string describe(const std::vector<Growth>& growth) {
  std::vector<std::string> parts;
  parts.reserve(growth.size());
  for (const auto& [what, before, after] : growth)
    parts.push_back(fmt::format("{} {} (was {})", after, what, before));
  return listed(parts);
}

}  // namespace premain::compare
