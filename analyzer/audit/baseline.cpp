// One JSON object a line, sorted, with no address and no position: a new event then changes its own
// line and one other, and two branches' changes merge. The order is kept by naming the event
// before.

#include "audit/baseline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "audit/diff.hpp"
#include "audit/matching.hpp"
#include "core/json.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "premain/error.hpp"

namespace premain::audit {
namespace {

constexpr unsigned version = 1;
constexpr std::string_view rewrite =
    "write it again with 'premain check INPUT --write-baseline FILE'";

Json event_line(const Launch& launch, const Event& event) {
  Json line{{"launch", launch.name},
            {"event", event.key},
            {"image", event.image},
            {"owner", event.owner.name}};
  if (!event.effects) line["effects"] = nullptr;
  if (const auto reach = reach_of(event); !reach.empty()) line["effects"] = reach;
  if (event.reading && event.reading->bound_reached) line["read_in_part"] = true;
  if (event.reading && !is_load(event) && !event.reading->marks.empty())
    line["marks"] = event.reading->marks;
  if (event.kind == EventKind::class_load && !event.symbol) line["stripped"] = true;
  return line;
}

void add_lines(const Launch& launch, bool first, std::vector<Json>& lines) {
  lines.push_back(
      {{"launch", launch.name}, {"platform", launch.platform.value_or("")}, {"first", first}});
  std::map<std::string_view, std::size_t> counts;
  for (const Event& event : launch.events) ++counts[event.key];
  std::string previous;
  for (const Event& event : launch.events) {
    Json& line = lines.emplace_back(event_line(launch, event));
    if (event.position && event.name && counts[event.key] == 1)
      line["after"] = std::exchange(previous, event.key);
  }
  for (const Image& image : launch.images) {
    if (launch.ordered && image.reason != "after-its-dependencies")
      lines.push_back({{"launch", launch.name}, {"library", image.name}});
  }
  for (const Finding& finding : launch.findings) {
    for (const std::string& subject : finding.subjects) {
      lines.push_back({{"launch", launch.name}, {"hazard", finding.rule}, {"subject", subject}});
    }
  }
}

Event read_event(const Json& line) {
  Event event{.image = line.at("image"), .key = line.at("event"), .owner = {line.at("owner")}};
  const std::string name = event.key.substr(event.key.find(':') + 1);
  if (event.key.starts_with("load:"))
    event.kind = name.ends_with(')') ? EventKind::category_load : EventKind::class_load;
  if (!name.starts_with("?@")) event.name = is_load(event) ? fmt::format("+[{} load]", name) : name;
  if (!line.value("stripped", false)) event.symbol = event.name;
  if (line.contains("effects") && line["effects"].is_null()) return event;
  event.effects.emplace();
  event.swizzles.emplace();
  event.reading = {.bound_reached = line.value("read_in_part", false),
                   .marks = line.value("marks", std::vector<std::string>()),
                   .preempted = line.value("effects", std::vector<std::string>())};
  return event;
}

class Reader {
 public:
  void add(const Json& line) {
    const std::string name = line.at("launch");
    Parts& parts = launches_[name];
    parts.launch.name = name;
    if (launches_.size() > limits::launches) throw Error("has more launches than the limit");
    if (line.contains("event")) {
      if (line.contains("after"))
        parts.followers.emplace(line["after"], parts.launch.events.size());
      parts.launch.events.push_back(read_event(line));
    } else if (line.contains("library")) {
      parts.launch.images.push_back({.name = line["library"]});
    } else if (line.contains("hazard")) {
      parts.launch.findings.push_back({.rule = line["hazard"], .subjects = {line.at("subject")}});
    } else {
      parts.launch.platform = line.at("platform");
      parts.first = line.at("first");
    }
  }

  Report finish() {
    Report report;
    for (auto& [name, parts] : launches_) {
      number(parts);
      report.launches.insert(parts.first ? report.launches.begin() : report.launches.end(),
                             std::move(parts.launch));
    }
    return report;
  }

 private:
  struct Parts {
    Launch launch;
    std::multimap<std::string, std::size_t> followers;
    bool first = false;
  };

  // After a merge, two events may follow the same one, and some may follow one that is gone. Those
  // get no position, and so never count as moved.
  static void number(Parts& parts) {
    std::size_t position = 0;
    for (std::vector<std::string> pending{""}; !pending.empty();) {
      const auto next = parts.followers.find(pending.back());
      if (next == parts.followers.end()) {
        pending.pop_back();
        continue;
      }
      Event& event = parts.launch.events[next->second];
      parts.followers.erase(next);
      event.position = ++position;
      pending.push_back(event.key);
    }
  }

  std::map<std::string, Parts> launches_;
};

}  // namespace

std::string write_baseline(const Report& report) {
  std::vector<Json> objects;
  for (const Launch& launch : report.launches)
    add_lines(launch, &launch == report.launches.data(), objects);
  std::vector<std::string> lines;
  lines.reserve(objects.size());
  for (const Json& object : objects)
    lines.push_back(object.dump(-1, ' ', false, Json::error_handler_t::replace));
  std::ranges::sort(lines);
  std::string text = fmt::format("{{\"baseline_version\":{}}}\n", version);
  for (const std::string& line : lines) text.append(line).append("\n");
  return text;
}

Report read_baseline(std::string_view text) {
  text = without_byte_order_mark(text);
  Reader reader;
  bool versioned = false;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trim(take_line(text));
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with("<<<<<<<"))
      throw Error(
          fmt::format("has a merge conflict at line {}; resolve it, or {}", number, rewrite));
    try {
      const Json object = parse_json(line);
      if (std::exchange(versioned, true)) {
        reader.add(object);
      } else if (const auto found = whole_number(object.at("baseline_version")); found != version) {
        throw Error(fmt::format(
            "is a baseline of version {}, which this release does not know; upgrade premain",
            found));
      }
    } catch (const Json::exception&) {
      throw Error(
          fmt::format("is not a baseline in UTF-8: line {} is malformed; {}", number, rewrite));
    }
  }
  Report baseline = reader.finish();
  if (baseline.launches.empty())
    throw Error(fmt::format("is empty, or lists no launch; {}", rewrite));
  return baseline;
}

}  // namespace premain::audit
