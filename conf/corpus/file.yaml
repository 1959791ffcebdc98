# Your own data, in any format that `lexiseg segment` reads.
name: file
_target_: lexiseg.corpora.file.load
path: null  # a file, a folder, or a list of them
# The reading options of `lexiseg inspect --help`. Those left null are worked out from the files.
format: null
encoding: null
text: null
translation: null  # a column, tier, marker or language, or a parallel file
no_translations: null
speaker: null
reference: null
spaces: null
phone_separator: null
digraphs: null
profile: null
symbols: null
silence: null
