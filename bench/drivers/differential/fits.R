# R's own fits, each converged as tightly as it allows. A fit has no covariance where R has none of the kind asked for.

peer_fit <- function(design) {
  fitter <- list(linear = by_lm, binary = by_glm, ordinal = by_clm, multinomial = by_multinom)[[design$options$model]]
  fitter(design)
}

covariance_of <- function(design, fit) {
  type <- toupper(c(design$options$covariance, "hc0")[1])
  if (!is.null(design$cluster)) return(sandwich::vcovCL(fit, design$cluster, type = "HC0", cadjust = TRUE))
  if (!is_robust(design)) return(vcov(fit))
  if (type == "HC3") sandwich::vcovHC(fit, "HC3") else sandwich::sandwich(fit, adjust = type == "HC1")
}

by_lm <- function(design) {
  fit <- with(design, lm(y ~ q - 1, weights = weights, offset = offset))
  list(name = "lm", point = coef(fit), logLik = as.numeric(logLik(fit)), covariance = covariance_of(design, fit))
}

by_glm <- function(design) {
  options <- design$options
  # glm has no loglog link: it is cloglog for the other level, with every sign turned.
  sign <- if (options$link == "loglog") -1 else 1
  family <- binomial(if (sign < 0) "cloglog" else options$link)
  event <- design$y == (if (sign < 0) 1 else 2)
  fit_from <- function(start, ...) {
    glm(event ~ design$q - 1, family, weights = design$weights, offset = sign * design$offset, start = start, ...)
  }
  fit <- if (options$firth) {
    fit_from(NULL, method = brglm2::brglmFit, type = "AS_mean", epsilon = 1e-11, maxit = 1000)
  } else {
    # glm's covariance is that of the step before its last, so it runs again from where it ended.
    fit_from(coef(fit_from(NULL, epsilon = 1e-15, maxit = 200)), epsilon = 1e-15, maxit = 20)
  }
  has_covariance <- options$link == "logit" || identical(options$information, "expected")
  list(
    name = if (options$firth) "brglm2" else "glm", point = sign * coef(fit), logLik = -deviance(fit) / 2,
    covariance = if (has_covariance) covariance_of(design, fit)
  )
}

by_clm <- function(design) {
  data <- list(y = factor(design$y), q = design$q, o = design$offset, w = design$weights)
  data$z <- design$scale
  data$v <- design$nominal
  fit <- do.call(ordinal::clm, c(
    list(if (ncol(design$q) > 0) y ~ q + offset(o) else y ~ offset(o), data = data, weights = quote(w)),
    list(link = design$options$link, control = list(gradTol = 1e-10, relTol = 1e-10, maxIter = 200)),
    if (!is.null(data$z)) list(scale = ~z),
    if (!is.null(data$v)) list(nominal = ~v)
  ))
  has_scores <- is.null(data$z) && is.null(data$v) && !design$is_sampled
  has_covariance <- is.null(design$options$information) && (has_scores || !is_robust(design))
  list(
    name = "clm", point = coef(fit), logLik = fit$logLik,
    covariance = if (has_covariance) tryCatch(covariance_of(design, fit), error = function(error) NULL)
  )
}

by_multinom <- function(design) {
  fit <- nnet::multinom(
    factor(y) ~ q - 1, design[c("y", "q", "weights")], weights,
    reltol = 1e-16, abstol = 0, maxit = 2000, Hess = TRUE, trace = FALSE
  )
  list(
    name = "multinom", point = as.numeric(t(coef(fit))), logLik = -fit$value,
    covariance = if (!is_robust(design)) vcov(fit)
  )
}
