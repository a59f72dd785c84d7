# Usage: Rscript pscl_ideal.R CHOICES.csv POSITIONS.csv ITERATIONS
# CHOICES has a row a member and a column a roll call: 0 yea, 1 nay, 2 not voting, -1 not seated.
arguments <- commandArgs(trailingOnly = TRUE)
iterations <- as.integer(arguments[3])
suppressMessages(library(pscl))
set.seed(0)
choices <- as.matrix(read.csv(arguments[1], header = FALSE))
votes <- rollcall(choices, yea = 0, nay = 1, missing = 2, notInLegis = -1)
fit <- ideal(votes, d = 1, maxiter = iterations, burnin = iterations %/% 2, thin = 5, normalize = TRUE)
writeLines(format(fit$xbar[, 1], digits = 10), arguments[2])
