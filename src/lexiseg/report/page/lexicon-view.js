// The lexicon, and beside it the entry that is open.

const everyEntry = range(0, lexicon.form.length);
const glossesOf = (entry) => lexicon.translations[entry].map(([word]) => word);

/** The variants among an entry's tokens, commonest first, unless they only repeat its form. */
function variants(heading, occurrences, variantOf) {
  const counts = new Map();
  for (const [, token] of occurrences)
    counts.set(variantOf(token), (counts.get(variantOf(token)) ?? 0) + 1);
  if (occurrences.every(([, token]) => variantOf(token).normalize() === formOf(token).normalize()))
    return null;
  const ranked = [...counts].sort((a, b) => b[1] - a[1]);
  const items = ranked.map(([text, count]) => [form(text), ` × ${whole(count)}`]);
  return [h("h3", {}, heading), h("p", {}, spaced(items, ", "))];
}

/** For each entry, all the text that it is found by. */
function entryTexts() {
  const texts = everyEntry.map((entry) => new Set([lexicon.form[entry], ...glossesOf(entry)]));
  tokenEntry.forEach((entry, token) => {
    texts[entry].add(spellingOf(token));
    if (tokenUnderlying) texts[entry].add(underlyingOf(token));
  });
  return texts.map((own) => [...own].join("\n"));
}

function entryDetail(entry) {
  const occurrences = occurrencesOf(entry);
  const facts = [
    counted(occurrences.length, "occurrence"),
    lexicon.confidence && `confidence ${lexicon.confidence[entry]}%`,
    lexicon.inReference &&
      (lexicon.inReference[entry] ? "a word of the reference" : "not in the reference"),
  ];
  const gloss = ([word, count]) => {
    const cells = [
      isolated(word),
      meter(count / occurrences.length),
      h("span.quiet", {}, counted(count, "time")),
    ];
    return h(
      "tr",
      {},
      cells.map((cell) => h("td", {}, cell)),
    );
  };
  const glosses = lexicon.translations[entry].map(gloss);
  const rows = h("div", {});
  const list = growingList(rows, occurrence, { onScroll: true });
  list.show(occurrences);
  return h(
    "div",
    {},
    h("h2.form", { dir: "auto" }, lexicon.form[entry]),
    h("p.quiet", {}, facts.filter(Boolean).join(" · ")),
    variants("Written as", occurrences, spellingOf),
    tokenUnderlying && variants("Underlying forms", occurrences, underlyingOf),
    glosses.length > 0 && [h("h3", {}, "Likely translations"), h("table.glosses", {}, glosses)],
    h("h3", {}, "In context"),
    rows,
    list.more,
  );
}

function lexiconColumns() {
  const alphabet = new Intl.Collator().compare;
  const firstGloss = (entry) => glossesOf(entry)[0] ?? "\uffff"; // collates last
  return [
    {
      name: "headword",
      heading: "Word",
      cell: entryLink,
      compare: (a, b) => alphabet(lexicon.form[a], lexicon.form[b]),
    },
    {
      name: "count.number",
      heading: "Count",
      cell: (entry) => whole(lexicon.count[entry]),
      compare: (a, b) => lexicon.count[a] - lexicon.count[b],
      descending: true,
    },
    lexicon.confidence && {
      name: "confidence.number",
      heading: "Confidence",
      cell: (entry) => meter(lexicon.confidence[entry] / 100),
      compare: (a, b) => b - a, // the lexicon comes ranked
      descending: true,
    },
    lexicon.translations.some((list) => list.length) && {
      name: "translations",
      heading: "Translations",
      cell: (entry) => spaced(glossesOf(entry).slice(0, 2).map(isolated), ", "),
      compare: (a, b) => alphabet(firstGloss(a), firstGloss(b)),
    },
  ].filter(Boolean);
}

/** (query) -> (entry -> whether it matches), for each way of searching. */
function lexiconSearches() {
  const forms = searchable(() => lexicon.form);
  return {
    anywhere: searchable(entryTexts),
    "whole word": (query) => forms(query, (text, wanted) => text === wanted),
    "start of word": (query) => forms(query, (text, wanted) => text.startsWith(wanted)),
    "end of word": (query) => forms(query, (text, wanted) => text.endsWith(wanted)),
  };
}

