// Picks the command, and turns whatever ends it into a message and an exit status.
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <new>
#include <span>

#include "analysis/spelling.hpp"
#include "commands.hpp"
#include "console.hpp"

namespace nupi::cli {
namespace {

std::string overview() {
  std::string text =
      "nupi is a workbench for the polyadic pi-calculus.\nUsage: nupi COMMAND [OPTIONS] FILE\n\nCommands:\n";
  for (const Command& command : kCommands) text += fmt::format("  {:<10}{}\n", command.name, command.summary);
  return text +
         "\n'nupi COMMAND --help' describes one command, and 'nupi --version' prints the version.\n\n"
         "Example:\n  echo 'def Main = c<42> | c(x).print<x>' | nupi run -\n";
}

[[noreturn]] void reject_command(const std::string& name) {
  Speller speller;
  for (const Command& command : kCommands) speller.add(command.name);
  const std::string hint =
      name.ends_with(".pi") ? fmt::format("; did you mean 'nupi run {}'?", name) : speller.hint(name);
  throw Exit(ExitStatus::BadInput, fmt::format("there is no command '{}'{}\nTry 'nupi --help'.", name, hint));
}

ExitStatus dispatch(std::vector<std::string> arguments) {
  if (arguments.empty()) {
    write_err(overview());
    return ExitStatus::BadInput;
  }
  if (arguments[0] == "help" && arguments.size() > 1) arguments = {arguments[1], "--help"};
  const std::string name = arguments[0];
  if (name == "--help" || name == "-h" || name == "help") {
    write_out(overview());
    return ExitStatus::Fine;
  }
  if (name == "--version") {
    write_out("nupi " NUPI_VERSION "\n");
    return ExitStatus::Fine;
  }
  const auto* command = std::ranges::find(kCommands, name, &Command::name);
  if (command == kCommands.end()) reject_command(name);
  CommandLine line(name, std::string(command->summary), {arguments.begin() + 1, arguments.end()});
  return command->run(line);
}

// A file that took the number of a closed stream would get the text that is meant for that stream.
void occupy_closed_streams() {
  int descriptor = 0;
  while (descriptor >= 0 && descriptor <= STDERR_FILENO) descriptor = ::open("/dev/null", O_RDONLY);
  ::close(descriptor);
}

// A closed pipe ends the command with its usual signal, but only once half-written files are removed.
class DeferredPipeSignal {
 public:
  DeferredPipeSignal() { mask(SIG_BLOCK); }
  DeferredPipeSignal(const DeferredPipeSignal&) = delete;
  DeferredPipeSignal& operator=(const DeferredPipeSignal&) = delete;
  ~DeferredPipeSignal() { mask(SIG_UNBLOCK); }

 private:
  static void mask(int how) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    pthread_sigmask(how, &signals, nullptr);
  }
};

// It allocates nothing, since memory may be what ran out.
void complain(const char* message) {
  if (*message == '\0') return;
  for (const char* part : {"nupi: error: ", message, "\n"}) static_cast<void>(std::fputs(part, stderr));
}

template <class Action>
ExitStatus guarded(const Action& action) {
  try {
    return action();
  } catch (const Exit& exit) {
    complain(exit.what());
    return exit.status();
  } catch (const std::bad_alloc&) {
    complain("out of memory");
    return ExitStatus::NoAnswer;
  } catch (const std::exception& error) {
    complain(error.what());
    return ExitStatus::BadInput;
  }
}

}  // namespace
}  // namespace nupi::cli

int main(int argc, char** argv) {
  using namespace nupi::cli;  // NOLINT(google-build-using-namespace)
  occupy_closed_streams();
  const DeferredPipeSignal deferred;
  const auto arguments = std::span(argv, static_cast<std::size_t>(argc)).subspan(1);
  const ExitStatus status = guarded([&] { return dispatch({arguments.begin(), arguments.end()}); });
  const ExitStatus flushed = guarded([] {
    flush_out();
    return ExitStatus::Fine;
  });
  return static_cast<int>(worse(status, flushed));
}
