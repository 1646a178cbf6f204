"""The manual's pages hang together."""

import re

from harness import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
CODE_BLOCK = re.compile(r"```\w*\n(.*?)```", re.DOTALL)


def prose_of(page):
    return CODE_BLOCK.sub("", page.read_text())


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """Each link within the project, as (its file, its anchor or "")."""
    targets = re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page))
    parts = (target.partition("#") for target in targets)
    return {((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts}


def test_every_link_leads_to_a_file_and_its_heading():
    links = [(page.name, *link) for page in PAGES for link in links_of(page)]
    assert len(links) > 300
    broken = [
        (page, file.name, anchor)
        for page, file, anchor in links
        if not file.exists() or (anchor and anchor not in anchors_of(file))
    ]
    assert broken == []


def test_both_readmes_link_every_page():
    for readme in ROOT.glob("README*.md"):
        assert set(ROOT.glob("docs/*.md")) - {file for file, _ in links_of(readme)} == set(), readme


def test_no_example_is_a_mere_placeholder():
    examples = [block.strip() for page in PAGES for block in CODE_BLOCK.findall(page.read_text())]
    assert [block for block in examples if re.fullmatch(r"[A-Z_]*", block)] == []
