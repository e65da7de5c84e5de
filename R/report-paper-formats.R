# Writes a paper's table for HTML, LaTeX and Word. Markdown's tables would not
# do: their cells cannot span columns, and Word breaks numbers to fit them to
# the page.

#' @exportS3Method repr::repr_html
repr_html.perfshift_table <- function(obj, ...) {
  paper <- paper_parts(obj)
  if (is.null(paper)) NextMethod() else layout_html(paper_layout(paper))
}

#' @exportS3Method knitr::knit_print
knit_print.perfshift_table <- function(x, ...) {
  paper <- paper_parts(x)
  if (is.null(paper)) {
    return(NextMethod())
  }
  layout <- paper_layout(paper)
  if (knitr::is_latex_output()) {
    packages <- c("array", "booktabs", "longtable")
    packages <- lapply(packages, rmarkdown::latex_dependency)
    knitr::raw_latex(layout_latex(layout), meta = packages)
  } else if (knitr::pandoc_to("docx")) {
    knitr::raw_block(layout_word(layout), "openxml")
  } else if (knitr::is_html_output()) {
    # As `knitr::raw_html()`, which needs rmarkdown. The report does without.
    block <- c("\n```{=html}", layout_html(layout), "```\n")
    knitr::asis_output(paste(block, collapse = "\n"))
  } else {
    knitr::asis_output(paste(c("", "", paper_markdown(paper)), collapse = "\n"))
  }
}

# Markdown has one line of headings and no groups of rows, so each heading names
# its spanner, and the groups get a column.
paper_markdown <- function(paper) {
  cells <- paper$cells
  names(cells) <- trimws(paste(paper$columns$spanner, paper$columns$heading))
  if (!all(is.na(paper$groups))) {
    cells <- c(list(Group = paper$groups %|% ""), cells)
  }
  text <- vctrs::new_data_frame(cells)
  markdown_lines(list(title = paper$caption, text = text, legend = paper$notes))
}

layout_html <- function(layout) {
  escape <- htmltools::htmlEscape
  write_row <- function(row) {
    text <- escape(row$text)
    # A phone keeps a group's heading and a row's name in sight (see the CSS).
    is_group <- length(text) == 1
    is_naming <- cumsum(row$span) <= layout$n_naming
    cells <- sprintf(
      "<%s class=\"%s\"%s%s>%s</%1$s>",
      if (row$strong) "th" else "td",
      paste0(row$align, ifelse(is_naming, " naming", "")),
      html_attribute("colspan", replace(row$span, row$span == 1, NA)),
      html_attribute("data-label", row$label[seq_along(text)]),
      if (is_group) paste0("<span>", text, "</span>") else text
    )
    paste0("<tr>", paste(cells, collapse = ""), "</tr>")
  }
  lines <- c(
    paste0("<style>", report_asset("study-table.css"), "</style>"),
    "<div class=\"study-table\"><div tabindex=\"0\"><table>",
    paste0("<caption>", escape(layout$caption), "</caption>"),
    "<thead>",
    vapply(layout$head, write_row, ""),
    "</thead><tbody>",
    vapply(layout$body, write_row, ""),
    "</tbody></table></div>",
    paste0("<p>", escape(layout$notes), "</p></div>")
  )
  paste(lines, collapse = "\n")
}

# How LaTeX writes the characters that a backslash in front does not escape. A
# bracket or a star that starts a row would belong to the end of the row above.
latex_names <- c(
  `\\` = "\\textbackslash{}",
  `~` = "\\textasciitilde{}",
  `^` = "\\textasciicircum{}",
  `<` = "\\textless{}",
  `>` = "\\textgreater{}",
  `|` = "\\textbar{}",
  `[` = "{[}",
  `]` = "{]}",
  `*` = "{*}",
  "`" = "\\textasciigrave{}"
)

