# %% [markdown] tags=["slide"] question="How does the course work?"
r"""
# 0. Start here

How heavy is a penguin? You cannot tell without scales, but its flipper gives a clue.
<span class="linreg-notebook">Click the cell below, and press **Shift + Enter**.</span> Drag a ring at one end of the line until it fits.
"""

# %% tags=["slide"] heading="Drag until the line fits"
from linreg_helpers import datasets
from linreg_helpers.figures import linear_model as figures
from linreg_helpers.figures.style import use_course_style
from linreg_helpers.live import explore

use_course_style()
explore(figures.first_fit(*datasets.penguins()))

# %% [markdown]
r"""
Each dot is a real penguin, measured in Antarctica. Each grey stick is the amount by which
your line misses it. You probably settled near 50 g per mm, and if so, you have just done
**linear regression** by hand.

That leaves questions. What makes one line better than another? How does a computer find the
best one, with a thousand sliders in place of one? And will the line be any good for the *next*
penguin? This course answers them. You will derive every method, see its code, and write the
key parts yourself.

You need Python, a little NumPy, derivatives and the matrix product. We build the probability
from the start.
"""

# %% [markdown] tags=["slide"]
r"""
## The map

<<map>>
"""

# %% [markdown]
r"""
Each lesson begins with a weakness of the one before, so the order matters. The minutes are for working alone, with every exercise. They are worked out from each lesson's length, and your pace will differ. Each lesson marks a place to pause.

**The short route.** To fit real models first, take lessons 1, 3, 6, 7, 8 and 9, and then your own data in 10. Skip each *Going further*, and any derivation that does not tempt you: its result stands in a formula of its own. Read 2 and 4 when those lessons point back to them, and before 11. Lesson 5 is the hardest, and can wait until the very end.

The
[glossary](glossary.md) lists every term and symbol, with the terms in 简体 and 繁體 Chinese too.

## How to work

<span class="linreg-notebook">**Run the cells from the top.** Shift + Enter runs a cell and moves on. A cell can use anything that earlier cells defined. If things get tangled, choose **Kernel ▸ Restart Kernel and Run All Cells**. That works even with no exercise solved.</span>

**Predict before you play.** Most live figures ask what you expect before they will move. Commit to an answer, or click **Skip**. A wrong prediction teaches more than a glance at the right one. Then take hold of any ring in the picture. Rings and sliders also work by keyboard: Tab to one, then use the arrow keys. When you have played, the explanation below the figure unfolds.

**Try before you look.** Our own version of an exercise often comes a little later, because the lesson goes on to use it. That cell is folded to one line. A click opens it. <span class="linreg-notebook">It runs like any other.</span>
"""

# %% [markdown] tags=["notebook-only"]
r"""
**Change the code.** The functions on the page are the real ones. Edit one, run its cell, then run
the cell of a figure that is given that function, and the picture follows your edit.

## Check your set-up

Did the line above follow your hand? Then all is well. If not, find what you saw:

| What you see | What to do |
|:--|:--|
| A picture marked "A still picture" | Run the cells from the top of the lesson. If the note stays, this viewer cannot show sliders: open the course in JupyterLab. |
| `ModuleNotFoundError: linreg_helpers` | This kernel is another Python. Close JupyterLab, and start it with `python3 run.py` (Windows: `py run.py`) in the course's folder. |
| A figure says that the kernel is busy, or has stopped | The **kernel** is the Python that runs your cells. Wait for any `[*]` to clear, or choose **Kernel ▸ Restart Kernel and Run All Cells**. |
| "Loading widget", "model not found" or "Failed to load model class" | Reload the browser page and run the cell again. If you have just updated the course, close JupyterLab and start it again. |
"""

# %% [markdown] tags=["slide"]
r"""
## NumPy in five minutes: shapes

A **vector** has one axis. A **matrix** has two: rows, then columns.
In this course a row is always one penguin, and a column one kind of measurement.
"""

# %% tags=["same"]
import numpy as np

table = np.array([[181.0, 39.1], [186.0, 39.5], [195.0, 40.3]])  # flipper, bill
weights = np.array([20.0, 2.0])
table.shape, weights.shape

# %% [markdown]
r"""
`table[0]` is the first row, and `table[:, 0]` the first column. Both come out as flat vectors.
Most bugs in this subject are shape bugs, so when in doubt, print `.shape`.
"""

# %% [markdown] tags=["slide"]
r"""
### `*` multiplies; `@` multiplies and adds up
"""

# %% tags=["same"]
table * weights

# %% tags=["same"]
table @ weights

# %% [markdown]
r"""
`table @ weights` gives one number for each row: $181 \times 20 + 39.1 \times 2 = 3698.2$, and so on.
Between two vectors, `@` gives the **dot product**: multiply matching entries and add. In formulas
it is written $a^\top b$, where $\top$ marks the **transpose**, which swaps rows and columns. In
code the transpose is `.T`.
"""

# %% [markdown] tags=["slide"]
r"""
### Broadcasting stretches one shape to fit another

`axis=0` collapses the rows, and leaves one value for each column.
That short vector is then reused for every row.
"""

# %% tags=["same"]
print(table.max(axis=0))
print(table.max(axis=0) - table)

# %% [markdown]
r"""
NumPy lines shapes up from the right. Wherever an axis is missing or has length 1, it repeats the
array along it. That is handy, and it sets one trap. Click the answer that you believe.
"""

# %% tags=["slide"]
from linreg_helpers.exercises import check, hint, progress, question, solution

question("column_minus_vector")

# %% [markdown]
r"""
So we keep vectors flat, with shape `(m,)`, and never as columns of shape `(m, 1)`.

## Your first exercise

To **centre** a table is to subtract from each column that column's mean. Write a function that returns the centred table. <span class="linreg-notebook">Replace the `...` below with your code, and run the cell.</span>

The words `Matrix` and `Vector` in a function's first line are only labels. Both stand for a NumPy
array, and they tell you how many axes to expect. Unless a lesson says otherwise, measurements and parameters come as **floats**: numbers
that can have a fraction. `np.array([1.0, 2.0])` holds floats, but `np.array([1, 2])` holds integers. Store 2.7 in an array of integers, and it becomes 2.

<span class="linreg-notebook">Get it wrong on purpose, too: try `table - table.mean()`.</span> In the notebook, a checker runs your function on several inputs, and tells you *which* mistake you made.
"""

# %%
from linreg_helpers.arrays import Matrix


def my_centre(table: Matrix) -> Matrix:
    return ...


check("centre", my_centre)

# %% [markdown] tags=["notebook-only"]
r"""
If you are stuck, ask for a hint. Each run of this cell gives one more. In later lessons, make a new
cell for it with the **+** button.
"""

# %% tags=["notebook-only"]
hint("centre")

# %% [markdown] tags=["notebook-only"]
r"""
When you have finished, or given up, remove the `#` to see our solution and the reasoning behind it.
"""

# %% tags=["notebook-only"]
# solution("centre")

# %% [markdown] tags=["notebook-only"]
r"""
## Your progress

Come back to this table whenever you want to know where you left off. It also stands at the end of each lesson.
"""

# %% tags=["personal"]
progress()

# %% [markdown]
r"""
**Next:** <<next>>, where "that looks about right" becomes a number.
"""
