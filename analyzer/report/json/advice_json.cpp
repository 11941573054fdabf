#include "report/advice_report.hpp"
#include "report/json/documents.hpp"
#include "report/words.hpp"

namespace premain::report {

namespace {

Json advice_items(const Report& report) {
  Json items = Json::array();
  for (const advice::Advice& item : advice::advise(report)) {
    Json events = Json::array();
    for (const Event* event : item.events)
      events.push_back({{"key", event->key},
                        {"position", or_null(event->position)},
                        {"name", or_null(event->name)}});
    Json libraries = Json::array();
    for (const advice::LibraryCost& library : item.libraries)
      libraries.push_back(
          {{"name", library.image->name}, {"cost", library.cost}, {"fix", library.fix}});
    items.push_back({{"launch", item.launch->name},
                     {"also_in", item.also_in},
                     {"kind", name_of(item.kind)},
                     {"title", item.title},
                     {"owner", or_null(item.owner)},
                     {"image", or_null(item.image)},
                     {"events", events},
                     {"libraries", libraries},
                     {"step", item.step == nullptr ? Json()
                                                   : Json{{"entry", item.step->entry},
                                                          {"name", or_null(item.step->name)}}},
                     {"evidence", item.evidence},
                     {"fix", item.fix},
                     {"weight", name_of(item.weight)},
                     {"certain", item.certain},
                     {"measured_ns", or_null(item.measured_ns)}});
  }
  return items;
}

}  // namespace

std::string advice_json(const Report& report) {
  Json document = json_document();
  document["advice"] = advice_items(report);
  std::vector<std::string> caveats = advice_caveats(report);
  if (const auto crash = crash_caveat(report)) caveats.insert(caveats.begin(), *crash);
  document["caveats"] = caveats;
  document["notes"] = report.notes;
  return json_text(document);
}

}  // namespace premain::report
