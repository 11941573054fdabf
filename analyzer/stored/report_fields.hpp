#pragma once

// The JSON name of each field of the public structs, in the order in which they are written.

#include "model/figures.hpp"
#include "premain/report.hpp"
#include "stored/json_fields.hpp"

namespace premain::stored {

void fields(Is<Measured> auto& time, auto& field) {
  field.required("ns", time.ns);
  field.optional("source", time.source);
}

void fields(Is<ProfileSummary> auto& profile, auto& field) {
  field.required("unattributed_ns", profile.unattributed_ns);
  field.optional("notes", profile.notes);
}

void fields(Is<Owner> auto& owner, auto& field) {
  field.required("name", owner.name);
  field.optional("source", owner.source);
  field.optional("file", owner.file);
  field.optional("line", owner.line);
  field.optional("object", owner.object);
  field.optional("vendor", owner.vendor);
}

void fields(Is<Initialize> auto& call, auto& field) {
  field.required("receiver", call.receiver);
  field.required("method", call.method);
  field.optional("certain", call.certain);
  field.optional("image", call.image);
  field.optional("path", call.path);
}

void fields(Is<Effect> auto& effect, auto& field) {
  field.required("tag", effect.tag);
  field.optional("call", effect.call);
  field.optional("path", effect.path);
  field.optional("deferred", effect.deferred);
  field.optional("certain", effect.certain);
  field.optional("likely", effect.likely);
  field.optional("weight", effect.weight);
  field.optional("in_unread_code", effect.in_unread_code);
  field.optional("condition", effect.condition);
  field.optional("owner", effect.owner);
  field.optional("image", effect.image);
}

void fields(Is<Swizzle> auto& swizzle, auto& field) {
  field.required("method", swizzle.method);
  field.optional("path", swizzle.path);
  field.optional("deferred", swizzle.deferred);
  field.optional("certain", swizzle.certain);
  field.optional("likely", swizzle.likely);
  field.optional("condition", swizzle.condition);
  field.optional("hook_for", swizzle.hook_for);
}

void fields(Is<Loss> auto& loss, auto& field) {
  field.required("kind", loss.kind);
  field.optional("message", loss.message);
  field.optional("image", loss.image);
  field.address("address", loss.address);
  field.optional("path", loss.path);
}

void fields(Is<WorkSize> auto& work, auto& field) {
  field.optional("instructions", work.instructions);
  field.optional("system_calls", work.system_calls);
  field.optional("allocations", work.allocations);
  field.optional("globals", work.globals);
  field.optional("global_bytes", work.global_bytes);
}

void fields(Is<Reading> auto& reading, auto& field) {
  field.optional("unresolved_calls", reading.unresolved_calls);
  field.optional("bound_reached", reading.bound_reached);
  field.optional("deferred_bound_reached", reading.deferred_bound_reached);
  field.optional("marks", reading.marks);
  field.optional("preempted", reading.preempted);
  field.optional("most_work", reading.most_work);
  field.optional("complete", reading.complete);
  field.optional("losses", reading.losses, reading.complete.has_value());
}

void fields(Is<Global> auto& global, auto& field) {
  field.optional("name", global.name);
  field.address("address", global.address);
  field.required("constructs", global.constructs);
  field.required("destroys_at_exit", global.destroys_at_exit);
  field.optional("from_constants", global.from_constants);
}

void fields(Is<Work> auto& work, auto& field) {
  field.required("weight", work.weight);
  field.optional("instructions", work.instructions);
  field.optional("system_calls", work.system_calls);
  field.optional("allocations", work.allocations);
  field.optional("does_nothing", work.does_nothing);
  field.optional("shares_state", work.shares_state);
  field.optional("likely", work.likely);
}

void fields(Is<OffSwitch> auto& setting, auto& field) {
  field.required("store", setting.store);
  field.required("key", setting.key);
  field.optional("value", setting.value);
  field.optional("stops", setting.stops);
}

void fields(Is<Opening> auto& opening, auto& field) {
  field.optional("path", opening.path);
  field.required("outcome", opening.outcome);
  field.optional("image", opening.image);
}

void fields(Is<Event> auto& event, auto& field) {
  field.optional("position", event.position);
  field.required("kind", event.kind);
  field.optional("name", event.name);
  field.optional("symbol", event.symbol);
  field.required("image", event.image);
  field.address("address", event.address);
  field.required("key", event.key);
  field.optional("reason", event.reason);
  field.optional("runs_with", event.runs_with);
  field.optional("pulled_by", event.pulled_by);
  field.optional("opened_by", event.opened_by);
  field.optional("after_main", event.after_main);
  field.optional("owner", event.owner);
  field.optional("measured", event.measured);
  field.optional("initializes", event.initializes);
  field.optional("effects", event.effects);
  field.optional("swizzles", event.swizzles);
  field.optional("reading", event.reading);
  field.optional("globals", event.globals);
  field.optional("calls", event.calls);
  field.optional("strings", event.strings);
  field.optional("work", event.work);
  field.optional("opens", event.opens);
  field.optional("off_switches", event.off_switches);
}

void fields(Is<Step> auto& step, auto& field) {
  field.required("entry", step.entry);
  field.optional("name", step.name);
  field.optional("own_code", step.own_code);
  field.optional("certain", step.certain);
  field.optional("likely", step.likely);
  field.required("image", step.image);
  field.address("address", step.address);
  field.optional("owner", step.owner);
  field.optional("initializes", step.initializes);
  field.optional("effects", step.effects);
  field.optional("swizzles", step.swizzles);
  field.optional("reading", step.reading);
  field.optional("work", step.work);
  field.optional("off_switches", step.off_switches);
}

void fields(Is<Delegate> auto& delegate, auto& field) {
  field.required("role", delegate.role);
  field.required("name", delegate.name);
  field.optional("source", delegate.source);
}

void fields(Is<LoadFigures> auto& load, auto& field) {
  using enum Figure;
  for (const Figure figure :
       {bytes, fixups, dirty_pages, imports, selectors, swift_types, swift_conformances})
    field.required(row_of(figure).name, load.*row_of(figure).member);
}

void fields(Is<LibraryUse> auto& use, auto& field) {
  field.required("symbols", use.symbols);
  field.required("data_symbols", use.data_symbols);
  field.required("has_resources", use.has_resources);
}

void fields(Is<Image> auto& image, auto& field) {
  field.required("name", image.name);
  field.optional("path", image.path);
  field.optional("uuid", image.uuid);
  field.optional("bundle_id", image.bundle_id);
  field.optional("chained_fixups", image.chained_fixups);
  field.optional("classes", image.classes);
  field.optional("categories", image.categories);
  field.optional("load", image.load);
  field.optional("use", image.use);
  field.optional("reason", image.reason);
  field.optional("measured", image.measured);
  field.optional("linked_by", image.linked_by);
  field.optional("links", image.links);
  field.optional("opened_by", image.opened_by);
  field.optional("only_opened", image.only_opened);
  field.optional("after_main", image.after_main);
}

void fields(Is<NotRun> auto& entry, auto& field) {
  field.required("name", entry.name);
  field.optional("path", entry.path);
  field.optional("reason", entry.reason);
  field.optional("message", entry.message);
  field.optional("events", entry.events);
}

void fields(Is<Unread> auto& library, auto& field) {
  field.required("name", library.name);
  field.optional("reason", library.reason);
}

void fields(Is<EventRef> auto& event, auto& field) {
  field.required("key", event.key);
  field.optional("position", event.position);
}

void fields(Is<Finding> auto& finding, auto& field) {
  field.required("rule", finding.rule);
  field.required("severity", finding.severity);
  field.optional("fatal", finding.fatal);
  field.optional("only_on", finding.only_on);
  field.optional("scope", finding.scope);
  field.optional("message", finding.message);
  field.optional("events", finding.events);
  field.optional("subjects", finding.subjects);
  field.optional("image", finding.image);
  field.optional("accept_command", finding.accept_command);
  field.optional("allow_entry", finding.allow_entry);
}

void fields(Is<Gap> auto& gap, auto& field) {
  field.required("code", gap.code);
  field.required("affects", gap.affects);
  field.optional("image", gap.image);
  field.optional("message", gap.message);
}

void fields(Is<Unchecked> auto& part, auto& field) {
  field.required("code", part.code);
  field.optional("message", part.message);
}

void fields(Is<Launch> auto& launch, auto& field) {
  field.required("name", launch.name);
  field.optional("arch", launch.arch);
  field.optional("platform", launch.platform);
  field.optional("minimum_os", launch.minimum_os);
  field.optional("slice_of", launch.slice_of);
  field.optional("helper", launch.helper);
  field.optional("type", launch.type);
  field.optional("ordered", launch.ordered);
  field.required("complete", launch.complete);
  field.optional("profile", launch.profile);
  field.optional("images", launch.images);
  field.required("events", launch.events);
  field.optional("delegates", launch.delegates);
  field.optional("after_main", launch.after_main);
  field.optional("not_run", launch.not_run);
  field.optional("unread", launch.unread);
  field.optional("findings", launch.findings);
  field.optional("unchecked", launch.unchecked);
  field.optional("gaps", launch.gaps);
}

void fields(Is<Coverage> auto& coverage, auto& field) {
  field.required("rules", coverage.rules);
  field.required("tags", coverage.tags);
  field.required("scopes", coverage.scopes);
}

void fields(Is<Report> auto& report, auto& field) {
  field.required("launches", report.launches);
  field.optional("notes", report.notes);
  field.optional("coverage", report.coverage);
}

}  // namespace premain::stored
