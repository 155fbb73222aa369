# The peers of the study designs. Each call ends with the table of coefficients, and reports the first slope and its error.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
source(file.path(dirname(gsub("~+~", " ", script, fixed = TRUE)), "protocol.R"))

task_of <- function(package, coefficients_of, error_column = 2) {
  function(request) {
    suppressMessages(library(package, character.only = TRUE))
    table <- read.csv(request$data)
    formula <- as.formula(request$formula)
    list(
      call = function() suppressMessages(coefficients_of(formula, table, request$options)),
      report = function(rows) list(estimate = rows["x1", 1], se = rows["x1", error_column])
    )
  }
}

serve(list(
  glmmTMB = task_of("glmmTMB", function(formula, table, options) {
    control <- glmmTMBControl(parallel = parallel::detectCores())
    coef(summary(glmmTMB(formula, table, binomial, control = control)))$cond
  }),
  clogit = task_of("survival", error_column = 3, function(formula, table, options) {
    coef(summary(clogit(formula, table, method = options$method)))
  }),
  svyglm = task_of("survey", function(formula, table, options) {
    design <- svydesign(ids = ~unit, strata = ~stratum, weights = ~weight, nest = TRUE, data = table)
    coef(summary(svyglm(formula, design, family = quasibinomial)))
  })
))
