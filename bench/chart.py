"""The two headline workloads as an SVG bar chart."""

from html import escape

from .results import Figure, Results
from .workloads import ALL_WIN, FLOOR, NGINX, RUSH, SECKILL, SPRING

_PANELS = (
    (
        "The rush, one unit for every 100 buyers: replies a second",
        RUSH.name,
        "replies_per_second",
        {SECKILL: "seckill", NGINX: "nginx + Lua", SPRING: "Spring Boot", FLOOR: "nginx, a canned reply"},
    ),
    (
        "Everyone wins: orders stored in MySQL a second",
        ALL_WIN.name,
        "orders_per_second",
        {SECKILL: "seckill", NGINX: "nginx + Lua, not stored", SPRING: "Spring Boot"},
    ),
)
_WIDTH, _MARGIN, _BARS_LEFT, _BARS_WIDTH, _ROW = 760, 24, 200, 470, 30
_INK, _FAINT = "#1f2328", "#59636e"
_COLOURS = {SECKILL: "#d9381e", NGINX: "#8c959f", SPRING: "#8c959f", FLOOR: "#d1d9e0"}


def to_svg(results: Results) -> str:
    shapes, spoken, y = [], [], 8
    for title, workload, measure, labels in _PANELS:
        figures = {name: found for name in labels if (found := results.figure(workload, name, measure))}
        if not figures:
            continue
        y += _ROW
        shapes.append(_text(_MARGIN, y, title, 'font-size="15" font-weight="600"'))
        scale = _BARS_WIDTH / max(figure.high for figure in figures.values())
        for name, figure in figures.items():
            y += _ROW
            shapes += _bar(y, labels[name], _COLOURS[name], figure, scale)
        spoken.append(f"{title}: " + "; ".join(f"{labels[n]} {f.median:,.0f}" for n, f in figures.items()))
        y += _ROW // 2
    y += _MARGIN
    footer = f"Medians, with the range of the rounds. Load and servers share {results.machine['processor']}."
    shapes.append(_text(_MARGIN, y, footer, f'font-size="11" fill="{_FAINT}"'))
    height = y + 18
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" viewBox="0 0 {_WIDTH} {height}"'
            f' role="img" font-family="system-ui, sans-serif" font-size="13" fill="{_INK}">',
            f"<title>{escape('. '.join(spoken))}</title>",
            f'<rect width="{_WIDTH}" height="{height}" rx="8" fill="#fff"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def _bar(y: int, label: str, colour: str, figure: Figure, scale: float) -> list[str]:
    median, low, high = (round(value * scale) for value in figure)
    whisker = f"M{_BARS_LEFT + low} {y - 8}v7m0-3.5H{_BARS_LEFT + high}m0-3.5v7"
    return [
        _text(_BARS_LEFT - 10, y, label, 'text-anchor="end"'),
        f'<rect x="{_BARS_LEFT}" y="{y - 15}" width="{max(1, median)}" height="21" rx="2" fill="{colour}"/>',
        f'<path d="{whisker}" stroke="{_INK}" fill="none"/>',
        _text(_BARS_LEFT + high + 8, y, f"{figure.median:,.0f}", 'font-weight="600"'),
    ]


def _text(x: int, y: int, words: str, attributes: str) -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{escape(words)}</text>'
