"""Models that go wrong on cue, for sweeps to cope with."""

import os
import signal
from dataclasses import replace

from lexiseg.segmentation import Segmentation, Segmenter


class Faulty(Segmenter):
    """Takes three steps. Seed 1 goes wrong after the second."""

    def __init__(self, fault):
        self.fault = fault

    def fit(self, corpus, job):
        checkpoint = job.checkpoints / "last.ckpt"
        first = int(checkpoint.read_text()) if checkpoint.exists() else 0
        for step in range(first, 3):
            job.observer(step, {"loss": 1 / (step + 1)}, self.apply(corpus, job))
            if step == 1 and job.seed == 1:
                if self.fault == "raise":
                    raise ZeroDivisionError("on cue\nand a second line")
                if self.fault == "die" or not first:
                    checkpoint.write_text(str(step))
                    os.kill(os.getpid(), signal.SIGKILL)
        return replace(self.apply(corpus, job), diagnostics={"first_step": first})

    def apply(self, corpus, job):
        return Segmentation(corpus.hints == 1)

    def state(self):
        return {}

    def restore(self, state):
        pass


def preempted_network(**settings):
    """A real network. It gets Slurm's warning in its third epoch, unless it has resumed."""
    from lexiseg.segmenters.neural.segmenter import NeuralSegmenter

    class Preempted(NeuralSegmenter):
        def fit(self, corpus, job):
            is_first_try = not (job.checkpoints / "last.ckpt").exists()
            epochs = []

            def observe(epoch, *rest):
                epochs.append(epoch)
                if is_first_try and len(epochs) == 3:
                    os.kill(os.getpid(), signal.SIGUSR2)
                job.observer(epoch, *rest)

            found = super().fit(corpus, replace(job, observer=observe))
            return replace(found, diagnostics={"epochs_of_last_try": len(epochs)})

    return Preempted(**settings)
