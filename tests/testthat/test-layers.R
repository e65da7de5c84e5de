# The layers that each may call. A file's prefix in R/ is its layer.
below <- list(utils = character(), runs = "utils", result = c("utils", "runs"))
on_top_of <- function(...) {
  unique(c(..., unlist(below[c(...)])))
}
below$file <- on_top_of("result")
below[c("table", "log")] <- list(on_top_of("file"))
below$read <- on_top_of("table", "log")
below$reader <- on_top_of("read")
below$method <- on_top_of("result")
analyses <- c("compare", "scaling", "monitor", "check")
below[analyses] <- list(on_top_of("method"))
below[c("scaling", "monitor")] <- list(on_top_of("compare"))
below$targets <- on_top_of("monitor")
below$measure <- on_top_of("reader", "compare")
below$plot <- on_top_of("measure", "targets", analyses)
below$report <- on_top_of("plot")
below[c("shell", "study")] <- list(on_top_of("report"))

test_that("calls go one way through the layers", {
  files <- setdiff(dir(checkout_path("R"), "\\.R$"), "cpp11.R")
  layer <- sub("-.*", "", files)
  expect_in(layer, names(below))

  code <- lapply(checkout_path("R") |> file.path(files), parse)
  defined <- lapply(code, function(expressions) {
    assignments <- Filter(\(x) rlang::is_call(x, "<-"), expressions)
    vapply(assignments, \(x) as.character(x[[2]]), "")
  })
  expect_identical(unlist(defined)[duplicated(unlist(defined))], character())
  owner <- stats::setNames(rep(layer, lengths(defined)), unlist(defined))

  wrong <- Map(
    function(file, layer, expressions) {
      body <- rlang::call2("{", !!!as.list(expressions))
      whole_file <- rlang::new_function(NULL, body)
      used <- intersect(codetools::findGlobals(whole_file), names(owner))
      above <- used[!owner[used] %in% c(layer, below[[layer]])]
      sprintf("%s uses %s, of layer %s", file, above, owner[above])
    },
    files,
    layer,
    code
  )
  expect_identical(unlist(wrong, use.names = FALSE), character())
})

test_that("no files call each other in a cycle", {
  files <- dir(checkout_path("R"), "\\.R$")
  code <- lapply(file.path(checkout_path("R"), files), parse)
  owner <- rep(files, lengths(code))
  defined <- vapply(
    do.call(c, code),
    \(x) if (rlang::is_call(x, "<-")) as.character(x[[2]]) else "",
    ""
  )
  needs <- lapply(code, function(expressions) {
    body <- rlang::call2("{", !!!as.list(expressions))
    used <- codetools::findGlobals(rlang::new_function(NULL, body))
    owner[defined %in% used]
  })
  needs <- Map(setdiff, stats::setNames(needs, files), files)

  # Files that need none of the others go, until only cycles are left.
  for (round in seq_along(files)) {
    needs <- Filter(\(needed) any(needed %in% names(needs)), needs)
  }
  expect_identical(names(needs), character())
})
