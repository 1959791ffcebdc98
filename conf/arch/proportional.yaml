# Cuts in proportion to the lengths of the translation's words.
name: proportional
_target_: lexiseg.segmenters.baselines.proportional.Proportional
