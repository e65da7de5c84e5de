# 36 series of 40 days. From day 21, "io" takes a fifth longer on 1 node.
history <- withr::with_seed(1, {
  runs <- vctrs::vec_expand_grid(
    app = c("io", "ior-ratio", "namd"),
    nodes = c(1, 2, 21),
    metric = paste("step", 1:4),
    day = 1:40
  )
  slower <- runs$app == "io" & runs$nodes == 1 & runs$day > 20
  tibble::tibble(
    runs[1:3],
    time = as.Date("2024-01-01") + runs$day - 1,
    phase = ifelse(runs$day > 20, "after", "before"),
    value = round(rnorm(nrow(runs), ifelse(slower, 120, 100), 0.5), 3),
    unit = "s"
  )
})
report <- render(history)
comparison <- compare_runs(history)
slower <- paste0("io, 1 node, step ", 1:4)

test_that("any series opens under its full name, with its own runs", {
  noted <- browse(
    r"---(
    const page = await visit(report);
    page.row("Changes", "io, 1 node, step 3").click();
    noted.name = page.texts("dialog h2");
    noted.facts = page.facts();
    noted.charts = page.texts("dialog svg text");
    noted.dots = page.all("dialog .run title").map((t) => t.textContent);
    const link = page.copyLink();
    page.all("dialog button")[1].click();
    await page.pause();
    noted.closed = page.texts("dialog h2").length;
    page.press(page.row("Changes", "namd, 21 nodes, step 4"), "Enter");
    noted.entered = page.texts("dialog h2");
    noted.linked = (await visit(link)).texts("dialog h2");
    noted.unknown = (await visit(`${report}#series=x`)).texts("dialog div");
    )---",
    report = report
  )
  own <- subset(history, app == "io" & nodes == 1 & metric == "step 3")
  row <- subset(comparison, app == "io" & nodes == 1 & metric == "step 3")
  expect_equal(noted$name, "io, 1 node, step 3")
  expect_contains(
    noted$facts,
    c(
      "Verdict: worse",
      sprintf("Change: %+.1f%%", row$estimate),
      sprintf("Interval: %+.1f to %+.1f%%", row$conf.low, row$conf.high),
      "Runs: 20 + 20"
    )
  )
  expect_contains(
    noted$charts,
    sprintf("after: 20 runs, median %.1f", median(own$value[21:40]))
  )
  expect_match(noted$charts, "^\\+(19|20)\\.\\d% step$", all = FALSE)
  # Once among the boxes, and once in the history.
  expect_equal(
    noted$dots,
    rep(paste0(own$value, " s, ", own$time, " 00:00"), 2)
  )
  expect_equal(noted$closed, 0)
  expect_equal(noted$entered, "namd, 21 nodes, step 4")
  expect_equal(noted$linked, "io, 1 node, step 3")
  expect_match(noted$unknown, "no series of that name")
})

