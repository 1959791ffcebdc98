# The joint MaxEnt model of segmentation and phonology; see docs/maxent.md.
name: maxent
_target_: lexiseg.segmenters.maxent.model.MaxEnt

d: auto  # of the length penalty exp(-length^d): a number, or auto to go by description length
penalty_on: surface  # or underlying
max_length: 15  # phones in a word

delete: []  # phones that may drop at the end of a word; short for processes: [{phone: t}, ...]
processes: []  # such as {phone: d, becomes: t, edge: final, contexts: [consonant, pause]}
vowels: auto  # or a list of phones
features: [length, vowels, prefix, suffix, context, target, positional]
all_pairs: true  # false: a pair is a candidate only in the contexts where its surface form occurs

constraints: both  # on the signs of weights: none, ot, lexical or both
l1: 1.0
l2: 0.0
start: em  # or zero
merge: true  # between rounds, take the entry from forms that a process explains
rounds: 3
iterations: 25  # of OWL-QN in each round
