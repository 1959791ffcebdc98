"""`python train.py ARGUMENTS` is `lexiseg train ARGUMENTS`."""

import sys

from lexiseg.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
