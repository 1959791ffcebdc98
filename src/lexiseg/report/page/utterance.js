// One utterance: its words, coloured by confidence, and the detail that opens beneath it.

const BANDS = [
  { name: "sure", from: 80, label: "80% or more" },
  { name: "unsure", from: 50, label: "50 to 79%" },
  { name: "doubtful", from: 0, label: "under 50%" },
];

function legend() {
  const keys = BANDS.map(({ name, label }) => h(`span.word.${name}`, {}, label));
  return tokenConfidence && h("p.quiet", {}, "Confidence that a word is cut right: ", spaced(keys));
}

const entryLink = (entry) => h("a.form", { href: `#lexicon/${entry}`, dir: "auto" }, lexicon.form[entry]);

/** Words are left out of the tab order: the detail has the same links. */
function wordLink(u, token, kind) {
  const notes = [tokenConfidence && `${tokenConfidence[token]}%`, alignedWord(u, token)];
  const title = notes.filter(Boolean).join(" · ") || null;
  const link = h("a.word", { href: `#lexicon/${tokenEntry[token]}`, tabindex: -1, title }, spellingOf(token));
  if (kind) link.classList.add(kind);
  return link;
}

function wordsLine(u, kindOf) {
  const words = tokensOf(u).map((token) => wordLink(u, token, kindOf(token)));
  return h("p.words.form", { dir: "auto" }, spaced(words));
}

function utteranceLabel(u) {
  const clock = (time) => `${Math.floor(time / 60)}:${(time % 60).toFixed(1).padStart(4, "0")}`;
  const start = utterances.start[u];
  const parts = [utterances.id[u], utterances.speaker[u], start !== null && clock(start)];
  return spaced([...parts, isKnown[u] && "segmented by you"].filter(Boolean).map(isolated), " · ");
}

/** A token in its context, with the word that it is aligned with in bold. */
function occurrence([u, token]) {
  const bold = tokenAligned?.[token];
  const words = sourceWords(u).map((word, i) => (i === bold ? h("b", {}, word) : word));
  return h(
    "div.utterance",
    {},
    h("a.label", { href: `#utterances/${u}` }, utteranceLabel(u)),
    wordsLine(u, (other) => other === token && "hit"),
    h("p.translation", { dir: "auto" }, tokenAligned ? spaced(words) : translationOf(u)),
  );
}

function tokenTable(u) {
  const columns = [
    ["Word", (token) => entryLink(tokenEntry[token])],
    tokenUnderlying && ["Underlying", (token) => form(underlyingOf(token))],
    tokenConfidence && ["#Confidence", (token) => meter(tokenConfidence[token] / 100)],
    tokenAligned && sourceWords(u).length && ["Aligned with", (token) => isolated(alignedWord(u, token))],
  ].filter(Boolean);
  const cells = (token) => columns.map(([, cell]) => cell(token));
  return table(columns.map(([heading]) => heading), tokensOf(u).map(cells));
}

function utteranceDetail(u, direction) {
  const reference = () => phonesOf(u).map((i) => symbolAt(i) + (referenceEnds[i] ? " " : "")).join("");
  const file = run.files[utteranceFile[u]];
  return h(
    "div.detail",
    {},
    definitions([
      utterances.text[u] && ["As written", form(utterances.text[u])],
      referenceEnds && ["Reference", form(reference().trimEnd())],
      file && ["File", isolated(file)],
    ]),
    run.alignments && sourceWords(u).length > 0 && heatmap(u, direction),
    tokenTable(u),
  );
}

function utteranceRow(u) {
  const band = (token) => tokenConfidence && BANDS.find(({ from }) => tokenConfidence[token] >= from).name;
  const words = wordsLine(u, band);
  const opener = h("button.bare.label", { "aria-expanded": false, click: toggle }, utteranceLabel(u));
  const row = h("div.utterance", {}, opener, words, h("p.translation", { dir: "auto" }, translationOf(u)));
  function toggle() {
    const open = row.querySelector(".detail");
    if (open) open.remove();
    else row.append(utteranceDetail(u, getComputedStyle(words).direction));
    opener.setAttribute("aria-expanded", !open);
  }
  return row;
}
