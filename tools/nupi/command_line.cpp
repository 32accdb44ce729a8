#include "command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>

#include "analysis/spelling.hpp"
#include "console.hpp"
#include "exit_status.hpp"

namespace nupi::cli {
namespace {

// CLI11's own conversions wrap -1 round and read 010 as octal.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || rest != text.end()) return std::nullopt;
  return number;
}

std::uint64_t parse_count(const CommandLine& line, const Option& option, const std::string& text,
                          CountRange range) {
  const auto number = parse_number<std::uint64_t>(text);
  if (number && *number >= range.least && *number <= range.most) return *number;
  line.reject(fmt::format("{} needs a whole number from {} to {}, but got '{}'", option.names, range.least,
                          range.most, text));
}

}  // namespace

struct CommandLine::Parser {
  CLI::App app;
  std::vector<std::string> arguments;

  // Values reach `take` as typed: CLI11's own vectors would split `[1, 2]` at its comma.
  CLI::Option* add(const Option& option, const std::function<void(const std::string&)>& take) {
    const auto take_all = [take](const CLI::results_t& values) {
      std::ranges::for_each(values, take);
      return true;
    };
    return app.add_option(option.names, take_all, option.help)
        ->type_name(option.value)
        ->required(option.required);
  }

  // CLI11 would first complain of whatever an unknown option displaced.
  [[nodiscard]] std::optional<std::string> unknown_option() const {
    std::vector<std::string> names;
    for (const CLI::Option* option : app.get_options()) {
      for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    }
    Speller speller;
    for (const std::string& name : names) speller.add(name);
    for (const std::string& argument : app.remaining()) {
      if (argument.size() < 2 || !argument.starts_with('-') || argument == "--") continue;
      const std::string name = argument.substr(0, argument.find('='));
      return fmt::format("there is no option '{}'{}", name, speller.hint(name));
    }
    return std::nullopt;
  }
};

CommandLine::CommandLine(const std::string& command, const std::string& summary,
                         std::vector<std::string> arguments)
    : parser_(std::make_unique<Parser>()) {
  parser_->app.name("nupi " + command)->description(summary + ".");
  parser_->app.set_help_flag("-h,--help", "Print this help");
  parser_->arguments = std::move(arguments);
}

CommandLine::~CommandLine() = default;

void CommandLine::positional(const std::string& name, std::string& into, const std::string& help) {
  parser_->add({name, "", help, true}, [&into](const std::string& value) { into = value; });
}

void CommandLine::positionals(const std::string& name, std::vector<std::string>& into,
                              const std::string& help) {
  parser_->add({name, "", help, true}, [&into](const std::string& value) { into.push_back(value); })
      ->expected(1, -1)
      ->allow_extra_args();
}

void CommandLine::flag(const std::string& names, bool& into, const std::string& help) {
  parser_->app.add_flag_callback(names, [&into] { into = true; }, help);
}

void CommandLine::text(const Option& option, std::optional<std::string>& into) {
  parser_->add(option, [&into](const std::string& value) { into = value; });
}

void CommandLine::texts(const Option& option, std::vector<std::string>& into) {
  parser_->add(option, [&into](const std::string& value) { into.push_back(value); })->take_all();
}

void CommandLine::choice(const Option& option, std::string& into, const std::vector<std::string>& choices) {
  parser_->add(option, [this, option, &into, choices](const std::string& value) {
    if (std::ranges::find(choices, value) == choices.end()) {
      reject(fmt::format("{} needs one of {}, but got '{}'", option.names, fmt::join(choices, ", "), value));
    }
    into = value;
  });
}

void CommandLine::count(const Option& option, std::uint64_t& into, CountRange range) {
  parser_->add(option, [=, this, &into](const std::string& value) {
    into = parse_count(*this, option, value, range);
  });
}

void CommandLine::count(const Option& option, std::optional<std::uint64_t>& into, CountRange range) {
  parser_->add(option, [=, this, &into](const std::string& value) {
    into = parse_count(*this, option, value, range);
  });
}

void CommandLine::real(const Option& option, std::optional<double>& into, RealRange range) {
  parser_->add(option, [=, this, &into](const std::string& value) {
    into = parse_number<double>(value);
    const bool positive = range == RealRange::Positive;
    if (into && std::isfinite(*into) && (positive ? *into > 0 : *into >= 0)) return;
    reject(fmt::format("{} needs a number {}, but got '{}'", option.names,
                       positive ? "above 0" : "of 0 or more", value));
  });
}

void CommandLine::parse(const std::vector<std::string>& examples) {
  CLI::App& app = parser_->app;
  std::string footer =
      fmt::format("Example{}:\n  {}", examples.size() == 1 ? "" : "s", fmt::join(examples, "\n  "));
  if (footer.find("specs/") != std::string::npos)
    footer += "\n\n'nupi examples --copy specs' writes these models.";
  app.footer(footer);
  try {
    app.parse(std::vector<std::string>(parser_->arguments.rbegin(), parser_->arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    write_out(app.help());
    throw Exit(ExitStatus::Fine);
  } catch (const CLI::ParseError& error) {
    reject(parser_->unknown_option().value_or(error.what()));
  }
}

void CommandLine::reject(const std::string& message) const {
  throw Exit(ExitStatus::BadInput, fmt::format("{}\nTry '{} --help'.", message, parser_->app.get_name()));
}

}  // namespace nupi::cli
