"""The audit's page, as text and in headless Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from rankproof.audit_report.page import as_page
from rankproof.audit_report.setting import Typesetter


def test_the_suspects_come_first_and_users_text_stays_text(review):
    page = as_page(review)
    assert page.index("Probably meant") < page.index("What could not be read") < page.index("The derivations")
    assert r"\n{x}<mark>^{2}</mark>" in page
    assert ("<img" in page, "\x1b" in page, "Empty" in page, page.count("<script")) == (
        False,
        False,
        False,
        1,
    )


def test_the_page_is_the_same_from_its_cache(review, tmp_path, monkeypatch):
    first = as_page(review, tmp_path / "cache.json")
    monkeypatch.setattr("rankproof.typeset.html_text.formula", None)
    assert as_page(review, tmp_path / "cache.json") == first


@pytest.mark.parametrize(
    "latex",
    [
        r"\bm{x}^{\intercal}",
        r"f\right |_{0}",
        r"\begin{dcases} 1&\text{if $x>0$} \end{dcases}",
        ":=",
        r"\mathds{1}",
    ],
)
def test_the_spellings_of_real_sources_are_typeset(latex):
    assert "<math" in Typesetter(None).formula(latex)


@pytest.fixture(scope="module")
def page(review, tmp_path_factory):
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no chromium on PATH")
    (path := tmp_path_factory.mktemp("page") / "index.html").write_text(as_page(review), encoding="utf-8")
    with sync_playwright() as playwright:
        page, trouble = playwright.chromium.launch(executable_path=program).new_page(), []
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on(
            "request",
            lambda asked: asked.url.startswith(("data:", path.as_uri())) or trouble.append(asked.url),
        )
        page.goto(path.as_uri())
        yield page
    assert trouble == []


def test_a_link_opens_its_step_although_the_filter_hid_it(page):
    page.select_option("#filter", "suspect")
    assert (page.is_visible("#step-0"), page.is_visible("#step-2")) == (False, True)
    page.click("article .facts a")
    page.wait_for_selector("#step-0[open] .steps")
    assert "Expand." in page.inner_text("#step-0")


def test_the_page_never_scrolls_sideways(page):
    page.set_viewport_size({"width": 320, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(node => node.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
