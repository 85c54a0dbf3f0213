# %% [markdown] tags=["slide"] question="What do you do when the residuals complain?"
r"""
# 12. Mending a model

Lesson 6 found a funnel in one residual plot and a curve in another, and left them there. **How do you mend them?**

By the end of this lesson you can:

- close a funnel, follow a curve, and give each group its own line;
- find the rows that decide a fit;
- build all of it with pandas and scikit-learn.

On your own, allow about <<minutes>> minutes.
"""

# %%
import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    PolynomialFeatures,
    SplineTransformer,
    StandardScaler,
)

from linreg_helpers import datasets
from linreg_helpers.arrays import Matrix, Vector
from linreg_helpers.closed_form import fit_line
from linreg_helpers.exercises import check, hint, progress, question, solution
from linreg_helpers.figures import mending as figures
from linreg_helpers.figures.style import use_course_style
from linreg_helpers.live import explore
from linreg_helpers.metrics import rmse
from linreg_helpers.model import design_matrix
from linreg_helpers.uncertainty import f_statistic, noise_variance, standard_errors

use_course_style()
np.set_printoptions(precision=3, suppress=True)

# %% [markdown]
r"""
First, two questions from earlier lessons. Answer from memory.
"""

# %% tags=["slide"] heading="Do you remember?"
question("recall_funnel")

# %% tags=["slide"] heading="Do you remember?"
question("recall_leverage")

# %% [markdown] tags=["slide"]
r"""
## Diagnose, change, refit, interpret

Every repair in this lesson goes round that loop. We start with Engel's households, in a **pandas** table.
"""

# %% tags=["same"]
engel = pd.read_csv(datasets.ENGEL_FILE)
engel.describe().round()

# %% [markdown]
r"""
A pandas table, or `DataFrame`, is an array whose columns have names. `describe` is the first thing to call on one. Here it shows a long tail: three quarters of the incomes are below 1,164 francs, and the largest is 4,958. These few lines are most of the pandas that you need.

| To get | Write |
|:--|:--|
| one column | `engel["income"]` |
| a table of some columns, as scikit-learn wants | `engel[["income"]]` |
| all but some columns | `engel.drop(columns=["food"])` |
| the rows that pass a test | `engel[engel["income"] < 3000]` |
| the number of gaps in each column | `engel.isna().sum()` |
| the rows with no gap in a column | `engel.dropna(subset=["food"])` |
| a copy with its gaps filled | `engel.fillna({"income": 900})` |
| a copy with a new or changed column | `engel.assign(share=engel["food"] / engel["income"])` |
| one cell, to read or to correct | `engel.loc[3, "income"]` |
| a plain NumPy array | `engel["income"].to_numpy()` |

## A funnel

Richer households differ more in what they spend. One remedy is to change the ruler: raise both columns to a power below 1. The square root, for one, turns 1, 100 and 10,000 into 1, 10 and 100. Near 0, a power squeezes values in almost the same way as the logarithm does, so the logarithm takes the place of the power 0.
"""

# %%
income, food = engel["income"].to_numpy(), engel["food"].to_numpy()
X = design_matrix(income)

# %% [markdown] tags=["slide"]
r"""
### Another ruler

At each power we fit a line, and plot what it leaves.
"""

# %% tags=["same"]
explore(figures.powers(income, food))

# %% [markdown] tags=["explains"]
r"""
In francs, the richer half strays more than twice as far from the line as the poorer half. In logarithms the two are nearly alike. So the households differ by about the same *percentage*, whatever their income. The lone household at the far right has come back toward the others, too.
"""

# %% [markdown] tags=["slide"]
r"""
### Remedy 1: logarithms

$$
\log y = \theta_0 + \theta_1 \log x + \varepsilon
\quad\Longleftrightarrow\quad
y = e^{\theta_0}\, x^{\theta_1}\, e^{\varepsilon}
$$

The noise now *multiplies*. And 1% more $x$ goes with about $\theta_1$% more $y$.
"""

# %% [markdown]
r"""
The last sentence holds because $1.01^{\theta_1} \approx 1 + 0.01\, \theta_1$. Economists call such a slope an **elasticity**. Logarithms need positive values.

`TransformedTargetRegressor` takes the target's logarithm before fitting, and undoes it after predicting. So its predictions are in francs, and can be compared with any other model's.
"""

