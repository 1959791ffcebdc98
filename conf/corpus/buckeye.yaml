# Your own copy of the Buckeye corpus, prepared to show deletion of final /t/ and /d/.
name: buckeye
_target_: lexiseg.corpora.buckeye.load
path: null  # a .words file, a zip as downloaded, or a folder that holds either
