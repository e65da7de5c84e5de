// What R cannot tell about output: whether a write to standard output failed,
// whether a path is a pipe or a device, and whether another process is using a file.

#include <fcntl.h>
#ifndef _WIN32
#include <sys/file.h>
#endif
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <string>

#include <cpp11.hpp>

// Returns the system's reason for a failure, or "".
[[cpp11::register]]
std::string write_standard_output(cpp11::raws bytes) {
  const unsigned char* next = RAW(bytes);
  size_t left = bytes.size();
  int problem = 0;
  // R answers a closed pipe with an error of its own, from a signal handler.
  cpp11::unwind_protect([&] {
    while (left > 0 && problem == 0) {
      const ssize_t written = write(STDOUT_FILENO, next, left);
      if (written >= 0) {
        next += written;
        left -= written;
      } else if (errno == EINTR || errno == EAGAIN) {
        R_CheckUserInterrupt();
      } else {
        problem = errno;
      }
    }
  });
  return problem == 0 ? "" : std::strerror(problem);
}

[[cpp11::register]]
bool is_stream(std::string path) {
  struct stat info;
  return stat(path.c_str(), &info) == 0 && !S_ISREG(info.st_mode) &&
         !S_ISDIR(info.st_mode);
}

// Returns a descriptor that holds the lock on the file `path`, or -1 if another
// process has it. The system frees it when a process ends, even if that is killed.
// Returns -2 where there are no locks, as on Windows and some mounts of Lustre.
[[cpp11::register]]
int try_lock(std::string path) {
#ifndef _WIN32
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0) return -2;
  struct stat info;
  const bool locked = flock(file, LOCK_EX | LOCK_NB) == 0;
  const bool busy = !locked && errno == EWOULDBLOCK;
  // The last holder may have removed this file after we opened it.
  if (locked && fstat(file, &info) == 0 && info.st_nlink > 0) return file;
  close(file);
  if (locked || busy) return -1;
#endif
  return -2;
}
