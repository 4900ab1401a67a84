"""The page in headless Chromium. Outside CI these tests are skipped where none is on PATH."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

PHONE, DESKTOP = 320, 1400
OPEN_ALL = "document.querySelectorAll('details').forEach(details => details.open = true)"


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, reports, tmp_path):
    """Opens index.html alone, away from its figures, and fails on any complaint or further request."""
    page, file, trouble = browser.new_page(), tmp_path / "index.html", []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("request", lambda r: r.url.startswith((file.as_uri(), "data:")) or trouble.append(r.url))

    def visit(report, width=DESKTOP):
        file.write_text(reports[report]["index.html"], encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(file.as_uri())
        return page

    yield visit
    page.close()
    assert trouble == []


@pytest.mark.parametrize("report", ["papers", "draft"])
@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_the_page_never_scrolls_sideways(visit, report, width):
    page = visit(report, width)
    page.evaluate(OPEN_ALL)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_what_is_too_wide_scrolls_in_its_own_box(visit):
    page = visit("papers", PHONE)
    for selector in (".formula.closed", "figure .scroll", "#graph .scroll"):
        assert page.locator(selector).first.evaluate("box => (box.scrollLeft = 50, box.scrollLeft)") > 0


@pytest.mark.parametrize("report", ["papers", "draft"])
def test_every_link_has_one_target_and_no_script_is_needed(visit, report):
    page = visit(report)
    links = page.eval_on_selector_all("a", "links => links.map(link => link.getAttribute('href'))")
    ids = page.eval_on_selector_all("[id]", "nodes => nodes.map(node => '#' + node.id)")
    assert len(ids) == len(set(ids))
    assert set(links) <= set(ids)
    assert {id for id in ids if id.startswith("#claim-")} <= set(links)
    assert page.locator("script").count() == 0


def test_a_box_of_the_graph_leads_to_its_claim(visit):
    page = visit("papers")
    page.locator('.graph a[href="#claim-dropout.theorem"] rect').click(position={"x": 110, "y": 30})
    assert page.locator("article:target h3").inner_text() == "Title of dropout.theorem"
    assert 0 <= page.locator("article:target").bounding_box()["y"] < 100


def test_mathematics_is_laid_out(visit):
    page = visit("papers")
    page.evaluate(OPEN_ALL)

    def boxes(selector):
        return page.eval_on_selector_all(
            selector, "all => all.map(one => one.getBoundingClientRect().toJSON())"
        )

    assert all(box["width"] > 0 and box["height"] > 0 for box in boxes("math"))
    numerator, denominator = boxes('[id="claim-dropout.lemma"] mfrac > *')
    assert numerator["bottom"] <= denominator["top"]
    first, second = boxes('[id="claim-dropout.ours"] mtd:first-child > :last-child')
    assert first["right"] == pytest.approx(second["right"], abs=1)
    assert first["bottom"] <= second["top"]


def test_plots_are_in_the_file(visit):
    widths = visit("papers").eval_on_selector_all("img", "images => images.map(image => image.naturalWidth)")
    assert len(widths) == 2
    assert min(widths) > 0


def test_printing_unfolds_the_details(visit):
    page = visit("papers")
    step = page.locator(".steps li").first
    assert not step.evaluate("node => node.checkVisibility()")
    page.emulate_media(media="print")
    assert step.evaluate("node => node.checkVisibility()")
