"""Where the `rollcall` command and `python -m rollcall_cli` start."""

import sys

INTERRUPTED = 130  # the exit status that a shell gives a program stopped by Ctrl-C


def main() -> None:
    # Everything is imported inside the `try`, so that Ctrl-C prints no traceback even while the program loads.
    try:
        import atexit
        import gc

        # Searching the libraries' many objects for cycles, as they load and again at exit, is a tenth of a short run.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)

        from rollcall_cli.cli.main import app

        app(prog_name="rollcall")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


if __name__ == "__main__":
    main()
