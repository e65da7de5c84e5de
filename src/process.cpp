// Has R's processes end on a signal as other programs do, and lets one process
// tell whether another is still at work on a file.

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <string>

#include <cpp11/R.hpp>

// Schedulers send these before a time limit. R would save its workspace to
// .RData, and after SIGUSR2 exit with 0.
[[cpp11::register]] void end_on_user_signals() {
#ifndef _WIN32
  signal(SIGUSR1, SIG_DFL);
  signal(SIGUSR2, SIG_DFL);
#endif
}

// For a forked worker. Once its parent is killed, it would wait for ever to be
// dismissed, and hold standard output open. Only Linux can prevent that.
[[cpp11::register]] void end_with_parent(int parent) {
#ifdef __linux__
  // mclapply() does a single piece of work without forking.
  if (getpid() == parent) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) raise(SIGKILL);
#endif
}

// The system lifts a lock when its holder dies, however it dies. The older kind
// of lock would also be lifted whenever R closed the file after adding a row.
// Where the system or the file system has no such locks, nothing is locked.
#ifdef F_OFD_SETLK
// This byte lies far beyond the rows, since on SMB a lock keeps readers out.
static struct flock far_byte() {
  struct flock byte = {};
  byte.l_type = F_WRLCK;
  byte.l_start = 1 << 30;
  byte.l_len = 1;
  return byte;
}
#endif

// Creates the file if need be, and returns a descriptor that holds its lock.
[[cpp11::register]] int lock_file(std::string path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT, 0666);
#ifdef F_OFD_SETLK
  struct flock byte = far_byte();
  fcntl(descriptor, F_OFD_SETLK, &byte);
#endif
  return descriptor;
}

[[cpp11::register]] void unlock_file(int descriptor) { close(descriptor); }

[[cpp11::register]] bool is_locked(std::string path) {
  bool locked = false;
#ifdef F_OFD_SETLK
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK);
  struct flock byte = far_byte();
  locked = fcntl(descriptor, F_OFD_GETLK, &byte) == 0 && byte.l_type != F_UNLCK;
  close(descriptor);
#endif
  return locked;
}

// A node that crashes loses whatever it had not yet sent to the disk.
[[cpp11::register]] void sync_file(int descriptor) {
#ifndef _WIN32
  fsync(descriptor);
#endif
}
