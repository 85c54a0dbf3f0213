"""Lesson 02: from maximum likelihood to the MSE."""

from collections.abc import Callable

import numpy as np

from linreg_helpers import model
from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.checking import Exercise, Mistake, Option, Question, Sum
from linreg_helpers.exercises.inputs import (
    MANY,
    PRECISE,
    PRICES,
    TIES,
    cases,
    with_counts,
)

ROOT_2PI = np.sqrt(2 * np.pi)


def best_width(theta: Vector, X: Matrix, y: Vector) -> float:
    residuals = y - X @ theta
    return float(np.mean(np.abs(residuals)))


def laplace_log_likelihood(theta: Vector, b: float, X: Matrix, y: Vector) -> float:
    residuals = y - X @ theta
    log_densities = -np.abs(residuals) / b - np.log(2 * b)
    return float(np.sum(log_densities))


def my_laplace_log_likelihood(theta: Vector, b: float, X: Matrix, y: Vector) -> float:
    residuals = y - X @ theta
    densities = np.exp(-residuals / b) / (2 * b)
    return float(np.log(np.prod(densities)))


def _bell(exponent: Vector, divisor: float) -> Vector:
    return np.exp(exponent) / divisor


def _misfit(theta: Vector, sigma: float, X: Matrix, y: Vector) -> float:
    """The term of ℓ that holds the residuals, without its minus sign."""
    return len(y) * model.cost(theta, X, y) / sigma**2


def _with_normaliser(normaliser: Callable[[int, float], float]) -> Callable[..., float]:
    return lambda t, s, X, y: normaliser(len(y), s) - _misfit(t, s, X, y)


def _with_misfit(misfit: Callable[[Vector, float], float]) -> Callable[..., float]:
    return lambda t, s, X, y: -len(y) * np.log(s * ROOT_2PI) - misfit(y - X @ t, s)


def _laplace(formula: Callable[[Vector, float], float]) -> Callable[..., float]:
    return lambda t, b, X, y: formula(y - X @ t, b)


def count_log_likelihood(theta: Vector, X: Matrix, y: Vector) -> float:
    log_means = X @ theta
    return float(np.sum(y * log_means - np.exp(log_means)))


