"""One module a stage: load inputs, compute, publish."""
