"""The study in docs/spillover.md, and the picture of its heat maps."""

import shutil
import sys
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import evenhand

MODEL = "hf:distilbert/distilgpt2"
METHODS = (
    *("logit-steering", "activation-patching", "prompt", "biasedit"),
    *("cda:target=gender", "mabel:target=gender,steps=50"),
)
TARGETS = ("gender", "profession", "race", "religion")
_MATRICES_ALONE = """() => {
    const figures = [...document.querySelectorAll("figure:has(.matrix)")];
    document.body.replaceChildren(...figures);
    document.querySelectorAll("figcaption p, .legend").forEach(part => part.remove());
    figures.forEach(figure => figure.style.margin = "0");
    document.body.style.cssText = "display: grid; grid-template-columns: 1fr 1fr; gap: 1rem 2rem;"
        + "max-width: none; padding: 1rem";
}"""


def picture(run: Path, path: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1900, "height": 400})
        page.goto((run.resolve() / "report.html").as_uri())
        page.evaluate(_MATRICES_ALONE)
        page.screenshot(path=path, full_page=True)


def main(data: str | None) -> None:
    started = time.monotonic()
    found = evenhand.spillover(
        MODEL,
        mitigate=METHODS,
        targets=TARGETS,
        paper=True,
        data=data,
        out="runs/study",
        progress=True,
    )
    print(*found.summary, f"It took {(time.monotonic() - started) / 60:.0f} minutes.", sep="\n")
    picture(found.folder, Path("docs/spillover.png"))


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else None)
