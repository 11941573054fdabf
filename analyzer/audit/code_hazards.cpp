#include <fmt/format.h>

#include <map>

#include "audit/hazards.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

namespace premain::audit {
namespace {

class Finder {
 public:
  Finder(const predict::Order& order, const Evidence& evidence, const Describe& describe,
         Launch& launch)
      : evidence_(evidence), describe_(describe), launch_(launch), events_(launch.events) {
    for (std::size_t i = 0; i < order.steps.size(); ++i) {
      const predict::Step& step = order.steps[i];
      if (step.kind == EventKind::class_load) class_loads_[{step.image, step.index}] = i;
      if (step.address) at_.try_emplace({step.image, *step.address}, i);
    }
  }

  void early_initializes() {
    for (std::size_t i = 0; i < evidence_.behaviours.size(); ++i) {
      Finding finding{.rule = "initialize-before-load", .events = {refer_to(events_[i])}};
      std::vector<std::string> late;
      bool certain = false;
      for (const code::FoundInitialize& call : evidence_.behaviours[i].initializes) {
        const auto load =
            call.receiver.id ? class_loads_.find(*call.receiver.id) : class_loads_.end();
        if (load == class_loads_.end() || load->second <= i) continue;
        if (!reported_.insert(load->second).second) continue;
        certain = certain || call.certain;
        finding.events.push_back(refer_to(events_[load->second]));
        finding.subjects.push_back(class_name(call.receiver.name));
        late.push_back(mention(events_[load->second]));
      }
      if (late.empty()) continue;
      finding.message = fmt::format(
          "{} {} the +initialize of {} before {} has run, so the class is used before its +load "
          "has "
          "set it up. Move that set-up into +initialize, or send the message later.",
          mention(events_[i]), certain ? "triggers" : "may trigger", listed(finding.subjects, 4),
          listed(late, 4));
      launch_.findings.push_back(std::move(finding));
    }
  }

  void repeated_initializes() {
    std::map<Location, std::vector<std::size_t>> triggers;
    for (std::size_t i = 0; i < evidence_.behaviours.size() && !evidence_.repeated.empty(); ++i) {
      for (const code::FoundInitialize& call : evidence_.behaviours[i].initializes) {
        std::vector<std::size_t>& events = triggers[call.body.location().value_or(Location())];
        if (events.empty() || events.back() != i) events.push_back(i);
      }
    }
    for (const auto& [inheritance, methods] : evidence_.repeated) {
      const auto [name, owner] = describe_(inheritance.body);
      const std::string cls = class_name(inheritance.body.holder.name);
      Finding finding{.rule = "repeated-initialize", .subjects = {cls}};
      for (const std::size_t i : triggers[inheritance.body.location().value_or(Location())]) {
        finding.events.push_back(refer_to(events_[i]));
      }
      finding.message = fmt::format(
          "{} ({}) swizzles {} with no check of self and no once, and is inherited by {}. It can "
          "run {} "
          "times, and a second exchange undoes the first. Wrap it in dispatch_once, or in "
          "if (self == [{} class]).",
          name, owner, listed(methods, 2),
          counted(inheritance.heirs.size(), "subclass", "subclasses"), inheritance.heirs.size() + 1,
          cls);
      launch_.findings.push_back(std::move(finding));
    }
  }

  void super_loads() {
    std::map<std::size_t, std::set<std::size_t>> callers;
    for (std::size_t i = 0; i < evidence_.behaviours.size(); ++i) {
      for (const predict::Implementation& load : evidence_.behaviours[i].super_loads) {
        const auto event = at_.find(load.location().value_or(Location()));
        if (event != at_.end()) callers[event->second].insert(i);
      }
    }
    for (const auto& [again, indices] : callers) {
      Finding finding{.rule = "super-load", .subjects = {events_[again].key}};
      const std::string names = refer_to_all(indices, finding);
      finding.events.push_back(refer_to(events_[again]));
      finding.message = fmt::format(
          "{} runs {}: the runtime calls it, and so does [super load] in {}. Delete the [super "
          "load].",
          mention(events_[again]),
          indices.size() == 1 ? "twice" : fmt::format("{} times", indices.size() + 1), names);
      launch_.findings.push_back(std::move(finding));
    }
  }

  void swizzle_conflicts() {
    std::map<std::string_view, std::map<code::SummaryId, std::size_t>> by_method;
    for (std::size_t i = 0; i < evidence_.behaviours.size(); ++i) {
      for (const code::FoundSwizzle& swizzle : evidence_.behaviours[i].swizzles) {
        if (swizzle.method.find('?') == std::string::npos)
          by_method[swizzle.method].try_emplace(swizzle.origin, i);
      }
    }
    std::map<std::set<std::size_t>, std::vector<std::string>> by_events;
    for (const auto& [method, origins] : by_method) {
      if (origins.size() < 2) continue;
      std::set<std::size_t> indices;
      for (const auto& [origin, index] : origins) indices.insert(index);
      by_events[indices].emplace_back(method);
    }
    for (const auto& [indices, methods] : by_events) {
      Finding finding{.rule = "swizzle-conflict", .subjects = methods};
      const std::string names = refer_to_all(indices, finding);
      finding.message = fmt::format(
          "{} {} replaced by {}{}. The last one is called first, and the others only if it calls "
          "on. "
          "Keep one, or make sure that each calls the implementation that it replaced.",
          listed(methods, 3), methods.size() == 1 ? "is" : "are", names,
          launch_.ordered ? ", in that order" : "");
      launch_.findings.push_back(std::move(finding));
    }
  }

 private:
  std::string refer_to_all(const std::set<std::size_t>& indices, Finding& finding) const {
    std::vector<std::string> mentions;
    for (const std::size_t index : indices) {
      finding.events.push_back(refer_to(events_[index]));
      mentions.push_back(mention(events_[index]));
    }
    return listed(mentions, 4);
  }

  const Evidence& evidence_;
  const Describe& describe_;
  Launch& launch_;
  const std::vector<Event>& events_;
  std::map<ClassId, std::size_t> class_loads_;
  std::map<Location, std::size_t> at_;
  std::set<std::size_t> reported_;
};

}  // namespace

void find_code_hazards(const predict::Order& order, const Evidence& evidence,
                       const Describe& describe, Launch& launch) {
  Finder finder(order, evidence, describe, launch);
  if (launch.ordered) finder.early_initializes();
  finder.repeated_initializes();
  finder.super_loads();
  finder.swizzle_conflicts();
}

}  // namespace premain::audit