function lexiconView() {
  const columns = lexiconColumns();
  let sorted = everyEntry;
  let opened = 0;

  const search = searchBox("Search words and translations", update);
  const match = choice("Match", lexiconSearches(), update);
  const threshold = h("input", { type: "range", min: 0, max: 100, value: 0, input: update });
  const thresholdText = h("span.percent", {});
  const status = h("p.quiet", { role: "status" });
  const headings = columns.map((column) =>
    h(`th.${column.name}`, {}, h("button.bare", { click: () => sortBy(column) }, column.heading)),
  );
  const body = h("tbody", { keydown: step });
  const list = growingList(body, row, { onScroll: true });
  const panel = h("aside.entry", {
    "aria-label": "Entry",
    tabindex: -1,
    keydown: (event) => event.key === "Escape" && close(),
  });

  function row(entry) {
    const cells = columns.map(({ name, cell }) =>
      h(name.endsWith(".number") ? "td.number" : "td", {}, cell(entry)),
    );
    const element = h("tr", { "data-entry": entry, click: () => choose(entry) }, cells);
    element.querySelector("a").tabIndex = -1;
    return element;
  }

  function update() {
    const least = threshold.valueAsNumber;
    const matches = match.value()(search.value);
    const shown = sorted.filter(
      (entry) => !(lexicon.confidence?.[entry] < least) && matches(entry),
    );
    thresholdText.textContent = `${least}%`;
    status.textContent = `${whole(shown.length)} of ${counted(everyEntry.length, "entry", "entries")}`;
    if (lexicon.inReference && shown.length) {
      const right = shown.filter((entry) => lexicon.inReference[entry]).length;
      status.append(`; ${percent(right / shown.length)} of these are words of the reference`);
    }
    list.show(shown);
    markOpened();
  }

  function sortBy(column) {
    const heading = headings[columns.indexOf(column)];
    const before = heading.getAttribute("aria-sort");
    const descending = before ? before === "ascending" : column.descending;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    sorted = everyEntry.slice().sort(descending ? (a, b) => column.compare(b, a) : column.compare);
    update();
  }

  const rowOf = (entry) => body.querySelector(`[data-entry="${entry}"]`);

  /** The table is one tab stop, at the open entry; the arrow keys move within it. */
  function markOpened() {
    body.querySelector(".chosen")?.classList.remove("chosen");
    body.querySelector("[tabindex='0']")?.setAttribute("tabindex", -1);
    rowOf(opened)?.classList.add("chosen");
    (rowOf(opened) ?? body).querySelector("a")?.setAttribute("tabindex", 0);
  }

  function step(event) {
    const side = { ArrowDown: "nextSibling", ArrowUp: "previousSibling" }[event.key];
    if (!side) return;
    event.preventDefault();
    const current = event.target.closest("tr");
    if (!current.nextSibling) list.grow();
    const link = current[side]?.querySelector("a");
    link?.focus();
    if (link) location.replace(link.href);
  }

  function choose(entry) {
    location.hash = `lexicon/${entry}`;
  }

  function close() {
    location.hash = "lexicon";
    body.querySelector("[tabindex='0']")?.focus();
  }

  function open(entry) {
    panel.classList.toggle("open", entry in everyEntry);
    if (entry in everyEntry) opened = entry;
    panel.replaceChildren(h("button.button.close", { click: close }, "Close"), entryDetail(opened));
    panel.scrollTop = 0;
    markOpened();
  }

  const thresholdLabel = h("label", {}, "Confidence at least", threshold, thresholdText);
  const element = h(
    "section",
    {},
    h("div.controls", {}, search, match.element, lexicon.confidence && thresholdLabel),
    status,
    h(
      "div.columns",
      {},
      h("div", {}, h("table.lexicon", {}, h("thead", {}, h("tr", {}, headings)), body), list.more),
      panel,
    ),
  );
  list.more.tabIndex = -1; // it loads as it comes into sight, and would trap the tab key
  sortBy(columns[lexicon.confidence ? 2 : 1]);
  return { element, open };
}
