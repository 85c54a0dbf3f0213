"""Lesson 01: the linear model."""

from collections.abc import Callable
from itertools import pairwise, product

import numpy as np

from linreg_helpers import model
from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.checking import Exercise, Mistake, Option, Question, Sum
from linreg_helpers.exercises.inputs import (
    ONE_ROW,
    PRICES,
    SQUARE,
    TIES,
    WIDE,
    Problem,
    cases,
)


def grid_search(intercepts: Vector, slopes: Vector, X: Matrix, y: Vector) -> Vector:
    best_theta, best_cost = np.zeros(2), np.inf
    for intercept in intercepts:
        for slope in slopes:
            theta = np.array([intercept, slope])
            trial_cost = np.mean((y - X @ theta) ** 2) / 2
            if trial_cost < best_cost:
                best_theta, best_cost = theta, trial_cost
    return best_theta


def my_grid_search(intercepts: Vector, slopes: Vector, X: Matrix, y: Vector) -> Vector:
    best_theta, best_cost = np.zeros(2), np.inf
    for intercept in intercepts:
        for slope in slopes:
            theta = np.array([intercept, slope])
            trial_cost = np.mean(y - X @ theta) ** 2 / 2
            if trial_cost < best_cost:
                best_theta = theta
    return best_theta


def _search_by(score: Callable[[Vector], float]) -> Callable[..., Vector]:
    """A grid search that minimises this score of the residuals."""

    def search(intercepts: Vector, slopes: Vector, X: Matrix, y: Vector) -> Vector:
        return min(
            map(np.array, product(intercepts, slopes)),
            key=lambda theta: score(y - X @ theta),
        )

    return search


def _grid_inputs(p: Problem) -> tuple[Vector, Vector, Matrix, Vector]:
    """Shuffled grids, so that the last pair tried is not also a corner of the map."""
    shuffled = np.random.RandomState(len(p.y)).permutation
    intercepts, slopes = shuffled(np.arange(-3.0, 8)), shuffled(np.arange(-3.0, 3, 0.5))
    # Where the best pair stands at an end of each grid, a loop that is one short shows.
    if ends := {9: (-1, 0), 14: (0, -1)}.get(len(p.y)):
        best = grid_search(intercepts, slopes, p.X[:, :2], p.y)
        intercepts = np.roll(intercepts, ends[0] - np.argmax(intercepts == best[0]))
        slopes = np.roll(slopes, ends[1] - np.argmax(slopes == best[1]))
    return intercepts, slopes, p.X[:, :2], p.y


def _beats_the_one_before(
    intercepts: Vector, slopes: Vector, X: Matrix, y: Vector
) -> Vector:
    pairs = pairwise(map(np.array, product(intercepts, slopes)))
    return [new for old, new in pairs if model.cost(new, X, y) < model.cost(old, X, y)][
        -1
    ]


def bakers_cost(theta: Vector, X: Matrix, y: Vector, profit: float) -> float:
    residuals = y - X @ theta
    return float(np.mean(np.where(residuals > 0, profit * residuals, -residuals)))


