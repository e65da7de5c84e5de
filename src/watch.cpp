// Replays each series run by run, and raises alarms from the past alone. The
// rules are set out in ?watch_runs, and bench/watch.R measures their error rates.
// Runs are counted from 0.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <cpp11.hpp>

#include <Rmath.h>

#include "sorted-window.h"

using namespace cpp11::literals;

namespace {

using Values = std::vector<double>;

// Page's CUSUM. An allowance of half a standard deviation suits a shift of one.
// The limit was found by simulation, for a false alarm in 5% of series of 365
// independent runs.
constexpr double kAllowance = 0.5;
constexpr double kLimit = 7.1;
// A run is ranked among at most this many runs of its level.
constexpr int kRankedRuns = 1000;
// The autocorrelation is estimated without the latest runs, where a shift that
// is not yet reported would raise it. It is then raised by this many standard
// errors, since too low a value makes false shifts, and capped, since too high a
// one hides real ones.
constexpr int kRhoLag = 20;
constexpr double kRhoCaution = 0.5;
constexpr double kRhoCap = 0.8;

// Spikes and jumps are judged against this many recent runs.
constexpr int kRecentRuns = 200;
// One recent run, and one more in this many, may be set aside as an old spike.
constexpr int kRunsPerOldSpike = 100;
// A spike must pass the worst run by more than one step of rounding. Where all
// runs are equal that step is unknown, and is taken to be at least this share.
constexpr double kRoundingSteps = 1.5;
constexpr double kUnknownRounding = 0.05;

// A jump is a shift so large that a few runs prove it. They must lie this many
// standard deviations from the median, which normal noise never does.
constexpr int kFewestJumpRuns = 3;
constexpr int kMostJumpRuns = 10;
constexpr double kJumpDistance = 6;
// Where the runs' ranks are this unlikely, that is a robust standard deviation.
constexpr double kJumpChance = 1e-5;
// Three runs reach such ranks only in a series of 86. Until then it is the plain
// standard deviation, which slow runs in the past make larger. That of a young
// series may be too small by luck, so the distance is at least what one run would
// pass with this chance, by Student's t: 6.3 after ten runs, and 14 after five.
constexpr double kYoungJumpChance = 1e-4;
constexpr int kFewestRunsBeforeJump = 5;
constexpr double kMadToSd = 1.4826;

// The level before a shift is the median of at most this many runs.
constexpr int kLevelRuns = 100;
// A shift may have begun this many runs before the first guess at its start.
constexpr int kEarlierStart = 5;
// A shift that seems within the tolerance is sized again until it is this old.
constexpr int kResizedRuns = 60;

struct Rules {
  // The runs that must come before a spike, and before the CUSUM starts.
  int spike_history, shift_history;
  // As a share of the level.
  double tolerance;
  // The share of the usual distance that makes a jump.
  double jump_share;
};

struct Alarms {
  std::vector<int> series, run, start, is_spike;
  Values before, after;
};

template <typename Iterator>
double median(Iterator first, Iterator last) {
  Values x(first, last);
  const auto upper = x.begin() + x.size() / 2;
  std::nth_element(x.begin(), upper, x.end());
  return x.size() % 2 ? *upper : *std::max_element(x.begin(), upper) / 2 + *upper / 2;
}

// Van der Waerden's normal scores, scaled to a variance of 1 for each count of runs.
class NormalScores {
 public:
  double operator()(double rank, int n) {
    Values& scores = by_count_[n];
    if (scores.empty()) fill(scores, n);
    return scores[int(2 * rank) - 2];
  }

 private:
  // Mid-ranks go in halves, so the whole ranks are at the even positions.
  static void fill(Values& scores, int n) {
    double squares = 0;
    for (int i = 0; i < 2 * n - 1; ++i) {
      scores.push_back(qnorm((1 + i / 2.0) / (n + 1), 0, 1, true, false));
      if (i % 2 == 0) squares += scores[i] * scores[i];
    }
    if (n == 1) return;
    for (double& score : scores) score /= std::sqrt(squares / n);
  }

  std::vector<Values> by_count_{kRankedRuns + 1};
};

// The runs' scores, with the running sums that give their autocorrelation.
class ScoreHistory {
 public:
  void add(double score) {
    const Sums last = sums_.back();
    sums_.push_back({score, last.total + score, last.squares + score * score,
                     last.products + score * last.score});
  }

  void keep_first(int n) { sums_.resize(n + 1); }

  // The latest score, less what the one before it predicts, with a variance of 1.
  double latest_surprise(int fewest_runs) const {
    const int n = sums_.size() - 1;
    const double rho = cautious_rho(std::max(fewest_runs, n - kRhoLag));
    return (sums_[n].score - rho * sums_[n - 1].score) / std::sqrt(1 - rho * rho);
  }