# %% tags=["slide"] heading="Engel, in logarithms"
on_log_income = make_pipeline(FunctionTransformer(np.log), LinearRegression())
in_logs = TransformedTargetRegressor(on_log_income, func=np.log, inverse_func=np.exp)
in_logs.fit(engel[["income"]], engel["food"])
print(f"elasticity: {in_logs.regressor_[-1].coef_[0]:.3f}")
print(in_logs.predict(pd.DataFrame({"income": [500, 1000, 2000]})).round())

# %% [markdown]
r"""
A household with 1% more income spends 0.856% more on food. That is less than 1%, so food's *share* of the budget falls as income rises. This is Engel's law.

One catch: undoing the logarithm gives a typical household, not the mean. If the noise in logarithms is symmetric, it gives the median, which is lower: by only 1% here, but by far more when the noise is large.

### Remedy 2: weights on the rows

Perhaps you want a slope in francs. Then keep the line, and go back to lesson 2 with a different $\sigma_i$ for each row. The log-likelihood becomes $-\sum_i r_i^2/2\sigma_i^2$, plus terms with no $\theta$ in them.
"""

# %% [markdown] tags=["slide"]
r"""
### Weighted least squares

$$
\text{minimise} \quad \sum_i \left(\frac{r_i}{\sigma_i}\right)^2
$$

Each miss is measured against its own noise. A row with twice the noise counts a quarter as much.
"""

# %% [markdown]
r"""
Doubling every $\sigma_i$ would not change the winner, so we need only their proportions.

### Exercise: a weighted fit

`X` has its column of ones, and `sigmas` has one entry for each row. Return the $\theta$ that minimises this sum. You can do it with one call of `np.linalg.lstsq`.
"""


# %%
def my_weighted_fit(X: Matrix, y: Vector, sigmas: Vector) -> Vector:
    return ...


check("weighted_fit", my_weighted_fit)

# %% tags=["show", "folded", "slide"] heading="Noise in proportion to income"
from linreg_helpers.closed_form import weighted_fit

# %% tags=["same"]
library = LinearRegression().fit(engel[["income"]], food, sample_weight=1 / income**2)
print(f"plain:        {fit_line(income, food)[1]:.3f}")
print(f"weighted:     {weighted_fit(X, food, income)[1]:.3f}")
print(f"scikit-learn: {library.coef_[0]:.3f}")

# %% [markdown]
r"""
Note that `sample_weight` wants $1/\sigma_i^2$. If the truth were a straight line, both fits would aim at the same slope, and the weighted one would scatter less. Here they differ a good deal. That fits what the logarithms told us: the truth bends, and the weighted fit listens to the poorer households, where it is steeper.

### Remedy 3: keep the fit, and mend its errors

A funnel does not bias least squares. But it does break lesson 11's standard errors, which assumed one $\sigma$. Without that assumption, the same derivation stops one step earlier.
"""

# %% [markdown] tags=["slide"]
r"""
### Robust standard errors

$$
\text{variance of } \hat\theta_j = \sum_i A_{ji}^2\, \sigma_i^2, \qquad \hat\theta = Ay
$$

For each $\sigma_i$, put in that row's leave-one-out residual, $r_i/(1 - P_{ii})$. This recipe is called **HC3**.
"""

# %% [markdown]
r"""
One residual is a very poor estimate of one $\sigma_i$. But we need only the sum, in which the errors tend to even out. (Lesson 10 also scaled the sum by $(m - n - 1)/m$, which matters only when there are many columns.)
"""

# %% tags=["show", "slide"] heading="Robust errors, in code"
from linreg_helpers.uncertainty import left_out_residuals, robust_errors

# %% tags=["same"]
print(f"classical: {standard_errors(X, food)[1]:.3f}")
print(f"robust:    {robust_errors(X, food)[1]:.3f}")

# %% [markdown]
r"""
The classical error claims more than four times the precision that the robust one does. The rows that decide the slope are the richest, and they are also the noisiest. In statsmodels, ask for these errors with `fit(cov_type="HC3")`.

## A curve

The CO₂ residuals formed a U. The first thing to try is a square. `PolynomialFeatures` is scikit-learn's version of lesson 8's function. We standardise first, since powers of numbers near 2,000 are nearly collinear.
"""

# %% tags=["slide"] heading="A square for the curve"
year, ppm = datasets.co2()
years = year.reshape(-1, 1)
for degree in [1, 2]:
    powers = PolynomialFeatures(degree, include_bias=False)  # no column of ones
    curve = make_pipeline(StandardScaler(), powers, LinearRegression()).fit(years, ppm)
    print(f"degree {degree}: RMSE {rmse(ppm, curve.predict(years)):.2f} ppm")