test_that("one filter serves the page, and what it shows can be taken away", {
  noted <- browse(
    r"---(
    const page = await visit(report);
    page.filter("name", "io, 1 node");
    noted.searched = page.names("Changes");
    noted.drawn = page.texts("[data-chart=changes] .name");
    noted.total = page.texts(".filter output");
    page.filter("name", "worse");
    noted.notNames = page.names("Changes").length;
    page.filter("name", "step 2 NAMD");
    noted.words = page.names("Changes");
    page.filter("name", "");
    page.filter("nodes", "21");
    page.filter("app", "ior-ratio");
    page.filter("metric", "step 2");
    noted.menus = page.names("Changes");
    noted.curves = page.names("Scaling");
    page.all(".filter button")[0].click();
    noted.cleared = page.names("Changes").length;

    page.filter("verdict", "worse");
    page.all(".contents a").at(-1).click();
    await page.pause();
    await page.reload();
    noted.kept = page.all(".filter [name=verdict]")[0].value;
    noted.worse = page.names("Changes");
    noted.count = page.texts(".count")[0];
    page.sort("Changes", "Change");
    noted.sorted = page.names("Changes");
    noted.file = page.save("Changes");
    noted.copied = page.copy("Changes");
    noted.selected = page.select("Changes");
    )---",
    report = report
  )
  expect_setequal(noted$searched, slower)
  expect_equal(noted$drawn, noted$searched)
  expect_equal(noted$total, "4 of 36 series")
  expect_equal(noted$notNames, 0)
  expect_setequal(
    noted$words,
    paste0("namd, ", c("1 node", "2 nodes", "21 nodes"), ", step 2")
  )
  expect_equal(noted$menus, "ior-ratio, 21 nodes, step 2")
  expect_equal(noted$curves, "ior-ratio, step 2")
  expect_equal(noted$cleared, 36)
  expect_equal(noted$kept, "worse")
  expect_setequal(noted$worse, slower)
  expect_equal(
    noted$count,
    "4 of 36 rows, filtered by verdict \u201cworse\u201d"
  )

  worse <- subset(tidy(comparison), verdict == "worse")
  worse <- worse[order(-worse$estimate), ]
  expect_equal(noted$sorted, paste0("io, 1 node, ", worse$metric))
  expect_equal(noted$file$name, "perfshift-changes.csv")
  saved <- read.csv(text = noted$file$text, check.names = FALSE)
  expect_equal(
    saved[c(1:5, 7:8)],
    data.frame(
      Series = noted$sorted,
      Verdict = "worse",
      `Change (%)` = round(worse$estimate, 1),
      `Interval from (%)` = round(worse$conf.low, 1),
      `Interval to (%)` = round(worse$conf.high, 1),
      Before = signif(worse$value_before, 4),
      After = signif(worse$value_after, 4),
      check.names = FALSE
    ),
    tolerance = 1e-3
  )
  expect_equal(
    unique(sub("( from| to)? \\(%\\)$", "", names(saved))),
    names(titled_table(report, "Changes"))
  )
  expect_equal(read.delim(text = noted$copied, check.names = FALSE), saved)
  pasted <- read.delim(text = noted$selected, colClasses = "character")
  expect_equal(pasted$Series, noted$sorted)
  expect_equal(pasted$Change, sprintf("%+.1f%%", worse$estimate))
})

test_that("a search finds words in any order, and opens what it found", {
  runs <- vctrs::vec_expand_grid(
    app = c("WRF", "MPAS"),
    nodes = c(1, 2, 4, 8, 64),
    metric = c("halo_exchange", "total")
  )
  runs <- dplyr::reframe(
    runs,
    two_phases(100:105, (100:105) * (1 + nodes / 10)),
    .by = c(app, nodes, metric)
  )
  noted <- browse(
    r"---(
    const page = await visit(report);
    for (const words of ["wrf halo 4", "4 change WRF", "WRF, 4 nodes, halo"]) {
      page.filter("name", words);
      noted[words] = page.names("Changes");
    }
    noted.opened = page.seen("tbody tr[tabindex]").map((row) => {
      row.click();
      return page.texts("dialog h2")[0];
    });
    )---",
    report = render(runs)
  )
  expect_equal(
    unlist(noted[1:3]),
    rep("WRF, 4 nodes, halo_exchange", 3),
    ignore_attr = TRUE
  )
  # The row of its curve, whose costliest series has 64 nodes, is among these.
  expect_gt(length(noted$opened), 1)
  expect_setequal(noted$opened, "WRF, 4 nodes, halo_exchange")
})

test_that("a digit in a word is not taken for a number", {
  runs <- vctrs::vec_expand_grid(
    app = c("cp2k", "hdf5", "cn17"),
    nodes = c(1, 2, 4),
    metric = c("halo_exchange", "total")
  )
  runs <- dplyr::reframe(runs, two_phases(1:5, 2:6), .by = everything())
  noted <- browse(
    r"---(
    const page = await visit(report);
    noted.found = [
      "cp2k halo 2", "2 cp hal", "cp2k, halo, 2", "cp2 halo 2",
      "hdf5 total 5", "cn 17 total 4", "halo 2",
    ].map((words) => {
      page.filter("name", words);
      return page.names("Changes").sort().join("; ");
    });
    )---",
    report = render(runs)
  )
  halos <- paste0(c("cn17", "cp2k", "hdf5"), ", 2 nodes, halo_exchange")
  expect_equal(
    noted$found,
    c(
      rep(halos[2], 4),
      "",
      "cn17, 4 nodes, total",
      paste(halos, collapse = "; ")
    )
  )
})

