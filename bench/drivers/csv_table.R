# From a CSV file and a formula to the printed table, as a user of R would write it.

arguments <- commandArgs(trailingOnly = TRUE)
print(summary(glm(as.formula(arguments[2]), binomial, read.csv(arguments[1]))))
