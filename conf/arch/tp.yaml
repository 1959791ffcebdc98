# Transitional probabilities between neighbouring phones.
name: tp
_target_: lexiseg.segmenters.baselines.transitions.TransitionalProbabilities
dependency: forward  # forward, backward or mutual
threshold: relative  # relative cuts at local minima, absolute below the mean
