# The neutral judge of both sides' answers.

# Which parameters can diverge, by linear programs (Konis 2007), and a basis of the directions that the data determine.
find_separation <- function(design) {
  size <- length(design$names)
  none <- list(diverging = logical(size), determined = diag(size))
  if (design$options$model == "linear" || design$options$firth) return(none)
  rows <- unique(margins(design))
  columns <- ncol(rows)
  # Each round looks for a direction that improves some of the tied rows and harms none of them. It may harm rows that
  # are already free, since more of an earlier direction makes up for that.
  tied <- rows
  while (nrow(tied) > 0) {
    is_freed <- drop(tied %*% best_direction(tied)) > 1e-7
    if (!any(is_freed)) break
    tied <- tied[!is_freed, , drop = FALSE]
  }
  if (nrow(tied) == nrow(rows)) return(none)
  # The directions of divergence span the null space of the tied rows. Scale slopes have no part in it.
  padded <- rbind(cbind(tied, matrix(0, nrow(tied), size - columns)), diag(seq_len(size) > columns, size))
  parts <- svd(padded)
  is_free <- parts$d < 1e-7
  shares <- (design$to_user / sqrt(rowSums(design$to_user^2))) %*% parts$v[, is_free, drop = FALSE]
  list(diverging = sqrt(rowSums(shares^2)) > 1e-8, determined = parts$v[, !is_free, drop = FALSE])
}

# The d within a box that maximises sum(rows %*% d) with no entry negative. It is the dual solution of a program that
# has only as many constraints as parameters.
best_direction <- function(rows) {
  size <- ncol(rows)
  costs <- c(numeric(nrow(rows)), rep(1, 2 * size))
  constraints <- cbind(-t(rows), diag(size), -diag(size))
  # The program always has a solution, but it is degenerate, and which of lp_solve's scalings finds one varies.
  for (scaling in c(0, 196, 4, 1, 2, 7, 3)) {
    program <- lpSolve::lp("min", costs, constraints, "=", colSums(rows), compute.sens = TRUE, scale = scaling)
    direction <- program$duals[seq_len(size)]
    if (program$status == 0 && min(rows %*% direction) > -1e-8) return(direction)
  }
  stop("The linear program failed.")
}

# The diagonal of a binary model's weighted hat matrix.
leverages <- function(design, point, directions) {
  link <- distributions[[design$options$link]]
  score <- drop(design$q %*% point + design$offset)
  weights <- design$weights * link$density(score)^2 / (link$below(score) * link$above(score))
  hat(design$q %*% directions * sqrt(ifelse(is.finite(weights), weights, 0)), intercept = FALSE)
}

# At a point on the user's columns: the log-likelihood; `height`, which is that with any Firth penalty; and near a
# maximum, `distance`, the Newton step's length in standard errors, and the `errors` that the options ask for.
# `flatness` is the largest standard error of any direction, in units of the linear predictor.
judge <- function(design, point, determined = diag(length(point))) {
  if (design$options$model == "linear") return(list())
  # Scores come from the user's columns, so that a diverged estimate costs other rows no digits. Derivatives are along
  # the orthonormal ones.
  directions <- design$to_user %*% determined
  design <- as_given(design)
  rows <- row_likelihood(design, point, directions)
  found <- list(logLik = sum(design$weights * rows$log_p))
  found$height <- found$logLik
  if (ncol(directions) == 0) return(c(found, distance = 0))

  observed <- if (is.null(rows$observed)) expected_information(design, point, directions) else rows$observed
  if (!all(is.finite(observed))) return(found)
  curvatures <- eigen(observed, symmetric = TRUE)
  # A curvature within rounding of zero has no sign. It counts as the least that can be told from zero.
  resolution <- 1e-15 * curvatures$values[1]
  if (min(curvatures$values) < -10 * resolution) return(found)
  values <- pmax(curvatures$values, resolution)
  bread <- curvatures$vectors %*% (t(curvatures$vectors) / values)
  slope <- colSums(design$weights * rows$scores)
  if (design$options$firth) {
    found$height <- found$height + sum(log(values)) / 2
    fitted <- plogis(drop(design$q %*% point + design$offset))
    slope <- slope + colSums(leverages(design, point, directions) * (0.5 - fitted) * design$q %*% directions)
  }
  found$distance <- sqrt(sum(crossprod(curvatures$vectors, slope)^2 / values))
  found$flatness <- 1 / sqrt(min(values))

  if (identical(design$options$information, "expected")) {
    bread <- solve(expected_information(design, point, directions), tol = 0)
  }
  if (!is_robust(design)) return(c(found, list(errors = errors_along(directions, bread))))
  # A sum of squares, which keeps the digits that the product of three matrices would cancel.
  influences <- sandwich_rows(design, point, directions, rows$scores) %*% bread %*% t(directions)
  c(found, list(errors = sqrt(colSums(influences^2)), modelErrors = errors_along(directions, bread)))
}

