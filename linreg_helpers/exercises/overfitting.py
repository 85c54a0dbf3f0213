"""Lesson 08: overfitting."""

from collections.abc import Callable

import numpy as np
from numpy.linalg import pinv

from linreg_helpers import model
from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.checking import Case, Exercise, Mistake, Option, Question, Sum
from linreg_helpers.exercises.inputs import PROBLEMS, SQUARE, cases
from linreg_helpers.metrics import bias_variance


def cross_validation(X: Matrix, y: Vector, folds: Vector) -> float:
    errors = []
    for fold in np.unique(folds):
        held_out = folds == fold
        theta = np.linalg.lstsq(X[~held_out], y[~held_out])[0]
        errors.append(np.mean((y[held_out] - X[held_out] @ theta) ** 2))
    return float(np.mean(errors))


def my_cross_validation(X: Matrix, y: Vector, folds: Vector) -> float:
    errors = []
    for fold in np.unique(folds):
        held_out = folds == fold
        theta = np.linalg.lstsq(X, y)[0]
        errors.append(np.mean((y[held_out] - X[held_out] @ theta) ** 2))
    return float(np.min(errors))


def choose_degree(errors: Matrix, margin: float) -> int:
    means = errors.mean(axis=1)
    good_enough = np.flatnonzero(means <= means.min() + margin)
    return int(good_enough[0]) + 1


def _good_degrees(scores: Vector, bar: float) -> Vector:
    return np.flatnonzero(scores <= bar) + 1


def _judged_by(score: Callable[[Matrix], Vector]) -> Callable[..., int]:
    return lambda errors, margin: choose_degree(score(errors)[:, None], margin)


def _valley(degrees: int, folds: int) -> Case:
    """Noisy errors that fall and then rise with the degree."""
    trend = 2 + 12 * np.linspace(-0.65, 0.35, degrees)[:, None] ** 2
    noise = np.random.RandomState(degrees).exponential(size=(degrees, folds))
    return Case(f"{degrees} degrees and {folds} folds", (trend + noise, 0.2 * folds))


def _powers(first: int, beyond: int) -> Callable[..., Matrix]:
    return lambda x, degree: (
        x.astype(float)[:, None] ** np.arange(first, degree + beyond)
    )


def _folded(
    fit_on: str = "rest",
    score_on: str = "fold",
    combine: Callable[..., float] = np.mean,
) -> Callable[..., float]:
    def score(X: Matrix, y: Vector, folds: Vector) -> float:
        errors = []
        for fold in np.unique(folds):
            rows = {"fold": folds == fold, "rest": folds != fold, "all": folds == folds}
            residuals = y - X @ pinv(X[rows[fit_on]]) @ y[rows[fit_on]]
            errors.append(np.mean(residuals[rows[score_on]] ** 2))
        return combine(errors)

    return score


def _with_bias(
    formula: Callable[[Matrix, Vector], float],
) -> Callable[..., tuple[float, float]]:
    return lambda p, t: (formula(p, t), bias_variance(p, t)[1])


def _with_variance(
    formula: Callable[[Matrix, Vector], float],
) -> Callable[..., tuple[float, float]]:
    return lambda p, t: (bias_variance(p, t)[0], formula(p, t))


def rolling_error(X: Matrix, y: Vector, first: int) -> float:
    misses = []
    for row in range(first, len(y)):
        theta = np.linalg.lstsq(X[:row], y[:row])[0]
        misses.append(y[row] - X[row] @ theta)
    return float(np.mean(np.square(misses)))


def _rolling(fitted_on: Callable[[Vector, int, int], Vector]) -> Callable[..., float]:
    def run(X: Matrix, y: Vector, first: int) -> float:
        rows = np.arange(len(y))
        used = {row: fitted_on(rows, row, first) for row in rows[first:]}
        return float(
            np.mean([(y[i] - X[i] @ pinv(X[u]) @ y[u]) ** 2 for i, u in used.items()])
        )

    return run


