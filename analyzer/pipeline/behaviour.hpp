#pragma once

#include <vector>

#include "audit/hazards.hpp"
#include "input/process.hpp"
#include "pipeline/name_book.hpp"

namespace premain::pipeline {

/// Whether the process's machine code can be read.
bool has_readable_code(const input::Process& process);

/// Reads the code of the events and of inherited +initializes into `evidence`, or adds a gap.
void read_behaviour(const input::Process& process, const predict::Order& order,
                    predict::MethodLookup& lookup, audit::Evidence& evidence,
                    std::vector<Gap>& gaps);

void want_names(const code::Behaviour& behaviour, NameBook& names);

/// Fills in what an event does, unless its code could not be read.
void describe_behaviour(const input::Process& process, const predict::Step& step,
                        const code::Behaviour& behaviour, const NameBook& names, Event& event);

}  // namespace premain::pipeline