# %% [markdown]
r"""
One column removes more than half of the miss. But a polynomial is one formula for the whole range, so bending it in one place disturbs it everywhere. There is a more local way. Choose a place $k$, called a **knot**, and add this column:
"""

# %% [markdown] tags=["slide"]
r"""
### A hinge

$$
h_\theta(x) = \theta_0 + \theta_1 x + \theta_2 \max(x - k,\, 0)
$$

Before the knot the slope is $\theta_1$. After it the slope is $\theta_1 + \theta_2$. The two pieces meet.
"""

# %% [markdown]
r"""
### Exercise: hinges

`x` and `knots` are flat vectors. Return a table of features, with no ones: first `x`, and then one hinge for each knot.
"""


# %%
def my_hinge_features(x: Vector, knots: Vector) -> Matrix:
    return ...


check("hinge_features", my_hinge_features)

# %% tags=["show", "folded"]
from linreg_helpers.model import hinge_features

# %% [markdown] tags=["slide"]
r"""
### One bend

For each knot, least squares finds the other three numbers.
"""

# %% tags=["same"]
explore(figures.knot(year, ppm, hinge_features))

# %% [markdown] tags=["explains"]
r"""
With a knot in the middle 1970s, two straight pieces do a little better than the parabola. Do not conclude that something happened in that year: a smooth curve would have a best knot too. And we chose the knot by looking, so it counts as one more fitted parameter.
"""

# %% [markdown]
r"""
Several hinges make a chain of straight pieces. Cube each hinge, add $x^2$ and $x^3$, and the corners become smooth. That is a cubic **spline**. `SplineTransformer` makes columns that give the same curves, and are far less collinear.

How many knots? `GridSearchCV` cross-validates each value on a list, and refits with the best. In `"splinetransformer__n_knots"`, the part before the two underscores names the step of the pipeline, and the part after names its setting. We return to lesson 8's wave, where we know the truth.
"""

# %% tags=["slide"] heading="Choosing the number of knots"
x_wave, y_wave = datasets.wave(40, seed=2)
spline = SplineTransformer(extrapolation="linear", include_bias=False)
search = GridSearchCV(
    make_pipeline(spline, LinearRegression()),
    {"splinetransformer__n_knots": [2, 3, 4, 6, 9, 13]},
    cv=KFold(5, shuffle=True, random_state=0),
    scoring="neg_root_mean_squared_error",
).fit(x_wave.reshape(-1, 1), y_wave)
print(search.best_params_, -search.cv_results_["mean_test_score"].round(2))

# %% [markdown]
r"""
The count includes the two ends, so 2 knots is a single cubic. It wins, as degree 3 did in lesson 8, with 3 and 4 knots close behind. A spline's advantage shows at the edges, when you use many columns. Give a spline and a polynomial eleven each. For the spline that takes 10 knots: $x$, $x^2$, $x^3$, and a hinge at each of the 8 inner ones.
"""

# %%
places = np.linspace(-1.25, 1.25, 201)
rivals = {
    "polynomial": PolynomialFeatures(11, include_bias=False),
    "spline": SplineTransformer(10, extrapolation="linear", include_bias=False),
}
curves = {
    name: make_pipeline(columns, LinearRegression())
    .fit(x_wave.reshape(-1, 1), y_wave)
    .predict(places.reshape(-1, 1))
    for name, columns in rivals.items()
}

# %% tags=["slide"] heading="Eleven columns each"
figures.rival_curves(x_wave, y_wave, places, curves)

# %% [markdown]
r"""
In the middle they agree. Just past the data, the highest power takes over the polynomial. The spline is never more than a cubic, and we told it to go on straight. Neither *knows* what happens out there, but the spline fails more gently.
"""

# %% [markdown]
r"""
<<pause>>
"""

# %% [markdown]
r"""
## Groups

Our penguins are three species, and so far we have drawn one line through them all. As in lesson 10, a category becomes **flags**: a column of 0 and 1 for each level but one, the reference. A flag's weight lifts that group's line, so the lines are parallel.

To let a slope differ too, multiply the flag by the feature. A product of two columns is an **interaction**. With one flag $g$:
"""

