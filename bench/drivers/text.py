"""The peers on text: scikit-learn's tf-idf, and the fasttext command. Each reports its error rate on every test file."""

import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas
from sklearn import linear_model
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

from estimators import MAX_ITERATIONS
from protocol import serve

ANALYZERS = {
    "words": {},
    "words-and-pairs": {"ngram_range": (1, 2)},
    "characters": {"analyzer": "char_wb", "ngram_range": (2, 5)},
}


def read_table(path):
    return pandas.read_csv(path, keep_default_na=False, dtype=str)


def error_rates(request, predict):
    tables = map(read_table, request["options"]["tests"])
    return [float(np.mean(predict(table["body"]) != table["topic"])) for table in tables]


def classifier(request, estimator):
    """The clock covers reading the file."""

    def call():
        table = read_table(request["data"])
        vectorizer = TfidfVectorizer(sublinear_tf=True, **ANALYZERS[request["options"]["tokens"]])
        return make_pipeline(vectorizer, estimator(len(table))).fit(table["body"], table["topic"])

    return call, lambda fitted: error_rates(request, fitted.predict)


def given_penalty(request):
    return classifier(request, lambda rows: linear_model.LogisticRegression(C=1 / (rows * request["l2"]), max_iter=MAX_ITERATIONS))


def tuned(request):
    # A text has ten times as many n-grams as words, so their search is shorter.
    is_long = request["options"]["tokens"] == "characters"
    grid, folds = (np.logspace(0, 2, 5), 3) if is_long else (np.logspace(0, 4, 9), 5)
    estimator = linear_model.LogisticRegressionCV(Cs=grid, cv=folds, solver="newton-cg", scoring="accuracy")
    return classifier(request, lambda _rows: estimator)


def fasttext_lines(bodies):
    """fastText splits only at spaces, so it gets lower-case text with its punctuation set apart."""
    return [re.sub(r"([^\w\s])", r" \1 ", body.lower()) for body in bodies]


def fasttext(request):
    """The clock covers the command, on a file that is ready in its own format."""
    folder = tempfile.TemporaryDirectory()
    table = read_table(request["data"])
    lines = (f"__label__{topic} {line}\n" for topic, line in zip(table["topic"], fasttext_lines(table["body"])))
    Path(folder.name, "train.txt").write_text("".join(lines))

    def run(*arguments, **settings):
        return subprocess.run(["fasttext", *arguments], cwd=folder.name, check=True, capture_output=True, text=True, **settings)

    def predict(bodies):
        labels = run("predict", "model.bin", "-", input="\n".join(fasttext_lines(bodies)) + "\n").stdout.split()
        return np.array([label.removeprefix("__label__") for label in labels])

    flags = request["options"]["flags"].split()
    return (
        lambda: run("supervised", "-input", "train.txt", "-output", "model", "-verbose", "0", *flags),
        lambda _value: error_rates(request, predict),
    )


serve({"given-penalty": given_penalty, "tuned": tuned, "fasttext": fasttext})
