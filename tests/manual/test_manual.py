"""The manual as a whole, and whether run_page.py notices a false page. HANREI_PROGRAM names the program."""

import os
import re
import unittest
from pathlib import Path

from page import Command, prose_of, steps_of
from run_page import ROOT, excuses, faults_of

PAGES = {page: page.read_text("utf-8") for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}


def links_in(page):
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose_of(PAGES[page])))


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page.read_text("utf-8")), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


class Manual(unittest.TestCase):
    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for file, anchor in links_in(page):
                with self.subTest(page=page.name, link=f"{file}#{anchor}"):
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_in(target))

    def test_the_readme_lists_every_page(self):
        listed = {ROOT / file for file, _ in links_in(ROOT / "README.md")}
        self.assertEqual(set(PAGES) - listed, {ROOT / "README.md"})

    def test_every_excuse_is_needed(self):
        commands = [step.text for text in PAGES.values() for step in steps_of(text) if isinstance(step, Command)]
        for excuse in excuses():
            self.assertTrue(any(command.startswith(excuse) for command in commands), excuse)


class Reader(unittest.TestCase):
    def faults(self, page):
        return "\n".join(faults_of(Path(os.environ["HANREI_PROGRAM"]), page))

    def test_follows_a_true_page(self):
        page = (
            "```text file=a/b\none\n\ntwo  words\nthree\n```\n```console\n$ cd a\n$ cat \\\n b\n...\nt... words\n...\n"
        )
        self.assertEqual(self.faults(page + "$ false  # no; exit 1\n```\nTry `hanrei check FILE [--fair]`."), "")

    def test_notices_a_false_one(self):
        for page, fault in [
            ("```sh\nhanrei check examples/microwave.md\n```", "2: exit 1, not 0"),
            ("```sh\nfalse | cat\n```", "2: exit 1, not 0"),
            ("```sh\ntrue  # exit 1\n```", "2: exit 0, not 1"),
            ("```sh\nexit\n```", "2: the shell ended"),
            ("```console\n$ seq 2\n1\n```", "2: other output"),
            ("```console\n$ seq 2\n...\n2\n...\n1\n```", "2: other output"),
            ("```console\n$ seq 2\n1...2\n```", "2: other output"),
            ("```console\n1\n```", "2: this output follows no command"),
            ("```\nls\n```", "1: mark the block"),
            ("```text\n$ ls\n```", "1: mark the block"),
            ("\n`hanrei verify x`", "2: there is no command"),
            ("`hanrei lint x --fair`", "1: 'lint' has no option --fair"),
        ]:
            with self.subTest(page=page):
                self.assertIn(fault, self.faults(page))


if __name__ == "__main__":
    unittest.main()
