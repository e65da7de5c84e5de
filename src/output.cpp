// What R cannot tell about output: whether a write to standard output failed, and
// whether a path is a pipe or a device.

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
