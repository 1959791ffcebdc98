// One utterance: its words, coloured by confidence, and the detail that opens beneath it.

const CONTEXT_WORDS = 15; // on each side of an occurrence
const FIRST_WORDS = 300; // of a long utterance, drawn before it is asked for in full
const BANDS = [
  { name: "sure", from: 80, label: "80% or more" },
  { name: "unsure", from: 50, label: "50 to 79%" },
  { name: "doubtful", from: 0, label: "under 50%" },
];

function legend() {
  const keys = BANDS.map(({ name, label }) => h(`span.word.${name}`, {}, label));
  const meaning = run.confidenceIsAne
    ? "How sharply a word is aligned (1 − ANE)"
    : "Confidence that a word is cut right";
  return tokenConfidence && h("p.legend", {}, h("span.quiet", {}, `${meaning}: `), spaced(keys));
}

const entryLink = (entry) =>
  h("a.form", { href: `#lexicon/${entry}`, dir: "auto" }, lexicon.form[entry]);

/** Words are left out of the tab order: the detail has the same links. */
function wordLink(u, token, kind) {
  const notes = [tokenConfidence && `${tokenConfidence[token]}%`, alignedWord(u, token)];
  const title = notes.filter(Boolean).join(" · ") || null;
  const link = h(
    "a.word",
    { href: `#lexicon/${tokenEntry[token]}`, tabindex: -1, title },
    spellingOf(token),
  );
  if (kind) link.classList.add(kind);
  return link;
}

/** The tokens of an utterance from `start` to `stop`, and a way to see the rest, if there is any. */
function wordsLine(u, kindOf, start, stop) {
  const line = h("p.words.form", { dir: "auto" });
  function draw(from, to) {
    const [first, last] = [firstToken[u], firstToken[u + 1]];
    const rest = () =>
      h("button.bare", { title: "Show the whole utterance", click: () => draw(first, last) }, "…");
    const words = range(Math.max(from, first), Math.min(to, last)).map((token) =>
      wordLink(u, token, kindOf(token)),
    );
    line.replaceChildren(h("span", {}, from > first && rest(), spaced(words), to < last && rest()));
  }
  draw(start, stop);
  return line;
}

function utteranceLabel(u) {
  const clock = (time) => `${Math.floor(time / 60)}:${(time % 60).toFixed(1).padStart(4, "0")}`;
  const start = utterances.start[u];
  const parts = [utterances.id[u], utterances.speaker[u], start !== null && clock(start)];
  return spaced([...parts, isKnown[u] && "segmented by you"].filter(Boolean).map(isolated), " · ");
}

/** The translation as it was written, with the word that a token is aligned with in bold. */
function markedTranslation(u, token) {
  const text = translationOf(u).normalize();
  if (!alignedWord(u, token)) return text;
  const lower = text.toLowerCase();
  let [start, stop] = [0, 0];
  for (const word of sourceWords(u).slice(0, tokenAligned[token] + 1)) {
    start = lower.indexOf(word.toLowerCase(), stop);
    if (start < 0) return text;
    stop = start + word.length;
  }
  return [text.slice(0, start), h("b", {}, text.slice(start, stop)), text.slice(stop)];
}

/** A token in its context. */
function occurrence([u, token]) {
  return h(
    "div.utterance",
    {},
    h("a.label", { href: `#utterances/${u}` }, utteranceLabel(u)),
    wordsLine(
      u,
      (other) => other === token && "hit",
      token - CONTEXT_WORDS,
      token + CONTEXT_WORDS + 1,
    ),
    h("p.translation", { dir: "auto" }, markedTranslation(u, token)),
  );
}

function tokenTable(u) {
  const columns = [
    ["Word", (token) => entryLink(tokenEntry[token])],
    tokenUnderlying && ["Underlying", (token) => form(underlyingOf(token))],
    tokenConfidence && ["#Confidence", (token) => meter(tokenConfidence[token] / 100)],
    tokenAligned &&
      sourceWords(u).length && ["Aligned with", (token) => isolated(alignedWord(u, token))],
  ].filter(Boolean);
  const cells = (token) => columns.map(([, cell]) => cell(token));
  return table(
    columns.map(([heading]) => heading),
    tokensOf(u).map(cells),
  );
}

function utteranceDetail(u, direction) {
  const phoneAndCut = (i) => symbolAt(i) + (referenceEnds[i] ? " " : "");
  const reference = referenceEnds && phonesOf(u).map(phoneAndCut).join("").trimEnd();
  const written = utterances.text[u];
  const file = run.files[utteranceFile[u]];
  return h(
    "div.detail",
    {},
    definitions([
      written && written.normalize() !== reference?.normalize() && ["As written", form(written)],
      reference && ["Reference", form(reference)],
      file && ["File", isolated(file)],
    ]),
    run.alignments && sourceWords(u).length > 0 && heatmap(u, direction),
    tokenTable(u),
  );
}

function utteranceRow(u) {
  const band = (token) =>
    tokenConfidence && BANDS.find(({ from }) => tokenConfidence[token] >= from).name;
  const words = wordsLine(u, band, firstToken[u], firstToken[u] + FIRST_WORDS);
  const opener = h(
    "button.bare.label",
    { "aria-expanded": false, click: toggle },
    utteranceLabel(u),
  );
  const row = h(
    "div.utterance",
    {},
    opener,
    words,
    h("p.translation", { dir: "auto" }, translationOf(u)),
  );
  function toggle() {
    const open = row.querySelector(".detail");
    if (open) open.remove();
    else row.append(utteranceDetail(u, getComputedStyle(words).direction));
    opener.setAttribute("aria-expanded", !open);
  }
  return row;
}
