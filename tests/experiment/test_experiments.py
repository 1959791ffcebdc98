import pytest
from hydra.plugins.sweeper import Sweeper

from lexiseg import corpora, segmenters
from lexiseg.catalog import Catalog
from lexiseg.experiment import job


@pytest.mark.parametrize("name", Catalog("experiment", "experiment").names())
def test_every_experiment_file_runs(train, finished, monkeypatch, name):
    """Every job's settings must be accepted. One job of each model runs, on a few sentences."""
    run_job, models = job.run_job, set()

    def run_briefly(settings, in_sweep):
        segmenters.create(settings["arch"])
        assert settings["corpus"].keys() == corpora.settings_for(settings["corpus"]["name"]).keys()
        if settings["arch"]["name"] in models:
            return job.Outcome("skipped")
        models.add(settings["arch"]["name"])
        return run_job(settings | {"corpus": corpora.settings_for("demo", sentences=12)}, in_sweep)

    monkeypatch.setattr(job, "run_job", run_briefly)
    # Composing a job's settings is most of the cost, and this would do it a second time.
    monkeypatch.setattr(Sweeper, "validate_batch_is_legal", lambda *_: None)
    brief = ("seed=0", "condition=bilingual", "trainer.max_epochs=1", "wandb.mode=disabled")
    train(f"experiment={name}", defaults=brief)
    assert len(finished()) == len(models) > 0
