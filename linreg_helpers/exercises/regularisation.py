"""Lesson 09: ridge."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.linalg import inv, pinv, svdvals

from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.checking import Exercise, Mistake, Option, Question, Sum
from linreg_helpers.checking.exercise import NamedSlip
from linreg_helpers.closed_form import ridge
from linreg_helpers.exercises.inputs import FAR_OUT, TIES, WIDE, cases
from linreg_helpers.model import gradient


def ridge_step(
    theta: Vector, X: Matrix, y: Vector, lam: float, learning_rate: float
) -> Vector:
    decay = learning_rate * lam / len(y) * np.append(0, theta[1:])
    return theta - decay - learning_rate * X.T @ (X @ theta - y) / len(y)


def my_ridge_step(
    theta: Vector, X: Matrix, y: Vector, lam: float, learning_rate: float
) -> Vector:
    decay = learning_rate * lam * theta
    return theta - decay - learning_rate * X.T @ (X @ theta - y) / len(y)


def degrees_of_freedom(Z: Matrix, lam: float) -> float:
    d = np.linalg.svd(Z, compute_uv=False)
    return float(np.sum(d**2 / (d**2 + lam)))


def loo_shortcut(X: Matrix, y: Vector, lam: float) -> float:
    """The leave-one-out MSE of ridge, from a single fit."""
    D = np.diag([0.0] + [1.0] * (X.shape[1] - 1))
    P = X @ np.linalg.solve(X.T @ X + lam * D, X.T)
    return float(np.mean(((y - P @ y) / (1 - np.diag(P))) ** 2))


def _free_first(X: Matrix) -> Matrix:
    return np.diag(np.arange(X.shape[1]) > 0).astype(float)


def _with_penalty(
    penalty: Callable[[Matrix, float], Matrix | float],
) -> Callable[..., Vector]:
    return lambda X, y, lam: inv(X.T @ X + penalty(X, lam)) @ X.T @ y


def _with_decay(
    decay: Callable[[Vector, Vector, float, float, int], Vector],
) -> Callable[..., Vector]:
    """`decay` takes θ, θ with its intercept zeroed, λ, α and m."""
    return lambda t, X, y, lam, a: (
        t - decay(t, np.append(0, t[1:]), lam, a, len(y)) - a * gradient(t, X, y)
    )


def _hat(X: Matrix, lam: float) -> Matrix:
    return X @ inv(X.T @ X + lam * _free_first(X)) @ X.T


def _loo(
    score: Callable[[Vector, Vector], float],
    hat: Callable[[Matrix, float], Matrix] = _hat,
) -> Callable[..., float]:
    """`score` takes the residuals and the leverages."""
    return lambda X, y, lam: score(y - hat(X, lam) @ y, np.diag(hat(X, lam)))


def _corrected(residuals: Vector, leverages: Vector) -> float:
    return np.mean((residuals / (1 - leverages)) ** 2)


def extra_rows(X: Matrix, lam: float) -> Matrix:
    return np.sqrt(lam) * np.eye(X.shape[1])[1:]


def _fitted_with_rows(answer: Callable[..., Any]) -> Callable[..., Any]:
    """Many sets of rows give the same fit, so it is the fit that is judged."""

    def run(X: Matrix, y: Vector, lam: float) -> Any:
        rows = answer(X, lam)
        if rows is ... or rows is None:
            return rows
        if np.ndim(rows) != 2 or np.shape(rows)[1] != X.shape[1]:
            raise NamedSlip("Return a table with as many columns as X has.")
        return pinv(np.vstack([X, rows])) @ np.append(y, np.zeros(len(rows)))

    return run


EXERCISES = [
    Exercise(
        "ridge",
        ridge,
        cases(lambda p: (p.X, p.y, p.number), TIES),
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "You penalise the intercept too, which drags every prediction toward 0. The first diagonal entry of D is 0.",
                _with_penalty(lambda X, lam: lam * np.eye(X.shape[1])),
            ),
            Mistake(
                "λ has no effect: that is plain least squares.",
                _with_penalty(lambda X, lam: 0),
            ),
            Mistake(
                "λ is added to every entry of XᵀX. It belongs on the diagonal only.",
                _with_penalty(lambda X, lam: lam),
            ),
            Mistake(
                "Your D is full of ones off the diagonal. It should be a diagonal matrix.",
                _with_penalty(
                    lambda X, lam: (
                        lam
                        * (np.arange(X.shape[1])[:, None] + np.arange(X.shape[1]) > 0)
                    )
                ),
            ),
            Mistake(
                "The diagonal of D is added as a vector, so it broadcasts onto every row. Make it a matrix with `np.diag`.",
                _with_penalty(lambda X, lam: lam * np.diag(_free_first(X))),
            ),
            Mistake(
                "The penalty is subtracted, which rewards large weights.",
                _with_penalty(lambda X, lam: -lam * _free_first(X)),
            ),
            Mistake(
                "λ is m times too strong. Both parts of the objective are divided by m, so m cancels.",
                _with_penalty(lambda X, lam: lam * len(X) * _free_first(X)),
            ),
            Mistake(
                "λ is m times too weak. Both parts of the objective are divided by m, so m cancels.",
                _with_penalty(lambda X, lam: lam / len(X) * _free_first(X)),
            ),
            Mistake(
                "λ is doubled. The 2 from the square cancels the ½ in the objective.",
                _with_penalty(lambda X, lam: 2 * lam * _free_first(X)),
            ),
            Mistake(
                "λ is halved. The ½ in the objective cancels the 2 from the square.",
                _with_penalty(lambda X, lam: lam / 2 * _free_first(X)),
            ),
            Mistake(
                "λ is squared. It is the weights that are squared in the penalty.",
                _with_penalty(lambda X, lam: lam**2 * _free_first(X)),
            ),
            Mistake(
                "You exempt the last parameter. The intercept is the first.",
                _with_penalty(lambda X, lam: lam * np.flip(_free_first(X))),
            ),
            Mistake(
                "You penalise the intercept alone. It is the only one that should go free.",
                _with_penalty(
                    lambda X, lam: lam * (np.eye(X.shape[1]) - _free_first(X))
                ),
            ),
            Mistake(
                "The penalty is added after inverting. It belongs inside, with XᵀX.",
                lambda X, y, lam: (inv(X.T @ X) + lam * _free_first(X)) @ X.T @ y,
            ),
            Mistake(
                "You add a column of ones, but X has one already.",
                lambda X, y, lam: ridge(np.column_stack([X[:, 0], X]), y, lam),
            ),
            Mistake(
                "You shrink the least-squares weights afterwards, all by one factor. Ridge changes the system that is solved.",
                lambda X, y, lam: pinv(X) @ y / (1 + lam * np.diag(_free_first(X))),
            ),
        ],
        hints=[
            "It is the normal equation, with one more matrix added on the left.",
            "Start D from `np.eye`, with one row for each column of X, and change one entry.",
        ],
        reasoning="λ goes on the diagonal of $X^\\top X$, except in the intercept's place.",
    ),
    Exercise(
        "ridge_step",
        ridge_step,
        cases(lambda p: (p.theta, p.X, p.y, p.number, 0.1 + len(p.theta) / 100), TIES),
        starter=my_ridge_step,
        mistakes=[
            Mistake(
                "Both faults are still there: the decay is too strong, and it shrinks the intercept.",
                my_ridge_step,
            ),
            Mistake(
                "The strength is right now, but the intercept decays too. It should go free.",
                _with_decay(lambda t, w, lam, a, m: a * lam / m * t),
            ),
            Mistake(
                "The intercept is free now, but the decay is m times too strong. The penalty is divided by m, like the cost.",
                _with_decay(lambda t, w, lam, a, m: a * lam * w),
            ),
            Mistake(
                "The decay is half as strong as it should be. The ½ cancels when you differentiate.",
                _with_decay(lambda t, w, lam, a, m: a * lam / m * w / 2),
            ),
            Mistake(
                "The decay is twice too strong. The 2 from the square cancels the ½.",
                _with_decay(lambda t, w, lam, a, m: 2 * a * lam / m * w),
            ),
            Mistake(
                "The decay lacks the learning rate. It is part of the gradient step.",
                _with_decay(lambda t, w, lam, a, m: lam / m * w),
            ),
            Mistake(
                "The weights grow instead of decaying. Check the sign.",
                _with_decay(lambda t, w, lam, a, m: -a * lam / m * w),
            ),
            Mistake(
                "The decay is divided by the number of parameters. m is the number of samples.",
                _with_decay(lambda t, w, lam, a, m: a * lam / len(t) * w),
            ),
            Mistake(
                "You exempt the last parameter. The intercept is the first.",
                _with_decay(lambda t, w, lam, a, m: a * lam / m * np.append(t[:-1], 0)),
            ),
            Mistake(
                "The intercept no longer moves at all. It escapes the decay, but still follows the gradient of J.",
                lambda t, X, y, lam, a: np.append(
                    t[0], ridge_step(t, X, y, lam, a)[1:]
                ),
            ),
        ],
        hints=[
            "Compare `decay` with the penalty's part of the gradient, symbol by symbol.",
            "What does D do to θ?",
        ],
        reasoning="The penalty's gradient is $(\\lambda/m) D\\theta$, and $D\\theta$ is θ with its intercept set to 0.",
    ),
    Exercise(
        "degrees_of_freedom",
        degrees_of_freedom,
        cases(lambda p: (p.features - p.features.mean(axis=0), p.number)),
        mistakes=[
            Mistake(
                "The singular values are not squared. It is their squares that compete with λ.",
                lambda Z, lam: np.sum(svdvals(Z) / (svdvals(Z) + lam)),
            ),
            Mistake(
                "Only the denominator squares the singular values.",
                lambda Z, lam: np.sum(svdvals(Z) / (svdvals(Z) ** 2 + lam)),
            ),
            Mistake(
                "Only the numerator squares the singular values.",
                lambda Z, lam: np.sum(svdvals(Z) ** 2 / (svdvals(Z) + lam)),
            ),
            Mistake(
                "You square once too often. The eigenvalues of ZᵀZ are the squared singular values already.",
                lambda Z, lam: np.sum(svdvals(Z) ** 4 / (svdvals(Z) ** 4 + lam)),
            ),
            Mistake(
                "You add up the shares that are removed. Add up those that are kept.",
                lambda Z, lam: Z.shape[1] - degrees_of_freedom(Z, lam),
            ),
            Mistake(
                "Those are the shares for each direction. Add them up.",
                lambda Z, lam: svdvals(Z) ** 2 / (svdvals(Z) ** 2 + lam),
            ),
            Mistake(
                "You count the intercept. Here only the features' directions were asked for.",
                lambda Z, lam: degrees_of_freedom(Z, lam) + 1,
            ),
            Mistake(
                "λ is squared. Only the singular values are.",
                lambda Z, lam: degrees_of_freedom(Z, lam**2),
            ),
            Mistake(
                "λ is m times too strong. The squared singular values are the eigenvalues of ZᵀZ, not of H.",
                lambda Z, lam: degrees_of_freedom(Z, lam * len(Z)),
            ),
            Mistake(
                "You sum above and below the fraction separately. Each direction has its own share.",
                lambda Z, lam: np.sum(Z**2) / np.sum(svdvals(Z) ** 2 + lam),
            ),
            Mistake(
                "You use the lengths of the columns. Those are the singular values only if the features are uncorrelated.",
                lambda Z, lam: np.sum((Z**2).sum(axis=0) / ((Z**2).sum(axis=0) + lam)),
            ),
            Mistake(
                "λ is added after the division. The denominator needs brackets.",
                lambda Z, lam: Z.shape[1] * (1 + lam),
            ),
        ],
        hints=[
            "`np.linalg.svd(Z, compute_uv=False)` returns the singular values.",
            "Work out the share kept for each, then add the shares.",
        ],
        reasoning="Each direction counts for the share of it that survives: 1 at λ = 0, and 0 for a huge λ.",
    ),
    Exercise(
        "loo_shortcut",
        loo_shortcut,
        cases(lambda p: (p.X, p.y, p.number), TIES | FAR_OUT),
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "That is the training MSE. Each residual must be corrected for its own sample's pull.",
                _loo(lambda r, h: np.mean(r**2)),
            ),
            Mistake(
                "Only the residual is squared. Divide first, then square the whole ratio.",
                _loo(lambda r, h: np.mean(r**2 / (1 - h))),
            ),
            Mistake(
                "You multiply by 1 − leverage, which shrinks the residuals. A sample left out is missed by more.",
                _loo(lambda r, h: np.mean((r * (1 - h)) ** 2)),
            ),
            Mistake(
                "You divide by the leverage. Divide by 1 minus it.",
                _loo(lambda r, h: np.mean((r / h) ** 2)),
            ),
            Mistake(
                "You divide by 1 plus the leverage. It is 1 minus.",
                _loo(lambda r, h: _corrected(r, -h)),
            ),
            Mistake(
                "You use the average leverage for every sample. Each has its own.",
                _loo(lambda r, h: _corrected(r, h.mean())),
            ),
            Mistake(
                "The corrected residuals are not squared.",
                _loo(lambda r, h: np.mean(r / (1 - h))),
            ),
            Mistake(
                "Your hat matrix penalises the intercept. The first diagonal entry of D is 0.",
                _loo(
                    _corrected,
                    lambda X, lam: X @ inv(X.T @ X + lam * np.eye(X.shape[1])) @ X.T,
                ),
            ),
            Mistake(
                "Your hat matrix has no λ in it.",
                _loo(_corrected, lambda X, lam: _hat(X, 0)),
            ),
            Mistake(
                "The residuals are ridge's, but the leverages come from a hat matrix without λ.",
                lambda X, y, lam: _corrected(y - _hat(X, lam) @ y, np.diag(_hat(X, 0))),
            ),
        ],
        hints=[
            "Build P as in lesson 3, with λD added to XᵀX.",
            "`P @ y` gives the fitted values, and `np.diag(P)` the leverages.",
        ],
        reasoning="One hat matrix gives every residual and every leverage. Dividing by $1 - P_{ii}$ turns each residual into the miss that leaving the sample out would give.",
    ),
    Sum(
        "paper_ridge",
        [4, 1.5],
        [
            ("The numbers are right, but the intercept comes first.", [1.5, 4]),
            ("That is least squares. The penalty is missing.", [4, 2]),
            ("You penalise the intercept too. It is free.", [2.4, 1.5]),
            (
                "You multiply λ by m. In our objective, it is added to zᵀz as it is.",
                [4, 1],
            ),
            (
                "You divide λ by m, but not zᵀz. The 1/m belongs to both, and cancels.",
                [4, 1.8],
            ),
            ("You subtract λ, which makes the weight grow. Add it.", [4, 3]),
        ],
        [
            "The feature is centred, so the two equations do not involve each other.",
            "The intercept is $\\bar y$. The weight solves $(z^\\top z + \\lambda)\\, w = z^\\top y$.",
        ],
        "The intercept is $\\bar y = 4$. With $z^\\top z = 6$ and $z^\\top y = 12$, the weight is $12/(6 + 2)$: three quarters of the least-squares 2.",
    ),
    Exercise(
        "extra_rows",
        extra_rows,
        cases(lambda p: (p.X, p.y, p.number), TIES | WIDE),
        adapt=_fitted_with_rows,
        mistakes=[
            Mistake(
                "Your rows give a penalty of λ², because least squares squares each residual.",
                lambda X, lam: extra_rows(X, lam**2),
            ),
            Mistake(
                "Your rows penalise the intercept too. It should be free.",
                lambda X, lam: lam**0.5 * np.eye(X.shape[1]),
            ),
            Mistake(
                "Your rows have a 1 in the first column, so each one pulls on the intercept. A made-up row need not start with 1.",
                lambda X, lam: extra_rows(X, lam) + np.eye(X.shape[1])[0],
            ),
            Mistake(
                "One row penalises the square of the weights' sum. The sum of their squares needs a row for each weight.",
                lambda X, lam: extra_rows(X, lam).sum(axis=0, keepdims=True),
            ),
        ],
        hints=[
            "A row $a$ with target 0 adds $(a^\\top\\theta)^2$ to the misfit. Which $a$ makes that $\\lambda\\theta_1^2$?",
            "You need one such row for each weight. `np.eye` is a good start.",
        ],
        reasoning="Each row is a made-up observation that one weight is 0. So a prior is worth some amount of data. It also lets `lstsq` fit ridge without forming $X^\\top X$.",
    ),
]

QUESTIONS = [
    Question(
        "recall_variance",
        "From lesson 8: fits to fresh noise differ wildly, but their average is close to the truth. What is the trouble?",
        [
            Option("Bias.", "That is a wrong average."),
            Option(
                "Variance.",
                "This lesson trades a little bias for much less of it.",
                True,
            ),
            Option("Leakage.", "That spoils a score, and does not make fits differ."),
        ],
    ),
    Question(
        "recall_trough",
        "From lesson 3: two features are near copies. What is poorly determined?",
        [
            Option(
                "The difference of their weights.",
                "One can rise as the other falls, and the predictions hardly change.",
                True,
            ),
            Option("The sum of their weights.", "The data fix that well."),
            Option(
                "The predictions for similar samples.",
                "Those depend on the sum, and stay good.",
            ),
        ],
    ),
    Question(
        "lambda_too_large",
        "With your λ, training and validation errors are both high, and the fit is nearly flat. Which way do you move λ?",
        [
            Option(
                "Up: more regularisation is safer.",
                "The penalty is already drowning the data. More would flatten the fit completely.",
            ),
            Option(
                "Down: the model is underfitting.",
                "A large λ underfits and a small one overfits. Lower it until the validation error turns.",
                True,
            ),
            Option(
                "To whichever value gives the lowest training error.",
                "That is always 0, however badly it overfits.",
            ),
        ],
    ),
    Question(
        "ridge_and_units",
        "Without standardising, you change one feature from millimetres to metres. What does ridge do with it?",
        [
            Option(
                "It shrinks that feature's effect much more.",
                "The same effect now needs a weight 1,000 times as large, and the penalty on that is a million times as large.",
                True,
            ),
            Option(
                "It shrinks that feature's effect much less.",
                "The feature's values get smaller, so its weight must get larger, and weights are what is penalised.",
            ),
            Option(
                "It makes the same predictions as before.",
                "That is true of plain least squares. A penalty on the weights' sizes depends on their units.",
            ),
        ],
    ),
    Question(
        "wider_prior",
        "You become less sure that the weights are small, and double τ. What happens to λ?",
        [
            Option(
                "It doubles.",
                "A wider prior objects less to large weights, so the penalty must fall.",
            ),
            Option("It halves.", "The direction is right, but τ enters squared."),
            Option(
                "It falls to a quarter.",
                "λ = σ²/τ². As τ grows without limit, ridge becomes maximum likelihood.",
                True,
            ),
        ],
    ),
]
