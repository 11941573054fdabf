#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>
#include <tuple>
#include <utility>

#include "core/text.hpp"
#include "model/placement.hpp"
#include "model/stored_labels.hpp"
#include "report/behaviour_words.hpp"
#include "report/folding.hpp"
#include "report/text/order_text.hpp"
#include "report/text/tree_text.hpp"
#include "report/words.hpp"

namespace premain::report {
namespace {

constexpr std::size_t name_column = 2;
constexpr std::size_t detail_indent = 4;

std::string and_more(std::size_t total) {
  return total > 1 ? fmt::format(" and {} more", total - 1) : "";
}

Cell kind_cell(EventKind kind) {
  switch (kind) {
    case EventKind::class_load: return {"class", Ink::cyan};
    case EventKind::category_load: return {"category", Ink::magenta};
    case EventKind::routine: return {"-init", Ink::blue};
    case EventKind::constructor: break;
  }
  return {"constructor", Ink::green};
}

std::string how_linked(const Image& image) {
  const std::string linked_by = image.linked_by.value_or("");
  switch (rule_of(image).value_or(ImageRule::after_its_dependencies)) {
    case ImageRule::libsystem_first: return "part of libSystem";
    case ImageRule::inserted_first: return "inserted";
    case ImageRule::dependency_first: return "linked by " + linked_by;
    case ImageRule::upward_link_last:
      return fmt::format("linked upward by {}, so it runs late", linked_by);
    case ImageRule::opened:
    case ImageRule::after_its_dependencies: break;
  }
  return "";
}

std::string why_here(const Image& image) {
  std::string link = how_linked(image);
  if (!image.opened_by && image.after_main)
    return link + (link.empty() ? "" : ", ") + "opened by main()";
  if (!image.opened_by) return link;
  return fmt::format("{}{}opened by #{}{}", link, link.empty() ? "" : ", ", *image.opened_by,
                     image.only_opened ? "" : " earlier than it would run otherwise");
}

// A file that the event's name gives away is not said again.
std::string place_in_source(const Event& event) {
  const std::string label = source_label(event.owner);
  // "UIView+Extras.m" is told by +[UIView(Extras) load].
  const bool told =
      !event.owner.line && event.name &&
      std::ranges::any_of(split(without_extension(label), '+'), [&](std::string_view part) {
        return event.name->find(part) != std::string::npos;
      });
  return told ? "" : label;
}

class EventWriter {
 public:
  EventWriter(Page& page, const Launch& launch, const TextStyle& style)
      : page_(page), launch_(launch), verbose_(style.verbose), roomy_(style.is_roomy()) {
    for (const Image& image : launch.images) {
      if (launch.ordered) unshown_.emplace(image.name, &image);
    }
  }

  void run() {
    for (const std::span<const Event> run : fold_events(launch_)) {
      if (run.front().after_main) write_main();
      start_group(run.front());
      if (run.size() > 1 && !verbose_) {
        write_fold(run);
      } else {
        for (const Event& event : run) write_event(event);
      }
    }
    write_end();
  }

 private:
  void start_group(const Event& event) {
    const std::string name =
        launch_.ordered ? event.runs_with : event.owner.object.value_or(event.image);
    if (name == group_) return;
    group_ = name;
    page_.line();
    // Two images can have one name, so each is used once. After a dlopen, an image's turn goes on.
    const auto found = unshown_.lower_bound(name);
    if (found == unshown_.end() || found->first != name) {
      page_.line({{name, Ink::bold}, {launch_.ordered ? "continued" : "", Ink::dim}});
      return;
    }
    const Image& image = *found->second;
    unshown_.erase(found);
    page_.line({{name, Ink::bold},
                {why_here(image), Ink::dim},
                {image.measured ? "+loads: " + time_label(image.measured) : "", Ink::bold},
                {verbose_ ? image.path : "", Ink::dim}});
  }

  // What always happens is in the row, and what is likely under it. -v has the unlikely.
  void write_row(std::string place, const Event& event, std::string name, const std::string& source,
                 const std::optional<Measured>& time) {
    TagLists tags = tag_lists(event);
    const bool heavy = event.work && event.work->weight == Weight::heavy;
    const bool own =
        event.owner.name == without_extension(event.image) || event.owner.name == event.image;
    const std::string owner =
        own ? source : event.owner.name + (source.empty() ? "" : ", ") + source;
    if (roomy_) {
      page_.row({{std::move(place), Ink::dim, true},
                 kind_cell(event.kind),
                 {std::move(name), heavy ? Ink::bold : Ink::plain},
                 {time_label(time), Ink::bold, true},
                 {heavy ? "heavy" : "", Ink::red},
                 {.text = effect_tags({tags.certain}), .ink = Ink::yellow, .widest = 24},
                 {owner, own ? Ink::dim : Ink::blue}});
    } else {
      std::vector<std::string> parts{time_label(time), heavy ? "heavy" : "",
                                     effect_tags({tags.certain}), own ? "" : event.owner.name};
      std::erase(parts, "");
      page_.row({{std::move(place), Ink::dim, true},
                 {},
                 {std::move(name), heavy ? Ink::bold : Ink::plain},
                 {fmt::format("{}", fmt::join(parts, "; ")), Ink::yellow}});
    }
    // A swizzle gets a line of its own.
    if (!hooked_methods(event).empty()) std::erase(tags.likely, name_of(Tag::swizzle));
    if (!verbose_) remark(effect_tags({.likely = tags.likely}));
  }

