# Writes links.json beside this file: Rscript test/kernels/links.R
# For each link, rows of a score t, log F(t), log(1 - F(t)) and the log of the density.
t <- c(-700, -200, -37, -20, -8, -3, -1.1, -0.3, -1e-9, 0, 1e-9, 0.3, 1.1, 3, 6, 20, 37, 200, 700)
logGumbel <- function(t) pexp(exp(t), log.p = TRUE)
within <- abs(t) < 300
tables <- list(
  logit = cbind(t, plogis(t, log.p = TRUE), plogis(-t, log.p = TRUE), dlogis(t, log = TRUE)),
  probit = cbind(t, pnorm(t, log.p = TRUE), pnorm(-t, log.p = TRUE), dnorm(t, log = TRUE)),
  cloglog = cbind(t, logGumbel(t), -exp(t), t - exp(t))[within, ],
  loglog = cbind(t, -exp(-t), logGumbel(-t), -t - exp(-t))[within, ],
  cauchit = cbind(t, pcauchy(t, log.p = TRUE), pcauchy(-t, log.p = TRUE), dcauchy(t, log = TRUE))
)
rows <- function(table) paste0("[", apply(table, 1, function(row) paste(sprintf("%.17g", row), collapse = ",")), "]", collapse = ",\n")
writeLines(c("{", paste0('"', names(tables), '": [\n', sapply(tables, rows), "\n]", collapse = ",\n"), "}"), "test/kernels/links.json")
