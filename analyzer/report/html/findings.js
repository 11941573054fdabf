
// Will it launch, and what fails the gate.

const isCrash = (finding) => finding.fatal && finding.severity === "error";
const paste = (leadIn, text) => [el("p", { class: "dim" }, leadIn), el("pre", {}, el("code", {}, text))];

function howToAccept(finding) {
  if (finding.isGap || finding.fatal || !finding.allow_entry) return null;
  return el("details", finding.accept_command ? {} : { open: "" }, el("summary", { class: "dim" }, "To accept only this"),
    paste("Add this under allow: in .premain.yml:", finding.allow_entry));
}

function findingItem(launch, finding) {
  const where = list([isCrash(finding) && launches.length > 1 && `in ${launch.name}`, finding.only_on && `on ${finding.only_on}`]);
  return el("div", { class: `finding ${finding.severity}` },
    el("strong", {}, `${[isCrash(finding) ? "crash" : finding.severity, ...where].join(" ")}: ${finding.rule}`), el("p", {}, finding.message),
    eventLinks(launch, finding.events, 6, finding.subjects), howToAccept(finding));
}

function pagedFindings(pairs) {
  const items = el("div", {});
  const pages = paged(items, 30, ([launch, finding]) => findingItem(launch, finding));
  pages.show(pairs);
  return [items, pages.more];
}

// Those of every launch, whichever is shown.
function crashes() {
  const pairs = launches.flatMap((launch) => launch.findings.filter(isCrash).map((finding) => [launch, finding]));
  return pairs.length > 0 && el("section", { id: "crashes", "aria-label": "Crashes" }, pagedFindings(pairs));
}

function hazards(launch) {
  const title = view.judged ? "Findings" : "Hazards and gaps";
  const gaps = launch.shownGaps.map((gap) => ({
    rule: gap.affects === "order" ? "events may be missing" : `gap in ${gap.affects}`,
    severity: gap.affects === "order" ? "error" : "note", message: gap.message, events: [], isGap: true }));
  const rank = (finding) => ["error", "warning", "note"].indexOf(finding.severity);
  const all = [...gaps, ...launch.findings.filter((finding) => !isCrash(finding))].sort((a, b) => rank(a) - rank(b));
  const blindSpots = [
    list([launch.debugLine, launch.blindSpots]).map((text) => el("p", { class: "warning" }, text)),
    launch.uncheckedLine !== "" && el("p", { class: "dim" }, launch.uncheckedLine),
  ];
  if (all.length === 0) {
    const allClear = launches.every((each) => each.level === "clear") && !["fail", "incomplete"].includes(view.verdict.name);
    const none = launches.length > 1 ? `None in ${launch.name}.` : "None found.";
    return section("hazards", title, el("p", { class: allClear ? "pass" : "dim" }, launch.level === "crash" ? "None but the crash." : none), blindSpots);
  }
  const command = all.find((finding) => finding.accept_command)?.accept_command;
  return section("hazards", `${title} (${all.length})`, pagedFindings(all.map((finding) => [launch, finding])),
    command && paste("To accept the changes, run:", command),
    !view.judged && all.some((finding) => !finding.isGap) && el("p", { class: "dim" }, "To change how the gate takes a rule, set it under ",
      el("code", {}, "severity:"), " in ", el("code", {}, ".premain.yml"), "."), blindSpots);
}
