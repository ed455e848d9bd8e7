"""The simplest back ends, to measure the others against."""
