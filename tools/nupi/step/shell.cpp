#include "step/shell.hpp"

#include <fmt/core.h>

#include <charconv>

#include "analysis/spelling.hpp"
#include "program/value_text.hpp"
#include "running.hpp"

namespace nupi::cli {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string> files_like(std::string_view word) {
  namespace fs = std::filesystem;
  const fs::path folder = word.substr(0, word.rfind('/') + 1);
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
       entry.increment(error))
    paths.push_back((folder / entry->path().filename()).string() + (entry->is_directory(error) ? "/" : ""));
  return paths;
}

std::vector<std::string> names_in(const Scene& scene) {
  std::vector<std::string> names;
  const Heap& heap = scene.heap();
  for (const Definition& definition : scene.program().model->definitions)
    names.push_back(heap.symbols()[definition.name]);
  for (NameId name = kSilent + 1; name < heap.name_extent(); ++name) {
    if (heap.kind(name) == Heap::NameKind::Public || heap.kind(name) == Heap::NameKind::Private)
      names.push_back(value_text(heap, Value::name(name)));
  }
  return names;
}

}  // namespace

std::uint64_t parse_count(std::string_view text, std::optional<std::uint64_t> otherwise) {
  if (text.empty() && otherwise) return *otherwise;
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error == std::errc() && end == text.end()) return count;
  if (error == std::errc::result_out_of_range) throw Refusal(fmt::format("{} is too large", text));
  throw Refusal(text.empty() ? "a number is missing"
                             : fmt::format("'{}' is not a whole number of 0 or more", text));
}

std::pair<std::string_view, std::string_view> split_first(std::string_view text) {
  text = trimmed(text);
  const std::size_t end = std::min(text.find_first_of(kSpace), text.size());
  return {text.substr(0, end), trimmed(text.substr(end))};
}

void expect_nothing(std::string_view argument) {
  if (!argument.empty())
    throw Refusal(fmt::format("this command takes nothing after it, but got '{}'", argument));
}

std::span<const Shell::Command> Shell::commands() {
  static constexpr auto kShellCommands = std::to_array<Command>({
      {"back", "undo", "[N]", &Shell::back, "Undo one step, or N"},
      {"forward", "redo", "[N]", &Shell::forward, "Redo one step, or N"},
      {"goto", "", "N|start|end", &Shell::go_to, "Go to the state after step N"},
      {"run", "", "[N]", &Shell::run, "Take N random steps, or run on to a breakpoint or the end"},
      {"until", "", "PLACE|time T", &Shell::until,
       "Take random steps until a definition, a channel, a line or a time"},
      {"break", "", "[PLACE]", &Shell::set_breakpoint,
       "Stop runs at a place, such as Eat(2), up[_] or 12; or list them"},
      {"delete", "", "N|all", &Shell::delete_breakpoint, "Remove a breakpoint"},
      {"wait", "", "[D]", &Shell::wait, "Let time pass, by D or up to the next timer"},
      {"add", "send", "PROCESS", &Shell::add, "Add a process or a message, such as Client(4) or r#2<1>"},
      {"list", "steps", "", &Shell::list, "List the enabled steps"},
      {"state", "", "[WORDS]", &Shell::state, "Print the present term as .pi text"},
      {"why", "", "[WORDS]", &Shell::why, "Say what waiting processes need, and who could give it"},
      {"filter", "", "[WORDS]", &Shell::set_filter,
       "Show only what has these definitions, channels or arguments; or all"},
      {"log", "", "[N]", &Shell::log, "List the steps taken, or the last N"},
      {"more", "", "", &Shell::more, "Show the next page of a long list"},
      {"page", "", "N", &Shell::page, "Show page N of it"},
      {"save", "", "FILE", &Shell::save, "Write the trace up to here"},
      {"export", "", "FORMAT [FILE]", &Shell::export_as,
       "Write the run as plantuml or mermaid, or the network as dot"},
      {"reload", "", "", &Shell::reload, "Read the model again, and repeat the run as far as it fits"},
      {"help", "?", "[COMMAND]", &Shell::help, "List the commands"},
      {"quit", "exit", "", &Shell::quit, "Leave"},
  });
  return kShellCommands;
}

Shell::Shell(Stepper& stepper, Voice voice, ShellOptions options)
    : stepper_(stepper), say_(std::move(voice)), options_(options) {}

void Shell::open(const Opening& opening) {
  if (opening.trace == nullptr) return;
  if (const auto parting = stepper_.replay(*opening.trace))
    report(*parting, opening.trace->place() + ": error: the trace");
  if (opening.step) stepper_.seek_step(*opening.step);
  if (!options_.serves_page) show_latest(0);
}

