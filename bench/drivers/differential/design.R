# From a problem to R's own model matrix. The fits get it with orthonormal columns, which changes no model but lets
# each of them converge in any units. `to_user` takes their parameters back to the user's columns.

build_design <- function(problem) {
  options <- modifyList(list(link = "logit", intercept = TRUE, firth = FALSE), problem$options)
  table <- na.omit(as.data.frame(problem$table))
  cases <- list(used = nrow(table), dropped = length(attr(table, "na.action")))
  if (is.null(table[["w"]])) table$w <- 1
  is_sampled <- any(table$w != round(table$w))
  # A frequency means that many copies of the row.
  table <- table[rep(seq_len(nrow(table)), if (is_sampled) table$w > 0 else table$w), ]
  if (!is_sampled) table$w <- 1
  is_last <- identical(options$reference, "last")
  for (name in names(Filter(is.character, table))) table[[name]] <- named_factor(table[[name]], is_last)

  frame <- model.frame(as.formula(paste(problem$formula, if (!options$intercept) "- 1")), table)
  x <- model.matrix(attr(frame, "terms"), frame)
  kept <- independent_columns(x)
  side <- function(term) if (!is.null(term)) model.matrix(reformulate(term), table)[, -1, drop = FALSE]
  design <- list(
    options = options, cases = cases, aliased = colnames(x)[-kept], y = table$y, weights = table$w,
    is_sampled = is_sampled, cluster = if (!is.null(options$cluster)) table[[options$cluster]],
    scale = side(options$scale), nominal = side(options$nominal),
    offset = if (is.null(model.offset(frame))) numeric(nrow(x)) else model.offset(frame), counts = numeric()
  )
  if (options$model != "linear") {
    design$levels <- sort(unique(table$y))
    if (length(design$levels) < 2) stop("The outcome has one level.")
    design$counts <- as.numeric(tapply(table$w, table$y, sum))
    if (options$model == "multinomial" && is_last) design$levels <- c(max(table$y), head(design$levels, -1))
    design$y <- match(table$y, design$levels)
  }
  with_columns(design, x[, setdiff(colnames(x)[kept], colnames(design$nominal)), drop = FALSE])
}

# The columns that earlier ones do not explain. qr's own rank goes by running norms, which can miss an exact sum.
independent_columns <- function(x) {
  kept <- integer()
  for (j in seq_len(ncol(x))) {
    rest <- if (length(kept) > 0) qr.resid(qr(x[, kept, drop = FALSE], tol = 0), x[, j]) else x[, j]
    if (sum(rest^2) > 1e-20 * sum(x[, j]^2)) kept <- c(kept, j)
  }
  kept
}

# Levels in brackets make R name the columns as fastlogit does.
named_factor <- function(values, is_last) {
  values <- factor(paste0("[", values, "]"))
  if (is_last) relevel(values, tail(levels(values), 1)) else values
}

# Sets the design's columns. Parameters go: thresholds, nominal slopes, slopes (class by class), scale slopes.
with_columns <- function(design, x) {
  design$x <- x
  r <- qr.R(qr(x, tol = 0))
  # The signs make a first column of ones stay one.
  inverse <- backsolve(r * sign(diag(r)), diag(ncol(x))) * sqrt(nrow(x))
  design$q <- x %*% inverse
  others <- design$levels[-1]
  if (design$options$model == "multinomial") {
    design$to_user <- diag(length(others)) %x% inverse
    design$names <- paste(colnames(x), "for", rep(others, each = ncol(x)))
  } else if (design$options$model == "ordinal") {
    design$q <- design$q[, -1, drop = FALSE]
    cuts <- paste0(head(design$levels, -1), "|", others)
    nominal <- paste(rep(colnames(design$nominal), each = length(cuts)), "for", cuts, recycle0 = TRUE)
    design$names <- c(cuts, nominal, colnames(x)[-1], paste("scale", colnames(design$scale), recycle0 = TRUE))
    slopes <- length(cuts) + length(nominal) + seq_len(ncol(design$q))
    design$to_user <- diag(length(design$names))
    design$to_user[slopes, slopes] <- inverse[-1, -1]
    design$to_user[seq_along(cuts), slopes] <- rep(-inverse[1, -1], each = length(cuts))
    # clm adds nominal effects to the thresholds, where fastlogit subtracts them like any slope.
    diag(design$to_user)[length(cuts) + seq_along(nominal)] <- -1
  } else {
    design$to_user <- inverse
    design$names <- colnames(x)
  }
  design
}

# The design for parameters on the user's columns.
as_given <- function(design) {
  design$q <- if (design$options$model == "ordinal") design$x[, -1, drop = FALSE] else design$x
  if (!is.null(design$nominal)) design$nominal <- -design$nominal
  design
}

is_robust <- function(design) {
  design$is_sampled || !is.null(design$options$covariance) || !is.null(design$cluster)
}
