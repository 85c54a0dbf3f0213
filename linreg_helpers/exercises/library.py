"""Lesson 07: scikit-learn.

The references import scikit-learn for themselves, so that earlier lessons never wait for it.
"""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.linalg import pinv

from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.checking import Case, Exercise, Mistake, Option, Question, Sum
from linreg_helpers.checking.exercise import NamedSlip
from linreg_helpers.exercises.inputs import Problem, cases
from linreg_helpers.model import design_matrix, standardize
from linreg_helpers.optimize import gradient_descent


def sklearn_theta(features: Matrix, y: Vector) -> Vector:
    from sklearn.linear_model import LinearRegression

    model = LinearRegression().fit(features, y)
    return np.append(model.intercept_, model.coef_)


def scaled_predictions(train: Matrix, y: Vector, new: Matrix) -> Vector:
    from sklearn.linear_model import LinearRegression
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler()
    model = LinearRegression().fit(scaler.fit_transform(train), y)
    return model.predict(scaler.transform(new))


def my_scaled_predictions(train: Matrix, y: Vector, new: Matrix) -> Vector:
    from sklearn.linear_model import LinearRegression
    from sklearn.preprocessing import StandardScaler

    scaler = StandardScaler()
    model = LinearRegression(fit_intercept=False).fit(scaler.fit_transform(train), y)
    return model.predict(scaler.fit_transform(new))


class LeastSquares:
    def fit(self, features: Matrix, y: Vector) -> Self:
        theta = np.linalg.lstsq(design_matrix(features), y)[0]
        self.intercept_, self.coef_ = theta[0], theta[1:]
        return self

    def predict(self, features: Matrix) -> Vector:
        return self.intercept_ + features @ self.coef_


class Descent:
    def __init__(self, learning_rate: float, steps: int) -> None:
        self.learning_rate, self.steps = learning_rate, steps

    def fit(self, features: Matrix, y: Vector) -> Self:
        X = design_matrix(features)
        start = np.zeros(X.shape[1])
        theta = gradient_descent(start, X, y, self.learning_rate, self.steps)[-1]
        self.intercept_, self.coef_ = theta[0], theta[1:]
        return self

    def predict(self, features: Matrix) -> Vector:
        return self.intercept_ + features @ self.coef_


def _try_out(model: Any, features: Matrix, y: Vector, new: Matrix) -> Any:
    """θ and the predictions of a model that keeps scikit-learn's conventions."""
    if not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise NamedSlip("The class needs both a `fit` and a `predict` method.")
    if model.fit(features, y + 5) is ...:
        return ...
    if model.fit(features, y) is not model:
        raise NamedSlip(
            "`fit` must end with `return self`, so that calls can be chained."
        )
    if missing := [
        name for name in ("intercept_", "coef_") if not hasattr(model, name)
    ]:
        raise NamedSlip(
            f"`fit` must store `self.{missing[0]}`, with the underscore at the end."
        )
    if np.shape(model.coef_) != features.shape[1:] or np.ndim(model.intercept_):
        raise NamedSlip(
            "`intercept_` must be one number, and `coef_` a flat vector with one entry for each "
            "feature. θ holds both, and comes from a design matrix with its column of ones."
        )
    if (predictions := model.predict(new)) is ...:
        return ...
    if predictions is None:
        raise NamedSlip("`predict` returns nothing. End it with `return`.")
    return np.append(model.intercept_, model.coef_), predictions


def _least_squares_trial(cls: Any) -> Callable[..., Any]:
    return lambda features, y, new: _try_out(cls(), features, y, new)


def _descent_trial(cls: Any) -> Callable[..., Any]:
    return lambda features, y, new, learning_rate, steps: _try_out(
        cls(learning_rate, steps), features, y, new
    )


