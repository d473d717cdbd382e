"""updraft's benchmark. See `bench/run --help`."""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("bench/run needs Python 3.11 or later")

from harness.cli import main

sys.exit(main())