# %% [markdown] tags=["slide"]
r"""
### An interaction

$$
h_\theta = \theta_0 + \theta_1 x + \theta_2\, g + \theta_3\, g x
$$

| Group | Intercept | Slope |
|:--|:--|:--|
| the reference, $g = 0$ | $\theta_0$ | $\theta_1$ |
| the other, $g = 1$ | $\theta_0 + \theta_2$ | $\theta_1 + \theta_3$ |
"""

# %% [markdown]
r"""
Take care in reading these. $\theta_1$ is now the slope of the reference group alone, and $\theta_2$ is the gap between the groups at $x = 0$ alone.

### Exercise: repair the design

`group` holds 0, 1, 2, … for each sample, and group 0 is the reference. This should return a design matrix that gives each group its own line, with no column that is a combination of the others. It has two faults. Keep the columns in their order.
"""

# %% tags=["show"]
from linreg_helpers.exercises.mending import my_separate_lines

check("separate_lines", my_separate_lines)

# %% [markdown]
r"""
In daily work, `OneHotEncoder` makes the flags, and `ColumnTransformer` sends each column of a table to its own step. It takes a list of *(a name, a step, the columns)*, and drops every column that you do not list. `PolynomialFeatures` with `interaction_only=True` then adds the product of every pair.
"""

# %% tags=["slide"] heading="Flags and products, in a pipeline"
penguins = pd.read_csv(datasets.PENGUINS_FILE).dropna(subset=["body_mass_g"])
mass = penguins["body_mass_g"].to_numpy()

flags = ("flags", OneHotEncoder(drop="first", sparse_output=False), ["species"])
parallel = ColumnTransformer([("number", "passthrough", ["flipper_length_mm"]), flags])
products = PolynomialFeatures(2, interaction_only=True, include_bias=False)
separate = make_pipeline(parallel, products)
print(*separate.fit(penguins).get_feature_names_out(), sep="\n")

# %% [markdown]
r"""
A space in a name marks a product. No penguin is of two species, so the last column is all zeros, and we leave it out of the count. Do the species really need their own slopes for the flipper? That is a question about two columns at once, so it calls for lesson 11's $F$.
"""

# %% tags=["slide"] heading="Do the slopes differ?"
from scipy import stats

X_parallel = design_matrix(parallel.fit_transform(penguins))
X_separate = design_matrix(separate.fit_transform(penguins)[:, :-1])
F = f_statistic(X_parallel, X_separate, mass)
print(f"F = {F:.2f}, p = {stats.f.sf(F, 2, len(mass) - 6):.3f}")

# %% [markdown]
r"""
In this model they do. (Add `sex`, and the evidence weakens to $p = 0.08$.) statsmodels can build the same columns from a **formula**, in which `a * b` stands for both columns and their interaction, and `I(a**2)` for a square. It adds the ones and makes the flags by itself, and drops any row with a gap.
"""

# %% tags=["slide"] heading="The same model, as a formula"
import statsmodels.formula.api as smf

fit = smf.ols("body_mass_g ~ flipper_length_mm * species", penguins).fit()
fit.conf_int().assign(coef=fit.params).round(1)

# %% [markdown]
r"""
The columns 0 and 1 are the ends of each 95% interval. An Adelie gains 32.8 g for each millimetre. A Gentoo gains 21.8 g *more* than that, and a Chinstrap cannot be told from an Adelie. The flags' own coefficients look absurd, because they compare penguins with flippers of length 0.

Now for a feature on which the groups matter far more.
"""

# %% [markdown] tags=["slide"]
r"""
### Bill depth

Across all the penguins, a deeper bill goes with a lighter bird.
"""

# %% tags=["same"]
depth, species = penguins["bill_depth_mm"].to_numpy(), penguins["species"].to_numpy()
explore(figures.species_lines(depth, mass, species))

# %% [markdown] tags=["explains"]
r"""
The slope is −192 alone, and +257 given species. A trend that holds in every group has reversed in the whole. This is **Simpson's paradox**. Gentoos are heavy *and* have shallow bills, so the single line mostly compares Gentoos with the rest.
"""

# %% [markdown] tags=["slide"]
r"""
### What a missing column does

Suppose that $y = \theta_0 + \theta_1 x + \theta_2 z$ plus noise, and we leave out $z$. If $z$ rises by $b$ for each unit of $x$, then

$$
\text{the slope of } x \text{ alone} = \theta_1 + \theta_2\, b
$$

$x$ gets the credit for the part of $z$ that moves with it.
"""

