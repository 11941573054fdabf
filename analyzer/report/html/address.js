
// The address holds all that the reader has chosen, and the page is drawn from the address alone.
// So a link lands on what its sender saw, and Back undoes a step.

const view = JSON.parse(document.getElementById("data").textContent);
const NO_FILTERS = { q: "", owner: "", kind: "", weight: "", effects: "", certain: "" };
const isFiltered = (state) => Object.keys(NO_FILTERS).some((key) => state[key] !== "");

const launches = view.report.launches.map((launch, index) => {
  const extra = view.launches[index];
  const events = launch.events.map((event, place) => ({ ...event, ...extra.events[place], index: place }));
  const findings = launch.findings.map((finding, place) =>
    ({ ...finding, events: extra.eventsOfFindings[place].map((each) => events[each]) }));
  for (const finding of findings) {
    if (finding.severity !== "note") finding.events.forEach((event) => { event.flagged = true; });
  }
  return { ...launch, ...extra, events, findings, index };
});

const countOf = (launch, weight) => launch.events.filter((event) => event.work?.weight === weight).length;
const areSdks = launches.every((launch) => launch.type !== "executable") &&
  new Set(launches.map((launch) => launch.slice_of ?? launch.name)).size > 1;
const ranked = !areSdks ? launches : [...launches].sort((a, b) => countOf(b, "heavy") - countOf(a, "heavy") ||
  countOf(b, "light") - countOf(a, "light") || b.events.length - a.events.length);

// What stops a launch must not wait behind a menu.
const firstShown = ["crash", "error", "unknown", "warning"].map((level) => ranked.find((launch) => launch.level === level))
  .find(Boolean) ?? ranked[0];

// `mark` holds the effects and methods to point out in the open event, one to a line.
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const launch = launches.find((each) => each.name === (given.get("launch") ?? firstShown.name));
  const state = Object.fromEntries(["event", "mark", ...Object.keys(NO_FILTERS)].map((key) => [key, (launch && given.get(key)) ?? ""]));
  return { ...state, launch: launch ?? firstShown };
}

// A link may come from the page of another build.
function whatIsMissing(state) {
  const wanted = new URLSearchParams(location.hash.slice(1)).get("launch") ?? state.launch.name;
  if (wanted !== state.launch.name) return `This page has no launch "${wanted}". It shows ${state.launch.name}.`;
  const { events } = state.launch;
  const lacks = (what, value, has) => value !== "" && !events.some(has) && `${what} "${value}"`;
  const missing = list([
    lacks("event", state.event, (event) => numberOf(event) === state.event),
    lacks("owner", state.owner, (event) => event.owner.name === state.owner),
    lacks("event of the kind", state.kind, (event) => event.kind === state.kind),
    lacks("event of the weight", state.weight, (event) => event.work?.weight === state.weight),
    state.effects.split(",").map((tag) => lacks("effect", tag, (event) => allTags(event).includes(tag))),
  ]);
  if (missing.length > 0) return `${state.launch.name} has no ${missing.join(" and no ")}, which the link names.`;
  return state.event !== "" && !passes(events[state.event - 1], state) ? `The link's filters hide event ${state.event}.` : "";
}

function addressOf({ launch, ...rest }) {
  return `#${new URLSearchParams([["launch", launch.name], ...Object.entries(rest).filter(([, value]) => value !== "")])}`;
}

function go(changes, { replace = false } = {}) {
  const address = addressOf({ ...readAddress(), ...changes });
  if (replace) location.replace(address);
  else location.hash = address;
}

// It drops the filters, which could hide what it leads to.
function linkTo(launch, changes, attributes, ...children) {
  const href = addressOf({ launch, ...changes });
  // The address does not change if it is there already, but the reader may have scrolled away.
  return el("a", { href, onclick: () => location.hash === href && reveal(), ...attributes }, children);
}

const numberOf = (event) => String(event.index + 1);

const allTags = (event) => [...event.certain, ...event.likely, ...event.unlikely];

function eventLink(launch, event, labels = []) {
  const mark = labels.filter((label) => holdsMark(event.tree, { labels: [label], words: "" })).slice(0, 10).join("\n");
  return linkTo(launch, { event: numberOf(event), mark }, {}, el("code", {}, `${event.position ? `#${event.position} ` : ""}${nameOf(event)}`));
}

function eventLinks(launch, events, most, labels = []) {
  return events.length > 0 && el("p", { class: "links" }, events.slice(0, most).map((event) => eventLink(launch, event, labels)),
    events.length > most && el("span", { class: "dim" }, `and ${events.length - most} more`));
}
