"""Results as an SVG bar chart: one panel per measure, one group of bars per workload."""

from collections.abc import Iterator
from html import escape

from .compare import Result, Results
from .report import CLOCK_TITLES, COUNT_TITLES, count_ratio, time_ratio
from .timing import Ratio
from .variants import VARIANTS

COLOURS = {
    "control": "#b8bec6",
    "bolt-timer": "#f6d3a1",
    "bolt-instrumented": "#d9730d",
    "bolt-lookahead": "#eda659",
    "propeller": "#4ba888",
    "best-timer": "#93bdee",
    "best": "#1559b7",
    "custom": "#8a5cc2",
}
INK = "#24292f"
MARGIN, LABEL_WIDTH, PANEL_WIDTH, VALUE_WIDTH = 16, 72, 220, 44
BAR_HEIGHT, GROUP_GAP = 14, 14
LEGEND_COLUMN, LEGEND_ROW = 200, 20


def svg(results: Results) -> str:
    first = next(iter(results.values()))
    shown = [variant for variant in first if variant != "plain"]
    panels: list[str] = [
        count
        for count in ("icache_misses", "itlb_misses", "taken_branches")
        if count in first["plain"].counts
    ]
    panels += list(first["plain"].seconds)[:1]

    width = 2 * MARGIN + LABEL_WIDTH + max(len(panels), 2) * PANEL_WIDTH
    columns = (width - 2 * MARGIN) // LEGEND_COLUMN
    top = MARGIN + 52 + LEGEND_ROW * -(-len(shown) // columns)
    group_height = len(shown) * BAR_HEIGHT + GROUP_GAP
    height = top + len(results) * group_height + MARGIN

    caption = "Ratio to the plain build (dashed line). Shorter is better."
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'role="img" font-family="sans-serif" font-size="12" fill="{INK}">',
        f"<title>{caption}</title>",
        _rectangle(0, 0, width, height, "#fff"),
        _text(MARGIN, MARGIN + 10, caption),
    ]
    for index, variant in enumerate(shown):
        x, y = MARGIN + index % columns * LEGEND_COLUMN, MARGIN + 22 + index // columns * LEGEND_ROW
        parts += [
            _rectangle(x, y, 12, 12, COLOURS[variant]),
            _text(x + 17, y + 10, VARIANTS[variant].title),
        ]
    for index, name in enumerate(results):
        parts.append(
            _text(MARGIN, top + (index + 0.5) * group_height - 3, name, 'font-weight="bold"')
        )
    for index, panel in enumerate(panels):
        parts += _panel(results, panel, shown, MARGIN + LABEL_WIDTH + index * PANEL_WIDTH, top)
    return "\n".join([*parts, "</svg>", ""])


def _panel(results: Results, measure: str, shown: list[str], left: int, top: int) -> Iterator[str]:
    groups = [
        [_ratio(variants, variant, measure) for variant in shown] for variants in results.values()
    ]
    scale = (PANEL_WIDTH - VALUE_WIDTH) / max(
        [1, *(ratio.high for group in groups for ratio in group)]
    )
    title = COUNT_TITLES.get(measure) or f"{CLOCK_TITLES[measure]}, with 95% interval"
    yield _text(left, top - 9, title, 'font-weight="bold"')
    bottom = top + len(groups) * (len(shown) * BAR_HEIGHT + GROUP_GAP) - GROUP_GAP
    baseline = f"M{left + scale:.1f} {top - 3}V{bottom + 3}"
    yield f'<path d="{baseline}" stroke="#aab" stroke-dasharray="3"/>'
    y = top
    for group in groups:
        for variant, ratio in zip(shown, group, strict=True):
            yield _rectangle(left, y, ratio.median * scale, BAR_HEIGHT - 2, COLOURS[variant])
            low, high = left + ratio.low * scale, left + ratio.high * scale
            if low < high:
                yield f'<path d="M{low:.1f} {y + BAR_HEIGHT // 2 - 1}H{high:.1f}" stroke="{INK}"/>'
            halo = 'font-size="11" stroke="#fff" stroke-width="3" paint-order="stroke"'
            yield _text(high + 4, y + 10, f"{ratio.median:.2f}", halo)
            y += BAR_HEIGHT
        y += GROUP_GAP


def _ratio(variants: dict[str, Result], variant: str, measure: str) -> Ratio:
    if measure in CLOCK_TITLES:
        return time_ratio(variants, variant, measure)
    exact = count_ratio(variants, variant, measure)
    return Ratio(exact, exact, exact)


def _rectangle(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(text)}</text>'
