"""Lesson 11: standard errors, intervals and tests."""

from itertools import accumulate

import numpy as np
from numpy.linalg import inv, pinv

from linreg_helpers import uncertainty
from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.checking import Case, Exercise, Mistake, Option, Question, Sum
from linreg_helpers.closed_form import fit_line
from linreg_helpers.exercises.inputs import PRICES, TIES, Problem, cases
from linreg_helpers.uncertainty import bootstrap_errors, squared_misses


def standard_errors(X: Matrix, y: Vector) -> Vector:
    residuals = y - X @ np.linalg.lstsq(X, y)[0]
    s_squared = residuals @ residuals / (len(y) - X.shape[1])
    return np.sqrt(s_squared * np.diag(np.linalg.inv(X.T @ X)))


def _errors(X: Matrix, y: Vector, spare: int) -> Vector:
    return np.sqrt(squared_misses(X, y) / spare * np.diag(inv(X.T @ X)))


def prediction_interval(X: Matrix, y: Vector, x: Vector, reach: float) -> Vector:
    theta = np.linalg.lstsq(X, y)[0]
    s_squared = np.sum((y - X @ theta) ** 2) / (len(y) - len(theta))
    variance = s_squared * (1 + x @ np.linalg.inv(X.T @ X) @ x)
    return x @ theta + reach * np.sqrt(variance) * np.array([-1, 1])


def my_prediction_interval(X: Matrix, y: Vector, x: Vector, reach: float) -> Vector:
    theta = np.linalg.lstsq(X, y)[0]
    s_squared = np.sum((y - X @ theta) ** 2) / len(y)
    variance = s_squared * (x @ np.linalg.inv(X.T @ X) @ x)
    return x @ theta + reach * np.sqrt(variance) * np.array([-1, 1])


def _interval(X: Matrix, y: Vector, x: Vector, reach: float, error: float) -> Vector:
    return x @ pinv(X) @ y + reach * error * np.array([-1, 1])


def f_statistic(X_small: Matrix, X: Matrix, y: Vector) -> float:
    gain = squared_misses(X_small, y) - squared_misses(X, y)
    s_squared = squared_misses(X, y) / (len(y) - X.shape[1])
    return gain / (X.shape[1] - X_small.shape[1]) / s_squared


def _refits(X: Matrix, y: Vector, draws: Matrix) -> Matrix:
    return np.array([pinv(X[rows]) @ y[rows] for rows in draws])


def _with_draws(p: Problem) -> tuple[Matrix, Vector, Matrix]:
    m, n = p.X.shape
    draws = np.random.RandomState(m).randint(m, size=(60, m))
    return p.X, p.y, np.array([rows for rows in draws if len(set(rows)) >= n][: m + 1])


def shuffle_p_value(x: Vector, y: Vector, orders: Matrix) -> float:
    seen = abs(fit_line(x, y)[1])
    shuffled = [abs(fit_line(x, y[order])[1]) for order in orders]
    return float(np.mean(np.array(shuffled) >= seen))


def _shuffled_slopes(x: Vector, y: Vector, orders: Matrix) -> Vector:
    return np.array([fit_line(x, y[order])[1] for order in orders])


def _shuffle_case(m: int, slope: float, count: int) -> Case:
    rng = np.random.RandomState(m)
    x = rng.normal(3, 2, m)
    orders = np.array([rng.permutation(m) for _ in range(count)])
    return Case(
        f"{m} samples and {count} shuffles",
        (x, 5 + slope * x + rng.normal(0, 2, m), orders),
    )


