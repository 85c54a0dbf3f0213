"""Turn a screened table into numbers. Lesson 10 shows this class."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from linreg_helpers.arrays import Matrix


class Encoder(TransformerMixin, BaseEstimator):
    """Fills gaps, and turns each category into columns of 0 and 1."""

    def fit(self, table: pd.DataFrame, y: object = None) -> Self:
        self.medians_ = table.select_dtypes("number").median().fillna(0)
        labels = table.select_dtypes(exclude="number").fillna("(gap)")
        # Commonest first. That level is the reference, and gets no column.
        self.levels_ = {name: labels[name].value_counts().index for name in labels}
        return self

    def transform(self, table: pd.DataFrame) -> Matrix:
        numbers = table[self.medians_.index].to_numpy(dtype=float)
        columns = [np.where(np.isnan(numbers), self.medians_, numbers)]
        for name, levels in self.levels_.items():
            positions = levels.get_indexer(table[name].fillna("(gap)"))
            columns.append(positions[:, None] == np.arange(1, len(levels)))
        return np.hstack(columns)
