
// The images: what each costs to load, and which links which.

function imageTable(launch, eventsByImage) {
  const figure = (value) => value?.toLocaleString("en") ?? "?";
  const timed = launch.images.some((image) => image.measured);
  const headings = list(["Image", "Events", "Classes", "Conformances", "Imports", "Fixups", "Dirty pages", "Size", timed && "+loads"]);
  return pagedTable(headings, ({ name, classes, load, measured }) => [name,
    ...[eventsByImage.get(name)?.length ?? 0, classes, load?.swift_conformances, load?.imports, load?.fixups, load?.dirty_pages].map(figure),
    load ? byteCount(load.bytes) : "?",
    ...(timed ? [measured ? `${(measured.ns / 1e6).toFixed(2)} ms` : "?"] : [])], launch.images).element;
}

const GRAPH = { width: 180, height: 26, column: 240, row: 36, mostEdges: 1500 };

// An image stands one column to the right of the last library that it waits for.
function libraryGraph(launch) {
  const places = new Map();
  const rows = [];
  for (const image of launch.images) {
    const awaited = image.reason === "upward-link-last" ? [...places.keys()] : image.links;
    const column = Math.max(-1, ...awaited.map((name) => places.get(name)?.column ?? -1)) + 1;
    rows[column] = (rows[column] ?? 0) + 1;
    places.set(image.name, { column, x: column * GRAPH.column + 1, y: (rows[column] - 1) * GRAPH.row + 1 });
  }
  const events = groupBy(launch.events, (event) => event.image);
  const middle = GRAPH.height / 2;
  const edges = launch.images.flatMap((image) => image.links.filter((name) => places.has(name)).map((name) => {
    const [linked, linker] = [places.get(name), places.get(image.name)];
    const [from, to] = linked.column < linker.column ? [linked, linker] : [linker, linked];
    // An edge that skips a column runs between the rows, not behind the images there.
    const dip = to.column - from.column > 1 ? GRAPH.row / 2 : 0;
    const start = from.x + GRAPH.width;
    const [y1, y2] = [from.y + middle, to.y + middle];
    const d = dip
      ? `M${start} ${y1}q10 ${dip} 30 ${dip}H${to.x - 40}C${to.x - 15} ${y1 + dip} ${to.x - 25} ${y2} ${to.x} ${y2}`
      : `M${start} ${y1}C${start + 30} ${y1} ${to.x - 30} ${y2} ${to.x} ${y2}`;
    return { d, class: from === linked ? "edge" : "edge upward" };
  }));
  const nodes = launch.images.map((image, turn) => {
    const { x, y } = places.get(image.name);
    return shape("g", {},
      shape("title", {}, `${image.path}; links: ${image.links.join(", ") || "no library that was read"}`),
      shape("rect", { x, y, width: GRAPH.width, height: GRAPH.height, rx: 5, class: "node" }),
      shape("text", { x: x + 7, y: y + 17 }, `${turn + 1}. ${clip(image.name, 17)}`),
      shape("text", { x: x + GRAPH.width - 7, y: y + 17, "text-anchor": "end", class: "dim" }, events.get(image.name)?.length ?? 0));
  });
  const size = { width: (rows.length - 1) * GRAPH.column + GRAPH.width + 2, height: Math.max(...rows) * GRAPH.row };
  return section("libraries", "Images", scrolling("What each image costs", imageTable(launch, events)),
    el("p", { class: "dim" }, "Numbered in run order, with their events. Each runs after those it links, to its left; a dashed link is not waited for."),
    scrolling("Library graph", shape("svg", { ...size, role: "img", "aria-label": launch.images.map((image) => image.name).join(", then ") },
      edges.slice(0, GRAPH.mostEdges).map((edge) => shape("path", edge)), nodes)),
    edges.length > GRAPH.mostEdges && el("p", { class: "dim" }, `The first ${GRAPH.mostEdges} of ${edges.length} links are drawn.`),
    [...groupBy(launch.not_run, (entry) => entry.message)].map(([message, entries]) => el("p", { class: "dim" },
      `${entries[0].reason === "may-be-opened" ? "May run" : "Not run"} at launch: ${entries.map((entry) => entry.name).join(", ")}; ${message}.`)),
    launch.unread.length > 0 && el("details", {}, el("summary", { class: "dim" }, `Linked, but not read: ${launch.unread.length}`),
      el("ul", {}, launch.unread.map((library) => el("li", {}, el("code", {}, library.name), ` (${library.reason})`)))));
}
