"""The generated inputs, and the cache that holds them."""

import struct
import unittest
from pathlib import Path

from harness.perf_file import split_samples
from harness.store import file_digest, scratch, step
from harness.workloads import sql


class SqlTest(unittest.TestCase):
    def test_statements_stay_as_published_figures_assume(self) -> None:
        sqlite = [*sql.setup(sql.SQLITE), *sql.queries(sql.SQLITE, "test", 8000)]
        postgres = list(sql.queries(sql.POSTGRES, "train", 25000))
        self.assertEqual(file_digest(sql.script(sqlite))[:16], "b340031909263b18")
        self.assertEqual(file_digest(sql.script(postgres))[:16], "44180403707140ba")


class StepTest(unittest.TestCase):
    def test_a_step_runs_again_only_for_new_content_or_on_request(self) -> None:
        made: list[Path] = []
        with scratch() as folder:
            for content, afresh, runs in [
                ("a", False, 1),
                ("a", False, 1),
                ("b", False, 2),
                ("b", True, 3),
            ]:
                (folder / "input").write_text(content)
                step("test/content", [folder / "input"], made.append, afresh=afresh, quiet=True)
                self.assertEqual(len(made), runs)

    def test_a_failed_step_starts_again_from_nothing(self) -> None:
        def fail(folder: Path) -> None:
            (folder / "partial").touch()
            raise OSError("disk full")

        with self.assertRaises(OSError):
            step("test/failure", [], fail, quiet=True)
        folder = step("test/failure", [], lambda folder: (folder / "whole").touch(), quiet=True)
        self.assertEqual([path.name for path in folder.glob("[!.]*")], ["whole"])


def perf_data(kinds: list[int]) -> bytes:
    """A recording of empty records, with one feature section."""
    data = b"".join(struct.pack("<IHH", kind, 0, 8) for kind in kinds)
    header = struct.pack("<8s12Q", b"PERFILE2", 104, 0, 0, 0, 104, len(data), 0, 0, 4, 0, 0, 0)
    return header + data + struct.pack("<QQ", 104 + len(data) + 16, 2) + b"id"


class PerfFileTest(unittest.TestCase):
    def test_each_part_has_its_own_samples_and_all_other_records(self) -> None:
        with scratch() as folder:
            (folder / "whole").write_bytes(perf_data([10, 9, 9, 9, 3, 9, 9, 4]))
            parts = [folder / name for name in "abc"]
            self.assertEqual(split_samples(folder / "whole", 2, parts), 5)
            self.assertFalse(parts[0].exists())
            split_samples(folder / "whole", 2, parts[:2])
            self.assertEqual(parts[0].read_bytes(), perf_data([10, 9, 9, 3, 4]))
            self.assertEqual(parts[1].read_bytes(), perf_data([10, 9, 3, 9, 4]))
