# Serves the requests that protocol.ts describes.

loaded <- new.env()

# The matrix is stored by columns, as R's packages want it, before the clock starts.
dataset <- function(request) {
  if (!identical(loaded$folder, request$data)) {
    loaded$dataset <- read_dataset(request$data)
    loaded$folder <- request$data
  }
  loaded$dataset
}

read_dataset <- function(folder) {
  read <- function(name, type, size) {
    path <- file.path(folder, paste0(name, ".bin"))
    readBin(path, type, file.size(path) / size, size)
  }
  shape <- jsonlite::fromJSON(file.path(folder, "shape.json"))
  data <- read("data", "double", if (shape$type == "float32") 4 else 8)
  x <- if (shape$sparse) {
    Matrix::sparseMatrix(
      j = read("indices", "integer", 4), p = read("indptr", "integer", 4), x = data,
      dims = c(shape$rows, shape$columns), index1 = FALSE
    )
  } else {
    matrix(data, shape$rows, shape$columns, byrow = TRUE)
  }
  list(x = x, y = read("y", "double", 8))
}

# The request's tolerance, or the default of the argument that takes it.
tolerance <- function(request, callee, argument) {
  if (is.null(request$tolerance)) eval(formals(callee)[[argument]]) else request$tolerance
}

answer <- function(coefficients, intercepts) {
  list(coefficients = I(as.numeric(coefficients)), intercepts = I(as.numeric(intercepts)))
}

# A task takes a request. It gives the call to time, and a function that reports on the call's value.
serve <- function(tasks) {
  input <- file("stdin", "r")
  prepared <- NULL
  while (length(line <- readLines(input, 1)) > 0) {
    request <- jsonlite::fromJSON(line)
    if (!identical(line, prepared)) task <- tasks[[request$task]](request)
    prepared <- line
    times <- numeric()
    # A full collection takes longer than the short calls of the sweep.
    invisible(gc(full = request$repeatFor >= 100))
    while (length(times) == 0 || sum(times) < request$repeatFor) {
      start <- unclass(Sys.time())
      value <- task$call()
      times <- c(times, 1000 * (unclass(Sys.time()) - start))
    }
    reply <- list(first = times[1], best = min(times), result = task$report(value))
    writeLines(jsonlite::toJSON(reply, auto_unbox = TRUE, digits = NA))
    flush(stdout())
  }
}
