"""The least objective of a well-conditioned problem, by SciPy's L-BFGS-B, from the models' definitions."""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix, diags
from scipy.special import expit, log_softmax, xlogy

from protocol import dataset, serve


def binary(eta, y, _):
    margin = (2 * y - 1) * eta[:, 0]
    return np.logaddexp(0, -margin).sum(), ((1 - 2 * y) * expit(-margin))[:, None], []


def linear(eta, y, _):
    residual = eta - y[:, None]
    return (residual**2).sum() / 2, residual, []


def poisson(eta, y, _):
    mean = np.exp(eta[:, 0])
    return (mean - y + xlogy(y, y) - y * eta[:, 0]).sum(), (mean - y)[:, None], []


def multinomial(eta, y, _):
    logs, rows = log_softmax(eta, axis=1), np.arange(len(y))
    gradient = np.exp(logs)
    gradient[rows, y] -= 1
    return -logs[rows, y].sum(), gradient, []


def ordinal(eta, y, gaps):
    """The first threshold is 0, since eta has an intercept. `gaps` are the logs of the distances to the others."""
    thresholds = np.concatenate([[-np.inf, 0], np.cumsum(np.exp(gaps)), [np.inf]])
    upper, lower = expit(thresholds[y + 1] - eta[:, 0]), expit(thresholds[y] - eta[:, 0])
    by_upper, by_lower = -upper * (1 - upper) / (upper - lower), lower * (1 - lower) / (upper - lower)
    by_threshold = np.bincount(y + 1, by_upper, len(thresholds)) + np.bincount(y, by_lower, len(thresholds))
    by_gap = np.cumsum(by_threshold[-2:1:-1])[::-1] * np.exp(gaps)
    return -np.log(upper - lower).sum(), -(by_upper + by_lower)[:, None], by_gap


def optimum(request):
    """`isPair`: our side's second column is the sum of the first two, so its first coefficient is their difference."""
    x, y = dataset({**request, "double": True})
    model, l1, l2 = request["model"], request.get("l1", 0), request.get("l2", 0)
    weight, is_pair = request["options"]["rows"], request["options"]["isPair"]
    loss = globals()[model]
    outputs = y.max() + 1 if model == "multinomial" else 1
    extra = y.max() - 1 if model == "ordinal" else 0
    x = csr_matrix(x)
    scales = 1 / np.sqrt(np.ravel(x.multiply(x).mean(axis=0)) + 4 * l2 + 1e-300)
    x = x @ diags(scales)
    if x.nnz > x.shape[0] * x.shape[1] / 2:
        x = x.toarray()
    # A lasso's coefficients are differences of parts that are not negative. The signs of a pair's are known.
    penalties = np.repeat(l1 * scales, outputs) * np.ones((2 if l1 else 1, 1))
    if is_pair and l1:
        penalties[:, :2] = np.outer([1, -1], [-l1, 2 * l1] * scales[:2])

    def objective(point):
        parts = point[: penalties.size].reshape(penalties.shape)
        scaled = (parts[0] - parts[1] if l1 else parts[0]).reshape(-1, outputs)
        intercepts, gaps = point[penalties.size :][:outputs], point[len(point) - extra :]
        total, by_eta, by_gap = loss(x @ scaled + intercepts, y, gaps)
        ours = scaled * scales[:, None]
        if is_pair:
            ours[0] -= ours[1]
        pull = l2 * ours
        if is_pair:
            pull[1] -= pull[0]
        gradient = np.ravel(x.T @ by_eta / weight + pull * scales[:, None])
        by_parts = np.outer([1, -1][: len(parts)], gradient) + penalties
        value = total / weight + l2 * (ours**2).sum() / 2 + (penalties * parts).sum()
        return value, np.concatenate([by_parts.ravel(), by_eta.sum(axis=0) / weight, np.divide(by_gap, weight)])

    bounds = [(0, None) if l1 else (None, None)] * penalties.size + [(None, None)] * (outputs + extra)
    settings = {"ftol": 1e-15, "gtol": 1e-10, "maxiter": 3000, "maxfun": 6000, "maxcor": 20}
    start = np.zeros(len(bounds))
    return lambda: minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds, options=settings).fun, float


serve({"optimum": optimum})
