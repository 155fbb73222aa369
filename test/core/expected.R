# Writes expected.json beside this file: Rscript test/core/expected.R
# Each row holds a function's arguments, then R's value.
rows <- function(...) {
  table <- cbind(...)
  table <- table[apply(is.finite(table), 1, all), ]
  paste0("[\n", paste0("[", apply(table, 1, function(row) paste(sprintf("%.17g", row), collapse = ",")), "]", collapse = ",\n"), "\n]")
}
tails <- c(0.999999, 0.9, 0.5, 0.3, 0.05, 1e-5, 1e-30, 1e-300)
dfs <- c(1, 2, 3.7, 10, 29.5, 1000, 123456.5, 1e8)
confidences <- c(0.01, 0.5, 0.9, 0.95, 0.999, 1 - 1e-15)

x <- c(1e-300, 1e-5, 0.5, 1, 1.5, 2, 3, 7.3, 14.9, 15, 171, 1e4, 5e7, 1e200)
chi <- expand.grid(p = tails, df = dfs)
chi$x <- signif(qchisq(chi$p, chi$df, lower.tail = FALSE), 9)
t <- expand.grid(p = tails, df = dfs)
t$x <- signif(qt(t$p / 2, t$df, lower.tail = FALSE), 9)
z <- signif(qnorm(tails / 2), 9)
f <- expand.grid(x = c(1e-4, 0.5, 0.9995, 1, 1.002, 1.3, 4, 60, 1e10), df = c(1, 2.5, 20, 1000, 1e8), residual = c(1, 7.5, 300, 1e8))
f$p <- pf(f$x, f$df, f$residual, lower.tail = FALSE)
f <- f[f$p > 1e-300, ]
limit <- expand.grid(confidence = confidences, df = dfs)

tables <- c(
  logGamma = rows(x, lgamma(x)),
  chiSquare = rows(chi$x, chi$df, pchisq(chi$x, chi$df, lower.tail = FALSE)),
  f = rows(f$x, f$df, f$residual, f$p),
  normal = rows(z, 2 * pnorm(z)),
  t = rows(t$x, t$df, 2 * pt(-t$x, t$df)),
  normalCritical = rows(confidences, qnorm((1 - confidences) / 2, lower.tail = FALSE)),
  tCritical = rows(limit$confidence, limit$df, qt((1 - limit$confidence) / 2, limit$df, lower.tail = FALSE))
)
writeLines(
  c("{", sprintf('"source": "%s",', R.version.string), paste0('"', names(tables), '": ', tables, collapse = ",\n"), "}"),
  "test/core/expected.json"
)
