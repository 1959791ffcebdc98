"""One invented corpus, and the code to save any corpus in each format."""

import csv
import io
from xml.sax.saxutils import escape

ROWS = [
    ("kéma ndòko sàlu", "the child eats fish"),
    ("mbéla kéma tòngo", "the woman, she calls the child"),
    ("sàlu wéni", ""),
    ("tòngo ndòko mbéla wéni", 'she said "come"; he came'),
    ("wéni kéma", "go, child"),
]
TEXTS = [text for text, _ in ROWS]
TRANSLATIONS = [translation for _, translation in ROWS]


def texts(dataset):
    return [utterance.text for utterance in dataset.utterances]


def pairs(dataset):
    return [(utterance.text, utterance.translation) for utterance in dataset.utterances]


def phones(dataset):
    return [dataset.corpus.inventory[phone] for phone in dataset.corpus.phones]


def words(dataset):
    return dataset.corpus.forms(dataset.reference.ends)


def seen_by_model(dataset):
    corpus = dataset.corpus
    arrays = (corpus.phones, corpus.offsets, corpus.hints)
    return corpus.inventory, corpus.translations, *(array.tolist() for array in arrays)


def table(rows=ROWS, delimiter="\t", header=("id", "transcription", "translation")):
    file = io.StringIO()
    numbered = [(f"u{n}", *row) for n, row in enumerate(rows)]
    csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows([header, *numbered])
    return file.getvalue()


def toolbox(rows=ROWS):
    records = (f"\\ref r{n}\n\\tx {text}\n\\ft {other}\n" for n, (text, other) in enumerate(rows))
    return "\\_sh v3.0  400  Text\n\\id story\n\n" + "\n".join(records)


def item(kind, language, text):
    return f'<item type="{kind}" lang="{language}">{escape(text)}</item>'


def flex_document(*phrases):
    body = "".join(f"<phrase>{phrase}</phrase>" for phrase in phrases)
    return (
        "<document><interlinear-text><paragraphs><paragraph>"
        f"<phrases>{body}</phrases></paragraph></paragraphs></interlinear-text></document>"
    )


def flex_words(text, language="xx"):
    listed = "".join(f"<word>{item('txt', language, word)}</word>" for word in text.split())
    return f"<words>{listed}</words>"


def flextext(rows=ROWS):
    return flex_document(*(flex_words(text) + item("gls", "en", other) for text, other in rows))


def pangloss(rows=ROWS):
    sentences = "".join(
        f'<S><FORM>{escape(text)}</FORM><TRANSL xml:lang="en">{escape(other)}</TRANSL></S>'
        for text, other in rows
    )
    return f"<TEXT>{sentences}</TEXT>"


def timed(name, start, end, value):
    """An ELAN annotation. Times are milliseconds, or the names of slots without one."""
    return (
        f'<ALIGNABLE_ANNOTATION ANNOTATION_ID="{name}" TIME_SLOT_REF1="t{start}" '
        f'TIME_SLOT_REF2="t{end}"><ANNOTATION_VALUE>{escape(value)}</ANNOTATION_VALUE>'
        "</ALIGNABLE_ANNOTATION>"
    )


def refers(name, parent, value, previous=None):
    link = f' PREVIOUS_ANNOTATION="{previous}"' if previous else ""
    return (
        f'<REF_ANNOTATION ANNOTATION_ID="{name}" ANNOTATION_REF="{parent}"{link}>'
        f"<ANNOTATION_VALUE>{escape(value)}</ANNOTATION_VALUE></REF_ANNOTATION>"
    )


def tier(name, annotations, parent=None, speaker="", kind="default"):
    above = f' PARENT_REF="{parent}"' if parent else ""
    body = "\n".join(f"<ANNOTATION>{annotation}</ANNOTATION>" for annotation in annotations)
    return (
        f'<TIER TIER_ID="{name}" LINGUISTIC_TYPE_REF="{kind}" PARTICIPANT="{speaker}"{above}>\n'
        f"{body}</TIER>\n"
    )


def elan_document(*tiers):
    body = "".join(tiers)
    names = dict.fromkeys(part.split('"')[1] for part in body.split("TIME_SLOT_REF")[1:])
    slots = "".join(
        f'<TIME_SLOT TIME_SLOT_ID="{name}"'
        + f' TIME_VALUE="{name[1:]}"' * name[1:].isdigit()
        + "/>"
        for name in names
    )
    header = '<HEADER TIME_UNITS="milliseconds"/>'
    return (
        f"<ANNOTATION_DOCUMENT>{header}<TIME_ORDER>{slots}</TIME_ORDER>\n{body}"
        '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="default"/></ANNOTATION_DOCUMENT>'
    )


def elan(rows=ROWS):
    """A chain of reference tiers, each in another order."""
    numbers = range(len(rows))
    references = [timed(f"r{n}", 2000 * n, 2000 * n + 1500, f"s.{n:03}") for n in numbers]
    text = [refers(f"t{n}", f"r{n}", rows[n][0]) for n in numbers]
    free = [refers(f"f{n}", f"t{n}", rows[n][1]) for n in numbers if rows[n][1]]
    return elan_document(
        tier("ft@A", free[1:] + free[:1], "tx@A"),
        tier("ref@A", references[::-1]),
        tier("tx@A", text[::2] + text[1::2], "ref@A"),
    )


def textgrid_document(tiers, end=100):
    """The long form, from each tier's name and its (start, end, label) intervals."""
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "xmin = 0", f"xmax = {end}"]
    lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for position, (name, intervals) in enumerate(tiers.items(), 1):
        lines += [f"item [{position}]:", 'class = "IntervalTier"', f'name = "{name}"']
        lines += ["xmin = 0", f"xmax = {end}", f"intervals: size = {len(intervals)}"]
        for number, (start, stop, label) in enumerate(intervals, 1):
            quoted = label.replace('"', '""')
            lines += [f"intervals [{number}]:", f"xmin = {start}", f"xmax = {stop}"]
            lines.append(f'text = "{quoted}"')
    return "\n".join(lines) + "\n"


def textgrid(rows=ROWS):
    def column(index):
        return [(2 * n, 2 * n + 2, row[index]) for n, row in enumerate(rows)]

    return textgrid_document({"transcription": column(0), "translation": column(1)}, 2 * len(rows))


def spans(labels, start=0.0, step=0.1):
    """Labels one after another, from a string in which _ is an empty one."""
    return [
        (round(start + n * step, 3), round(start + (n + 1) * step, 3), label.strip("_"))
        for n, label in enumerate(labels.split())
    ]


WRITERS = {
    "a.tsv": table,
    "a.eaf": elan,
    "a.flextext": flextext,
    "toolbox.txt": toolbox,
    "a.xml": pangloss,
    "a.TextGrid": textgrid,
}
