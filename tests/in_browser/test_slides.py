"""Lectures, by the steps of docs/teaching.md."""

import re

import build
import pytest
from browser import PANEL, centre, drag_to_end
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

# The smallest type allowed on each screen, in pixels.
SMALLEST = {
    (1920, 1080): {"words": 28, "code": 24},
    (1024, 768): {"words": 18, "code": 15},
    (1280, 590): {"words": 15, "code": 14},
}
SHOWN = ".jp-deck-mod-visible"
RESIZED = """(width) => {
  const box = document.querySelector("#jp-main-dock-panel").getBoundingClientRect();
  return box.left + box.right === width;
}"""
FAULTS = """(smallest) => {
  const faults = new Set(), page = document.querySelector(".jp-Notebook").getBoundingClientRect();
  const isDrawn = (node) => node.checkVisibility({ visibilityProperty: true });
  const parts = [...document.querySelectorAll(".jp-deck-mod-visible *")].filter(isDrawn);
  if (!parts.length) faults.add("blank");
  for (const part of parts) {
    if (part.closest("svg, mjx-math *, mjx-assistive-mml, .cm-layer, .cm-announced, .linreg-handle")) continue;
    const box = part.getBoundingClientRect(), style = getComputedStyle(part);
    const hasWords = [...part.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    if (box.top < 0 || box.bottom > Math.min(page.bottom, innerHeight) + 1) faults.add("too tall");
    if (box.left < 0 || box.right > Math.min(page.right, innerWidth) + 1) faults.add("too wide");
    if (style.overflowX !== "visible" && !part.matches(".linreg-picture, input, select")) {
      if (part.scrollWidth > part.clientWidth + 1) faults.add("scrolls sideways");
      if (part.scrollHeight > part.clientHeight + 1) faults.add("scrolls");
    }
    const kind = part.closest("pre, code, .cm-editor, .dataframe, sub, sup") ? "code" : "words";
    if (hasWords && parseFloat(style.fontSize) < smallest[kind]) faults.add(`small ${kind}`);
    if (part.matches("img") && box.height < innerHeight / 3 && box.width < innerWidth * 0.8) faults.add("small picture");
    if (part.matches(".jp-InputPlaceholder")) faults.add("folded code");
    if (part.matches(".cm-content") && /\\b(explore|question)\\(/.test(part.textContent)) faults.add("shows a call");
  }
  return [...faults];
}"""
LESSON = """\
# %% [markdown] tags=["slide"]
# # Title

# %%
from matplotlib.figure import Figure

from linreg_helpers.exercises import question, solution
from linreg_helpers.live import explore
from linreg_helpers.scene import Choice, Scene, Slider

figure = Figure()
figure.subplots()
controls = {"n": Slider("n", range(10), 0), "kind": Choice("kind", ["odd", "even"])}

# %% tags=["slide"] heading="Controls"
explore(Scene(figure, lambda n, kind: f"{n} is {kind}", controls, "Empty axes"))

# %% tags=["slide", "folded"] heading="Code"
first = 1
second = 2

# %% tags=["same"]
print("sum", first + second)

# %% tags=["slide"]
question("column_minus_vector")

# %% [markdown]
# ## The end
"""
TITLE, CONTROLS, CODE, SUM, QUESTION, END = 0, 2, 3, 4, 5, 6


def start_the_lecture(tab):
    """The steps that docs/teaching.md gives, and no others."""
    tab.run_all()
    tab.page.get_by_title("Toggle Deck").click()
    expect(tab.page.locator(".jp-Deck .jp-Cell:last-child" + SHOWN)).to_be_attached()
    press(tab, "Space")
    expect(tab.page.get_by_role("heading", level=1)).to_be_in_viewport()


def place(tab):
    return tab.page.evaluate(f"{PANEL}.content.activeCellIndex")


def press(tab, key):
    """Press a key that must change what is on the screen."""
    before = place(tab)
    tab.page.keyboard.press(key)
    tab.page.wait_for_function(f"{PANEL}.content.activeCellIndex != {before}")


def faults_at_rest(page, screen):
    """The editor lays itself out a moment after a resize, so look again before believing."""
    if page.evaluate(FAULTS, SMALLEST[screen]):
        page.wait_for_timeout(1000)
        return page.evaluate(FAULTS, SMALLEST[screen])
    return []


def faults_on_each_screen(tab):
    size = tuple(tab.page.viewport_size.values())
    for screen in sorted(SMALLEST, key=lambda other: other != size):  # one resize fewer
        tab.page.set_viewport_size({"width": screen[0], "height": screen[1]})
        tab.page.wait_for_function(RESIZED, arg=screen[0])
        found = faults_at_rest(tab.page, screen)
        for option in tab.page.locator(f"{SHOWN} .linreg-reply").all():
            option.click()
            found += faults_at_rest(tab.page, screen)
        yield from (f"{fault} at {screen}" for fault in found)


def predict_and_play(figure):
    """So that the figure shows its reply and its caption."""
    for number in figure.get_by_role("spinbutton").all():
        number.fill("1")
    figure.locator(".linreg-answers button").first.click()
    control = figure.locator("input[type=range], select").first
    for key in ["ArrowUp", "ArrowDown"]:  # one of them moves it, even from an end
        control.press(key)
    expect(figure.locator(".linreg-question")).to_contain_text(re.compile("[✓✗]"))


