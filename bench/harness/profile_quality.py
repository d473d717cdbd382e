"""How much of a better profile's cut in i-cache misses each cheaper profile keeps."""

from .compare import Results
from .report import count_ratio, markdown_table
from .variants import VARIANTS

# Each cheaper variant, and the one that it is held against.
PAIRS = {
    "bolt-lookahead": "bolt-instrumented",
    "bolt-timer": "bolt-instrumented",
    "best-timer": "best",
}
NEEDED_VARIANTS = sorted({*PAIRS, *PAIRS.values()})


def markdown(results: Results) -> str:
    def cell(workload: str, cheaper: str, better: str) -> str:
        misses, reference = (
            count_ratio(results[workload], variant, "icache_misses")
            for variant in (cheaper, better)
        )
        kept = f"{(1 - misses) / (1 - reference):.1%}" if reference < 1 else "no cut to keep"
        return f"{kept} ({misses:.3f} against {reference:.3f})"

    rows = [
        [
            VARIANTS[cheaper].title,
            VARIANTS[better].title,
            *(cell(name, cheaper, better) for name in results),
        ]
        for cheaper, better in PAIRS.items()
    ]
    return markdown_table(
        ["Share of the cut in i-cache misses kept by", "Held against", *results], rows
    )
