import io
import random
import zipfile

import pytest

from lexiseg import corpora
from lexiseg.corpora.english_td import DELETION_RATES, speak
from lexiseg.errors import LexisegError

# Made up, in the layout of Buckeye's .words files.
WORDS = """signal s9901a
comment café
#
  0.10 121 {B_TRANS}; B; B; null
  0.50 122 we; w iy; w ih; PRP
  0.90 122 lived; l ih v d; l ah v; VBD
  1.20 122 out; aw t; aa t; IN
  1.50 121 <SIL>; S; S; null
  1.80 122 just; jh ah s t;
   jh ih s; RB
  2.10 122 wait; w ey t; VB

  2.40 122 erm; UH
 -1.00 122 good; g uh d; g uh dx; JJ
""".encode("latin-1")


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


SPEAKER = zipped({"s99/s9901a.zip": zipped({"s9901a.words": WORDS, "s9901a.wav": b""})})


@pytest.mark.parametrize(
    "files",
    [
        {"s9901a.words": WORDS},
        {"s9901a.words": WORDS.replace(b"\n", b"\r\n")},
        {"s99.zip": SPEAKER},
        {"s99.zip": SPEAKER, "s9901a.words": WORDS, "._s99.zip": b"attributes"},
    ],
)
def test_buckeye_keeps_only_final_deletions(tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    dataset = corpora.load("buckeye", path=str(tmp_path))

    surface = dataset.corpus.forms(dataset.reference.ends, ".")
    underlying = [".".join(word) for word in dataset.reference.underlying]
    assert surface == ["w.iy", "l.ih.v", "aw.t", "jh.ah.s", "w.ey.t", "g.uh"]
    assert underlying == ["w.iy", "l.ih.v.d", "aw.t", "jh.ah.s.t", "w.ey.t", "g.uh.d"]
    times = [(utterance.start, utterance.end) for utterance in dataset.utterances]
    assert times == [(0.1, 1.2), (1.5, 2.1), (None, None)]
    places = [problem.partition(":")[0] for problem in dataset.reading.problems]
    assert places == ["s9901a.words line 11", "s9901a.words line 13"]


def test_buckeye_names_what_is_wrong_with_a_path(tmp_path):
    for path, message in (
        (None, "corpus.path"),
        (tmp_path / "no", "no file"),
        (tmp_path, "holds no"),
    ):
        with pytest.raises(LexisegError, match=message):
            corpora.load("buckeye", path=path)
    (tmp_path / "s99.zip").write_bytes(SPEAKER[:40])
    with pytest.raises(LexisegError, match=r"s99\.zip is not a whole zip"):
        corpora.load("buckeye", path=tmp_path)


def test_simulated_deletion_follows_the_context():
    draws, sentence = random.Random(0), [("AE1", "N", "D"), ("IH1", "T"), ("D", "IH1", "D")]
    spoken = [speak(sentence, draws) for _ in range(3000)]
    assert [word.underlying for word in spoken[0]] == [
        ("ae", "n", "d"),
        ("ih", "t"),
        ("d", "ih", "d"),
    ]
    rates = [
        sum(w.surface != w.underlying for w in words) / 3000 for words in zip(*spoken, strict=True)
    ]
    t, d = DELETION_RATES["t"], DELETION_RATES["d"]
    assert rates == pytest.approx([d["vowel"], t["consonant"], d["pause"]], abs=0.03)
