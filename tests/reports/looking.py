"""Measuring a page in Chromium: its requests, its layout and its colours."""

import base64
from itertools import combinations
from pathlib import Path

import numpy as np

LAYOUT = Path(__file__).with_name("layout.js").read_text()
VIEWS = {"phone": 360, "tablet": 820, "desktop": 1100, "print": 672}
"""Widths in pixels. The last is A4, less the page's margins."""
VISIONS = ("none", "protanopia", "deuteranopia", "tritanopia")

_PALETTES = """() => {
  const colours = (parts) => [...parts].map((part) => {
    const style = getComputedStyle(part);
    if (part.matches(".swatch")) return style.backgroundColor;
    return part.matches(".dash") ? style.borderTopColor : style.color;
  });
  const keys = ".key:not(.thin), .swatch, .network .dash";
  return [
    ...[...document.querySelectorAll(".legend")].map((legend) =>
      colours(legend.querySelectorAll(keys)).slice(0, 8)),
    ["pass", "fail", "invalid", "inconclusive"].flatMap((verdict) =>
      colours([document.querySelector(`.tag.${verdict}`)].filter(Boolean))),
  ];
}"""
_PIXELS = """async ([png, count]) => {
  const image = await createImageBitmap(new Blob([Uint8Array.fromBase64(png)]));
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  return [...Array(count).keys()].map((n) => [...canvas.getImageData(n * 4 + 2, 2, 1, 1).data]);
}"""
_SRGB_TO_XYZ = np.array(
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
)


def load(page, path):
    """Open a file, and list what else it asked for. Nothing is let through."""
    asked, address = [], Path(path).resolve().as_uri()
    page.unroute_all()
    page.route(
        lambda url: url != address, lambda route: (asked.append(route.request.url), route.abort())
    )
    page.goto(address)
    return asked


def faults(page, view):
    """On paper, folded tables must open by themselves and nothing can scroll."""
    on_screen = view != "print"
    page.set_viewport_size({"width": VIEWS[view], "height": 900})
    page.emulate_media(media="screen" if on_screen else "print")
    page.evaluate("on => document.querySelectorAll('details').forEach(d => d.open = on)", on_screen)
    return page.evaluate(LAYOUT, {"smallest": 9 if on_screen else 8, "scrolls": view == "phone"})


def palettes(page):
    """The sets of colours that a reader must tell apart: each legend's, and the verdicts'."""
    return {tuple(colours) for colours in page.evaluate(_PALETTES) if len(colours) > 1}


def closest(page, sets):
    """For each vision, the least CIE76 distance within any set. Chromium does the simulating."""
    colours = sorted({colour for one in sets for colour in one})
    chips = "".join(f'<i style="width:4px;height:4px;background:{c}"></i>' for c in colours)
    page.set_content(f'<body style="margin:0;display:flex">{chips}')
    devtools, least = page.context.new_cdp_session(page), {}
    for vision in VISIONS:
        devtools.send("Emulation.setEmulatedVisionDeficiency", {"type": vision})
        png = page.screenshot(clip={"x": 0, "y": 0, "width": 4 * len(colours), "height": 4})
        pixels = page.evaluate(_PIXELS, [base64.b64encode(png).decode(), len(colours)])
        seen = dict(zip(colours, map(_lab, pixels), strict=True))
        pairs = (pair for one in sets for pair in combinations(one, 2))
        least[vision] = min(float(np.linalg.norm(seen[a] - seen[b])) for a, b in pairs)
    return least


def _lab(pixel):
    rgb = np.array(pixel[:3]) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    xyz = _SRGB_TO_XYZ @ linear / _SRGB_TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])