# For each parameter, the largest share of its variance under the model of which one row or cluster alone has any
# information. Whitened, that unit's rows then have a singular value of 1.
lone_shares <- function(design, point, determined) {
  if (!is_robust(design) || ncol(determined) == 0) return(NULL)
  directions <- design$to_user %*% determined
  design <- as_given(design)
  at_level <- function(level) {
    rows <- row_likelihood(design, point, directions, rep(level, length(design$y)))
    roots <- rows$scores * sqrt(design$weights * exp(rows$log_p))
    ifelse(is.finite(roots), roots, 0)
  }
  roots <- if (design$options$model == "linear") {
    design$q %*% directions * sqrt(design$weights)
  } else {
    do.call(rbind, lapply(seq_along(design$levels), at_level))
  }
  units <- rep_len(if (is.null(design$cluster)) seq_along(design$y) else design$cluster, nrow(roots))
  whole <- svd(roots)
  loadings <- directions %*% t(t(whole$v) / whole$d)
  share_of <- function(rows) {
    part <- svd(whole$u[rows, , drop = FALSE])
    rowSums((loadings %*% part$v[, part$d > 1 - 1e-10, drop = FALSE])^2) / rowSums(loadings^2)
  }
  do.call(pmax, unname(lapply(split(seq_along(units), units), share_of)))
}

# A linear model's hc3 errors, to which a row of leverage 1 adds nothing. R's own are then 0 / 0.
linear_hc3 <- function(design) {
  roots <- qr(design$q * sqrt(design$weights), tol = 0)
  left <- 1 - rowSums(qr.Q(roots)^2)
  residuals <- qr.resid(roots, (design$y - design$offset) * sqrt(design$weights))
  influences <- ifelse(left > 1e-9, residuals / left, 0) * qr.Q(roots) %*% t(design$to_user %*% solve(qr.R(roots)))
  sqrt(colSums(influences^2))
}

errors_along <- function(directions, covariance) sqrt(rowSums((directions %*% covariance) * directions))

# The rows whose cross-product is the sandwich's filling.
sandwich_rows <- function(design, point, directions, scores) {
  scores <- design$weights * scores
  type <- c(design$options$covariance, "hc0")[1]
  if (type == "hc3") scores <- scores / (1 - leverages(design, point, directions))
  if (!is.null(design$cluster)) scores <- rowsum(scores, design$cluster)
  count <- nrow(scores)
  lost <- if (!is.null(design$cluster)) 1 else if (type == "hc1") length(point) else 0
  scores * sqrt(count / (count - lost))
}

# For each of our profile limits, twice the fall in the log-likelihood when R refits with that slope held at the limit.
# R's point is measured by the referee, as is its distance from a maximum.
profile_drops <- function(design, point, limits) {
  if (length(limits) == 0) return(NULL)
  # With no directions, the referee needs no information matrix, which separation may make singular.
  log_likelihood <- function(at) judge(design, at, matrix(0, length(at), 0))$logLik
  top <- log_likelihood(point)
  drop_at <- function(name, value) {
    if (ncol(design$x) == 1) return(list(name = name, drop = 2 * (top - log_likelihood(value)), distance = 0))
    held <- with_columns(design, design$x[, colnames(design$x) != name, drop = FALSE])
    # The part of the held column that the others can take up is left out of the offset, where it would spoil R's start.
    held$offset <- design$offset + value * qr.resid(qr(held$x, tol = 0), design$x[, name])
    found <- attempt(judge(held, drop(held$to_user %*% peer_fit(held)$point)))
    list(name = name, drop = if (!is.null(found$logLik)) 2 * (top - found$logLik), distance = found$distance)
  }
  slopes <- intersect(names(limits), colnames(design$x))
  unlist(lapply(slopes, function(name) lapply(limits[[name]], drop_at, name = name)), recursive = FALSE)
}