# %% [markdown]
r"""
To see why, write $z = a + bx$ plus a leftover that is unrelated to $x$, and substitute. The terms in $x$ add up to $(\theta_1 + \theta_2 b)\, x$. The extra part is called **omitted-variable bias**. With several missing columns, each adds a term of its own. For fitted slopes the rule is exact, and we can check it on the two flags.
"""

# %% tags=["slide"] heading="Accounting for the reversal"
is_species = [1.0 * (species == name) for name in ("Chinstrap", "Gentoo")]
X_depth = design_matrix(np.column_stack([depth, *is_species]))
_, given_species, *lifts = np.linalg.lstsq(X_depth, mass)[0]
borrowed = np.dot(lifts, [fit_line(depth, flag)[1] for flag in is_species])
print(f"given species {given_species:+.1f}, borrowed from it {borrowed:+.1f}")
print(
    f"their sum {given_species + borrowed:+.1f}, alone {fit_line(depth, mass)[1]:+.1f}"
)

# %% [markdown]
r"""
Neither slope is wrong. They answer different questions: "of any two penguins" and "of two of the same species". No standard error warns you of a column that you never measured. That is the deepest reason why a coefficient is not a cause.

## Rows that decide the fit

Some rows matter far more than others. To measure one row's **influence**, leave it out, refit, and add up the squared changes in all the fitted values.

Lesson 9 saves us the refit. Leaving out row $i$ is the same as moving its target onto the fit without it: a change of $e_i = r_i/(1 - P_{ii})$, its leave-one-out residual. Since $\hat y = Py$, the fitted values move by $e_i$ times column $i$ of $P$. $P$ is symmetric, and projecting twice is the same as projecting once. So $P^\top P = PP = P$, and that column's squared length is $P_{ii}$. The squared changes therefore add up to $P_{ii}\, e_i^2$.
"""

# %% [markdown] tags=["slide"]
r"""
### Cook's distance

$$
D_i = \frac{P_{ii}\; e_i^2}{(n + 1)\, s^2}, \qquad e_i = \frac{r_i}{1 - P_{ii}}
$$

Near 1, one row moves the fit about as far as all the noise together does.
"""

# %% [markdown]
r"""
That is what the divisor is for. The fit absorbs $n + 1$ directions of the noise, as in lesson 11, so noise moves the fitted values by a squared length of about $(n + 1)\, \sigma^2$.

### Exercise: Cook's distance

`X` has its column of ones. Return every row's distance, as a flat vector. You may use `noise_variance`, and `left_out_residuals`, which returns the $e_i$ and the leverages.
"""


# %%
def my_cooks_distances(X: Matrix, y: Vector) -> Vector:
    return ...


check("cooks_distances", my_cooks_distances)

# %% tags=["show", "folded"]
from linreg_helpers.uncertainty import cooks_distances

# %% [markdown] tags=["slide"]
r"""
### One penguin, anywhere

Fifteen real penguins, and one that you place.
"""

# %% tags=["same"]
flipper = penguins["flipper_length_mm"].to_numpy()
explore(figures.influence(flipper[::24], mass[::24], cooks_distances))

# %% [markdown] tags=["explains"]
r"""
Leverage depends only on how unusual the *features* are. It is the power to move the line. A row uses that power only if its target disagrees with the others. And when it does, it drags the line toward itself, so its residual understates its real miss.
"""

# %% tags=["slide"] heading="Engel's richest household"
distances = cooks_distances(X, food)
others = distances < distances.max()
print("the largest distances:", np.sort(distances)[::-1][:3].round(1))
print(f"slope with it {fit_line(income, food)[1]:.3f}")
print(f"without it    {fit_line(income[others], food[others])[1]:.3f}")
in_logarithms = cooks_distances(design_matrix(np.log(income)), np.log(food))
print(f"the largest in logarithms: {in_logarithms.max():.2f}")

# %% [markdown]
r"""
One household in 235 moves the slope by more than four classical standard errors. It is also most of the reason why the robust error was so large.

Do not delete such a row just for that. Look it up. If it is a typing error, correct it or drop it, and say so. If it is real, the model may be at fault. Here it was: in logarithms, no household comes near 1.

## Rows that are not independent

One assumption is left, and a residual plot seldom shows its failure. Suppose that we weigh every penguin four times, get the same readings, and enter each as a row.
"""

