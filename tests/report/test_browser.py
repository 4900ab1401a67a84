"""The page in headless Chromium and Firefox. Outside CI, a browser that is not on PATH is skipped."""

import json
import os
import re
import shutil
import zlib
from itertools import pairwise

import pytest
from playwright.sync_api import sync_playwright

from . import firefox

NARROW, PHONE, DESKTOP = 320, 390, 1400
PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
SETTLED = """document.fonts.ready.then(async () => {
    for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
})"""


@pytest.fixture(scope="module", params=PROGRAMS)
def page(request, tmp_path_factory):
    """Chromium also fails the tests on any complaint, or any request beyond the file itself."""
    program = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {request.param} on PATH")
    if request.param == "firefox":
        with firefox.launch(program, tmp_path_factory.mktemp("profile")) as page:
            yield page
        return
    with sync_playwright() as playwright:
        page, trouble = playwright.chromium.launch(executable_path=program).new_page(), []
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("request", lambda r: re.match(r"data:|file:.*/index\.html", r.url) or trouble.append(r.url))
        yield page
    assert trouble == []


@pytest.fixture
def visit(page, reports, tmp_path):
    """Opens index.html alone, away from its figures."""

    def visit(report="papers", width=DESKTOP, *, unfolded=False):
        (tmp_path / "index.html").write_text(reports[report]["index.html"], encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((tmp_path / "index.html").as_uri())
        if unfolded:
            each(page, "details", "node.open = true")
        page.evaluate(SETTLED)

    return visit


def each(page, selector, expression):
    return page.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(node => {expression})")


def boxes(page, selector):
    return each(page, selector, "node.getBoundingClientRect().toJSON()")


@pytest.mark.parametrize("report", ["papers", "draft"])
@pytest.mark.parametrize("width", [NARROW, DESKTOP])
def test_the_page_never_scrolls_sideways(page, visit, report, width):
    visit(report, width, unfolded=True)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_phones_first_screen_names_what_is_false_and_answers_for_each_table(page, visit):
    visit(width=PHONE)
    seen = each(
        page,
        "#false li a, #reproduced a, #reproduced .badge",
        "[node.innerText, node.getBoundingClientRect().bottom]",
    )
    assert [text for text, bottom in seen if 0 < bottom < 800] == [
        "Title of spwnn.descent.printed",
        "Table 2: matrices", "◐ partly reproduced",
        "Table 3: ratings", "≉ not reproduced",
    ]  # fmt: skip


def test_a_long_formula_breaks_and_what_cannot_says_that_it_scrolls(page, visit):
    visit(width=PHONE, unfolded=True)
    assert each(
        page, '[id="claim-spwnn.descent"] .steps .formula', "node.scrollWidth <= node.clientWidth"
    ) == [True]
    cues = page.evaluate(
        "[...document.querySelectorAll('main :not(math *, svg *)')]"
        ".filter(node => (node.scrollLeft = 50, node.scrollLeft > 2))"
        ".map(node => [node.className, node.tabIndex, getComputedStyle(node, '::before').content])"
    )
    assert {"formula scrolls", "scroll scrolls"} <= {name for name, _, _ in cues}
    assert [cue for cue in cues if cue[1] != 0 or "scrolls sideways" not in cue[2]] == []


def test_a_formula_with_room_stays_on_one_line_and_in_order(page, visit):
    visit()
    pieces = boxes(page, '[id="claim-dropout.theorem"] .statement .formula math')
    assert len(pieces) > 2
    assert all(before["right"] < after["left"] + 1 for before, after in pairwise(pieces))


@pytest.mark.parametrize("report", ["papers", "draft"])
def test_every_link_has_one_target(page, visit, report):
    visit(report)
    links, ids = each(page, "a", "node.getAttribute('href')"), each(page, "[id]", "'#' + node.id")
    assert len(ids) == len(set(ids))
    assert set(links) <= set(ids)
    assert {id for id in ids if id.startswith("#claim-")} <= set(links)


def test_a_phone_reaches_the_graph_from_anywhere_and_a_claim_from_the_graph(page, visit):
    visit(width=PHONE)
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    for link, target in [(".bar", "graph"), (".graph", "claim-dropout.lemma")]:
        found = boxes(page, f'{link} a[href="#{target}"]' + " rect" * (link == ".graph"))
        (box,) = (box for box in found if box["width"])
        click = "dispatchEvent(new MouseEvent('click', {bubbles: true}))"
        page.evaluate(f"document.elementFromPoint({box['x'] + 5}, {box['y'] + 5}).{click}")
        page.evaluate(SETTLED)
        assert boxes(page, ".bar")[0]["bottom"] <= boxes(page, f'[id="{target}"]:target')[0]["top"] < 100


@pytest.mark.parametrize("report", ["papers", "draft"])
@pytest.mark.parametrize("width", [NARROW, 600, DESKTOP])
def test_one_drawing_of_each_graph_fits_its_box_and_its_labels_fit_theirs(page, visit, report, width):
    visit(report, width)
    shown = "[...node.children].map(svg => svg.getBoundingClientRect().width).filter(Boolean)"
    for room, (drawn,) in each(page, ".drawing", f"[node.getBoundingClientRect().width, {shown}]"):
        assert drawn <= room + 1
    each(page, ".graph text", "node.removeAttribute('textLength')")
    labels = each(
        page,
        ".graph text",
        "[node, node.parentNode.querySelector('rect')].map(part => part.getBoundingClientRect().toJSON())",
    )
    assert all(text["right"] <= box["right"] for text, box in labels)
    assert min(text["height"] for text, _ in labels if text["width"]) >= 7
    assert each(page, ".graph", "getComputedStyle(node).fontFamily")[0].startswith('"Embedded Math"')


def test_the_keyboard_goes_through_the_graph(page, visit):
    visit()
    each(page, "#graph .skip", "node.focus()")
    stops = []
    for _ in range(5):
        page.keyboard.press("Tab")
        stops.append(page.evaluate("document.activeElement.getAttribute('aria-label')"))
    assert stops[0] == "dropout.lemma: derived"
    assert len(set(stops)) == 5
    page.keyboard.press("Enter")
    assert page.evaluate("location.hash") == "#claim-" + stops[-1].partition(":")[0]


def test_the_keyboard_skips_to_the_claims(page, visit):
    visit()
    page.keyboard.press("Tab")
    assert boxes(page, ".skip:focus")[0]["top"] >= 0
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.closest('article').id") == "claim-dropout.lemma"


def test_a_false_statement_is_among_the_first_stops(page, visit):
    visit()
    stops = []
    for _ in range(8):
        page.keyboard.press("Tab")
        stops.append(page.evaluate("document.activeElement.hash"))
    assert "#claim-spwnn.descent.printed" in stops


def test_the_keyboard_copies_a_command(page, visit):
    visit()
    page.evaluate("void (navigator.clipboard.writeText = async text => { window.copied = text })")
    each(page, '[id="claim-dropout.lemma"] button', "node.focus()")
    page.keyboard.press("Enter")
    page.evaluate(SETTLED)
    assert page.evaluate("[window.copied, document.activeElement.innerText]") == [
        "rankproof verify dropout.lemma --seed 3",
        "Copied",
    ]


def test_mathematics_is_laid_out_in_the_embedded_font(page, visit):
    visit(unfolded=True)
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
    assert all(
        family.startswith('"Embedded Math"')
        for family in each(page, "math", "getComputedStyle(node).fontFamily")
    )
    assert all(box["width"] > 0 and box["height"] > 0 for box in boxes(page, "math"))
    statement = '[id="claim-dropout.lemma"] .statement > :first-child .formula'
    numerator, denominator = boxes(page, f"{statement} mfrac > *")
    assert numerator["bottom"] <= denominator["top"]
    for bracket in boxes(page, f"{statement} mo[fence=true]"):
        assert bracket["height"] > 0.8 * (denominator["bottom"] - numerator["top"])
    first, second = boxes(page, '[id="claim-dropout.ours"] mtd:first-child > :last-child')
    assert first["right"] == pytest.approx(second["right"], abs=1)
    assert first["bottom"] <= second["top"]


def test_plots_are_in_the_file(page, visit):
    visit()
    widths = each(page, "img", "node.naturalWidth")
    assert len(widths) == 2
    assert min(widths) > 0


def test_a_long_report_prints_what_is_unfolded_and_a_short_one_everything(page, visit):
    def sheets():
        pdf = page.pdf()
        packed = re.findall(rb"/ObjStm.*?stream\r?\n(.*?)endstream", pdf, re.DOTALL)  # as Firefox writes
        objects = b"".join([pdf, *(zlib.decompressobj().decompress(stream) for stream in packed)])
        return len(re.findall(rb"/Type\s*/Page\b", objects))

    visit()
    folded = sheets()
    each(page, ".folding button", "node.click()")
    assert 0 < folded < sheets()
    visit("draft")
    each(page, "details > :not(summary)", "node.style.height = '100cm'")
    folded = sheets()
    each(page, "details", "node.open = true")
    assert sheets() == folded
