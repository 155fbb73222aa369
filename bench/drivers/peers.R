# The driver of the R packages. A task loads only its own package, because they are spread over two installations.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(gsub("~+~", " ", script, fixed = TRUE)), "protocol.R"))

fastglm_task <- function(request) {
  data <- dataset(request)
  design <- cbind(1, data$x)
  family <- binomial()
  limit <- tolerance(request, fastglm::fastglmPure, "tol")
  list(
    # Method 2 is Cholesky, the fastest.
    call = function() fastglm::fastglmPure(design, data$y, family, method = 2, tol = limit),
    report = function(fit) answer(fit$coefficients[-1], fit$coefficients[1])
  )
}

clm_task <- function(request) {
  data <- dataset(request)
  design <- cbind(1, data$x)
  colnames(design) <- c("(Intercept)", paste0("x", seq_len(ncol(data$x))))
  y <- factor(data$y)
  limit <- tolerance(request, ordinal::clm.control, "gradTol")
  control <- list(gradTol = limit, relTol = limit, convergence = "silent")
  list(
    call = function() ordinal::clm.fit(y, design, control = control),
    report = function(fit) answer(fit$beta, fit$alpha)
  )
}

orm_task <- function(request) {
  data <- dataset(request)
  limit <- tolerance(request, rms::orm.fit, "eps")
  thresholds <- seq_len(max(data$y))
  list(
    call = function() rms::orm.fit(data$x, data$y, eps = limit),
    # orm models P(y >= j), so its intercepts are the thresholds negated.
    report = function(fit) answer(fit$coefficients[-thresholds], -fit$coefficients[thresholds])
  )
}

# For one penalty, a path, or its cross-validation, as `fitter` and the request decide.
glmnet_task <- function(request, fitter, ...) {
  data <- dataset(request)
  family <- c(linear = "gaussian", binary = "binomial", multinomial = "multinomial")[[request$model]]
  total <- sum(request$l1, request$l2)
  penalties <- if (is.null(request$penalties)) total else request$penalties
  limit <- tolerance(request, glmnet::glmnet, "thresh")
  list(
    call = function() {
      fitter(
        data$x, data$y,
        family = family, alpha = request$l1 / total, lambda = penalties, standardize = FALSE, thresh = limit, ...
      )
    },
    report = function(fit) {
      if (inherits(fit, "cv.glmnet")) fit <- fit$glmnet.fit
      last <- length(fit$lambda)
      if (is.list(fit$beta)) return(answer(sapply(fit$beta, function(beta) beta[, last]), fit$a0[, last]))
      answer(fit$beta[, last], fit$a0[last])
    }
  )
}

inference_task <- function(request, fitter, outcome) {
  force(fitter)
  table <- read.csv(request$data, stringsAsFactors = TRUE)
  table$y <- outcome(table$y)
  formula <- as.formula(request$formula)
  list(
    call = function() {
      fit <- fitter(formula, table)
      list(fit = fit, summary = summary(fit), terms = drop1(fit, test = "Chisq"))
    },
    report = function(value) as.numeric(logLik(value$fit))
  )
}

feglm_task <- function(request) {
  table <- read.csv(request$data, stringsAsFactors = TRUE)
  formula <- as.formula(request$options$formula)
  list(
    call = function() {
      fit <- fixest::feglm(formula, table, binomial, vcov = "iid", nthreads = parallel::detectCores(), notes = FALSE)
      list(fit = fit, errors = fixest::se(fit))
    },
    report = function(value) as.numeric(logLik(value$fit))
  )
}

validate_task <- function(request) {
  table <- read.csv(request$data)
  formula <- as.formula(request$formula)
  loadNamespace("rms")
  list(
    call = function() rms::validate(rms::lrm(formula, table, x = TRUE, y = TRUE), B = request$options$resamples),
    report = function(value) (value["Dxy", "index.corrected"] + 1) / 2
  )
}

# drop1 evaluates these calls again where the formula was made, so the arguments keep the names they have there.
fit_glm <- function(formula, table) glm(formula, binomial, table)
fit_clm <- function(formula, table) ordinal::clm(formula, data = table)

serve(list(
  fastglm = fastglm_task,
  feglm = feglm_task,
  "rms-validate" = validate_task,
  clm = clm_task,
  orm = orm_task,
  glmnet = function(request) glmnet_task(request, glmnet::glmnet),
  cv.glmnet = function(request) glmnet_task(request, glmnet::cv.glmnet, nfolds = 5),
  `glm-drop1` = function(request) inference_task(request, fit_glm, identity),
  `clm-drop1` = function(request) inference_task(request, fit_clm, factor)
))
