"""No answer can hang the notebook or change anything in it."""

import faulthandler
import random
import re
import sys

import matplotlib
import nbformat
import numpy as np
import pytest
from lesson_runner import run_cell
from nbclient import NotebookClient
from sklearn.linear_model import LinearRegression

from linreg_helpers.checking import judging
from linreg_helpers.checking.edits import applied
from linreg_helpers.checking.guard import GUARDS, guarded
from linreg_helpers.checking.judging import judge
from linreg_helpers.checking.program import Program
from linreg_helpers.checking.trial import Trial

RIGHT = "return (a - b**2) * s / len(a)"
WRONG = "return (a + b**2) * s / len(a)"


@pytest.fixture(autouse=True)
def _hang_guard():
    faulthandler.dump_traceback_later(300, exit=True, file=sys.__stderr__)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.mark.parametrize(
    "loop",
    [
        "while True: pass",
        "while k < 5:\n    s += 1",
        "while s > 0:\n    for i in range(3):\n        k += 1",
        "while True:\n    try:\n        k += 1\n    except:\n        pass",
        "while k == 0:\n    print(a)",
        "while k == 0:\n    a = np.append(a, a)",
        "for i in range(10**12):\n    k += 1",
        "for i in items:\n    items.append(i)",
        "k = [i for i in __import__('itertools').count()]",
        "k = sum(i for i in iter(int, 1))",
        "for k, i in enumerate(__import__('itertools').count()):\n    s += i",
        "while k == 0:\n    __import__('time').sleep(0.01)",
        "k = {j for i in items for j in range(10**12) if j < 0}",
    ],
)
def test_an_endless_loop_is_named(verdict_on, loop, monkeypatch):
    monkeypatch.setattr(judging, "SEARCH_SECONDS", 1.6)  # the loop is named either way
    verdict = verdict_on(f"k, items = 0, [1]\n{loop}\nreturn b")
    assert "the loop at line 3" in verdict.message
    assert sys.gettrace() is None


def test_an_endless_generator_is_named(verdict_on, monkeypatch):
    monkeypatch.setattr(judging, "SEARCH_SECONDS", 1.6)
    ones = "def ones():\n    while True:\n        yield 1\n"
    verdict = verdict_on(f"{ones}def answer(a, b, s):\n    return sum(ones()) * a")
    assert "the loop at line 2" in verdict.message


def test_an_endless_loop_with_no_source_is_stopped(exercise):
    names = {}
    exec("def answer(a, b, s):\n    while s:\n        a = a + 1", names)
    assert "may never end" in judge(exercise, names["answer"]).message


@pytest.mark.parametrize(
    "slow",
    [
        "time.sleep(1.5)",
        "for _ in range(3): time.sleep(0.7)",
        "[time.sleep(0.01) for _ in range(150)]",
        "while not done: gap += 1; done = gap in {150}; time.sleep(0.01)",
        "while not done: gap += 1; done = gap in [150]; time.sleep(0.01)",
        "for _ in range(200_000): gap -= 0.1 * np.mean(gap - a)",
        "for _ in enumerate(range(200_000)): gap -= 0.1 * np.mean(gap - a)",
        "while done < 200_000: gap -= 0.1 * np.mean(gap - a); done += 1",
        "while abs(gap) > 1e-9: gap -= 1e-4 * np.mean(gap * a / a)",
        "for _ in zip(range(30), range(30)): time.sleep(0.05)",
        "while gap > 1e-9: gap /= 2; time.sleep(0.05)",
        "while not done: gap /= 2; done = gap < 1e-9; time.sleep(0.05)",
    ],
)
def test_a_slow_answer_still_passes(verdict_on, slow):
    cell = f"import time\ngap, done = 1, False\nif len(a) == 3:\n    {slow}\n{RIGHT}"
    assert verdict_on(cell).status == "correct"


@pytest.mark.parametrize("item", ["out", "[out, out]"])
def test_a_list_that_holds_itself_is_stopped(verdict_on, item):
    verdict = verdict_on(f"out = []\nout.append({item})\nreturn np.array(out)")
    assert "list inside itself" in verdict.message


