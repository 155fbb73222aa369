# Writes survey.csv, which is simulated, and expected.json. Run in this folder: Rscript expected.R
suppressMessages({ library(ordinal); library(sandwich); library(brglm2); library(car); library(nnet); library(numDeriv) })
set.seed(7)
n <- 160
d <- data.frame(x = round(rnorm(n), 2), age = round(runif(n, 20, 70)), g = sample(c("a", "b", "c"), n, TRUE),
  s = sample(c("f", "m"), n, TRUE), o = round(rnorm(n, 0, 0.3), 2), w = sample(1:3, n, TRUE),
  sw = round(runif(n, 0.3, 3), 2), site = sample(1:35, n, TRUE))
latent <- with(d, 0.8 * x + 0.02 * (age - 45) + 0.6 * (g == "b") + rlogis(n) * exp(0.3 * (s == "m")))
d$y <- as.integer(latent > 0.2)
d$r <- findInterval(latent, c(-1, 0.3, 1.5)) + 1
d$v <- round(latent, 2)
d$twice <- 2 * d$x
# Every row of level c has the event, and the top rank.
d$ys <- ifelse(d$g == "c", 1, d$y)
d$rs <- ifelse(d$g == "c", 4, d$r)
d$split <- as.integer(d$x > 0.1)
write.csv(d, "survey.csv", row.names = FALSE, quote = FALSE)
d[c("g", "s", "R", "RS")] <- lapply(d[c("g", "s", "r", "rs")], factor)
long <- d[rep(1:n, d$w), ]

cases <- list()
add <- function(name, formula, options, ...) {
  cases[[length(cases) + 1]] <<- list(name = name, formula = formula, options = options, expect = lapply(list(...), function(v) I(unname(c(v)))))
}
se <- function(v) sqrt(diag(v))
tight <- glm.control(1e-15, 200)
binary <- function(f, data = d, link = "logit") glm(f, binomial(link), data, control = tight)
exact <- clm.control(gradTol = 1e-11, relTol = 1e-12, convergence = "silent")

# Robust errors. Frequency weights are compared with repeated rows.
for (type in c("HC0", "HC1", "HC3")) {
  add(paste(type, "probit, frequencies, offset"), "y ~ x + twice + g + offset(o)",
    list(link = "probit", weights = "w", weightKind = "frequency", covariance = tolower(type), information = "expected"),
    se = se(vcovHC(binary(y ~ x + g + offset(o), long, "probit"), type)))
  m <- lm(v ~ 0 + x + g, d, weights = sw)
  add(paste(type, "linear, sampling weights, no intercept"), "v ~ 0 + x + g", list(weights = "sw", covariance = tolower(type)),
    se = se(vcovHC(m, type)), wald = Anova(m, vcov. = vcovHC(m, type))$F[1:2])
}
add("clustered logit, frequencies", "y ~ x + g", list(cluster = "site", weights = "w", weightKind = "frequency"),
  se = se(vcovCL(binary(y ~ x + g, long), long$site, type = "HC0")))
add("clustered linear, HC1, sampling weights", "v ~ x + g", list(cluster = "site", weights = "sw", covariance = "hc1"),
  se = se(vcovCL(lm(v ~ x + g, d, weights = sw), d$site, type = "HC1")))

# Each row's probabilities, from thresholds and then slopes.
X <- model.matrix(~ x + g, d)
cumulative <- function(u, F = plogis) t(apply(cbind(0, F(u), 1), 1, diff))
ordinary <- function(b, X) cumulative(outer(-c(X[, -1] %*% b[-(1:3)]), b[1:3], "+"))
softmax <- function(b, X) prop.table(exp(cbind(0, X %*% matrix(b, ncol(X)))), 1)
flexible <- function(b, data) with(data, cumulative(
  (outer(-b[4] * x - o, b[1:3], "+") - outer(s == "m", b[5:7])) / exp(b[8] * (g == "b") + b[9] * (g == "c"))))
rows <- function(p) log(p[cbind(1:n, d$r)])
robust <- function(logs, b, by) {
  bread <- solve(-hessian(function(b) sum(logs(b)), b))
  sums <- rowsum(jacobian(logs, b), by)
  se(bread %*% crossprod(sums) %*% bread * nrow(sums) / (nrow(sums) - 1))
}
po <- clm(R ~ x + g, data = d, control = exact)
polish <- function(f, b) { for (k in 1:4) b <- b - solve(hessian(f, b), grad(f, b)); b }
mn <- polish(function(b) sum(rows(softmax(b, X))), c(t(coef(multinom(R ~ x + g, d, trace = FALSE)))))
fl <- clm(R ~ x + offset(o), scale = ~g, nominal = ~s, data = d, control = exact)
# clm puts nominal effects beside the thresholds, with their sign.
reorder <- c(1:3, 7, 4:6, 8:9)
signs <- c(1, 1, 1, 1, -1, -1, -1, 1, 1)
fb <- coef(fl)[reorder] * signs
both <- list(model = "ordinal", scale = "g", nominal = "s")
add("clustered ordinal", "r ~ x + g", list(model = "ordinal", cluster = "site"), se = robust(function(b) rows(ordinary(b, X)), coef(po), d$site))
add("clustered multinomial", "r ~ x + g", list(model = "multinomial", cluster = "site"), se = robust(function(b) rows(softmax(b, X)), mn, d$site))
add("clustered scale and nominal", "r ~ x + s + offset(o)", c(both, cluster = "site"), se = robust(function(b) rows(flexible(b, d)), fb, d$site))
add("HC0 scale and nominal", "r ~ x + s + offset(o)", c(both, covariance = "hc0"), se = robust(function(b) rows(flexible(b, d)), fb, 1:n) * sqrt((n - 1) / n))

