// Runs one command, times it, and ends whatever it leaves behind.
//
// R forks a supervisor, which starts the shell. The supervisor outlives R if need
// be: it holds one end of a pipe, the lifeline, and cleans up when that closes. On
// Linux it adopts the command's orphans, so it also finds the processes that
// launchers such as mpirun start in sessions of their own.

#include <chrono>

#include <cpp11.hpp>

template <typename Clock>
double seconds_on() {
  return std::chrono::duration<double>(Clock::now().time_since_epoch()).count();
}

// A clock for durations. The time of day may jump, above all after a reboot.
[[cpp11::register]]
double steady_seconds() { return seconds_on<std::chrono::steady_clock>(); }

#ifndef _WIN32

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#ifdef __linux__
#include <sched.h>
#include <sys/prctl.h>

// These exist if R was linked with OpenMP.
extern "C" {
int omp_get_num_places() __attribute__((weak));
int omp_get_place_num_procs(int place) __attribute__((weak));
void omp_get_place_proc_ids(int place, int* ids) __attribute__((weak));
}
#endif

extern char** environ;

namespace {

// The supervisor's own descriptors. It gives up R's standard streams for them.
constexpr int lifeline = 0;
constexpr int channel = 1;
constexpr int report = 2;

// srun needs a moment to cancel its tasks on other nodes.
constexpr double seconds_to_end = 3;

struct Job {
  std::vector<char*> arguments;
  std::vector<char*> environment;
  std::vector<int> unwanted_descriptors;
  int log;
  double limit;
};

struct Outcome {
  double start;
  double seconds;
  // As a shell gives it, or -1 if the limit was reached.
  int exit_code;
  rusage usage;
};

// A forked R must not run R's handlers at exit.
[[noreturn]] void end_process() {
  for (;;) raise(SIGKILL);
}

// With OMP_PROC_BIND or OMP_PLACES, the OpenMP library binds R to the first of its
// places as R starts. The command gets all of those places back.
void undo_openmp_binding() {
#ifdef __linux__
  const bool asked = std::getenv("OMP_PROC_BIND") || std::getenv("OMP_PLACES") ||
                     std::getenv("GOMP_CPU_AFFINITY");
  if (!asked || !omp_get_num_places || omp_get_num_places() == 0) return;
  cpu_set_t cpus;
  CPU_ZERO(&cpus);
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> ids(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, ids.data());
    for (const int id : ids) CPU_SET(id, &cpus);
  }
  sched_setaffinity(0, sizeof cpus, &cpus);
#endif
}

[[noreturn]] void become_shell(Job& job, int input) {
  setsid();
  undo_openmp_binding();
  dup2(input, STDIN_FILENO);
  dup2(job.log, STDOUT_FILENO);
  dup2(job.log, STDERR_FILENO);
  close(input);
  close(job.log);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  environ = job.environment.data();
  execvp(job.arguments[0], job.arguments.data());
  end_process();
}

// Every process below this one, as far as /proc tells.
std::vector<pid_t> descendants() {
  std::multimap<pid_t, pid_t> children;
  if (DIR* folder = opendir("/proc")) {
    while (const dirent* entry = readdir(folder)) {
      const pid_t pid = std::atoi(entry->d_name);
      if (pid == 0) continue;
      // As in "12 (a name) S 1": the name may hold any character.
      std::ifstream file("/proc/" + std::to_string(pid) + "/stat");
      std::string line;
      std::getline(file, line, '\0');
      std::istringstream fields(line.substr(line.rfind(')') + 1));
      char state;
      pid_t parent;
      if (fields >> state >> parent) children.emplace(parent, pid);
    }
    closedir(folder);
  }
  std::vector<pid_t> found{getpid()};
  for (size_t i = 0; i < found.size(); ++i) {
    const auto own = children.equal_range(found[i]);
    for (auto child = own.first; child != own.second; ++child) {
      found.push_back(child->second);
    }
  }
  found.erase(found.begin());
  return found;
}

bool any_left(pid_t group) {
  pid_t ended;
  while ((ended = waitpid(-1, nullptr, WNOHANG)) > 0) {
  }
  return ended == 0 || kill(-group, 0) == 0;
}

