# The driver of the differential test of the study designs: R's own fit, and for a random intercept a referee.

suppressMessages(for (package in c("survival", "survey", "lme4", "ordinal")) library(package, character.only = TRUE))

TIGHT <- glm.control(epsilon = 1e-14, maxit = 200)
POINTS <- 25

# R names a level of the factor f as fb, and fastlogit as f[b].
named <- function(values, names) as.list(setNames(as.numeric(values), sub("f([abc])", "f[\\1]", names)))

numbers <- function(estimates, errors, ...) {
  kept <- !is.na(estimates)
  names <- names(estimates)[kept]
  list(estimates = named(estimates[kept], names), errors = named(errors[names], names), ...)
}

errors_of <- function(fit) sqrt(diag(as.matrix(vcov(fit))))
formula_of <- function(left, right) as.formula(paste(left, "~", right), env = globalenv())
link_of <- function(options) if (is.null(options$link)) "logit" else options$link

# Fisher scoring stops on the deviance, and takes its errors from the step before the last. So each fit is continued.
continued <- function(fit_from) Reduce(function(fit, round) fit_from(coef(fit)), 1:3, fit_from(NULL))

fit_trials <- function(problem) {
  family <- binomial(link_of(problem$options))
  fit <- continued(function(start) glm(as.formula(problem$formula), family, problem$rows, start = start, control = TIGHT))
  choices <- sum(lchoose(fit$prior.weights, round(fit$prior.weights * fit$y)))
  numbers(coef(fit), errors_of(fit), logLik = as.numeric(logLik(fit)) - choices)
}

fit_matched <- function(problem) {
  fit <- clogit(as.formula(problem$formula), problem$rows, eps = 1e-11, iter.max = 100)
  numbers(coef(fit), errors_of(fit), logLik = fit$loglik[2])
}

fit_survey <- function(problem) {
  options <- problem$options
  weights <- if (is.null(options$weights)) rep(1, nrow(problem$rows)) else ~w
  ids <- if (is.null(options$cluster)) ~1 else ~unit
  design <- svydesign(ids = ids, strata = ~stratum, weights = weights, nest = TRUE, data = problem$rows)
  if (!is.null(options$subset)) design <- design[eval(str2lang(options$subset), problem$rows), ]
  family <- switch(options$model, binary = quasibinomial(link_of(options)), poisson = quasipoisson(), linear = gaussian())
  fit <- continued(function(start) {
    do.call(svyglm, list(as.formula(problem$formula), design, family = family, start = start, control = TIGHT))
  })
  numbers(coef(fit), errors_of(fit), df = fit$df.residual)
}

fit_random <- function(problem) {
  options <- problem$options
  rows <- problem$rows
  if (options$model == "ordinal") {
    rows$y <- factor(rows$y)
    rows$id <- factor(rows$id)
    fit <- clmm(as.formula(problem$formula), data = rows, link = link_of(options), nAGQ = POINTS, gradTol = 1e-8)
    return(numbers(c(coef(fit), sd = abs(fit$ST[[1]][1])), errors_of(fit), logLik = fit$logLik))
  }
  is_count <- options$model == "poisson"
  family <- if (is_count) poisson() else binomial(link_of(options))
  control <- glmerControl(optimizer = "bobyqa", tolPwrss = 1e-12, optCtrl = list(rhoend = 1e-9))
  fit <- glmer(as.formula(problem$formula), rows, family, control = control, nAGQ = POINTS)
  # With more than one point, glmer leaves out the saturated model's log-likelihood.
  y <- getME(fit, "y")
  saturated <- if (is_count) sum(dpois(y, y, log = TRUE)) else 0
  numbers(c(fixef(fit), sd = unname(getME(fit, "theta"))), errors_of(fit), logLik = as.numeric(logLik(fit)) + saturated)
}

