
// Draws the page from the address, and again whenever that changes.

const notice = el("p", { id: "notice", role: "alert" });
const launchView = el("div", {});
// A launch is drawn once, so that what the reader has unfolded in it stays so.
const drawn = new Map();
// By the id of each entry of the history: where the reader was on leaving it.
const places = new Map();
let shown = null;
// Safari does not focus a link that is clicked, and a change of address can take the focus away.
let lastUsed = null;

function drawLaunch(launch) {
  const table = launch.events.length > 0 ? eventTable(launch) : null;
  const element = el("div", {},
    el("p", { id: "summary", tabindex: -1, class: launch.complete ? "" : "error" },
      el("strong", {}, view.diff ? `The new build: ${launch.title}` : launch.title), `: ${launch.summary}`),
    hazards(launch),
    el("div", { class: "pair" }, adviceFor(launch), owners(launch)),
    table && [launchMap(launch), table.elements],
    afterMain(launch),
    launch.ordered && launch.images.length > 0 && libraryGraph(launch));
  return { table, element };
}

function switchTo(launch) {
  if (!drawn.has(launch)) drawn.set(launch, drawLaunch(launch));
  launchView.replaceChildren(drawn.get(launch).element);
  document.title = visible(`${view.verdict.line} \u2013 ${launch.title} \u2013 premain`);
  for (const link of document.querySelectorAll("[data-launch]")) {
    if (link.dataset.launch === String(launch.index)) link.setAttribute("aria-current", "true");
    else link.removeAttribute("aria-current");
  }
}

// Brings what the address names into view, and gives it the focus: the open event with its marked
// call, or else the events that pass, or else the launch.
function reveal() {
  const state = readAddress();
  const target = document.getElementById(`event-${state.event}`) ?? document.querySelector(isFiltered(state) ? "#events h2" : "#summary");
  if (!target) return;
  if (!target.matches("a")) target.tabIndex = -1;
  target.scrollIntoView({ block: target.id === "summary" && !areSdks ? "nearest" : "start" });
  document.querySelector("#open mark")?.scrollIntoView({ block: "nearest" });
  target.focus({ preventScroll: true });
}

// A row of the table is drawn anew, under the same id.
const again = (element) => (element?.isConnected ? element : document.getElementById(element?.id ?? ""));

function draw() {
  const state = readAddress();
  const before = shown;
  const used = lastUsed;
  const top = used?.getBoundingClientRect().top;
  const wasInTable = Boolean(used?.closest("#events"));
  if (before) places.set(before.entry, { y: scrollY, used, range: drawn.get(before.state.launch).table?.range() });
  if (history.state === null) history.replaceState(Math.random(), "");
  shown = { state, entry: history.state };
  const place = places.get(shown.entry);
  if (before?.state.launch !== state.launch) switchTo(state.launch);
  drawn.get(state.launch).table?.show(state, place?.range);
  notice.textContent = visible(whatIsMissing(state));
  notice.hidden = notice.textContent === "";
  if (place) {
    again(place.used)?.focus({ preventScroll: true });
    scrollTo(0, place.y);
  } else if (wasInTable && again(used) && (state.event === "" || used.id === `event-${state.event}`)) {
    // What was pressed stays under the pointer, though a row has closed above it.
    again(used).focus({ preventScroll: true });
    scrollBy(0, again(used).getBoundingClientRect().top - top);
    document.querySelector("#open mark")?.scrollIntoView({ block: "nearest" });
  } else if (before || state.event !== "" || isFiltered(state)) {
    reveal();
  }
}

const isCrashing = view.verdict.name === "crash";
const verdictLine = el(view.diff && !isCrashing ? "p" : "h1", { id: "verdict", class: view.verdict.name }, view.verdict.line);
fill(document.getElementById("header"), {}, [
  verdictLine,
  view.verdict.noCrash ? el("p", {}, view.verdict.noCrash) : null,
  crashes(),
  view.diff && [el(isCrashing ? "h2" : "h1", {}, view.diff.summary),
    el("p", { id: "inputs" }, "From ", el("code", {}, view.diff.inputs[0]), " to ", el("code", {}, view.diff.inputs[1]))],
  [...view.report.notes, ...(view.diff?.notes ?? [])].map((note) => el("p", { class: "dim" }, note)),
]);
fill(document.getElementById("main"), {}, [
  notice,
  view.diff && changes(view.diff),
  launchList(),
  launchView,
  el("p", { class: "dim" }, `premain ${view.report.tool.version}. The order and the effects are predicted from the binaries.`),
]);
history.scrollRestoration = "manual";
for (const kind of ["focusin", "click"]) {
  addEventListener(kind, ({ target }) => { lastUsed = target.closest?.("a, button, input, select, summary, [tabindex]") ?? lastUsed; }, true);
}
draw();
addEventListener("hashchange", draw);

document.addEventListener("keydown", (key) => {
  const search = document.getElementById("search");
  if (key.key !== "/" || !search || key.target === search) return;
  key.preventDefault();
  search.focus();
});