layout_latex <- function(layout) {
  escape <- function(text) {
    special <- gregexpr("[][\\\\#$%&_{}~^<>|*`]", text)
    regmatches(text, special) <- lapply(regmatches(text, special), \(found) {
      unname(latex_names[found]) %|% paste0("\\", found, recycle0 = TRUE)
    })
    # TeX would join the hyphens of a flag such as "--fast" into a dash.
    text <- gsub("-(?=-)", "-{}", text, perl = TRUE)
    gsub("\"([^\"]*)\"", "``\\1''", text)
  }
  write_row <- function(row) {
    text <- escape(row$text)
    # TeX may break a line after a hyphen, but not inside a box.
    number <- row$align == "right"
    text[number] <- gsub("(\\S*-\\S+)", "\\\\mbox{\\1}", text[number])
    if (row$strong) {
      text <- sprintf("\\textbf{%s}", text)
    }
    align <- substr(row$align, 1, 1)
    spanned <- sprintf("\\multicolumn{%d}{%s}{%s}", row$span, align, text)
    paste(paste(ifelse(row$span > 1, spanned, text), collapse = " & "), "\\\\")
  }
  ragged <- c(left = "raggedright", center = "centering", right = "raggedleft")
  columns <- sprintf(
    ">{\\%s\\arraybackslash}p{\\dimexpr%.4f\\linewidth-2\\tabcolsep}",
    ragged[layout$head[[2]]$align],
    floor(layout$ems / sum(layout$ems) * 1e4) / 1e4
  )
  head <- c("\\toprule", vapply(layout$head, write_row, ""), "\\midrule")
  c(
    # The type is as large as the line allows, up to 9 points.
    sprintf("\\begingroup\\dimen0=%.5f\\linewidth", 1 / sum(layout$ems)),
    "\\ifdim\\dimen0>9pt \\dimen0=9pt\\fi",
    sprintf("\\tabcolsep=%.2f\\dimen0", cell_margin_ems),
    "\\sffamily\\fontsize{\\dimen0}{1.25\\dimen0}\\selectfont",
    "\\setlength{\\LTcapwidth}{\\linewidth}",
    paste0("\\begin{longtable}{", paste(columns, collapse = ""), "}"),
    # The star keeps LaTeX from giving the table a second number.
    sprintf("\\caption*{\\small %s}\\\\", escape(layout$caption)),
    head,
    "\\endfirsthead",
    head,
    "\\endhead",
    vapply(layout$body, write_row, ""),
    "\\bottomrule",
    "\\end{longtable}",
    paste0("\\footnotesize\\noindent ", escape(layout$notes), "\\par\\endgroup")
  )
}

# Word counts type in half points, and lengths in twentieths of a point.
layout_word <- function(layout) {
  page_points <- 6.5 * 72
  em <- page_points / sum(layout$ems)
  # Word breaks whatever is too wide, and may replace Arial with a wider font.
  size <- 0.9 * em
  paragraph <- function(text, align = "left", strong = FALSE, points = size) {
    text <- htmltools::htmlEscape(text)
    number <- align == "right"
    text[number] <- gsub("-", "</w:t><w:noBreakHyphen/><w:t>", text[number])
    paste0(
      '<w:p><w:pPr><w:spacing w:before="20" w:after="20"/>',
      sprintf('<w:jc w:val="%s"/></w:pPr><w:r><w:rPr>', align),
      '<w:rFonts w:ascii="Arial" w:hAnsi="Arial"/>',
      if (strong) "<w:b/>",
      sprintf('<w:sz w:val="%d"/>', floor(2 * points)),
      "</w:rPr>",
      gsub("<w:t>", '<w:t xml:space="preserve">', paste0("<w:t>", text)),
      "</w:t></w:r></w:p>"
    )
  }
  write_row <- function(row, heading = FALSE) {
    cells <- sprintf(
      '<w:tc><w:tcPr><w:gridSpan w:val="%d"/></w:tcPr>%s</w:tc>',
      row$span,
      paragraph(row$text, row$align, row$strong)
    )
    style <- paste0("<w:cantSplit/>", if (heading) "<w:tblHeader/>")
    cells <- paste(cells, collapse = "")
    sprintf("<w:tr><w:trPr>%s</w:trPr>%s</w:tr>", style, cells)
  }
  lines <- c("top", "bottom", "insideH")
  margin <- 20 * em * cell_margin_ems
  c(
    '<w:p><w:pPr><w:pStyle w:val="TableCaption"/></w:pPr><w:r><w:t>',
    htmltools::htmlEscape(layout$caption),
    "</w:t></w:r></w:p>",
    '<w:tbl><w:tblPr><w:tblW w:w="5000" w:type="pct"/><w:tblBorders>',
    sprintf('<w:%s w:val="single" w:sz="4" w:color="BBBBBB"/>', lines),
    '</w:tblBorders><w:tblLayout w:type="fixed"/><w:tblCellMar>',
    sprintf('<w:%s w:w="%.0f" w:type="dxa"/>', c("left", "right"), margin),
    "</w:tblCellMar></w:tblPr><w:tblGrid>",
    sprintf('<w:gridCol w:w="%.0f"/>', 20 * em * layout$ems),
    "</w:tblGrid>",
    vapply(layout$head, write_row, "", heading = TRUE),
    vapply(layout$body, write_row, ""),
    "</w:tbl>",
    paragraph(layout$notes, points = 8)
  ) |>
    paste(collapse = "")
}