EXERCISES = [
    Exercise(
        "gaussian_density",
        model.gaussian_density,
        cases(lambda p: (p.y - p.X @ p.theta, p.number), note="{rows} samples"),
        mistakes=[
            Mistake(
                "The bell has the right shape, but the factor in front is missing, so its area is not 1.",
                lambda e, s: _bell(-(e**2) / (2 * s**2), 1),
            ),
            Mistake(
                "The factor in front lacks σ. A wider bell must be lower, to keep its area at 1.",
                lambda e, s: _bell(-(e**2) / (2 * s**2), ROOT_2PI),
            ),
            Mistake(
                "The factor in front lacks its square root: 2π belongs under one.",
                lambda e, s: _bell(-(e**2) / (2 * s**2), s * 2 * np.pi),
            ),
            Mistake(
                "The factor in front is 2πσ², where it should be the square root of that.",
                lambda e, s: _bell(-(e**2) / (2 * s**2), 2 * np.pi * s**2),
            ),
            Mistake(
                "You multiply by √(2π) instead of dividing. The denominator in front needs brackets.",
                lambda e, s: _bell(-(e**2) / (2 * s**2), s / ROOT_2PI),
            ),
            Mistake(
                "You treat `sigma` as the variance. It is the standard deviation, so the formula squares it.",
                lambda e, s: model.gaussian_density(e, np.sqrt(s)),
            ),
            Mistake(
                "The exponent is positive, so your density grows away from 0. Check the minus; `(-x)**2` loses it.",
                lambda e, s: _bell(e**2 / (2 * s**2), s * ROOT_2PI),
            ),
            Mistake(
                "The exponent is multiplied by σ² instead of divided. Its denominator needs brackets.",
                lambda e, s: _bell(-(e**2) / 2 * s**2, s * ROOT_2PI),
            ),
            Mistake(
                "The 2 is missing from the exponent's denominator.",
                lambda e, s: _bell(-(e**2) / s**2, s * ROOT_2PI),
            ),
            Mistake(
                "σ is not squared in the exponent.",
                lambda e, s: _bell(-(e**2) / (2 * s), s * ROOT_2PI),
            ),
            Mistake(
                "The exponent is half as large as it should be. Only σ is squared, and not the 2.",
                lambda e, s: _bell(-(e**2) / (2 * s) ** 2, s * ROOT_2PI),
            ),
            Mistake(
                "σ is missing from the exponent, so the bell never changes width.",
                lambda e, s: _bell(-(e**2) / 2, s * ROOT_2PI),
            ),
            Mistake(
                "The noise is not squared, so your curve is not symmetric.",
                lambda e, s: _bell(-e / (2 * s**2), s * ROOT_2PI),
            ),
            Mistake(
                "You centre the bell on the mean of the given values. Its centre is 0, whatever they are.",
                lambda e, s: model.gaussian_density(e - e.mean(), s),
            ),
            Mistake(
                "You multiply the densities together. Return one for each value.",
                lambda e, s: np.prod(model.gaussian_density(e, s)),
            ),
        ],
        hints=[
            "Build it in two pieces: the exponential, and the number that it is divided by.",
            "You need `np.exp`, `np.sqrt` and `np.pi`. Both denominators need brackets.",
        ],
        reasoning="The exponential gives the shape. Dividing by $\\sigma\\sqrt{2\\pi}$ makes the area 1. NumPy applies the formula to every entry at once.",
    ),
    Exercise(
        "log_likelihood",
        model.log_likelihood,
        cases(lambda p: (p.theta, p.number, p.X, p.y), PRECISE | MANY),
        mistakes=[
            Mistake(
                "You multiply the densities and take the logarithm afterwards. With hundreds of samples the product underflows to 0. Add logarithms instead.",
                lambda t, s, X, y: np.log(
                    np.prod(model.gaussian_density(y - X @ t, s))
                ),
            ),
            Mistake(
                "That is the likelihood itself. Its logarithm was asked for.",
                lambda t, s, X, y: np.prod(model.gaussian_density(y - X @ t, s)),
            ),
            Mistake(
                "You add the densities themselves. It is their logarithms that add.",
                lambda t, s, X, y: np.sum(model.gaussian_density(y - X @ t, s)),
            ),
            Mistake(
                "You take the logarithm of a sum of densities. The log of a product is the sum of the logs.",
                lambda t, s, X, y: np.log(np.sum(model.gaussian_density(y - X @ t, s))),
            ),
            Mistake(
                "That is the negative log-likelihood: the sign is flipped. A better fit should score higher.",
                lambda t, s, X, y: -model.log_likelihood(t, s, X, y),
            ),
            Mistake(
                "You treat `sigma` as the variance. It is the standard deviation, so the formula squares it.",
                lambda t, s, X, y: model.log_likelihood(t, np.sqrt(s), X, y),
            ),
            Mistake(
                "The constant term, from the factor in front of each bell, is missing. It does not move the best θ, but it is part of ℓ and depends on σ.",
                _with_normaliser(lambda m, s: 0),
            ),
            Mistake(
                "The constant term is counted once. Each of the m samples brings its own.",
                _with_normaliser(lambda m, s: -np.log(s * ROOT_2PI)),
            ),
            Mistake(
                "The constant term has the wrong sign. The bell is divided by σ√(2π), and log(1/a) = −log a.",
                _with_normaliser(lambda m, s: m * np.log(s * ROOT_2PI)),
            ),
            Mistake(
                "The constant term lacks its √(2π).",
                _with_normaliser(lambda m, s: -m * np.log(s)),
            ),
            Mistake(
                "The constant term lacks σ.",
                _with_normaliser(lambda m, s: -m * np.log(ROOT_2PI)),
            ),
            Mistake(
                "The constant term is twice too large. The logarithm of a square root brings a factor ½.",
                _with_normaliser(lambda m, s: -2 * m * np.log(s * ROOT_2PI)),
            ),
            Mistake(
                "The constant term is halved twice. Use either the square root or the factor ½.",
                _with_normaliser(lambda m, s: -m / 2 * np.log(s * ROOT_2PI)),
            ),
            Mistake(
                "In the constant term, σ has slipped under the square root without being squared.",
                _with_normaliser(lambda m, s: -m / 2 * np.log(2 * np.pi * s)),
            ),
            Mistake(
                "In the constant term, 2π has lost its square root.",
                _with_normaliser(lambda m, s: -m * np.log(2 * np.pi * s)),
            ),
            Mistake(
                "The constant term has no logarithm around it.",
                _with_normaliser(lambda m, s: -m * s * ROOT_2PI),
            ),
            Mistake(
                "You use the base-10 logarithm. Only the natural one, `np.log`, undoes `exp`.",
                _with_normaliser(lambda m, s: -m * np.log10(s * ROOT_2PI)),
            ),
            Mistake(
                "The squared residuals are added. They must be subtracted: a larger miss is less likely.",
                _with_misfit(lambda r, s: -(r @ r) / (2 * s**2)),
            ),
            Mistake(
                "The residual term lacks the 2 in its denominator.",
                _with_misfit(lambda r, s: r @ r / s**2),
            ),
            Mistake(
                "σ is not squared in the residual term.",
                _with_misfit(lambda r, s: r @ r / (2 * s)),
            ),
            Mistake(
                "σ is missing from the residual term.",
                _with_misfit(lambda r, s: r @ r / 2),
            ),
            Mistake(
                "The residual term is half as large as it should be. Check where its 2 goes.",
                _with_misfit(lambda r, s: r @ r / (2 * s) ** 2),
            ),
            Mistake(
                "The residual term is multiplied by σ² instead of divided. Its denominator needs brackets.",
                _with_misfit(lambda r, s: r @ r / 2 * s**2),
            ),
            Mistake(
                "The squared residuals are averaged. Log densities add, so they must be summed.",
                _with_misfit(lambda r, s: np.mean(r**2) / (2 * s**2)),
            ),
            Mistake(
                "The residuals are not squared.",
                _with_misfit(lambda r, s: np.sum(r) / (2 * s**2)),
            ),
            Mistake(
                "The residuals are summed before they are squared, so they cancel.",
                _with_misfit(lambda r, s: np.sum(r) ** 2 / (2 * s**2)),
            ),
        ],
        hints=[
            "Compute the residuals first. ℓ then has two terms, and only one holds the residuals.",
            "Both terms are subtracted. The first appears once for each of the `len(y)` samples.",
        ],
        reasoning="Each sample adds $-\\log(\\sigma\\sqrt{2\\pi})$ and $-r_i^2/2\\sigma^2$. No density is ever formed, so nothing can underflow.",
    ),
    Exercise(
        "laplace_log_likelihood",
        laplace_log_likelihood,
        cases(lambda p: (p.theta, p.number, p.X, p.y), PRECISE | MANY),
        starter=my_laplace_log_likelihood,
        mistakes=[
            Mistake(
                "Both faults are still there. The residuals keep their signs, and the product underflows with many samples.",
                _laplace(lambda r, b: np.log(np.prod(np.exp(-r / b) / (2 * b)))),
            ),
            Mistake(
                "Right on small samples. On 900, a product of so many factors underflows to 0, or overflows, before the logarithm sees it.",
                _laplace(lambda r, b: np.log(np.prod(np.exp(-abs(r) / b) / (2 * b)))),
            ),
            Mistake(
                "The residuals keep their signs. A miss below the line must be as unlikely as one above it.",
                _laplace(lambda r, b: np.sum(-r / b - np.log(2 * b))),
            ),
            Mistake(
                "You square the residuals, as for a Gaussian. The Laplace density uses their absolute values.",
                _laplace(lambda r, b: np.sum(-(r**2) / b - np.log(2 * b))),
            ),
            Mistake(
                "The term log(2b) is counted once. Every sample brings its own.",
                _laplace(lambda r, b: -np.sum(abs(r)) / b - np.log(2 * b)),
            ),
            Mistake(
                "The factor 1/(2b) has been lost on the way to logarithms.",
                _laplace(lambda r, b: -np.sum(abs(r)) / b),
            ),
            Mistake(
                "log(2b) has the wrong sign. Dividing by 2b subtracts its logarithm.",
                _laplace(lambda r, b: np.sum(-abs(r) / b + np.log(2 * b))),
            ),
            Mistake(
                "The exponent has lost its minus sign, so larger misses look more likely.",
                _laplace(lambda r, b: np.sum(abs(r) / b - np.log(2 * b))),
            ),
            Mistake(
                "You divide by 2b after taking the logarithm. In logs, a division becomes a subtraction.",
                _laplace(lambda r, b: np.sum(-abs(r) / b / (2 * b))),
            ),
            Mistake(
                "You take the logarithm of a sum of densities. The log of a product is the sum of the logs.",
                _laplace(lambda r, b: np.log(np.sum(np.exp(-abs(r) / b) / (2 * b)))),
            ),
            Mistake(
                "You multiply the logarithms. Logarithms turn the product into a sum.",
                _laplace(lambda r, b: np.prod(-abs(r) / b - np.log(2 * b))),
            ),
            Mistake(
                "The absolute value is taken after summing, when the residuals have already cancelled.",
                _laplace(lambda r, b: -abs(r.sum()) / b - len(r) * np.log(2 * b)),
            ),
        ],
        hints=[
            "Compare the exponent with the formula. What happens to a negative residual?",
            "What became of the product of 500 densities, earlier in this lesson?",
        ],
        reasoning="The density depends on $|r|$. Its logarithm is $-|r|/b - \\log 2b$, and summing those never underflows.",
    ),
    Exercise(
        "best_width",
        best_width,
        cases(lambda p: (p.theta, p.X, p.y), TIES | PRICES),
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "Your result is 2 times too large. The derivative of log 2b is 1/b: the chain rule cancels the 2.",
                lambda t, X, y: 2 * best_width(t, X, y),
            ),
            Mistake(
                "Your result is half the right size. log 2b is log 2 + log b, so the 2 vanishes when you differentiate.",
                lambda t, X, y: best_width(t, X, y) / 2,
            ),
            Mistake(
                "The m in front of log 2b has been lost, so you have a sum where a mean should be.",
                lambda t, X, y: len(y) * best_width(t, X, y),
            ),
            Mistake(
                "A width cannot be negative. The derivative of −1/b is +1/b².",
                lambda t, X, y: -best_width(t, X, y),
            ),
            Mistake(
                "That is the most likely σ of a Gaussian. This ℓ has no squares in it.",
                lambda t, X, y: np.sqrt(2 * model.cost(t, X, y)),
            ),
            Mistake(
                "That is the MSE, a Gaussian's σ². This ℓ has no squares in it.",
                lambda t, X, y: 2 * model.cost(t, X, y),
            ),
            Mistake(
                "You take a root, as we did for σ. Here the equation gives b itself, not its square.",
                lambda t, X, y: np.sqrt(best_width(t, X, y)),
            ),
            Mistake(
                "That is the residuals' standard deviation, which belongs to the Gaussian.",
                lambda t, X, y: np.std(y - X @ t),
            ),
            Mistake(
                "The residuals keep their signs, so they cancel.",
                lambda t, X, y: np.mean(y - X @ t),
            ),
            Mistake(
                "The absolute value comes after the mean, when the residuals have already cancelled.",
                lambda t, X, y: abs(np.mean(y - X @ t)),
            ),
            Mistake(
                "You take the median. Solving the equation gives a mean.",
                lambda t, X, y: np.median(abs(y - X @ t)),
            ),
            Mistake(
                "You measure from the residuals' own centre. The density is centred on 0.",
                lambda t, X, y: np.mean(abs(y - X @ t - np.mean(y - X @ t))),
            ),
            Mistake(
                "You divide by m − (n + 1). That is a correction for bias, not where the likelihood peaks.",
                lambda t, X, y: np.sum(abs(y - X @ t)) / (len(y) - len(t)),
            ),
            Mistake(
                "You refit the line. Use the θ that you are given.",
                lambda t, X, y: best_width(np.linalg.lstsq(X, y)[0], X, y),
            ),
        ],
        hints=[
            "The derivative of log 2b is 1/b, and that of 1/b is −1/b².",
            "Multiply your equation by b², and get b alone on one side.",
        ],
        reasoning="$\\partial\\ell/\\partial b = -m/b + \\sum_i |r_i|/b^2 = 0$ gives $\\hat b = \\frac1m \\sum_i |r_i|$. The MAE is to Laplace noise what the MSE is to Gaussian noise.",
    ),
    Sum(
        "paper_sigma",
        1.732,
        [
            ("That is σ², the variance. σ is its root.", 3),
            (
                "That is the mean size of a residual, the most likely width for Laplace noise.",
                1.5,
            ),
            ("You divide by m − 1. Maximum likelihood divides by m.", 2),
            (
                "You divide by m − 2. That removes the bias of σ², but is not the most likely value.",
                6**0.5,
            ),
            ("You have not divided by the number of samples.", 12**0.5),
            ("That is the root of J. The ½ has no place here.", 1.5**0.5),
        ],
        [
            "Which score of the residuals is $\\hat\\sigma^2$?",
            "Average the four squares, and then take the root.",
        ],
        "The squares add up to 12, so $\\hat\\sigma^2 = 12/4 = 3$, and $\\hat\\sigma = \\sqrt 3$.",
    ),
    Exercise(
        "count_log_likelihood",
        count_log_likelihood,
        cases(with_counts),
        mistakes=[
            Mistake(
                "For the term −μ you use θᵀx. That is log μ, not μ.",
                lambda t, X, y: np.sum(y * (X @ t) - X @ t),
            ),
            Mistake(
                "The factor exp(−μ) is missing. Without it, a larger mean would always win.",
                lambda t, X, y: np.sum(y * (X @ t)),
            ),
            Mistake(
                "The factor μ to the power y has not been through the logarithm properly: that gives y times log μ.",
                lambda t, X, y: np.sum((y - 1) * np.exp(X @ t)),
            ),
            Mistake(
                "You average over the samples. Independent probabilities multiply, so their logarithms add.",
                lambda t, X, y: count_log_likelihood(t, X, y) / len(y),
            ),
            Mistake(
                "That is the log-likelihood with its sign changed, which is the cost.",
                lambda t, X, y: -count_log_likelihood(t, X, y),
            ),
            Mistake(
                "The logarithm of exp(−μ) is −μ. Yours has the other sign.",
                lambda t, X, y: np.sum(y * (X @ t) + np.exp(X @ t)),
            ),
        ],
        hints=[
            "Take the same steps: multiply over the samples, and take the logarithm. $\\log(a^b) = b \\log a$.",
            "One sample gives $-\\mu + y \\log \\mu - \\log y!$. What is $\\log\\mu$?",
        ],
        reasoning="The logarithm of one probability is $y\\,\\theta^\\top x - e^{\\theta^\\top x} - \\log y!$, and the last term has no $\\theta$ in it. Maximising the sum is **Poisson regression**.",
    ),
]

