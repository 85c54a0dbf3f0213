"""Lesson 03: the closed form."""

from collections.abc import Callable

import numpy as np
from numpy.linalg import inv, pinv

from linreg_helpers import closed_form
from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.checking import Case, Exercise, Mistake, Option, Question, Sum
from linreg_helpers.exercises.inputs import cases
from linreg_helpers.model import design_matrix


def hat_matrix(X: Matrix) -> Matrix:
    return X @ np.linalg.solve(X.T @ X, X.T)


def centred_fit(features: Matrix, y: Vector) -> Vector:
    means = features.mean(axis=0)
    centred = features - means
    slopes = np.linalg.solve(centred.T @ centred, centred.T @ (y - y.mean()))
    intercept = y.mean() - np.sum(means * slopes)
    return np.append(intercept, slopes)


def my_centred_fit(features: Matrix, y: Vector) -> Vector:
    means = features.mean()
    centred = features - means
    slopes = np.linalg.solve(centred.T @ centred, centred.T @ (y - y.mean()))
    intercept = y.mean() + np.sum(means * slopes)
    return np.append(intercept, slopes)


def _line_with_slope(slope: Callable[[Vector, Vector], float]) -> Callable[..., Vector]:
    return lambda x, y: np.array([y.mean() - slope(x, y) * x.mean(), slope(x, y)])


def _line_with_intercept(
    intercept: Callable[[float, float, float], float],
) -> Callable[..., Vector]:
    def fit(x: Vector, y: Vector) -> Vector:
        slope = closed_form.fit_line(x, y)[1]
        return np.array([intercept(x.mean(), y.mean(), slope), slope])

    return fit


def _covariance(x: Vector, y: Vector) -> float:
    return np.mean((x - x.mean()) * (y - y.mean()))


def _centred_fit_with(
    axis: int | None, of_mean: int = 1, of_slopes: int = -1
) -> Callable[..., Vector]:
    def fit(features: Matrix, y: Vector) -> Vector:
        means = features.mean(axis=axis)
        slopes = pinv(features - means) @ (y - y.mean())
        return np.append(
            of_mean * y.mean() + of_slopes * np.sum(means * slopes), slopes
        )

    return fit


def pinned_fit(features: Matrix, y: Vector, point: Vector, height: float) -> Vector:
    slopes = np.linalg.lstsq(features - point, y - height)[0]
    return np.append(height - point @ slopes, slopes)


def _through(slopes: Vector, point: Vector, height: float) -> Vector:
    return np.append(height - point @ slopes, slopes)