void Shell::greet() {
  const World& world = stepper_.world();
  if (world.lines > world.output.size())
    say_(Style::Aside, fmt::format("... {} earlier logged lines", world.lines - world.output.size()));
  for (const std::string& line : world.output) say_(Style::Logged, line);
  show_steps();
  stepper_.log = [this](std::string_view line) { say_(Style::Logged, line); };
}

bool Shell::execute(std::string_view line) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  line = trimmed(line);
  went_on_ = false;
  if (line.empty() || line.starts_with("//") || line.starts_with('#')) return true;
  try {
    dispatch(line);
  } catch (const Refusal& refusal) {
    say_(Style::Error, fmt::format("error: {}", refusal.what()));
  } catch (const ModelError& error) {
    report(error);
  } catch (const RunError& error) {
    report(ModelError({error.diagnostic}, stepper_.machine().program().model, error.fault));
  } catch (const FileError& error) {
    say_(Style::Error, fmt::format("error: {}", error.what()));
    status_ = worse(status_, ExitStatus::BadInput);
  }
  return !quitting_;
}

void Shell::dispatch(std::string_view line) {
  const auto [word, argument] = split_first(line);
  if (word[0] >= '0' && word[0] <= '9') {
    take(line);
    return;
  }
  Speller speller;
  for (const Command& command : commands()) {
    if (word == command.name || word == command.alias) {
      (this->*command.run)(argument);
      return;
    }
    speller.add(command.name);
  }
  const std::string hint = speller.hint(word);
  throw Refusal(fmt::format("there is no command '{}'{}", word, hint.empty() ? "; 'help' lists them" : hint));
}

void Shell::report(const ModelError& error) {
  if (error.fault == Fault::Interrupt) {
    say_(Style::Error, "interrupted");
    return;
  }
  bool is_typo = true;  // It lies in what was just typed, and the model is not at fault.
  for (const Diagnostic& diagnostic : error.diagnostics) {
    if (diagnostic.severity != Severity::Error) continue;
    say_(Style::Error, trimmed(render(diagnostic, error.model->sources)));
    is_typo &= error.model.get() != &stepper_.model() && diagnostic.span.file != kNoFile &&
               error.model->sources.path(diagnostic.span.file).starts_with("<added");
  }
  if (!is_typo) status_ = worse(status_, status_of(error.fault));
}

void Shell::report(const Stepper::Parting& parting, std::string_view subject) {
  const Record& record = parting.record;
  const std::string when = fmt::format("{} step {}", record.is_step() ? "at" : "after", record.step);
  if (parting.error) {
    say_(Style::Error, fmt::format("{} ends in an error {}: {}", subject, when, text_of(record)));
    report(*parting.error);
  } else {
    say_(Style::Error, fmt::format("{} parts from the model {}: {}\n  the step was: {}", subject, when,
                                   parting.reason, text_of(record)));
  }
  status_ = worse(status_, ExitStatus::BadInput);
}

void Shell::help(std::string_view argument) {
  const auto describe = [&](std::string_view usage, std::string_view text) {
    say_(Style::Plain, fmt::format("  {:<22}{}", usage, text));
  };
  if (argument.empty())
    describe("N [VALUE]", "Take step N; a draw gives VALUE, and the environment sends it");
  bool found = false;
  for (const Command& command : commands()) {
    if (!argument.empty() && argument != command.name && argument != command.alias) continue;
    found = true;
    describe(fmt::format("{} {}", command.name, command.arguments),
             command.alias.empty() ? std::string(command.help)
                                   : fmt::format("{} (also '{}')", command.help, command.alias));
  }
  if (!found) throw Refusal(fmt::format("there is no command '{}'", argument));
}

void Shell::quit(std::string_view argument) {
  expect_nothing(argument);
  if (options_.serves_page) throw Refusal("press Ctrl-C where nupi was started");
  quitting_ = true;
}

std::vector<std::string> Shell::completions(std::string_view line, std::string_view word) const {
  const auto [command, rest] = split_first(line.substr(0, line.size() - word.size()));
  std::vector<std::string> words;
  if (command.empty() || command == "help") {
    for (const Command& known : commands()) words.emplace_back(known.name);
    words.emplace_back("send");
  } else if (command == "export" && rest.empty()) {
    words = {"dot", "mermaid", "plantuml"};
  } else if (command == "save" || command == "export") {
    words = files_like(word);
  } else if (command == "goto") {
    words = {"start", "end"};
  } else {
    words = names_in(*stepper_.scene());
  }
  std::erase_if(words, [&](const std::string& candidate) { return !candidate.starts_with(word); });
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
  return words;
}

}  // namespace nupi::cli
