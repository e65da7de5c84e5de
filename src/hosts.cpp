// The evidence that each host is slow now. R/monitor-nodes-blame.R explains it.

#include <algorithm>
#include <vector>

#include <cpp11.hpp>

using namespace cpp11::literals;

// `jobs_of` has each host's jobs, the newest first, as rows of `weights`, whose
// columns are sizes of loss.
//
// A host's `score` is the largest running sum in any column, and `count` is how
// many of its jobs that takes. Half of those must be `over` their limit. A sum
// that falls to `floor` ends there, or stays there and `goes_on`. The host is
// `cleared` if that happens in the first column. `newest` is the weight of its
// newest job in the column of its score.
[[cpp11::register]]
cpp11::list score_hosts(cpp11::list jobs_of, cpp11::doubles_matrix<> weights,
                        cpp11::logicals over, double floor, bool goes_on) {
  const R_xlen_t n = jobs_of.size();
  std::vector<double> score(n), newest(n);
  std::vector<int> count(n), cleared(n);
  const int* is_over = LOGICAL_RO(over);
  const double* weight = REAL_RO(weights.data());
  const R_xlen_t n_rows = weights.nrow();
  for (R_xlen_t host = 0; host < n; ++host) {
    const int* jobs = INTEGER_RO(jobs_of[host]);
    const int n_jobs = Rf_length(jobs_of[host]);
    for (int size = 0; size < weights.ncol(); ++size) {
      double sum = 0, best = 0;
      int lead = 0, best_lead = 0, best_count = 0;
      for (int i = 0; i < n_jobs && (sum > floor || goes_on); ++i) {
        const int job = jobs[i] - 1;
        sum = std::max(floor, sum + weight[size * n_rows + job]);
        lead += is_over[job] == TRUE ? 1 : -1;
        if (size == 0 && sum == floor) cleared[host] = 1;
        if (sum > best) {
          best = sum;
          best_lead = lead;
          best_count = i + 1;
        }
      }
      if (best > score[host] && best_lead >= 0) {
        score[host] = best;
        count[host] = best_count;
        newest[host] = weights(jobs[0] - 1, size);
      }
    }
  }
  return cpp11::writable::list({"score"_nm = score, "count"_nm = count,
                                "cleared"_nm = cleared, "newest"_nm = newest});
}
