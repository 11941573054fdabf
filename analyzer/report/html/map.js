
// The launch map: a lane for each owner, and a mark for each event.

const MAP = { height: 24, mostLanes: 12, mostMarks: 120 };
const WEIGHTS = ["trivial", "light", "heavy"];

// Past a screenful, the lanes with the least work share one.
function lanesOf(launch, costOf) {
  const lanes = [...groupBy(launch.events, (event) => event.owner.name)];
  if (lanes.length <= MAP.mostLanes) return lanes;
  const cost = new Map(lanes.map((lane) => [lane, lane[1].reduce((most, event) => Math.max(most, costOf(event)), 0)]));
  const kept = new Set([...lanes].sort((a, b) => cost.get(b) - cost.get(a) || b[1].length - a[1].length).slice(0, MAP.mostLanes - 1));
  const rest = lanes.filter((lane) => !kept.has(lane));
  return [...lanes.filter((lane) => kept.has(lane)), [`${rest.length} others`, rest.flatMap((lane) => lane[1])]];
}

// One Tab stop for the whole map; the arrows go from mark to mark.
function walkByArrows(container, marks) {
  marks[0].setAttribute("tabindex", 0);
  container.addEventListener("keydown", (key) => {
    const at = marks.indexOf(key.target);
    const next = marks[{ ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: marks.length - 1 }[key.key]];
    if (key.key === "Enter" && at >= 0) key.target.dispatchEvent(new MouseEvent("click"));
    else if (at < 0 || !next) return;
    key.preventDefault();
    if (!next) return;
    key.target.setAttribute("tabindex", -1);
    next.setAttribute("tabindex", 0);
    next.focus();
  });
}

function launchMap(launch) {
  const slowest = launch.events.reduce((most, event) => Math.max(most, event.measured?.ns ?? 0), 0);
  // From 0 to 1.
  const costOf = (event) => (slowest > 0 ? (event.measured?.ns ?? 0) / slowest : Math.max(0, WEIGHTS.indexOf(event.work?.weight)) / 2);
  const interest = (event) => 4 * costOf(event) + (event.flagged ? 1 : 0) + (event.certain.length + event.likely.length > 0 ? 0.5 : 0);
  const columns = Math.min(launch.events.length, MAP.mostMarks);
  const columnOf = (event) => Math.floor((event.index * columns) / launch.events.length);
  const percent = (count) => `${(100 * count) / columns}%`;
  const caption = el("p", { class: "dim caption" }, "Point at a mark, or reach the map with Tab and use the arrow keys.");
  const marks = [];

  // Events that share a column are one mark, which stands for the costliest of them.
  function drawMark([column, events]) {
    const event = events.reduce((best, each) => (interest(each) > interest(best) ? each : best));
    const height = 4 + (MAP.height - 4) * costOf(event);
    const label = list([`${numberOf(event)}. ${nameOf(event)}`, event.time || event.work?.weight,
      events.some((each) => each.flagged) && "in a hazard", events.length > 1 && `and ${events.length - 1} more`]).join(", ");
    const say = () => { caption.textContent = visible(label); };
    const open = () => {
      const address = addressOf({ launch, event: numberOf(event) });
      if (location.hash === address) reveal();
      else location.hash = address;
    };
    const mark = shape("rect", { x: percent(column + 0.05), width: percent(0.9), y: MAP.height - height, height, rx: 1.5,
      class: `mark ${event.kind}${events.some((each) => each.flagged) ? " flagged" : ""}`,
      role: "link", tabindex: -1, "aria-label": label, onclick: open, onfocus: say, onmouseenter: say });
    marks.push([event.index, mark]);
    // A low mark is hard to hit, so its whole column takes the click.
    return [shape("rect", { x: percent(column), width: percent(1), height: MAP.height, class: "reach", onclick: open, onmouseenter: say }), mark];
  }

  const lanes = lanesOf(launch, costOf);
  const rows = el("div", { class: `lanes${launch.ordered ? " ordered" : ""}` }, lanes.map(([name, events]) => [
    el("div", { class: "lane", title: name }, el("span", {}, name), el("span", { class: "dim" }, counted(events.length, "event"))),
    shape("svg", { height: MAP.height, role: "group", "aria-label": name }, [...groupBy(events, columnOf)].map(drawMark)),
  ]));
  walkByArrows(rows, marks.sort((a, b) => a[0] - b[0]).map((pair) => pair[1]));
  const end = launch.events.at(-1).after_main ? "what main() opens" : "main()";
  return section("map", launch.ordered ? `From the first event to ${end}` : "Events, in no order until linked", rows, caption,
    el("div", { class: "legend" },
      [...groupBy(launch.events, (event) => event.kind).keys()].map(kindLabel),
      launch.events.some((event) => event.flagged) && el("span", { class: "error" }, "\u25a1 in a hazard"),
      el("span", { class: "dim" }, "A lane is an owner. Left to right is position. ",
        slowest > 0 ? `Height is measured time; ${launch.unattributed} more belongs to no event.` : "Height is weight: trivial, light or heavy.")));
}
