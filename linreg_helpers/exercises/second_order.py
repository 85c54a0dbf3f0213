"""Lesson 05: Newton and BFGS."""

from collections.abc import Callable

import numpy as np
from numpy.linalg import inv

from linreg_helpers import model, optimize
from linreg_helpers.arrays import CostFunction, Matrix, Vector
from linreg_helpers.checking import Case, Exercise, Mistake, Option, Question, Sum
from linreg_helpers.exercises.inputs import Problem, cases, with_counts


def newton_step(theta: Vector, grad: Vector, H: Matrix) -> Vector:
    return theta - np.linalg.solve(H, grad)


def my_backtracking(
    f: CostFunction, theta: Vector, direction: Vector, grad: Vector
) -> float:
    t, start, slope = 1.0, f(theta), grad @ direction
    if f(theta + t * direction) > start - 0.1 * t * slope:
        t = t / 2
    return t


def _sum_of_squares(theta: Vector) -> float:
    """the sum of the squares of θ"""
    return float(theta @ theta)


def _search_case(note: str, reach: float, start: tuple[float, ...] = (1, 2)) -> Case:
    """A direction `reach` times as long as the way to the minimum."""
    theta = np.array(start, dtype=float)
    return Case(note, (_sum_of_squares, theta, -reach * theta, 2 * theta))


def _search(
    share: float = 0.1,
    tries: int = 1100,
    first: float = 1,
    shrink: float = 0.5,
    scaled: bool = True,
) -> Callable[..., float]:
    def search(
        f: CostFunction, theta: Vector, direction: Vector, grad: Vector
    ) -> float:
        t = first
        for _ in range(tries):
            if f(theta + t * direction) > f(theta) + share * (t if scaled else 1) * (
                grad @ direction
            ):
                t *= shrink
            else:
                break
        return t

    return search


def _bfgs_inputs(p: Problem) -> tuple[Matrix, Vector, Vector]:
    H = model.hessian(p.X)
    return np.eye(len(H)) + inv(H + np.eye(len(H))), p.theta, H @ p.theta


def _bfgs(
    formula: Callable[[Matrix, Matrix, Vector, Vector, float], Matrix],
    rho: Callable[[Vector, Vector], float] = lambda s, c: 1 / (s @ c),
) -> Callable[..., Matrix]:
    """An update written in terms of (B, V, s, c, ρ)."""
    return lambda B, s, c: formula(
        B, np.eye(len(s)) - rho(s, c) * np.outer(c, s), s, c, rho(s, c)
    )


def _right(B: Matrix, V: Matrix, s: Vector, _c: Vector, rho: float) -> Matrix:
    return V.T @ B @ V + rho * np.outer(s, s)


def count_newton_step(theta: Vector, X: Matrix, y: Vector) -> Vector:
    means = np.exp(X @ theta)
    grad = X.T @ (means - y) / len(y)
    H = (X.T * means) @ X / len(y)
    return theta - np.linalg.solve(H, grad)


def _count_step(
    t: Vector, X: Matrix, errors: Vector, weights: Vector | float
) -> Vector:
    return t - inv((X.T * weights) @ X) @ X.T @ errors