def test_a_stop_inside_an_except_leaves_no_exception_behind(verdict_on):
    loop = (
        "while a[0] != 7:\n    try:\n        1 / 0\n    except Exception:\n        pass"
    )
    verdict_on(f"{loop}\n{RIGHT}")
    assert sys.exc_info() == (None, None, None)


def test_an_edit_cannot_reach_a_variable_that_the_answer_hides(verdict_on, notebook):
    notebook["out"] = []
    verdict = verdict_on("out = list\nout.extend(reference(a, b, s))\nreturn out")
    assert notebook["out"] == []
    assert "not needed" not in verdict.message


@pytest.mark.parametrize(
    "line",
    [
        "size = len(a) ** 10\nnp.ones(size)",
        "[0] * len(a) ** 10",
        "len(a) ** 9**9",
        "list(range(10_000 * 10_000))",
        "np.eye(10_000)",
        "import math\nmath.factorial(1_000_000)",
        "np.ones((400, 400, 400))",
        "np.arange(0, 1, 1e-8)",
        "np.outer(np.ones(6000), np.ones(6000))",
        "c = np.ones(9000)\nc - c[:, None]",
        "data - data[:, None]",
    ],
)
def test_edited_code_cannot_ask_for_much_memory(exercise, notebook, line):
    notebook["data"] = np.ones(9000)
    body = f"{line}\n{RIGHT}".replace("\n", "\n    ")
    run_cell(f"def answer(a, b, s):\n    {body}", notebook)
    program = Program(Trial(exercise), notebook["answer"], [notebook["answer"]])
    program.outside = {"data": notebook["data"]}
    assert program.attempt(program.cell.text).error


def test_no_edit_makes_an_array_of_numpys_joiners(exercise, notebook):
    run_cell("def answer(a, b, s):\n    return np.r_[a, np.c_[b, b][0]]", notebook)
    program = Program(Trial(exercise), notebook["answer"], [notebook["answer"]])
    text = program.cell.text
    edited = ["".join(applied(text, change)) for change in program.changes(text)]
    assert len(edited) > 100
    assert [code for code in edited if re.search(r"np\.[rc]_\)", code)] == []


def test_the_guards_leave_whole_number_powers_as_they_are():
    code = "np.array([3]) ** 50, 2**3**2, -(2**-1), dict(**{}), [*range(2**2)]"
    assert repr(eval(guarded(code), {"np": np, **GUARDS})) == repr(eval(code))


def test_ctrl_c_interrupts(verdict_on):
    with pytest.raises(KeyboardInterrupt):
        verdict_on("raise KeyboardInterrupt")
    assert sys.gettrace() is None


@pytest.mark.parametrize(
    ("line", "words"), [("import sys; sys.exit()", "`exit`"), ("input()", "`input()`")]
)
def test_exit_and_input_get_a_verdict(verdict_on, line, words):
    verdict = verdict_on(f"{line}\n{RIGHT}")
    assert verdict.status == "error"
    assert words in verdict.message
    assert "line 2" in verdict.message


@pytest.mark.parametrize("ending", [RIGHT, WRONG])
def test_variables_and_random_state_are_left_alone(verdict_on, notebook, ending):
    notebook.update(log=[], data=np.zeros(3), model=LinearRegression(), calls=0)
    states = np.random.get_state()[1].copy(), random.getstate(), np.geterr()
    verdict = verdict_on(
        "import random\n"
        "class Tally:\n    count = 0\n"
        "    def add(self):\n        log.append(1)\n"
        "tally = Tally()\n"
        "def answer(a, b, s, kept=[]):\n"
        "    global calls\n"
        "    calls += 1; data[0] = 5; Tally.count += 1; tally.add(); kept.append(1)\n"
        "    model.fit(a[:, None], b)\n"
        "    np.random.seed(1); random.random(); np.seterr(all='raise')\n"
        f"    {ending}"
    )
    assert verdict.status == ("correct" if ending == RIGHT else "mistake")
    assert (notebook["log"], notebook["calls"], notebook["Tally"].count) == ([], 0, 0)
    assert notebook["answer"].__defaults__ == ([],)
    assert not notebook["data"].any()
    assert not hasattr(notebook["model"], "coef_")
    assert np.array_equal(np.random.get_state()[1], states[0])
    assert (random.getstate(), np.geterr()) == states[1:]


