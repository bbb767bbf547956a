"""Every command on a small image, and the commands that have no peer on a larger job."""
from collections.abc import Iterator
from pathlib import Path

import images
from measure import CELLC, RULES, Bound, execute, process_time


def rows(folder: Path) -> Iterator[Bound]:
    holes, network, result = RULES / "holes.ca", folder / "holes.json", folder / "result.pbm"
    image = images.save(folder / "small.pbm", images.noise(16, 0.55))
    execute(CELLC, "run", "--rule", "B5678/S45678", "--boundary", "wrap", image, "-o", folder / "vote.pbm")
    commands: dict[str, list[object]] = {
        "compile": [holes, "-o", network],
        "run": [holes, image, "-o", result],
        "run --engine ca": [holes, image, "-o", folder / "result.png"],
        "run --tolerance 0.001": [holes, image, "-o", result],
        "verify": [holes, image],
        "explain": [network],
        "export --to spice": [holes, "--input", image, "-o", folder / "holes.cir"],
        "train": [image, folder / "vote.pbm", "-o", folder / "vote.json"],
        "report": [holes, image, "-o", folder / "holes.html"],
    }
    for command, arguments in commands.items():
        yield Bound(f"`{command}`, 16²", 1000 * process_time(CELLC, *command.split(), *arguments), 20, "ms")
    slowest, rule = max(
        (process_time(CELLC, "verify", rule) - process_time(CELLC, "compile", rule), rule.name)
        for rule in RULES.glob("*.ca"))
    yield Bound(f"`verify` beyond compiling, the slowest of `rules/` (`{rule}`)", 1000 * slowest, 1000, "ms")
    large = images.save(folder / "large.pbm", images.noise(256, 0.55))
    netlist = process_time(CELLC, "export", holes, "--to", "spice", "--input", large, "-o", folder / "a.cir")
    yield Bound("`export --to spice`, holes, 256²", 1000 * netlist, 1000, "ms")
    yields = process_time(CELLC, "verify", holes, "--mismatch", 0.05)
    yield Bound("`verify --mismatch`, holes, 200 trials", 1000 * yields, 1000, "ms")
    page = images.save(folder / "page.pbm", images.text(1024))
    integrating: dict[str, list[object]] = {
        "run --tolerance 0.001": ["-o", result], "verify": [], "report": ["-o", folder / "holes.html"]}
    for command, arguments in integrating.items():
        seconds = process_time(CELLC, *command.split(), holes, page, *arguments)
        yield Bound(f"`{command}`, holes of text, 1024²", seconds, None, "s")
