// `diff`, `check` and `verify` as JSON.

#include "model/figures.hpp"
#include "report/compare_words.hpp"
#include "report/json/documents.hpp"
#include "report/launch_verdict.hpp"
#include "report/words.hpp"

namespace premain::report {
namespace {

Json json_of(const compare::Change& change) {
  const Event& event = *change.subject().event;
  return {{"change", name_of(change.kind)},
          {"name", or_null(event.name)},
          {"key", event.key},
          {"launch", change.launch},
          {"image", event.image},
          {"kind", name_of(event.kind)},
          {"owner", event.owner.name},
          {"old_name", change.before != nullptr ? or_null(change.before->event->name) : Json()},
          {"old_position", change.before != nullptr ? or_null(change.before->position) : Json()},
          {"position", change.after != nullptr ? or_null(change.after->position) : Json()},
          {"gained", labels_of(change.gained)},
          {"lost", labels_of(change.lost)},
          {"now_certain", labels_of(change.now_certain)},
          {"by_count", change.by_count},
          {"renamed", change.other_name != nullptr},
          {"other_name",
           change.other_name != nullptr ? or_null(change.other_name->event->name) : Json()},
          {"heavier", !change.growth.empty()}};
}

Json figures_json(const Image* image) {
  Json figures;
  if (image == nullptr) return figures;
  for (const FigureRow& row : figure_table)
    figures[std::string(row.name)] = or_null(figure_of(*image, row.id));
  return figures;
}

Json json_of(const std::vector<verify::Sighting>& sightings) {
  Json array = Json::array();
  for (const verify::Sighting& each : sightings) {
    array.push_back({{"name", each.name},
                     {"image", each.image},
                     {"position", or_null(each.position)},
                     {"line", or_null(each.line)}});
  }
  return array;
}

}  // namespace

Json diff_document(const compare::Diff& diff) {
  Json changes = Json::array();
  for (const compare::Change& change : diff.changes) changes.push_back(json_of(change));
  Json libraries = Json::array();
  for (const compare::LibraryChange& library : diff.libraries) {
    libraries.push_back({{"change", library.added ? "added" : "removed"},
                         {"name", library.name},
                         {"launch", library.launch}});
  }
  Json images = Json::array();
  for (const compare::ImageChange& image : diff.images) {
    images.push_back({{"name", image.subject().name},
                      {"launch", image.launch},
                      {"old", figures_json(image.before)},
                      {"new", figures_json(image.after)}});
  }
  Json owners = Json::array();
  for (const compare::OwnerChange& owner : diff.by_owner()) {
    owners.push_back({{"name", owner.name},
                      {"added", owner.added},
                      {"removed", owner.removed},
                      {"changed", owner.changed}});
  }
  Json steps = Json::array();
  for (const compare::StepChange& change : diff.after_main) {
    steps.push_back({{"change", change.added ? "added" : "removed"},
                     {"launch", change.launch},
                     {"entry", change.step->entry},
                     {"name", or_null(change.step->name)},
                     {"owner", change.step->owner.name},
                     {"tag", change.effect->tag},
                     {"call", change.effect->call}});
  }
  Json document = json_document();
  document["after_main"] = std::move(steps);
  document["libraries"] = std::move(libraries);
  document["images"] = std::move(images);
  document["owners"] = std::move(owners);
  document["complete"] = diff.complete;
  document["notes"] = diff.notes;
  document["changes"] = std::move(changes);
  return document;
}

std::string diff_json(const compare::Diff& diff, const Report& after) {
  Json document = diff_document(diff);
  document["crash"] = or_null(crash_line(after));
  return json_text(document);
}

std::string check_json(const Report& report, const gate::Judgement& judgement) {
  Json document = report_json(report);
  document["verdict"] = name_of(judgement.verdict);
  return json_text(document);
}

std::string verify_json(const Launch& launch, const verify::Verification& result) {
  const char* unless_different = launch.complete ? "match" : "incomplete";
  Json document = json_document();
  document["verdict"] = result.difference ? "mismatch" : unless_different;
  document["launch"] = launch.name;
  document["compared"] = Json::array();
  if (result.compared_loads) document["compared"].push_back("loads");
  if (result.compared_constructors) document["compared"].push_back("constructors");
  document["matched"] = result.matched;
  document["set_aside"] = result.set_aside;
  document["difference"] = nullptr;
  if (const auto& difference = result.difference) {
    document["difference"] = {{"before", json_of(difference->before)},
                              {"predicted", json_of(difference->predicted)},
                              {"logged", json_of(difference->logged)}};
  }
  document["notes"] = result.notes;
  document["gaps"] = gaps_json(launch.gaps);
  return json_text(document);
}

}  // namespace premain::report
