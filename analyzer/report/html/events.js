
// The table of events, its filters, and the swizzles of the events that it shows.

function linesOf(event) {
  const inTree = (node) => [node.text, node.condition, node.children.map(inTree)];
  event.lines ??= list([nameOf(event), event.owner.name, event.image, event.owner.file, event.strings, event.hooked, inTree(event.tree), event.facts]);
  return event.lines;
}

const matchIn = (event, words) => linesOf(event).find((line) => line.toLowerCase().includes(words));

function passes(event, state) {
  const words = state.q.trim().toLowerCase();
  const tags = state.certain ? event.certain : allTags(event);
  const wanted = list(state.effects.split(","));
  return [event.owner.name, ""].includes(state.owner) && [event.kind, ""].includes(state.kind) &&
    [event.work?.weight, ""].includes(state.weight) && (!state.certain || tags.length > 0) &&
    (wanted.length === 0 || wanted.some((tag) => tags.includes(tag))) &&
    (words === "" || words === `#${numberOf(event)}` || matchIn(event, words) !== undefined);
}

function whyItMatches(event, words) {
  const line = words === "" ? undefined : matchIn(event, words);
  if (line === undefined || line === nameOf(event)) return null;
  const at = line.toLowerCase().indexOf(words);
  return el("div", { class: "dim match" }, "matches ", el("code", {}, line.slice(Math.max(0, at - 60), at),
    el("mark", {}, line.slice(at, at + words.length)), clip(line.slice(at + words.length), 60)));
}

function eventDetails(launch, event, state) {
  const marks = { labels: list([state.mark.split("\n"), state.effects.split(",")]), words: state.q.trim().toLowerCase() };
  const { file, line, source } = event.owner;
  return el("tr", { id: "open" }, el("td", { colspan: 6 },
    event.tree.condition !== "" && el("p", { class: "condition" }, `${event.tree.condition}:`),
    treeOf(event.tree.children, marks),
    list([event.facts, event.shortfall]).map((fact) => el("p", { class: "dim" }, fact)),
    launch.findings.filter((finding) => finding.events.includes(event)).slice(0, 20).map((finding) =>
      el("p", { class: finding.severity }, `${finding.rule}: ${finding.message}`)),
    el("p", { class: "why" }, event.why),
    el("p", { class: "dim" }, list([`${event.image} at ${event.address ?? "?"}`, file && `${file}${line ? `:${line}` : ""}`,
      `owner known from ${source.replace("_", " ")}`]).join("; "))));
}

function eventRows(launch, event, state) {
  const isOpen = state.event === numberOf(event);
  const toggle = addressOf({ ...state, mark: "", event: isOpen ? "" : numberOf(event) });
  const unlikely = event.unlikely.filter((tag) => state.effects.split(",").includes(tag));
  const cost = event.time || (event.work?.weight ?? "");
  return [
    el("tr", { class: isOpen ? "event open" : "event" },
      el("td", { class: "dim" }, event.position), el("td", {}, kindLabel(event.kind)),
      el("td", { class: "name" }, el("a", { id: `event-${numberOf(event)}`, href: toggle, "aria-expanded": isOpen }, el("code", {}, nameOf(event))),
        event.flagged && [" ", el("span", { class: "error" }, "hazard")],
        event.opened_by !== null && el("span", { class: "dim" }, ` opened by #${event.opened_by}`),
        event.opened_by === null && event.after_main && el("span", { class: "dim" }, " opened by main()"),
        event.uses !== "" && el("div", { class: "dim" }, event.uses), whyItMatches(event, state.q.trim().toLowerCase())),
      el("td", {}, event.owner.name), el("td", { class: event.time ? "time" : `weight ${cost}` }, cost),
      el("td", { class: "tags" }, tagsOf([event]), unlikely.length > 0 && el("span", { class: "dim" }, ` unlikely: ${unlikely.join(", ")}`),
        event.shortfall !== "" && el("span", { class: "dim" }, " (may do more)"))),
    isOpen && eventDetails(launch, event, state),
  ];
}

