"""The fits that scikit-learn and Intel's build of it share. `library` is either one's linear_model module."""

from math import inf

from sklearn.base import clone

from protocol import answer, dataset, row_weights, tolerance

# High enough that the tolerance, and not this, ends a fit.
MAX_ITERATIONS = 10_000


def fitting(estimator, x, y, weights=None):
    return lambda: estimator.fit(x, y, sample_weight=weights), lambda fitted: answer(fitted.coef_, fitted.intercept_)


def one_against_rest(estimator, x, bits):
    """A binary fit for each label. Bit k of an outcome says whether the row has label k."""
    labels = [(bits >> k) & 1 for k in range(int(bits.max()).bit_length())]

    def report(fits):
        return answer([fit.coef_ for fit in fits], [fit.intercept_ for fit in fits])

    return lambda: [clone(estimator).fit(x, y) for y in labels], report


def logistic(library, request):
    x, y = dataset(request)
    penalty = request.get("l1") or request.get("l2")
    estimator = library.LogisticRegression(
        C=1 / (len(y) * penalty) if penalty else inf,
        max_iter=MAX_ITERATIONS,
        random_state=0,
        **({"l1_ratio": 1} if "l1" in request else {}),
        **tolerance(request),
        **request["options"],
    )
    if request["model"] == "multilabel":
        return one_against_rest(estimator, x, y)
    return fitting(estimator, x, y, row_weights(request))


def ridge(library, request):
    x, y = dataset(request)
    return fitting(library.Ridge(alpha=len(y) * request.get("l2", 0)), x, y)


def lasso(library, request):
    x, y = dataset(request)
    return fitting(library.Lasso(alpha=request["l1"], max_iter=MAX_ITERATIONS, **tolerance(request)), x, y)
