"""The `fracas` program, which `python -m fracas` also runs."""

import atexit
import gc
from typing import NoReturn


def main() -> NoReturn:
    # Imports make many objects and little garbage; searching it slows a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from fracas import cli

    cli.main()


if __name__ == "__main__":
    main()
