"""Where the `rollcall` command and `python -m rollcall_cli` start."""


def main() -> None:
    # Every import is inside the `try`, so that Ctrl-C prints no traceback even while the program loads.
    try:
        from rollcall_cli.cli.process import quiet_interrupts, tune_garbage_collector

        with quiet_interrupts():
            tune_garbage_collector()
            from rollcall_cli.cli.main import app

            app(prog_name="rollcall")
    except KeyboardInterrupt:
        raise SystemExit(130) from None  # This is the status that a shell gives a program stopped by Ctrl-C.


if __name__ == "__main__":
    main()
