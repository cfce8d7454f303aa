"""One module a feature, whose `cases` are timed through every interface."""
