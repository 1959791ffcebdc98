# The floor: cuts only at pauses and utterance ends.
name: pauses
_target_: lexiseg.segmenters.baselines.pauses.Pauses
