"""From a CSV file and a formula to the printed table, as a user of statsmodels would write it."""

import sys

import pandas
from statsmodels.formula.api import logit

path, formula = sys.argv[1:]
print(logit(formula, pandas.read_csv(path)).fit(disp=False).summary())
