"""A reader types into Chromium. The tests share one tab, and go in order."""

import json
import tarfile
from urllib.parse import unquote

from playwright.sync_api import expect

from stridewise.places import EXAMPLES

CHAPTER = "chapters/01_first_kernel.html"
SOLUTION = sorted(EXAMPLES.glob("01_first_kernel/solutions/*.cu"))[0]
KEY = f"stridewise/work/exercises/{SOLUTION.name}"
# The page itself presses Stop, since a stage may be over before a click from outside arrives.
STOP_AT = """(box, words) => new MutationObserver((_, observer) => {
  if (!box.querySelector("[role=status]").textContent.startsWith(words)) return;
  observer.disconnect();
  setTimeout(() => box.querySelector(".sw-go").click()); // Not within the form's own event.
}).observe(box, {childList: true, subtree: true})"""


def exercise(page):
    return page.get_by_role("region", name="Exercise 1.1")


def type_into(box, text):
    box.get_by_role("textbox", name="The code of").first.focus()
    expect(box.locator(".cm-content").first).to_be_focused()
    box.page.keyboard.press("Control+a")
    box.page.keyboard.insert_text(text)


def press(box, verb):
    box.get_by_role("button", name=verb, exact=True).click()
    expect(box.get_by_role("button", name=verb, exact=True)).to_be_visible()
    return box.get_by_role("status").inner_text()


def kept(page):
    return json.loads(page.evaluate("key => localStorage[key]", KEY))


def test_the_compiler_loads_at_the_first_check_and_is_under_35_mb(served, site):
    box = exercise(served.open(CHAPTER))
    assert [url for url in served.asked if "compiler" in url or "codemirror" in url] == []
    served.asked.clear()
    type_into(box, (SOLUTION.parent.with_name("exercises") / SOLUTION.name).read_text() + "\n")
    served.page.wait_for_timeout(1000)
    assert [url for url in served.asked if "compiler" in url or "judges" in url] == []
    assert "Not yet" in press(box, "Check")
    fetched = [url.removeprefix(served.root) for url in served.asked if url.startswith("http")]
    assert 20e6 < sum((site / unquote(name)).stat().st_size for name in fetched) < 35e6
    assert served.errors == []


def test_a_compilers_error_marks_its_line_and_tab_leaves_the_editor(served):
    box = exercise(served.page)
    type_into(box, "// <b>one</b>\nint two = three;\n")
    served.page.keyboard.press("Tab")
    expect(box.locator(".cm-content")).not_to_be_focused()
    assert "undeclared identifier 'three'" in press(box, "Check")
    expect(box.locator(".sw-marked")).to_have_text("int two = three;")


def test_an_attempt_cannot_lean_on_what_its_judge_includes(served):
    box = exercise(served.page)
    type_into(box, SOLUTION.read_text() + "std::vector<int> spare;")
    assert "It does not compile" in press(box, "Check")


def test_a_right_answer_passes_and_reset_can_be_undone(served):
    box = exercise(served.page)
    type_into(box, SOLUTION.read_text())
    assert "passes" in press(box, "Check")
    for name in ("Reset", "Reset", "Undo reset"):
        box.get_by_role("button", name=name, exact=True).click()
    assert kept(served.page)["text"] == SOLUTION.read_text()
    assert "passes" in press(box, "Check")


def test_an_edited_example_shows_its_fault_on_its_line(served):
    page = served.page
    page.get_by_role("button", name="Edit", exact=True).first.click()
    box = page.locator(".sw-long").first
    type_into(
        box,
        (EXAMPLES / "01_first_kernel/add_ten.cu").read_text().replace("if (i < count) out", "out"),
    )
    assert "2 faults" in press(page.locator(".sw-long + .sw-run").first, "Run")
    expect(box.locator(".sw-marked")).to_contain_text("out[i] = in[i] + 10;")


