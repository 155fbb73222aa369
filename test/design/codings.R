# Writes codings.json: R's model matrices, under fastlogit's column names. Run it from this folder.
row <- 0:11
table <- data.frame(
  y = row %% 2, a = c("a1", "a2", "a3")[row %% 3 + 1], b = c("b1", "b2")[(row %/% 3) %% 2 + 1],
  g = c("g1", "g2")[row %/% 6 + 1], x = (row * 7) %% 11 + 0.5, z = (row * 5) %% 13 / 4 + 1
)
sides <- c(
  "a + x", "a * b", "a:b", "a + a:b", "b:a + a", "0 + a + b", "x + a - 1", "0 + a:b", "0 + x:a + b", "a:x", "x + a:x",
  "a * b * g", "a * b * g - a:b", "(a + b + x)^2", "(a + b + g + x)^3 - a:b:g", "a / b", "(a + b) / x", "a + b %in% a",
  ".", ". - a - z", ".^2", "x:z + z", "a:b + a:g", "a:x + a:b", "-1 + b + a", "0 + a + 1", "a - 0", "(a + b):(x + z)",
  "log(x) + exp(z) + sqrt(x)", "I(-x^2) + I(2^-z) + I(x/z * 2) + I((x - z)^3) + I(z^z^0.5)", "poly(x, 3)",
  "poly(x, 2, raw = TRUE) * b", "a:poly(z, degree = 2)", "log10(x) + log2(z) + log1p(x) + abs(x - 5)"
)
rename <- function(names) {
  names <- gsub("\\b([abg])([abg][1-3])\\b", "\\1[\\2]", names)
  gsub("(poly\\([^)]*\\))([1-9])", "\\1[\\2]", names)
}
list_of <- function(items) paste0("[", paste(items, collapse = ","), "]")
json <- function(values) list_of(if (is.character(values)) sprintf('"%s"', values) else sprintf("%.12g", values))
cases <- sapply(paste("y ~", sides), function(formula) {
  x <- model.matrix(as.formula(formula), table)
  slopes <- x[, colnames(x) != "(Intercept)", drop = FALSE]
  sprintf(
    '{"formula":"%s","intercept":%s,"names":%s,"rows":%s}', formula, tolower(ncol(x) > ncol(slopes)),
    json(rename(colnames(slopes))), list_of(apply(slopes, 1, json))
  )
})
columns <- paste(sprintf('"%s":%s', names(table), sapply(table, json)), collapse = ",")
writeLines(c(sprintf('{"table":{%s},"cases":[', columns), paste(cases, collapse = ",\n"), "]}"), "codings.json")
