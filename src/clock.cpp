// A clock for durations. The time of day may jump, above all after a reboot.

#include <chrono>

#include <cpp11/R.hpp>

[[cpp11::register]] double steady_seconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double>(now).count();
}