def test_the_cases_survive_an_answer_that_changes_them(verdict_on, exercise):
    before = exercise.cases[0].arguments[0].copy()
    verdict_on("a -= b**2\nreturn a")
    assert np.array_equal(exercise.cases[0].arguments[0], before)


@pytest.mark.parametrize(
    "line", ["np.savetxt(file, a)", "file.unlink()", "open(file, 'a').write('x')"]
)
def test_files_are_left_alone(verdict_on, notebook, tmp_path, line):
    notebook["file"] = file = tmp_path / "mine.txt"
    file.write_text("mine", encoding="utf-8")
    assert "Files cannot be changed" in verdict_on(f"{line}\n{WRONG}").message
    assert file.read_text(encoding="utf-8") == "mine"
    file.write_text("the learner can still write", encoding="utf-8")


@pytest.mark.parametrize("ending", [RIGHT, WRONG])
def test_figures_are_left_alone(verdict_on, notebook, ending):
    matplotlib.use("agg")
    import matplotlib.pyplot as plt

    figure, ax = plt.subplots()
    notebook.update(plt=plt, ax=ax)
    before = plt.get_fignums()
    verdict = verdict_on(f"plt.plot(a); ax.plot(b); plt.figure(); plt.show()\n{ending}")
    assert verdict.status == ("correct" if ending == RIGHT else "mistake")
    assert (plt.get_fignums(), plt.gcf(), len(ax.lines)) == (before, figure, 0)
    plt.close(figure)


def test_prints_show_for_two_inputs_and_the_first_that_fails(verdict_on, capsys):
    verdict_on("print(len(a))\nreturn (a - b**2) * s / min(len(a), 6)")
    shown = [f"With {n} values, your code prints:\n{n}\n" for n in (3, 6, 9)]
    assert capsys.readouterr().out == "".join(shown)
    verdict_on(f"print(len(a))\n{RIGHT}")
    assert capsys.readouterr().out == "".join(shown[:2])


def test_lapack_is_not_given_nan(verdict_on, capfd):
    verdict = verdict_on("return np.linalg.lstsq(np.outer(a, b) * np.nan, b)[0]")
    assert "NaN" in verdict.message
    assert capfd.readouterr() == ("", "")


CELLS = {
    "import numpy as np\nimport matplotlib.pyplot as plt\n"
    "from linreg_helpers.exercises import check": "",
    "\n\n%env LINREG_TEST=1\nclass Mine:\n"
    "    def fit(self, features, y):\n"
    "        theta = np.linalg.lstsq(np.insert(features, 0, 1, axis=1), y)[0]\n"
    "        self.intercept_, self.coef_ = theta[0], theta[1:]\n"
    "        return self\n"
    "    def predict(self, features):\n"
    "        return self.intercept_ + features * self.coef_": "",
    "check('least_squares_class', Mine)": "line 10:  return self.intercept_ +",
    "def mine(table):\n    exit()\ncheck('centre', mine)": "`exit`",
    "def mine(table):\n    input()\ncheck('centre', mine)": "`input()`",
    "def mine(table):\n    while True:\n        pass\ncheck('centre', mine)": "loop at line 2",
    "def mine(table):\n    plt.plot(table)\n    plt.show()\n    plt.plot(table)\n"
    "    return table - table.mean(axis=0)\ncheck('centre', mine)": "Correct",
}


def test_in_a_real_kernel():
    patient = (
        "from linreg_helpers.checking import judging; judging.SEARCH_SECONDS = 120"
    )
    cells = [
        nbformat.v4.new_code_cell(code) for code in [patient, *CELLS, "plt.plot([1]);"]
    ]
    NotebookClient(nbformat.v4.new_notebook(cells=cells), timeout=200).execute()
    for cell, words in zip(cells[1:], CELLS.values(), strict=False):
        if words:
            (output,) = cell.outputs
            assert words in output["data"]["text/plain"]
    assert "image/png" in cells[-1].outputs[0]["data"]