test_that("a saved table has numbers as numbers, and no formula", {
  names <- c("+5", "-O3", " @x", "'=1", "a;=1")
  runs <- dplyr::bind_rows(lapply(names, \(app) {
    two_phases(100, 80, app = app, unit = "=s")
  }))
  noted <- browse(
    'noted.csv = (await visit(report)).save("Changes").text;',
    report = render(runs)
  )
  saved <- read.csv(text = noted$csv, check.names = FALSE)
  # The page has "(-20.0%)", and to a spreadsheet brackets mean a minus.
  expect_equal(saved$`Change (%)`, rep(-20, 5))
  expect_equal(saved$Unit, rep("'=s", 5))
  expect_setequal(saved$Series, defuse(names))
  expect_match(noted$csv, '"a;=1"', fixed = TRUE)
})

test_that("sorting brings the worst to the top, and is kept in the address", {
  values <- c(100, 101, 99, 100.5, 99.5, 100.2)
  runs <- rbind(
    two_phases(values, 1.7 * values, app = "slower"),
    two_phases(values, 0.5 * values, app = "halved", unit = "MB/s"),
    two_phases(values, 3 * values, app = "tripled", unit = "MB/s"),
    two_phases(values, 0.8 * values, app = "quicker")
  )
  noted <- browse(
    r"---(
    const page = await visit(report);
    page.sort("Changes", "Change");
    noted.first = page.names("Changes");
    page.sort("Changes", "Change");
    noted.second = page.names("Changes");
    const linked = await visit(page.frame.contentWindow.location.href);
    noted.linked = linked.names("Changes");
    noted.unknown = (await visit(`${report}#sort-changes=x`)).names("Changes");
    noted.buttons = page.texts(".tools button");
    )---",
    report = render(runs)
  )
  expect_equal(noted$first, c("halved", "slower", "quicker", "tripled"))
  expect_equal(noted$second, rev(noted$first))
  expect_equal(noted$linked, noted$second)
  expect_equal(noted$unknown, c("halved", "slower", "tripled", "quicker"))
  expect_equal(anyDuplicated(noted$buttons), 0)
})

test_that("users' text stays text, in the data, the charts and what is saved", {
  names <- c(
    "</script><img src=x onerror='document.title=1'><!--<script>",
    "=SUM(A1), \"\u00b5\"\n#&series=%41"
  )
  runs <- rbind(
    two_phases(1:6, 11:16, app = names[1], unit = "<i>s"),
    two_phases(1:6, 21:26, app = names[2], unit = "<i>s")
  )
  runs$phase[runs$phase == "after"] <- "<b>x</b>"
  noted <- browse(
    r"---(
    const page = await visit(report);
    noted.opened = [];
    for (const name of page.names("Changes")) {
      page.row("Changes", name).click();
      await page.reload();
      noted.opened.push(...page.texts("dialog h2"));
    }
    noted.markup = page.all("img, b, i").length;
    noted.csv = page.save("Changes").text;
    noted.copied = page.copy("Changes");
    page.filter("name", "sum(a1");
    noted.found = page.names("Changes");
    )---",
    report = render(runs)
  )
  names <- sub("\n", " ", names)
  expect_equal(noted$opened, rev(names))
  expect_equal(noted$markup, 0)
  saved <- readr::read_csv(I(noted$csv), show_col_types = FALSE)
  expect_equal(saved$Series, c(paste0("'", names[2]), names[1]))
  expect_equal(read.delim(text = noted$copied)$Series, saved$Series)
  expect_equal(noted$found, names[2])
})

test_that("a wild interval is cut and marked, and leaves the others room", {
  runs <- rbind(
    two_phases(100:105, 110:115, app = "a"),
    two_phases(100:105, 105:110, app = "b"),
    two_phases(10^(-3:2), 1.01 * 10^(-3:2), app = "wild")
  )
  noted <- browse(
    r"---(
    const page = await visit(report);
    noted.ticks = page.texts("[data-chart=changes] .tick").map(parseFloat);
    noted.arrows = page.all("[data-chart=changes] .mark")
      .map((mark) => mark.querySelectorAll(".clipped").length);
    noted.values = page.texts("[data-chart=changes] .value");
    noted.table = page.texts("[aria-label=Changes] td:nth-child(3)");
    )---",
    report = render(runs, test = "wilcoxon")
  )
  wild <- compare_runs(runs, test = "wilcoxon")[3, ]
  expect_gt(wild$conf.high, 1000)
  expect_lte(max(abs(noted$ticks)), 25)
  expect_equal(noted$arrows, c(0, 0, 2))
  expect_equal(noted$values, noted$table)
})