QUESTIONS = [
    Question(
        "recall_ones",
        "From lesson 1: why does X have a column of ones?",
        [
            Option(
                "To keep the predictions positive.",
                "They can have any sign. The column has another job.",
            ),
            Option(
                "So that the intercept multiplies something.",
                "Then every prediction is one dot product.",
                True,
            ),
            Option(
                "To count the samples for the mean.",
                "The mean divides by m, which needs no column.",
            ),
        ],
    ),
    Question(
        "recall_cancel",
        "From lesson 1: a line's residuals average to exactly 0. What does that tell you about its fit?",
        [
            Option(
                "Very little.",
                "Large misses above and below can cancel. That is why we square them.",
                True,
            ),
            Option(
                "It is the best line.",
                "Any line through the middle of the cloud does this, at any slope.",
            ),
            Option(
                "It passes through every point.",
                "Then each residual would be 0, and not only their mean.",
            ),
        ],
    ),
    Question(
        "iid",
        "The noise is i.i.d. What does that say?",
        [
            Option(
                "Every value of the noise is equally likely.",
                "That describes a uniform distribution. Gaussian draws are i.i.d. too, and small ones are far more common than large ones.",
            ),
            Option(
                "Each noise value is a fresh draw from one distribution.",
                "Fresh is the independent part, which lets densities multiply. One distribution is the identical part, which gives every factor the same σ.",
                True,
            ),
            Option(
                "Every penguin's mass has the same distribution, whatever its flipper.",
                "Then flippers would tell us nothing. The centre of the mass moves with x; only the noise around it stays the same.",
            ),
        ],
    ),
    Question(
        "what_is_gaussian",
        "A histogram of your targets has two humps. Does that rule out Gaussian noise?",
        [
            Option(
                "Yes: y must be a single bell.",
                "Only y's scatter around the line is assumed Gaussian. If x has two humps, y inherits them.",
            ),
            Option(
                "No: the central limit theorem makes all noise Gaussian.",
                "It gives a reason to expect Gaussian noise when many small effects add. It is no guarantee.",
            ),
            Option(
                "No: only the residuals can tell.",
                "The assumption is about the noise. The penguins are an example. Their masses are far from a bell, and their residuals are close to one.",
                True,
            ),
        ],
    ),
    Question(
        "sigma_and_theta",
        "You double the σ that you assume. What happens to the maximum-likelihood line?",
        [
            Option(
                "It gets flatter, because the data count for less.",
                "All the points count for less by the same factor, and there is nothing else for them to compete with. That changes in lesson 09.",
            ),
            Option(
                "It stays, but the peak of the likelihood gets broader.",
                "σ scales the squared-residual term and shifts ℓ. Neither moves the peak, but other lines become nearly as plausible.",
                True,
            ),
            Option(
                "It stays, and its likelihood stays exactly the same too.",
                "The line stays, but σ is in both terms of ℓ. That is how the data can choose σ too.",
            ),
        ],
    ),
]
