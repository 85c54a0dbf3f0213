# %% [markdown] tags=["slide"]
r"""
# 10. Your own data

You have a spreadsheet, and a column that you would like to predict. **What can a linear model tell you about it?**

By the end of this lesson you can:

- take a table with gaps and categories from file to prediction;
- say how far to trust the model, and each of its coefficients;
- notice when a prediction goes beyond the data.
"""

# %%
from typing import Self

import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import (
    KFold,
    TimeSeriesSplit,
    cross_val_score,
    train_test_split,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from linreg_helpers import datasets, findings
from linreg_helpers.arrays import Matrix
from linreg_helpers.closed_form import ridge_loo
from linreg_helpers.estimator import LinearModel
from linreg_helpers.exercises import question
from linreg_helpers.figures import workflow as figures
from linreg_helpers.figures.style import use_course_style
from linreg_helpers.findings import number
from linreg_helpers.live import explore
from linreg_helpers.metrics import mae, r2, rmse
from linreg_helpers.screening import screen
from linreg_helpers.tables import load_table

use_course_style()
figures.show_names_as_typed()

# %% [markdown] tags=["slide"]
r"""
## The one cell to change

Drag your file into JupyterLab's file browser, beside this notebook. Set `path` and `target`, then choose **Run ▸ Run All Cells**.
"""

# %% tags=["same", "settings"]
path = datasets.PENGUINS_FILE  # or your own: "flats.csv", "survey.xlsx"
target = "body_mass_g"  # the column to predict
exclude = []  # columns to leave out: ["agent_fee"]
rows_in_time_order = False  # True tests on the last rows, not on random ones
read_options = {}  # only if a message asks for one: {"decimal": ","}

# %% [markdown]
r"""
The file can be CSV, tab- or space-separated text, or an Excel workbook, of up to 500 MB. If it has no header, its columns are called `column_1`, `column_2` and so on. If you do not know their names, run the lesson anyway, and the message will list them.

No table to hand? The default is the full penguin table, with its species, islands and gaps. The text below teaches you how to *read* each output. The findings themselves are computed, so they will be about your data.
"""

# %% [markdown] tags=["slide"]
r"""
## 1. See what was read
"""

# %% tags=["same"]
table = load_table(path, **read_options)
print(f"{len(table):,} rows and {table.shape[1]} columns.")
print(*table.attrs["notes"], sep="\n")
table.head()

# %% [markdown]
r"""
Compare this with your file. Is the number of rows right? Are the names in the header, and do the numbers have their decimal points in the right place? `NaN` marks a gap. A mistake here would spoil everything after it, and no score would tell you.
"""

# %% [markdown] tags=["slide"]
r"""
## 2. Decide what to use
"""

# %% tags=["same"]
data = screen(table, target, exclude)
print(*data.notes, sep="\n")
data.report

# %% [markdown]
r"""
A row with no target teaches nothing, so it is dropped. So are columns that cannot help on new rows: constants, names, ids and row counters. A counter is worse than useless, because in a sorted table it gives the target away. Two checks need your own knowledge:

- **Will you know every feature at the moment of predicting?** A column that is filled in afterwards, or worked out from the target, is leakage. Add it to `exclude`.
- **Is every "number" a quantity?** Codes such as 1, 2, 3 for regions are labels. Say so with `read_options = {"text": ["region"]}`.
"""

# %% [markdown] tags=["slide"]
r"""
## 3. Put the test set away

We split before we look. What you see in a plot shapes your choices, so looking is a kind of fitting.
"""

# %% tags=["same"]
train, test, y_train, y_test = train_test_split(
    data.features,
    data.target,
    test_size=0.2,
    shuffle=not rows_in_time_order,
    random_state=0,
)
print(f"{len(train):,} training rows, {len(test):,} test rows")

# %% [markdown]
r"""
A random split assumes that the rows are independent. If several rows describe the same person or place, or are copies, then some will land on each side, and the test score will be too kind.

## 4. Look

A **pair plot** draws every pair of columns against each other. We take the target and up to three numeric features, those most correlated with it. Categories are not drawn here.
"""

# %%
numbers = pd.concat([y_train, train[data.numeric]], axis=1)
numbers = numbers.loc[:, numbers.nunique() > 1]  # a constant has no correlation
strength = numbers.corr()[target].abs().sort_values(ascending=False, kind="stable")

# %% tags=["slide"] heading="Every pair"
shown = figures.sample(numbers[strength.index[:4]])
figures.pairs(sns.pairplot(shown, corner=True, plot_kws={"s": 14, "alpha": 0.6}))

# %% [markdown]
r"""
The first column has the target along its horizontal axis. Look there for straight trends, which the model can use, and for bends, which it will miss. Separate clumps suggest a category at work. A lone point far from the rest may be a typing error: find it in your file. The histograms on the
diagonal show whether a column has a long tail, in which case its logarithm may serve better.
"""

# %% tags=["slide"] heading="Correlations"
figures.correlations(numbers[strength.index[:8]].corr())

# %% [markdown]
r"""
The first row holds each feature's correlation with the target, for up to seven features. A value near $\pm 1$ there deserves suspicion before it deserves joy. Elsewhere, values beyond about $\pm 0.9$ mark collinear features, whose separate coefficients will be unsteady. A value near 0 rules out only a
*straight* relation.
"""

# %% [markdown] tags=["slide"]
r"""
## 5. Turn everything into numbers

- A **gap** in a number gets the training median, the middle value. In a category it becomes a level of its own.
- A **category** becomes one column of 0 and 1 for each level but the commonest. This is **one-hot encoding**.

| species | is Gentoo | is Chinstrap |
|:--|:-:|:-:|
| Adelie | 0 | 0 |
| Gentoo | 1 | 0 |
| Chinstrap | 0 | 1 |
"""

# %% [markdown]
r"""
A category's **levels** are the values that it takes. Numbering them 1, 2, 3 would invent an order and a spacing. And one level must go without a column, because a full set would add up to the column of ones, a duplicate. That level is the **reference**: the others' coefficients are differences from it.

Filling gaps keeps rows that dropping would lose. It works well when gaps are few and accidental. If a value is missing *because* it is unusual, the median hides that.

Medians and levels are learned from data, so they belong in the pipeline. Here is that step, as a class like those of lesson 7. Its two parent classes supply the rest of scikit-learn's interface, and scikit-learn's own `SimpleImputer` and `OneHotEncoder` do the same jobs.
"""

# %% tags=["show"]
from linreg_helpers.encoding import Encoder

# %% [markdown] tags=["slide"]
r"""
## 6. Compare three models

The baseline, least squares and ridge, by cross-validation on the training rows.
"""

# %%
Z = make_pipeline(Encoder(), StandardScaler()).fit_transform(train)
lams = np.logspace(-2, 5, 29)
lam = lams[ridge_loo(Z, y_train, lams).argmin()]
print(f"{Z.shape[1]} columns after encoding; leave-one-out chooses λ = {lam:.3g}")

models = {
    "baseline": DummyRegressor(),  # always predicts the mean
    "least squares": make_pipeline(Encoder(), StandardScaler(), LinearModel()),
    "ridge": make_pipeline(Encoder(), StandardScaler(), LinearModel(lam=lam)),
}

# %% tags=["same"]
folds = (
    TimeSeriesSplit(5) if rows_in_time_order else KFold(5, shuffle=True, random_state=0)
)
errors = {}
for name, model in models.items():
    scores = -cross_val_score(
        model, train, y_train, cv=folds, scoring="neg_root_mean_squared_error"
    )
    errors[name] = scores.mean()
    print(
        f"{name:<14} RMSE {number(scores.mean())}, give or take {number(scores.std())}"
    )

# %% [markdown]
r"""
"Give or take" is the standard deviation over the folds. First see whether either model clearly beats the baseline. Then compare the two. With many rows and few features they will be nearly tied, and ridge may pull ahead when rows are scarce or features collinear. (For rows in time order, each fold is predicted from
earlier rows only.)

Ridge had its λ tuned on these same rows, so we ask it to win by at least 1%. Then we refit on all the training rows, and open the test set.
"""

# %% [markdown] tags=["slide"]
r"""
## 7. Test, once
"""

# %% tags=["same"]
winner = (
    "ridge" if errors["ridge"] < 0.99 * errors["least squares"] else "least squares"
)
model = models[winner].fit(train, y_train)
predictions = model.predict(test)

error = rmse(y_test, predictions)
baseline_error = rmse(y_test, np.full(len(y_test), y_train.mean()))
print(f"{winner}: RMSE {number(error)}, MAE {number(mae(y_test, predictions))}")
print(f"R² {r2(y_test, predictions):.2f}")
print(findings.verdict(error, baseline_error, len(y_test)))

# %% [markdown]
r"""
The RMSE and MAE are in the target's units, and are what to expect on new rows *like these*. Whether that is good enough depends on what you need the prediction for.
"""

# %% tags=["slide"] heading="The residuals"
figures.residuals(y_test, predictions)

# %% [markdown]
r"""
Read this as in lesson 6. A level band is healthy. A curve asks for a new feature, such as a square. A funnel suggests predicting the target's logarithm. Parallel stripes only mean that the target takes a few distinct values. If you change the model because of this plot, remember that the test set has then helped
to choose it.
"""

# %% [markdown] tags=["slide"]
r"""
## 8. How sure are the coefficients?

We would like to collect the data again many times, and watch each coefficient vary.

The **bootstrap** fakes that. Draw $m$ rows from our own $m$ rows, *with replacement*, and refit. Repeat. The middle 95% of the results is an **interval** of plausible values for each coefficient.
"""

# %% tags=["same"]
rng, y = np.random.RandomState(0), y_train.to_numpy()
resampled = []
for _ in range(400 if Z.size < 1_000_000 else 100):
    rows = rng.randint(len(Z), size=len(Z))  # some rows come twice, others not at all
    resampled.append(LinearModel(lam=model[-1].lam).fit(Z[rows], y[rows]).coef_)

# %% [markdown]
r"""
It works because our sample is the best picture that we have of the population it came from. The model's weights are per standard deviation, so the table divides each by that feature's standard deviation to return to your units.
"""

# %% tags=["slide"] heading="Coefficients, with intervals"
coefficients = findings.coefficients(model, train, np.array(resampled))
print(f"The largest effects, of {len(coefficients)}, in units of {target}:")
findings.readable(coefficients.head(10))

# %% [markdown]
r"""
Read a row like this: *between two rows that are alike in every other feature*, this change goes with that much more of the target. The last column says how far to trust its sign:

- **clear**: the interval excludes 0. About one useless feature in twenty will look clear by chance.
- **unclear**: the interval includes 0.
- **too few rows**: fewer than five training rows have this level.
- **redundant**: the column is a combination of others, or columns outnumber rows. The predictions hold, but the split between such columns is arbitrary.

If ridge won, the coefficients and their intervals are pulled toward 0. And the bootstrap, too, takes the rows to be independent, so in a
time series its intervals are too narrow.

Coefficients in different units cannot be compared, so the figure shows the effect of a typical change: one standard deviation of a number, or one level against the reference.
"""

# %% tags=["slide"] heading="The largest effects"
figures.effects(coefficients, target)

# %% [markdown] tags=["slide"]
r"""
### A coefficient is not a cause

Stretching a penguin's flipper will not make it heavier.

- A **common cause** may drive both: large birds have long flippers *and* large bodies.
- The arrow may run **backward**, from the target to the feature.
- A coefficient changes, even in sign, with **which other features** are in the model.
"""

# %% [markdown]
r"""
A regression says what goes with what, in rows gathered as these were. To learn what happens when you *change* something, you need an experiment, or assumptions that no table can check.

## 9. Predict

`forecaster` starts from a real training row, the one whose combination of values is the least unusual. Put your own values in `changes`, as `{"column name": value}`.
The test RMSE beside the prediction is a typical miss, not a bound.
"""

# %%
forecaster = findings.Forecaster(model, train)
changes = {}

prediction, warning = forecaster.predict(changes)
print(forecaster.typical | changes)
print(f"Predicted {target}: {number(prediction)}. Test RMSE: {number(error)}.", warning)

# %% [markdown] tags=["slide"]
r"""
### What if?

Push a control to its end. **Predict:** can a row be an extrapolation although each of its values has been seen?
"""

# %% tags=["same"]
explore(figures.what_if(forecaster, train, y_train, coefficients["column"]))

# %% [markdown]
r"""
It can, whenever features are related. Tall people exist, and light people exist, but someone who is very tall *and* very light may be unlike anyone in the data. So the forecaster warns when a value is outside its training range, when two levels never occurred together, and when the row has more leverage (lesson 9) than any training row.

The model returns a number either way. A warning means that no data stand behind it. The lack of a warning does not prove that some do, so look at the panels too.

## Check your understanding
"""

# %% tags=["slide"]
question("suspiciously_good")

# %% tags=["slide"]
question("not_a_cause")

# %% tags=["slide"]
question("interval_spans_zero")

# %% [markdown] tags=["slide"]
r"""
## The course in one table

| Part | What you know | Lessons |
|:--|:--|:--|
| **Hypothesis** | $X\theta$, with any features that you can invent | 1, 8, 10 |
| **Cost** | A claim about noise: a Gaussian gives squares | 2 |
| **Penalty** | A claim about weights: a Gaussian gives ridge | 9 |
| **Optimiser** | A formula, or steps guided by slope and curvature | 3, 4, 5 |
| **Judgement** | Unseen data, a baseline, and a look at the residuals | 6, 7, 8 |
"""

# %% [markdown]
r"""
## Where to go next

Change one part, and you have a new method.

- **Change the noise** to coin tosses, and maximum likelihood gives *logistic regression*, for classification. It has no closed form, and Newton's method fits it.
- **Change the hypothesis** so that the features are learned too, and you have a *neural network*, trained by mini-batch descent with weight decay.
- **Keep the whole posterior**, not only its peak, and you have *Bayesian regression*, with an uncertainty for every prediction.

## Further reading

- James, Witten, Hastie and Tibshirani, *An Introduction to Statistical Learning*: the natural next book.
- Gelman, Hill and Vehtari, *Regression and Other Stories*: regression on real data, and what it takes to speak of causes.

Back to the [map of the course](00_start_here.ipynb).
"""
