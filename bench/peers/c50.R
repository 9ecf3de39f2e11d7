# C5.0 rules with default settings: c50.R TABLE FOLDS (see ../peers.py).
# The time of a fit includes the package's conversion of the data to C5.0's text format.

library(C50)

REPEAT_SECONDS <- 0.05  # R's clock counts milliseconds, so quick fits are timed in batches.

cpu_seconds <- function() sum(proc.time()[c("user.self", "sys.self")])

files <- commandArgs(trailingOnly = TRUE)
table <- read.csv(files[1], colClasses = "numeric")
folds <- scan(files[2], quiet = TRUE)
nominal <- startsWith(names(table), "n")
table[nominal] <- lapply(table[nominal], factor)
names(table) <- paste0("a", seq_along(table))
x <- table[-ncol(table)]
y <- table[[ncol(table)]]

invisible(C5.0(head(x, 200), head(y, 200), rules = TRUE))  # Loads what R loads lazily.

for (fold in seq_len(max(folds))) {
  tested <- folds == fold
  train <- x[!tested, ]
  fits <- 0
  start <- cpu_seconds()
  repeat {
    model <- C5.0(train, y[!tested], rules = TRUE)
    fits <- fits + 1
    fitting <- cpu_seconds() - start
    if (fitting >= REPEAT_SECONDS) break
  }
  start <- cpu_seconds()
  errors <- sum(predict(model, x[tested, ]) != y[tested])
  predicting <- cpu_seconds() - start
  lines <- strsplit(model$rules, "\n")[[1]]
  cat(sum(tested), errors, sum(startsWith(lines, "conds=")), sum(startsWith(lines, "type=")),
      fitting / fits, predicting, "\n")
}
