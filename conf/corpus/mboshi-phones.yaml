# Mboshi as force-aligned phones with times: the attention paper's MB 5K.
name: mboshi-phones
_target_: lexiseg.corpora.mboshi.load_phones
translation: fr  # fr, en, de, es or pt
split: all  # all, train or dev
