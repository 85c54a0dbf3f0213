"""Lesson 12: weights, bends, interactions and influence."""

import numpy as np
from numpy.linalg import pinv

from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.checking import Case, Exercise, Mistake, Option, Question, Sum
from linreg_helpers.closed_form import weighted_fit
from linreg_helpers.exercises.inputs import FAR_OUT, TIES, Problem, cases
from linreg_helpers.model import design_matrix, hinge_features
from linreg_helpers.uncertainty import (
    cooks_distances,
    left_out_residuals,
    noise_variance,
)


def separate_lines(x: Vector, group: Vector) -> Matrix:
    columns = [np.ones(len(x)), x]
    for level in range(1, group.max() + 1):
        is_level = group == level
        columns += [is_level, is_level * x]
    return np.column_stack(columns)


def my_separate_lines(x: Vector, group: Vector) -> Matrix:
    columns = [np.ones(len(x)), x]
    for level in range(group.max() + 1):
        is_level = group == level
        columns += [is_level, is_level + x]
    return np.column_stack(columns)


def _lines(x: Vector, group: Vector, first: int, join: np.ufunc) -> Matrix:
    flags = [group == level for level in range(first, group.max() + 1)]
    pairs = [column for flag in flags for column in (flag, join(flag, x))]
    return design_matrix(np.column_stack([x, *pairs]))


def _with_groups(p: Problem) -> tuple[Vector, Vector]:
    return p.features[:, 0], np.arange(len(p.y)) % p.X.shape[1]


def _with_knots(p: Problem) -> tuple[Vector, Vector]:
    x = p.features[:, 0]
    return x, np.linspace(x.min(), x.max(), p.X.shape[1] + 1)[1:-1]


def _cooks(X: Matrix, y: Vector, power: int) -> Vector:
    """With the residual divided by 1 − leverage this many times, where twice is right."""
    return cooks_distances(X, y) * (1 - left_out_residuals(X, y)[1]) ** (2 - power)


def yearly_swing(t: Vector, y: Vector) -> float:
    X = design_matrix(
        np.column_stack([t, np.sin(2 * np.pi * t), np.cos(2 * np.pi * t)])
    )
    *_, of_sine, of_cosine = np.linalg.lstsq(X, y)[0]
    return float(np.sqrt(of_sine**2 + of_cosine**2))


def _waves(t: Vector, y: Vector, *columns: Vector) -> Vector:
    waves = [np.sin(2 * np.pi * t), np.cos(2 * np.pi * t)]
    return (pinv(design_matrix(np.column_stack([*columns, *waves]))) @ y)[-2:]


def _season_case(m: int, years: float, phase: float) -> Case:
    rng = np.random.RandomState(m)
    t = np.sort(rng.uniform(0, years, m))
    y = 20 + 1.5 * t + 3 * np.sin(2 * np.pi * t + phase) + rng.normal(0, 0.5, m)
    return Case(f"{m} readings", (t, y))


