#include "report/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "advice/advice.hpp"
#include "core/text.hpp"
#include "model/effect_tags.hpp"
#include "model/placement.hpp"
#include "report/behaviour_words.hpp"

namespace premain::report {
namespace {

std::string platform_label(const std::string& platform) {
  if (platform == "maccatalyst") return "Mac Catalyst";
  if (platform == "driverkit") return "DriverKit";
  return replace_all(replace_all(platform, "os", "OS"), "-", " ");
}

void add_once(std::vector<std::string>& sorted, const std::string& item) {
  const auto at = std::ranges::lower_bound(sorted, item);
  if (at == sorted.end() || *at != item) sorted.insert(at, item);
}

}  // namespace

std::string hex(std::uint64_t address) { return fmt::format("{:#x}", address); }

std::string_view kind_label(EventKind kind) {
  switch (kind) {
    case EventKind::class_load: return "class +load";
    case EventKind::category_load: return "category +load";
    case EventKind::routine: return "-init routine";
    case EventKind::constructor: break;
  }
  return "constructor";
}

std::string display_name(const Event& event) {
  if (event.name) return *event.name;
  return event.address ? hex(*event.address) : "(unreadable)";
}

std::string source_label(const Owner& owner) {
  if (!owner.file) return owner.object.value_or("");
  const std::string_view file = leaf_name(*owner.file);
  return owner.line ? fmt::format("{}:{}", file, *owner.line) : std::string(file);
}

std::string time_label(const std::optional<Measured>& time) {
  if (!time) return "";
  return (time->source == "samples" ? "~" : "") + advice::format_time(time->ns);
}

std::string launch_title(const Launch& launch) {
  if (!launch.arch) return launch.name;
  // The name of an xcframework's library has its platform already.
  if (launch.name.ends_with(')')) return fmt::format("{}, {}", launch.name, *launch.arch);
  if (!launch.platform) return fmt::format("{} ({})", launch.name, *launch.arch);
  return fmt::format("{} ({}, {})", launch.name, platform_label(*launch.platform), *launch.arch);
}

std::vector<std::string> opened_by_main(const Launch& launch) {
  std::vector<std::string> names;
  for (const Image& image : launch.images) {
    if (image.after_main && !image.opened_by && rule_of(image) == ImageRule::opened)
      names.push_back(image.name);
  }
  return names;
}

std::string launch_summary(const Launch& launch) {
  std::map<EventKind, std::size_t> counts;
  std::set<std::string_view> members;
  const auto opened =
      static_cast<std::size_t>(std::ranges::count(launch.events, true, &Event::after_main));
  for (const Event& event : launch.events) {
    if (event.after_main) continue;
    ++counts[event.kind];
    members.insert(event.owner.object ? *event.owner.object : event.image);
  }
  std::string text = fmt::format("{}{} before main()", launch.complete ? "" : "INCOMPLETE, ",
                                 counted(launch.events.size() - opened, "event"));
  if (!launch.ordered) text += " once linked";
  const std::size_t places =
      launch.ordered
          ? static_cast<std::size_t>(std::ranges::count(launch.images, false, &Image::after_main))
          : members.size();
  if (places > 1) text += " in " + counted(places, launch.ordered ? "image" : "member");
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [kind, count] : counts) parts.push_back(counted(count, kind_label(kind)));
  if (!parts.empty()) text += ": " + listed(parts);
  if (const std::vector<std::string> names = opened_by_main(launch); !names.empty())
    text += fmt::format("; main() opens {}, with {}", listed(names, 3), counted(opened, "event"));
  if (launch.after_main)
    text += fmt::format("; {} after main()", counted(launch.after_main->size(), "step"));
  return text;
}

std::vector<OwnerTotal> totals_by_owner(const Launch& launch) {
  std::map<std::string, OwnerTotal> by_name;
  std::map<std::string, std::vector<const Effect*>> effects;
  for (const Event& event : launch.events) {
    OwnerTotal& total = by_name[event.owner.name];
    total.name = event.owner.name;
    ++(is_load(event.kind) ? total.loads : total.constructors);
    add_once(total.sources, event.owner.source);
    if (!event.effects) continue;
    for (const Effect& effect : *event.effects) {
      if (is_waited_for(effect)) effects[total.name].push_back(&effect);
    }
  }
  std::vector<OwnerTotal> totals;
  totals.reserve(by_name.size());
  for (auto& [name, total] : by_name) {
    total.tags = effect_tags(tag_lists(effects[name]));
    totals.push_back(std::move(total));
  }
  std::ranges::stable_sort(totals, std::greater(), &OwnerTotal::events);
  return totals;
}

}  // namespace premain::report
