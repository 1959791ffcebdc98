# Mboshi as units discovered from speech, scored against the words' times.
name: mboshi-units
_target_: lexiseg.corpora.mboshi.load_units
translation: fr  # fr, en, de, es or pt
split: all  # all, train or dev
