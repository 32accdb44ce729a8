// The stepper's commands, as typed in the terminal, read from a script or sent by the page.
#pragma once

#include "exit_status.hpp"
#include "stepper/stepper.hpp"

namespace nupi::cli {

// Where a shell's answers go, one line at a time. An error may have several lines.
enum class Style : std::uint8_t { Plain, Heading, Logged, Gone, New, Aside, Error };
using Voice = std::function<void(Style, std::string_view)>;

// A trace to open, and the step to open it at.
struct Opening {
  TraceReader* trace = nullptr;
  std::optional<std::uint64_t> step;
};

struct ShellOptions {
  std::size_t page_size = 50;
  bool pages_state = false;  // A script gets the whole term.
  // The page shows the state by itself, must answer at once, and touches no files.
  bool serves_page = false;
};

class Shell {
 public:
  Shell(Stepper& stepper, Voice voice, ShellOptions options = {});
  Shell(const Shell&) = delete;
  Shell& operator=(const Shell&) = delete;
  ~Shell() { stepper_.log = nullptr; }

  void open(const Opening& opening);
  // Shows the output so far and the first steps. From then on, logged lines are said as they come.
  void greet();
  // False after `quit`.
  bool execute(std::string_view line);
  // As `reload`, but it throws ModelError.
  void reload_model();
  // The words that could take the place of `word`, the last of a line so far.
  [[nodiscard]] std::vector<std::string> completions(std::string_view line, std::string_view word) const;

  // Not Fine after an error in the model, a trace that did not fit or a file that could not be written.
  [[nodiscard]] ExitStatus status() const { return status_; }
  [[nodiscard]] const Filter& filter() const { return filter_; }
  [[nodiscard]] const std::vector<Breakpoint>& breakpoints() const { return breakpoints_; }
  // Whether the latest command took all the steps that it was asked for.
  [[nodiscard]] bool went_on() const { return went_on_; }
  // The steps that the numbers stand for.
  const Moves& moves();

 private:
  struct Command {
    std::string_view name;
    std::string_view alias;
    std::string_view arguments;
    void (Shell::*run)(std::string_view argument);
    std::string_view help;
  };
  // A long list, of which only the page that is shown is put into words.
  struct Listing {
    std::uint64_t size = 0;
    std::function<void(std::uint64_t first, std::size_t count)> show;
    std::size_t lines_each = 1;
    std::uint64_t next = 0;
  };
  static std::span<const Command> commands();

  void dispatch(std::string_view line);
  void report(const ModelError& error);
  void report(const Stepper::Parting& parting, std::string_view subject);

  // Moving, in shell_moving.cpp.
  void take(std::string_view line);
  void back(std::string_view argument);
  void forward(std::string_view argument);
  void go_to(std::string_view argument);
  void run(std::string_view argument);
  void until(std::string_view argument);
  void wait(std::string_view argument);
  void add(std::string_view argument);
  void reload(std::string_view argument);
  void set_breakpoint(std::string_view argument);
  void delete_breakpoint(std::string_view argument);
  void run_within(Stepper::RunLimits limits);
  void move_with(const std::function<void()>& change);

  // Looking, in shell_looking.cpp.
  void list(std::string_view argument);
  void state(std::string_view argument);
  void set_filter(std::string_view argument);
  void why(std::string_view argument);
  void log(std::string_view argument);
  void more(std::string_view argument);
  void page(std::string_view argument);
  void save(std::string_view argument);
  void export_as(std::string_view argument);
  // How many steps are listed. The environment's come last.
  std::uint64_t listed_with(const std::vector<Opportunity>& outside);
  void show_steps();
  void show_ending();
  void show_events(std::uint64_t from, std::uint64_t to);
  void show_latest(std::uint64_t from);
  void show_changes(const Scene& before);
  void show_lines(std::vector<std::string> lines, bool paged);
  void show_page(std::uint64_t first);
  [[nodiscard]] std::size_t page_size() const {
    return std::max<std::size_t>(options_.page_size / listing_.lines_each, 1);
  }
  [[nodiscard]] Filter filter_for(std::string_view argument) const;

  void help(std::string_view argument);
  void quit(std::string_view argument);

  Stepper& stepper_;
  Voice say_;
  ShellOptions options_;
  Filter filter_;
  std::vector<Breakpoint> breakpoints_;
  std::shared_ptr<const Scene> listed_;  // What `moves_` belongs to.
  std::optional<Moves> moves_;
  Listing listing_;
  ExitStatus status_ = ExitStatus::Fine;
  bool went_on_ = false;
  bool quitting_ = false;
};

// A whole number, or `otherwise` for no text. Throws Refusal.
std::uint64_t parse_count(std::string_view text, std::optional<std::uint64_t> otherwise = std::nullopt);
// The first word, and the rest without the spaces around it.
std::pair<std::string_view, std::string_view> split_first(std::string_view text);
void expect_nothing(std::string_view argument);

// done or deadlock; nothing while a step is possible.
std::optional<std::string_view> ending_of(const Machine& machine);
// trace, plantuml, mermaid or dot. Throws Refusal for any other.
std::string exported(const Stepper& stepper, const Filter& filter, std::string_view format);

}  // namespace nupi::cli