# The marginal log-likelihood from its definition, as a function of the parameters by name. Each group's integral is a
# trapezoid sum over the range in which its integrand is not negligible at `around`.
marginal_likelihood <- function(problem, around) {
  options <- problem$options
  frame <- model.frame(formula_of("y", paste(problem$terms, "+ id")), problem$rows)
  x <- model.matrix(formula_of("y", problem$terms), frame)
  colnames(x) <- names(named(seq_len(ncol(x)), colnames(x)))
  x <- x[, colnames(x) %in% names(around), drop = FALSE]
  offset <- if (is.null(model.offset(frame))) 0 else model.offset(frame)
  y <- frame$y
  level <- match(y, sort(unique(y)))
  group <- match(frame$id, sort(unique(frame$id)))
  tail_of <- switch(link_of(options),
    logit = function(t, lower) plogis(t, lower.tail = lower),
    probit = function(t, lower) pnorm(t, lower.tail = lower),
    cloglog = function(t, lower) if (lower) -expm1(-exp(t)) else exp(-exp(t))
  )
  log_between <- function(low, high) {
    log(pmax(tail_of(high, TRUE) - tail_of(low, TRUE), tail_of(low, FALSE) - tail_of(high, FALSE)))
  }
  # `z` has a row for each group.
  log_integrand <- function(point, z) {
    eta <- drop(x %*% point[colnames(x)]) + offset + point[["sd"]] * z[group, ]
    cuts <- c(-Inf, point[grepl("|", names(point), fixed = TRUE)], Inf)
    of_rows <- switch(options$model,
      poisson = y * eta - exp(eta) - lgamma(y + 1),
      binary = log(y * tail_of(eta, TRUE) + (1 - y) * tail_of(eta, FALSE)),
      ordinal = log_between(cuts[level] - eta, cuts[level + 1] - eta)
    )
    rowsum(of_rows, group) + dnorm(z, log = TRUE)
  }
  grid_of <- function(low, high, count) low + outer(high - low, seq(0, 1, length.out = count))
  z <- grid_of(rep(-9, max(group)), 9, 101)
  for (round in 1:3) {
    values <- log_integrand(around, z)
    matters <- values > apply(values, 1, max) - 32
    step <- z[, 2] - z[, 1]
    end_of <- function(which) z[cbind(seq_len(nrow(z)), max.col(matters, which))]
    z <- grid_of(end_of("first") - step, end_of("last") + step, 101)
  }
  function(point) {
    values <- log_integrand(point, z)
    top <- apply(values, 1, max)
    sum(top + log(rowSums(exp(values - top)) * (z[, 2] - z[, 1])))
  }
}

# The gradient and the Hessian at 0, by central differences.
derivatives <- function(f, n, step) {
  unit <- diag(step, n)
  middle <- f(numeric(n))
  along <- function(direction) c(f(direction), f(-direction))
  ends <- sapply(seq_len(n), function(k) along(unit[, k]))
  second <- colSums(ends) - 2 * middle
  hessian <- diag(second, n)
  for (a in seq_len(n)) for (b in seq_len(a - 1)) {
    hessian[a, b] <- hessian[b, a] <- (sum(along(unit[, a] + unit[, b])) - 2 * middle - second[a] - second[b]) / 2
  }
  list(gradient = (ends[1, ] - ends[2, ]) / (2 * step), hessian = hessian / step^2)
}

# Differences are taken twice: the first set gives directions that are uncorrelated, and one standard error long.
referee <- function(problem, peer) {
  point <- unlist(problem$ours)
  logLik <- marginal_likelihood(problem, point)
  n <- length(point)
  axes <- solve(chol(-derivatives(function(change) logLik(point + change), n, 1e-4)$hessian))
  found <- derivatives(function(change) logLik(point + drop(axes %*% change)), n, 2e-3)
  inverse <- solve(-found$hessian)
  theirs <- unlist(peer$estimates)[names(point)]
  list(
    logLik = logLik(point),
    distance = sqrt(sum(found$gradient * inverse %*% found$gradient)),
    errors = as.list(setNames(sqrt(diag(axes %*% inverse %*% t(axes))), names(point))),
    atPeer = if (length(theirs) > 0 && !anyNA(theirs)) marginal_likelihood(problem, theirs)(theirs)
  )
}

examine <- function(problem) {
  fit <- switch(problem$design, trials = fit_trials, matched = fit_matched, survey = fit_survey, random = fit_random)
  mixed <- if (identical(problem$options$model, "ordinal")) "clmm" else "glmer"
  name <- switch(problem$design, trials = "glm", matched = "clogit", survey = "svyglm", random = mixed)
  peer <- c(name = name, tryCatch(fit(problem), error = function(error) list(failure = conditionMessage(error))))
  if (problem$design != "random" || is.null(problem$ours)) return(list(peer = peer))
  # A referee that fails confirms nothing.
  list(peer = peer, referee = tryCatch(referee(problem, peer), error = function(error) list(errors = list(none = 0))))
}

input <- file("stdin", "r")
while (length(line <- readLines(input, 1)) > 0) {
  result <- suppressMessages(suppressWarnings(examine(jsonlite::fromJSON(line)$options)))
  writeLines(jsonlite::toJSON(list(result = result), auto_unbox = TRUE, digits = I(17), null = "null", na = "null"))
  flush(stdout())
}
