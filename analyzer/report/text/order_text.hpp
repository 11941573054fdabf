#pragma once

#include <string>
#include <vector>

#include "premain/report.hpp"
#include "report/launch_verdict.hpp"
#include "report/text/terminal.hpp"

namespace premain::report {

std::string order_text(const Report& report, const TextStyle& style);

/// Sections that other text reports share. Each writes nothing if it has nothing to say.
void write_notes(Page& page, const std::vector<std::string>& notes);
/// Without a title, there is no heading.
void write_findings(Page& page, std::string title, const std::vector<Finding>& findings,
                    const TextStyle& style);
/// The findings that end a launch, which go under the headline and nowhere else.
void write_crashes(Page& page, const Report& report, const TextStyle& style);
/// Whether it launches, then those findings.
void lead_with_verdict(Page& page, const Report& report, const TextStyle& style);
Ink ink_of(LaunchVerdict::Level level);
void write_gaps(Page& page, const Launch& launch, bool after_its_crashes = false);
void write_unchecked(Page& page, const Launch& launch);

/// The counts, the hazards and the heaviest events.
void write_summary(Page& page, const Launch& launch);

/// How a slice of an xcframework differs from the one that was shown in full.
void write_slice(Page& page, const Launch& shown, const Launch& slice, const TextStyle& style);

/// The numbered events, grouped by image, down to main().
void write_events(Page& page, const Launch& launch, const TextStyle& style);
/// The delegates, and the steps of each entry point.
void write_after_main(Page& page, const Launch& launch, const TextStyle& style);
void write_steps(Page& page, const std::vector<Step>& steps, const TextStyle& style);

}  // namespace premain::report
