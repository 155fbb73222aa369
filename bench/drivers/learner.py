"""The driver of SGDClassifier.partial_fit. It feeds rows as learner.ts does."""

import pandas
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import log_loss

from protocol import dataset, serve


def learning(request, x, y, encode=lambda rows: rows):
    options = request["options"]
    rows, size = options["rows"], options["batch"]
    ranges = [slice(start, min(start + size, rows)) for start in range(0, rows, size)]
    batches = [(x[part], y[part]) for part in ranges]

    def call():
        estimator = SGDClassifier(loss="log_loss", alpha=request["l2"], random_state=0)
        for k, (part, outcomes) in enumerate(batches):
            encoded = encode(part)
            if options["predicts"] and k > 0:
                estimator.predict_proba(encoded)
            estimator.partial_fit(encoded, outcomes, classes=[0, 1])
        return estimator

    return call, lambda estimator: log_loss(y[:rows], estimator.predict_proba(encode(x[:rows])))


def table(request):
    """The levels are learnt before the clock starts, and the rows are encoded after."""
    frame = pandas.read_csv(request["data"])
    y = frame.pop("y").to_numpy()
    records = frame.to_dict("records")
    return learning(request, records, y, DictVectorizer().fit(records).transform)


serve({"arrays": lambda request: learning(request, *dataset(request)), "table": table})
