// Search that ignores case and NFC/NFD, and ignores diacritics unless the query has some.

const withMarks = (text) => text.toLowerCase().normalize("NFD").replaceAll("ς", "σ");
const withoutMarks = (text) => withMarks(text).replace(/\p{Mn}/gu, "");

/** For the texts that `collect` gives: (query, test) -> (index -> whether that text matches). */
function searchable(collect) {
  const texts = once(collect);
  const marked = once(() => texts().map(withMarks));
  const plain = once(() => texts().map(withoutMarks));
  return (query, test = (text, wanted) => text.includes(wanted)) => {
    const wanted = withMarks(query.trim());
    if (!wanted) return () => true;
    const folded = wanted === withoutMarks(wanted) ? plain() : marked();
    return (index) => test(folded[index], wanted);
  };
}

const searchBox = (label, input) =>
  h("input", {
    type: "search",
    dir: "auto",
    spellcheck: "false",
    placeholder: label,
    "aria-label": label,
    input,
  });
