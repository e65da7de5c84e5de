# R reads the files of a package in the order of their names. This one comes
# last, so it can make constants from the others when the package is built.

# Each built-in reader is a function `reader_<name>()` in a file of its own, and
# is found by that name.
built_in_readers <- find_parts("reader_")

# Each test is a function `method_<name>()`, and is found likewise.
test_methods <- find_parts("method_")
