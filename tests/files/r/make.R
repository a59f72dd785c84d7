# Writes the two R files beside it, of invented people: Rscript make.R
votes <- matrix(c(1, 1, 0, NA, 0, 1, 9, 1), 4)
members <- c("Ann Alder", "Bo Birch", "Zoé Cedar", "Di Dock")
parties <- data.frame(party = c("Red", "Red", "Blue", "Blue"))
days <- data.frame(date = as.Date(c("2019-02-14", "2019-03-22")))
saveRDS(pscl::rollcall(votes, legis.names = members, legis.data = parties, vote.data = days), "rollcall.rds")

evening <- as.POSIXct("2019-02-14 22:30", tz = "America/New_York")
ballots <- data.frame(rollcall_id = 100000, date = evening, name = members[c(1, 3)])
ballots$vote <- structure(c(2, 1), labels = c(Yea = 1, Nay = 2), class = "haven_labelled")
people <- data.frame(name = members[c(1, 3)], party = factor(c("Red", NA)))
never_run <- function() stop()
save(ballots, never_run, people, file = "session.RData", compress = "xz")