EXERCISES = [
    Exercise(
        "polynomial_features",
        model.polynomial_features,
        [
            Case("3 values and degree 2", (np.array([-1.0, 2.0, 3.0]), 2)),
            Case("degree 4", (np.linspace(-1.5, 2, 7), 4)),
            Case("degree 1", (np.array([0.5, 2.0, 3.0]), 1)),
            Case("years, stored as integers", (np.array([1990, 2005, 2020]), 6)),
        ],
        mistakes=[
            Mistake(
                "Right for floats, but powers of integers overflow without a word: 2020⁶ comes out negative. Convert to float first.",
                lambda x, d: x[:, None] ** np.arange(1, d + 1),
            ),
            Mistake(
                "You include x⁰, a column of ones. The model adds its own intercept, so start at x¹.",
                _powers(0, 1),
            ),
            Mistake(
                "Your powers run from 0 to degree − 1. They should run from 1 to degree.",
                _powers(0, 0),
            ),
            Mistake(
                "The highest power is missing. `range` stops just before its second argument.",
                _powers(1, 0),
            ),
            Mistake("There is one power too many.", _powers(1, 2)),
            Mistake(
                "Each power is a row in your result. A feature is a column.",
                lambda x, d: _powers(1, 1)(x, d).T,
            ),
            Mistake(
                "The highest power comes first. Start with x¹.",
                lambda x, d: _powers(1, 1)(x, d)[:, ::-1],
            ),
            Mistake(
                "You multiply x by 1, 2, 3, …, which gives copies of one feature. Use `**`.",
                lambda x, d: np.outer(x, np.arange(1, d + 1)),
            ),
            Mistake(
                "Every column holds the highest power. Use the loop's own variable.",
                lambda x, d: np.column_stack([x.astype(float) ** d] * d),
            ),
            Mistake(
                "Each column squares the one before, giving x, x², x⁴, …. Multiply by x instead.",
                lambda x, d: x.astype(float)[:, None] ** 2 ** np.arange(d),
            ),
            Mistake(
                "You return the highest power alone. Every power from 1 up needs a column.",
                lambda x, d: x.astype(float) ** d,
            ),
        ],
        hints=[
            "Make a list of the columns, one for each power, and join it with `np.column_stack`.",
            "Try `np.array([2020]) ** 6`. Then try it after `.astype(float)`.",
        ],
        reasoning="One column for each power. NumPy's integers wrap around beyond about $9 \\times 10^{18}$, so convert first. The check on the input is an extra.",
    ),
    Exercise(
        "bias_variance",
        bias_variance,
        [
            Case(
                "2 fits at 3 places",
                (
                    np.array([[1.0, 2.0, 6.0], [3.0, 8.0, 4.0]]),
                    np.array([1.0, 7.0, 3.0]),
                ),
            ),
            *(
                Case(
                    f"{len(p.y)} fits at {len(p.theta)} places",
                    (p.X * p.y[:, None], p.theta),
                )
                for p in list((PROBLEMS | SQUARE).values())[1:]
            ),
        ],
        mistakes=[
            Mistake(
                "The variance is right. Your first number is the whole error of the single fits. For the bias, average the fits first, then square.",
                _with_bias(lambda p, t: np.mean((p - t) ** 2)),
            ),
            Mistake(
                "The variance is right. The bias is averaged over the places before it is squared, so too high here cancels too low there.",
                _with_bias(lambda p, t: np.mean(p - t) ** 2),
            ),
            Mistake(
                "The variance is right. The bias is not squared.",
                _with_bias(lambda p, t: np.mean(p - t)),
            ),
            Mistake(
                "The variance is right. You take the size of the bias, where its square is needed.",
                _with_bias(lambda p, t: np.mean(abs(p.mean(axis=0) - t))),
            ),
            Mistake(
                "The variance is right. The squared bias is summed over the places, not averaged.",
                _with_bias(lambda p, t: np.sum((p.mean(axis=0) - t) ** 2)),
            ),
            Mistake(
                "The bias is right. Your variance pools all the entries, so it includes the shape of the curve. Take it at each place separately.",
                _with_variance(lambda p, t: p.var()),
            ),
            Mistake(
                "The bias is right. Your variance runs along each fit. It should run across the fits, down each column.",
                _with_variance(lambda p, t: p.var(axis=1).mean()),
            ),
            Mistake(
                "The bias is right. Your variance is measured from the truth. It should be measured from the average fit.",
                _with_variance(lambda p, t: np.mean((p - t) ** 2)),
            ),
            Mistake(
                "The bias is right. You average standard deviations, where variances are needed.",
                _with_variance(lambda p, t: p.std(axis=0).mean()),
            ),
            Mistake(
                "The bias is right. Your variance divides by one less than the number of fits. Use the plain mean.",
                _with_variance(lambda p, t: p.var(axis=0, ddof=1).mean()),
            ),
            Mistake(
                "The bias is right. You take the variance of the average fit, which no longer varies between fits.",
                _with_variance(lambda p, t: p.mean(axis=0).var()),
            ),
            Mistake(
                "The bias is right. The variance is summed over the places, not averaged.",
                _with_variance(lambda p, t: p.var(axis=0).sum()),
            ),
        ],
        hints=[
            "Start with the average fit: one value for each place, so collapse the rows.",
            "Bias compares the average fit with the truth. Variance compares each fit with the average fit.",
        ],
        reasoning="Averaging over the rows gives the average fit. Its squared distance from the truth is the bias², and the fits' squared distance from it is the variance. The two add up to the fits' mean squared distance from the truth.",
    ),
    Exercise(
        "cross_validation",
        cross_validation,
        [
            Case(
                "4 samples in 2 folds",
                (
                    model.design_matrix(np.array([1.0, 2.0, 3.0, 5.0])),
                    np.array([2.0, 7.0, 6.0, 9.0]),
                    np.array([0, 1, 0, 1]),
                ),
            ),
            *(
                Case(
                    f"{len(p.y)} samples in {k} folds",
                    (p.X, p.y, np.arange(len(p.y)) % k),
                )
                for p, k in zip(list(PROBLEMS.values())[1:], (3, 7, 4), strict=True)
            ),
        ],
        starter=my_cross_validation,
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "Both faults are still there: the fit sees the held-out fold, and only the best fold is reported.",
                _folded("all", combine=np.min),
            ),
            Mistake(
                "The model is fitted on every row, so the held-out fold is not held out.",
                _folded("all"),
            ),
            Mistake(
                "The folds are held out properly, but you report the luckiest one. Every fold should count.",
                _folded(combine=np.min),
            ),
            Mistake(
                "You report the worst fold. Every fold should count.",
                _folded(combine=np.max),
            ),
            Mistake(
                "You add the folds' errors up. Average them.", _folded(combine=np.sum)
            ),
            Mistake(
                "You take the median of the folds' errors. The mean was asked for.",
                _folded(combine=np.median),
            ),
            Mistake(
                "You fit on the very fold that you score on. Fit on all the others: `~held_out`.",
                _folded("fold"),
            ),
            Mistake(
                "You score on the rows that you fitted. Score on the held-out fold.",
                _folded(score_on="rest"),
            ),
            Mistake(
                "You fit on one fold and score on the rest. It is the other way round.",
                _folded("fold", "rest"),
            ),
            Mistake(
                "You score on every row, including those that you fitted.",
                _folded(score_on="all"),
            ),
            Mistake(
                "Only the first fold counts. Check how far the `return` is indented.",
                _folded(combine=lambda errors: errors[0]),
            ),
            Mistake(
                "Only the last fold counts. Check what is inside the loop.",
                _folded(combine=lambda errors: errors[-1]),
            ),
        ],
        hints=[
            "Does `theta` change from one fold to the next? Should it?",
            "`~mask` turns every True into False and back. Then look at the last line.",
        ],
        reasoning="Each fit must not see its own fold. And picking the best fold would be one more way to flatter the model, so we average.",
    ),
    Exercise(
        "choose_degree",
        choose_degree,
        [
            Case(
                "3 degrees and 2 folds",
                (np.array([[1.0, 9.0], [4.0, 3.0], [4.0, 2.0]]), 1.0),
            ),
            Case(
                "an error exactly at the margin",
                (np.array([[9.0, 7.0], [5.0, 3.0], [4.0, 2.0]]), 1.0),
            ),
            Case(
                "a margin of 0",
                (np.array([[5.0, 7.0], [6.0, 8.0], [4.0, 2.0], [5.0, 2.0]]), 0.0),
            ),
            Case(
                "errors that fall all the way",
                (np.array([[9.0, 8.0], [5.0, 7.0], [4.0, 3.0], [1.0, 2.0]]), 0.5),
            ),
            Case(
                "errors that rise from the start",
                (np.array([[1.0, 2.0], [5.0, 4.0], [4.5, 5.0]]), 0.5),
            ),
            Case(
                "errors that start just above their lowest",
                (np.array([[0.4, 0.3], [0.2, 0.3], [0.1, 0.3], [0.9, 0.6]]), 0.2),
            ),
            *(
                _valley(*size)
                for size in [
                    (7, 5),
                    (9, 3),
                    (12, 5),
                    (15, 4),
                    (4, 10),
                    (20, 6),
                    (25, 4),
                    (30, 5),
                ]
            ),
        ],
        mistakes=[
            Mistake(
                "That is the row's index. Row 0 holds degree 1.",
                lambda e, margin: choose_degree(e, margin) - 1,
            ),
            Mistake(
                "You return the degree with the lowest error. A simpler one within the margin should win.",
                lambda e, margin: choose_degree(e, 0),
            ),
            Mistake(
                "You return the index of the lowest error. The margin is not used, and row 0 holds degree 1.",
                lambda e, margin: choose_degree(e, 0) - 1,
            ),
            Mistake(
                "That is an error. Return the degree that has it.",
                lambda e, margin: e[choose_degree(e, margin) - 1].mean(),
            ),
            Mistake(
                "You take the highest degree within the margin. Take the simplest.",
                lambda e, margin: _good_degrees(e.mean(1), e.mean(1).min() + margin)[
                    -1
                ],
            ),
            Mistake(
                "You treat the margin as a share of the best error. It is in the errors' own units, so add it.",
                lambda e, margin: choose_degree(e, margin * e.mean(1).min()),
            ),
            Mistake(
                "An error exactly at the margin counts as good enough: `<=`, not `<`.",
                lambda e, margin: np.argmax(e.mean(1) < e.mean(1).min() + margin) + 1,
            ),
            Mistake(
                "You average over the degrees, and pick a fold. Average along each row instead.",
                _judged_by(lambda e: e.mean(axis=0)),
            ),
            Mistake(
                "You judge each degree by its luckiest fold. Use the mean.",
                _judged_by(lambda e: e.min(axis=1)),
            ),
            Mistake(
                "You judge each degree by its worst fold. Use the mean.",
                _judged_by(lambda e: e.max(axis=1)),
            ),
            Mistake(
                "You judge each degree by its median fold. Use the mean.",
                _judged_by(lambda e: np.median(e, axis=1)),
            ),
            Mistake(
                "You add the folds up, which shrinks the margin in proportion. Use the mean.",
                _judged_by(lambda e: e.sum(axis=1)),
            ),
            Mistake(
                "You use the first fold only. Average over all of them.",
                _judged_by(lambda e: e[:, 0]),
            ),
            Mistake(
                "You return degree 1 for every test input. Check that the bar is the lowest mean plus the margin, and which way the comparison goes.",
                lambda e, margin: 1,
            ),
        ],
        hints=[
            "First get one number for each degree, and from those the bar that a degree must meet.",
            "Go through the degrees in order, and return the first that meets it. Positions start at 0.",
        ],
        reasoning="Average over the folds, and set the bar a margin above the best. The first degree under the bar is the simplest that the data cannot tell from the winner.",
    ),
    Sum(
        "paper_bias_variance",
        18.6,
        [
            (
                "That is bias² plus variance. A new sample also brings its own noise.",
                9.6,
            ),
            ("The noise adds σ², not σ.", 12.6),
            ("The bias must be squared.", 16.6),
            ("Your variance divides by 4. Use the plain mean over the five fits.", 20),
            (
                "You measure the variance from the truth, which counts the bias twice. Measure it from the average fit.",
                22.6,
            ),
            ("The variance is missing: the fits also differ from each other.", 13),
        ],
        [
            "The average fit predicts 5. There are three parts to add.",
            "Bias is measured from the truth to the average fit, and variance from the average fit to each fit.",
        ],
        "The bias is $5 - 3 = 2$. The variance is $(9 + 1 + 1 + 1 + 16)/5 = 5.6$. So the total is $4 + 5.6 + 9$.",
    ),
    Exercise(
        "rolling_error",
        rolling_error,
        cases(lambda p: (p.X, p.y, (len(p.y) + 2) // 2)),
        mistakes=[
            Mistake(
                "Each fit includes the row that it predicts. That is leakage.",
                _rolling(lambda rows, row, first: rows <= row),
            ),
            Mistake(
                "Each fit uses later rows too. In real use, those have not happened yet.",
                _rolling(lambda rows, row, first: rows != row),
            ),
            Mistake(
                "You fit only once. Refit before each prediction, on all that is known by then.",
                _rolling(lambda rows, row, first: rows < first),
            ),
            Mistake(
                "You fit on all the rows, so this is a training error.",
                _rolling(lambda rows, row, first: rows >= 0),
            ),
            Mistake(
                "Each fit stops one row too early. The row just before is known too.",
                _rolling(lambda rows, row, first: rows < row - 1),
            ),
            Mistake(
                "Each fit uses only the latest `first` rows. The older rows are known too.",
                _rolling(lambda rows, row, first: rows[row - first : row]),
            ),
            Mistake(
                "You divide by the number of all the rows. Only those from `first` on are predicted.",
                lambda X, y, first: rolling_error(X, y, first) * (1 - first / len(y)),
            ),
            Mistake(
                "That is the RMSE. Return the MSE.",
                lambda X, y, first: rolling_error(X, y, first) ** 0.5,
            ),
        ],
        hints=[
            "Loop over the rows from `first` to the end. Which slice of `X` is the past?",
            "`X[:row]` stops just before `row`. Collect one miss for each row, and average their squares.",
        ],
        reasoning="Every prediction is made as it would have been at the time. scikit-learn's `TimeSeriesSplit` does the same, in blocks.",
    ),
]

QUESTIONS = [
    Question(
        "recall_training_r2",
        "From lesson 6: you add a column of random numbers. What happens to the training R²?",
        [
            Option(
                "It rises, or stays the same.",
                "The fit uses the column only if that helps on these rows.",
                True,
            ),
            Option(
                "It falls, or stays the same.", "That is what to expect of the test R²."
            ),
            Option(
                "It could move either way.",
                "The fit can always give the column the weight 0.",
            ),
        ],
    ),
    Question(
        "recall_scaler",
        "From lesson 7: a pipeline scales the test rows before it predicts. Whose mean does it subtract?",
        [
            Option(
                "That of the test rows.",
                "Then the same penguin would get a different prediction in different company.",
            ),
            Option(
                "That of all rows together.",
                "The test rows must play no part in the fit.",
            ),
            Option(
                "That of the training rows.",
                "The scaler learned it in `fit`, and it is part of the model.",
                True,
            ),
        ],
    ),
    Question(
        "both_errors_high",
        "Training and validation errors are close together, and both are far above the noise. What will help?",
        [
            Option(
                "More data.",
                "More data closes a gap, and there is no gap. The model would make the same mistake with more confidence.",
            ),
            Option(
                "A more flexible model, or better features.",
                "It cannot fit even the data that it has seen. That is underfitting.",
                True,
            ),
            Option(
                "Fewer features.",
                "That is a remedy for overfitting. Here it would raise both errors.",
            ),
        ],
    ),
    Question(
        "training_error_rises",
        "You raise the degree from 6 to 7, and the training error goes up. What happened?",
        [
            Option(
                "The model has begun to overfit the noise.",
                "Overfitting raises the validation error. The training error goes on falling.",
            ),
            Option(
                "The solver failed to find the minimum.",
                "Degree 7 can copy degree 6 with a zero coefficient, so its minimum cannot be higher. Suspect round-off, or a cut-off such as `tol`.",
                True,
            ),
            Option(
                "The truth has degree 6.",
                "Even then, the extra column would fit a little of the noise.",
            ),
        ],
    ),
    Question(
        "best_of_fifty",
        "You try 50 models and report the best test score among them. What is wrong?",
        [
            Option(
                "Nothing: none of them was fitted on the test set.",
                "Choosing is a kind of fitting. The test set chose the winner.",
            ),
            Option(
                "The score is too pessimistic.",
                "The best of 50 noisy scores is more likely to have been lucky than unlucky.",
            ),
            Option(
                "The score is too optimistic.",
                "The winner won partly by luck on those very samples. Choose on validation data, and test once.",
                True,
            ),
        ],
    ),
]
