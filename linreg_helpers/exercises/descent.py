"""Lesson 04: gradient descent."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.linalg import eigvalsh

from linreg_helpers import model
from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.checking import Exercise, Mistake, Option, Question, Sum
from linreg_helpers.exercises.inputs import PRICES, TIES, cases
from linreg_helpers.model import gradient, hessian


def descent_step(theta: Vector, X: Matrix, y: Vector, learning_rate: float) -> Vector:
    errors = X @ theta - y
    return theta - learning_rate * X.T @ errors / len(y)


def my_descent_step(
    theta: Vector, X: Matrix, y: Vector, learning_rate: float
) -> Vector:
    for j in range(len(theta)):
        errors = X @ theta - y
        theta[j] -= learning_rate * np.mean(errors * X[:, j])
    return theta


def learning_rate_limit(X: Matrix) -> float:
    H = X.T @ X / len(X)
    return float(2 / np.linalg.eigvalsh(H).max())


def _scaled_by(
    centre: Callable[[Matrix, Matrix], Any], spread: Callable[[Matrix, Matrix], Any]
) -> Callable[..., tuple[Matrix, ...]]:
    """Both statistics are functions of the training table and the table being scaled."""
    return lambda train, test: tuple(
        (table - centre(train, table)) / spread(train, table) for table in (train, test)
    )


def _mean(train: Matrix, _table: Matrix) -> Vector:
    return train.mean(axis=0)


def _std(train: Matrix, _table: Matrix) -> Vector:
    return train.std(axis=0)


def _pooled(train: Matrix, test: Matrix) -> tuple[Matrix, Matrix]:
    both = np.vstack([train, test])
    return model.standardize(both, train)[1], model.standardize(both, test)[1]


def momentum(
    theta: Vector, X: Matrix, y: Vector, learning_rate: float, keep: float, steps: int
) -> Vector:
    step = np.zeros(len(theta))
    for _ in range(steps):
        step = keep * step - learning_rate * gradient(theta, X, y)
        theta = theta + step
    return theta


def _rolled(
    rule: Callable[[Vector, Vector, Vector, float], Vector],
) -> Callable[..., Vector]:
    """Descent whose step is rule(last step, last plain step, plain step, keep)."""

    def run(
        theta: Vector, X: Matrix, y: Vector, rate: float, keep: float, steps: int
    ) -> Vector:
        step = last = 0 * theta
        for _ in range(steps):
            plain = -rate * gradient(theta, X, y)
            step, last = rule(step, last, plain, keep), plain
            theta = theta + step
        return theta

    return run


EXERCISES = [
    Exercise(
        "gradient",
        gradient,
        cases(lambda p: (p.theta, p.X, p.y)),
        mistakes=[
            Mistake(
                "The sign is flipped: your vector points downhill. The gradient points uphill, and uses prediction minus target.",
                lambda t, X, y: -gradient(t, X, y),
            ),
            Mistake(
                "Your result is 2 times too large: it is the gradient of the MSE. The ½ in J cancels the 2 from the square.",
                lambda t, X, y: 2 * gradient(t, X, y),
            ),
            Mistake(
                "Your result is half the right size. The ½ in J has been used up, cancelling the 2 from the square.",
                lambda t, X, y: gradient(t, X, y) / 2,
            ),
            Mistake(
                "Your result is m times too large. J is a mean over the samples, and so is its gradient.",
                lambda t, X, y: len(y) * gradient(t, X, y),
            ),
            Mistake(
                "That is the mean error, which is only the intercept's entry. For θⱼ, each error is weighted by feature j.",
                lambda t, X, y: np.mean(X @ t - y),
            ),
            Mistake(
                "Every entry is the mean error. The chain rule weights each error by the feature that θⱼ multiplies.",
                lambda t, X, y: np.full(len(t), np.mean(X @ t - y)),
            ),
            Mistake(
                "Those are the errors, one for each sample. The chain rule still has to weight them by each feature.",
                lambda t, X, y: (X @ t - y) / len(y),
            ),
            Mistake(
                "The errors are still squared. Differentiating brings the power down to 1.",
                lambda t, X, y: X.T @ (X @ t - y) ** 2 / len(y),
            ),
            Mistake(
                "The errors have lost their signs, and the signs say which way to move.",
                lambda t, X, y: X.T @ abs(X @ t - y) / len(y),
            ),
            Mistake(
                "You add prediction and target. The error is their difference.",
                lambda t, X, y: gradient(t, X, -y),
            ),
            Mistake(
                "You average errors and features separately. Multiply them sample by sample, then average.",
                lambda t, X, y: X.mean(axis=0) * np.mean(X @ t - y),
            ),
            Mistake(
                "The intercept's entry is 0. θ₀ needs a derivative like any other parameter.",
                lambda t, X, y: np.append(0, gradient(t, X, y)[1:]),
            ),
            Mistake(
                "Only one of the two terms is divided by m. Check the brackets.",
                lambda t, X, y: X.T @ (X @ t - y / len(y)),
            ),
            Mistake(
                "Right for one feature, but your result always has two entries. The gradient has one for each column of X.",
                lambda t, X, y: gradient(t, X, y)[:2],
            ),
            Mistake(
                "You return θ after a step. Return only the gradient.",
                lambda t, X, y: t - gradient(t, X, y),
            ),
        ],
        hints=[
            "Start with the errors, `X @ theta - y`: one for each sample.",
            "Entry j is column j of `X` dotted with the errors, over m. `X.T @` does every column at once.",
        ],
        reasoning="Row $j$ of $X^\\top$ is feature $j$. Its dot product with the errors, over $m$, is $\\partial J/\\partial\\theta_j$.",
    ),
    Exercise(
        "descent_step",
        descent_step,
        cases(lambda p: (p.theta, p.X, p.y, p.number / 30), PRICES),
        starter=my_descent_step,
        mistakes=[
            Mistake(
                "The update is not simultaneous. Later parameters see errors computed after earlier ones have moved.",
                lambda t, X, y, a: my_descent_step(t.copy(), X, y, a),
            ),
            Mistake(
                "You step uphill. Descent subtracts the gradient.",
                lambda t, X, y, a: descent_step(t, X, y, -a),
            ),
            Mistake(
                "The step is m times too long. The gradient is a mean over the samples, not a sum.",
                lambda t, X, y, a: descent_step(t, X, y, a * len(y)),
            ),
            Mistake(
                "The step is m times too short. The gradient is divided by m twice.",
                lambda t, X, y, a: descent_step(t, X, y, a / len(y)),
            ),
            Mistake(
                "The step is twice too long. The gradient of J has no factor 2.",
                lambda t, X, y, a: descent_step(t, X, y, 2 * a),
            ),
            Mistake(
                "The step is half as long as it should be. The gradient of J has no factor ½.",
                lambda t, X, y, a: descent_step(t, X, y, a / 2),
            ),
            Mistake(
                "The learning rate is not used.",
                lambda t, X, y, a: descent_step(t, X, y, 1),
            ),
            Mistake(
                "You return the change alone. Add it to the old θ.",
                lambda t, X, y, a: -a * gradient(t, X, y),
            ),
            Mistake(
                "θ comes back unchanged. Return the updated copy.", lambda t, X, y, a: t
            ),
            Mistake(
                "Only θ₀ moves. Check how far the `return` is indented.",
                lambda t, X, y, a: np.append(descent_step(t, X, y, a)[0], t[1:]),
            ),
            Mistake(
                "Only the last parameter moves. Check what is inside the loop.",
                lambda t, X, y, a: np.append(t[:-1], descent_step(t, X, y, a)[-1]),
            ),
            Mistake(
                "The intercept never moves. The loop must start at 0.",
                lambda t, X, y, a: np.append(t[0], descent_step(t, X, y, a)[1:]),
            ),
            Mistake(
                "Every parameter moves by the mean error. For θⱼ, the errors are weighted by feature j.",
                lambda t, X, y, a: t - a * np.mean(X @ t - y),
            ),
        ],
        hints=[
            "When the loop reaches `j = 1`, which θ are the errors computed from?",
            "After the call, is the array that the caller passed in still the same?",
        ],
        reasoning="The errors are computed once, from the old θ, so all parameters move together. The subtraction builds a new array, so the caller's θ survives, and a stored path does not become many copies of its last point.",
    ),
    Exercise(
        "learning_rate_limit",
        learning_rate_limit,
        cases(lambda p: (p.X,)),
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "You use the smallest eigenvalue. `eigvalsh` lists them in rising order, and it is the steepest direction that blows up first.",
                lambda X: 2 / eigvalsh(hessian(X))[0],
            ),
            Mistake(
                "That is 1/μ, where overshooting begins. Overshoots still shrink until α is twice that.",
                lambda X: learning_rate_limit(X) / 2,
            ),
            Mistake(
                "You use XᵀX without dividing by m. J is a mean, so H is XᵀX/m.",
                lambda X: learning_rate_limit(X) / len(X),
            ),
            Mistake(
                "You use the largest entry of H. The steepest direction need not lie along an axis: use the largest eigenvalue.",
                lambda X: 2 / hessian(X).max(),
            ),
            Mistake(
                "You use the sum of the eigenvalues. That rate is safe, but it is below the limit.",
                lambda X: 2 / np.trace(hessian(X)),
            ),
            Mistake(
                "That is the fastest rate, which balances the largest and smallest eigenvalues. The limit depends on the largest alone.",
                lambda X: 2 / eigvalsh(hessian(X))[[0, -1]].sum(),
            ),
            Mistake(
                "That is the largest eigenvalue itself. A steeper bowl needs a smaller step.",
                lambda X: eigvalsh(hessian(X))[-1],
            ),
            Mistake(
                "You use a singular value of X. The eigenvalues of H are their squares, over m.",
                lambda X: 2 / np.linalg.norm(X, 2),
            ),
            Mistake(
                "You leave out the column of ones. The intercept is a direction of the bowl too.",
                lambda X: learning_rate_limit(X[:, 1:]),
            ),
            Mistake(
                "You return a limit for every direction. One α must satisfy them all.",
                lambda X: 2 / eigvalsh(hessian(X)),
            ),
            Mistake(
                "You use the covariance matrix, which centres the columns. H does not.",
                lambda X: 2 / eigvalsh(np.cov(X.T))[-1],
            ),
        ],
        hints=[
            "Build H first. Do not forget the m.",
            "`np.linalg.eigvalsh(H)` gives all the eigenvalues. Which one sets the tightest limit?",
        ],
        reasoning="Every direction needs $\\alpha < 2/\\mu$. The largest eigenvalue gives the smallest of these bounds, so it decides.",
    ),
    Exercise(
        "standardize",
        model.standardize,
        cases(
            lambda p: (
                np.column_stack([p.features, p.y]),
                2 * np.column_stack([p.features, p.y])[:-1] + 1,
            ),
            TIES,
            note="{rows} rows and {columns} columns",
        ),
        mistakes=[
            Mistake(
                "The test table is scaled by its own mean and spread. The same penguin would then get different numbers in each table. Use the training values for both.",
                _scaled_by(lambda _, t: t.mean(axis=0), lambda _, t: t.std(axis=0)),
            ),
            Mistake(
                "The test table is centred by its own mean. Use the training mean for both.",
                _scaled_by(lambda _, t: t.mean(axis=0), _std),
            ),
            Mistake(
                "The test table is divided by its own spread. Use the training spread for both.",
                _scaled_by(_mean, lambda _, t: t.std(axis=0)),
            ),
            Mistake(
                "The mean and spread come from both tables together, so the test data leak into training.",
                _pooled,
            ),
            Mistake(
                "Both tables are scaled by the test table's mean and spread. Use those of the training table.",
                lambda a, b: model.standardize(b, a)[::-1],
            ),
            Mistake(
                "One mean and one spread are taken over the whole table. Each column needs its own: use `axis=0`.",
                _scaled_by(lambda a, _: a.mean(), lambda a, _: a.std()),
            ),
            Mistake(
                "The means are per column, but one spread is taken over the whole table.",
                _scaled_by(_mean, lambda a, _: a.std()),
            ),
            Mistake(
                "The spreads are per column, but one mean is taken over the whole table.",
                _scaled_by(lambda a, _: a.mean(), _std),
            ),
            Mistake(
                "You standardise each row. A feature is a column.",
                _scaled_by(
                    lambda _, t: t.mean(axis=1, keepdims=True),
                    lambda _, t: t.std(axis=1, keepdims=True),
                ),
            ),
            Mistake(
                "You divide by the variance. The standard deviation is its square root.",
                _scaled_by(_mean, lambda a, _: a.var(axis=0)),
            ),
            Mistake(
                "Your spread divides by m − 1. Use `np.std` as it comes, which divides by m.",
                _scaled_by(_mean, lambda a, _: a.std(axis=0, ddof=1)),
            ),
            Mistake(
                "You centre the columns but do not divide by their spread.",
                _scaled_by(_mean, lambda *_: 1),
            ),
            Mistake(
                "You divide by the spread but do not subtract the mean.",
                _scaled_by(lambda *_: 0, _std),
            ),
            Mistake(
                "That is min–max scaling, to the range 0 to 1. Standardising uses the mean and standard deviation.",
                _scaled_by(lambda a, _: a.min(axis=0), lambda a, _: np.ptp(a, axis=0)),
            ),
            Mistake(
                "You divide by the range. Standardising divides by the standard deviation.",
                _scaled_by(_mean, lambda a, _: np.ptp(a, axis=0)),
            ),
            Mistake(
                "You centre on the median. Standardising uses the mean.",
                _scaled_by(lambda a, _: np.median(a, axis=0), _std),
            ),
            Mistake(
                "Only the mean is divided by the spread. The subtraction needs brackets.",
                _scaled_by(lambda a, _: a.mean(axis=0) / a.std(axis=0), lambda *_: 1),
            ),
            Mistake(
                "The test table comes back unscaled. Perhaps the mean and spread were taken after the training table had been rescaled.",
                lambda a, b: (model.standardize(a, b)[0], b),
            ),
        ],
        hints=[
            "Compute two vectors from `X_train` alone, each with one entry for each column.",
            "Apply the same two vectors to both tables, and return the pair.",
        ],
        reasoning="The mean and spread are part of the model: they are learned from the training data, then applied unchanged to anything else. The guard for a constant column is an extra that the exercise did not ask for.",
    ),
    Sum(
        "paper_step",
        [0.2, 1.4],
        [
            ("You stepped uphill. Subtract the gradient.", [-0.2, 0.6]),
            ("The gradient is a mean, so divide by m = 2.", [0.4, 1.8]),
            (
                "You moved θ₀ before working out the slope for θ₁. Both use the old θ.",
                [0.2, 1.36],
            ),
            ("That is the gradient. Now take the step.", [-2, -4]),
            ("For θ₁, each error must be multiplied by its sample's x.", [0.2, 1.2]),
            ("That is the step. Add it to the old θ.", [0.2, 0.4]),
        ],
        [
            "Write down the two errors, prediction minus target.",
            "The gradient is the mean error, and the mean of error times $x$.",
        ],
        "Both errors are −2, so $\\nabla J = (-2, -4)$. Subtracting a tenth of that gives $(0.2, 1.4)$.",
    ),
    Exercise(
        "momentum",
        momentum,
        cases(lambda p: (p.theta, p.X, p.y, 0.04, p.number / 6, 2 + p.X.shape[1])),
        mistakes=[
            Mistake(
                "That is plain descent: nothing of the last step is kept.",
                _rolled(lambda step, last, plain, keep: plain),
            ),
            Mistake(
                "You keep a share of the last plain step only. Keep a share of the whole last step, so that speed can build up.",
                _rolled(lambda step, last, plain, keep: keep * last + plain),
            ),
            Mistake(
                "You shrink the new part by 1 − keep. Some libraries do, but here it is added whole.",
                _rolled(
                    lambda step, last, plain, keep: keep * step + (1 - keep) * plain
                ),
            ),
            Mistake(
                "You shrink the new part by `keep` too. Only the old step fades.",
                _rolled(lambda step, last, plain, keep: keep * (step + plain)),
            ),
            Mistake(
                "The kept part points backward. It should carry on the way that it was going.",
                _rolled(lambda step, last, plain, keep: plain - keep * step),
            ),
            Mistake(
                "Your steps go uphill.",
                _rolled(lambda step, last, plain, keep: keep * step - plain),
            ),
        ],
        hints=[
            "You need a second variable beside `theta`: the last step. What is it at the start?",
            "In the loop, work out the new step from the old one and the gradient. Then add it to `theta`.",
        ],
        reasoning="Across the valley the plain steps alternate in sign, and cancel. Along it they agree, and build up to $1/(1 - \\text{keep})$ times their size.",
    ),
]

QUESTIONS = [
    Question(
        "recall_perpendicular",
        "From lesson 3: at the best θ, what is Xᵀr, the dot product of the residuals with each column?",
        [
            Option(
                "As large as possible.",
                "Then the columns could still explain some of the residual.",
            ),
            Option(
                "Zero.",
                "The residual is perpendicular to every column, and the gradient vanishes.",
                True,
            ),
            Option("The MSE.", "That is rᵀr/m, which is seldom zero."),
        ],
    ),
    Question(
        "recall_contour",
        "From lesson 1: you move θ along a contour of the map. What stays the same?",
        [
            Option("The cost.", "A contour joins lines of equal cost.", True),
            Option("The slope.", "That would be a horizontal move on the map."),
            Option("The predictions.", "Each point of the map is a different line."),
        ],
    ),
    Question(
        "rising_cost",
        "Your gradient is right, but the cost rises at every step. What do you do?",
        [
            Option(
                "Run it for longer, until it turns.",
                "Above the limit, each step multiplies the error by a factor larger than 1 in size. It never comes back.",
            ),
            Option(
                "Start somewhere else, away from this local minimum.",
                "J is convex, so there are no traps. And the limit on α is the same from every start.",
            ),
            Option(
                "Lower the learning rate.",
                "Below 2/μ_max, every step lowers J until the minimum is reached.",
                True,
            ),
        ],
    ),
    Question(
        "barely_moving",
        "θ changed by less than 0.000001 in the last step. Has descent converged?",
        [
            Option(
                "Perhaps not: look at the gradient.",
                "A step is α times the gradient. It is tiny when the ground is flat, and also when α is tiny.",
                True,
            ),
            Option(
                "Yes: θ has stopped changing, so it is there.",
                "With α = 10⁻¹², θ barely changes on the very first step, far from the minimum.",
            ),
            Option(
                "No: it has converged only when J is 0.",
                "With noisy data, even the best line has a positive cost.",
            ),
        ],
    ),
    Question(
        "why_standardise",
        "Why does standardising the features help gradient descent?",
        [
            Option(
                "It lowers the minimum cost.",
                "The same lines are available in either units, so the best one is just as good.",
            ),
            Option(
                "It makes the bowl rounder, so one α suits every direction.",
                "The steepest direction limits α and the flattest sets the pace. Standardising usually brings them much closer together.",
                True,
            ),
            Option(
                "It makes the features Gaussian.",
                "Shifting and stretching keep a histogram's shape, and descent does not need a Gaussian anyway.",
            ),
        ],
    ),
]
