"""The page of `cellc report`, as headless Chromium shows it."""
import html
import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
from scipy import ndimage

from conftest import RULES, cellc, save, write_network, written

RING = np.pad(np.pad(np.zeros((4, 6), bool), 1, constant_values=True), 3)

# It runs after the page's own script, and leaves what it saw in place of the body.
PROBE = """<script>addEventListener("load", () => {
  const texts = selector => [...document.querySelectorAll(selector)].map(element => element.textContent);
  const slider = document.getElementById("slider");
  const look = position => {
    slider.value = position;
    slider.dispatchEvent(new Event("input"));
    return {clock: texts("#clock")[0], layers: [...document.querySelectorAll("canvas")].map(canvas =>
      [...canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data]
        .filter((_, i) => i % 4 == 0))};
  };
  const seen = {
    title: texts("h1")[0], verdict: texts("#verdict")[0], rule: texts("#rule")[0],
    boxes: texts(".graph title"),
    cards: texts("article"), captions: texts("#tracks figcaption"), plot: texts("#plot text"),
    cells: [...document.querySelectorAll("td")]
      .map(cell => [cell.textContent, getComputedStyle(cell).backgroundColor]),
    pictures: [...document.images].map(image => image.naturalWidth), scripts: document.scripts.length,
    marked: document.querySelectorAll("mark").length, overflow: document.body.scrollWidth > innerWidth,
    end: look(slider.max), start: look(0)};
  document.getElementById("play").click();
  setTimeout(() => {
    seen.played = slider.value == slider.max && texts("#play")[0] == "Play";
    document.body.textContent = JSON.stringify(seen);
  }, 20000);
});</script>"""


def browse(page):
    probed = Path("probed.html").resolve()
    probed.write_text(Path(page).read_text().replace("</head>", PROBE + "</head>"))
    process = subprocess.run(
        ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking",
         "--disable-component-update", "--disable-sync", f"--user-data-dir={Path('profile').resolve()}",
         *(["--no-sandbox"] if os.geteuid() == 0 else []), "--virtual-time-budget=30000", "--dump-dom",
         probed.as_uri()],
        capture_output=True, text=True, timeout=120, check=True)
    return json.loads(html.unescape(re.search(r"<body>(.*)</body>", process.stdout, re.DOTALL)[1]))


def test_the_page_shows_rule_templates_verdict_and_transient():
    process = cellc("report", RULES / "holes.ca", save("ring.pbm", RING), "-o", "page.html")
    assert process.stdout == "wrote page.html: proved\n"
    assert all(address.startswith(("data:", "#"))
               for address in re.findall(r'(?:src|href)="([^"]*)', Path("page.html").read_text()))
    seen = browse("page.html")
    assert seen["verdict"].startswith("Verdict: proved.")
    assert seen["rule"] == (RULES / "holes.ca").read_text()
    assert seen["boxes"] == seen["captions"] == ["image", "reached", "holes"]
    assert "robustness 10%" in seen["cards"][0] and "robustness 25%" in seen["cards"][1]
    assert [text for text, _ in seen["cells"][:11]] == "0 1 0 1 1 1 0 1 0 -4 -1".split()
    for text, colour in seen["cells"]:
        red, _, blue = map(int, re.findall(r"\d+", colour)[:3])
        assert np.sign(red - blue) == np.sign(int(text))

    filled = ndimage.binary_fill_holes(RING)
    assert seen["start"]["clock"] == "time 0.00" and np.all(np.equal(seen["start"]["layers"], 255))
    assert np.array_equal(np.less(seen["end"]["layers"], 128), [~filled.ravel(), (filled & ~RING).ravel()])
    assert seen["played"] and seen["pictures"] == [14] * 3 and not seen["overflow"]


def test_text_from_files_stays_text():
    markup = "\"'></title></svg></pre></script><mark>&amp;"
    Path("<mark>.ca").write_text(f"# {markup}\ninput image\noutput result = image\n")
    write_network({"name": markup, "A": {markup: [[1]]}, "B": {"in" + markup: [[-1]]},
                   "notes": {"source": markup}}, input_name="in" + markup)
    cellc("report", "<mark>.ca", "--network", "net.json", "-o", "page.html", status=1)
    seen = browse("page.html")
    assert (seen["marked"], seen["scripts"]) == (0, 2)
    assert seen["title"] == "net.json against <mark>.ca"
    assert seen["verdict"].startswith("Verdict: refuted.") and "expected" in seen["verdict"]
    assert seen["boxes"] == seen["captions"] == ["in" + markup, markup]
    assert markup in seen["rule"] and f"({markup})" in seen["cards"][0]
    assert markup[:20] + "…" in seen["plot"]


def test_a_network_alone_gets_the_rule_that_its_templates_hold():
    cellc("compile", RULES / "edges.ca", "-o", "net.json")
    assert json.loads(cellc("report", "net.json", "-o", "page.html",
                            "--json").stdout) == {"file": "page.html"}
    page = Path("page.html").read_text()
    assert "No verdict" in page
    assert "Read from the templates, and proved equal" in page and "output edges" in page


def test_a_network_that_never_settles_still_gets_its_page():
    ring = write_network({"name": "a", "initial": "u", "A": {"a": [[2]], "b": [[-2]]}},
                         {"name": "b", "initial": 0, "A": {"a": [[2]], "b": [[2]]}})
    process = cellc("report", ring, save("in.pbm", [[True]]), "-o", "page.html", status=1)
    assert "never settled" in process.stderr
    assert "never settled" in Path("page.html").read_text() and "time 50.0" in Path("page.html").read_text()


def test_the_steps_of_a_discrete_time_network_reach_the_verdict():
    rule = written("boundary wrap\ninput x\noutput y = x[-2, 0]\n")
    shift = written("%CNNModel: DT-CNN\n%Setting: IniState:P, Boundary:Periodic\nfeedback 0 0 0 1 0 0 0 0 0",
                    "shift.tem")
    process = cellc("report", rule, "--network", shift, "--steps", 2, "-o", "page.html")
    assert process.stdout == "wrote page.html: proved\n"


def test_the_page_claims_no_more_than_verify():
    rule = written("boundary wrap\ninput x\nrepeat until stable { x = x.w }\noutput x\n")
    cellc("report", rule, save("in.pbm", [[True]]), "-o", "page.html")
    assert "every image of every size on which the rule ends." in Path("page.html").read_text()


def test_the_transient_pairs_inputs_as_the_verdict_does():
    rule = written("input a, b\noutput y = a and not b\n")
    network = written("input b, c\noutput y = c and not b\n", "other.ca")
    cellc("report", rule, save("a.pbm", [[True]]), save("b.pbm", [[False]]), "--network", network,
          "-o", "page.html")
    seen = browse("page.html")
    assert seen["captions"] == ["c", "b", "y"] and seen["end"]["layers"] == [[0]]


def test_a_tnn_gets_its_exact_template():
    Path("tnn.json").write_text(json.dumps({"format": "cellc-tnn", "version": 1, "steps": 1,
                                            "coding": "signed",
                                            "template": [["0", "-1", "7/16"]]}))
    cellc("report", "tnn.json", "-o", "page.html")
    assert re.findall(r"<td[^>]*>([^<]*)", Path("page.html").read_text()) == ["0", "-1", "7/16"]


def test_the_page_needs_a_name():
    process = cellc("report", RULES / "holes.ca", "ring.pbm", status=2)
    assert "say where to write the page with -o FILE.html" in process.stderr
