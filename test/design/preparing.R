# Writes preparing.json: Rscript test/design/preparing.R
library(splines)
set.seed(4)
n <- 120
d <- data.frame(age = round(runif(n, 18, 90)), dose = round(rexp(n), 2), sex = sample(c("F", "M"), n, TRUE),
                site = sample(c("a", "b", "c", "d"), n, TRUE))
d$y <- rbinom(n, 1, plogis(sin(d$age / 15) + d$dose - 1 + (d$sex == "F") / 2))
d$dose[c(3, 40, 77)] <- NA
d$site[c(5, 41)] <- NA
new <- data.frame(age = c(5, 18, 44.5, 120), dose = c(0, 1, 2, 30), sex = "F", site = "a")
formulas <- c(
  "y ~ ns(age, 1)", "y ~ ns(age, df = 4) + sex", "y ~ ns(age, knots = c(40, 60)) + ns(log1p(dose), 2)",
  "y ~ ns(age, 3, Boundary.knots = c(30, 80)) * sex",
  "y ~ cut(age, c(0, 40, 60, Inf)) + I(sex == 'F' & !(age < 30 | age > 80))",
  "y ~ cut(age, c(20, 50, 80), right = FALSE, include.lowest = TRUE) + I(age %in% c(25, 30, 35, 44, 50, 61, 70))")
fits <- lapply(formulas, function(formula) {
  # R would take the knots from the incomplete rows too.
  complete <- na.omit(d[all.vars(as.formula(formula))])
  m <- glm(as.formula(formula), binomial, complete, control = list(epsilon = 1e-14, maxit = 50))
  list(formula = formula, used = nobs(m), estimates = unname(coef(m)), scores = unname(predict(m, new)))
})
conditions <- c("age >= 40 & sex == 'F'", "dose > 1 | age < 50", "!(dose > 1 & site != 'a')", "site %in% c('a', 'c')",
                "!site %in% c('a', 'c')", "is.na(dose) | dose < 0.5", "(age > 30) == TRUE & age / 2 <= 40")
subsets <- lapply(conditions, function(text) list(condition = text, rows = which(eval(parse(text = text), d)) - 1))
# The same space as ns(age, 4), with the line as its first column.
knots <- c(min(d$age), attr(ns(d$age, 4), "knots"), max(d$age))
m <- glm(y ~ Hmisc::rcspline.eval(age, knots, inclx = TRUE) + sex, binomial, d, control = list(epsilon = 1e-14))
b <- coef(m)[3:5]
jsonlite::write_json(list(table = as.list(d), new = as.list(new), fits = fits, subsets = subsets,
                          nonlinearity = drop(b %*% solve(vcov(m)[3:5, 3:5], b))),
                     "test/design/preparing.json", digits = NA, auto_unbox = TRUE, na = "null")
