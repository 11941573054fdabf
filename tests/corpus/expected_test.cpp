#include <nlohmann/json.hpp>

#include "support/corpus.hpp"
#include "support/reports.hpp"

namespace premain::test {
namespace {

using nlohmann::json;

TEST(Corpus, EveryCaseGivesItsExpectedEvents) {
  const json cases = json::parse(read_file(source("testdata/corpus/expected.json")));
  ASSERT_EQ(cases.size(), 18U);
  for (const json& expected : cases) {
    const fs::path input =
        vendor(expected["package"].get<std::string>(), expected["input"].get<std::string>());
    SCOPED_TRACE(input.string() + " " + expected["arch"].dump());
    const Outcome outcome = run_premain({input, "--arch", expected["arch"], "--format", "json"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const json report = json::parse(outcome.out);
    json events = json::array();
    for (const json& event : report["launches"][0]["events"]) {
      events.push_back({event["image"], event["kind"], event["address"],
                        event[event["kind"] == "constructor" ? "symbol" : "name"]});
    }
    EXPECT_EQ(events, expected["events"]);
    EXPECT_EQ(schema_errors(outcome.out, "order"), "");
  }
}

}  // namespace
}  // namespace premain::test
