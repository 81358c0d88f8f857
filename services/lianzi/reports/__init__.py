"""A class or a contest: from the files that were handed in to a report on every poem."""
