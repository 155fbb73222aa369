# Writes one of the real tables of data/factor-tables.ts: Rscript real_tables.R NAME FILE

named <- function(prefix, values) paste0(prefix, values)
quartile <- function(values) findInterval(rank(values, ties.method = "first"), length(values) * (1:3) / 4)

from_package <- function(name, package) get(data(list = name, package = package, envir = environment()))

tables <- list(
  flights = function() {
    with(subset(as.data.frame(nycflights13::flights), !is.na(arr_delay)), data.frame(
      distance, hour, day, origin, carrier, dest, tailnum,
      month = month.abb[month], y = as.integer(arr_delay > 15), rank = quartile(arr_delay)
    ))
  },
  diamonds = function() {
    with(from_package("diamonds", "ggplot2"), data.frame(
      carat, price, depth, table, color, clarity,
      y = as.integer(cut == "Ideal"), rank = pmax(as.integer(cut) - 2, 0)
    ))
  },
  fertility = function() {
    with(from_package("Fertility", "AER"), data.frame(
      work, gender1, gender2, afam, hispanic, other,
      age = named("age", age), y = as.integer(morekids == "yes"), rank = (morekids == "yes") + (seq_along(age) %% 3)
    ))
  },
  lectures = function() {
    with(from_package("InstEval", "lme4"), data.frame(
      service = named("service", service), studage = named("term", studage), lectage = named("ago", lectage),
      dept = named("dept", dept), student = named("student", s), y = as.integer(y > 3), rank = pmax(y - 2, 0)
    ))
  },
  earnings = function() {
    with(from_package("CPSSW8", "AER"), data.frame(
      age, gender, region,
      education = named("years", education), y = as.integer(earnings > 25), rank = quartile(earnings)
    ))
  },
  `part-time` = function() {
    with(from_package("CPS1988", "AER"), data.frame(
      wage, experience, ethnicity, smsa, region,
      education = named("years", education), y = as.integer(parttime == "yes"), rank = quartile(wage + seq_along(wage) %% 1000)
    ))
  },
  rain = function() {
    with(subset(as.data.frame(nycflights13::weather), !is.na(temp + humid + wind_speed)), data.frame(
      temp, humid, wind_speed, origin,
      month = month.abb[month], hour = named("hour", hour), y = as.integer(precip > 0), rank = quartile(visib + hour %% 5)
    ))
  },
  stops = function() {
    with(subset(from_package("MplsStops", "carData"), !is.na(personSearch) & !is.na(race) & !is.na(gender)), data.frame(
      lat, long, problem, gender, race, neighborhood,
      y = as.integer(personSearch == "YES"), rank = quartile(as.numeric(date) %% 86400)
    ))
  },
  vocabulary = function() {
    with(na.omit(from_package("GSSvocab", "carData")), data.frame(
      age, educ, gender, nativeBorn,
      year = named("year", year), y = as.integer(vocab > 6), rank = findInterval(vocab, c(5, 7, 8))
    ))
  },
  housing = function() {
    with(na.omit(as.data.frame(from_package("txhousing", "ggplot2"))), data.frame(
      listings, price = median, city,
      month = month.abb[month], year = named("year", year), y = as.integer(inventory > 6), rank = quartile(inventory)
    ))
  }
)

arguments <- commandArgs(trailingOnly = TRUE)
write.csv(tables[[arguments[1]]](), arguments[2], row.names = FALSE)
