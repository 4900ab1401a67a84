"""The tutorial, the kit's page and the example run as written."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(
        rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL
    )


def anchors(page):
    text = page.read_text(encoding="utf-8")
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    named = re.findall(r'<a (?:id|name)="(.*?)"', text)
    return named + [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def transcripts(cli, page):
    """Run each command of a page, and give its exit code. It must print what the page shows."""
    for block in blocks(page, "console"):
        for transcript in block.split("$ rankproof ")[1:]:
            command, _, shown = transcript.partition("\n")
            code, printed = cli(*shlex.split(command))
            assert re.search(re.escape(shown.strip()).replace("…", ".*"), printed, re.DOTALL), printed
            yield code


def test_the_tutorial_goes_from_the_slip_to_the_proof(cli):
    for name, language in (("paper.tex", "tex"), ("my_claims.py", "python")):
        Path(name).write_text(blocks("guide/tutorial.md", language)[0], encoding="utf-8")
    assert list(transcripts(cli, "guide/tutorial.md")) == [1, 0, 0, 0]


def test_the_derivation_on_its_page_lists_its_premise(cli):
    Path("mine.py").write_text(blocks("reference/derivations.md", "python")[0], encoding="utf-8")
    code, printed = cli("verify", "mine.py")
    assert code == 0
    assert r"on trust: A premise of step 4: $t \leq a b$" in printed


def test_the_claims_on_the_kits_page_hold(cli):
    Path("mine.py").write_text(blocks("reference/claims.md", "python")[0], encoding="utf-8")
    code, printed = cli("verify", "mine.py")
    assert code == 0
    assert "1 derived, 1 supported" in printed


@pytest.mark.parametrize(("page", "codes"), [("../README.md", [1, 1]), ("guide/audit.md", [1])])
def test_the_first_commands_print_what_their_page_shows(cli, page, codes):
    shutil.copytree(ROOT / "examples" / "audit", "examples/audit")
    assert list(transcripts(cli, page)) == codes


@pytest.mark.parametrize("page", ["../README.md", "guide/proofs.md", "reference/statements.md"])
def test_the_python_on_a_page_runs_and_its_claims_are_proved(cli, page):
    source = "\n".join(blocks(page, "python"))
    Path("mine.py").write_text(source, encoding="utf-8")
    if "@claim" in source:
        code, printed = cli("verify", "mine.py")
        assert (code, "1 claim: 1 proved" in printed) == (0, True), printed
    else:
        assert runpy.run_path("mine.py")["result"].verdict == "proved"


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))], ids=lambda page: page.name
)
def test_every_link_leads_to_a_file_and_its_heading(page):
    broken = []
    for name, anchor in re.findall(
        r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / (name or page.name)
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{name}#{anchor}")
    assert broken == []


def test_the_paper_the_check_and_the_penalty_of_the_guide_hold(cli):
    Path("mine.py").write_text("\n".join(blocks("guide/extending.md", "python")), encoding="utf-8")
    code, printed = cli("verify", "mine.py")
    assert code == 0, printed
    assert "Our draft on matrix norms" in Path("rankproof-out/README.md").read_text(encoding="utf-8")


def test_the_third_paper_holds(cli):
    code, printed = cli("verify", ROOT / "examples" / "third_paper.py")
    assert code == 0, printed
    assert "3 derived, 3 supported" in printed


def test_the_readme_links_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    pages = [page.relative_to(ROOT).as_posix() for page in ROOT.glob("docs/**/*.md")]
    assert [page for page in pages if f"({page})" not in readme] == []
