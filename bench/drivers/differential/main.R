# The driver of the differential test. For each problem it gives R's own fit, and what the referee finds.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- dirname(gsub("~+~", " ", script, fixed = TRUE))
for (file in c("design.R", "fits.R", "likelihood.R", "referee.R")) source(file.path(folder, file))

# Parameters travel by name, on the scale of the user's columns.
named <- function(design, values) if (!is.null(values)) as.list(setNames(as.numeric(values), design$names))
attempt <- function(value) tryCatch(value, error = function(error) list(failure = conditionMessage(error)))

examine <- function(request) {
  design <- build_design(request)
  separation <- find_separation(design)
  fit <- attempt(peer_fit(design))
  verdict <- function(point) {
    found <- attempt(judge(design, point, separation$determined))
    found$errors <- named(design, found$errors)
    found$modelErrors <- named(design, found$modelErrors)
    found
  }
  their_point <- if (!is.null(fit$point)) drop(design$to_user %*% fit$point)
  ours <- unlist(request$ours$estimates)[design$names]
  our_point <- if (length(ours) > 0 && !anyNA(ours)) unname(ours)
  errors <- if (!is.null(fit$covariance)) errors_along(design$to_user, fit$covariance)
  is_linear_hc3 <- design$options$model == "linear" && identical(design$options$covariance, "hc3")
  if (is_linear_hc3 && max(hat(design$x, intercept = FALSE)) > 1 - 1e-9) errors <- linear_hc3(design)
  list(
    cases = design$cases,
    counts = I(design$counts),
    aliased = I(design$aliased),
    separated = I(design$names[separation$diverging]),
    names = I(design$names),
    lone = if (!is.null(our_point)) named(design, lone_shares(design, our_point, separation$determined)),
    peer = list(
      name = fit$name,
      failure = fit$failure,
      logLik = fit$logLik,
      estimates = named(design, their_point),
      errors = named(design, errors)
    ),
    atPeer = if (!is.null(their_point)) verdict(their_point),
    atOurs = if (!is.null(our_point)) verdict(our_point),
    profile = if (!is.null(our_point)) profile_drops(design, our_point, request$ours$limits)
  )
}

# A missing package must end the run, and not pass for a fit that failed.
for (package in c("ordinal", "nnet", "sandwich", "brglm2", "lpSolve")) suppressMessages(loadNamespace(package))

input <- file("stdin", "r")
while (length(line <- readLines(input, 1)) > 0) {
  result <- suppressMessages(suppressWarnings(attempt(examine(jsonlite::fromJSON(line)$options))))
  writeLines(jsonlite::toJSON(list(result = result), auto_unbox = TRUE, digits = I(17), null = "null", na = "null"))
  flush(stdout())
}
