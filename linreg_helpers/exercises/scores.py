"""Lesson 06: metrics."""

import numpy as np
from numpy.linalg import pinv

from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.checking import Case, Exercise, Mistake, Option, Question, Sum
from linreg_helpers.exercises.inputs import TIES, Problem, cases


def rmse(y_true: Vector, y_pred: Vector) -> float:
    return float(np.sqrt(np.mean((y_true - y_pred) ** 2)))


def r2(y_true: Vector, y_pred: Vector) -> float:
    ours = np.sum((y_true - y_pred) ** 2)
    baseline = np.sum((y_true - y_true.mean()) ** 2)
    return float(1 - ours / baseline)


def split(order: Vector, test_size: int) -> tuple[Vector, Vector]:
    test_rows = order[:test_size]
    train_rows = order[test_size:]
    return train_rows, test_rows


def my_split(order: Vector, test_size: int) -> tuple[Vector, Vector]:
    test_rows = np.arange(test_size)
    train_rows = order[test_size - 1 :]
    return train_rows, test_rows


def held_out_rmse(
    X_train: Matrix, y_train: Vector, X_test: Matrix, y_test: Vector
) -> float:
    theta = np.linalg.lstsq(X_train, y_train)[0]
    return float(np.sqrt(np.mean((y_test - X_test @ theta) ** 2)))


def _train_and_test(p: Problem) -> tuple[Matrix, Vector, Matrix, Vector]:
    return p.X, p.y, p.X[:-1] * abs(p.X[:-1]), p.y[1:] + 1


def _score(fit_X: Matrix, fit_y: Vector, X: Matrix, y: Vector) -> float:
    return rmse(y, X @ pinv(fit_X) @ fit_y)


_PREDICTIONS = [
    *cases(lambda p: (p.y, p.X @ p.theta + 0.5), note="{rows} samples"),
    Case(
        "predictions that are worse than the mean",
        (np.array([1.0, 2.0, 4.0, 7.0]), np.array([6.0, 3.0, -1.0, 4.0])),
    ),
]


def forecast_skill(y_true: Vector, y_pred: Vector) -> float:
    ours = y_true[1:] - y_pred[1:]
    lazy = y_true[1:] - y_true[:-1]
    return float(1 - (ours @ ours) / (lazy @ lazy))


def _skill(ours: Vector, lazy: Vector) -> float:
    return 1 - np.sum(ours**2) / np.sum(lazy**2)


