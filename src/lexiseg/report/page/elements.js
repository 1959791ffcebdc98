// Building blocks. Text enters the page through `h` alone, as text nodes, never as markup.

const PAGE_ROWS = 40;

/** An element from "tag.class.class", its attributes (functions are listeners) and children. */
function h(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key, value);
    else if (value != null) element.setAttribute(key, value);
  }
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

const range = (start, stop) => Array.from({ length: stop - start }, (_, i) => start + i);
const spaced = (items, gap = " ") => items.flatMap((item, i) => (i ? [gap, item] : [item]));
const whole = (number) => number.toLocaleString("en");
const percent = (share) => `${Math.round(100 * share)}%`;
const counted = (number, one, many = `${one}s`) => `${whole(number)} ${number === 1 ? one : many}`;
const isolated = (text) => h("bdi", {}, text);
const form = (text) => h("bdi.form", {}, text);
const meter = (share) => [
  h("span.meter", { style: `--share: ${percent(share)}` }),
  h("span.percent", {}, percent(share)),
];

/** A table. A heading that starts with "#" is that of a column of numbers. */
function table(headings, rows) {
  const kind = (column) => (headings[column].startsWith("#") ? ".number" : "");
  const heading = (text, column) => h(`th${kind(column)}`, {}, text.replace(/^#/, ""));
  const row = (cells) =>
    h(
      "tr",
      {},
      cells.map((cell, column) => h(`td${kind(column)}`, {}, cell)),
    );
  const body = h("tbody", {});
  const list = growingList(body, row);
  list.show(rows);
  return h(
    "div.table",
    {},
    h("table", {}, h("thead", {}, h("tr", {}, headings.map(heading))), body),
    list.more,
  );
}

const definitions = (pairs) =>
  h(
    "dl",
    {},
    pairs.filter(Boolean).map(([term, value]) => [h("dt", {}, term), h("dd", {}, value)]),
  );

function choice(label, options, change) {
  const select = h(
    "select",
    { change },
    Object.keys(options).map((name) => h("option", {}, name)),
  );
  return { element: h("label", {}, label, select), value: () => options[select.value] };
}

/** Draws a long list a screenful at a time, whenever its `more` button is pressed. */
function growingList(container, draw, { onScroll = false } = {}) {
  let items = [];
  const more = h("button.button.more", { click: grow, hidden: "" });
  const watcher = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && grow(), {
    rootMargin: "400px",
  });
  function grow() {
    const drawn = container.children.length;
    for (const item of items.slice(drawn, drawn + PAGE_ROWS)) container.append(draw(item));
    const left = items.length - container.children.length;
    more.hidden = !left;
    more.textContent = `Show more (${whole(left)} left)`;
    // Watching anew reports at once if the button is still in sight.
    watcher.disconnect();
    if (left && onScroll) watcher.observe(more);
  }
  function show(newItems) {
    items = newItems;
    container.replaceChildren();
    grow();
  }
  return { more, show, grow };
}
