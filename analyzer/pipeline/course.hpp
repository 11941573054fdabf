#pragma once

// The order depends on what the events open, and what they do depends on the order. So both are
// worked out together, before anything is named.

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "code/simulation.hpp"
#include "dyld/loader.hpp"
#include "pipeline/survey.hpp"
#include "predict/event_order.hpp"
#include "predict/method_lookup.hpp"

namespace premain::pipeline {

/// One reading of the code, with the libraries that were known to be open.
struct Round {
  explicit Round(const Program& program) : lookup(program) {}

  predict::MethodLookup lookup;
  /// None if the code is not read.
  std::optional<code::Simulation> simulation;
};

/// The dlopens that were not followed. Files go by their identity, and events by their index.
struct LooseEnds {
  std::map<std::string, std::set<std::size_t>> may_open;
  /// These may open anything.
  std::set<std::size_t> unknown_paths;
  /// Who fails to open the file, and the end of the sentence "FILE ...".
  std::map<std::string, std::pair<std::size_t, std::string>> failures;
};

struct Course {
  predict::Order order;
  /// The last is current. The others hold names that `behaviours` refer to.
  std::list<Round> rounds;
  /// One for each step, if the code is read.
  std::vector<code::Behaviour> behaviours;
  /// The same, if the program is linked too.
  std::vector<std::vector<Opening>> opens;
  LooseEnds loose_ends;
  std::unique_ptr<Survey> survey;
};

/// Loads into `process` what its events certainly open. Without `detail`, no code is read.
Course find_course(const files::Target& target, dyld::Process& process,
                   const dyld::LoadRequest& request, std::optional<code::Detail> detail);

}  // namespace premain::pipeline