test_that("a speedup's interval ends in an arrow where it is cut", {
  runs <- data.frame(
    nodes = rep(c(1, 2, 4), each = 3),
    value = c(99, 100, 101, 49, 50, 51, 5, 25, 125),
    unit = "s"
  )
  speedup <- summarise_scaling(runs)
  expect_true(speedup$speedup_low[3] < 0.5 && speedup$speedup_high[3] > 8)
  noted <- browse(
    r"---(
    noted.arrows = (await visit(report)).all("[data-chart=scaling] .mark")
      .map((mark) => mark.querySelectorAll(".clipped").length);
    )---",
    report = render(runs)
  )
  expect_equal(noted$arrows, c(0, 0, 2))
})

test_that("a caution follows the verdict of its own series, not its curve", {
  rounded <- c(50, 51, 50, 49, 50, 51)
  runs <- rbind(
    two_phases(rounded, 2 * rounded, nodes = 1),
    two_phases(rounded, rounded, nodes = 2)
  )
  noted <- browse(
    r"---(
    const page = await visit(`${report}#verdict=worse`);
    noted.cautions = page.names("Cautions");
    page.row("Changes", "1 node").click();
    noted.facts = page.facts();
    )---",
    report = render(runs)
  )
  expect_equal(noted$cautions, c("1 node: before", "1 node: after"))
  expect_contains(noted$facts, "Caution: Values move in steps of 2.0%.")
})

test_that("a lone run with no names at all still opens", {
  noted <- browse(
    r"---(
    const page = await visit(`${report}#series=all+runs`);
    noted.texts = page.texts("dialog .name, dialog dd");
    )---",
    report = render(data.frame(value = 7))
  )
  expect_contains(noted$texts, c("7.000", "all runs: 1 run, median 7.000"))
})

test_that("the page fits a phone, fills in long tables, and needs no script", {
  long <- render(withr::with_seed(1, simulate_runs(400, 2)))
  noted <- browse(
    r"---(
    const phone = await visit(report, 375);
    const fits = (node) => node.scrollWidth <= node.clientWidth;
    const [cell] = phone.all("[aria-label=Changes] td");
    const box = cell.closest(".scroll");
    box.scrollLeft = 1000;
    noted.scrolled = box.scrollLeft;
    const { left, right } = cell.getBoundingClientRect();
    noted.name = [left, right];
    cell.click();
    noted.fits = phone.all("html, dialog").map(fits);

    const page = await visit(long);
    noted.first = page.names("Changes").length;
    noted.saved = page.save("Changes").text.trim().split("\n").length;
    const scroller = page.all("[aria-label=Changes]")[0].parentElement;
    for (let i = 0; i < 5; i++) {
      scroller.scrollTop = scroller.scrollHeight;
      scroller.dispatchEvent(new Event("scroll"));
    }
    noted.last = page.names("Changes").length;

    const plain = await visit(long, 1280, { sandbox: "allow-same-origin" });
    noted.plain = [plain.names("Changes"), plain.seen("svg, form")]
      .map((found) => found.length);
    )---",
    report = report,
    long = long
  )
  expect_gt(noted$scrolled, 100)
  expect_true(noted$name[1] >= 0 && noted$name[2] < 375 / 2)
  expect_equal(noted$fits, c(TRUE, TRUE))
  expect_lt(noted$first, 400)
  expect_equal(c(noted$saved, noted$last), c(401, 400))
  expect_equal(noted$plain, c(400, 0))
})