def test_work_is_kept_listed_and_downloaded(served, tmp_path):
    page = served.open("reference/exercises.html")
    expect(page.locator(".sw-progress")).to_contain_text("Next: 1.2")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download all my work").click()
    with tarfile.open(download.value.path()) as archive:
        text = archive.extractfile(f"examples/01_first_kernel/exercises/{SOLUTION.name}").read()
    assert text == SOLUTION.read_bytes()


def test_work_of_version_1_opens(served):
    stored = '{"text":"// mine","beforeReset":"// older","passed":false,"version":1}'
    served.page.evaluate("([key, value]) => localStorage.setItem(key, value)", [KEY, stored])
    box = exercise(served.open(CHAPTER))
    expect(box.get_by_role("textbox")).to_have_value("// mine")
    box.get_by_role("button", name="Undo reset").click()
    expect(box.get_by_role("textbox")).to_have_value("// older")


def test_on_a_later_page_typing_starts_the_compiler_and_a_check_can_stop_it(served):
    page = served.open(CHAPTER)
    box, sandboxes = exercise(page), page.locator("iframe[hidden]")
    expect(sandboxes).to_have_count(0)
    type_into(box, SOLUTION.read_text())
    expect(sandboxes).to_have_count(1)
    expect(box.get_by_role("status")).to_be_empty()
    box.evaluate(STOP_AT, "Starting the compiler")
    box.get_by_role("button", name="Check").click()
    expect(box.get_by_role("status")).to_have_text("Stopped.")
    expect(sandboxes).to_have_count(0)
    assert "passes" in press(box, "Check")


def test_the_playground_survives_a_programs_worst(served):
    box = served.open("playground.html").locator(".sw-playground")
    assert "No faults" in press(box, "Run")
    box.get_by_text("The PTX", exact=True).click()
    expect(box).to_contain_text(".entry")
    for body, words in (
        ('for (;;) std::puts("again and again");', "more than 1 MB"),
        ("for (;;) *(volatile char*)std::malloc(1 << 28) = 1;", "1 GB"),
    ):
        type_into(box, f"#include <cstdio>\n#include <cstdlib>\nint main() {{ {body} }}")
        assert words in press(box, "Run")
    type_into(box, "int main() { for (volatile int spins = 1; spins;); }")
    box.get_by_role("button", name="Run").click()
    expect(box.get_by_role("status")).to_have_text("Running…")
    page = served.page
    page.wait_for_timeout(3000)
    box.get_by_role("button", name="Stop").click()
    expect(box.get_by_role("status")).to_have_text("Stopped.")


def test_the_compilers_frame_may_ask_for_nothing(served):
    frame = served.page.locator("iframe[hidden]").first.element_handle().content_frame()
    ask = "url => fetch(url, {mode: 'no-cors'}).then(() => 'reached', () => 'refused')"
    assert served.page.evaluate(ask, served.root + "index.html") == "reached"
    assert frame.evaluate(ask, served.root + "index.html") == "refused"


def test_a_shared_program_stays_text_and_waits_for_a_click(served):
    box = served.page.locator(".sw-playground")
    text = '#include <cstdio>\nint main() { std::puts("</pre><img id=injected src=x> é"); }'
    type_into(box, text)
    box.get_by_role("button", name="Share").click()
    link = box.get_by_label("Link").input_value()
    type_into(box, "// my own")
    served.open("index.html")
    served.asked.clear()
    page = served.open(link.removeprefix(served.root))
    expect(box.get_by_role("textbox", name="The code of")).to_have_value(text)
    assert [url for url in served.asked if "compiler" in url] == []
    press(box, "Run")
    expect(box.locator("pre").first).to_have_text("</pre><img id=injected src=x> é")
    assert page.locator("#injected").count() == 0
    assert [url for url in served.asked if "/compiler/" in url] == []  # The browser has kept it.
    served.open("index.html")
    served.open("playground.html")
    expect(box.get_by_role("textbox", name="The code of")).to_have_value("// my own")


def test_from_disk_check_gives_the_command_that_serves_the_site(tab):
    assert "python3 -m http.server" in press(exercise(tab.open(CHAPTER)), "Check")