function filterBar(launch) {
  const distinct = (valuesOf) => [...new Set(list(launch.events.map(valuesOf)))].sort();
  const change = (changes, options) => go({ event: "", mark: "", ...changes }, options);
  const menu = (key, valuesOf) => el("select", { id: key, onchange: ({ target }) => change({ [key]: target.value }) },
    el("option", { value: "" }, "all"),
    distinct(valuesOf).map((value) => el("option", { value }, key === "kind" ? KINDS[value] : clip(value, 40))));
  const menus = { owner: menu("owner", (event) => event.owner.name), kind: menu("kind", (event) => event.kind), weight: menu("weight", (event) => event.work?.weight) };
  // A word that is typed is one step of the history.
  const search = el("input", { id: "search", type: "search", placeholder: "name, file or call (press /)",
    oninput: () => change({ q: search.value }, { replace: readAddress().q !== "" }) });
  const boxes = distinct(allTags).map((value) => el("input", { type: "checkbox", value,
    onchange: () => change({ effects: boxes.filter((box) => box.checked).map((box) => box.value).join(",") }) }));
  const certain = el("input", { id: "certain", type: "checkbox", onchange: () => change({ certain: certain.checked ? "1" : "" }) });
  const clear = el("button", { id: "clear", onclick: () => { change(NO_FILTERS); search.focus(); } }, "Clear filters");
  const count = el("span", { id: "count", class: "dim", role: "status" });
  function show(state, found) {
    if (search.value !== state.q) search.value = state.q;
    for (const [key, select] of Object.entries(menus)) select.value = state[key];
    for (const box of boxes) box.checked = state.effects.split(",").includes(box.value);
    certain.checked = state.certain !== "";
    clear.hidden = !isFiltered(state);
    count.textContent = `${found.toLocaleString("en")} of ${counted(launch.events.length, "event")}`;
  }
  return { show, elements: [
    el("div", { class: "filters" }, el("label", {}, "Search ", search), el("label", {}, "Owner ", menus.owner),
      el("label", {}, "Kind ", menus.kind), el("label", {}, "Weight ", menus.weight), count, clear),
    boxes.length > 0 && el("fieldset", { id: "effects", class: "filters" }, el("legend", {}, "With any of these effects"),
      boxes.map((box) => el("label", {}, box, box.value)), el("label", {}, certain, "only if certain")),
  ] };
}

function swizzleTable(launch) {
  const table = pagedTable(["Method", "Replaced by, in order"], ([method, pairs]) =>
    [el("code", {}, method), eventLinks(launch, pairs.map((pair) => pair[1]), 20, [method])]);
  const count = el("p", { class: "dim" });
  const byMethod = (events, keep) => [...groupBy(events.flatMap((event) =>
    [...new Set(event.hooked)].filter((method) => keep(method, event)).map((method) => [method, event])), (pair) => pair[0])];
  const total = byMethod(launch.events, () => true).length;
  // A search for a method lists that method. One for anything else lists all that its events swizzle.
  function show(state, events) {
    const words = state.q.trim().toLowerCase();
    const named = (method) => method.toLowerCase().includes(words);
    const methods = byMethod(events, (method, event) => named(method) || !event.hooked.some(named));
    table.show(methods.sort((a, b) => b[1].length - a[1].length || a[0].localeCompare(b[0])));
    count.textContent = `${methods.length} of ${counted(total, "method")}; the filters of the events apply.`;
  }
  return { show, element: total > 0 && section("swizzles", "Swizzles by method", count, scrolling("Swizzles", table.element)) };
}

function eventTable(launch) {
  let state;
  const body = el("tbody", {});
  const pages = paged(body, 200, (event) => eventRows(launch, event, state));
  const empty = el("p", { id: "empty" }, "No event matches. Clear the filters to see all.");
  const filters = filterBar(launch);
  const swizzles = swizzleTable(launch);
  // The rows that are shown stay for as long as the filters do. `range` is that of an earlier visit.
  function show(next, range) {
    const sameFilters = state && Object.keys(NO_FILTERS).every((key) => state[key] === next[key]);
    state = next;
    const found = launch.events.filter((event) => passes(event, state));
    pages.show(found, range ?? (sameFilters ? pages.range() : undefined), found.findIndex((event) => numberOf(event) === state.event));
    filters.show(state, found.length);
    if (!sameFilters) swizzles.show(state, found);
    empty.hidden = found.length > 0;
  }
  return { show, range: pages.range, elements: [
    section("events", "Events", filters.elements, pages.earlier, tableOf(["#", "Kind", "Event", "Owner", "Cost", "Effects"], body), empty, pages.more),
    swizzles.element,
  ] };
}
