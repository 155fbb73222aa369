# The referee's likelihoods, written from the models' definitions. They share no code with fastlogit or with R's fits.

# F, 1 - F, the density f, and f' / f.
distributions <- list(
  logit = list(below = plogis, above = function(t) plogis(-t), density = dlogis, bend = function(t) -tanh(t / 2)),
  probit = list(below = pnorm, above = function(t) pnorm(-t), density = dnorm, bend = function(t) -t),
  cauchit = list(
    below = pcauchy, above = function(t) pcauchy(-t), density = dcauchy, bend = function(t) -2 * t / (1 + t^2)
  ),
  cloglog = list(
    below = function(t) -expm1(-exp(t)), above = function(t) exp(-exp(t)),
    density = function(t) exp(t - exp(t)), bend = function(t) -expm1(t)
  ),
  loglog = list(
    below = function(t) exp(-exp(-t)), above = function(t) -expm1(-exp(-t)),
    density = function(t) exp(-t - exp(-t)), bend = function(t) expm1(-t)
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

# Each row's log probability and its derivatives along the columns of `directions`, if the rows had the levels `y`.
row_likelihood <- function(design, point, directions, y = design$y) {
  (if (design$options$model == "multinomial") softmax_rows else cumulative_rows)(design, point, directions, y)
}

cumulative_rows <- function(design, point, directions, y) {
  link <- distributions[[design$options$link]]
  rows <- bounds(design, y)
  location <- seq_len(ncol(rows$upper))
  z <- if (is.null(design$scale)) matrix(0, length(y), 0) else design$scale
  spread <- exp(drop(z %*% point[-location]))
  by_scale <- z %*% directions[-location, , drop = FALSE]
  bound <- function(x, is_finite, infinity) {
    value <- drop(x %*% point[location] + rows$offset) / spread
    by_location <- x %*% directions[location, , drop = FALSE] / spread
    list(at = ifelse(is_finite, value, infinity), value = value, slope = by_location - value * by_scale)
  }
  upper <- bound(rows$upper, rows$has_upper, Inf)
  lower <- bound(rows$lower, rows$has_lower, -Inf)
  p <- ifelse(lower$at > 0, link$above(lower$at) - link$above(upper$at), link$below(upper$at) - link$below(lower$at))
  finite <- function(values) ifelse(is.finite(values), values, 0)
  share <- function(side) finite(link$density(side$at) / p)
  scores <- share(upper) * upper$slope - share(lower) * lower$slope
  # The sum over rows of w F(bound)'' / p. A bound's own second derivative is -(slope s' + s slope' + value s s').
  second <- function(side) {
    weights <- design$weights * share(side)
    mixed <- crossprod(weights * (side$slope + side$value * by_scale / 2), by_scale)
    crossprod(finite(weights * link$bend(side$value)) * side$slope, side$slope) - mixed - t(mixed)
  }
  list(log_p = log(p), scores = scores, observed = crossprod(sqrt(design$weights) * scores) - second(upper) + second(lower))
}

softmax_rows <- function(design, point, directions, y) {
  scores <- cbind(0, design$q %*% matrix(point, ncol(design$q)))
  scores <- scores - scores[cbind(seq_along(y), max.col(scores, "first"))]
  log_p <- scores - log(rowSums(exp(scores)))
  by_class <- lapply(seq_along(design$levels)[-1], function(k) ((y == k) - exp(log_p[, k])) * design$q)
  list(log_p = log_p[cbind(seq_along(y), y)], scores = do.call(cbind, by_class) %*% directions)
}

# For a multinomial model this is also the observed information.
expected_information <- function(design, point, directions) {
  at_level <- function(level) {
    rows <- row_likelihood(design, point, directions, rep(level, length(design$y)))
    crossprod(rows$scores * sqrt(design$weights * exp(rows$log_p)))
  }
  Reduce(`+`, lapply(seq_along(design$levels), at_level))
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
