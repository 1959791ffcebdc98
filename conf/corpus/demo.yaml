# Generated English in IPA, with French translations. It needs no download.
name: demo
_target_: lexiseg.corpora.demo.load
sentences: 1000
seed: 0  # of the generator, not of the model
