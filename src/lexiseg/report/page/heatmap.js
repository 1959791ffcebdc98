// An utterance's soft alignment: a column per phone, a row per word of the translation.

const LONGEST_HEATMAP = 8000; // phones; browsers refuse much wider canvases

function heatmap(u, direction) {
  const symbols = phonesOf(u).map(symbolAt);
  const sources = [...sourceWords(u), "(no word)"];
  if (symbols.length > LONGEST_HEATMAP) {
    return h("p.quiet", {}, `No heat map is drawn for more than ${whole(LONGEST_HEATMAP)} phones.`);
  }
  const widest = Math.max(...symbols.map((symbol) => withoutMarks(symbol).length));
  const step = Math.max(1.5, 0.7 * widest + 0.2);
  const canvas = h("canvas", { width: symbols.length, height: sources.length });
  const cuts = tokensOf(u)
    .slice(1)
    .map((token) => {
      const before = firstPhone[token] - firstPhone[firstToken[u]];
      return h("span.cut", { style: `inset-inline-start: ${before * step}rem` });
    });
  const cells = h("div.cells", {}, canvas, cuts);

  alignmentOf(u).then((values) => {
    const at = (phone, source) => values[phone * sources.length + source] / 100;
    const context = canvas.getContext("2d");
    context.fillStyle = getComputedStyle(document.documentElement).getPropertyValue("--accent");
    for (let phone = 0; phone < symbols.length; phone++) {
      for (let source = 0; source < sources.length; source++) {
        if (!at(phone, source)) continue;
        context.globalAlpha = at(phone, source);
        context.fillRect(phone, source, 1, 1);
      }
    }
    canvas.addEventListener("mousemove", ({ offsetX, offsetY }) => {
      const phone = Math.floor((offsetX / canvas.clientWidth) * symbols.length);
      const source = Math.floor((offsetY / canvas.clientHeight) * sources.length);
      canvas.title = `${symbols[phone]} – ${sources[source]}: ${percent(at(phone, source))}`;
    });
    cells.setAttribute("aria-busy", false);
  });

  cells.setAttribute("aria-busy", true);
  const label = "Heat map of how strongly each phone is tied to each word of the translation";
  return h(
    "div.heatmap",
    { dir: direction, style: `--step: ${step}rem`, role: "img", "aria-label": label, tabindex: 0 },
    h(
      "div.phones",
      {},
      symbols.map((symbol) => h("span.form", {}, symbol)),
    ),
    h(
      "div.sources",
      {},
      sources.map((word) => h("div", {}, isolated(word))),
    ),
    cells,
  );
}
