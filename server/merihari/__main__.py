"""`python -m merihari`, and the entry point of the frozen program."""

from multiprocessing import freeze_support

from merihari.cli import main

if __name__ == "__main__":
    freeze_support()
    main(prog_name="merihari")
