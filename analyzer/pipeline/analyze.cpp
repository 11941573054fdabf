#include "pipeline/launches.hpp"
#include "premain/premain.hpp"

namespace premain {

Report analyze(const std::filesystem::path& input, const Options& options) {
  Report report;
  report.notes = pipeline::for_each_launch(input, options, [&](pipeline::Prediction& prediction) {
    report.launches.push_back(std::move(prediction.launch));
    return true;
  });
  return report;
}

std::string_view version() { return PREMAIN_VERSION; }

}  // namespace premain
