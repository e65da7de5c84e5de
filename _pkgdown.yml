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
    left: [report, articles, notebook, reference, news]
  components:
    report: {text: Report, href: report.html}
    notebook: {text: Notebook, href: notebook.html}

articles:
  - title: The Meltdown and Spectre study
    navbar: The study
    contents: [test-cluster, production-cluster, audit, other-sites]
  - title: Your cluster
    navbar: Your cluster
    contents: [your-own-cluster, maintenance-window, monitoring, methods]

reference:
  - title: Read
    contents: [perfshift-package, runs, read_runs, formats, read_akrr, as_runs, new_reader, databases]
  - title: Measure
    contents: [measure_runs, runs_needed]
  - title: Prepare and check
    contents: [label_phases, collapse_runs, summarise_runs, check_runs]
  - title: Compare
    contents: [compare_runs, summarise_changes, comparison-methods, percent_change]
  - title: Scale and project
    contents: [fit_scaling, scaling-methods, scaling-base, scaling_trend, project_impact]
  - title: Monitor
    contents: [watch_runs, find_slow_nodes, find_shifts, control_chart]
  - title: Show
    contents:
      - render_report
      - command-line
      - starts_with("plot_")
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
