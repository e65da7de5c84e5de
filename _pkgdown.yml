destination: out/site

template:
  bootstrap: 5

# The sidebar and the dates would ask the web about this package.
home:
  sidebar: false
news:
  cran_dates: false

navbar:
  structure:
    left: [install, shell, articles, report, notebook, reference, news]
    right: [search, source]
  components:
    install: {text: Install, href: "index.html#install"}
    shell:
      text: Command line
      menu:
        - {text: From question to command, href: articles/administrators.html}
        - {text: Options and exit status, href: reference/command-line.html}
        - {text: Formats that are read, href: reference/formats.html}
        - {text: Patterns for other logs, href: reference/patterns.html}
    source: {text: Source, href: perfshift.tar.gz}
    report: {text: Report, href: report.html}
    notebook: {text: Notebook, href: notebook.html}

articles:
  - title: The Meltdown and Spectre study
    navbar: The study
    contents: [test-cluster, production-cluster, audit, other-sites]
  - title: Your cluster
    navbar: Your cluster
    contents: [administrators, your-own-cluster, maintenance-window, monitoring, methods]

reference:
  - title: Start here
    contents: [perfshift-package, glossary, runs, command-line]
  - title: Read
    contents: [read_runs, formats, patterns, read_akrr, as_runs, new_reader, databases]
  - title: Measure
    contents: [measure_runs, runs_needed]
  - title: Prepare and check
    contents: [label_phases, collapse_runs, summarise_runs, check_runs]
  - title: Compare
    contents: [compare_runs, compare_spread, compare_targets, summarise_changes, comparison-methods, percent_change]
  - title: Scale and project
    contents: [summarise_scaling, fit_scaling, compare_terms, scaling-methods, scaling-base, scaling_trend, predict.perfshift_trend, project_impact]
  - title: Monitor
    contents: [current_status, watch_runs, summarise_machine, find_slow_nodes, find_shifts, control_chart]
  - title: Show
    contents:
      - render_report
      - starts_with("plot_")
      - comparison_table
      - format_comparison
      - print-methods
  - title: The study
    contents:
      - study_table
      - study_figure
      - render_study
      - audit_study
      - study_runs
      - study-data
      - study_sites
      - other_sites
      - perfshift_example