EXERCISES = [
    Exercise(
        "newton_step",
        newton_step,
        cases(
            lambda p: (p.theta, model.gradient(p.theta, p.X, p.y), model.hessian(p.X)),
            note="{columns} parameters",
        ),
        tolerance=1e-4,
        mistakes=[
            Mistake(
                "You step uphill, away from the bottom of the parabola. The step is subtracted.",
                lambda t, g, H: t + inv(H) @ g,
            ),
            Mistake(
                "You multiply by H. More curvature should mean a shorter step, so H must be undone.",
                lambda t, g, H: t - H @ g,
            ),
            Mistake(
                "That is the step alone. Return the new θ.", lambda t, g, H: -inv(H) @ g
            ),
            Mistake(
                "That is H⁻¹ times the gradient. Subtract it from θ.",
                lambda t, g, H: inv(H) @ g,
            ),
            Mistake(
                "You invert H entry by entry. `1 / H` is not the matrix inverse.",
                lambda t, g, H: t - (1 / H) @ g,
            ),
            Mistake(
                "You divide by H entry by entry. For a matrix, solve a linear system instead.",
                lambda t, g, H: t - g / H,
            ),
            Mistake(
                "You use only the diagonal of H, which ignores how the valley is tilted.",
                lambda t, g, H: t - g / np.diag(H),
            ),
            Mistake(
                "That is a step of gradient descent. The Hessian is not used.",
                lambda t, g, H: t - g,
            ),
            Mistake(
                "You go only half-way. The ½ in the Taylor model cancels when you differentiate.",
                lambda t, g, H: t - inv(H) @ g / 2,
            ),
            Mistake(
                "You scale the step down with a learning rate. Newton's step needs none.",
                lambda t, g, H: t - inv(H) @ g / 10,
            ),
            Mistake(
                "H⁻¹ is applied to θ as well. It acts on the gradient alone.",
                lambda t, g, H: inv(H) @ (t - g),
            ),
        ],
        hints=[
            "First find the d that solves Hd = −g.",
            "Use `np.linalg.solve`, then add d to θ.",
        ],
        reasoning="The step solves $Hd = -g$. As in lesson 3, solving is less work than inverting.",
    ),
    Exercise(
        "log_cosh",
        model.log_cosh,
        [
            Case("small values", (np.array([-2.0, 0.0, 0.5]),)),
            Case("moderate values", (np.linspace(-9, 12, 8),)),
            Case("large positive values", (np.array([1.5, 3.0, 800.0, 5000.0]),)),
            Case("large negative values", (np.array([-1.5, -3.0, -800.0, -5000.0]),)),
        ],
        mistakes=[
            Mistake(
                "Right for small u, but beyond about 710 the exponential overflows before the logarithm can tame it. Stay in logarithms throughout.",
                lambda u: np.log(np.cosh(u)),
            ),
            Mistake(
                "The division by 2 is missing. In logarithms it becomes − log 2, which makes the loss 0 at u = 0.",
                lambda u: np.logaddexp(u, -u),
            ),
            Mistake(
                "You halve after taking the logarithm. Halving inside a logarithm subtracts log 2.",
                lambda u: np.logaddexp(u, -u) / 2,
            ),
            Mistake(
                "You add log 2. Dividing by 2 subtracts it.",
                lambda u: np.logaddexp(u, -u) + np.log(2),
            ),
            Mistake(
                "You subtract 2. What comes off is the logarithm of 2.",
                lambda u: np.logaddexp(u, -u) - 2,
            ),
            Mistake(
                "You halve the exponents. It is their sum that is halved.",
                lambda u: np.logaddexp(u / 2, -u / 2),
            ),
            Mistake(
                "|u| − log 2 is only the limit for large u. Near 0 the smaller exponential matters too.",
                lambda u: abs(u) - np.log(2),
            ),
            Mistake(
                "Large positive values work, but large negative ones overflow. Treat both signs alike.",
                lambda u: u + np.log1p(np.exp(-2 * u)) - np.log(2),
            ),
            Mistake(
                "`logaddexp` applies the exponentials itself. Pass it the exponents.",
                lambda u: np.logaddexp(np.exp(u), np.exp(-u)) - np.log(2),
            ),
            Mistake(
                "Both exponents have the same sign. One is u and the other −u.",
                lambda u: u,
            ),
            Mistake(
                "You take one more logarithm. `logaddexp` has taken it already.",
                lambda u: np.log(np.logaddexp(u, -u) / 2),
            ),
        ],
        hints=[
            "Write the logarithm of the fraction as a difference of two logarithms.",
            "The first is `np.logaddexp(a, b)`. What are a and b?",
        ],
        reasoning="$\\log\\cosh u = \\log(e^u + e^{-u}) - \\log 2$. `logaddexp` factors out the larger exponential before it computes anything, so nothing overflows.",
    ),
    Exercise(
        "backtracking",
        optimize.backtracking,
        [
            _search_case("a step that is far too long", 11),
            _search_case("a step that is just right", 1),
            _search_case("a step that barely lowers the cost", 1.81, (-3, 1, 2)),
            _search_case("a step that raises the cost a little", 2.1, (0.4, -0.3)),
            _search_case("a step whose half is just good enough", 3.58, (-2, -5, 1)),
            _search_case(
                "a step that is a hundred times too long", 100, (2, -2, 0.5, 1)
            ),
            _search_case("a step whose half barely lowers the cost", 3.7),
            _search_case("a short step", 0.3, (4, -1)),
        ],
        starter=my_backtracking,
        mistakes=[
            Mistake(
                "Both faults are still there: the step is halved at most once, and the test accepts a rise in the cost.",
                _search(-0.1, tries=1),
            ),
            Mistake(
                "The test is right now, but the step is halved at most once. Half may still be far too long.",
                _search(tries=1),
            ),
            Mistake(
                "The loop is right now, but the test accepts a small rise in the cost. `slope` is negative already.",
                _search(-0.1),
            ),
            Mistake(
                "You accept any drop at all. The rule demands a tenth of what the slope promises.",
                _search(0),
            ),
            Mistake(
                "The drop demanded does not shrink with t, so a short step can never earn it.",
                _search(scaled=False),
            ),
            Mistake(
                "You demand half of the promised drop. The rule asks for a tenth.",
                _search(0.5),
            ),
            Mistake("The full step, t = 1, is never tried.", _search(first=0.5)),
            Mistake("You divide t by 10. The rule halves it.", _search(shrink=0.1)),
            Mistake(
                "The step is never shortened. Check which way round the comparison goes.",
                _search(tries=0),
            ),
        ],
        hints=[
            "What if half the step is still too long?",
            "`slope` is negative. Is the right-hand side of the test above `start`, or below it?",
        ],
        reasoning="It must keep halving, so `while`. And `slope` is negative along a downhill direction, so *adding* a tenth of `t * slope` sets a bar below the present cost.",
    ),
    Exercise(
        "bfgs_update",
        optimize.bfgs_update,
        [
            Case(
                "2 parameters",
                (
                    np.array([[2.0, 1.0], [1.0, 3.0]]),
                    np.array([1.0, 2.0]),
                    np.array([3.0, 1.0]),
                ),
            ),
            *cases(_bfgs_inputs, note="{columns} parameters")[1:],
        ],
        mistakes=[
            Mistake(
                "The step and the gradient change have swapped roles. The result must map the gradient change to the step.",
                lambda B, s, c: optimize.bfgs_update(B, c, s),
            ),
            Mistake(
                "V and its transpose have changed places, or its outer product is the wrong way round. The factor on the right must send c to zero.",
                _bfgs(lambda B, V, s, c, rho: _right(B, V.T, s, c, rho)),
            ),
            Mistake(
                "V is not transposed on the left, so the result is not symmetric.",
                _bfgs(lambda B, V, s, c, rho: V @ B @ V + rho * np.outer(s, s)),
            ),
            Mistake(
                "The same transposed factor stands on both sides, so the result is not symmetric.",
                _bfgs(lambda B, V, s, c, rho: V.T @ B @ V.T + rho * np.outer(s, s)),
            ),
            Mistake(
                "The last term is missing. You erase what the old matrix said about c, and put nothing in its place.",
                _bfgs(lambda B, V, s, c, rho: V.T @ B @ V),
            ),
            Mistake(
                "The last term is subtracted. It must be added.",
                _bfgs(lambda B, V, s, c, rho: _right(B, V, s, c, -rho)),
            ),
            Mistake(
                "The last term lacks its factor ρ.",
                _bfgs(lambda B, V, s, c, rho: _right(B, V, s, c, 1)),
            ),
            Mistake(
                "The last term uses the gradient change. It is the outer product of the step with itself.",
                _bfgs(lambda B, V, s, c, rho: _right(B, V, c, c, rho)),
            ),
            Mistake(
                "The last term mixes the step with the gradient change. It is the outer product of the step with itself.",
                _bfgs(lambda B, V, s, c, rho: V.T @ B @ V + rho * np.outer(s, c)),
            ),
            Mistake(
                "The last term is a dot product. `.T` does nothing to a flat vector: use `np.outer`.",
                _bfgs(lambda B, V, s, c, rho: V.T @ B @ V + rho * (s @ s)),
            ),
            Mistake(
                "Your outer products are dot products. `.T` does nothing to a flat vector: use `np.outer`.",
                _bfgs(
                    lambda B, V, s, c, rho: (
                        (np.eye(len(s)) - 1) @ B @ (np.eye(len(s)) - 1) + rho * (s @ s)
                    )
                ),
            ),
            Mistake(
                "The three matrices are multiplied entry by entry. Use `@`.",
                _bfgs(lambda B, V, s, c, rho: V.T * B * V + rho * np.outer(s, s)),
            ),
            Mistake(
                "ρ is not inverted. It is one over the dot product.",
                _bfgs(_right, lambda s, c: s @ c),
            ),
            Mistake(
                "ρ uses the step twice. It needs the dot product of the step with the gradient change.",
                _bfgs(_right, lambda s, c: 1 / (s @ s)),
            ),
            Mistake(
                "ρ uses the gradient change twice. It needs the dot product of the step with the gradient change.",
                _bfgs(_right, lambda s, c: 1 / (c @ c)),
            ),
            Mistake(
                "V adds the outer product to the identity. It must subtract it.",
                _bfgs(
                    lambda B, V, s, c, rho: _right(B, 2 * np.eye(len(s)) - V, s, c, rho)
                ),
            ),
            Mistake(
                "V starts from 1 in every entry. The identity matrix is `np.eye`.",
                _bfgs(
                    lambda B, V, s, c, rho: _right(B, V + 1 - np.eye(len(s)), s, c, rho)
                ),
            ),
            Mistake(
                "V is applied on one side only. It goes on both.",
                _bfgs(lambda B, V, s, c, rho: V.T @ B + rho * np.outer(s, s)),
            ),
            Mistake(
                "That is the DFP update, an older relative. It meets the secant condition, but it is not BFGS.",
                lambda B, s, c: (
                    B + np.outer(s, s) / (s @ c) - np.outer(B @ c, B @ c) / (c @ B @ c)
                ),
            ),
            Mistake(
                "That is the BFGS update for the Hessian itself. Here the matrix is its inverse.",
                lambda B, s, c: (
                    B + np.outer(c, c) / (s @ c) - np.outer(B @ s, B @ s) / (s @ B @ s)
                ),
            ),
        ],
        hints=[
            "Build ρ, then V, then the result. ρ is a number and V is a matrix.",
            "For flat vectors, `a @ b` is the number aᵀb, and `np.outer(a, b)` is the matrix abᵀ.",
            "Test yourself: your result `@ gradient_change` should equal `step`.",
        ],
        reasoning="$Vc = 0$, so the first term forgets whatever $B$ did to $c$. The second term maps $c$ to $s$. Both are symmetric.",
    ),
    Sum(
        "paper_newton",
        0.64,
        [
            (
                "You stepped the wrong way. The slope is negative, so the bottom is to the right.",
                0.16,
            ),
            ("That is the step. Add it to the start.", 0.24),
            ("That is descent with α = 1. Divide the slope by the curvature.", 1.9),
            (
                "You used f and f′, which seeks a zero of the cost. We seek a zero of its slope.",
                1.2775,
            ),
            (
                "That is the true minimum. One step does not reach it, since f is not a parabola.",
                1,
            ),
            ("You multiply the slope by the curvature. Divide.", 9.775),
        ],
        [
            "The derivative of $\\log\\theta$ is $1/\\theta$, and that of $1/\\theta$ is $-1/\\theta^2$.",
            "At 0.4, $f' = -1.5$. Find $f''$, and then $d = -f'/f''$.",
        ],
        "$f' = 1 - 1/\\theta = -1.5$ and $f'' = 1/\\theta^2 = 6.25$, so $d = 0.24$. The distance to the minimum at 1 goes from 0.6 to 0.36: it is squared at each step.",
    ),
    Exercise(
        "count_newton_step",
        count_newton_step,
        cases(with_counts),
        mistakes=[
            Mistake(
                "The gradient is right, but you use J's Hessian. Here the curvature depends on θ.",
                lambda t, X, y: _count_step(t, X, np.exp(X @ t) - y, 1),
            ),
            Mistake(
                "That is the Newton step for J. This cost has an exponential in it.",
                lambda t, X, y: _count_step(t, X, X @ t - y, 1),
            ),
            Mistake(
                "You step uphill.", lambda t, X, y: 2 * t - count_newton_step(t, X, y)
            ),
            Mistake(
                "That is the step. Add it to θ.",
                lambda t, X, y: count_newton_step(t, X, y) - t,
            ),
            Mistake(
                "Each sample's weight in your Hessian is squared. Differentiating an exponential brings it out only once.",
                lambda t, X, y: _count_step(t, X, np.exp(X @ t) - y, np.exp(2 * X @ t)),
            ),
            Mistake(
                "Your gradient is a mean and your Hessian a sum, so the step is m times too short.",
                lambda t, X, y: t + (count_newton_step(t, X, y) - t) / len(y),
            ),
        ],
        hints=[
            "Differentiate one sample's loss, $e^u - yu$, once and twice by $u = \\theta^\\top x$.",
            "As for log-cosh, the first derivative is the sample's pull in the gradient, and the second is its weight in the Hessian.",
        ],
        reasoning="The pull is $e^u - y$: prediction minus target, as for $J$. The weight is $e^u$. Repeating this step is how Poisson regression is usually fitted.",
    ),
]