# Scale and nominal terms.
for (link in c("logit", "probit", "cloglog", "loglog")) {
  fitOf <- function(f = R ~ x + offset(o), ...) clm(f, data = long, link = link, control = exact, ...)
  m <- fitOf(scale = ~g, nominal = ~s)
  smaller <- list(fitOf(R ~ 1 + offset(o), scale = ~g, nominal = ~s), fitOf(scale = ~g), fitOf(nominal = ~s))
  add(paste("scale and nominal,", link), "r ~ x + twice + s + offset(o)", c(both, link = link, weights = "w", weightKind = "frequency"),
    estimate = coef(m)[reorder] * signs, se = se(vcov(m))[reorder], aic = AIC(m), tests = 2 * (m$logLik - sapply(smaller, logLik)))
}
m <- clm(R ~ x + age, scale = ~ age + x, data = d, control = exact)
add("numeric scale, with an aliased column", "r ~ x + age", list(model = "ordinal", scale = "age + x + twice"), estimate = coef(m), se = se(vcov(m)))
information <- Reduce("+", lapply(1:4, function(c) crossprod(jacobian(function(b) flexible(b, d)[, c], fb) / sqrt(flexible(fb, d)[, c]))))
add("scale and nominal, expected information", "r ~ x + s + offset(o)", c(both, information = "expected"), se = se(solve(information)))

# Firth's correction.
for (link in c("logit", "probit", "cloglog", "cauchit")) {
  m <- glm(ys ~ x + g + offset(o), binomial(link), long, method = "brglmFit", type = "AS_mean", epsilon = 1e-12, maxit = 2000, slowit = 0.5, start = rep(0, 4))
  add(paste("Firth,", link), "ys ~ x + twice + g + offset(o)", list(firth = TRUE, link = link, weights = "w", weightKind = "frequency"), estimate = coef(m), se = se(vcov(m)))
}
m <- glm(split ~ 0 + x + s, binomial, d, method = "brglmFit", epsilon = 1e-12, maxit = 2000)
add("Firth, complete separation, no intercept", "split ~ 0 + x + s", list(firth = TRUE), estimate = coef(m), se = se(vcov(m)))
m <- brmultinom(RS ~ x + g, d, type = "AS_mean", epsilon = 1e-11, maxit = 2000)
add("Firth, multinomial", "rs ~ x + g", list(firth = TRUE, model = "multinomial"), estimate = t(coef(m)), se = se(vcov(m)))

# Profile limits, by a root search on a general optimiser.
held <- function(f, b, k, value) {
  own <- function(rest) { b[k] <- value; b[-k] <- rest; -f(b) }
  -optim(b[-k], own, method = "BFGS", control = list(reltol = 1e-15, maxit = 5000, ndeps = rep(1e-5, length(b[-k]))))$value
}
limit <- function(f, b, k, span, best = f(b)) suppressWarnings(uniroot(function(t) 2 * (best - held(f, b, k, t)) - qchisq(0.95, 1), sort(span), tol = 1e-9)$root)
limits <- function(f, b, side, reach) sapply(seq_along(b), function(k) limit(f, b, k, b[k] + c(0, side * reach[k])))
addProfile <- function(name, formula, options, f, b, ...) {
  reach <- 2.6 * se(solve(-hessian(f, b))) * ifelse(isTRUE(options$firth), 2, 1)
  add(name, formula, c(options, interval = "profile"), lower = limits(f, b, -1, reach), upper = limits(f, b, 1, reach), ...)
}
A <- model.matrix(~ x + age, d)
m <- binary(y ~ x + age + offset(o), long, "cloglog")
addProfile("profile, cloglog", "y ~ x + twice + age + offset(o)", list(link = "cloglog", weights = "w", weightKind = "frequency"),
  function(b) sum(d$w * ifelse(d$y == 1, log(-expm1(-exp(A %*% b + d$o))), -exp(A %*% b + d$o))), coef(m))
addProfile("profile, multinomial", "r ~ x + g", list(model = "multinomial"), function(b) sum(rows(softmax(b, X))), mn)
safe <- function(p) sum(rows(pmax(p, 1e-300)))
addProfile("profile, ordinal", "r ~ x + g", list(model = "ordinal"), function(b) safe(ordinary(b, X)), coef(po))
addProfile("profile, scale and nominal", "r ~ x + s + offset(o)", both, function(b) safe(flexible(b, d)), fb)
logLikelihood <- function(b) sum(plogis((2 * d$ys - 1) * (X %*% b), log.p = TRUE))
penalised <- function(b) logLikelihood(b) + c(determinant(crossprod(X * sqrt(dlogis(c(X %*% b)))))$modulus) / 2
b <- coef(glm(ys ~ x + g, binomial, d, method = "brglmFit", epsilon = 1e-12))
addProfile("profile, Firth", "ys ~ x + g", list(firth = TRUE), penalised, b,
  tests = 2 * (penalised(b) - c(held(penalised, b, 2, 0), held(penalised, b, 3:4, 0))))