EXERCISES = [
    Exercise(
        "fit_line",
        closed_form.fit_line,
        cases(lambda p: (p.features[:, 0], p.y), note="{rows} samples"),
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "The slope comes first in your result. Return the intercept first, as in θ.",
                lambda x, y: closed_form.fit_line(x, y)[::-1],
            ),
            Mistake(
                "The slope uses x and y without subtracting their means. That is the slope of a line forced through the origin.",
                _line_with_slope(lambda x, y: x @ y / (x @ x)),
            ),
            Mistake(
                "The slope's numerator is centred, but its denominator uses x without subtracting the mean.",
                _line_with_slope(lambda x, y: _covariance(x, y) / np.mean(x**2)),
            ),
            Mistake(
                "The slope's denominator is centred, but its numerator does not subtract the means.",
                _line_with_slope(lambda x, y: np.mean(x * y) / x.var()),
            ),
            Mistake(
                "The slope's denominator measures the spread of y. It should be that of x.",
                _line_with_slope(lambda x, y: _covariance(x, y) / y.var()),
            ),
            Mistake(
                "The slope's fraction is upside down.",
                _line_with_slope(lambda x, y: x.var() / _covariance(x, y)),
            ),
            Mistake(
                "Your slope is the correlation, which has no units. A slope is in units of y per unit of x.",
                _line_with_slope(lambda x, y: np.corrcoef(x, y)[0, 1]),
            ),
            Mistake(
                "You divide by the standard deviation of x. The formula has its square.",
                _line_with_slope(lambda x, y: _covariance(x, y) / x.std()),
            ),
            Mistake(
                "`np.cov` divides by m − 1 and `np.var` by m, so their ratio is slightly too large. Treat both alike.",
                _line_with_slope(lambda x, y: np.cov(x, y)[0, 1] / x.var()),
            ),
            Mistake(
                "The slope's numerator is a sum and its denominator a mean. Treat both alike.",
                _line_with_slope(lambda x, y: len(x) * _covariance(x, y) / x.var()),
            ),
            Mistake(
                "The slope's numerator is a mean and its denominator a sum. Treat both alike.",
                _line_with_slope(lambda x, y: _covariance(x, y) / x.var() / len(x)),
            ),
            Mistake(
                "The slope is right. In the intercept, the slope's share is added where it should be subtracted.",
                _line_with_intercept(lambda x, y, slope: y + slope * x),
            ),
            Mistake(
                "The slope is right. Your intercept is the line's height at the mean of x, not at x = 0.",
                _line_with_intercept(lambda x, y, slope: y),
            ),
            Mistake(
                "The slope is right. In the intercept, the two means have changed places.",
                _line_with_intercept(lambda x, y, slope: x - slope * y),
            ),
            Mistake(
                "The slope is right. The intercept's subtraction is the wrong way round.",
                _line_with_intercept(lambda x, y, slope: slope * x - y),
            ),
            Mistake(
                "The slope is right, but the intercept is always 0. It needs the means of x and y as they were before centring.",
                _line_with_intercept(lambda x, y, slope: 0),
            ),
            Mistake(
                "The slope is right. In the intercept, the mean of x must be multiplied by it.",
                _line_with_intercept(lambda x, y, slope: y - x),
            ),
        ],
        hints=[
            "Make centred copies first: `x - x.mean()`, and the same for `y`.",
            "The slope is a ratio of two dot products of those copies. The intercept needs the slope, so it comes second.",
        ],
        reasoning="Both sums in the slope are dot products of centred vectors. The intercept then puts the line through the point of means.",
    ),
    Exercise(
        "normal_equation",
        closed_form.normal_equation,
        cases(lambda p: (p.X, p.y)),
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "That is Xᵀy, the right-hand side. The system still has to be solved.",
                lambda X, y: X.T @ y,
            ),
            Mistake(
                "You multiply by XᵀX. To get θ alone, you must undo it: solve the system.",
                lambda X, y: X.T @ X @ X.T @ y,
            ),
            Mistake(
                "You invert XᵀX entry by entry. `1 / A` and `A ** -1` are not the matrix inverse.",
                lambda X, y: 1 / (X.T @ X) @ X.T @ y,
            ),
            Mistake(
                "You divide by XᵀX entry by entry. There is no `/` for matrices: solve the system.",
                lambda X, y: X.T @ y / (X.T @ X),
            ),
            Mistake(
                "You use only the diagonal of XᵀX, which fits each column as if it were alone.",
                lambda X, y: X.T @ y / (X**2).sum(axis=0),
            ),
            Mistake(
                "You add a column of ones, but X has one already.",
                lambda X, y: pinv(design_matrix(X)) @ y,
            ),
            Mistake(
                "You drop the column of ones, so the fit has no intercept.",
                lambda X, y: pinv(X[:, 1:]) @ y,
            ),
            Mistake(
                "Those are the fitted values, Xθ. Return θ itself.",
                lambda X, y: hat_matrix(X) @ y,
            ),
            Mistake(
                "The last product is entry by entry. Use `@` to multiply by Xᵀy.",
                lambda X, y: inv(X.T @ X) * (X.T @ y),
            ),
            Mistake(
                "That matrix turns y into θ. It still has to be applied to y.",
                lambda X, y: pinv(X),
            ),
            Mistake(
                "You fit only as many samples as there are parameters. Least squares uses every row.",
                lambda X, y: pinv(X[: X.shape[1]]) @ y[: X.shape[1]],
            ),
            Mistake(
                "You centre y and never add its mean back, so the intercept is off.",
                lambda X, y: pinv(X) @ (y - y.mean()),
            ),
            Mistake(
                "Something is added to the diagonal of XᵀX. That shrinks θ (lesson 09), and is no longer least squares.",
                lambda X, y: inv(X.T @ X + np.eye(X.shape[1])) @ X.T @ y,
            ),
        ],
        hints=[
            "The equation has the form Aθ = b. What are A and b?",
            "`np.linalg.solve(A, b)` returns the θ with Aθ = b.",
        ],
        reasoning="$X^\\top X$ is square, so this is an ordinary linear system. `solve` does less work than forming the inverse.",
    ),
    Exercise(
        "hat_matrix",
        hat_matrix,
        cases(lambda p: (p.X,)),
        mistakes=[
            Mistake(
                "That matrix turns y into θ. One more factor turns θ into the fitted values.",
                pinv,
            ),
            Mistake(
                "The last factor, Xᵀ, is missing, so this matrix cannot multiply y.",
                lambda X: pinv(X).T,
            ),
            Mistake(
                "The factors are in an order that cancels to the identity. Matrix products do not commute.",
                lambda X: np.eye(X.shape[1]),
            ),
            Mistake(
                "The middle factor, the inverse of XᵀX, is missing.", lambda X: X @ X.T
            ),
            Mistake(
                "XᵀX stands in the middle, but it is not inverted.",
                lambda X: X @ X.T @ X @ X.T,
            ),
            Mistake(
                "You invert XᵀX entry by entry. `1 / A` and `A ** -1` are not the matrix inverse.",
                lambda X: X @ (1 / (X.T @ X)) @ X.T,
            ),
            Mistake(
                "That is I − P, which gives the residuals instead of the fitted values.",
                lambda X: np.eye(len(X)) - hat_matrix(X),
            ),
            Mistake(
                "That is only the diagonal. Return the whole matrix.",
                lambda X: np.diag(hat_matrix(X)),
            ),
            Mistake(
                "That is only the middle factor. X and Xᵀ go on either side of it.",
                lambda X: inv(X.T @ X),
            ),
            Mistake(
                "You drop the column of ones, and project as if there were no intercept.",
                lambda X: hat_matrix(X[:, 1:]),
            ),
        ],
        hints=[
            "The fitted values are Xθ. Replace θ by its formula.",
            "P is everything that now stands to the left of y. It is m × m.",
        ],
        reasoning="$\\hat y = X\\hat\\theta = X(X^\\top X)^{-1}X^\\top y$, and $P$ is all that stands before $y$. `solve` accepts a matrix on the right, so no inverse is formed.",
    ),
    Exercise(
        "centred_fit",
        centred_fit,
        cases(lambda p: (p.features, p.y)),
        tolerance=1e-4,
        starter=my_centred_fit,
        mistakes=[
            Mistake(
                "Both faults are still there: one in the means, and one in the intercept.",
                _centred_fit_with(None, of_slopes=1),
            ),
            Mistake(
                "Right for one feature. With several, one overall mean is subtracted from all of them, and no column ends up centred.",
                _centred_fit_with(None),
            ),
            Mistake(
                "The slopes are right now. The intercept has a wrong sign: the fit must pass through the point of means.",
                _centred_fit_with(0, of_slopes=1),
            ),
            Mistake(
                "The slopes are right. Your intercept is the prediction at the mean features, not at zero.",
                _centred_fit_with(0, of_slopes=0),
            ),
            Mistake(
                "The slopes are right. The intercept lacks the mean of y.",
                _centred_fit_with(0, of_mean=0),
            ),
            Mistake(
                "The slopes are right. The intercept's subtraction is the wrong way round.",
                _centred_fit_with(0, of_mean=-1, of_slopes=1),
            ),
        ],
        hints=[
            "Start with the intercept. Compare it with the formula for one feature.",
            "Print `means` for a table with two columns. How many numbers should it hold?",
        ],
        reasoning="Each column needs its own mean, so `axis=0`. The fit passes through the point of means, so $\\theta_0 = \\bar y - \\sum_j \\theta_j \\bar x_j$.",
    ),
    Sum(
        "paper_line",
        [-1, 2],
        [
            ("The numbers are right, but the intercept comes first.", [2, -1]),
            (
                "Your slope uses x and y as they are. Measure both from their means first.",
                [5 - 183 / 35, 61 / 35],
            ),
            (
                "The slope is right. But 5 is the line's height at the mean of x, and the intercept is its height at 0.",
                [5, 2],
            ),
            (
                "The slope is right. To get from the mean of x back to 0, subtract.",
                [11, 2],
            ),
            (
                "You divide by how much y varies. The slope divides by how much x varies.",
                [5 - 48 / 38, 16 / 38],
            ),
        ],
        [
            "Find $\\bar x$ and $\\bar y$, and subtract them.",
            "The centred $x$ are −2, 0 and 2. The line passes through the point of means.",
        ],
        "The means are 3 and 5. The slope is $(6 + 0 + 10)/(4 + 0 + 4) = 2$, and the intercept is $5 - 2 \\times 3 = -1$.",
    ),
    Exercise(
        "pinned_fit",
        pinned_fit,
        cases(lambda p: (p.features, p.y, p.theta[1:] + 1, p.number))
        + [
            Case(
                "a pin that shares a feature's value with some samples",
                (
                    np.array([[0.0, 1], [2, 0], [4, 3], [1, 5], [0, 4]]),
                    np.array([4.0, 3, 12, 9, 5]),
                    np.zeros(2),
                    1.5,
                ),
            )
        ],
        mistakes=[
            Mistake(
                "That is the ordinary fit, which need not pass through the point.",
                lambda f, y, p, h: pinv(design_matrix(f)) @ y,
            ),
            Mistake(
                "You keep the ordinary slopes, and only shift the line. Once it is pinned, other slopes fit better.",
                lambda f, y, p, h: _through((pinv(design_matrix(f)) @ y)[1:], p, h),
            ),
            Mistake(
                "You add the point as one more sample. That pulls the line toward it, but not through it.",
                lambda f, y, p, h: (
                    pinv(design_matrix(np.vstack([f, p]))) @ np.append(y, h)
                ),
            ),
            Mistake(
                "The slopes are right. But `height` is the prediction at `point`, and the intercept is the prediction at 0.",
                lambda f, y, p, h: np.append(h, pinned_fit(f, y, p, h)[1:]),
            ),
            Mistake(
                "You measure the features from the point, but not the target from its height.",
                lambda f, y, p, h: _through(pinv(f - p) @ y, p, h),
            ),
        ],
        hints=[
            "You know how to force a line through the origin. Can you make the point the origin?",
            "Subtract `point` and `height`, and fit with no column of ones. Then find the intercept that puts the line back.",
        ],
        reasoning="Measured from the point, the line passes through the origin, so it has slopes and no intercept. It is the centred fit, with the point in place of the means.",
    ),
]

