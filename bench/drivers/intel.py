"""The driver of scikit-learn-intelex."""

import logging
from functools import partial
from logging.handlers import BufferingHandler
from math import inf

from sklearnex import linear_model

from estimators import lasso, logistic, ridge
from protocol import serve

log = BufferingHandler(capacity=inf)
logger = logging.getLogger("sklearnex")
logger.handlers = [log]
logger.setLevel(logging.INFO)


def on_onedal(fit):
    """Refuses a fit that fell back to plain scikit-learn, which only the log tells."""

    def task(request):
        log.flush()
        call, report = fit(linear_model, request)

        def checked_report(value):
            messages = {record.getMessage() for record in log.buffer}
            if not messages or any("running accelerated version" not in message for message in messages):
                raise RuntimeError(f"The fit did not run on oneDAL. Its log: {messages}")
            return report(value)

        return call, checked_report

    return task


# oneDAL takes no lasso with more columns than rows, so that task is known to be the fallback, and is named so.
serve({"logistic": on_onedal(logistic), "ridge": on_onedal(ridge), "lasso-fallback": partial(lasso, linear_model)})