  // Of the runs from `earliest` on, the one since which the scores' mean is most
  // surely on one side. Noise often starts a CUSUM before the shift does.
  int likeliest_start(int earliest, int side) const {
    const int n = sums_.size() - 1;
    const auto evidence = [&](int start) {
      return side * (sums_[n].total - sums_[start].total) / std::sqrt(n - start);
    };
    int best = earliest;
    for (int start = earliest; start <= n - kFewestJumpRuns; ++start) {
      if (evidence(start) > evidence(best)) best = start;
    }
    return best;
  }

 private:
  struct Sums {
    double score, total, squares, products;
  };

  // The lag-1 autocorrelation of the first m scores, plus its bias of 1 / m.
  double cautious_rho(int m) const {
    const Sums& sums = sums_[m];
    const double mean = sums.total / m, variation = sums.squares - m * mean * mean;
    const double covariation =
        sums.products - mean * (2 * sums.total - sums_[1].score - sums.score) +
        (m - 1) * mean * mean;
    const double rho = variation > 0 ? covariation / variation : 0;
    return std::min(std::max(rho + 1.0 / m + kRhoCaution / std::sqrt(m), 0.0), kRhoCap);
  }

  std::vector<Sums> sums_{Sums{0, 0, 0, 0}};
};

// How far `to` lies above `from`: on logs, or else as a difference. On logs, a
// value of zero or less is infinitely far below.
double rise(double from, double to, bool on_logs) {
  if (!on_logs) return to - from;
  return std::log(std::max(to, 0.0) / std::max(from, 0.0));
}

// Whether `value` lies beyond `worst` by more than the range from `best` to it.
// `side` is +1 if high values are the worst, and otherwise -1.
bool is_far_beyond(double value, double worst, double best, int side) {
  const bool on_logs = std::min(best, worst) > 0;
  return side * rise(worst, value, on_logs) > side * rise(best, worst, on_logs);
}

// One unit in the last decimal place that `value` uses, and at most 1.
double last_place(double value) {
  double place = 1;
  while (std::abs(std::remainder(value, place)) > 1e-9 * std::abs(value)) place /= 10;
  return place;
}

// The step to which the sorted values from `low` to `high` seem to be rounded.
double rounding_step(const double* low, const double* high) {
  if (*low == *high) return std::max(last_place(*low), kUnknownRounding * std::abs(*low));
  double step = INFINITY;
  for (const double* x = low; x < high; ++x) {
    if (x[1] > x[0]) step = std::min(step, x[1] - x[0]);
  }
  return step;
}

// How many of the sorted values `x` at one end are spikes. Left in the range, they
// would hide every later one.
int count_old_spikes(const Values& x, int side) {
  const int n = x.size(), most = 1 + n / kRunsPerOldSpike;
  const auto from_end = [&](int i) { return x[side > 0 ? n - 1 - i : i]; };
  for (int count = most; count > 0; --count) {
    if (is_far_beyond(from_end(count - 1), from_end(count), from_end(n - 1 - most), side)) {
      return count;
    }
  }
  return 0;
}

// How far from `centre` a jump must lie, by the median distance of the runs `x`.
double robust_jump_distance(Values x, double centre) {
  for (double& value : x) value = std::abs(rise(centre, value, centre > 0));
  return kJumpDistance * kMadToSd * median(x.begin(), x.end());
}

// The same by the standard deviation of the runs from `low` to `high`.
double plain_jump_distance(const double* low, const double* high, double centre) {
  const int n = high - low + 1;
  double squares = 0;
  for (const double* x = low; x <= high; ++x) squares += std::pow(rise(centre, *x, centre > 0), 2);
  const double by_luck = qt(kYoungJumpChance, n - 1, false, false) * std::sqrt(1 + 1.0 / n);
  return std::max(kJumpDistance, by_luck) * std::sqrt(squares / (n - 1));
}

class Watcher {
 public:
  // `worse` is +1 if a rise is worse, -1 if a fall is, and 0 if that is unknown.
  Watcher(const double* x, int series, int worse, const Rules& rules, NormalScores& scores,
          Alarms& alarms)
      : x_(x), series_(series), worse_(worse), rules_(rules), score_(scores), alarms_(alarms) {}

  void see(int run) {
    const bool spike = run >= rules_.spike_history && is_spike(run);
    const double usual = spike ? recent_.median() : 0;
    recent_.add(x_[run]);
    rank_in_level(run);
    if (look_for_shift(run)) return;
    if (spike) report(run, run, true, usual, x_[run]);
  }

