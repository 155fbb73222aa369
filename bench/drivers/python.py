"""The driver of scikit-learn, glum and statsmodels. A task imports what only it needs, to keep the start short."""

from functools import partial

import numpy as np
from sklearn import linear_model
from sklearn.feature_extraction.text import TfidfVectorizer

from estimators import MAX_ITERATIONS, fitting, lasso, logistic, ridge
from protocol import answer, dataset, serve, tolerance


def nothing(_value):
    return None


def read_table(path):
    import pandas

    return pandas.read_csv(path, keep_default_na=False)


def glum_family(request):
    return "poisson" if request.get("model") == "poisson" else "binomial"


def split_table(request):
    """The formula's predictors, with text as categories, and its outcome."""
    outcome, terms = request["formula"].split(" ~ ")
    table = read_table(request["data"])
    x = table[terms.split(" + ")]
    return x.astype({name: "category" for name in x.select_dtypes(exclude="number")}), table[outcome].to_numpy()


def log_likelihood(request, y, mean):
    from scipy import stats

    distribution = stats.poisson if request.get("model") == "poisson" else stats.bernoulli
    return float(np.sum(distribution.logpmf(y, mean)))


def poisson(request):
    estimator = linear_model.PoissonRegressor(
        alpha=request["l2"], max_iter=MAX_ITERATIONS, **tolerance(request), **request["options"]
    )
    return fitting(estimator, *dataset(request))


def poisson_table(request):
    from sklearn.compose import make_column_transformer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder

    x, y = split_table(request)
    factors = list(x.select_dtypes("category"))
    pipeline = make_pipeline(
        make_column_transformer((OneHotEncoder(drop="first"), factors), remainder="passthrough"),
        linear_model.PoissonRegressor(alpha=0, max_iter=MAX_ITERATIONS, **request["options"]),
    )
    return lambda: pipeline.fit(x, y), lambda fitted: log_likelihood(request, y, fitted.predict(x))


def glum(request):
    from glum import GeneralizedLinearRegressor

    estimator = GeneralizedLinearRegressor(
        family=glum_family(request), alpha=request["l2"], l1_ratio=0, **tolerance(request, "gradient_tol")
    )
    return fitting(estimator, *dataset(request))


def glum_table(request):
    from glum import GeneralizedLinearRegressor

    x, y = split_table(request)

    def call():
        fitted = GeneralizedLinearRegressor(family=glum_family(request), alpha=0, drop_first=True).fit(x, y)
        fitted.std_errors(x, y, robust=False)
        return fitted

    return call, lambda fitted: log_likelihood(request, y, fitted.predict(x))


def statsmodels(request):
    from statsmodels.discrete.discrete_model import Logit

    x, y = dataset(request)
    design = np.column_stack([np.ones(len(y)), x])

    def call():
        fitted = Logit(y, design).fit(disp=False, **tolerance(request))
        return fitted.params, fitted.bse

    return call, lambda value: answer(value[0][1:], value[0][0])


def probabilities(request):
    x, _ = dataset(request)
    model = logistic(linear_model, request)[0]()
    return lambda: model.predict_proba(x), nothing


def one_row(request):
    row = dataset(request)[0][:1]
    model = logistic(linear_model, request)[0]()
    return lambda: model.predict(row), nothing


def sgd(request):
    estimator = linear_model.SGDClassifier(loss="log_loss", alpha=request["l2"], max_iter=1, tol=None, random_state=0)
    return fitting(estimator, *dataset(request))


def text(request):
    table = read_table(request["data"])
    estimator = linear_model.LogisticRegression(C=1 / (len(table) * request["l2"]), max_iter=MAX_ITERATIONS)
    return lambda: estimator.fit(TfidfVectorizer().fit_transform(table["body"]), table["topic"]), nothing


serve(
    {
        "logistic": partial(logistic, linear_model),
        "ridge": partial(ridge, linear_model),
        "lasso": partial(lasso, linear_model),
        "poisson": poisson,
        "poisson-table": poisson_table,
        "glum": glum,
        "glum-table": glum_table,
        "statsmodels": statsmodels,
        "probabilities": probabilities,
        "one-row": one_row,
        "sgd": sgd,
        "text": text,
    }
)