EXERCISES = [
    Exercise(
        "rmse",
        rmse,
        _PREDICTIONS,
        mistakes=[
            Mistake(
                "That is the MSE, in squared units. The root is missing.",
                lambda t, p: rmse(t, p) ** 2,
            ),
            Mistake(
                "That is the MAE. Taking the root before the mean only undoes each square; the root comes last.",
                lambda t, p: np.mean(abs(t - p)),
            ),
            Mistake(
                "You divide by m after taking the root. The mean belongs inside it.",
                lambda t, p: np.linalg.norm(t - p) / len(t),
            ),
            Mistake(
                "You take the root of the sum, which grows with the number of samples. Use the mean.",
                lambda t, p: np.linalg.norm(t - p),
            ),
            Mistake(
                "The ½ belongs to the cost J. Metrics do without it.",
                lambda t, p: rmse(t, p) / np.sqrt(2),
            ),
            Mistake(
                "That is the residuals' standard deviation, which forgives predictions that are all too high or too low.",
                lambda t, p: np.std(t - p),
            ),
            Mistake(
                "The residuals are averaged before they are squared, so they cancel.",
                lambda t, p: abs(np.mean(t - p)),
            ),
            Mistake(
                "That is the root of the MAE. The residuals must be squared.",
                lambda t, p: np.sqrt(np.mean(abs(t - p))),
            ),
            Mistake(
                "The residuals are not squared, so they cancel, and their mean may have no root.",
                lambda t, p: np.sqrt(np.mean(t - p)),
            ),
            Mistake(
                "You subtract two squares. Subtract first, then square the difference.",
                lambda t, p: np.sqrt(np.mean(t**2 - p**2)),
            ),
            Mistake(
                "That is half the MSE, with no root taken. A root is `** 0.5`: Python would read `** 1/2` as `(** 1) / 2`.",
                lambda t, p: rmse(t, p) ** 2 / 2,
            ),
        ],
        hints=[
            "Read the name backwards: error, square, mean, root.",
            "`np.sqrt` is the last thing to happen.",
        ],
        reasoning="The name read backwards is the recipe. The root brings the result back to the units of $y$.",
    ),
    Exercise(
        "r2",
        r2,
        _PREDICTIONS,
        mistakes=[
            Mistake(
                "The arguments have swapped roles. The baseline is the spread of the true values, not of the predictions.",
                lambda t, p: r2(p, t),
            ),
            Mistake(
                "That is the share of the error that remains. R² is the share removed.",
                lambda t, p: 1 - r2(t, p),
            ),
            Mistake(
                "The fraction is upside down. The model's error goes on top, and the baseline's below.",
                lambda t, p: 1 - 1 / (1 - r2(t, p)),
            ),
            Mistake(
                "That is the squared correlation. It equals R² for a least-squares fit on its own training data, but it overlooks predictions that are shifted or stretched.",
                lambda t, p: np.corrcoef(t, p)[0, 1] ** 2,
            ),
            Mistake(
                "That is the correlation, which overlooks predictions that are shifted or stretched.",
                lambda t, p: np.corrcoef(t, p)[0, 1],
            ),
            Mistake(
                "You measure how far the predictions spread from the mean. That equals R² only for a least-squares fit on its own training data. Use the residuals.",
                lambda t, p: np.mean((p - t.mean()) ** 2) / t.var(),
            ),
            Mistake(
                "You compare the variance of the predictions with that of the targets. R² needs the residuals.",
                lambda t, p: p.var() / t.var(),
            ),
            Mistake(
                "Your baseline predicts 0. It should predict the mean of the true values.",
                lambda t, p: 1 - rmse(t, p) ** 2 / np.mean(t**2),
            ),
            Mistake(
                "Your baseline predicts the mean of the predictions. It should predict the mean of the true values.",
                lambda t, p: 1 - rmse(t, p) ** 2 / np.mean((t - p.mean()) ** 2),
            ),
            Mistake(
                "Your baseline measures the predictions against the mean. It should measure the true values.",
                lambda t, p: 1 - rmse(t, p) ** 2 / np.mean((p - t.mean()) ** 2),
            ),
            Mistake(
                "You use the variance of the residuals, which forgives a constant offset. Use their mean square.",
                lambda t, p: 1 - np.var(t - p) / t.var(),
            ),
            Mistake(
                "The numerator is a sum and the denominator a mean. Treat both alike.",
                lambda t, p: 1 - len(t) * (1 - r2(t, p)),
            ),
            Mistake(
                "The numerator is a mean and the denominator a sum. Treat both alike.",
                lambda t, p: 1 - (1 - r2(t, p)) / len(t),
            ),
            Mistake(
                "The baseline divides by m − 1 and the model's error by m. Treat both alike.",
                lambda t, p: 1 - rmse(t, p) ** 2 / t.var(ddof=1),
            ),
            Mistake(
                "You compare absolute errors. R² compares squared ones.",
                lambda t, p: 1 - np.sum(abs(t - p)) / np.sum(abs(t - t.mean())),
            ),
            Mistake(
                "You compare roots of the squared errors. R² has no root.",
                lambda t, p: 1 - rmse(t, p) / t.std(),
            ),
            Mistake(
                "You divide by the standard deviation. The baseline's MSE is the variance.",
                lambda t, p: 1 - rmse(t, p) ** 2 / t.std(),
            ),
            Mistake(
                "The 1 has slipped into the numerator. Divide first, then subtract from 1.",
                lambda t, p: (1 - np.sum((t - p) ** 2)) / (len(t) * t.var()),
            ),
        ],
        hints=[
            "You need two sums of squares: the model's, and that of always predicting `y_true.mean()`.",
            "Their ratio is the share of error left. R² is the rest.",
        ],
        reasoning="The ratio is the share of the baseline's error that the model leaves. Nothing stops it from passing 1, so R² can be negative.",
    ),
    Exercise(
        "split",
        split,
        [
            Case("5 rows", (np.array([3, 0, 4, 1, 2]), 2)),
            *cases(lambda p: (np.argsort(p.y), len(p.y) // 3), note="{rows} rows")[1:],
            Case("more test rows than training rows", (np.arange(22) * 5 % 22, 15)),
        ],
        starter=my_split,
        mistakes=[
            Mistake(
                "Both faults are still there: the test rows ignore the shuffle, and the training rows start too early.",
                my_split,
            ),
            Mistake(
                "One row is in both sets, so the model is tested on a sample that it has seen.",
                lambda o, k: (o[k - 1 :], o[:k]),
            ),
            Mistake(
                "The test rows ignore the shuffle. They are the top of the table, and some are training rows too.",
                lambda o, k: (o[k:], np.arange(k)),
            ),
            Mistake(
                "Neither set uses the shuffle. If the table is sorted, they will hold different kinds of sample.",
                lambda o, k: (np.arange(k, len(o)), np.arange(k)),
            ),
            Mistake(
                "One row is in neither set. A slice `[:k]` stops just before k, so `[k:]` carries on from it.",
                lambda o, k: (o[k + 1 :], o[:k]),
            ),
            Mistake(
                "The test set is one row short.", lambda o, k: (o[k - 1 :], o[: k - 1])
            ),
            Mistake(
                "The test set has one row too many.",
                lambda o, k: (o[k + 1 :], o[: k + 1]),
            ),
            Mistake(
                "That is a sound split, but the test rows were to be the first entries of `order`, not the last.",
                lambda o, k: (o[:-k], o[-k:]),
            ),
            Mistake(
                "The right rows are in each set, but the training rows have been sorted. Keep them as they come in `order`.",
                lambda o, k: (np.sort(o[k:]), o[:k]),
            ),
            Mistake(
                "The training set holds every row, the test rows included.",
                lambda o, k: (o, o[:k]),
            ),
        ],
        hints=[
            "Write down both results for the small input. Is any row in both?",
            "Both should be slices of `order`, and they should meet without overlapping.",
        ],
        reasoning="`order[:k]` and `order[k:]` share nothing and miss nothing. Both must come from the same shuffle.",
    ),
    Exercise(
        "held_out_rmse",
        held_out_rmse,
        cases(_train_and_test),
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "You score on the training data, which the model has already seen.",
                lambda A, a, B, b: _score(A, a, A, a),
            ),
            Mistake(
                "You fit on the test data. The test set must play no part in choosing θ.",
                lambda A, a, B, b: _score(B, b, B, b),
            ),
            Mistake(
                "You fit on the test data and score on the training data. It is the other way round.",
                lambda A, a, B, b: _score(B, b, A, a),
            ),
            Mistake(
                "You fit on both sets together, so the test samples are no longer unseen.",
                lambda A, a, B, b: _score(np.vstack([A, B]), np.append(a, b), B, b),
            ),
            Mistake(
                "You score on both sets together. Only the test samples count.",
                lambda A, a, B, b: _score(A, a, np.vstack([A, B]), np.append(a, b)),
            ),
            Mistake(
                "The sets are right, but that is the MSE. Take its root.",
                lambda A, a, B, b: _score(A, a, B, b) ** 2,
            ),
            Mistake(
                "The sets are right, but that is the MAE.",
                lambda A, a, B, b: np.mean(abs(b - B @ pinv(A) @ a)),
            ),
            Mistake(
                "The sets are right, but that is the cost J. Return the RMSE.",
                lambda A, a, B, b: _score(A, a, B, b) ** 2 / 2,
            ),
            Mistake(
                "You drop the column of ones, so the fit has no intercept.",
                lambda A, a, B, b: _score(A[:, 1:], a, B[:, 1:], b),
            ),
        ],
        hints=[
            "Two steps: get θ from one pair of arguments, and residuals from the other.",
            "`np.linalg.lstsq(X, y)[0]` fits. Only the `_train` arrays go into it.",
        ],
        reasoning="θ is chosen from the training rows alone. The test rows are used only to measure.",
    ),
    Sum(
        "paper_r2",
        0.75,
        [
            (
                "That is the share of the error that is left. R² is the share that is removed.",
                0.25,
            ),
            (
                "Your baseline comes from the predictions. It should come from the true values.",
                12 / 26,
            ),
            ("Your baseline predicts 0. It should predict the mean of y.", 0.93),
            (
                "R² compares squared errors. You have used their roots, or their sizes.",
                0.5,
            ),
            (
                "You compare a mean with a sum. Use two sums, or two means.",
                0,
            ),
        ],
        [
            "You need two sums of squares: of $y - \\hat y$, and of $y - \\bar y$.",
            "$\\bar y = 6$. The model's squared misses add up to 14.",
        ],
        "The model's squared misses add up to 14, and the mean's to 56. So $R^2 = 1 - 14/56$.",
    ),
    Exercise(
        "forecast_skill",
        forecast_skill,
        cases(lambda p: (p.y, p.X @ p.theta + 0.5), TIES, note="{rows} samples")
        + [
            Case(
                "a model that is worse than the lazy forecast",
                (np.array([5.0, 6, 4, 5]), np.array([1.0, 9, 8, -2])),
            )
        ],
        mistakes=[
            Mistake(
                "Your baseline is the mean, as in R². It should be the day before.",
                lambda y, p: _skill((y - p)[1:], y[1:] - y[1:].mean()),
            ),
            Mistake(
                "The model is scored on the first day too, and the baseline is not. Use the same days for both.",
                lambda y, p: _skill(y - p, np.diff(y)),
            ),
            Mistake(
                "Your baseline repeats yesterday's prediction. It should repeat yesterday's true value.",
                lambda y, p: _skill((y - p)[1:], y[1:] - p[:-1]),
            ),
            Mistake(
                "That is the share of the baseline's error that is left. Return the share that is removed.",
                lambda y, p: 1 - forecast_skill(y, p),
            ),
            Mistake(
                "You leave out the model's last day, and the baseline's first. Both should leave out the first.",
                lambda y, p: _skill((y - p)[:-1], np.diff(y)),
            ),
            Mistake(
                "You compare the roots of the two errors. Like R², this score compares the squared errors themselves.",
                lambda y, p: 1 - np.sqrt(1 - forecast_skill(y, p)),
            ),
            Mistake(
                "The last day has wrapped round to predict the first. Leave the first day out.",
                lambda y, p: _skill(y - p, y - np.roll(y, 1)),
            ),
        ],
        hints=[
            "`y_true[1:]` is every day but the first. Which slice holds the day before each of those?",
            "Then it is the formula for $R^2$, with that slice in place of $\\bar y$.",
        ],
        reasoning="Any baseline gives a score of this form. A series that drifts slowly can have $R^2 = 0.99$ and still lose to repeating yesterday.",
    ),
]

