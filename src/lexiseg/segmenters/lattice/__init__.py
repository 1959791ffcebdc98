"""Every substring of a corpus as a candidate word, and the inference that runs over them."""