def _faulty(
    solve: Callable[..., Vector] = lambda X, y: pinv(X) @ y,
    predict: Callable[[Any, Matrix], Vector] = LeastSquares.predict,
) -> type:
    """A class whose θ comes from `solve(X, y, *settings)`."""

    class Faulty:
        def __init__(self, *settings: float) -> None:
            self.settings = settings

        def fit(self, features: Matrix, y: Vector) -> Self:
            theta = solve(design_matrix(features), y, *self.settings)
            self.intercept_, self.coef_, self.seen = theta[0], theta[1:], features
            return self

        def predict(self, features: Matrix) -> Vector:
            return predict(self, features)

    return Faulty


def _descended(
    X: Matrix, y: Vector, rate: float, steps: int, start: float = 0
) -> Vector:
    return gradient_descent(np.full(X.shape[1], start), X, y, rate, steps)[-1]


def _class_mistakes(solve: Callable[..., Vector]) -> list[Mistake]:
    return [
        Mistake(
            "θ is right, but `predict` leaves out the intercept.",
            _faulty(solve, lambda self, f: f @ self.coef_),
        ),
        Mistake(
            "θ is right, but `predict` adds the intercept twice.",
            _faulty(solve, lambda self, f: 2 * self.intercept_ + f @ self.coef_),
        ),
        Mistake(
            "θ is right, but `predict` subtracts the intercept.",
            _faulty(solve, lambda self, f: f @ self.coef_ - self.intercept_),
        ),
        Mistake(
            "`predict` uses the training features, not the ones that it is given.",
            _faulty(solve, lambda self, f: self.intercept_ + self.seen @ self.coef_),
        ),
        Mistake(
            "`fit` adds no column of ones, so no intercept is learned.",
            _faulty(lambda X, *rest: np.append(0, solve(X[:, 1:], *rest))),
        ),
        Mistake(
            "The intercept is taken from the wrong end of θ. The ones are in the first column.",
            _faulty(lambda *given: np.roll(solve(*given), 1)),
        ),
    ]


def _with_new_rows(p: Problem) -> tuple[Matrix, Vector, Matrix]:
    return p.features, p.y, 2 * p.features[1:] + 1


def _scaled(
    train: Matrix, y: Vector, scaled_new: Matrix, intercept: bool = True
) -> Vector:
    return intercept * y.mean() + scaled_new @ pinv(standardize(train, train)[0]) @ y


class Clipper:
    def fit(self, features: Matrix) -> Self:
        self.low_, self.high_ = features.min(axis=0), features.max(axis=0)
        return self

    def transform(self, features: Matrix) -> Matrix:
        return np.clip(features, self.low_, self.high_)


def _clipper_trial(cls: Any) -> Callable[..., Any]:
    def run(train: Matrix, new: Matrix) -> Any:
        clipper = cls()
        fitted = clipper.fit(train)
        if fitted is not ... and fitted is not clipper:
            raise NamedSlip("`fit` must return `self`, so that calls can be chained.")
        if (clipped := fitted if fitted is ... else clipper.transform(new)) is None:
            raise NamedSlip("`transform` returns nothing. End it with `return`.")
        return clipped

    return run


def _clipping(rule: Callable[[Matrix, Matrix], Matrix]) -> Callable[[], Any]:
    class Wrong:
        def fit(self, train: Matrix) -> Self:
            self.train = train
            return self

        def transform(self, new: Matrix) -> Matrix:
            return rule(self.train, new)

    return Wrong


