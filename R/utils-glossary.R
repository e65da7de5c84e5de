#' Glossary
#'
#' @description
#' The words that perfshift's results and manual use, each with one meaning.
#'
#' | Word | Meaning |
#' |---|---|
#' | Run | One measured value, such as one job's wall time. It is one row of the [table of runs][runs]. |
#' | Series | One thing that is measured again and again, such as NAMD's wall time on two nodes. |
#' | Key | The columns that tell one series from another, such as `app` and `nodes`. |
#' | Phase | A period or a variant that runs belong to, such as "before" and "after". |
#' | Baseline | The phase that the others are compared with. |
#' | Replicate | One independent piece of evidence. The runs of one job share its nodes and its moment, so together they are one replicate. |
#' | Block | A group that was measured in both phases, such as one host. Comparing within blocks takes out their differences. |
#' | Sweep | One benchmark run over many message sizes, or on every host. |
#' | Change | The percent by which the measured value moved. A halved bandwidth is -50%. |
#' | Cost | The percent by which the same work takes longer. A halved bandwidth costs +100%. |
#' | Interval | The range of changes that the runs are consistent with, by default at 95% confidence. |
#' | Tolerance | The largest change that does not matter to you, by default 1%, or 5% for a series' status, its alarms and hosts. |
#' | Worse, better | The change is beyond both chance and the tolerance. |
#' | Changed | The same, but nothing says whether more is better. Give a `unit` or a column `better`. |
#' | Equivalent | The whole interval is within the tolerance. |
#' | Cannot tell | The runs do not settle the question, which does not mean that nothing changed. Tables say *inconclusive* of a change, *unclear* of a status or a target, and *not judged* of a host. With too few runs for any test, they say *untested* or *too young*. |
#' | Doubt | A [reason not to trust][runs] a series, such as that it mixes two kinds of hardware. |
#' | Gate | The exit status of `--fail-on-worse`: 1 if something is worse, and 3 if evidence is lacking. |
#' | Level | The value around which a series stays for a while. |
#' | Shift | A lasting move from one level to another. A **spike** is a single run far from its level. |
#' | Pattern | A line of a log, with `{value}` in place of the number to read. See [patterns]. |
#'
#' @name glossary
NULL
