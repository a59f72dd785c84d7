# Usage: Rscript ideal_points.R VOTES.csv SCORES.csv ITERATIONS
# VOTES is from `rollcall export matrix`. With 10,000 iterations, these are the defaults of pscl::ideal.
arguments <- commandArgs(trailingOnly = TRUE)
iterations <- as.integer(arguments[3])
suppressMessages(library(pscl))
set.seed(0)
file <- read.csv(arguments[1])
votes <- rollcall(as.matrix(file[-(1:4)]), legis.names = file$member_id)
fit <- ideal(votes, maxiter = iterations, burnin = iterations %/% 2, thin = iterations %/% 100)
write.csv(data.frame(member_id = rownames(fit$xbar), theirs = fit$xbar[, 1]), arguments[2], row.names = FALSE)
