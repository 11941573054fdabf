#pragma once

// The kinds of line that a baseline has. docs/ci.md describes them.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stored/report_fields.hpp"

namespace premain::stored {

// A line is told by the `key` that only its kind has.

struct VersionLine {
  static constexpr std::string_view key = "baseline_version";
  std::uint64_t version = 0;
};

struct CoverageLine {
  static constexpr std::string_view key = "coverage";
  Coverage coverage;
};

struct LaunchLine {
  std::string launch;
  std::string platform;
  bool first = false;
  /// Its steps after main() were read.
  bool after_main = false;
};

struct EventLine {
  static constexpr std::string_view key = "event";
  std::string launch;
  std::string event;
  std::string image;
  std::string owner;
  std::string symbol;
  /// None if its code was not read.
  std::optional<std::vector<std::string>> effects{std::in_place};
  std::vector<std::string> unlikely;
  bool read_in_part = false;
  std::vector<std::string> fingerprint;
  std::vector<std::string> globals;
  std::optional<WorkSize> work;
  bool stripped = false;
  bool opened = false;
  /// The key of the event before it, or empty for the first. None if it has no sure place.
  std::optional<std::string> after;
};

struct LibraryLine {
  static constexpr std::string_view key = "library";
  std::string launch;
  std::string library;
};

struct AfterMainLine {
  static constexpr std::string_view key = "effect_after_main";
  std::string launch;
  std::string tag;
  std::string owner;
  std::string image;
  bool of_any_owner = false;
};

struct CostLine {
  static constexpr std::string_view key = "cost_of";
  std::string launch;
  /// Empty for the launch's own binary.
  std::string image;
  std::uint64_t fixups = 0;
  std::uint64_t swift_conformances = 0;
};

struct HazardLine {
  static constexpr std::string_view key = "hazard";
  std::string launch;
  std::string rule;
  std::string subject;
  Severity severity = Severity::warning;
};

constexpr std::string_view launch_key = "launch";

void fields(Is<VersionLine> auto& line, auto& field) {
  field.required(VersionLine::key, line.version);
}

void fields(Is<CoverageLine> auto& line, auto& field) {
  field.required(CoverageLine::key, line.coverage);
}

void fields(Is<LaunchLine> auto& line, auto& field) {
  field.required(launch_key, line.launch);
  field.required("platform", line.platform);
  field.required("first", line.first);
  field.optional("after_main", line.after_main);
}

void fields(Is<EventLine> auto& line, auto& field) {
  field.required(launch_key, line.launch);
  field.required(EventLine::key, line.event);
  field.required("image", line.image);
  field.required("owner", line.owner);
  field.optional("symbol", line.symbol);
  field.optional("effects", line.effects);
  field.optional("unlikely", line.unlikely);
  field.optional("read_in_part", line.read_in_part);
  field.optional("marks", line.fingerprint);
  field.optional("globals", line.globals);
  field.optional("work", line.work);
  field.optional("stripped", line.stripped);
  field.optional("opened", line.opened);
  field.optional("after", line.after);
}

void fields(Is<LibraryLine> auto& line, auto& field) {
  field.required(launch_key, line.launch);
  field.required(LibraryLine::key, line.library);
}

void fields(Is<AfterMainLine> auto& line, auto& field) {
  field.required(launch_key, line.launch);
  field.required(AfterMainLine::key, line.tag);
  field.required("owner", line.owner);
  field.required("image", line.image);
  field.optional("of_any_owner", line.of_any_owner);
}

void fields(Is<CostLine> auto& line, auto& field) {
  field.required(launch_key, line.launch);
  field.required(CostLine::key, line.image);
  field.optional("fixups", line.fixups);
  field.optional("swift_conformances", line.swift_conformances);
}

void fields(Is<HazardLine> auto& line, auto& field) {
  field.required(launch_key, line.launch);
  field.required(HazardLine::key, line.rule);
  field.required("subject", line.subject);
  field.optional("severity", line.severity);
}

}  // namespace premain::stored
