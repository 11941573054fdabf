// One JSON object a line, sorted, with no address and no position: a new event then changes its own
// line and one other, and two branches' changes merge. The order is kept by naming the event
// before.

#include "stored/baseline_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "model/names.hpp"
#include "premain/error.hpp"
#include "stored/baseline_lines.hpp"
#include "stored/migration.hpp"

namespace premain::stored {
namespace {

using compare::EventSnapshot;
using compare::HeavyEffect;
using compare::LaunchSnapshot;
using compare::Snapshot;

constexpr std::string_view rewrite =
    "write it again with 'premain check INPUT --write-baseline FILE'";

template <class Line>
std::string text_of_line(const Line& line) {
  return FieldWriter<true>::write(line).dump(-1, ' ', true, Json::error_handler_t::replace) + "\n";
}

EventLine event_line(const LaunchSnapshot& launch, const EventSnapshot& event) {
  EventLine line{launch.name, event.stored_key(), event.image, event.owner, event.mangled};
  line.stripped = event.may_be_merged;
  line.opened = event.opened;
  const auto& code = event.code;
  if (!code) {
    line.effects.reset();
    return line;
  }
  for (const EffectKey& key : code->effects_if_first)
    line.effects->push_back(write_effect_key(key));
  for (const EffectKey& key : code->unlikely) line.unlikely.push_back(write_effect_key(key));
  line.read_in_part = code->bound_reached;
  // A +load's serves only to find a rename, which needs the work too.
  if (!event.key.load || code->most_work) line.fingerprint = write_fingerprint(code->fingerprint);
  line.globals = code->globals;
  line.work = code->most_work;
  return line;
}

void add_lines(const LaunchSnapshot& launch, bool first, std::vector<std::string>& lines) {
  lines.push_back(
      text_of_line(LaunchLine{launch.name, launch.platform, first, launch.after_main.has_value()}));
  for (const auto& [tag, owner, image, of_any_owner] :
       launch.after_main.value_or(std::set<HeavyEffect>()))
    lines.push_back(text_of_line(
        AfterMainLine{launch.name, std::string(name_of(tag)), owner, image, of_any_owner}));
  for (const auto& [image, cost] : launch.costs)
    lines.push_back(
        text_of_line(CostLine{launch.name, image, cost.fixups, cost.swift_conformances}));
  std::map<std::string, std::size_t> counts;
  for (const EventSnapshot& event : launch.events) ++counts[event.stored_key()];
  std::string previous;
  for (const EventSnapshot& event : launch.events) {
    EventLine line = event_line(launch, event);
    if (event.position && event.is_named() && counts[line.event] == 1)
      line.after = std::exchange(previous, line.event);
    lines.push_back(text_of_line(line));
  }
  for (const std::string& library : launch.libraries)
    lines.push_back(text_of_line(LibraryLine{launch.name, library}));
  for (const auto& [hazard, severity] : launch.hazards) {
    lines.push_back(text_of_line(
        HazardLine{launch.name, std::string(name_of(hazard.first)), hazard.second, severity}));
  }
}

EventSnapshot event_of(const EventLine& line, const LaunchSnapshot& launch) {
  EventSnapshot event{.key = read_key(line.event),
                      .mangled = line.symbol,
                      .image = line.image,
                      .in_main_image = launch.is_main_image(line.image),
                      .owner = line.owner,
                      .may_be_merged = line.stripped,
                      .opened = line.opened};
  if (!line.effects) return event;
  event.code = {.bound_reached = line.read_in_part,
                .fingerprint = read_fingerprint(line.fingerprint),
                .most_work = line.work,
                .globals = line.globals};
  for (const std::string& label : *line.effects)
    event.code->effects_if_first.insert(read_effect_key(label));
  for (const std::string& label : line.unlikely)
    event.code->unlikely.insert(read_effect_key(label));
  return event;
}

std::uint64_t read_version(const Json& line) {
  const std::uint64_t found = FieldReader::read<VersionLine>(line).version;
  if (found == 0 || found > baseline_version) {
    throw Error(fmt::format(
        "is a baseline of version {}, which this release does not know; upgrade premain", found));
  }
  return found;
}

class BaselineReader {
 public:
  void add(const Json& json) {
    if (!version_) {
      version_ = read_version(json);
      return;
    }
    if (json.contains(CoverageLine::key)) {
      add_coverage(FieldReader::read<CoverageLine>(json).coverage);
      return;
    }
    const std::string name = json.at(launch_key);
    Parts& parts = launches_[name];
    LaunchSnapshot& launch = parts.launch;
    launch.name = name;
    if (launches_.size() > limits::launches) throw Error("has more launches than the limit");
    if (json.contains(EventLine::key)) {
      const auto line = FieldReader::read<EventLine>(json);
      if (line.after) parts.followers.emplace(without_hashes(*line.after), launch.events.size());
      launch.events.push_back(event_of(line, launch));
    } else if (json.contains(LibraryLine::key)) {
      launch.libraries.insert(FieldReader::read<LibraryLine>(json).library);
    } else if (json.contains(AfterMainLine::key)) {
      const auto line = FieldReader::read<AfterMainLine>(json);
      if (!launch.after_main) launch.after_main.emplace();
      if (const auto tag = id_named(tag_table, line.tag))
        launch.after_main->insert({*tag, line.owner, line.image, line.of_any_owner});
    } else if (json.contains(CostLine::key)) {
      const auto line = FieldReader::read<CostLine>(json);
      launch.costs[line.image] = {line.fixups, line.swift_conformances};
    } else if (json.contains(HazardLine::key)) {
      const auto line = FieldReader::read<HazardLine>(json);
      if (const auto rule = id_named(rule_table, line.rule))
        launch.add_hazard(*rule, line.subject, line.severity);
    } else {
      const auto line = FieldReader::read<LaunchLine>(json);
      launch.platform = line.platform;
      parts.first = line.first;
      if (line.after_main && !launch.after_main) launch.after_main.emplace();
    }
  }