void signal_all(pid_t group, int signal) {
  for (const pid_t pid : descendants()) {
    if (getpgid(pid) != group) kill(pid, signal);
  }
  kill(-group, signal);
}

void end_leftovers(pid_t group) {
  if (!any_left(group)) return;
  signal_all(group, SIGTERM);
  const double start = steady_seconds();
  // Not even SIGKILL ends a process that waits for a dead file server.
  while (any_left(group) && steady_seconds() < start + 2 * seconds_to_end) {
    if (steady_seconds() > start + seconds_to_end) signal_all(group, SIGKILL);
    poll(nullptr, 0, 10);
  }
}

pid_t r_process;

// The supervisor is the command's $PPID, and stands for perfshift there.
void pass_to_r(int signal) {
  if (getppid() == r_process) kill(r_process, signal);
}

// Returns the signals to block while waiting. All others have a handler.
sigset_t handle_signals() {
  sigset_t blocked;
  sigfillset(&blocked);
  struct sigaction action = {};
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2}) {
    // The end of a child only has to interrupt the wait.
    action.sa_handler = signal == SIGCHLD ? +[](int) {} : pass_to_r;
    sigaction(signal, &action, nullptr);
    sigdelset(&blocked, signal);
  }
  return blocked;
}

// Waits for a signal, the deadline or input. Returns whether `descriptor` has
// input, and ends the run if R has gone.
bool await(int descriptor, double deadline, const sigset_t& blocked, pid_t group) {
  const double left = std::min(std::max(deadline - steady_seconds(), 0.0), 3600.0);
  const timespec span = {static_cast<time_t>(left),
                         static_cast<long>(1e9 * (left - std::floor(left)))};
  fd_set watched;
  FD_ZERO(&watched);
  FD_SET(lifeline, &watched);
  FD_SET(descriptor, &watched);
  if (pselect(report, &watched, nullptr, nullptr, &span, &blocked) <= 0) return false;
  if (FD_ISSET(lifeline, &watched)) {
    end_leftovers(group);
    end_process();
  }
  return true;
}

// The shell writes its pid once it has started, and then waits for a line. So its
// start is no part of the measured time. Returns 0 if it ended first.
pid_t await_shell(const sigset_t& blocked, pid_t child) {
  while (!await(channel, INFINITY, blocked, child)) {
  }
  char line[32] = {};
  return read(channel, line, sizeof line - 1) > 0 ? std::atoi(line) : 0;
}

Outcome time_shell(pid_t shell, double limit, const sigset_t& blocked) {
  Outcome outcome = {};
  outcome.exit_code = -1;
  outcome.start = seconds_on<std::chrono::system_clock>();
  const double start = steady_seconds();
  if (write(channel, "\n", 1) < 0) end_process();
  while (outcome.exit_code < 0 && outcome.seconds < limit) {
    int status;
    rusage usage;
    const pid_t ended = wait4(-1, &status, WNOHANG, &usage);
    if (ended == shell) {
      outcome.exit_code =
          WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
      outcome.usage = usage;
    } else if (ended <= 0) {
      await(lifeline, start + limit, blocked, shell);
    }
    outcome.seconds = steady_seconds() - start;
  }
  return outcome;
}

// All signals are blocked on entry. Writes the shell's pid to `to_r`, and after
// the run its outcome.
[[noreturn]] void supervise(Job& job, int from_r, int to_r) {
  setsid();
#ifdef __linux__
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_NAME, "perfshift-guard");
#endif
  dup2(from_r, lifeline);
  dup2(to_r, report);
  close(from_r);
  close(to_r);
  for (const int descriptor : job.unwanted_descriptors) close(descriptor);
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) end_process();
  dup2(ends[0], channel);
  close(ends[0]);

  const pid_t child = fork();
  if (child == 0) become_shell(job, ends[1]);
  if (child < 0) end_process();
  close(ends[1]);
  const sigset_t blocked = handle_signals();
  const pid_t shell = await_shell(blocked, child);
  if (shell > 0 && write(report, &shell, sizeof shell) > 0) {
    const Outcome outcome = time_shell(shell, job.limit, blocked);
    end_leftovers(shell);
    if (write(report, &outcome, sizeof outcome) > 0) end_process();
  }
  end_leftovers(shell > 0 ? shell : child);
  end_process();
}

