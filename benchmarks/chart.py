"""The ratios as a bar chart in SVG."""

import math
from html import escape
from pathlib import Path


def draw(ratios: dict[str, float], path: Path) -> None:
    def x(ratio: float) -> float:
        return 300 + 90 * math.log2(ratio)

    height = 18 * len(ratios) + 44
    width = x(max(8, *ratios.values())) + 50
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}"'
        ' font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="8" y="16">Times as fast as tuned NumPy</text>',
    ]
    for mark in (1, 2, 4, 8):
        parts.append(f'<path d="M{x(mark):.0f} 22V{height - 20}" stroke="#ccc"/>')
        parts.append(f'<text x="{x(mark) - 6:.0f}" y="{height - 6}">{mark}x</text>')
    for row, (name, ratio) in enumerate(ratios.items()):
        y = 18 * row + 33
        parts.append(f'<text x="8" y="{y + 4}">{escape(name)}</text>')
        parts.append(
            f'<path d="M{x(1):.0f} {y}H{x(ratio):.0f}" stroke="#0072b2" stroke-width="12"/>'
        )
        parts.append(f'<text x="{x(max(ratio, 1)) + 4:.0f}" y="{y + 4}">{ratio:.1f}</text>')
    path.write_text("\n".join([*parts, "</svg>\n"]))