 private:
  struct Cusum {
    int side;
    double sum;
    // The first run since the sum was last zero.
    int start;
  };

  // A shift that has been found but not reported, as it seems within the tolerance.
  struct Held {
    int side = 0;
    double before = 0;
  };

  void rank_in_level(int run) {
    const double rank = level_.add(x_[run]);
    history_.add(score_(rank, level_.size()));
  }

  bool beyond_tolerance(double from, double to, int side) const {
    // The slack keeps 101 against 100 within 1%.
    return side * (to - from) > (rules_.tolerance + 1e-11) * std::abs(from);
  }

  void report(int run, int start, bool is_spike, double before, double after) {
    alarms_.series.push_back(series_);
    alarms_.run.push_back(run);
    alarms_.start.push_back(start);
    alarms_.is_spike.push_back(is_spike);
    alarms_.before.push_back(before);
    alarms_.after.push_back(after);
  }

  bool is_spike(int run) const {
    const double value = x_[run], usual = recent_.median();
    const int side = value > usual ? 1 : -1;
    if (side == -worse_) return false;
    // Most runs are within the range, whichever old spikes are set aside.
    const Values& x = recent_.sorted();
    const int most = 1 + x.size() / kRunsPerOldSpike;
    if (value >= x[most] && value <= x[x.size() - 1 - most]) return false;

    const double* low = &x.front() + count_old_spikes(x, -1);
    const double* high = &x.back() - count_old_spikes(x, 1);
    double worst = side > 0 ? *high : *low;
    const double best = side > 0 ? *low : *high;
    const double step = rounding_step(low, high);
    // A second bad run in a row is no news, unless it is far worse again.
    const double previous = recent_.in_order().back();
    if (side * (previous - worst) > 0) worst = previous;
    return is_far_beyond(value, worst, best, side) && beyond_tolerance(worst, value, side) &&
           std::abs(value - worst) > kRoundingSteps * step;
  }

  // How many of the latest runs have jumped to one side of the recent ones, or 0.
  int count_jump(int run, int side) const {
    const int most = std::min({kMostJumpRuns, level_.size() - 1,
                               recent_.size() - kFewestRunsBeforeJump});
    const double usual = recent_.median();
    double nearest = x_[run];
    for (int count = 1; count <= most; ++count) {
      const double value = x_[run - count + 1];
      if (side * (value - usual) <= 0) break;
      if (side * (value - nearest) < 0) nearest = value;
      if (count >= kFewestJumpRuns && is_jump(count, nearest, side)) return count;
    }
    return 0;
  }

  // `nearest` is the least extreme of the last `count` runs.
  bool is_jump(int count, double nearest, int side) const {
    const int earlier = recent_.size() - count;
    const int short_of_it = side > 0 ? recent_.count_below(nearest) : recent_.count_above(nearest);
    // Of all the ways to place these runs among the recent ones, the share in which
    // they all rank this high.
    double ways = 1, all_ways = 1;
    for (int i = 1; i <= count; ++i) {
      ways *= earlier - short_of_it + i;
      all_ways *= earlier + i;
    }
    const bool ranks_prove_it = ways <= kJumpChance * all_ways;
    // The plain standard deviation allows for one old spike, and no more.
    if (!ranks_prove_it && short_of_it < earlier - 1) return false;

    Values others(recent_.in_order().begin(), recent_.in_order().end() - count);
    std::sort(others.begin(), others.end());
    const double centre = median(others.begin(), others.end());
    const double* low = &others.front() + count_old_spikes(others, -1);
    const double* high = &others.back() - count_old_spikes(others, 1);
    const double distance = ranks_prove_it ? robust_jump_distance(others, centre)
                                           : plain_jump_distance(low, high, centre);
    return side * rise(centre, nearest, centre > 0) > rules_.jump_share * distance &&
           std::abs(nearest - centre) > kRoundingSteps * rounding_step(low, high);
  }

  // Returns whether a shift was reported.
  bool look_for_shift(int run) {
    const int side = x_[run] > recent_.median() ? 1 : -1;
    const int jumped = count_jump(run, side);
    if (jumped > 0) return restart(run, run - jumped + 1, side);
    if (run >= rules_.shift_history) {
      const double surprise = history_.latest_surprise(rules_.shift_history);
      for (Cusum& cusum : cusums_) {
        if (cusum.sum == 0) cusum.start = run;
        cusum.sum = std::max(cusum.sum + cusum.side * surprise - kAllowance, 0.0);
        if (cusum.sum > kLimit) {
          return restart(run, history_.likeliest_start(cusum.start, cusum.side), cusum.side);
        }
      }
    }
    return held_.side != 0 && level_.size() <= kResizedRuns && report_held(run);
  }