  void write_fold(std::span<const Event> run) {
    const Event& first = run.front();
    const std::string range =
        first.position ? fmt::format("{}-{}", *first.position, *first.position + run.size() - 1)
                       : "";
    std::optional<Measured> total;
    for (const Event& event : run) {
      if (event.measured)
        total = {(total ? total->ns : 0) + event.measured->ns, event.measured->source};
    }
    write_row(range, first, fold_title(run), "", total);
    const std::string shared = what_they_share(run);
    remark(shared + (shared.empty() ? "" : "; ") + "-v lists them");
    remark(shortfall(first));
  }

  void write_event(const Event& event) {
    // An archive's member is the heading, and elsewhere says little.
    const bool has_source = event.owner.file || (verbose_ && launch_.ordered);
    write_row(event.position ? std::to_string(*event.position) : "", event, display_name(event),
              has_source ? place_in_source(event) : "", event.measured);
    if (event.pulled_by) {
      const std::string home = event.image == event.runs_with ? "" : "from " + event.image + ", ";
      detail({fmt::format("{}early as an ancestor of {}", home, *event.pulled_by), Ink::dim});
    }
    if (event.kind == EventKind::class_load && read_key(event.key).is_category() && event.symbol) {
      detail({"merged by the linker from " + *event.symbol, Ink::dim});
    }
    if (event.opened_by && event.reason == name_of(EventRule::load_queued))
      remark(fmt::format("queued by #{} until the +loads before it have run", *event.opened_by));
    remark(telling_strings(event));
    write_openings(event);
    if (verbose_) {
      write_particulars(event);
    } else {
      if (event.initializes) write_initializes(*event.initializes);
      write_swizzles(event);
      remark(shortfall(event));
    }
  }

  void remark(std::string text) {
    if (!text.empty()) detail({std::move(text), Ink::dim});
  }

  void detail(Cell text) { page_.under(name_column, {std::move(text)}, detail_indent); }

  void write_initializes(const std::vector<Initialize>& initializes) {
    constexpr std::size_t most = 4;
    std::size_t certain = 0;
    std::vector<const Initialize*> possible;
    for (const Initialize& call : initializes) {
      if (!call.certain) {
        possible.push_back(&call);
      } else if (++certain <= most) {
        detail({describe(call)});
      }
    }
    if (certain > most) remark(fmt::format("and {} more +initialize calls", certain - most));
    if (!possible.empty()) remark(describe(*possible.front()) + and_more(possible.size()));
  }

  void write_swizzles(const Event& event) {
    std::vector<const Swizzle*> swizzles = hooked_methods(event);
    std::erase_if(swizzles, [](const Swizzle* swizzle) { return swizzle->deferred; });
    if (swizzles.empty()) return;
    // Of an exchange that is not paired, the original has the shorter name.
    const Swizzle& shown = **std::ranges::min_element(swizzles, {}, [](const Swizzle* each) {
      return std::tuple(each->method.find('?') != std::string::npos, each->certain == false,
                        each->method.size());
    });
    const bool certain = shown.certain.value_or(true);
    detail({(certain ? "swizzles " : "may swizzle ") +
                (shown.method.ends_with("[? ?]") ? "a method that is not known" : shown.method) +
                and_more(swizzles.size()),
            certain ? Ink::plain : Ink::dim});
  }

  void write_openings(const Event& event) {
    for (const Opening& opening : openings_of(event)) {
      const OpenOutcome outcome = outcome_of(opening);
      if (outcome == OpenOutcome::system && !verbose_) continue;
      const bool settled = outcome == OpenOutcome::followed || outcome == OpenOutcome::system;
      detail({describe(opening), settled ? Ink::dim : Ink::yellow});
    }
  }

  void write_particulars(const Event& event) {
    write_tree(page_, call_tree(outcomes_of(event)), name_column, detail_indent, true);
    if (event.globals) {
      for (const Global& global : *event.globals) detail({describe(global)});
    }
    if (event.work) remark(describe(*event.work));
    if (!event.reading) return;
    const Reading& reading = *event.reading;
    if (!reading.losses.empty()) return;
    remark(shortfall(event));
    if (reading.unresolved_calls > 0) remark(counted(reading.unresolved_calls, "unresolved call"));
  }

  void write_main() {
    if (std::exchange(has_reached_main_, true)) return;
    const std::vector<std::string> opened = opened_by_main(launch_);
    page_.line();
    if (launch_.type == "executable") {
      page_.line(
          {{"main()", Ink::bold}, {opened.empty() ? "" : "opens " + listed(opened), Ink::dim}});
      if (launch_.events.empty() && !launch_.after_main)
        page_.line({{"--after-main reads on: main() and the app's launch callbacks.", Ink::dim}});
    } else if (launch_.ordered && launch_.arch) {
      page_.line(
          {{"main()", Ink::bold},
           {"of the program that links this library, after that program's own events", Ink::dim}});
    } else if (launch_.arch) {
      page_.line(
          {{"There is no order yet: the linker sets it, and takes only the members that it needs.",
            Ink::dim}});
    }
  }

  void write_end() {
    write_main();
    const auto unnamed = static_cast<std::size_t>(
        std::ranges::count_if(launch_.events, [](const Event& event) { return !event.name; }));
    if (unnamed == 0) return;
    page_.line();
    page_.paragraph(
        {fmt::format(
             "{} no name. Pass this build's dSYM with --dsym, or its link map with --link-map.",
             counted(unnamed, "event has", "events have")),
         Ink::dim});
  }

  Page& page_;
  const Launch& launch_;
  bool verbose_;
  /// There is room for a column each, and for the kind, which most names give away.
  bool roomy_;
  bool has_reached_main_ = false;
  std::optional<std::string> group_;
  std::multimap<std::string, const Image*> unshown_;
};

}  // namespace

void write_events(Page& page, const Launch& launch, const TextStyle& style) {
  EventWriter(page, launch, style).run();
}

}  // namespace premain::report