QUESTIONS = [
    Question(
        "recall_why_squares",
        "From lesson 2: which assumption makes least squares the most likely fit?",
        [
            Option(
                "The features are Gaussian.", "We assumed nothing about the features."
            ),
            Option(
                "All targets are equally likely.",
                "They are not: targets near the line are more likely.",
            ),
            Option(
                "The noise is i.i.d. Gaussian.",
                "The square in the cost is the square in the bell's exponent.",
                True,
            ),
        ],
    ),
    Question(
        "recall_convex",
        "From lesson 1: you find a point where J is lower than at all its neighbours. Could J be lower still, far away?",
        [
            Option(
                "No, since J is convex.",
                "A bowl has no side valleys. This lesson relies on that.",
                True,
            ),
            Option(
                "Yes, in another valley.",
                "Every straight slice through J curves upward, so there is no other valley.",
            ),
            Option(
                "Only with many features.",
                "The argument for the bowl holds for any number of them.",
            ),
        ],
    ),
    Question(
        "residuals_sum_to_zero",
        "A least-squares fit with an intercept has residuals that sum to zero. Why?",
        [
            Option(
                "Because the noise has mean zero.",
                "The noise in a data set almost never sums to exactly zero. The residuals do, whatever the data.",
            ),
            Option(
                "Because half the points lie above the line.",
                "They need not. One large residual can balance many small ones.",
            ),
            Option(
                "Because they are perpendicular to the column of ones.",
                "Their dot product with every column is zero, and a dot product with ones is a sum.",
                True,
            ),
        ],
    ),
    Question(
        "duplicate_column",
        "Your table has length in millimetres, and again in inches. What goes wrong?",
        [
            Option(
                "The best fitted values are no longer unique.",
                "The columns span the same space as before, so the projection of y is the same.",
            ),
            Option(
                "The best coefficients are no longer unique.",
                "Weight can move from one column to the other without changing any prediction.",
                True,
            ),
            Option(
                "Nothing: the two columns hold different numbers.",
                "One is a multiple of the other, so they point the same way. XᵀX is singular.",
            ),
        ],
    ),
    Question(
        "doubling_the_problem",
        "You have a million samples and 100 features. Which slows the normal equation more?",
        [
            Option(
                "Doubling the features.",
                "The work is about mn² + n³, and mn² dominates here. Doubling n makes it 4 times as large.",
                True,
            ),
            Option(
                "Doubling the number of samples.",
                "That doubles mn². The system to solve stays the same size.",
            ),
            Option(
                "They are the same: X doubles either way.",
                "X does, but XᵀX needs a dot product for every pair of columns, and the pairs quadruple.",
            ),
        ],
    ),
]
