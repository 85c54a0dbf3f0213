"""What the checker says, on an exercise that has no known mistakes."""

import dataclasses
import re

import numpy as np
import pytest

from linreg_helpers.checking import Mistake, Sum, Verdict
from linreg_helpers.checking.judging import judge


def marked(verdict):
    """The number of each line shown, with the parts of it that are underlined."""
    shown = re.findall(r"^(line (\d+):.*)\n( *\^.*)$", verdict.message, re.MULTILINE)
    return [
        (int(number), line[slice(*place.span())])
        for line, number, carets in shown
        for place in re.finditer(r"\^+", carets)
    ]


LOOP = "out = []\nfor i in range(len(a)):\n    gap = a[i] - b[i]**2\n    out.append(gap * s / len(a))\nreturn out"


@pytest.mark.parametrize(
    ("cell", "places", "kind"),
    [
        ("return (a + b**2) * s / len(a)", [(2, "+")], "operator"),
        ("return (a - b^2) * s / len(a)", [(2, "^")], "operator"),
        ("θ = a - b**2; return θ * s * len(θ)", [(2, "*")], "operator"),
        ("g = a - b**2 * s\nreturn g / len(a)", [(2, "a - b**2 * s")], "brackets"),
        ("g = a - b\nreturn g * s / len(a)", [(2, "b")], "missing"),
        ("g = a - a**2\nreturn g * s / len(a)", [(2, "a")], "variable"),
        ("g = a - b**2\nreturn g * s / 3", [(3, "3")], "every input"),
        ("g = a - b**2\nreturn g * s", [(3, "g * s")], "factor"),
        ("g = b**2 - a\nreturn g * s / len(a)", [(2, "b**2 - a")], "order"),
        (
            "return np.sort(a - b**2) * s / len(a)",
            [(2, "np.sort(a - b**2)")],
            "not needed",
        ),
        (
            "g = a - np.sin(b) - 7\nreturn g * s / len(a)",
            [(2, "a - np.sin(b) - 7")],
            "works out",
        ),
        (
            "g = a + b**2\nreturn g * s / 3",
            [(2, "+"), (3, "3")],
            "look at the operator. In line 3, look at the marked value",
        ),
        (LOOP.replace("\nreturn", "\n    return"), [(6, "return out")], "stands"),
        (LOOP.replace("b[i]", "b[0]"), [(4, "0")], "line 4"),
        ("print(a)\ng = a + b**2\nreturn g * s / len(a)", [(3, "+")], "operator"),
        (
            "def answer(b, a, s):\n    return (a - b**2) * s / len(a)",
            [(1, "b, a")],
            "order",
        ),
        (
            "f, answer = lambda: 1, lambda a, b, s: (a - b**2) * s / 3",
            [(1, "3")],
            "every input",
        ),
        (
            "def gap(u, v):\n    return u + v**2\ndef answer(a, b, s):\n    return gap(a, b) * s / len(a)",
            [(2, "+")],
            "operator",
        ),
        (
            "def make(power):\n    def answer(a, b, s):\n        return (a + b**power) * s / len(a)\n    return answer\nanswer = make(2)",
            [(3, "+")],
            "operator",
        ),
        (
            "def wrap(f):\n    return lambda *a: f(*a)\n@wrap\ndef answer(a, b, s):\n    return (a + b**2) * s / len(a)",
            [(5, "+")],
            "operator",
        ),
        (
            "two = 2\ndef answer(a, b, s):\n    return (a + b**two) * s / len(a)",
            [(3, "+")],
            "operator",
        ),
    ],
)
def test_a_slip_is_placed(verdict_on, cell, places, kind):
    verdict = verdict_on(cell)
    assert verdict.status == "mistake"
    assert marked(verdict) == places
    assert kind in verdict.message
    assert all(f"line {n}" in verdict.message.partition("\n")[0] for n, _ in places)


def test_a_slip_that_only_a_later_input_shows_comes_with_that_input(verdict_on):
    late = verdict_on("return (a - b**2) * s / min(len(a), 6)")
    assert late.message.startswith("It goes wrong with 9 values. In line 2")
    assert verdict_on("return (a + b**2) * s / len(a)").message.startswith("In line 2")


@pytest.mark.parametrize(
    ("start", "is_cautioned"),
    [
        ("out = np.zeros_like(a)", True),
        ("out = a.copy()", True),
        ("out = np.zeros(len(a))", False),
        # Whole numbers defeat this one however they are stored.
        ("out = np.zeros(len(a) * np.any(a % 1))", False),
    ],
)
def test_a_right_answer_is_told_if_integers_defeat_it(verdict_on, start, is_cautioned):
    verdict = verdict_on(f"{start}\nout[:] = (a - b**2) * s / len(a)\nreturn out")
    assert verdict.status == "correct"
    assert ("stored as integers" in verdict.message) == is_cautioned


def test_the_repair_is_not_shown(verdict_on):
    assert "len" not in verdict_on("return (a - b**2) * s / 3").message


def test_a_known_mistake_comes_first_and_is_placed_too(verdict_on, exercise):
    mistake = Mistake("You add. Subtract.", lambda a, b, s: (a + b**2) * s / len(a))
    exercise = dataclasses.replace(exercise, mistakes=[mistake])
    verdict = verdict_on("return (a + b**2) * s / len(a)", exercise)
    assert verdict.message.startswith(mistake.message)
    assert marked(verdict) == [(2, "+")]


@pytest.mark.parametrize("body", ["(a - b**2) * s / m", "np.sin(data) + np.cos(a)"])
def test_a_notebook_variable_is_named(verdict_on, notebook, body):
    notebook.update(m=342, data=np.ones(1))
    verdict = verdict_on(f"return {body}")
    assert "variable of the notebook" in verdict.message
    assert marked(verdict)[0][1] in ("m", "data")