EXERCISES = [
    Exercise(
        "weighted_fit",
        weighted_fit,
        cases(lambda p: (p.X, p.y, p.number + np.arange(len(p.y)) % 4)),
        mistakes=[
            Mistake(
                "That is plain least squares. The noisy rows count as much as the quiet ones.",
                lambda X, y, s: pinv(X) @ y,
            ),
            Mistake(
                "The noisy rows count more in your fit. They should count less.",
                lambda X, y, s: weighted_fit(X, y, 1 / s),
            ),
            Mistake(
                "You divide each row by σᵢ². Least squares squares it again, so the weights become 1/σᵢ⁴.",
                lambda X, y, s: weighted_fit(X, y, s**2),
            ),
            Mistake(
                "Your weights on the squared residuals are 1/σᵢ. The likelihood asks for 1/σᵢ².",
                lambda X, y, s: weighted_fit(X, y, s**0.5),
            ),
            Mistake(
                "You rescale y but not X. An equation stays true only if both sides are divided.",
                lambda X, y, s: pinv(X) @ (y / s),
            ),
            Mistake(
                "The column of ones was not rescaled. It is part of each row's equation too.",
                lambda X, y, s: pinv(design_matrix(X[:, 1:] / s[:, None])) @ (y / s),
            ),
        ],
        hints=[
            "Turn it into plain least squares. What can you do to row $i$ so that its noise has size 1?",
            "`sigmas[:, None]` is a column, so dividing `X` by it rescales each row.",
        ],
        reasoning="Dividing row $i$ by $\\sigma_i$ divides its residual by $\\sigma_i$. Plain least squares on the new rows then minimises $\\sum_i r_i^2/\\sigma_i^2$.",
    ),
    Exercise(
        "hinge_features",
        hinge_features,
        cases(_with_knots, note="{rows} samples")
        + [
            Case(
                "knots outside the range of x",
                (np.array([3.0, 1, 4, 2]), np.array([-1, 2.5, 6])),
            )
        ],
        mistakes=[
            Mistake(
                "The column x itself is missing, so the line would have to be flat before the first knot.",
                lambda x, k: hinge_features(x, k)[:, 1:],
            ),
            Mistake(
                "After a knot your column is x, not x − knot. The line would jump there.",
                lambda x, k: np.column_stack([x, x[:, None] * (x[:, None] > k)]),
            ),
            Mistake(
                "Your columns are steps of 0 and 1. They let the line jump, but not change its slope.",
                lambda x, k: np.column_stack([x, x[:, None] > k]),
            ),
            Mistake(
                "Your columns go negative before their knots. Those are straight lines, and add no bend.",
                lambda x, k: np.column_stack([x, x[:, None] - k]),
            ),
            Mistake(
                "You include a column of ones. These are features only.",
                lambda x, k: design_matrix(hinge_features(x, k)),
            ),
        ],
        hints=[
            "`np.maximum(a, 0)` replaces each negative entry by 0. (`np.max` is something else.)",
            "Make a list that starts with `x`, add a column for each knot, and use `np.column_stack`.",
        ],
        reasoning="Each hinge is 0 at its knot, so the line stays joined. After the knot it rises by 1 for each unit of $x$, so its weight is the change of slope.",
    ),
    Exercise(
        "separate_lines",
        separate_lines,
        cases(_with_groups, note="{rows} samples")
        + [
            Case(
                "a table that starts in group 2 and has zeros in x",
                (np.array([0.0, 2, 1, 0, 3, 5, 4]), np.array([2, 2, 0, 1, 1, 0, 2])),
            )
        ],
        starter=my_separate_lines,
        mistakes=[
            Mistake(
                "Two faults remain. The reference group has columns of its own, and no column lets a slope differ.",
                my_separate_lines,
            ),
            Mistake(
                "The slopes can differ now. But group 0 still has columns of its own, so the flags add up to the column of ones.",
                lambda x, g: _lines(x, g, 0, np.multiply),
            ),
            Mistake(
                "The reference is right now. But a flag plus x is a sum of two columns that you already have, so it adds nothing.",
                lambda x, g: _lines(x, g, 1, np.add),
            ),
        ],
        hints=[
            "With two groups there should be four columns. How many does this make?",
            "A column that changes one group's slope must be $x$ in that group, and 0 elsewhere.",
        ],
        reasoning="Group 0 uses the first two columns alone. Each other group adds a flag, which shifts its intercept, and the flag times $x$, which shifts its slope.",
    ),
    Exercise(
        "cooks_distances",
        cooks_distances,
        cases(lambda p: (p.X, p.y), TIES | FAR_OUT),
        mistakes=[
            Mistake(
                "You use the ordinary residuals. An influential row hides, by pulling the line to itself: use its leave-one-out residual.",
                lambda X, y: _cooks(X, y, 0),
            ),
            Mistake(
                "You divide by 1 − leverage only once. It belongs inside the square.",
                lambda X, y: _cooks(X, y, 1),
            ),
            Mistake(
                "The leverage in front is missing. A large miss in the middle of the data moves the line very little.",
                lambda X, y: cooks_distances(X, y) / left_out_residuals(X, y)[1],
            ),
            Mistake(
                "You do not divide by the number of parameters, n + 1.",
                lambda X, y: cooks_distances(X, y) * X.shape[1],
            ),
            Mistake(
                "You divide by s, where s² is needed for the units to cancel.",
                lambda X, y: cooks_distances(X, y) * noise_variance(X, y) ** 0.5,
            ),
        ],
        hints=[
            "`left_out_residuals(X, y)` returns two vectors, and `noise_variance(X, y)` is $s^2$.",
            "Square the left-out residuals, and multiply by the leverages. `X.shape[1]` is $n + 1$.",
        ],
        reasoning="The distance is large only when both factors are: the row disagrees with the others, and it has the leverage to get its way.",
    ),
    Sum(
        "paper_interaction",
        5400,
        [
            (
                "You leave out the interaction. For a Gentoo, the flag times x is not 0.",
                4960,
            ),
            (
                "You use 22 as the Gentoo's slope. It is the difference from the reference's slope.",
                4740,
            ),
            ("You leave out the 600, which every Gentoo gets.", 4800),
            ("You use 220 for x. It is the length beyond 200 mm.", 16_400),
            ("That is an Adelie's mass. For a Gentoo, the flag is 1.", 4360),
        ],
        [
            "For a Gentoo, $g = 1$. What is $x$?",
            "A Gentoo's line has intercept $3700 + 600$, and slope $33 + 22$.",
        ],
        "$3700 + 33 \\times 20 + 600 + 22 \\times 20 = 5400$ g. The 600 is the gap between the species at $x = 0$ only. At 220 mm it has grown to 1,040 g.",
    ),
    Exercise(
        "yearly_swing",
        yearly_swing,
        [
            _season_case(6, 1.3, 0.9),
            _season_case(17, 2.6, 2.4),
            _season_case(40, 4.4, -1.1),
        ],
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "The trend is missing from your fit, so the wave has to stand in for some of it.",
                lambda t, y: np.hypot(*_waves(t, y)),
            ),
            Mistake(
                "You fit a sine alone, which fixes φ at 0. A wave that peaks in another month needs a second column.",
                lambda t, y: abs(
                    (
                        pinv(design_matrix(np.column_stack([t, np.sin(2 * np.pi * t)])))
                        @ y
                    )[2]
                ),
            ),
            Mistake(
                "You add the two weights. They are a cos φ and a sin φ, so they combine like the sides of a right triangle.",
                lambda t, y: _waves(t, y, t).sum(),
            ),
            Mistake("That is a². Take its root.", lambda t, y: yearly_swing(t, y) ** 2),
            Mistake(
                "Your wave repeats every 2π years. To repeat every year, its angle must grow by 2π as t grows by 1.",
                lambda t, y: yearly_swing(t / (2 * np.pi), y),
            ),
            Mistake(
                "That is the weight of the sine alone, a cos φ. Use both weights.",
                lambda t, y: _waves(t, y, t)[0],
            ),
        ],
        hints=[
            "The model is not linear in $\\varphi$. Expand the sine: which parts are known columns, and which are unknown numbers?",
            "So fit the columns $t$, $\\sin 2\\pi t$ and $\\cos 2\\pi t$. How does $a$ follow from the last two weights?",
        ],
        reasoning="The two weights are $a\\cos\\varphi$ and $a\\sin\\varphi$, and the sum of their squares is $a^2$. A change of parameters has made the model linear.",
    ),
]

