# The referee's likelihoods, written from the models' definitions. They share no code with fastlogit or with R's fits.

distributions <- list(
  logit = list(below = plogis, above = function(t) plogis(-t), density = dlogis),
  probit = list(below = pnorm, above = function(t) pnorm(-t), density = dnorm),
  cauchit = list(below = pcauchy, above = function(t) pcauchy(-t), density = dcauchy),
  cloglog = list(
    below = function(t) -expm1(-exp(t)), above = function(t) exp(-exp(t)), density = function(t) exp(t - exp(t))
  ),
  loglog = list(
    below = function(t) exp(-exp(-t)), above = function(t) -expm1(-exp(-t)), density = function(t) exp(-t - exp(-t))
  )
)

# A row of level y has the probability F(upper) - F(lower). This gives each bound's derivatives by the parameters.
bounds <- function(design, y) {
  if (design$options$model == "binary") {
    return(list(upper = design$q, lower = design$q, has_upper = y == 2, has_lower = y == 1, offset = design$offset))
  }
  cuts <- length(design$levels) - 1
  at_cut <- function(cut) {
    chosen <- outer(cut, seq_len(cuts), "==")
    nominal <- lapply(colnames(design$nominal), function(name) chosen * design$nominal[, name])
    do.call(cbind, c(list(chosen), nominal, list(-design$q)))
  }
  list(upper = at_cut(y), lower = at_cut(y - 1), has_upper = y <= cuts, has_lower = y > 1, offset = -design$offset)
}

# A function from the parameters to each row's log probability and its gradient, if the rows had the levels `y`.
row_likelihood <- function(design, y = design$y) {
  if (design$options$model == "multinomial") softmax_rows(design, y) else cumulative_rows(design, y)
}

cumulative_rows <- function(design, y) {
  link <- distributions[[design$options$link]]
  rows <- bounds(design, y)
  location <- seq_len(ncol(rows$upper))
  function(point) {
    spread <- if (is.null(design$scale)) 1 else exp(drop(design$scale %*% point[-location]))
    upper <- drop(rows$upper %*% point[location] + rows$offset) / spread
    lower <- drop(rows$lower %*% point[location] + rows$offset) / spread
    top <- ifelse(rows$has_upper, upper, Inf)
    bottom <- ifelse(rows$has_lower, lower, -Inf)
    p <- ifelse(bottom > 0, link$above(bottom) - link$above(top), link$below(top) - link$below(bottom))
    rise <- ifelse(rows$has_upper & p > 0, link$density(upper) / p, 0)
    fall <- ifelse(rows$has_lower & p > 0, link$density(lower) / p, 0)
    by_scale <- if (!is.null(design$scale)) (fall * lower - rise * upper) * design$scale
    list(log_p = log(p), scores = cbind((rise * rows$upper - fall * rows$lower) / spread, by_scale))
  }
}

softmax_rows <- function(design, y) {
  function(point) {
    scores <- cbind(0, design$q %*% matrix(point, ncol(design$q)))
    scores <- scores - scores[cbind(seq_along(y), max.col(scores, "first"))]
    log_p <- scores - log(rowSums(exp(scores)))
    by_class <- lapply(seq_along(design$levels)[-1], function(k) ((y == k) - exp(log_p[, k])) * design$q)
    list(log_p = log_p[cbind(seq_along(y), y)], scores = do.call(cbind, by_class))
  }
}

# A direction d fits no row worse if and only if margins %*% d has no negative entry.
margins <- function(design) {
  if (design$options$model != "multinomial") {
    rows <- bounds(design, design$y)
    return(rbind(rows$upper[rows$has_upper, , drop = FALSE], -rows$lower[rows$has_lower, , drop = FALSE]))
  }
  classes <- seq_along(design$levels)
  against <- function(rival) {
    by_class <- lapply(classes[-1], function(k) ((design$y == k) - (rival == k)) * design$q)
    do.call(cbind, by_class)[design$y != rival, , drop = FALSE]
  }
  do.call(rbind, lapply(classes, against))
}
