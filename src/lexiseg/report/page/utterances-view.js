// The two lists of utterances: all of them, and those most worth correcting.

function utterancesView() {
  const find = searchable(() =>
    everyUtterance.map((u) => {
      const words = tokensOf(u).map(formOf);
      const fields = [
        utterances.text[u],
        translationOf(u),
        utterances.id[u],
        utterances.speaker[u],
      ];
      return [words.join(" "), words.join(""), ...fields].join("\n");
    }),
  );
  const confidence = once(() => everyUtterance.map(meanConfidence));
  const orders = {
    "as in the input": (a, b) => a - b,
    "least confident first": (a, b) => confidence()[a] - confidence()[b],
    "most confident first": (a, b) => confidence()[b] - confidence()[a],
  };
  const search = searchBox("Search utterances, translations and ids", update);
  const order = choice("Order", orders, update);
  const status = h("p.quiet", { role: "status" });
  const rows = h("div", {});
  const list = growingList(rows, utteranceRow, { onScroll: true });

  function update() {
    const shown = everyUtterance.filter(find(search.value)).sort(order.value());
    status.replaceChildren(
      `${whole(shown.length)} of ${counted(everyUtterance.length, "utterance")}`,
    );
    list.show(shown);
  }

  /** Starts the list at utterance `u`, opened, so that what follows it is in sight. */
  function open(u) {
    if (u in everyUtterance) {
      search.value = "";
      order.element.control.selectedIndex = 0;
      list.show(everyUtterance.slice(u));
      const position = `From utterance ${whole(u + 1)} of ${whole(everyUtterance.length)}. `;
      status.replaceChildren(position, h("a", { href: "#utterances" }, "Show all"));
      rows.querySelector("button").focus();
    } else {
      update();
    }
    rows.querySelector("button")?.click();
  }

  const controls = h("div.controls", {}, search, tokenConfidence && order.element);
  return { element: h("section", {}, controls, legend(), status, rows, list.more), open };
}

function correctionsView() {
  const lines = run.corrections.map((u) => tokensOf(u).map(spellingOf).join(" "));
  const text = new Blob([lines.join("\n"), "\n"], { type: "text/plain;charset=utf-8" });
  const rows = h("div", {});
  const list = growingList(rows, utteranceRow, { onScroll: true });
  list.show(run.corrections);
  const doubt = tokenConfidence
    ? "doubtful words that come up often"
    : "rare words (this model gives no confidences)";
  const element = h(
    "section",
    {},
    h(
      "p.prose",
      {},
      `These utterances hold the most ${doubt}, for their length. Save them, put the spaces right, `,
      "delete the lines that you have not checked, and run again with ",
      h("code", {}, "--known to-correct.txt"),
      ".",
    ),
    h(
      "div.controls",
      {},
      h(
        "a.button",
        { href: URL.createObjectURL(text), download: "to-correct.txt" },
        "Save as to-correct.txt",
      ),
    ),
    legend(),
    rows,
    list.more,
  );
  return { element };
}
