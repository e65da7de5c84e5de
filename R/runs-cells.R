# A cell is one phase of one series. Cells are numbered series by series, over
# every phase, so that an absent phase is an empty cell.

cell_number <- function(index, series, phase) {
  (series - 1L) * length(index$phases) + phase
}

# Each row's series, and the position of its phase in `index$phases`.
series_of <- function(index) {
  cell_grid(index)$series[index$cell]
}

phase_of <- function(index) {
  cell_grid(index)$phase[index$cell]
}

cell_grid <- function(index) {
  vctrs::vec_expand_grid(
    series = seq_len(nrow(index$key)),
    phase = seq_along(index$phases)
  )
}

cell_count <- function(index) {
  nrow(index$key) * length(index$phases)
}

# The finite values, sorted within each cell (`value`). Per cell: `start` (the
# count of values in front of it), `n`, `dropped`, `mean` and `sd`.
sort_cells <- function(index) {
  sort_groups(index$value, index$cell, cell_count(index))
}

# The value at each cell's `position`, counted from 1.
cell_value <- function(cells, position) {
  cells$value[replace(cells$start + position, cells$n == 0, NA)]
}

cell_quantile <- function(cells, probability) {
  position <- 1 + (cells$n - 1) * probability
  below <- cell_value(cells, floor(position))
  below + (position %% 1) * (cell_value(cells, ceiling(position)) - below)
}

cell_boxes <- function(cells) {
  q1 <- cell_quantile(cells, 0.25)
  q3 <- cell_quantile(cells, 0.75)
  cell <- rep(seq_along(cells$n), cells$n)
  beyond <- function(outside) tabulate(cell[outside], length(cells$n))
  low <- beyond(cells$value < (q1 - 1.5 * (q3 - q1))[cell])
  high <- beyond(cells$value > (q3 + 1.5 * (q3 - q1))[cell])
  tibble(
    whisker_low = pmin(q1, cell_value(cells, 1 + low)),
    q1 = q1,
    median = cell_quantile(cells, 0.5),
    q3 = q3,
    whisker_high = pmax(q3, cell_value(cells, cells$n - high))
  )
}
