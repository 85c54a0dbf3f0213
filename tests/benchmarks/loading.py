"""Time load_table beside pandas.read_csv: python tests/benchmarks/loading.py"""

import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from linreg_helpers.tables import load_table

MILLION = 1_000_000


def numbers(rows):
    values = np.random.default_rng(0).normal(50, 20, (rows, 6)).round(4)
    return pd.DataFrame(values, columns=list("abcdef"))


def with_categories_and_dates(rows):
    rng = np.random.default_rng(1)
    days = pd.date_range("2015-01-01", periods=3650).strftime("%Y-%m-%d")
    return numbers(rows).assign(
        town=rng.choice(["Köln", "New York", "Lima", "NA"], rows),
        day=rng.choice(days.to_numpy(), rows),
    )


def with_distinct_names(rows):
    return numbers(rows).assign(name=[f"customer {row}" for row in range(rows)])


CASES = [
    ("numbers, categories, dates", with_categories_and_dates, 300, {}),
    ("numbers", numbers, MILLION, {}),
    ("numbers with decimal commas", numbers, MILLION, {"sep": ";", "decimal": ","}),
    ("numbers, categories, dates", with_categories_and_dates, MILLION, {}),
    ("numbers, a different name in each row", with_distinct_names, MILLION, {}),
]


def best_times(*calls):
    """Alternate the calls, so that a busy spell slows all of them alike."""
    rounds = [[timeit.timeit(call, number=1) for call in calls] for _ in range(3)]
    return np.min(rounds, axis=0)


def main():
    print("| Columns | Rows | `load_table` | `pandas.read_csv` | Ratio |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for description, make_table, rows, dialect in CASES:
            make_table(rows).to_csv(path, index=False, **dialect)
            ours, theirs = best_times(
                partial(load_table, path), partial(pd.read_csv, path, **dialect)
            )
            print(
                f"| {description} | {rows:,} | {ours * 1000:,.0f} ms "
                f"| {theirs * 1000:,.0f} ms | {ours / theirs:.2f} |"
            )


if __name__ == "__main__":
    main()
