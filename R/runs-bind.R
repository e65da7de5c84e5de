# Joins tables of runs.

# A column whose type differs between the parts becomes text.
bind_runs <- function(parts) {
  if (length(parts) == 1) {
    return(parts[[1]])
  }
  types <- unlist(lapply(unname(parts), function(part) {
    vapply(part, function(x) if (is.numeric(x)) "numeric" else class(x)[1], "")
  }))
  kinds <- vctrs::vec_unique(data.frame(name = names(types), type = types))
  mixed <- kinds$name[duplicated(kinds$name)]
  parts <- lapply(parts, function(part) {
    for (name in mixed[mixed %in% names(part)]) {
      part[[name]] <- clean_labels(part[[name]])
    }
    part
  })
  vctrs::vec_rbind(!!!unname(parts))
}
