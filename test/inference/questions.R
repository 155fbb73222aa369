# Writes questions.json from survey.csv. Run in this folder: Rscript questions.R
suppressMessages({ library(ordinal); library(sandwich); library(nnet); library(numDeriv); library(car) })
d <- read.csv("survey.csv", stringsAsFactors = TRUE)
d$R <- factor(d$r)
new <- data.frame(x = c(0.5, -1), age = c(30, 61), g = factor(c("b", "c"), levels(d$g)), s = factor(c("m", "f")), o = c(0.1, -0.2))
tight <- glm.control(1e-15, 200)
exact <- clm.control(gradTol = 1e-11, relTol = 1e-12, convergence = "silent")
cases <- list()

# `predict(b, rows)` gives a column for each outcome. Every standard error is by the delta method, with numerical derivatives.
add <- function(name, formula, options, b, V, predict, over = "g", at = levels(d$g), w = rep(1, nrow(d)), ...) {
  delta <- function(f) { J <- jacobian(f, b); c(rbind(f(b), sqrt(diag(J %*% V %*% t(J))))) }
  set <- function(value) { d[[over]] <- if (is.character(value)) factor(value, levels(d[[over]])) else value; d }
  means <- function(b) sapply(at, function(value) colSums(w * cbind(predict(b, set(value)))) / sum(w))
  against <- function(f) function(b) { m <- rbind(means(b)); c(f(m[, -1], m[, 1])) }
  numbers <- list(rows = delta(function(b) c(t(predict(b, new)))), levels = delta(function(b) c(means(b))),
    differences = delta(against(`-`)), ...)
  if (all(means(b) > 0)) numbers$ratios <- delta(against(`/`))
  cases[[length(cases) + 1]] <<- list(name = name, formula = formula, options = options, margins = list(over = over, at = I(at)),
    expect = lapply(numbers, function(v) I(unname(c(v)))))
}
linear <- function(m, inverse, offset = function(rows) 0) function(b, rows) {
  terms <- delete.response(terms(m))
  inverse(model.matrix(terms, model.frame(terms, rows, xlev = m$xlevels)) %*% b + offset(rows))
}

m <- glm(y ~ g * x + poly(age, 2), binomial, d, weights = w, control = tight)
add("binary, frequency weights", "y ~ g * x + poly(age, 2)", list(weights = "w", weightKind = "frequency"), coef(m), vcov(m),
  linear(m, plogis), "age", c(30, 60), d$w, test = linearHypothesis(m, c("gb:x", "gc:x"))$Chisq[2])
m <- glm(y ~ g + x, binomial("probit"), d, control = tight)
add("probit, clusters", "y ~ g + x", list(link = "probit", cluster = "site", information = "expected"), coef(m),
  vcovCL(m, ~site, type = "HC0"), linear(m, pnorm))
m <- glm(r ~ g * s + x + offset(o), poisson, d, control = tight)
add("Poisson, an offset", "r ~ g * s + x + offset(o)", list(model = "poisson"), coef(m), vcov(m), linear(m, exp, function(rows) rows$o))
m <- lm(v ~ g * x + age, d)
add("linear", "v ~ g * x + age", list(model = "linear"), coef(m), vcov(m), linear(m, identity),
  limits = t(predict(m, new, interval = "confidence")[, 2:3]), test = linearHypothesis(m, c("gb:x", "gc:x"))$F[2])
m <- multinom(R ~ g + x, d, reltol = 1e-16, maxit = 5000, trace = FALSE, Hess = TRUE)
add("multinomial", "r ~ g + x", list(model = "multinomial"), c(t(coef(m))), vcov(m), function(b, rows) {
  e <- exp(cbind(0, model.matrix(~ g + x, rows) %*% matrix(b, 4)))
  e / rowSums(e)
})
levelsOf <- function(cumulative) t(apply(cbind(0, cumulative, 1), 1, diff))
m <- clm(R ~ g + x, data = d, control = exact)
limits <- predict(m, new, interval = TRUE)
add("ordinal", "r ~ g + x", list(model = "ordinal"), coef(m), vcov(m),
  function(b, rows) levelsOf(plogis(outer(-c(model.matrix(~ g + x, rows)[, -1] %*% b[4:6]), b[1:3], "+"))),
  limits = rbind(c(t(limits$lwr)), c(t(limits$upr))))
m <- clm(R ~ g + x, scale = ~x, nominal = ~s, data = d, control = exact)
add("nominal and scale terms", "r ~ g + x + s", list(model = "ordinal", scale = "x", nominal = "s"), coef(m), vcov(m), function(b, rows) {
  cuts <- cbind(1, rows$s == "m") %*% rbind(b[1:3], b[4:6])
  levelsOf(plogis((cuts - c(model.matrix(~ g + x, rows)[, -1] %*% b[7:9])) / exp(b[10] * rows$x)))
}, "x", c(-1, 1))
writeLines(paste0("[\n", paste0("  ", sapply(cases, jsonlite::toJSON, auto_unbox = TRUE, digits = I(10)), collapse = ",\n"), "\n]"), "questions.json")
