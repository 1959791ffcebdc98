// The sections that only show: scores, how the input was read, and the model.

const SCORE_NAMES = {
  token: "Words (both ends right)",
  type: "Lexicon entries",
  boundary_noedge: "Boundaries within utterances",
  boundary_all: "Boundaries, with utterance edges",
  boundary_zrc: "Boundary times (ZeroSpeech)",
  underlying_type: "Underlying lexicon entries",
};

const scored = Object.keys(run.metrics)
  .filter((key) => key.endsWith("_fscore"))
  .map((key) => key.slice(0, -7));
const scoreKeys = (name) => ["precision", "recall", "fscore"].map((part) => `${name}_${part}`);

function scoresView() {
  const score = (key) => (run.metrics[key] == null ? "" : (100 * run.metrics[key]).toFixed(1));
  const names = new Set([
    ...Object.keys(SCORE_NAMES).filter((name) => scored.includes(name)),
    ...scored,
  ]);
  const label = (name) => SCORE_NAMES[name] ?? name.replace(/^deleted_(.*)/, "Deleted /$1/");
  const scoreRows = [...names].map((name) => [label(name), ...scoreKeys(name).map(score)]);
  const errorRows = run.errors.map((error) => [
    form(error.reference),
    h("a", { href: `#utterances/${error.utterance}` }, form(error.found)),
    error.kind,
    whole(error.count),
  ]);
  const scores = [
    h("h2", {}, "Scores against the reference"),
    table(["Per cent", "#Precision", "#Recall", "#F-score"], scoreRows),
    h(
      "p.quiet",
      {},
      "Precision is the share of what was found that is right. Recall is the share of the reference ",
      "that was found. F-score is their harmonic mean.",
      isKnown.includes(1) && " The utterances that you segmented are left out.",
    ),
  ];
  const errors = errorRows.length > 0 && [
    h("h2", {}, "Commonest errors"),
    table(["Reference", "Found", "Kind", "#Times"], errorRows),
  ];
  return { element: h("section.columns", {}, h("div", {}, scores), h("div", {}, errors)) };
}

function inputView() {
  const { details, problems } = run.reading;
  const counts = run.inventory.map(() => 0);
  for (const phone of phones) counts[phone]++;
  const used = range(0, counts.length)
    .filter((phone) => counts[phone])
    .sort((a, b) => counts[b] - counts[a]);
  const lines = (name, texts) =>
    h(
      name,
      {},
      texts.map((text) => h("li.reading", {}, text)),
    );
  const element = h(
    "section",
    {},
    problems.length > 0 && [
      h("h2", {}, `${counted(problems.length, "problem")} in the input`),
      lines("ul.problems", problems),
    ],
    details.length > 0 && [h("h2", {}, "How the input was read"), lines("ul", details)],
    h("h2", {}, counted(used.length, "phone")),
    h(
      "p.quiet",
      {},
      "No word is ever cut inside one of these. Rare ones are often slips in the transcription.",
    ),
    h(
      "ul.inventory",
      {},
      used.map((phone) =>
        h("li", {}, form(run.inventory[phone]), h("small", {}, whole(counts[phone]))),
      ),
    ),
  );
  return { element };
}

function modelView() {
  const number = (value) => (Number.isInteger(value) ? whole(value) : value.toFixed(3));
  const shown = (value) => (typeof value === "number" ? number(value) : isolated(value));
  const title = (name) => name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
  const modelTable = ([name, rows]) => {
    const keys = [...new Set(rows.flatMap(Object.keys))];
    const heading = (key) => (typeof rows.at(-1)[key] === "number" ? "#" : "") + title(key);
    const cells = (row) => keys.map((key) => shown(row[key]));
    return [h("h2", {}, title(name)), table(keys.map(heading), rows.map(cells))];
  };
  const scores = new Set(scored.flatMap(scoreKeys));
  const figures = Object.entries(run.metrics).filter(([key]) => !scores.has(key));
  const settings = [
    figures.length > 0 && [
      h("h2", {}, "Figures"),
      definitions(figures.map(([key, value]) => [key, shown(value)])),
    ],
    h("h2", {}, "Settings"),
    definitions(Object.entries(run.settings).map(([key, value]) => [key, isolated(value)])),
  ];
  const tables = Object.entries(run.tables).map(modelTable);
  return { element: h("section", {}, tables, settings) };
}