QUESTIONS = [
    Question(
        "recall_j_and_mse",
        "From lesson 1: a line has cost J = 8 g². About how large is a typical miss?",
        [
            Option(
                "4 g",
                "J is half the MSE, so the MSE is 16 g², and its root is 4 g.",
                True,
            ),
            Option("8 g", "J is in squared units."),
            Option("2.8 g", "That is the root of J, which is only half the MSE."),
        ],
    ),
    Question(
        "recall_extra_column",
        "From lesson 3: you add a column to X, and fit again. What can happen to the lowest J?",
        [
            Option(
                "It can rise, if the column is useless.",
                "The fit can give that column the weight 0.",
            ),
            Option(
                "It must fall, by a fixed amount.",
                "A copy of another column changes nothing.",
            ),
            Option(
                "It falls, or it stays the same.",
                "All the old predictions are still possible, and perhaps some better ones.",
                True,
            ),
        ],
    ),
    Question(
        "negative_r2",
        "A model scores R² = −0.4 on the test set. What does that mean?",
        [
            Option(
                "There is a bug: a square cannot be negative.",
                "The name misleads. R² is 1 minus a ratio, and the ratio can pass 1.",
            ),
            Option(
                "Its slope is negative.",
                "A falling line can fit perfectly, with R² = 1. R² knows only the sizes of the misses.",
            ),
            Option(
                "It does worse than predicting the test set's mean.",
                "Its squared error is 1.4 times that of the flat baseline.",
                True,
            ),
        ],
    ),
    Question(
        "rmse_far_above_mae",
        "The MAE is 100 g and the RMSE is 600 g. What do you suspect?",
        [
            Option(
                "A few very large misses.",
                "If all misses were the same size, the two would be equal. Squaring lets a few large ones lift the RMSE far above the MAE.",
                True,
            ),
            Option(
                "Predictions that are all 500 g too high.",
                "Then the MAE would be about 500 g as well.",
            ),
            Option(
                "Nothing: they have different units.",
                "Both are in grams. It is the MSE that has squared units.",
            ),
        ],
    ),
    Question(
        "high_r2",
        "A line has R² = 0.99. What can you conclude?",
        [
            Option(
                "The relation is a straight line.",
                "The CO₂ line scored that, and its residuals showed a plain curve.",
            ),
            Option(
                "Its misses are small beside the spread of y, on those data.",
                "That is all that R² says. Plot the residuals to learn the rest.",
                True,
            ),
            Option(
                "It will predict well beyond the data.",
                "R² is measured where the data are. It knows nothing of anywhere else.",
            ),
        ],
    ),
]
