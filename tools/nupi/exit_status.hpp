// How a command ends.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace nupi::cli {

enum class ExitStatus : std::uint8_t {
  Fine = 0,
  ModelAtFault = 1,   // A deadlock, a failed property or test, or a difference.
  BadInput = 2,       // Also bad usage, and an error while the model runs.
  NoAnswer = 3,       // A limit was reached.
  Interrupted = 130,  // By Ctrl-C, as shells report it.
};

// The one to report when both apply.
constexpr ExitStatus worse(ExitStatus a, ExitStatus b) {
  for (const ExitStatus status :
       {ExitStatus::Interrupted, ExitStatus::BadInput, ExitStatus::ModelAtFault, ExitStatus::NoAnswer}) {
    if (a == status || b == status) return status;
  }
  return ExitStatus::Fine;
}

// Ends the command from any depth. `main` prints the message, unless it is empty.
class Exit : public std::runtime_error {
 public:
  explicit Exit(ExitStatus status, const std::string& message = "")
      : std::runtime_error(message), status_(status) {}
  [[nodiscard]] ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

}  // namespace nupi::cli