EXERCISES = [
    Exercise(
        "sklearn_theta",
        sklearn_theta,
        cases(lambda p: (p.features, p.y)),
        mistakes=[
            Mistake(
                "That is `coef_` alone. scikit-learn keeps the intercept apart, in `intercept_`.",
                lambda f, y: (pinv(design_matrix(f)) @ y)[1:],
            ),
            Mistake(
                "The intercept comes last in your result. In θ it comes first.",
                lambda f, y: np.roll(pinv(design_matrix(f)) @ y, -1),
            ),
            Mistake(
                "You pass a column of ones, and scikit-learn fits its own intercept too. Your column then gets the weight 0.",
                lambda f, y: np.append(0, (pinv(design_matrix(f)) @ y)[1:]),
            ),
            Mistake(
                "There is an extra 0 in your θ, for a column of ones that scikit-learn did not need.",
                lambda f, y: np.insert(pinv(design_matrix(f)) @ y, 1, 0),
            ),
            Mistake(
                "`fit_intercept=False` forces the fit through the origin.",
                lambda f, y: np.append(0, pinv(f) @ y),
            ),
            Mistake(
                "`+` adds the intercept to every coefficient. Join them with `np.append`.",
                lambda f, y: (
                    (pinv(design_matrix(f)) @ y)[1:] + (pinv(design_matrix(f)) @ y)[0]
                ),
            ),
            Mistake(
                "Those are the predictions. Return the parameters.",
                lambda f, y: design_matrix(f) @ pinv(design_matrix(f)) @ y,
            ),
            Mistake(
                "Only the first coefficient is kept. There is one for every feature.",
                lambda f, y: (pinv(design_matrix(f)) @ y)[:2],
            ),
            Mistake(
                "Those are the parameters for standardised features. Fit the features as they are given.",
                lambda f, y: pinv(design_matrix(standardize(f, f)[0])) @ y,
            ),
        ],
        hints=[
            "After `fit`, θ is split between two attributes that end in an underscore.",
            "`np.append(number, vector)` joins them.",
        ],
        reasoning="scikit-learn adds the intercept for itself, so it gets no column of ones, and it reports $\\theta_0$ apart from the rest.",
    ),
    Exercise(
        "scaled_predictions",
        scaled_predictions,
        cases(_with_new_rows),
        starter=my_scaled_predictions,
        mistakes=[
            Mistake(
                "Both faults are still there: the model has no intercept, and the scaler learns again from the new rows.",
                lambda a, y, b: _scaled(a, y, standardize(b, b)[0], False),
            ),
            Mistake(
                "The scaler learns a new mean and spread from the new rows. It should only apply the ones that it learned in training.",
                lambda a, y, b: _scaled(a, y, standardize(b, b)[0]),
            ),
            Mistake(
                "Every prediction is off by the mean of y. The features are centred but y is not, so the intercept is needed.",
                lambda a, y, b: _scaled(a, y, standardize(a, b)[1], False),
            ),
            Mistake(
                "The new rows are not scaled at all, but the model was trained on scaled ones.",
                _scaled,
            ),
            Mistake(
                "The new rows are not scaled, and the model still has no intercept.",
                lambda a, y, b: _scaled(a, y, b, False),
            ),
            Mistake(
                "You predict for the training rows, not for the new ones.",
                lambda a, y, b: _scaled(a, y, standardize(a, a)[0]),
            ),
            Mistake(
                "The new rows are scaled, but the model was trained on unscaled ones.",
                lambda a, y, b: (
                    design_matrix(standardize(a, b)[1]) @ pinv(design_matrix(a)) @ y
                ),
            ),
        ],
        hints=[
            "The features are centred. Is y?",
            "`fit_transform` does two things. Which of them should happen to the new rows?",
        ],
        reasoning="Only the features were centred, so the intercept must stay. New rows get `transform` alone. A pipeline does both of these for you.",
    ),
    Exercise(
        "least_squares_class",
        LeastSquares,
        cases(_with_new_rows),
        adapt=_least_squares_trial,
        tolerance=1e-4,
        mistakes=[
            *_class_mistakes(lambda X, y: pinv(X) @ y),
            Mistake(
                "The slopes are right, but the intercept is the mean of y. That holds only for centred features.",
                _faulty(lambda X, y: np.append(y.mean(), (pinv(X) @ y)[1:])),
            ),
            Mistake(
                "The slopes are fitted through the origin, and the intercept patched on afterwards. Fit them together.",
                _faulty(
                    lambda X, y: np.append(
                        np.mean(y - X[:, 1:] @ pinv(X[:, 1:]) @ y), pinv(X[:, 1:]) @ y
                    )
                ),
            ),
        ],
        hints=[
            "In `fit`, build the design matrix and solve for θ, as in lesson 3.",
            "Store `theta[0]` and `theta[1:]` on `self`, then `return self`.",
        ],
        reasoning="`fit` adds the ones, solves, and stores what it learned. `predict` uses only what is stored, so it works on any rows.",
    ),
    Exercise(
        "descent_class",
        Descent,
        cases(lambda p: (*_with_new_rows(p), p.number / 200, 2 * len(p.y) - 3)),
        adapt=_descent_trial,
        mistakes=[
            *_class_mistakes(_descended),
            Mistake(
                "A second `fit` carries on from the first. Every fit must start again from zeros.",
                _faulty(
                    lambda X, y, a, k: gradient_descent(
                        _descended(X, y + 5, a, k), X, y, a, k
                    )[-1]
                ),
            ),
            Mistake(
                "You take one step too few. The last θ of a path is `path[-1]`.",
                _faulty(lambda X, y, a, k: _descended(X, y, a, k - 1)),
            ),
            Mistake(
                "You take one step too many.",
                _faulty(lambda X, y, a, k: _descended(X, y, a, k + 1)),
            ),
            Mistake(
                "θ is that after a single step. Keep going for `self.steps`.",
                _faulty(lambda X, y, a, k: _descended(X, y, a, 1)),
            ),
            Mistake(
                "θ is still the starting zeros. The result is the last row of the path.",
                _faulty(lambda X, y, a, k: _descended(X, y, a, 0)),
            ),
            Mistake(
                "You step uphill. Descent subtracts the gradient.",
                _faulty(lambda X, y, a, k: _descended(X, y, -a, k)),
            ),
            Mistake(
                "The gradient is summed over the samples, not averaged.",
                _faulty(lambda X, y, a, k: _descended(X, y, a * len(y), k)),
            ),
            Mistake(
                "The gradient has an extra factor 2. The ½ in J cancels it.",
                _faulty(lambda X, y, a, k: _descended(X, y, 2 * a, k)),
            ),
            Mistake(
                "You start from ones. Start from zeros.",
                _faulty(lambda X, y, a, k: _descended(X, y, a, k, 1)),
            ),
            Mistake(
                "That is the exact minimum. This class should return wherever descent stands after `self.steps` steps.",
                _faulty(lambda X, y, a, k: pinv(X) @ y),
            ),
        ],
        hints=[
            "Only the line that finds θ differs from your last class.",
            "`gradient_descent(start, X, y, learning_rate, steps)` returns the whole path. You need its last row.",
        ],
        reasoning="Settings are stored by `__init__`, and what is learned by `fit`. Starting from zeros inside `fit` means that an earlier fit leaves no trace.",
    ),
    Sum(
        "paper_unscale",
        [-5800, 50],
        [
            ("The numbers are right, but the intercept comes first.", [50, -5800]),
            (
                "The slope is right. But 4200 is the prediction at the mean flipper, not at 0 mm.",
                [4200, 50],
            ),
            (
                "The slope is right. To get from 200 mm back to 0, subtract.",
                [14_200, 50],
            ),
            (
                "Those are the numbers for the standardised feature. Put z = (x − 200)/14 into them.",
                [4200, 700],
            ),
            (
                "You multiply by the scale. 700 g for each 14 mm is less than that for each millimetre.",
                [4200 - 9800 * 200, 9800],
            ),
        ],
        [
            "The pipeline predicts $4200 + 700z$, where $z = (x - 200)/14$.",
            "Multiply out the brackets, and collect the terms with and without $x$.",
        ],
        "The slope is $700/14 = 50$ g per mm, and the intercept is $4200 - 50 \\times 200 = -5800$ g.",
    ),
    Exercise(
        "clipper_class",
        Clipper,
        cases(
            lambda p: (p.features, 3 * p.features[::-1] - 2 * p.features.mean(axis=0))
        )
        + [
            Case(
                "columns whose extremes come first and last",
                (
                    np.array([[-9.0, 8, -7], [1, 2, -5], [7, -6, -2]]),
                    np.array([[20.0, 20, 20], [-20, -20, -20]]),
                ),
            ),
            Case(
                "a column that is constant in training",
                (np.array([[1.5, 5], [3.5, 5]]), np.array([[0.0, 7], [2, 5], [9, 4]])),
            ),
        ],
        adapt=_clipper_trial,
        mistakes=[
            Mistake(
                "The new rows come back unchanged. Values beyond the range that `fit` saw should move.",
                _clipping(lambda train, new: new),
            ),
            Mistake(
                "You use one pair of limits for the whole table. Each column needs its own.",
                _clipping(lambda train, new: np.clip(new, train.min(), train.max())),
            ),
            Mistake(
                "Values that are too low are not raised.",
                _clipping(lambda train, new: np.minimum(new, train.max(axis=0))),
            ),
            Mistake(
                "Values that are too high are not lowered.",
                _clipping(lambda train, new: np.maximum(new, train.min(axis=0))),
            ),
            Mistake(
                "You return the training rows. `transform` works on the rows that it is given.",
                _clipping(lambda train, new: train),
            ),
        ],
        hints=[
            "What must `fit` remember, on `self`, for `transform` to use later?",
            "`np.clip(values, low, high)` takes a vector for each limit, and broadcasts it down the rows.",
        ],
        reasoning="Like a scaler, it learns in `fit` and only applies in `transform`. So new rows can never change the limits.",
    ),
]

