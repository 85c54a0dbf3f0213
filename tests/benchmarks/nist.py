"""Correct digits on NIST's certified linear least-squares problems.

python tests/benchmarks/nist.py FOLDER
"""

import argparse
import re
from pathlib import Path

import numpy as np
from sklearn.linear_model import LinearRegression

from linreg_helpers.estimator import LinearModel
from linreg_helpers.model import design_matrix, polynomial_features

CERTIFIED_DIGITS = 15
HEADER_LINES = 60


def read_problem(path):
    """X, y, whether there is an intercept, and the certified parameters."""
    lines = path.read_text(encoding="utf-8").splitlines()
    header = "\n".join(lines[:HEADER_LINES])
    certified = dict(re.findall(r"^\s*B(\d+)\s+(\S+)", header, flags=re.MULTILINE))
    table = np.loadtxt(lines[HEADER_LINES:])
    X, y, has_intercept = table[:, 1:], table[:, 0], "0" in certified
    if X.shape[1] == 1:
        X = polynomial_features(X, len(certified) - has_intercept)
    return X, y, has_intercept, np.array(list(certified.values()), dtype=float)


def by_estimator(estimator_class):
    def parameters(X, y, has_intercept):
        model = estimator_class(fit_intercept=has_intercept).fit(X, y)
        return np.r_[model.intercept_, model.coef_] if has_intercept else model.coef_

    return parameters


def by_lstsq(X, y, has_intercept):
    return np.linalg.lstsq(design_matrix(X) if has_intercept else X, y)[0]


def correct_digits(parameters, certified):
    """The fewest correct digits in any parameter."""
    error = np.max(np.abs(parameters / certified - 1))
    return max(0.0, -np.log10(max(error, 10.0**-CERTIFIED_DIGITS)))


METHODS = {
    "`LinearModel`": by_estimator(LinearModel),
    "`LinearRegression`": by_estimator(LinearRegression),
    "`np.linalg.lstsq`": by_lstsq,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="holds NIST's .dat files")
    folder = parser.parse_args().folder
    digits = {}
    for path in sorted(folder.glob("*.dat")):
        *problem, certified = read_problem(path)
        digits[path.stem] = [
            correct_digits(method(*problem), certified) for method in METHODS.values()
        ]
    if not digits:
        parser.error(f"there are no .dat files in {folder}")
    digits["**Worst**"] = np.min(list(digits.values()), axis=0)
    print("| Problem | " + " | ".join(METHODS) + " |")
    print("|---|" + "---:|" * len(METHODS))
    for name, row in digits.items():
        print(f"| {name} | " + " | ".join(f"{value:.1f}" for value in row) + " |")


if __name__ == "__main__":
    main()
