"""One reader a format. Each puts what it finds into a `Collector`, in the source's own ids."""
