# 5,130 Mboshi sentences as written, with tone marks.
name: mboshi
_target_: lexiseg.corpora.mboshi.load_written
translation: fr  # fr, en, de, es or pt
split: all  # all, train or dev
