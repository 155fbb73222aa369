"""scikit-learn's probabilities for raw rows, from its own imputer and encoders and the manual's formula for text."""

import json
from pathlib import Path

import numpy as np
import pandas
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer, OneHotEncoder

from protocol import serve


def text_coder(train):
    counter = CountVectorizer(ngram_range=(1, 2), min_df=2).fit(train)
    held = (counter.transform(train).toarray() > 0).sum(axis=0)
    idf = 1 + np.log((1 + len(train)) / (1 + held))

    def lengths(texts):
        return texts.str.split().str.len().to_numpy()

    scale = np.sqrt(lengths(train).sum() / (held * idf**2).sum())

    def code(texts):
        times = counter.transform(texts).toarray()
        return scale * (times > 0) * (1 + np.log(np.maximum(times, 1))) * idf / np.sqrt(lengths(texts))[:, None]

    return code


def probabilities(request):
    train, test = (pandas.DataFrame(rows) for rows in json.loads(Path(request["data"]).read_text()))
    numbers = SimpleImputer(add_indicator=True).fit(train[["amount"]])
    shops = OneHotEncoder(min_frequency=5, handle_unknown="infrequent_if_exist", sparse_output=False).fit(train[["shop"]])
    # A hash without collisions is a column for each label.
    ads = OneHotEncoder(handle_unknown="ignore", sparse_output=False).fit(train[["ad"]])
    tags = MultiLabelBinarizer().fit(train["tags"])
    text = text_coder(train["body"])

    def code(rows):
        return np.hstack(
            [
                numbers.transform(rows[["amount"]]),
                shops.transform(rows[["shop"]]),
                ads.transform(rows[["ad"]]),
                tags.transform(rows["tags"]),
                np.stack(rows["vector"]),
                text(rows["body"]),
            ]
        )

    estimator = LogisticRegression(C=1 / (len(train) * request["l2"]), solver="newton-cg", tol=1e-10)
    outcome = train[request["options"]["outcome"]]
    return lambda: estimator.fit(code(train), outcome), lambda fitted: fitted.predict_proba(code(test)).tolist()


serve({"probabilities": probabilities})
