"""The growth benchmark refuses a run that did not do its work."""

import unittest

from growth.measure import ANY, SAME, TENFOLD, Row, Usage, check_work
from growth.subjects import SECTIONS
from harness.shell import BenchError


class GrowthTest(unittest.TestCase):
    def test_work_must_grow_as_the_row_says(self) -> None:
        for growth, good, bad in [(TENFOLD, 1010, 100), (SAME, 101, 1000), (ANY, 5, 0)]:
            row = Row("show", "show {a}", "", growth=growth)
            check_work(row, Usage(1, 1, work=100), Usage(1, 1, work=good))
            for usual, larger in [(100, bad), (0, good)]:
                with self.assertRaises(BenchError):
                    check_work(row, Usage(1, 1, work=usual), Usage(1, 1, work=larger))

    def test_each_row_can_be_selected_by_its_name(self) -> None:
        subjects = [subject for section in SECTIONS.values() for subject in section]
        names = [(subject.name, row.title) for subject in subjects for row in subject.rows]
        self.assertEqual(len(set(names)), len(names))
