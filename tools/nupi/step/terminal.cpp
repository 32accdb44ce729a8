#include "step/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <iostream>
#include <ranges>

#include "console.hpp"
#include "step/line_editor.hpp"
#include "stepper/state_text.hpp"
#include "syntax/unicode.hpp"

namespace nupi::cli {
namespace {

// A script that counts the lines of a list should get them all.
constexpr std::size_t kPageForScript = 10'000;

// A model's or a trace's text must not drive the terminal.
std::string harmless(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const Character next = first_character(text);
    result += is_printable(next.code) || next.code == '\n' || next.code == '\t' ? text.substr(0, next.size)
                                                                                : "\uFFFD";
    text.remove_prefix(next.size);
  }
  return result;
}

void say(Style style, std::string_view text, bool to_errors) {
  constexpr auto kColours = std::to_array<std::string_view>({"", "1", "36", "31", "32", "2", "1;31"});
  static const std::array<bool, 2> on_terminal{is_terminal(stdout), is_terminal(stderr)};
  static const std::array<bool, 2> has_colour{wants_colour(stdout), wants_colour(stderr)};
  std::string line = on_terminal[to_errors ? 1 : 0] ? harmless(text) : std::string(text);
  if (style != Style::Plain && has_colour[to_errors ? 1 : 0])
    line = fmt::format("\x1b[{}m{}\x1b[0m", kColours[static_cast<std::size_t>(style)], line);
  (to_errors ? write_err : write_out)(line + '\n');
}

// A page, its heading and the changes before it should fit on the screen together.
ShellOptions options_for_screen() {
  constexpr int kOtherRows = 10;
  winsize size{};
  ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  return {.page_size = static_cast<std::size_t>(std::max(size.ws_row - kOtherRows, kOtherRows)),
          .pages_state = true};
}

void converse(const Stepper& stepper, Shell& shell) {
  say(Style::Aside, "Type a number to take that step, 'back' to undo it, or 'help'.", false);
  LineEditor editor(
      [&](std::string_view line, std::string_view word) { return shell.completions(line, word); });
  while (const auto line = editor.read(fmt::format("nupi {}> ", stepper.machine().steps()))) {
    if (!shell.execute(*line)) return;
  }
}

// Each answer is flushed, for a program that waits for it before it writes the next command.
void obey_script(Shell& shell) {
  flush_out();
  for (std::string text; std::getline(std::cin, text); flush_out()) {
    for (const auto line : std::views::split(text, '\r')) {  // A lone CR ends a line too.
      if (!shell.execute({line.begin(), line.end()})) return;
    }
  }
}

Json result_of(const Stepper& stepper, Shell& shell, Json output) {
  constexpr std::size_t kMostListed = 1000;
  const Machine& machine = stepper.machine();
  Json enabled = Json::array();
  for (const Move& move : shell.moves().page(0, kMostListed))
    enabled.push(to_json(stepper.scene()->preview(move)));
  std::vector<std::string> outside;
  for (const Opportunity& opportunity : stepper.opportunities()) outside.push_back(text_of(opportunity));
  Json result;
  result.set("end", ending_of(machine))
      .set("steps", machine.steps())
      .set("time", machine.now())
      .set("seed", machine.seed())
      .set("output", std::move(output))
      .set("state", fmt::format("{}", fmt::join(state_text(*stepper.scene(), shell.filter()), "\n")))
      .set("enabled_count", shell.moves().size())
      .set("enabled", std::move(enabled))
      .set("environment", outside);
  return result;
}

Json output_of(const Stepper& stepper) {
  Json lines = Json::array();
  stepper.walk(0, stepper.position(), [&](const Event& event) {
    if (event.logged) lines.push(*event.logged);
  });
  return lines;
}

}  // namespace

bool is_interactive() { return is_terminal(stdin) && is_terminal(stdout); }

ExitStatus step_in_terminal(Stepper& stepper, const Opening& opening, std::optional<std::uint64_t> page_size,
                            bool json) {
  const bool interactive = is_interactive() && !json;
  ShellOptions options = interactive ? options_for_screen() : ShellOptions();
  options.page_size = page_size.value_or(is_terminal(stdin) ? options.page_size : kPageForScript);
  Shell shell(
      stepper, [&](Style style, std::string_view text) { say(style, text, json || style == Style::Error); },
      options);
  shell.open(opening);
  shell.greet();
  if (interactive) {
    converse(stepper, shell);
  } else {
    obey_script(shell);
  }
  if (json) write_json(result_of(stepper, shell, output_of(stepper)));
  return shell.status();
}

}  // namespace nupi::cli