test_that("print keeps each column, repeats the headings, and names a filter", {
  runs <- withr::with_seed(1, simulate_runs(330, 5, ratio = 1.5))
  names(runs)[1] <- "config"
  runs$metric <- ifelse(
    runs$config > 320,
    "other",
    "Time_to_solution_of_the_solver"
  )
  runs$app <- "a"
  runs$value[1] <- NA
  report <- render(runs)
  shown <- shown_table(report, "After")
  shown <- shown[grepl("solver", shown$Series), ]
  shown[c("Note", "Doubt")] <- NULL
  squeeze <- function(text) gsub("\\s", "", paste(text, collapse = ""))
  for (paper in c("A4", "letter")) {
    pages <- print_pages(report, paper, "#name=solver")
    expect_match(pages, "320 of 330 rows, filtered by name", all = FALSE)
    pages <- vapply(gsub(" ?\\[\\d\\]", "", pages), squeeze, "")
    rows <- apply(shown, 1, squeeze)
    holds <- vapply(rows, grepl, logical(length(pages)), pages, fixed = TRUE)
    expect_true(all(colSums(holds) == 1))
    expect_gt(sum(rowSums(holds) > 0), 2)
    headed <- grepl(squeeze(names(shown)), pages, fixed = TRUE)
    expect_equal(headed, unname(rowSums(holds) > 0))
    expect_false(any(grepl("config325,other", pages)))
  }
})

test_that("print gives a shared note once, and breaks no word", {
  runs <- withr::with_seed(1, simulate_runs(300, 1))
  runs$metric <- "Time_to_solution_of_the_solver"
  runs$metric[runs$app > 150] <- "halo_exchange"
  report <- render(runs)
  note <- unique(titled_table(report, "Changes")$Note)
  expect_length(note, 1)
  pages <- print_pages(report, "A4")
  text <- paste(pages, collapse = " ")
  times <- \(words) sum(gregexpr(words, text, fixed = TRUE)[[1]] > 0)
  expect_equal(times(note), 1)
  expect_equal(times("[1]"), 301)
  expect_gte(times("Time_to_solution_of_the_solver"), 150)
  expect_lte(length(pages), 10)
})

test_that("on a phone, each cell of the first table carries its heading", {
  noted <- browse(
    r"---(
    const phone = await visit(report, 375);
    const style = (node, part) =>
      phone.frame.contentWindow.getComputedStyle(node, part);
    const cells = phone.seen(".costs tr:first-child td");
    noted.name = cells[0].textContent;
    noted.headings = cells.slice(1)
      .map((cell) => JSON.parse(style(cell, "::before").content));
    )---",
    report = report
  )
  expect_equal(noted$name, "io")
  expect_equal(noted$headings[1:3], c("Typical cost", "Range", "Verdicts"))
})

test_that("code in a sentence is set as code, and a name keeps its backticks", {
  name <- "echo `date` <b>"
  sizes <- \(app) lapply(1:8, \(n) two_phases(n, n + 0.1, app = app, nodes = n))
  once <- render(dplyr::bind_rows(sizes(name), sizes("b")))
  expect_match(texts(once, "//main//p/code"), "block", all = FALSE)
  expect_no_match(texts(once, "//main//p | //main//li"), "`")
  expect_contains(
    titled_table(once, "Changes")$Series,
    paste0(name, ", 1 node")
  )
  expect_length(texts(once, "//b"), 0)

  said <- "Give `by = c(\"a\", \"<b>\")`, not a`b."
  parts <- list(
    tags$ul(lapply(said, tags$li)),
    html_table(list(
      Note = note_column(said)
    ))
  )
  page <- paste(html_page("`a`", c(b = "B"), parts), collapse = "")
  page <- list(page = xml2::read_html(page))
  expect_equal(texts(page, "//code"), rep('by = c("a", "<b>")', 2))
  expect_match(texts(page, "//li | //td"), ", not a`b.", fixed = TRUE)
  expect_equal(texts(page, "//h1"), "`a`")
})