def test_a_print_that_raises_is_not_blamed_on_another_line(verdict_on):
    verdict = verdict_on(
        'g = a - b**2\nprint("gaps: " + len(g))\nreturn g * s / len(a)'
    )
    assert "line 3" in verdict.message
    assert "line 2" not in verdict.message
    assert "line 4" not in verdict.message


def test_a_plot_that_raises_is_not_blamed_on_another_line(verdict_on, notebook):
    notebook["plt"] = np  # which has no `plot`
    verdict = verdict_on("plt.plot(a)\nreturn (a - b**2) * s / len(a)")
    assert (verdict.status, marked(verdict)) == ("error", [])


def test_a_constant_from_another_cell_is_not_blamed(verdict_on, notebook):
    notebook["two"] = 2
    assert "notebook" not in verdict_on("return (a + b**two) * s / len(a)").message


@pytest.mark.parametrize(
    ("cell", "status", "words"),
    [
        ("return ...", "todo", "Replace the `...`"),
        ("raise NotImplementedError", "todo", "Replace the `raise`"),
        ("g = ...\nreturn g * s", "mistake", "line 2 still holds"),
        ("return b**2", "mistake", "not the result yet"),
        ("print(reference(a, b, s))", "mistake", "has no `return`"),
        (
            "a -= b**2\nreturn a * s / len(a)",
            "mistake",
            "changes an array that it is given",
        ),
        ("answer = np.zeros(3)", "mistake", "the function itself"),
        (
            "c = b[1:]\nreturn np.sin(np.cos(a @ c))",
            "error",
            "line 3:  return np.sin(np.cos(a @ c))\na has shape (3,)\nc has shape (2,)",
        ),
    ],
)
def test_what_needs_no_edit_is_named(verdict_on, cell, status, words):
    verdict = verdict_on(cell)
    assert verdict.status == status
    assert words in verdict.message


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("-2 * reference(a, b, s)", "-2 times the right one"),
        (
            "reference(a, b, s)[:, None]",
            "(3, 1) where (3,) is needed. The values in it are right",
        ),
        ("reference(a, b, s)[:3]", "same length for every test input"),
        ("reference(a, b, s) + np.log(-s)", "NaN"),
        ("reference(a, b, s) + 1j", "type `ndarray`"),
        ("reference(a, b, s).copy", "cannot be read"),
        ("None", "returns nothing"),
        ("reference(a, b, s) + len(a) - 3", "goes wrong with 6 values"),
        ("np.sin(a * b * s)", "by hand"),
    ],
)
def test_with_no_source_it_gives_plain_facts(exercise, notebook, body, words):
    verdict = judge(exercise, eval(f"lambda a, b, s: {body}", notebook))
    assert verdict.status == "wrong"
    assert words in verdict.message
    assert "it should be" in verdict.message


def test_a_long_answer_is_judged_but_not_searched(verdict_on):
    padding = "g = g * 1 + 0 * s\n" * 100
    verdict = verdict_on(f"g = a + b**2\n{padding}return g * s / len(a)")
    assert (verdict.status, marked(verdict)) == ("wrong", [])
    assert (
        verdict_on(f"g = a - b**2\n{padding}return g * s / len(a)").status == "correct"
    )


def test_a_formula_can_name_a_module(verdict_on):
    line = "import patsy\nsquares = patsy.dmatrix('0 + np.square(b)')[:, 0]\n"
    assert verdict_on(f"{line}return (a - squares) * s / len(a)").status == "correct"


def test_source_that_has_changed_since_is_not_quoted(exercise, tmp_path):
    file, names = tmp_path / "answers.py", {}
    code = "def answer(a, b, s):\n    return (a + b**2) * s / len(a)\n"
    file.write_text(code.replace("len(a)", "a.size"), encoding="utf-8")
    exec(compile(code, file, "exec"), names)
    assert "line" not in judge(exercise, names["answer"]).message


def test_a_verdict_keeps_text_as_text():
    shown = Verdict("error", "<b>`a < b`</b>\n\n<script>")._repr_html_()
    assert "<b>" not in shown
    assert "<script>" not in shown
    assert "<code>a &lt; b</code>" in shown


ONE = Sum("one", 2.75, [("You forgot the half.", 5.5)], [], "")
TWO = Sum("two", [0, -1.5], [("The order is swapped.", [-1.5, 0])], [], "")


@pytest.mark.parametrize(
    ("task", "value", "status", "words"),
    [
        (ONE, ..., "todo", 'hint("one")'),
        (ONE, None, "todo", "Replace"),
        (TWO, [0, ...], "todo", "Replace"),
        (ONE, 2.76, "correct", 'solution("one")'),
        (TWO, (0, -1.49), "correct", "solution"),
        (TWO, np.array([0, -1.5]), "correct", "solution"),
        (ONE, 5.5, "mistake", "You forgot the half."),
        (TWO, [-1.5, 0], "mistake", "The order is swapped."),
        (ONE, "2.75", "mistake", "no quotes"),
        (ONE, len, "mistake", "not a function"),
        (ONE, (2, 75), "mistake", "one number"),
        (TWO, 0, "mistake", "2 numbers"),
        (ONE, 2.8, "wrong", "each step"),
        (ONE, np.nan, "wrong", "each step"),
    ],
)
def test_a_sum_on_paper(task, value, status, words):
    verdict = judge(task, value)
    assert verdict.status == status
    assert words in verdict.message
    assert "2.75" not in verdict.message