QUESTIONS = [
    Question(
        "recall_limit",
        "From lesson 4: a bowl's curvatures are 1 and 10. Above which learning rate does descent diverge?",
        [
            Option("0.1", "That is where the zigzag begins."),
            Option(
                "2", "That would do for the flat direction, but the steep one decides."
            ),
            Option("0.2", "The limit is 2 over the largest curvature.", True),
        ],
    ),
    Question(
        "recall_robust",
        "From lesson 2: one target is mistyped as far too large. Which cost lets it move the line less?",
        [
            Option(
                "The mean squared error.", "Under a square, a larger miss pulls harder."
            ),
            Option(
                "The mean absolute error.",
                "A miss pulls equally hard at any size.",
                True,
            ),
            Option("Both are moved equally.", "Their pulls differ: 2r against ±1."),
        ],
    ),
    Question(
        "newton_and_units",
        "You switch the flippers from centimetres to millimetres. How many steps does Newton now need on J?",
        [
            Option(
                "Many more, because κ has grown.",
                "That is descent's problem. Newton divides each direction by its own curvature, which undoes the stretch.",
            ),
            Option(
                "Still one.",
                "J is a quadratic in any units, so the Taylor model is exact, and one step reaches its bottom.",
                True,
            ),
            Option(
                "It depends on the learning rate.",
                "Newton has none. The Hessian sets the length of the step.",
            ),
        ],
    ),
    Question(
        "why_newton_overshoots",
        "Why does a full Newton step overshoot on log-cosh, far from the minimum?",
        [
            Option(
                "The cost stops being convex there, and curves down.",
                "It is convex everywhere: its curvature is small, but always positive.",
            ),
            Option(
                "The gradient is huge there.",
                "It is not. No sample can pull harder than δ; that is the point of this cost.",
            ),
            Option(
                "The cost is nearly straight there.",
                "The step is slope over curvature. With almost no curvature, the parabola's bottom is far away.",
                True,
            ),
        ],
    ),
    Question(
        "million_parameters",
        "A smooth cost has a million parameters. Which method can you afford?",
        [
            Option(
                "Newton, since it takes the fewest steps.",
                "Its Hessian would hold 10¹² numbers, and each solve would take about 10¹⁸ operations.",
            ),
            Option(
                "BFGS, since it needs no Hessian.",
                "It computes no Hessian, but it stores a matrix of the same size: 8 terabytes.",
            ),
            Option(
                "L-BFGS or gradient descent.",
                "Both store only a few vectors, so their memory grows in step with the number of parameters.",
                True,
            ),
        ],
    ),
]
