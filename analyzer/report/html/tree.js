
// An event's calls as a tree, with those that the reader came for marked.

// A label is an effect's tag, perhaps with a remark in brackets, or a swizzled method.
function isMarked(leaf, { labels, words }) {
  return (words !== "" && leaf.text.toLowerCase().includes(words)) || labels.some((label) => {
    const tag = label.replace(/ \(.*\)$/, "");
    if (leaf.likelihood === "deferred" && tag === label && !label.endsWith("]")) return false;
    return leaf.text.startsWith(`${tag}: `) || (leaf.text.startsWith("swizzles ") && (tag === "swizzle" || leaf.text.includes(` ${label}`)));
  });
}

const holdsMark = (node, marks) => (node.children.length === 0 ? isMarked(node, marks) : node.children.some((child) => holdsMark(child, marks)));

// Functions that lead to one thing share a line, which also keeps a phone's indent small. What is
// marked comes first, and the branches beside it are closed.
function treeOf(nodes, marks = { labels: [], words: "" }) {
  const marked = new Set(nodes.filter((node) => holdsMark(node, marks)));
  return el("ul", { class: "tree" }, [...marked, ...nodes.filter((node) => !marked.has(node))].map((first) => {
    const condition = list([first.condition && [" ", el("span", { class: "condition" }, first.condition)]]);
    if (first.children.length === 0) {
      return el("li", { class: first.likelihood }, el("code", {}, marked.has(first) ? el("mark", {}, first.text) : first.text), condition);
    }
    const chain = [first];
    while (chain.at(-1).children.length === 1 && chain.at(-1).children[0].children.length > 0) chain.push(chain.at(-1).children[0]);
    const isOpen = marked.size > 0 ? marked.has(first) : first.likelihood !== "deferred";
    return el("li", {}, el("details", isOpen ? { open: "" } : {},
      el("summary", {}, el("code", { class: "dim" }, `via ${chain.map((node) => node.text).join(" \u2192 ")}`), condition),
      treeOf(chain.at(-1).children, marks)));
  }));
}
