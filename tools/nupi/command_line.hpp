// The arguments of one command. CLI11 is slow to compile, so it stays behind this class.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace nupi::cli {

// How an option appears in the help: {"--steps", "N", "Stop after this many steps"}.
struct Option {
  std::string names;  // Separated by commas.
  std::string value;
  std::string help;
  bool required = false;
};

struct CountRange {
  std::uint64_t least = 0;
  std::uint64_t most = UINT64_MAX;
};

enum class RealRange : std::uint8_t { NotNegative, Positive };

// A command declares its arguments, then calls parse(), which fills in those that were given.
class CommandLine {
 public:
  CommandLine(const std::string& command, const std::string& summary, std::vector<std::string> arguments);
  CommandLine(const CommandLine&) = delete;
  CommandLine(CommandLine&&) = delete;
  CommandLine& operator=(const CommandLine&) = delete;
  CommandLine& operator=(CommandLine&&) = delete;
  ~CommandLine();

  void positional(const std::string& name, std::string& into, const std::string& help);
  // One or more.
  void positionals(const std::string& name, std::vector<std::string>& into, const std::string& help);

  void flag(const std::string& names, bool& into, const std::string& help);
  void text(const Option& option, std::optional<std::string>& into);
  // May be given many times, with one value each.
  void texts(const Option& option, std::vector<std::string>& into);
  void choice(const Option& option, std::string& into, const std::vector<std::string>& choices);
  // Decimal digits only.
  void count(const Option& option, std::uint64_t& into, CountRange range = {});
  void count(const Option& option, std::optional<std::uint64_t>& into, CountRange range = {});
  // Finite.
  void real(const Option& option, std::optional<double>& into, RealRange range = RealRange::NotNegative);

  // `examples` are whole command lines, for the help. Throws Exit after --help or a usage error.
  void parse(const std::vector<std::string>& examples);
  // For a usage error that only the command can see.
  [[noreturn]] void reject(const std::string& message) const;

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace nupi::cli
