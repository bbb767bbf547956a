"""Runs the commands in the README and the manual, and holds their output against the page.

A `console` block has commands after `$ `, each followed by what it prints; `...` stands for lines left out,
or within a line for text left out. A block whose fence says `file=NAME` is saved under that name.
"""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import COMMAND, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def as_pattern(shown):
    lines = [r"(?:.*\n)*" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
             for line in shown.splitlines()]
    return "".join(lines)


def tidied(text):
    return "".join(line.rstrip() + "\n" for line in text.rstrip().splitlines())


def status_shown_by(shown):
    """A page may show a refusal or an error, but may not hide one among lines left out."""
    if "error: " in shown:
        return 2
    return 1 if re.search(r"^refuted|^cellc: ", shown, re.MULTILINE) else 0


def run_session(session):
    environment = {**os.environ, "PATH": f"{Path(COMMAND).parent}:/usr/bin:/bin"}
    for exchange in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, shown = re.split(r"(?<!\\)\n", exchange, maxsplit=1)
        process = subprocess.run(["bash", "-o", "pipefail", "-c", command], env=environment, text=True,
                                 stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300)
        printed = tidied(process.stdout)
        assert re.fullmatch(as_pattern(tidied(shown)), printed), f"$ {command}\n{printed}"
        assert process.returncode == status_shown_by(shown), f"$ {command}\n{printed}"


@pytest.mark.parametrize("page", [page for page in PAGES if "```console" in page.read_text()],
                         ids=lambda page: page.name)
def test_commands_print_what_the_page_shows(page):
    for folder in ("rules", "docs"):
        shutil.copytree(ROOT / folder, folder)
    for fence, body in BLOCK.findall(page.read_text()):
        if name := re.search(r"file=(\S+)", fence):
            Path(name[1]).write_text(body)
        elif fence == "console":
            run_session(body)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
