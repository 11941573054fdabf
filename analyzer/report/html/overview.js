
// The launches, and what costs most in one.

function launchList() {
  if (launches.length === 1) return null;
  const link = (launch, ...children) => linkTo(launch, {}, { "data-launch": launch.index }, el("strong", {}, launch.name), children);
  const outlook = (launch, otherwise) => el("span", { class: launch.level }, launch.level === "clear" ? otherwise : launch.outlook);
  if (!areSdks) {
    return el("nav", { id: "launches", "aria-label": "Launches" },
      launches.map((launch) => link(launch, " ", outlook(launch, counted(launch.events.length, "event")))));
  }
  return section("sdks", "SDKs, heaviest first", pagedTable(["SDK", "Events", "Heavy", "Hazards", "Effects"], (launch) =>
    [link(launch), launch.events.length, countOf(launch, "heavy"), outlook(launch, ""), tagsOf(launch.events)], ranked).element);
}

function adviceFor(launch) {
  if (launch.advice.length === 0) return null;
  const items = el("ol", {});
  const pages = paged(items, 6, (item) => el("li", {}, el("details", item === launch.advice[0] ? { open: "" } : {},
    el("summary", {}, el("strong", {}, item.title), " ", el("span", { class: "dim" }, `(${list([item.owner, item.standing]).join("; ")})`)),
    el("p", { class: "dim" }, item.evidence),
    item.libraries.length > 0 && pagedTable(["Library", "Cost", "How to cut it"], (cells) => cells, item.libraries, 5).element, item.fix !== "" && el("p", {}, `Fix: ${item.fix}`),
    eventLinks(launch, item.events.map((index) => launch.events[index]), 3))));
  pages.show(launch.advice);
  return section("advice", `What to cut first (${launch.advice.length})`, items, pages.more);
}

function tagsOf(events) {
  const certain = new Set(events.flatMap((event) => event.certain));
  const likely = new Set(events.flatMap((event) => event.likely).filter((tag) => !certain.has(tag)));
  return [
    [...certain].sort().map((tag) => [el("span", { class: "tag" }, tag), " "]),
    likely.size > 0 && el("span", { class: "likely" }, `likely: ${[...likely].sort().join(", ")}`),
  ];
}

function owners(launch) {
  const heavy = (events) => events.filter((event) => event.work?.weight === "heavy").length;
  const groups = [...groupBy(launch.events, (event) => event.owner.name)]
    .sort((a, b) => heavy(b[1]) - heavy(a[1]) || b[1].length - a[1].length);
  const table = pagedTable(["Owner", "Events", "Heavy", "Effects"], ([name, events]) =>
    [linkTo(launch, { owner: name }, {}, name), events.length, heavy(events), tagsOf(events)], groups, 6);
  return groups.length > 1 && section("owners", "Events by owner", table.element,
    el("p", { class: "dim" }, "An owner is whose code it is: a pod, package or framework."));
}
