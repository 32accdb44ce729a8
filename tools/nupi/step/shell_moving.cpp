// The commands that change the run, or the place in it.
#include <fmt/core.h>

#include <charconv>

#include "analysis/report.hpp"
#include "step/shell.hpp"

namespace nupi::cli {
namespace {

using Reason = Stepper::Stop::Reason;

// A run with no count would otherwise never come back to a script.
constexpr std::uint64_t kOpenRunSteps = 1'000'000;
constexpr auto kPagePatience = std::chrono::seconds(2);

Time parse_time(std::string_view text) {
  double time = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), time);
  if (error != std::errc() || end != text.end() || !(time >= 0) || Time::real(time) == Time::never())
    throw Refusal(fmt::format("'{}' is not a time from 0 to 4e18", text));
  return Time::decimal(time);
}

}  // namespace

// Shows what was done, what changed and what can come next, even if the change stopped at an error.
void Shell::move_with(const std::function<void()>& change) {
  const std::shared_ptr<const Scene> before = options_.serves_page ? nullptr : stepper_.scene();
  const std::uint64_t position = stepper_.position();
  const std::uint64_t revision = stepper_.revision();
  try {
    change();
  } catch (const ModelError& error) {
    report(error);
  }
  if (stepper_.revision() == revision) return;
  listing_ = {};
  if (options_.serves_page) return;
  show_latest(position);
  if (position <= stepper_.position() + 1 && stepper_.position() <= position + 1) show_changes(*before);
  show_steps();
}

void Shell::take(std::string_view line) {
  const auto [digits, value] = split_first(line);
  const std::uint64_t number = parse_count(digits);
  const std::vector<Opportunity> outside = stepper_.opportunities();
  const std::uint64_t size = listed_with(outside);
  if (number == 0 || number > size) {
    throw Refusal(fmt::format("there is no step {}: {}", number,
                              size == 0 ? "none is listed" : fmt::format("choose from 1 to {}", size)));
  }
  const std::string given(value);
  if (number > moves().size()) {
    move_with([&] { stepper_.meet(outside[number - moves().size() - 1], given); });
    return;
  }
  const Move move = moves().page(number - 1, 1).front();
  move_with([&] { stepper_.take(move, given); });
}

void Shell::back(std::string_view argument) {
  const std::uint64_t count = parse_count(argument, 1);
  if (stepper_.position() == 0) throw Refusal("there is nothing to undo");
  move_with([&] { stepper_.seek(stepper_.position_after(count, true)); });
}

void Shell::forward(std::string_view argument) {
  const std::uint64_t count = parse_count(argument, 1);
  const std::uint64_t ahead = stepper_.length() - stepper_.position();
  if (ahead == 0) throw Refusal("there is nothing to redo");
  went_on_ = count <= ahead;
  move_with([&] { stepper_.seek(stepper_.position_after(count, false)); });
}

void Shell::go_to(std::string_view argument) {
  move_with([&] {
    if (argument == "start" || argument == "end") {
      stepper_.seek(argument == "end" ? stepper_.length() : 0);
    } else {
      stepper_.seek_step(parse_count(argument));
    }
  });
}

void Shell::run(std::string_view argument) {
  run_within({.steps = parse_count(argument, kOpenRunSteps), .breakpoints = breakpoints_});
  if (argument.empty() && went_on_)
    say_(Style::Aside, "paused after a million steps; 'run N' takes any number");
}

void Shell::until(std::string_view argument) {
  const auto [first, rest] = split_first(argument);
  std::vector<Breakpoint> stops = breakpoints_;
  Time time = Time::never();
  if (first == "time" && !rest.empty()) {
    time = parse_time(rest);
    if (!stepper_.machine().time().due_by(time))
      throw Refusal(fmt::format("the time is already {}", stepper_.machine().now()));
  } else {
    stops.emplace(stops.begin(), stepper_.machine().program(), argument);
  }
  run_within({kOpenRunSteps, time, stops});
  if (went_on_) say_(Style::Aside, "paused after a million steps, without coming to it");
}

void Shell::run_within(Stepper::RunLimits limits) {
  if (!stepper_.machine().can_step()) {
    if (!options_.serves_page) show_ending();
    return;
  }
  if (options_.serves_page) limits.deadline = std::chrono::steady_clock::now() + kPagePatience;
  move_with([&] {
    const std::uint64_t steps = stepper_.machine().steps();
    const Stepper::Stop stop = stepper_.run(limits);
    const std::string taken = counted(stepper_.machine().steps() - steps, "step");
    went_on_ = stop.reason == Reason::Steps;
    if (stop.reason == Reason::Breakpoint)
      say_(Style::Heading, fmt::format("stopped after {}, at {}", taken, stop.breakpoint->meaning()));
    if (stop.reason == Reason::Interrupt) say_(Style::Heading, fmt::format("interrupted after {}", taken));
    if (stop.reason == Reason::Deadline)
      say_(Style::Heading, fmt::format("paused after {}, to keep the page alive", taken));
  });
}

void Shell::wait(std::string_view argument) {
  const Time until = argument.empty() ? Time::never() : stepper_.machine().time() + parse_time(argument);
  move_with([&] {
    stepper_.wait(until);
    if (!argument.empty() && stepper_.machine().time() < until) say_(Style::Aside, "a timer ends first");
  });
}

void Shell::add(std::string_view argument) {
  if (argument.empty()) throw Refusal("give a process, such as Client(4) or c<1>");
  move_with([&] { stepper_.add(argument); });
}

void Shell::reload_model() {
  if (const auto parting = stepper_.reload()) report(*parting, "the run");
  listing_ = {};
}

void Shell::reload(std::string_view argument) {
  expect_nothing(argument);
  reload_model();
  if (!options_.serves_page) show_steps();
}

void Shell::set_breakpoint(std::string_view argument) {
  if (!argument.empty()) breakpoints_.emplace_back(stepper_.machine().program(), argument);
  if (breakpoints_.empty()) say_(Style::Aside, "there are no breakpoints");
  for (std::size_t i = argument.empty() ? 0 : breakpoints_.size() - 1; i < breakpoints_.size(); ++i)
    say_(Style::Plain, fmt::format("breakpoint {}: {}", i + 1, breakpoints_[i].meaning()));
}

void Shell::delete_breakpoint(std::string_view argument) {
  if (argument == "all") {
    breakpoints_.clear();
  } else {
    const std::uint64_t number = parse_count(argument);
    if (number == 0 || number > breakpoints_.size())
      throw Refusal(fmt::format("there is no breakpoint {}", number));
    breakpoints_.erase(breakpoints_.begin() + static_cast<std::ptrdiff_t>(number - 1));
  }
  set_breakpoint("");
}

}  // namespace nupi::cli
