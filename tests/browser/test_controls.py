"""What a reader types, clicks and points at, on a server and from disk."""

import re

import pytest
from playwright.sync_api import expect
from tab import DESKTOP, HERE, PHONE, Tab

CHAPTER = "chapters/01_first_kernel.html"
EXAMPLE = "examples/01_first_kernel/add_ten.cu"
expect.set_options(timeout=30_000)  # A busy machine must not fail a test.


@pytest.fixture(scope="module")
def tabs(browser, roots):
    return {place: Tab(browser, root) for place, root in roots.items()}


@pytest.fixture
def tab(tabs, request):
    """On the server, unless the test says otherwise. It must cause no error or outside request."""
    tab = tabs[getattr(request, "param", "server")]
    yield tab
    assert tab.complaints(tab.page.main_frame) == []


in_both_places = pytest.mark.parametrize("tab", ["server", "disk"], indirect=True)


@in_both_places
@pytest.mark.parametrize(
    ("words", "chapter"), [("pitch", "08_pitch"), ("bank conflict", "15_bank_conflicts")]
)
def test_search_puts_the_chapter_near_the_top(tab, words, chapter):
    page = tab.open("index.html")
    page.get_by_placeholder("Search").fill(words)
    page.keyboard.press("Enter")
    link = page.locator(f'.search > li:nth-child(-n + 3) > a[href*="chapters/{chapter}.html"]')
    link.first.wait_for()
    expect(page.locator(".search-summary")).to_contain_text("Search finished")
    page.wait_for_load_state("networkidle")  # Leaving would cut off the summaries' requests.
    link.first.click()
    expect(page).to_have_url(re.compile(f"^{re.escape(tab.root)}chapters/{chapter}.html"))
    expect(page.locator("article p .highlighted").first).to_be_attached()


def copied(block):
    block.hover()
    block.locator(".copybtn").click()
    expect(block.locator(".copybtn")).to_have_class(re.compile("success"))
    return block.page.evaluate("navigator.clipboard.readText()")


@in_both_places
def test_a_snippet_is_copied_as_shown(tab):
    block = tab.open(CHAPTER).locator(".sw-code .highlight:visible", has_text="__global__").first
    assert copied(block) == block.locator("pre").text_content().rstrip("\n")


def test_a_whole_file_is_copied_without_its_line_numbers(tab):
    block = tab.open(f"source/{EXAMPLE}.html").locator(".sw-file .highlight")
    assert copied(block) == (HERE.parents[1] / EXAMPLE).read_text().rstrip("\n")


def test_a_command_is_copied_without_its_prompt(tab):
    block = tab.open("reference/commands.html").locator(".highlight-console .highlight").first
    assert block.locator("pre").text_content().startswith("$ ")
    assert re.match(r"\w", copied(block))


def test_an_answer_is_folded_until_asked_for(tab):
    question = tab.open(CHAPTER).locator(".sw-question").first
    answer = question.locator("summary + *")
    expect(answer).to_be_hidden()
    question.locator("summary").click()
    expect(answer).to_be_visible()
    tab.page.keyboard.press("Enter")
    expect(answer).to_be_hidden()


@in_both_places
def test_pointing_at_a_cell_lights_it_in_the_table_and_in_memory(tab):
    page = tab.open("chapters/05_layouts.html")
    figure = page.locator("figure", has_text="column-major offsets").first
    cell = figure.locator(".sw-grid .sw-cell").get_by_text("9", exact=True)
    colour = cell.evaluate("cell => getComputedStyle(cell).backgroundColor")
    cell.hover()
    expect(page.locator(".sw-lit")).to_have_text(["9", "1,2"])  # Column-major, with four rows.
    expect(cell).not_to_have_css("background-color", colour)
    page.locator("h1").hover()
    expect(page.locator(".sw-lit")).to_have_count(0)


def test_a_link_to_a_section_arrives_at_once(tab):
    follow = "link => { link.click(); return scrollY; }"
    page = tab.open("chapters/01_first_kernel.html")
    assert page.locator(".toc-tree a").last.evaluate(follow) > 1000


def test_the_first_screen_holds_the_figure_and_every_route(tab):
    page = tab.open("index.html")
    parts = page.locator(".sw-hero, .sw-hero figure, .sd-card").all()
    assert len(parts) == 6
    for box in (part.bounding_box() for part in parts):
        assert box["y"] + box["height"] <= DESKTOP["height"]


@pytest.mark.parametrize("name", ["index.html", "explorer.html", CHAPTER])
def test_no_width_between_a_phone_and_a_large_screen_scrolls_sideways(tab, name):
    page = tab.open(name)
    for width in (320, 740, 1010, 1075, 1155, 1315, 1395, 1555):  # Past each change of layout.
        page.set_viewport_size(DESKTOP | {"width": width})
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_menu_of_a_phone_leads_to_a_chapter(tab):
    page = tab.open("index.html", PHONE)
    link = page.locator(f'.sidebar-tree a[href="{CHAPTER}"]')
    expect(link).not_to_be_in_viewport()
    page.locator(".nav-overlay-icon").click()
    link.click()
    expect(page).to_have_url(tab.root + CHAPTER)