EXERCISES = [
    Exercise(
        "standard_errors",
        standard_errors,
        cases(lambda p: (p.X, p.y)),
        mistakes=[
            Mistake(
                "You divide the squared residuals by m. The fit has used up one row for each parameter, so that is too small an estimate of σ².",
                lambda X, y: _errors(X, y, len(y)),
            ),
            Mistake(
                "You divide by m − 1, as for a plain mean. A fit uses up one row for each of its parameters.",
                lambda X, y: _errors(X, y, len(y) - 1),
            ),
            Mistake(
                "Those are the variances. A standard error is in the units of its parameter.",
                lambda X, y: standard_errors(X, y) ** 2,
            ),
            Mistake(
                "That is the whole covariance matrix. The variances are on its diagonal, and you need their roots.",
                uncertainty.covariance,
            ),
            Mistake(
                "You invert the diagonal of XᵀX. Invert the whole matrix first: the other entries say how much the features overlap.",
                lambda X, y: np.sqrt(
                    uncertainty.noise_variance(X, y) / np.diag(X.T @ X)
                ),
            ),
            Mistake(
                "You use the variance of y. The noise is what is left after the fit.",
                lambda X, y: np.sqrt(np.var(y) * np.diag(inv(X.T @ X))),
            ),
            Mistake(
                "The size of the noise is missing. These would be the errors if σ were 1.",
                lambda X, y: np.sqrt(np.diag(inv(X.T @ X))),
            ),
        ],
        hints=[
            "Fit first, and turn the residuals into $s^2$. `X.shape[1]` is $n + 1$.",
            "Multiply $s^2$ by the diagonal of $(X^\\top X)^{-1}$. `np.diag` picks a diagonal out.",
        ],
        reasoning="$s^2 (X^\\top X)^{-1}$ estimates the covariance matrix. Its diagonal holds the variances, and their roots are the standard errors.",
    ),
    Exercise(
        "prediction_interval",
        prediction_interval,
        cases(
            lambda p: (
                p.X,
                p.y,
                np.append(1, (-1) ** len(p.y) * 9 * p.theta[1:]),
                2 + p.number,
            )
        ),
        starter=my_prediction_interval,
        mistakes=[
            Mistake(
                "Two faults remain. This is an interval for the line, not for a new sample. And the estimate of σ² is too small.",
                my_prediction_interval,
            ),
            Mistake(
                "Your s² is right. But this is the interval for the line: a new sample brings noise of its own.",
                lambda X, y, x, k: _interval(
                    X, y, x, k, uncertainty.band_errors(X, y, x)[0]
                ),
            ),
            Mistake(
                "The new sample's noise is in. But s² still divides by m, as if the fit had used up no rows.",
                lambda X, y, x, k: _interval(
                    X,
                    y,
                    x,
                    k,
                    np.sqrt(squared_misses(X, y) / len(y) * (1 + x @ inv(X.T @ X) @ x)),
                ),
            ),
            Mistake(
                "You add two standard deviations. For independent parts, it is the variances that add.",
                lambda X, y, x, k: _interval(
                    X,
                    y,
                    x,
                    k,
                    uncertainty.band_errors(X, y, x)[0]
                    + uncertainty.noise_variance(X, y) ** 0.5,
                ),
            ),
            Mistake(
                "You allow for the new sample's noise, but no longer for the doubt about the line. Both are needed.",
                lambda X, y, x, k: _interval(
                    X, y, x, k, uncertainty.noise_variance(X, y) ** 0.5
                ),
            ),
        ],
        hints=[
            "Compare `s_squared` with its definition. How many rows are to spare?",
            "With endless data this interval would shrink to nothing. Which term should remain?",
        ],
        reasoning="The miss is the new sample's noise plus the line's error. They are independent, so their variances add: $s^2 + s^2 x^\\top (X^\\top X)^{-1} x$.",
    ),
    Exercise(
        "f_statistic",
        f_statistic,
        cases(lambda p: (p.X[:, : (p.X.shape[1] + 1) // 3], p.X, p.y))
        + [
            Case("extra columns that do not come last in X", (p.X[:, ::2], p.X, p.y))
            for p in TIES.values()
        ],
        mistakes=[
            Mistake(
                "That is the whole gain. F is the gain for each extra column.",
                lambda S, X, y: f_statistic(S, X, y) * (X.shape[1] - S.shape[1]),
            ),
            Mistake(
                "You take s² from the smaller model. If the extra columns matter, its residuals hold more than noise.",
                lambda S, X, y: (
                    f_statistic(S, X, y)
                    * uncertainty.noise_variance(X, y)
                    / uncertainty.noise_variance(S, y)
                ),
            ),
            Mistake(
                "You divide by the larger model's sum of squares. Turn that into s² first.",
                lambda S, X, y: f_statistic(S, X, y) / (len(y) - X.shape[1]),
            ),
            Mistake(
                "Your s² divides by m. It should divide by the rows that are to spare.",
                lambda S, X, y: f_statistic(S, X, y) * len(y) / (len(y) - X.shape[1]),
            ),
            Mistake(
                "The gain has the wrong sign. The smaller model has the larger sum of squares.",
                lambda S, X, y: -f_statistic(S, X, y),
            ),
        ],
        hints=[
            "`squared_misses` gives each model's sum of squares. The gain is their difference.",
            "Divide the gain by the number of extra columns, and then by the larger model's $s^2$.",
        ],
        reasoning="A useless column removes about $\\sigma^2$ from the sum of squares, by chance. $F$ compares the gain for each column with that.",
    ),
    Exercise(
        "bootstrap_errors",
        bootstrap_errors,
        cases(_with_draws, PRICES),
        mistakes=[
            Mistake(
                "You resample X but not y. A penguin's features and its target must be drawn together.",
                lambda X, y, d: np.std([pinv(X[rows]) @ y for rows in d], axis=0),
            ),
            Mistake(
                "Each table is drawn from the one before. Draw every table from the original rows.",
                lambda X, y, d: bootstrap_errors(
                    X, y, np.array([*accumulate(d, np.take)])
                ),
            ),
            Mistake(
                "You resample y but not X. A penguin's features and its target must be drawn together.",
                lambda X, y, d: np.std([pinv(X) @ y[rows] for rows in d], axis=0),
            ),
            Mistake(
                "You divide by the root of the number of draws. More draws measure the scatter better, but do not make it smaller.",
                lambda X, y, d: bootstrap_errors(X, y, d) / len(d) ** 0.5,
            ),
            Mistake(
                "That is the mean of the refits. The standard error is their spread.",
                lambda X, y, d: _refits(X, y, d).mean(axis=0),
            ),
            Mistake(
                "That is the spread within each refit. You need the spread of each parameter, across the refits.",
                lambda X, y, d: _refits(X, y, d).std(axis=1),
            ),
            Mistake(
                "Dividing by one less than the number of draws is fair too, but this exercise asks for `np.std` as it comes.",
                lambda X, y, d: _refits(X, y, d).std(axis=0, ddof=1),
            ),
        ],
        hints=[
            "For each `rows` in `draws`, the resampled table is `X[rows]` and `y[rows]`.",
            "Collect the fitted θ in a list, one for each draw, and take `np.std` down the list.",
        ],
        reasoning="Each draw stands for one repeat of the study. The spread of the refits then stands for the spread of the estimate.",
    ),
    Sum(
        "paper_standard_error",
        0.5,
        [
            (
                "You divide the squared residuals by m. Two parameters were fitted.",
                0.2**0.5,
            ),
            (
                "You divide the squared residuals by m − 1. A line has two parameters, not one.",
                (8 / 36) ** 0.5,
            ),
            ("That is the slope's variance. Take its root.", 0.25),
            (
                "That is s, the size of the noise. The slope's error also depends on the spread of x.",
                3,
            ),
            (
                "That is s/√m, the standard error of a mean. For a slope, the spread of x takes the place of m.",
                0.9**0.5,
            ),
            (
                "You divide s by the sum of squares of x. It is s² that is divided by it, before the root.",
                3 / 36,
            ),
        ],
        [
            "First find $s^2$. How many rows are to spare?",
            "With one feature, the slope's variance is $s^2 / \\sum_i (x^{(i)} - \\bar x)^2$.",
        ],
        "$s^2 = 72/(10 - 2) = 9$. The slope's variance is $9/36$, and its root is 0.5.",
    ),
    Exercise(
        "shuffle_p_value",
        shuffle_p_value,
        [
            Case(
                "3 samples and 4 shuffles",
                (
                    np.array([1.0, 2, 6]),
                    np.array([2.0, 9, 7]),
                    np.array([[1, 0, 2], [2, 1, 0], [0, 2, 1], [0, 1, 2]]),
                ),
            ),
            _shuffle_case(12, 0.3, 25),
            _shuffle_case(15, -1.2, 31),  # the fitted slope is negative too
            _shuffle_case(18, 3.0, 20),  # no shuffle comes near it
        ],
        mistakes=[
            Mistake(
                "You count only slopes at least as high as the real one. A slope as far from 0 on the other side is just as surprising.",
                lambda x, y, o: np.mean(_shuffled_slopes(x, y, o) >= fit_line(x, y)[1]),
            ),
            Mistake(
                "The real slope keeps its sign, so when it is negative every shuffle counts. Compare distances from 0 on both sides.",
                lambda x, y, o: np.mean(
                    abs(_shuffled_slopes(x, y, o)) >= fit_line(x, y)[1]
                ),
            ),
            Mistake(
                "You count the shuffles whose slope is nearer to 0. A p-value counts those that are at least as far.",
                lambda x, y, o: 1 - shuffle_p_value(x, y, o),
            ),
            Mistake(
                "Counting the real pairing as one more shuffle is good practice, but this exercise asks for the given shuffles alone.",
                lambda x, y, o: (len(o) * shuffle_p_value(x, y, o) + 1) / (len(o) + 1),
            ),
            Mistake(
                "That is the count. A p-value is a share.",
                lambda x, y, o: len(o) * shuffle_p_value(x, y, o),
            ),
            Mistake(
                "You shuffle x and y in the same way, so every pair stays together. Shuffle only y.",
                lambda x, y, o: 1.0,
            ),
            Mistake(
                "A shuffle that ties with the real slope should count: it is at least as far from 0.",
                lambda x, y, o: np.mean(
                    np.abs(_shuffled_slopes(x, y, o)) > abs(fit_line(x, y)[1])
                ),
            ),
        ],
        hints=[
            "`y[order]` is one shuffle. Fit it against the unshuffled `x`, and keep the slope.",
            "Compare sizes, with `abs`. The mean of an array of `True` and `False` is a share.",
        ],
        reasoning="Shuffling makes a world in which $x$ has nothing to do with $y$. The p-value is how often that world gives a slope as large as ours. No bell is assumed. This is a **permutation test**. In practice, people count the real pairing as one more shuffle, so that p is never 0.",
    ),
]

QUESTIONS = [
    Question(
        "recall_mse_bias",
        "From lesson 2: you fit a line to five samples. On average, how does its MSE compare with the noise's variance σ²?",
        [
            Option(
                "It is smaller.",
                "The line is chosen to be close to these very samples, so it absorbs some of their noise.",
                True,
            ),
            Option(
                "It is the same.",
                "That holds for the true line. The fitted line is closer to the samples than the true one is.",
            ),
            Option(
                "It is larger.",
                "The fitted line has the lowest MSE of all lines, so it beats even the true one.",
            ),
        ],
    ),
    Question(
        "recall_root_m",
        "From lesson 7: you want to halve the scatter of a fitted slope. How many samples do you need?",
        [
            Option("Twice as many.", "That divides it by only √2."),
            Option("Four times as many.", "The scatter is proportional to σ/√m.", True),
            Option(
                "More samples do not help.",
                "They do nothing for bias, but they do shrink scatter.",
            ),
        ],
    ),
    Question(
        "what_95_means",
        "The 95% interval for the slope is 46.7 to 52.7 g per mm. What does the 95% describe?",
        [
            Option(
                "The share of penguins whose own slope lies in that range.",
                "The model has one slope for all. The interval is about how well we know it.",
            ),
            Option(
                "The chance that another study's slope lands in that range.",
                "Our own estimate is off centre too, so that happens less often: about 83% of the time, on average.",
            ),
            Option(
                "How often intervals made like this hold the truth.",
                "The promise is about the method. This one interval either holds the truth or does not.",
                True,
            ),
        ],
    ),
    Question(
        "large_p_value",
        "With flipper length and bill depth in the model, bill length has p = 0.44. What may you conclude?",
        [
            Option(
                "Its coefficient could be 0, for all that these data show.",
                "It could also be anywhere else in its interval. That is why the interval says more.",
                True,
            ),
            Option(
                "Bill length has nothing to do with a penguin's mass.",
                "Alone, it predicts mass quite well. The test asks only what it adds to the other columns.",
            ),
            Option(
                "There is a 44% chance that its coefficient is exactly 0.",
                "A p-value assumes that the coefficient is 0, so it cannot be the chance of that.",
            ),
        ],
    ),
    Question(
        "ridge_and_gauss_markov",
        "Ridge can have a smaller expected error than least squares. Why does that not contradict Gauss–Markov?",
        [
            Option(
                "Ridge is not linear in y.",
                "For a fixed λ it is: its θ is a matrix times y.",
            ),
            Option(
                "Ridge is biased.",
                "The theorem compares only unbiased rules. Ridge accepts some bias in return for less variance.",
                True,
            ),
            Option(
                "The theorem needs Gaussian noise.",
                "Its proof used only means and variances.",
            ),
        ],
    ),
]
