// The page is the same for every report. The data goes in as JSON, and the script puts it on the
// page as text only.

#include <algorithm>

#include "core/text.hpp"
#include "report/compare_words.hpp"
#include "report/html/launch_view.hpp"
#include "report/html_assets.hpp"
#include "report/json/documents.hpp"
#include "report/launch_verdict.hpp"
#include "report/step_words.hpp"
#include "report/words.hpp"

namespace premain::report {
namespace {

std::string page(const Report& report, Json view) {
  view["launches"] = Json::array();
  for (const Launch& launch : report.launches)
    view["launches"].push_back(launch_view(report, launch));
  const LaunchVerdict verdict = overall_verdict(report);
  if (!view.contains("verdict"))
    view["verdict"] = {{"name", name_of(verdict.level)}, {"line", verdict.text}};
  view["report"] = report_json(report);
  // With no `<` left, nothing in a name can end the script element or open a comment.
  const std::string data = replace_all(
      replace_all(view.dump(-1, ' ', true, Json::error_handler_t::replace), "<", "\\u003c"), ">",
      "\\u003e");
  const std::string frame =
      replace_all(replace_all(html_page, "/*STYLE*/", html_style), "/*SCRIPT*/", html_script);
  return replace_all(frame, "/*DATA*/", data);
}

}  // namespace

std::string html(const Report& report, const Judged& judged) {
  Json view{{"judged", judged.has_value()}};
  if (judged) {
    view["verdict"] = {{"name", crash_line(report) ? "crash" : name_of(judged->verdict)},
                       {"line", verdict_line(report, *judged)},
                       {"noCrash", no_crash_line(report, *judged).value_or("")}};
  }
  return page(report, std::move(view));
}

std::string diff_html(const compare::Diff& diff, const Report& after, const std::string& old_name,
                      const std::string& new_name) {
  Json view = diff_document(diff);
  view["summary"] = diff_summary(diff);
  view["inputs"] = {old_name, new_name};
  view["changes"] = Json::array();
  std::vector<const compare::Change*> changes = changes_to_show(diff);
  std::ranges::stable_sort(changes, std::greater(), importance);
  for (const compare::Change* change : changes) {
    const Event& event = *change->subject().event;
    Json& row = view["changes"].emplace_back(Json{{"change", change_label(*change)},
                                                  {"name", display_name(event)},
                                                  {"owner", event.owner.name},
                                                  {"launch", change->launch},
                                                  {"detail", change_detail(*change)}});
    std::vector<EffectKey> marked = change->gained;
    marked.insert(marked.end(), change->now_certain.begin(), change->now_certain.end());
    row["marked"] = labels_of(marked);
    for (std::size_t i = 0; change->after != nullptr && i < after.launches.size(); ++i) {
      if (diff.sides->second.launches[i].name == change->launch)
        row["place"] = {i, &event - after.launches[i].events.data()};
    }
  }
  for (const compare::StepChange& change : diff.after_main) {
    view["changes"].push_back({{"change", change.added ? "added" : "removed"},
                               {"name", display_name(*change.step)},
                               {"owner", change.step->owner.name},
                               {"launch", change.launch},
                               {"detail", describe(change)}});
  }
  for (std::size_t i = 0; i < diff.images.size(); ++i)
    view["images"][i]["detail"] = image_detail(diff.images[i]);
  return page(after, {{"diff", std::move(view)}});
}

}  // namespace premain::report
