"""Statistics and reports."""

import json
import os
import random
import unittest
from xml.etree import ElementTree

from harness import chart, profile_quality, report, shared_core
from harness.compare import Result, Results
from harness.job import Job
from harness.shell import BenchError
from harness.store import scratch
from harness.timing import Ratio, paired_ratio


def results(misses: dict[str, int]) -> Results:
    def result(count: int) -> Result:
        return Result({"icache_misses": count}, {"cpu": [count / 100] * 6})

    return {"sqlite": {variant: result(count) for variant, count in misses.items()}}


class IntervalTest(unittest.TestCase):
    def test_bounds_follow_the_sign_test_table(self) -> None:
        self.assertEqual(paired_ratio(range(1, 8), [1] * 7), Ratio(4, 1, 7))
        self.assertEqual(paired_ratio(range(1, 22), [1] * 21), Ratio(11, 6, 16))

    def test_intervals_cover_the_true_ratio(self) -> None:
        generator = random.Random(1)

        def noisy(seconds: float) -> list[float]:
            return [seconds * (1 + generator.expovariate(5)) for _ in range(15)]

        ratios = [paired_ratio(noisy(0.7), noisy(1)) for _ in range(1000)]
        self.assertGreaterEqual(sum(ratio.low <= 0.7 <= ratio.high for ratio in ratios), 950)


class SharedCoreTest(unittest.TestCase):
    def test_contenders_overlap_on_one_core_and_a_failure_is_reported(self) -> None:
        with scratch() as folder:
            # Opening a pipe blocks until its other end is open, so neither can finish alone.
            scripts = {
                "writer": 'nproc > "$1/pipe"',
                "reader": 'test "$(cat "$1/pipe")" = 1',
                "broken": "exit 3",
            }
            os.mkfifo(folder / "pipe")
            for name, script in scripts.items():
                (folder / name).write_text(f"#!/bin/sh\nexec timeout 60 sh -c '{script}' sh \"$1\"")
                (folder / name).chmod(0o755)
            job, pair = Job((folder,)), {name: folder / name for name in ("writer", "reader")}
            seconds = shared_core.cpu_seconds(job, pair, 3)
            self.assertEqual([len(seconds[name]) for name in pair], [3, 3])
            with self.assertRaises(BenchError):
                shared_core.cpu_seconds(job, {"broken": folder / "broken"}, 1)


class ReportTest(unittest.TestCase):
    def test_best_is_held_against_the_better_peer(self) -> None:
        figures = results({"plain": 100, "bolt-instrumented": 60, "propeller": 50, "best": 45})
        self.assertIn(
            "| sqlite | updraft best | 0.450 | 0.450 (0.450 to 0.450) |", report.markdown(figures)
        )
        self.assertIn(
            "| sqlite | 0.900 | 0.750 (0.750 to 0.750) | 0.900 ", report.markdown(figures)
        )
        best = json.loads(report.as_json(figures))["workloads"]["sqlite"]["best"]
        self.assertEqual(best["icache_misses"], 45)
        self.assertIn("0.45", ElementTree.fromstring(chart.svg(figures)).itertext())

    def test_profile_quality_is_a_share_of_the_cut(self) -> None:
        shares = [profile_quality.share_kept(100, misses, 60) for misses in (62, 80, 58)]
        table = profile_quality.markdown({"sqlite": {"bolt-lookahead": shares}})
        self.assertIn("| BOLT, instrumented | 95.0% (50.0% to 105.0%) |", table)
