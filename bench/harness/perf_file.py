"""Makes a long perf.data file from a short one."""

import struct
from pathlib import Path

SECTION = struct.Struct("<QQ")
DATA_SECTION_AT = 40
FEATURE_BITS = slice(72, 104)
RECORD_HEADER = struct.Struct("<IHH")
SAMPLE = 9


def repeat_samples(recording: Path, times: int, output: Path) -> None:
    """Repeats each run of samples in place, so that it still follows the mappings that it needs."""
    content = recording.read_bytes()
    start, size = SECTION.unpack_from(content, DATA_SECTION_AT)
    end = start + size
    with output.open("wb") as file:
        file.write(content[:start])
        position = run_start = start
        while position < end:
            kind, _, length = RECORD_HEADER.unpack_from(content, position)
            if length < RECORD_HEADER.size:
                raise ValueError(f"{recording}: a record at {position} is too short")
            if kind != SAMPLE or position + length == end:
                run_end = position + length if kind == SAMPLE else position
                for _ in range(times):
                    file.write(content[run_start:run_end])
                run_start = position + length
                file.write(content[run_end:run_start])
            position += length

        growth = file.tell() - end
        table_end = end + int.from_bytes(content[FEATURE_BITS]).bit_count() * SECTION.size
        for offset, length in SECTION.iter_unpack(content[end:table_end]):
            file.write(SECTION.pack(offset + growth, length))
        file.write(content[table_end:])
        file.seek(DATA_SECTION_AT)
        file.write(SECTION.pack(start, size + growth))