@pytest.mark.parametrize("source", build.SOURCES, ids=lambda path: path.name[:2])
def test_every_slide_fits_every_screen(lab, source):
    notebook, slides, problems = build.convert(source), [], []
    for number, cell in enumerate(notebook.cells):
        if cell.metadata.slideshow.slide_type == "slide":
            slides.append([number])
        elif cell.metadata.slideshow.slide_type == "fragment":
            slides[-1].append(number)
    with lab.open(notebook, size=(1920, 1080)) as tab:
        start_the_lecture(tab)
        for first, *fragments in slides:
            assert place(tab) == first
            for _ in fragments:
                press(tab, "PageDown")
            faults = set(faults_on_each_screen(tab))
            for figure in tab.page.locator(
                f"{SHOWN} .linreg-live:has(.linreg-prediction)"
            ).all():
                predict_and_play(figure)
                faults |= set(faults_on_each_screen(tab))
            if faults:
                problems.append(
                    f"{notebook.cells[first].source[:50]!r}: {sorted(faults)}"
                )
            press(tab, "PageDown")
        assert place(tab) == 0
    assert not problems, "\n".join(problems)


@pytest.fixture
def lesson(tmp_path):
    source = tmp_path / "lesson.py"
    source.write_text(LESSON, encoding="utf-8")
    return build.convert(source)


@pytest.fixture
def lecture(lab, lesson):
    with lab.open(lesson) as tab:
        start_the_lecture(tab)
        yield tab


def go(tab, *steps):
    """Each step is a key, and the cell that it must lead to."""
    for key, expected in steps:
        press(tab, key)
        assert place(tab) == expected, key


def sources(tab):
    return tab.page.evaluate(f"{PANEL}.model.toJSON().cells.map(cell => cell.source)")


def test_the_keys_of_the_guide(lecture):
    forward = ["PageDown", "Space", "ArrowRight", "ArrowDown"]
    go(lecture, *zip(forward, [CONTROLS, CODE, SUM, QUESTION], strict=True))
    back = ["PageUp", "Shift+Space", "ArrowLeft", "ArrowUp"]
    go(lecture, *zip(back, [SUM, CODE, CONTROLS, TITLE], strict=True))
    go(lecture, ("PageDown", CONTROLS), ("PageDown", CODE), ("Home", TITLE))
    lecture.page.keyboard.press("Escape")
    expect(lecture.page.get_by_role("menuitem", name="Kernel")).to_be_visible()
    expect(lecture.page.locator(".jp-Deck")).to_have_count(0)


def test_the_clicker_works_whatever_was_last_touched(lecture):
    figure, keyboard = lecture.figures.first, lecture.page.keyboard
    caption, before = figure.get_by_role("status"), sources(lecture)
    there_and_back = [("PageDown", CODE), ("PageUp", CONTROLS)]
    go(lecture, ("PageDown", CONTROLS))

    drag_to_end(figure.get_by_role("slider"))
    # A clicker's button for a blank screen sends b. The others edit cells in a notebook.
    for key in ["ArrowLeft", *"abddxvmr1z", "Shift+M"]:
        keyboard.press(key)
    expect(caption).to_have_text("8 is odd")
    go(lecture, *there_and_back)

    figure.get_by_role("combobox").press("ArrowDown")
    expect(caption).to_have_text("8 is even")
    go(lecture, *there_and_back)

    for tabs in range(1, 7):
        figure.get_by_role("slider").focus()
        for _ in range(tabs):
            keyboard.press("Tab")
        go(lecture, *there_and_back)
    lecture.page.mouse.click(1, 1)
    go(lecture, *there_and_back)
    expect(caption).to_have_text("8 is even")
    assert sources(lecture) == before


def test_a_slide_cannot_be_edited(lecture):
    page, before = lecture.page, sources(lecture)
    page.mouse.dblclick(*centre(page.get_by_role("heading", name="Title")))
    go(lecture, ("Space", CONTROLS), ("Space", CODE))
    code = page.get_by_text("second = 2")  # folded, in the notebook
    expect(code).to_be_in_viewport()
    expect(page.get_by_text("sum 3")).to_be_hidden()
    page.mouse.click(*centre(code))
    for key in ["Enter", "x", "1"]:
        page.keyboard.press(key)
    go(lecture, ("Space", SUM))
    expect(page.get_by_text("sum 3")).to_be_visible()
    assert sources(lecture) == before


def test_a_question_is_lettered_and_does_not_stay_revealed(lecture):
    go(lecture, *(("PageDown", step) for step in [CONTROLS, CODE, SUM, QUESTION]))
    options = lecture.page.locator(".linreg-reply")
    replies = options.locator("div").filter(visible=True)
    expect(options).to_contain_text(["A. ", "B. ", "C. "])
    for _ in range(2):
        expect(replies).to_have_count(0)
        for option in options.all():
            option.click()
            expect(replies).to_have_count(1)
            expect(option.locator("div")).to_be_visible()
        go(lecture, ("PageDown", END), ("PageUp", QUESTION))


@pytest.mark.parametrize(
    ("metadata", "is_projected"),
    [
        ({}, False),
        ({"slideshow": {"slide_type": "slide"}}, True),
        ({"slideshow": {"slide_type": "fragment"}, "tags": ["same"]}, True),
    ],
)
def test_a_new_cell_is_projected_only_if_asked_for(lab, lesson, metadata, is_projected):
    lesson.cells.insert(2, new_code_cell('solution("centre")', metadata=metadata))
    with lab.open(lesson) as tab:
        start_the_lecture(tab)
        answer = tab.cells.nth(2).locator(".jp-OutputArea-output")
        expect(answer).to_contain_text("mean")
        expect(answer).to_be_hidden()
        go(tab, ("PageDown", 2))
        expect(answer).to_be_visible(visible=is_projected)
