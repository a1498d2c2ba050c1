"""Reading rows from files and named data sets."""