QUESTIONS = [
    Question(
        "recall_r2_zero",
        "From lesson 6: a model has R² = 0 on the test set. What is it as good as?",
        [
            Option(
                "Predicting 0 for every row.",
                "That is usually far worse, and scores below 0.",
            ),
            Option(
                "Predicting the test set's mean.",
                "That is the baseline which R² compares with.",
                True,
            ),
            Option(
                "Nothing: 0 is the lowest score.",
                "R² can be negative: a model can be worse than the mean.",
            ),
        ],
    ),
    Question(
        "recall_origin",
        "From lesson 3: you forget the column of ones. What must the fitted line do?",
        [
            Option(
                "Pass through the point of means.",
                "That is what the intercept makes it do.",
            ),
            Option(
                "Lie flat, with a slope of 0.",
                "The slope is still free. It is the intercept that is lost.",
            ),
            Option(
                "Pass through the origin.",
                "With no intercept, zero in gives zero out.",
                True,
            ),
        ],
    ),
    Question(
        "drop_the_intercept",
        "You predict house prices from standardised features, with `fit_intercept=False`. Is that safe?",
        [
            Option(
                "Yes: the features are centred.",
                "Then the prediction at the average features would be 0, where it should be the mean of y.",
            ),
            Option(
                "No: every prediction would be off by the mean of y.",
                "With centred features the slopes survive, but the intercept, which is the mean of y, is lost.",
                True,
            ),
            Option(
                "No: every slope would change, to make up for the loss.",
                "Centred features are perpendicular to the ones, so the slopes stay. Something else goes wrong.",
            ),
        ],
    ),
    Question(
        "noise_with_a_mean",
        "Your scales read 0.5 too high on average. With very many samples, what does least squares learn?",
        [
            Option(
                "The true slopes, and an intercept that is 0.5 too high.",
                "A constant in the noise looks exactly like part of the intercept. No amount of data can tell them apart.",
                True,
            ),
            Option(
                "The true slopes and the true intercept.",
                "More data averages away the noise's scatter, but not its mean.",
            ),
            Option(
                "Slopes that are all a little too high.",
                "That happens if the model has no intercept to absorb the offset.",
            ),
        ],
    ),
    Question(
        "rank_too_low",
        "You fit income in dollars and an interest rate as a fraction. `rank_` comes back as 1. What is the likely cause?",
        [
            Option(
                "The interest rate has no effect on the target.",
                "The rank depends on the features alone. The target plays no part in it.",
            ),
            Option(
                "The model has not converged.",
                "For dense data there is no iteration. `tol` is a cut-off here.",
            ),
            Option(
                "The two columns differ hugely in size.",
                "One direction fell below `tol`. Standardise in a pipeline, and the rank should return to 2.",
                True,
            ),
        ],
    ),
]