# %% tags=["slide"] heading="Four times the rows, and no new penguin"
X_once = design_matrix(flipper)
X_copies, mass_copies = np.repeat(X_once, 4, axis=0), np.repeat(mass, 4)
print(f"once:       {standard_errors(X_once, mass)[1]:.2f}")
print(f"four times: {standard_errors(X_copies, mass_copies)[1]:.2f}")
print(f"and by HC3: {robust_errors(X_copies, mass_copies)[1]:.2f}")

# %% [markdown]
r"""
We have learned nothing new, and the standard error has halved. HC3 is fooled too. Milder forms of this are everywhere: pupils in one class, visits by one patient, one year after another. You find them by asking how the data were gathered.

- **For groups,** make the group the unit. Average its rows, or resample whole groups in the bootstrap. Cross-validate with `GroupKFold`, which keeps each group on one side.
- **For time,** plot each residual against the one before, and split by time.
"""

# %% [markdown] tags=["slide"]
r"""
## Takeaways

| You see | Try |
|:--|:--|
| A funnel | Logarithms; weights; or robust errors |
| A curve | A square; then a spline |
| Groups with their own trends | Flags, and their interactions |
| A large Cook's distance | Checking the row, and then the model |
| Rows that come in clusters | Counting and splitting by cluster |
"""

# %% [markdown]
r"""
After each change, plot the residuals again. Make these choices on the training rows, since each is a kind of fitting.

## Check your understanding
"""

# %% tags=["slide"]
question("robust_errors_change")

# %% tags=["slide"]
question("which_slope")

# %% tags=["slide"]
question("influential_row")

# %% [markdown]
r"""
## Practice

### On paper: read an interaction

A model of mass in grams is $3700 + 33x + 600g + 22gx$. Here $x$ is the flipper length beyond 200 mm, and $g$ is 1 for a Gentoo and 0 for an Adelie. What does it predict for a Gentoo with a 220 mm flipper?
"""

# %%
my_mass = ...

check("paper_interaction", my_mass)

# %% [markdown]
r"""
### Somewhere new: the seasons

Within each year, CO₂ falls and rises as plants grow and decay. With $t$ in years, a fair model is

$$
y = \theta_0 + \theta_1 t + a \sin(2\pi t + \varphi)
$$

You know neither the size $a$ of the swing, nor its timing $\varphi$ (phi). Return the least-squares value of $a \ge 0$. It does not look like linear regression, but with the right columns it is. You will need $\sin(u + v) = \sin u \cos v + \cos u \sin v$.
"""


# %%
def my_yearly_swing(t: Vector, y: Vector) -> float:
    return ...


check("yearly_swing", my_yearly_swing)

# %% [markdown]
r"""
## Going further: double descent

Lesson 8 said that too many features make the test error soar. What if we go on, to more features than samples? Many $\theta$ then fit the data exactly, and `lstsq` takes the shortest. We make up 30 samples whose target depends a little on each of 120 features, and give the model more and more of them.
"""


# %%
def test_errors(counts: Vector, rng: np.random.RandomState) -> list[float]:
    features = rng.normal(size=(230, 120))
    target = features.sum(axis=1) / np.sqrt(120) + rng.normal(0, 0.2, 230)
    thetas = [np.linalg.lstsq(features[:30, :n], target[:30])[0] for n in counts]
    return [rmse(target[30:], features[30:, : len(t)] @ t) ** 2 for t in thetas]


counts = np.array([1, 5, 10, 15, 20, 25, 28, 30, 32, 35, 40, 50, 60, 80, 100, 120])
rng = np.random.RandomState(0)
typical = np.median([test_errors(counts, rng) for _ in range(40)], axis=0)

# %% tags=["slide"] heading="Past the peak"
figures.double_descent(counts, typical, samples=30)

# %% [markdown]
r"""
The error peaks at 30 features, where exactly one $\theta$ fits, however huge it has to be. Beyond that there is a choice, and taking the shortest acts like a ridge penalty. The error comes down again, here to below where it began. This is called **double descent**, after problems in which the error also dips before the peak. It is one clue to why very large neural networks can fit their training data exactly, and still predict well.

## Further reading

- Gelman, Hill and Vehtari, *Regression and Other Stories*: transformations, interactions, and what it takes to speak of causes.
- James, Witten, Hastie and Tibshirani, *An Introduction to Statistical Learning*: splines, in its chapter "Moving Beyond Linearity".
"""

# %% [markdown] tags=["notebook-only"]
r"""
## Your progress
"""

# %% tags=["personal"]
progress()

# %% [markdown]
r"""
**Next:** so far we have told you what was wrong with each table. In <<next>>, nobody does.
"""