  double level_before(int start) const {
    return median(x_ + std::max(level_start_, start - kLevelRuns), x_ + start);
  }

  // The first run of the new level: where the runs change from being nearer to
  // the old median to being nearer to the new one. No run counts for more than
  // the distance between the two, so a spike cannot move it.
  int place_start(int run, int rough) const {
    const double before = level_before(rough), after = median(x_ + rough, x_ + run + 1);
    int best = rough;
    double gain = 0, most = 0;
    for (int i = run; i >= std::max(level_start_ + 1, rough - kEarlierStart); --i) {
      gain += std::abs(x_[i] - before) - std::abs(x_[i] - after);
      if (gain > most && run - i + 1 >= kFewestJumpRuns) {
        most = gain;
        best = i;
      }
    }
    return best;
  }

  // Starts a new level. Ranks begin again within it, but what is known of the
  // noise is kept, so the series is never unwatched: its autocorrelation, and the
  // recent runs, which are moved to the new level.
  bool restart(int run, int rough_start, int side) {
    const int start = place_start(run, rough_start);
    const double before = level_before(start);
    level_start_ = start;
    level_.clear();
    history_.keep_first(start);
    for (int i = start; i <= run; ++i) rank_in_level(i);
    for (Cusum& cusum : cusums_) cusum.sum = 0;
    move_recent(run - start + 1, before, level_.median());
    // Small shifts add up until together they pass the tolerance.
    held_ = {side, held_.side == 0 ? before : held_.before};
    return report_held(run);
  }

  // Moves all but the last `kept` of the recent runs from one level to another.
  void move_recent(int kept, double from, double to) {
    const Values runs(recent_.in_order().begin(), recent_.in_order().end());
    const int moved = int(runs.size()) - kept;
    recent_.clear();
    for (int i = 0; i < int(runs.size()); ++i) {
      const double shifted = from > 0 && to > 0 ? runs[i] / from * to : runs[i] - from + to;
      recent_.add(i < moved && std::isfinite(shifted) ? shifted : runs[i]);
    }
  }

  bool report_held(int run) {
    if (!beyond_tolerance(held_.before, level_.median(), held_.side)) return false;
    report(run, level_start_, false, held_.before, level_.median());
    held_ = {};
    return true;
  }

  const double* x_;
  int series_, worse_;
  const Rules& rules_;
  NormalScores& score_;
  Alarms& alarms_;

  int level_start_ = 0;
  SortedWindow level_{kRankedRuns}, recent_{kRecentRuns};
  ScoreHistory history_;
  std::array<Cusum, 2> cusums_{{{1, 0, 0}, {-1, 0, 0}}};
  Held held_;
};

}  // namespace

// `value` holds the finite values of each series in turn, and `n` their counts.
// Returns, for each alarm, its `series` (from 1), the `run` that raised it and the
// one at its `start` (both from 0 in the series), and the levels around it.
[[cpp11::register]]
cpp11::list replay_values(cpp11::doubles value, cpp11::integers n, cpp11::integers worse,
                          int spike_history, int shift_history, cpp11::doubles tolerance,
                          double jump_share) {
  constexpr int kRunsBetweenInterrupts = 1 << 16;
  if (worse.size() != n.size() || tolerance.size() != n.size()) {
    cpp11::stop("Each series needs a direction and a tolerance.");
  }
  if (std::min(spike_history, shift_history) < kFewestJumpRuns) cpp11::stop("Too little history.");
  NormalScores scores;
  Alarms alarms;
  R_xlen_t done = 0;
  for (int s = 0; s < n.size(); ++s) {
    const int size = n[s];
    if (size < 0 || size > value.size() - done) cpp11::stop("Unknown series.");
    const double* x = REAL_RO(value) + done;
    const Rules rules{spike_history, shift_history, tolerance[s], jump_share};
    Watcher watcher(x, s + 1, worse[s], rules, scores, alarms);
    for (int run = 0; run < size; ++run, ++done) {
      if (done % kRunsBetweenInterrupts == 0) cpp11::check_user_interrupt();
      if (!std::isfinite(x[run])) cpp11::stop("Values must be finite.");
      watcher.see(run);
    }
  }
  return cpp11::writable::list({"series"_nm = alarms.series, "run"_nm = alarms.run,
                                "start"_nm = alarms.start, "is_spike"_nm = alarms.is_spike,
                                "before"_nm = alarms.before, "after"_nm = alarms.after});
}
