"""How soon each page of the site shows its text and its first picture.

Run with `python benchmarks/website.py [PAGE...]`, where a PAGE is part of a name, such as 06 or
index. It builds the site and opens it from disk, in a new Chromium for each page, with software
WebGL and no network. Times are by the page's own clock, from the start of navigation, with
processor time in brackets.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).resolve().parents[1]

# A timer that is set in an animation frame fires once that frame has been painted.
PAINTED = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));"
DRAWN = f"""async (picture) => {{
  picture.scrollIntoView();
  const drawn = (plot) => plot.querySelector(plot.matches(".turns") ? "canvas" : ".trace");
  const plots = () => [...picture.querySelectorAll(".plot")];
  do {{ {PAINTED} }} while (!plots().length || !plots().every(drawn));
  {PAINTED}
  return performance.now();
}}"""
TEXT = "performance.getEntriesByName('first-contentful-paint')[0]?.startTime"


def processor_seconds(browser: Browser) -> float:
    """Of all Chromium's processes. On a busy machine this says more than the clock."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return sum(process["cpuTime"] for process in processes)


def measure(browser: Browser, file: Path) -> list[str]:
    page = browser.new_page(viewport={"width": 1280, "height": 800}, offline=True)
    before = processor_seconds(browser)
    page.goto(file.as_uri(), wait_until="domcontentloaded")
    pictures, first = page.locator("moving-picture").all(), ""
    if pictures:
        first = (
            f"{pictures[0].evaluate(DRAWN) / 1000:.1f} ({processor_seconds(browser) - before:.1f})"
        )
    text = page.wait_for_function(TEXT).json_value() / 1000
    return [file.stem, f"{text:.2f}", first]


def main() -> None:
    print("| Page | Text (s) | First picture (s) |")
    print("|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        subprocess.run([sys.executable, ROOT / "docs/site/build.py", folder], check=True)
        for file in [Path(folder, "index.html"), *sorted(Path(folder).glob("notebooks/[0-9]*"))]:
            if any(word in file.stem for word in sys.argv[1:] or [""]):
                with playwright.chromium.launch(
                    executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
                ) as browser:
                    print(f"| {' | '.join(measure(browser, file))} |", flush=True)


if __name__ == "__main__":
    main()
