"""The frozen program's entry point."""

from multiprocessing import freeze_support

if __name__ == "__main__":
    # Worker processes are this same program, started with arguments that the command line must not see.
    freeze_support()

    from merihari.cli import main

    main()
