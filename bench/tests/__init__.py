"""Run with `python3 -m unittest discover -s bench/tests -t bench`."""

import atexit
import os
import shutil
import tempfile

# The harness reads this when it is first imported.
os.environ["UPDRAFT_BENCH_DIR"] = tempfile.mkdtemp(prefix="updraft bench ")
atexit.register(shutil.rmtree, os.environ["UPDRAFT_BENCH_DIR"])