EXERCISES = [
    Exercise(
        "design_matrix",
        model.design_matrix,
        cases(lambda p: (p.features,), TIES | ONE_ROW),
        mistakes=[
            Mistake(
                "The ones are in the last column. They go first, so that θ₀ is the intercept.",
                lambda f: np.column_stack([f, np.ones(len(f))]),
            ),
            Mistake(
                "The new column holds zeros. θ₀ × 0 is always 0, so the intercept would vanish.",
                lambda f: np.column_stack([np.zeros(len(f)), f]),
            ),
            Mistake(
                "You add a row of ones, which is one more sample. Every sample needs one more feature: add a column.",
                lambda f: np.vstack([np.ones(f.shape[1]), f]),
            ),
            Mistake(
                "The ones overwrite the first feature. The result needs one more column than you were given.",
                lambda f: np.column_stack([np.ones(len(f)), f[:, 1:]]),
            ),
            Mistake(
                "You add one column of ones for every feature. One is enough: there is one intercept.",
                lambda f: np.hstack([np.ones_like(f), f]),
            ),
            Mistake(
                "The features come back as they went in. NumPy's joining functions return a new array: return that.",
                lambda f: f,
            ),
            Mistake(
                "You add 1 to the values. The ones belong in a column of their own.",
                lambda f: f + 1,
            ),
            Mistake(
                "The table has been flattened into one long vector. Without `axis=`, `np.append` and `np.insert` do that.",
                lambda f: np.append(np.ones(len(f)), f),
            ),
            Mistake(
                "The table has been flattened, with a single 1 in front. Say which axis the ones go along.",
                lambda f: np.append(1, f),
            ),
            Mistake(
                "Only the first feature is kept. Every feature needs its column.",
                lambda f: model.design_matrix(f[:, :1]),
            ),
            Mistake(
                "The new column counts the rows. It should hold 1 in every row.",
                lambda f: np.column_stack([np.arange(len(f)), f]),
            ),
        ],
        hints=[
            "The result has as many rows as `features`, and one more column.",
            "`np.ones(k)` makes k ones. `np.column_stack([a, b])` sets arrays side by side.",
        ],
        reasoning="Each sample gets the extra feature $x_0 = 1$. It comes first, so that it meets $\\theta_0$ in the product $X\\theta$.",
    ),
    Exercise(
        "predict",
        model.predict,
        cases(lambda p: (p.theta, p.X), TIES | SQUARE | ONE_ROW),
        mistakes=[
            Mistake(
                "You multiply each feature by its parameter, but never add up a row's products. `*` works entry by entry; `@` also adds.",
                lambda t, X: X * t,
            ),
            Mistake(
                "The intercept is counted twice. The column of ones already brings θ₀ in.",
                lambda t, X: X @ t + t[0],
            ),
            Mistake(
                "The intercept is left out. θ₀ belongs with the column of ones.",
                lambda t, X: X[:, 1:] @ t[1:],
            ),
            Mistake(
                "Only the first feature is used. X can have any number of columns.",
                lambda t, X: X[:, :2] @ t[:2],
            ),
            Mistake(
                "You add down the columns, which mixes different samples. A prediction adds along one row.",
                lambda t, X: (X * t).sum(axis=0),
            ),
            Mistake(
                "You use column 0 as the feature, but column 0 holds the ones.",
                lambda t, X: t[0] + t[1] * X[:, 0],
            ),
            Mistake(
                "The parameters meet the wrong columns. θ₀ goes with column 0, θ₁ with column 1, and so on.",
                lambda t, X: X @ t[::-1],
            ),
            Mistake(
                "Each parameter meets the column before its own. Column 0 holds the ones, and belongs to θ₀.",
                lambda t, X: t[0] + X[:, :-1] @ t[1:],
            ),
        ],
        hints=[
            "One prediction is one row of `X` times `theta`, entry by entry, added up.",
            "A matrix product does that for every row at once. The shapes are (m, n+1) and (n+1,).",
        ],
        reasoning="Entry $i$ of $X\\theta$ is row $i$ of $X$ times $\\theta$, which is the prediction for sample $i$.",
    ),
    Exercise(
        "cost",
        model.cost,
        cases(lambda p: (p.theta, p.X, p.y), TIES | WIDE),
        mistakes=[
            Mistake(
                "That is the MSE, 2 times too large. J is half of it.",
                lambda t, X, y: 2 * model.cost(t, X, y),
            ),
            Mistake(
                "You sum the losses, so the result is m times too large. The cost is their mean.",
                lambda t, X, y: len(y) * model.cost(t, X, y),
            ),
            Mistake(
                "You multiply by m instead of dividing. Python reads `/ 2 * m` from left to right, so the denominator needs brackets.",
                lambda t, X, y: len(y) ** 2 * model.cost(t, X, y),
            ),
            Mistake(
                "The residuals are not squared, so misses above and below the line cancel.",
                lambda t, X, y: np.mean(y - X @ t) / 2,
            ),
            Mistake(
                "The errors are not squared, so predictions that are too high cancel those that are too low.",
                lambda t, X, y: np.mean(X @ t - y) / 2,
            ),
            Mistake(
                "You add first and square afterwards, so the residuals have already cancelled. Square each one first.",
                lambda t, X, y: np.sum(y - X @ t) ** 2 / (2 * len(y)),
            ),
            Mistake(
                "You square the mean residual, in which the misses have already cancelled. Square each one first.",
                lambda t, X, y: np.mean(y - X @ t) ** 2 / 2,
            ),
            Mistake(
                "You use absolute values. That is a fair score, but J uses squares.",
                lambda t, X, y: np.mean(np.abs(y - X @ t)) / 2,
            ),
            Mistake(
                "You use the length of the residual vector. `np.linalg.norm` takes a square root, and J needs the squared length.",
                lambda t, X, y: np.linalg.norm(y - X @ t) / (2 * len(y)),
            ),
            Mistake(
                "You take a square root of the mean square. J has no root in it.",
                lambda t, X, y: np.sqrt(2 * model.cost(t, X, y)),
            ),
            Mistake(
                "You subtract two squares. Subtract first, then square the difference.",
                lambda t, X, y: np.mean((X @ t) ** 2 - y**2) / 2,
            ),
            Mistake(
                "Only the prediction is squared. Put brackets around the whole residual.",
                lambda t, X, y: np.mean(y - (X @ t) ** 2) / 2,
            ),
            Mistake(
                "Only the target is squared. Put brackets around the whole residual.",
                lambda t, X, y: np.mean(X @ t - y**2) / 2,
            ),
            Mistake(
                "You add prediction and target. A residual is their difference.",
                lambda t, X, y: model.cost(t, X, -y),
            ),
            Mistake(
                "You use the variance of the residuals, which forgives a line for being too high or too low everywhere.",
                lambda t, X, y: np.var(y - X @ t) / 2,
            ),
            Mistake(
                "The intercept is left out of the predictions.",
                lambda t, X, y: model.cost(t[1:], X[:, 1:], y),
            ),
            Mistake(
                "The intercept is counted twice. The column of ones already brings θ₀ in.",
                lambda t, X, y: model.cost(t, X, y - t[0]),
            ),
            Mistake(
                "Only the first feature is used. X can have any number of columns.",
                lambda t, X, y: model.cost(t[:2], X[:, :2], y),
            ),
        ],
        hints=[
            "Start with the vector of residuals: targets minus predictions.",
            "Square each residual, and only then add them up.",
            "Divide the sum by `(2 * len(y))`, brackets included.",
        ],
        reasoning="A vector times itself, `r @ r`, is the sum of its squares. Dividing by $m$ makes that a mean, and the 2 is the course's ½.",
    ),
    Exercise(
        "grid_search",
        grid_search,
        cases(_grid_inputs, PRICES, note="{rows} samples"),
        starter=my_grid_search,
        mistakes=[
            Mistake(
                "Each pair is compared with the one before, not with the best so far. Update `best_cost` only when it is beaten.",
                _beats_the_one_before,
            ),
            Mistake(
                "You always return the last pair of the grids. Check that `best_cost` follows the best pair so far, and that you return that pair.",
                lambda a, b, X, y: np.array([a[-1], b[-1]]),
            ),
            Mistake(
                "The search works, but its score lets misses cancel. Look at what is squared: each residual, or their mean?",
                _search_by(lambda r: np.mean(r) ** 2),
            ),
            Mistake(
                "The search works, but it scores by absolute residuals. J squares them.",
                _search_by(lambda r: np.mean(np.abs(r))),
            ),
            Mistake(
                "You keep the pair with the highest cost. Lower is better.",
                _search_by(lambda r: -(r @ r)),
            ),
            Mistake(
                "You always return zeros. Check the comparison, where `best_cost` starts, and what is updated when a better pair turns up.",
                lambda a, b, X, y: np.zeros(2),
            ),
            Mistake(
                "You always return the first pair. The search must try them all before it returns.",
                lambda a, b, X, y: np.array([a[0], b[0]]),
            ),
            Mistake(
                "Only the first intercept is tried. Check how far the `return` is indented.",
                lambda a, b, X, y: grid_search(a[:1], b, X, y),
            ),
            Mistake(
                "Only the last intercept counts. Check where the record is set to its starting value.",
                lambda a, b, X, y: grid_search(a[-1:], b, X, y),
            ),
        ],
        hints=[
            "Print `best_cost` inside the loop. Does it ever change?",
            "Compare `trial_cost` with the formula for J, bracket by bracket.",
        ],
        reasoning="The record must be updated along with its holder, or every trial beats infinity. And each residual is squared *before* the mean is taken, or misses cancel.",
    ),
    Sum(
        "paper_cost",
        1.833,
        [
            ("That is the MSE. J is half of it.", 11 / 3),
            ("That is the sum of the losses. J is their mean.", 5.5),
            ("That is the sum of the squared residuals. Now average, and halve.", 11),
            ("The residuals have cancelled. Square each one before you add.", 0.5),
            ("You use the sizes of the residuals. J uses their squares.", 5 / 6),
            ("The intercept is missing from your predictions.", 20 / 6),
            ("You have swapped the intercept and the slope. θ₀ comes first.", 37 / 6),
        ],
        [
            "The three predictions are $1 + 2x$. Write each residual down.",
            "Square the residuals, add them up, and divide by $2m$.",
        ],
        "The predictions are 3, 5 and 9, so the residuals are 1, −1 and 3. Their squares add up to 11, and $J = 11/6$.",
    ),
    Exercise(
        "bakers_cost",
        bakers_cost,
        cases(lambda p: (p.theta, p.X, p.y, p.number), TIES),
        mistakes=[
            Mistake(
                "The two prices are swapped. A positive residual means that she baked too few.",
                lambda t, X, y, k: bakers_cost(-t, X, -y, k),
            ),
            Mistake(
                "That is her total loss. A cost is the mean over the days.",
                lambda t, X, y, k: len(y) * bakers_cost(t, X, y, k),
            ),
            Mistake(
                "Your unsold loaves count as a gain, since their residuals are negative. They lose money too.",
                lambda t, X, y, k: np.mean(np.where(y > X @ t, k, 1) * (y - X @ t)),
            ),
            Mistake(
                "You square the misses. Here each loaf costs the same, however many there are.",
                lambda t, X, y, k: np.mean(
                    np.where(y > X @ t, k, 1) * (y - X @ t) ** 2
                ),
            ),
            Mistake(
                "You halve the result. The ½ was only there to tidy the derivative of a square.",
                lambda t, X, y, k: bakers_cost(t, X, y, k) / 2,
            ),
            Mistake(
                "You charge `profit` for both kinds of miss. An unsold loaf loses 1.",
                lambda t, X, y, k: k * np.mean(np.abs(y - X @ t)),
            ),
        ],
        hints=[
            "Start with the residuals. What does the sign of each tell the baker?",
            "`np.where(test, a, b)` takes `a` where the test is true, and `b` elsewhere.",
        ],
        reasoning="Each side of zero has its own price. With a profit of 3, the best line leaves her short on only about a quarter of the days. Fitting by this cost is called **quantile regression**.",
    ),
]