// R's side of a supervisor. Whatever ends the wait, it also ends the run.
class Supervisor {
 public:
  explicit Supervisor(Job& job) {
    int down[2], up[2];
    if (pipe(down) != 0 || pipe(up) != 0) return;
    // Descriptors that were listed may since have been closed and used again.
    auto& unwanted = job.unwanted_descriptors;
    unwanted.erase(std::remove(unwanted.begin(), unwanted.end(), job.log),
                   unwanted.end());
    unwanted.insert(unwanted.end(), {down[1], up[0]});
    r_process = getpid();
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_ = fork();
    if (pid_ == 0) supervise(job, down[0], up[1]);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    for (const int descriptor : {down[0], up[1], job.log}) close(descriptor);
    lifeline_ = down[1];
    report_ = up[0];
  }

  ~Supervisor() {
    close(lifeline_);
    while (pid_ > 0 && waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
    }
    close(report_);
  }

  // Returns false if the supervisor ended without writing it.
  template <typename T>
  bool receive(T& value) {
    pollfd input = {report_, POLLIN, 0};
    while (pid_ > 0 && poll(&input, 1, 200) <= 0) cpp11::check_user_interrupt();
    return read(report_, &value, sizeof value) == sizeof value;
  }

 private:
  pid_t pid_ = -1;
  int lifeline_ = -1;
  int report_ = -1;
};

// Points into `bytes`, in which each string ends with a zero.
std::vector<char*> split_strings(const cpp11::raws& bytes) {
  std::vector<char*> strings;
  char* const start = reinterpret_cast<char*>(RAW(bytes));
  for (char* next = start; next < start + bytes.size(); next += std::strlen(next) + 1) {
    strings.push_back(next);
  }
  strings.push_back(nullptr);
  return strings;
}

double in_seconds(const timeval& time) { return time.tv_sec + time.tv_usec / 1e6; }

double peak_kibibytes(const rusage& usage) {
#ifdef __APPLE__
  return usage.ru_maxrss / 1024.0;
#else
  return usage.ru_maxrss;
#endif
}

}  // namespace

#endif

// R's environment as bytes, which need not be text in any encoding.
[[cpp11::register]]
cpp11::raws own_environment() {
  cpp11::writable::raws bytes;
#ifndef _WIN32
  for (char** entry = environ; *entry; ++entry) {
    for (size_t i = 0, end = std::strlen(*entry); i <= end; ++i) {
      bytes.push_back((*entry)[i]);
    }
  }
#endif
  return bytes;
}

// Returns the run's start, seconds, exit code (-1 at the limit) and five resources,
// or nothing if the shell or its supervisor ended too early.
[[cpp11::register]]
cpp11::doubles run_supervised(cpp11::raws arguments, cpp11::raws environment,
                              cpp11::integers unwanted_descriptors, std::string log,
                              double limit) {
#ifndef _WIN32
  Job job = {split_strings(arguments),
             split_strings(environment),
             {unwanted_descriptors.begin(), unwanted_descriptors.end()},
             open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600),
             limit};
  if (job.log < 0) cpp11::stop("Cannot write %s: %s", log.c_str(), std::strerror(errno));
  Supervisor supervisor(job);
  pid_t shell;
  Outcome outcome;
  if (supervisor.receive(shell)) {
    if (supervisor.receive(outcome)) {
      const rusage& usage = outcome.usage;
      return cpp11::writable::doubles(
          {outcome.start, outcome.seconds, static_cast<double>(outcome.exit_code),
           in_seconds(usage.ru_utime), in_seconds(usage.ru_stime), peak_kibibytes(usage),
           static_cast<double>(usage.ru_nvcsw), static_cast<double>(usage.ru_nivcsw)});
    }
    kill(-shell, SIGKILL);
  }
#endif
  return cpp11::writable::doubles(R_xlen_t(0));
}