test_that("a column or an axis writes all its numbers in one way", {
  runs <- rbind(
    two_phases(6109562 + -1:1, 1.23e7 + -1:1, app = "large"),
    two_phases(rep(7.67e-5, 3), rep(1.23e-4, 3), app = "small")
  )
  both <- render(runs)
  shown <- titled_table(both, "Changes")
  expect_setequal(
    c(shown$Before, shown$After),
    c("6109562", "12300000", "0.00007670", "0.0001230")
  )
  expect_equal(
    format_number(c(-9.9996e-6, 1.2e-7, 9e-8, 1e15)),
    c("-0.00001000", "0.0000001200", "9.000e-08", "1.000e+15")
  )
  expect_equal(value_labels(c(0, 5e6, 1.5e7)), c("0", "5e+06", "1.5e+07"))
  expect_equal(value_labels(c(0.5, 1e5)), c("0.5", "100000"))
  noted <- browse(
    r"---(
    const page = await visit(`${report}#series=large`);
    noted.ticks = page.texts("dialog [aria-label^='Runs by'] .tick");
    )---",
    report = both
  )
  expect_match(noted$ticks, "e+", fixed = TRUE)
  expect_lt(min(as.numeric(noted$ticks)), 1e7)
})

test_that("on a phone, a row's name and doubt stay in sight", {
  runs <- rbind(
    two_phases(100:109, c(120:124, rep(NA, 5)), app = "failing"),
    two_phases(100:109, 120:129, app = "sound")
  )
  doubted <- render(runs)
  table <- layout_html(paper_layout(paper_parts(study_table("I"))))
  noted <- browse(
    r"---(
    const pinned = (page, cell, box) => {
      box.scrollLeft = 1000;
      const { left, right } = cell.getBoundingClientRect();
      const { content } = page.frame.contentWindow
        .getComputedStyle(cell, "::after");
      return box.scrollLeft > 100 && left >= 0 && right < 200 && content;
    };
    const doubts = (page) => ["failing", "sound"]
      .map((name) => page.row("Changes", name).cells[0])
      .map((cell) => pinned(page, cell, cell.closest(".scroll")));
    noted.doubts = doubts(await visit(report, 375));
    const paper = await visit(table, 375);
    const cell = paper.all("td:first-child")[1];
    noted.name = pinned(paper, cell, paper.all(".study-table > div")[0]);
    )---",
    report = doubted,
    table = list(path = local_file(c("<!DOCTYPE html>", table), "table.html"))
  )
  doubt <- titled_table(doubted, "Changes")$Doubt
  expect_equal(noted$doubts, c(sprintf('"%s"', doubt[doubt != ""]), "none"))
  expect_equal(noted$name, '"NAMD, 2 nodes"')
})

test_that("the site's menus and the notebook's tables work on a phone", {
  asset <- \(name) readLines(checkout_path("pkgdown", name))
  page <- c(
    "<!DOCTYPE html><style>:root { --link: rgb(1, 2, 3) }",
    # As Jupyter's own style has it.
    ".jp-OutputArea-child { display: table; table-layout: fixed; width: 100% }",
    ".jp-OutputArea-child .jp-OutputArea-output { display: table-row }",
    asset("own-pages.css"),
    "</style><script>",
    asset("extra.js"),
    "</script><nav class='site-menu'><a href='x'>Report</a></nav>
     <nav class='navbar'>
     <button class='navbar-toggler' onclick='menu.classList.toggle(`show`)'>
     </button><div id='menu' class='navbar-collapse show'>
     <a data-bs-toggle='dropdown'>More</a><a href='#install'>Install</a></div>
     </nav><div class='jp-OutputArea-child'><div class='jp-OutputArea-output'>
     <table width='600'><tr><td>1</table></div></div>"
  )
  noted <- browse(
    r"---(
    const page = await visit(site, 375);
    noted.open = page.all(".navbar a").map((link) => {
      link.click();
      return page.all(".show").length;
    });
    noted.colour = page.frame.contentWindow
      .getComputedStyle(page.all(".site-menu a")[0]).color;
    const [output] = page.all(".jp-OutputArea-output");
    output.scrollLeft = 100;
    noted.scrolled = output.scrollLeft;
    )---",
    site = list(path = local_file(page, "site.html"))
  )
  expect_equal(noted, list(open = 1:0, colour = "rgb(1, 2, 3)", scrolled = 100))
})

test_that("a size of one is a byte", {
  sizes <- paste(c(1, 11, "MPI_INT, 1"), "bytes")
  runs <- dplyr::bind_rows(lapply(sizes, \(x) two_phases(1:5, 2:6, config = x)))
  expect_setequal(
    titled_table(render(runs), "Changes")$Series,
    c("1 byte", "11 bytes", "MPI_INT, 1 byte")
  )
})
