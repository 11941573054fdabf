#pragma once

// Each command's answer in each of its formats.

#include <optional>
#include <string>
#include <string_view>

#include "audit/diff.hpp"
#include "audit/gate.hpp"
#include "audit/verify.hpp"
#include "report/terminal.hpp"

namespace premain::report {

/// None for `order`.
using Judged = std::optional<audit::Judgement>;

std::string check_text(const Report& report, const audit::Judgement& judgement,
                       const TextStyle& style);
std::string check_json(const Report& report, const audit::Judgement& judgement);
std::string markdown(const Report& report, const Judged& judged);
std::string html(const Report& report, const Judged& judged);
std::string sarif(const Report& report, const Judged& judged);
std::string junit(const Report& report, const Judged& judged);
std::string xcode_lines(const Report& report, const Judged& judged);
std::string github_annotations(const Report& report, const Judged& judged);

std::string diff_text(const audit::Diff& diff, const TextStyle& style);
std::string diff_json(const audit::Diff& diff);
std::string diff_markdown(const audit::Diff& diff);
std::string diff_html(const audit::Diff& diff, const Report& after);

std::string verify_text(const Launch& launch, const audit::Verification& result,
                        const TextStyle& style);
std::string verify_json(const Launch& launch, const audit::Verification& result);

}  // namespace premain::report