QUESTIONS = [
    Question(
        "recall_funnel",
        "From lesson 6: the residuals fan out as the predictions grow. Which assumption has failed?",
        [
            Option(
                "That the rows are independent.",
                "A funnel says nothing about how rows relate to each other.",
            ),
            Option("That the features are Gaussian.", "We never assumed that."),
            Option(
                "That all noise has one size.",
                "The noise is not identically distributed.",
                True,
            ),
        ],
    ),
    Question(
        "recall_leverage",
        "From lesson 9: a sample has leverage 0.9. You raise its target by 1. What does its fitted value do?",
        [
            Option(
                "It rises by 0.9.",
                "Leverage is how far a sample's prediction follows its own target.",
                True,
            ),
            Option(
                "It rises by 0.1.", "That is its residual. The fit takes up the rest."
            ),
            Option(
                "It does not move.",
                "Every sample pulls on the fit, and this one pulls very hard.",
            ),
        ],
    ),
    Question(
        "robust_errors_change",
        "Your residuals form a funnel, so you switch to robust standard errors. What changes?",
        [
            Option(
                "The coefficients, but not the intervals.",
                "To change the coefficients you need weights, or a new scale.",
            ),
            Option(
                "The intervals, but not the coefficients.",
                "The fit is the same least squares. Only our account of its uncertainty is mended.",
                True,
            ),
            Option(
                "Both, and the funnel closes as well.",
                "The residuals stay exactly as they were.",
            ),
        ],
    ),
    Question(
        "which_slope",
        "Bill depth has slope −192 alone, and +257 given species. All you know of a penguin is that its bill is deep. What do you expect?",
        [
            Option(
                "A heavy bird, since +257 is the true effect.",
                "That slope compares birds of one species, and you do not know the species.",
            ),
            Option(
                "Nothing, since the two fits contradict each other.",
                "They answer different questions, and both are right.",
            ),
            Option(
                "A light bird, as it is unlikely to be a Gentoo.",
                "With no other knowledge, the fit with no other column is the one that applies.",
                True,
            ),
        ],
    ),
    Question(
        "influential_row",
        "One row has a Cook's distance of 9. What should you do first?",
        [
            Option(
                "Find out whether it is right.",
                "If it is a mistake, mend it. If it is real, the model may be what is wrong. Either way, say what you did.",
                True,
            ),
            Option(
                "Delete it, and report the new fit.",
                "It may be the most informative row that you have. Deleting rows until the model fits is how wrong models survive.",
            ),
            Option(
                "Nothing, if its residual is small.",
                "An influential row can make its own residual small.",
            ),
        ],
    ),
]
