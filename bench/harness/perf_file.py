"""Cuts a perf.data file into recordings of an exact number of samples."""

import mmap
import struct
from collections.abc import Sequence
from pathlib import Path

SECTION = struct.Struct("<QQ")
DATA_SECTION_AT = 40
FEATURE_BITS = slice(72, 104)
RECORD_HEADER = struct.Struct("<IHH")
SAMPLE = 9


def split_samples(recording: Path, samples: int, outputs: Sequence[Path]) -> int:
    """Gives each output the next `samples` samples and all other records, if there are enough.

    Returns the number of samples in the recording.
    """
    with (
        recording.open("rb") as source,
        mmap.mmap(source.fileno(), 0, access=mmap.ACCESS_READ) as content,
    ):
        start, size = SECTION.unpack_from(content, DATA_SECTION_AT)
        position, end = start, start + size
        sampled: list[tuple[int, int]] = []
        others: list[tuple[int, int]] = []
        while position < end:
            kind, _, length = RECORD_HEADER.unpack_from(content, position)
            if length < RECORD_HEADER.size:
                raise ValueError(f"{recording}: a record at {position} is too short")
            (sampled if kind == SAMPLE else others).append((position, position + length))
            position += length
        if len(sampled) < samples * len(outputs):
            return len(sampled)

        table_end = end + int.from_bytes(content[FEATURE_BITS]).bit_count() * SECTION.size
        for number, output in enumerate(outputs):
            with output.open("wb") as file:
                file.write(content[:start])
                kept = sorted(others + sampled[number * samples : (number + 1) * samples])
                file.writelines(content[first:last] for first, last in kept)
                change = file.tell() - end
                for offset, length in SECTION.iter_unpack(content[end:table_end]):
                    file.write(SECTION.pack(offset + change, length))
                file.write(content[table_end:])
                file.seek(DATA_SECTION_AT)
                file.write(SECTION.pack(start, size + change))
        return len(sampled)