  Snapshot finish() {
    Snapshot snapshot;
    for (auto& [name, parts] : launches_) {
      number(parts);
      snapshot.launches.insert(parts.first ? snapshot.launches.begin() : snapshot.launches.end(),
                               std::move(parts.launch));
    }
    snapshot.set_coverage(coverage_.value_or(full_coverage()));
    migrate(snapshot, version_.value_or(baseline_version));
    return snapshot;
  }

 private:
  struct Parts {
    LaunchSnapshot launch;
    std::multimap<std::string, std::size_t> followers;
    bool first = false;
  };

  // A merge that keeps the lines of both sides holds what either looked for.
  void add_coverage(const Coverage& more) {
    if (!coverage_) coverage_.emplace();
    for (const auto names : {&Coverage::rules, &Coverage::tags, &Coverage::scopes})
      std::ranges::copy(more.*names, std::back_inserter(*coverage_.*names));
  }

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
      EventSnapshot& event = parts.launch.events[next->second];
      parts.followers.erase(next);
      event.position = ++position;
      pending.push_back(event.stored_key());
    }
  }

  std::optional<std::uint64_t> version_;
  std::optional<Coverage> coverage_;
  std::map<std::string, Parts> launches_;
};

}  // namespace

std::string write_baseline(const Snapshot& snapshot) {
  std::vector<std::string> lines{text_of_line(CoverageLine{snapshot.coverage})};
  for (const LaunchSnapshot& launch : snapshot.launches)
    add_lines(launch, &launch == snapshot.launches.data(), lines);
  std::ranges::sort(lines);
  std::string text = text_of_line(VersionLine{baseline_version});
  for (const std::string& line : lines) text += line;
  return text;
}

Snapshot read_baseline(std::string_view text) {
  text = without_byte_order_mark(text);
  BaselineReader reader;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = trim(take_line(text));
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with("<<<<<<<"))
      throw Error(
          fmt::format("has a merge conflict at line {}; resolve it, or {}", number, rewrite));
    try {
      reader.add(parse_json(line));
    } catch (const Json::exception&) {
      throw Error(
          fmt::format("is not a baseline in UTF-8: line {} is malformed; {}", number, rewrite));
    }
  }
  Snapshot baseline = reader.finish();
  if (baseline.launches.empty())
    throw Error(fmt::format("is empty, or lists no launch; {}", rewrite));
  return baseline;
}

}  // namespace premain::stored
