"""Make the README's picture of the report: PYTHONPATH=tests python scripts/screenshot.py"""

from pathlib import Path
from tempfile import TemporaryDirectory

from support.browser import headless_chromium

from verifybench import evaluate
from verifybench.report.page import write_report
from verifybench.runs.folder import Run

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "report.png"
WIDTH, MARGIN = 1240, 24


def main() -> None:
    with TemporaryDirectory() as folder, headless_chromium() as browser:
        run, report = Path(folder, "run"), Path(folder, "report.html")
        evaluate("starter", ["rules", "math-verify"], out=run)
        write_report([Run.open(run)], report)
        page = browser.new_page(viewport={"width": WIDTH, "height": 900}, device_scale_factor=1.5)
        page.goto(report.as_uri())
        chart = page.locator(".chart").last.bounding_box()
        top = {"x": 0, "y": 0, "width": WIDTH, "height": chart["y"] + chart["height"] + MARGIN}
        page.screenshot(path=PICTURE, full_page=True, clip=top)


if __name__ == "__main__":
    main()