b <- c(coef(binary(ys ~ x + g, droplevels(d[d$g != "c", ]))), 40)
add("profile, separation", "ys ~ x + g", list(interval = "profile"),
  lower = c(limits(logLikelihood, b, -1, rep(2, 4) * c(1, 1, 1, 19))), upper = c(sapply(1:3, function(k) limit(logLikelihood, b, k, b[k] + c(0, 2))), NA))

# Marginal effects. `probabilities` takes the parameters and a data frame.
addEffects <- function(name, formula, options, probabilities, b, V, numbers, factors, weights = rep(1, n)) {
  mean <- function(b, column, value) { d[[column]][] <- value; colSums(weights * as.matrix(probabilities(b, d))) / sum(weights) }
  effects <- function(b) c(
    unlist(lapply(numbers, function(v) (mean(b, v, d[[v]] + 1e-4) - mean(b, v, d[[v]] - 1e-4)) / 2e-4)),
    unlist(lapply(factors, function(v) lapply(levels(d[[v]])[-1], function(l) mean(b, v, l) - mean(b, v, levels(d[[v]])[1])))))
  J <- jacobian(effects, b, method.args = list(d = 1e-2))
  add(name, formula, c(options, marginalEffects = TRUE), effect = effects(b), effectError = se(J %*% V %*% t(J)))
}
f <- ~ x + I(x^2) + log(age) + g + x:g
m <- binary(update(f, y ~ . + offset(o)), long, "probit")
addEffects("effects through transforms and interactions", "y ~ x + I(x^2) + log(age) + g + x:g + offset(o)",
  list(link = "probit", weights = "w", weightKind = "frequency", information = "expected"),
  function(b, data) pnorm(model.matrix(f, data) %*% b + data$o), coef(m), vcov(m), c("x", "age"), "g", d$w)
m <- lm(v ~ poly(x, 2, raw = TRUE) * s, d)
addEffects("effects, linear and robust", "v ~ poly(x, 2) * s", list(covariance = "hc3"),
  function(b, data) model.matrix(~ poly(x, 2, raw = TRUE) * s, data) %*% b, coef(m), vcovHC(m), "x", "s")
addEffects("effects, ordinal", "r ~ x + g", list(model = "ordinal"), function(b, data) ordinary(b, model.matrix(~ x + g, data)), coef(po), vcov(po), "x", "g")
addEffects("effects, multinomial", "r ~ x + g", list(model = "multinomial"), function(b, data) softmax(b, model.matrix(~ x + g, data)),
  mn, solve(-hessian(function(b) sum(rows(softmax(b, X))), mn)), "x", "g")
addEffects("effects, scale and nominal", "r ~ x + s + offset(o)", both, flexible, fb, (vcov(fl)[reorder, reorder] * outer(signs, signs)), "x", c("s", "g"))

# Variance inflation.
add("inflation, linear", "v ~ x * g + age", list(weights = "w", weightKind = "frequency"), vif = suppressMessages(vif(lm(v ~ x * g + age, long)))[, 1])
add("inflation, binary", "y ~ x + twice + g + age", list(covariance = "hc1"), vif = vif(binary(y ~ x + g + age))[, 1])
add("inflation, ordinal", "r ~ x + g + age", list(model = "ordinal"),
  vif = vif(MASS::polr(R ~ x + g + scale(age), d, Hess = TRUE, control = list(reltol = 1e-15)))[, 1])

# Brant's test, from his formulas.
L <- model.matrix(~ x + g, long)
fits <- lapply(1:3, function(j) binary(I(r > j) ~ x + g + offset(o), long))
block <- function(j, l) vcov(fits[[j]]) %*% crossprod(L * fitted(fits[[max(j, l)]]) * (1 - fitted(fits[[min(j, l)]])), L) %*% vcov(fits[[l]])
V <- do.call(rbind, lapply(1:3, function(j) do.call(cbind, lapply(1:3, function(l) block(j, l)))))
brant <- function(k) {
  D <- kronecker(cbind(1, -diag(2)), diag(4)[k, , drop = FALSE])
  gap <- D %*% unlist(lapply(fits, coef))
  c(t(gap) %*% solve(D %*% V %*% t(D), gap))
}
add("Brant", "r ~ x + twice + g + offset(o)", list(model = "ordinal", weights = "w", weightKind = "frequency"), brant = c(brant(2:4), brant(2), brant(3:4)))

lines <- sapply(cases, jsonlite::toJSON, auto_unbox = TRUE, digits = I(9), na = "null")
writeLines(c("[", paste(lines, collapse = ",\n"), "]"), "expected.json")
