
// A diff's own sections.

function changes(diff) {
  const rows = [...diff.libraries.map((library) => ({ ...library, detail: "library" })), ...diff.changes];
  const nameCell = ({ name, place, marked }) => (place ? eventLink(launches[place[0]], launches[place[0]].events[place[1]], marked) : el("code", {}, name));
  const changed = pagedTable(["Change", "Name", "Owner", "Launch", "Cost and detail"], (row) =>
    [el("strong", { class: row.change }, row.change), nameCell(row), row.owner, row.launch, row.detail], rows);
  const images = pagedTable(["Image", "Launch", "Change"], (image) => [image.name, image.launch, image.detail], diff.images);
  const byOwner = pagedTable(["Owner", "Added", "Removed", "Changed"], (owner) => [owner.name, owner.added, owner.removed, owner.changed], diff.owners);
  return [
    rows.length > 0 && section("changes", "Changes", scrolling("Changes", changed.element)),
    el("div", { class: "pair" },
      diff.images.length > 0 && section("changed-images", "What loading costs", scrolling("Changes by image", images.element)),
      diff.owners.length > 0 && section("changed-owners", "Changes by owner", scrolling("Changes by owner", byOwner.element))),
  ];
}
