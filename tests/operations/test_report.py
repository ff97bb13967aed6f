"""The report, as headless Chromium shows it."""

import csv
import html
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.browser

SUBAK = Path(__file__).parents[2] / "subak"
ENTITY = "</td><script>top.x=1</script>"
FILE = "\"'><img src=x onerror=alert(1)>&amp;{{project}}.csv"
VALUE = "<svg onload=alert(1)><marquee>" + "W" * 40
FEATURE = '"><u>kg'

PROJECT = {
    "name": "farm",
    "sources": {
        "feeds": {
            "files": "inbox/*",
            "columns": {"id": "string", "pond": "string", "day": "date", "kg": "int"},
            "key": "id",
            "time": "day",
            "max_rejected": 1,
        }
    },
    "feature_sets": {
        "ponds": {
            "source": "feeds",
            "entity": "pond",
            "features": {"kg": {"agg": "sum", "of": "kg", "windows": "2d"}},
            "derived": {FEATURE: "kg_2d * 2"},
            "checks": [{"min": 0, "column": "kg_2d"}],
        }
    },
}

# The report allows no script, so a page around it does the looking.
LOOK = """
function look(frame) {
  const page = frame.contentDocument;
  page.querySelectorAll('details').forEach(each => each.open = true);
  const elements = [...page.querySelectorAll('*')];
  const panels = [...page.querySelectorAll('.panel')];
  const style = frame.contentWindow.getComputedStyle(page.body);
  document.querySelector('pre').textContent = JSON.stringify({
    panels: Object.fromEntries(panels.map(each => [each.querySelector('h3').innerText, each.innerText])),
    problem: page.querySelector('.problem').innerText,
    tags: elements.map(each => each.localName),
    attributes: elements.flatMap(each => each.getAttributeNames()),
    links: [...page.querySelectorAll('[href]')].map(each => each.getAttribute('href')),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    paper: style.backgroundColor,
    ink: style.color,
  });
}
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("farm")
    (folder / "subak.yml").write_text(json.dumps(PROJECT))
    (folder / "inbox").mkdir()
    for name, rows, exit_code in (
        ("1.csv", [("a", ENTITY, "2026-05-01", 1)], 0),
        (FILE, [("b", ENTITY, "2026-05-01", 2), ("c", "north", "2026-05-01", VALUE)], 0),
        ("3.csv", [("d", ENTITY, "2026-05-02", -9)], 65),
    ):
        with (folder / "inbox" / name).open("w", newline="") as file:
            csv.writer(file).writerows([("id", "pond", "day", "kg"), *rows])
        assert subprocess.run([SUBAK, "run"], cwd=folder).returncode == exit_code
    subprocess.run([SUBAK, "report", "--out", "report.html"], cwd=folder, check=True)
    return (folder / "report.html").read_text()


def open_in_chromium(report, folder, width=1200, dark=False):
    frame = f'<iframe width="{width}" height="800" onload="look(this)" srcdoc="{html.escape(report)}"></iframe>'
    around = folder / "around.html"
    around.write_text(f'<!doctype html><meta charset="utf-8"><script>{LOOK}</script><pre></pre>{frame}')
    command = [
        "chromium",
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
        f"--user-data-dir={folder / 'profile'}",
        f"--blink-settings=preferredColorScheme={0 if dark else 1}",
        "--dump-dom",
        around.as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    return json.loads(html.unescape(re.search(r"<pre>(.*?)</pre>", dom, re.DOTALL)[1]))


def brightness(colour):
    return sum(map(int, re.findall(r"\d+", colour))) / 3


def test_markup_stays_text_and_nothing_is_fetched(report, tmp_path):
    page = open_in_chromium(report, tmp_path)

    assert ENTITY in page["problem"]
    assert ENTITY in page["panels"]["Checks"]
    assert FILE in page["panels"]["Restatements"]
    assert FILE in page["panels"]["Rejected rows"]
    assert VALUE in page["panels"]["Rejected rows"]
    assert FEATURE in page["panels"]["Distributions over time"]
    assert not {"script", "img", "marquee", "u", "link"} & set(page["tags"])
    assert not [name for name in page["attributes"] if name == "src" or name.startswith("on")]
    assert all(link.startswith("#") for link in page["links"])


@pytest.mark.parametrize("dark", [False, True])
def test_it_fits_a_phone_in_light_and_dark(report, tmp_path, dark):
    page = open_in_chromium(report, tmp_path, width=340, dark=dark)

    assert page["overflow"] == 0
    assert (brightness(page["ink"]) - brightness(page["paper"])) * (1 if dark else -1) > 180
