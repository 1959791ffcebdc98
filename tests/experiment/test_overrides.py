import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiseg.errors import LexisegError
from lexiseg.experiment.overrides import parse, per_job, rewrite


def values(argument):
    override = parse(argument)
    return list(override.sweep_iterator()) if override.is_sweep_override() else [override.value()]


def texts(argument):
    return [getattr(value, "text", value) for value in values(argument)]


@pytest.mark.parametrize(
    ("typed", "seeds"),
    [("0-4", [0, 1, 2, 3, 4]), ("0-2,7", [0, 1, 2, 7]), ("3-3", [3]), ("0-1,1", [0, 1])],
)
def test_seed_ranges_expand(typed, seeds):
    assert values(rewrite(f"seed={typed}")) == seeds


@pytest.mark.parametrize(("typed", "message"), [("4-0", "backwards"), ("0-99999999999", "limit")])
def test_bad_seed_ranges_are_refused(typed, message):
    with pytest.raises(LexisegError, match=message):
        rewrite(f"seed={typed}")


@given(st.text("aé1 ,()[]{}'\"#~=:\\/*", max_size=12))
def test_any_output_folder_reaches_hydra_as_typed(name):
    assert values(rewrite(f"output_dir=out{name}")) == [f"out{name}"]


def test_a_comma_sweeps_unless_a_file_has_that_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert texts(rewrite("corpus.path=é (1).tsv,b#.tsv")) == ["é (1).tsv", "b#.tsv"]
    (tmp_path / "a,b.tsv").touch()
    assert texts(per_job(rewrite("corpus.path=a,b.tsv"))) == ["a,b.tsv"]


def test_phones_and_home_folders_need_no_quotes(monkeypatch):
    monkeypatch.setenv("HOME", "/home/me")
    assert values(rewrite("corpus.digraphs=[ŋg,mb]")) == [["ŋg", "mb"]]
    assert values(rewrite("corpus.translation=~/fr.txt")) == ["/home/me/fr.txt"]


@pytest.mark.parametrize("argument", ["seed=range(3)", "arch=rnn,cnn", "output_dir='a b'", "~seed"])
def test_hydras_own_syntax_is_left_alone(argument):
    assert rewrite(argument) == argument
