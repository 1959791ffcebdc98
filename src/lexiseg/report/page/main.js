// Sections are built on first sight. The address says which is open, so Back and bookmarks work.

const problemCount = run.reading.problems.length;
const sections = [
  ["lexicon", "Lexicon", lexiconView],
  ["utterances", "Utterances", utterancesView],
  run.corrections.length > 0 && ["correct", "Correct next", correctionsView],
  scored.length > 0 && ["scores", "Scores and errors", scoresView],
  [
    "input",
    ["Input", problemCount > 0 && h("span.problems", {}, ` (${counted(problemCount, "problem")})`)],
    inputView,
  ],
  ["model", "Model", modelView],
]
  .filter(Boolean)
  .map(([name, title, build]) => ({
    name,
    view: once(build),
    tab: h("a", { href: `#${name}` }, title),
  }));

function route() {
  const [name, item] = location.hash.slice(1).split("/");
  const section = sections.find((other) => other.name === name) ?? sections[0];
  for (const { tab } of sections) tab.removeAttribute("aria-current");
  section.tab.setAttribute("aria-current", "page");
  const { element, open } = section.view();
  if (!element.isConnected) {
    document.querySelector("main").replaceChildren(element);
    scrollTo(0, 0);
  }
  open?.(Number.parseInt(item));
}

document.querySelector("nav").append(...sections.map(({ tab }) => tab));
addEventListener("hashchange", route);
addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
route();