QUESTIONS = [
    Question(
        "regression_or_classification",
        "Which of these is a regression problem?",
        [
            Option(
                "Predicting a penguin's species from its body mass.",
                "The input is a number, but the target is a category. The target decides: this is classification.",
            ),
            Option(
                "Predicting a house's postcode from its price.",
                "A postcode is written in digits, but it is a label. Being off by 1 is no better than being off by 500.",
            ),
            Option(
                "Predicting a penguin's mass from its species.",
                "The target is a quantity, where a near miss is better than a far one. The inputs may be categories.",
                True,
            ),
        ],
    ),
    Question(
        "dropping_the_half",
        "You drop the ½ from J. What changes?",
        [
            Option(
                "Every cost doubles, and the best θ stays.",
                "Doubling every height stretches the bowl upward. Its lowest point is at the same place.",
                True,
            ),
            Option(
                "The best θ doubles.",
                "The ½ multiplies the score, not the predictions. Whichever line scored lowest still does.",
            ),
            Option(
                "Outliers count for more in choosing the best θ.",
                "Every loss doubles, so each keeps its share of the total.",
            ),
        ],
    ),
    Question(
        "same_contour",
        "Two values of θ lie on the same contour of J. What do their lines have in common?",
        [
            Option(
                "They make the same predictions.",
                "Different parameters give different lines here. One can be too steep and the other too high.",
            ),
            Option(
                "They have the same mean squared residual.",
                "A contour joins points of equal cost. The lines are equally bad, in different ways.",
                True,
            ),
            Option(
                "They are equally far from the best θ.",
                "That would need circular contours. On a stretched ellipse, one point can be much farther from the centre than another.",
            ),
        ],
    ),
]
