# Joins tables of runs.

# A column whose type differs between the tables becomes text. Some of the
# tables may be `NULL`.
bind_runs <- function(tables) {
  tables <- unname(Filter(Negate(is.null), tables))
  if (length(tables) == 1) {
    return(tables[[1]])
  }
  types <- unlist(lapply(tables, \(table) vapply(table, column_type, "")))
  types <- types[!is.na(types)]
  found <- vctrs::vec_unique(data.frame(name = names(types), type = types))
  for (name in found$name[duplicated(found$name)]) {
    for (i in which(vapply(tables, rlang::has_name, NA, name))) {
      tables[[i]][[name]] <- clean_labels(tables[[i]][[name]])
    }
  }
  vctrs::vec_rbind(!!!tables)
}

# A column of nothing but `NA` fits any type.
column_type <- function(x) {
  if (is.numeric(x)) {
    "numeric"
  } else if (is.logical(x) && all(is.na(x))) {
    NA_character_
  } else {
    class(x)[1]
  }
}

# Gives `rows` only columns that `runs` has, and their types, so that joining
# them changes nothing in `runs`. A label that does not fit becomes unknown.
like_columns <- function(rows, runs) {
  kept <- union(names(runs), c(failure_columns, "source"))
  rows <- rows[intersect(names(rows), kept)]
  for (name in setdiff(intersect(names(rows), names(runs)), failure_columns)) {
    own <- runs[[name]]
    rows[[name]] <- if (is.factor(own)) {
      factor(rows[[name]], union(levels(own), label_text(rows[[name]])))
    } else {
      by_text <- \(error) own[match(label_text(rows[[name]]), label_text(own))]
      tryCatch(vctrs::vec_cast(rows[[name]], own), vctrs_error = by_text)
    }
  }
  rows
}
