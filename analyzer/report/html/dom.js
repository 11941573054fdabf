"use strict";

// Every string reaches the page through these, as a text node or an attribute value.

const KINDS = {
  class_load: "class +load",
  category_load: "category +load",
  routine: "-init routine",
  constructor: "constructor",
};

// Control characters and direction overrides are spelled out, so that a name reads as it is.
function visible(text) {
  return String(text).replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (letter) =>
    `\\u{${letter.codePointAt(0).toString(16)}}`);
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child === null || child === undefined || child === false) continue;
    element.append(child instanceof Node ? child : visible(child));
  }
  return element;
}

function el(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

const SVG = (() => {
  const template = document.createElement("template");
  template.innerHTML = "<svg></svg>";
  return template.content.firstChild.namespaceURI;
})();

function shape(tag, attributes, ...children) {
  return fill(document.createElementNS(SVG, tag), attributes, children);
}

function section(id, title, ...children) {
  return el("section", { id, "aria-label": title }, el("h2", {}, title), children);
}

function scrolling(label, child) {
  return el("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label }, child);
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const byteCount = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);
const clip = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}\u2026` : text);
const nameOf = (event) => event.name ?? event.address ?? "(unreadable)";
const kindLabel = (kind) => el("span", { class: `kind ${kind}` }, KINDS[kind]);
const list = (items) => items.flat(Infinity).filter(Boolean);

// Shows a long list a page at a time, so that 10,000 events cost no more than 200.
function paged(container, pageSize, render) {
  let [items, first, end] = [[], 0, 0];
  const earlier = el("button", { onclick: () => extend(Math.max(0, first - pageSize), end) });
  const more = el("button", { onclick: () => extend(first, Math.min(items.length, end + pageSize)) });
  function extend(from, to) {
    container.prepend(...list(items.slice(from, first).map(render)));
    container.append(...list(items.slice(end, to).map(render)));
    [first, end] = [from, to];
    earlier.textContent = `Show earlier (${first.toLocaleString("en")} left)`;
    earlier.hidden = first === 0;
    more.textContent = `Show more (${(items.length - end).toLocaleString("en")} left)`;
    more.hidden = end === items.length;
  }
  // Shows `range`, and the page that holds the item at `index` if that lies outside it.
  function show(all, range = [0, pageSize], index = -1) {
    const page = index - (index % pageSize);
    const [from, to] = index < 0 || (index >= range[0] && index < range[1]) ? range : [page, page + pageSize];
    items = all;
    first = end = Math.min(from, items.length);
    container.replaceChildren();
    extend(first, Math.min(items.length, to));
  }
  return { earlier, more, show, range: () => [first, end] };
}

function tableOf(headings, body) {
  return el("table", {}, el("thead", {}, el("tr", {}, headings.map((text) => el("th", { scope: "col" }, text)))), body);
}

// On a phone a row is a block, and each cell carries its heading.
function pagedTable(headings, cellsOf, items = [], pageSize = 200) {
  const body = el("tbody", {});
  const pages = paged(body, pageSize, (item) =>
    el("tr", {}, cellsOf(item).map((cell, column) => el("td", { "data-heading": headings[column] }, cell))));
  pages.show(items);
  return { element: el("div", { class: "labelled" }, tableOf(headings, body), pages.more), show: pages.show };
}
