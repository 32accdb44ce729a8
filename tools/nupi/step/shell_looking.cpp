// The commands that show the run, or write it out.
#include <fmt/format.h>

#include "analysis/report.hpp"
#include "running.hpp"
#include "step/move_list.hpp"
#include "step/shell.hpp"
#include "stepper/network.hpp"
#include "stepper/sequence_diagram.hpp"
#include "stepper/state_text.hpp"
#include "stepper/why.hpp"

namespace nupi::cli {
namespace {

constexpr std::size_t kMostEvents = 10;  // Shown after a command.
constexpr std::size_t kLongestTerm = 90;
constexpr std::size_t kMostChanges = 6;  // Likewise, of each kind.

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    lines.emplace_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::string path_from(std::string_view text) {
  if (text.size() >= 2 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0])
    text = text.substr(1, text.size() - 2);
  if (text.empty()) throw Refusal("give the name of a file");
  return std::string(text);
}

std::string_view format_for(const std::filesystem::path& path) {
  const std::string extension = path.extension().string();
  if (extension == ".puml" || extension == ".plantuml") return "plantuml";
  if (extension == ".mmd" || extension == ".mermaid") return "mermaid";
  return extension == ".dot" || extension == ".gv" ? "dot" : "";
}

}  // namespace

std::optional<std::string_view> ending_of(const Machine& machine) {
  return machine.can_step() ? std::nullopt : std::optional(name_of(machine.ending()));
}

std::string exported(const Stepper& stepper, const Filter& filter, std::string_view format) {
  if (format == "dot") return to_dot(network_of(*stepper.scene(), filter));
  if (format == "plantuml") return sequence_diagram(stepper, DiagramLanguage::PlantUml);
  if (format == "mermaid") return sequence_diagram(stepper, DiagramLanguage::Mermaid);
  if (format != "trace")
    throw Refusal("give plantuml, mermaid or dot, or a file that ends in .puml, .mmd or .dot");
  std::string text = to_json(stepper.header()).dump() + '\n';
  stepper.save([&](const Record& record) { append_line(text, record); });
  return text;
}

const Moves& Shell::moves() {
  if (listed_ != stepper_.scene()) {
    listed_ = stepper_.scene();
    moves_.emplace(listed_->machine(), filter_.for_moves(*listed_));
  }
  return *moves_;
}

Filter Shell::filter_for(std::string_view argument) const {
  return argument.empty() ? filter_ : Filter(stepper_.model(), argument);
}

void Shell::show_page(std::uint64_t first) {
  const std::size_t count = std::min<std::uint64_t>(page_size(), listing_.size - first);
  listing_.show(first, count);
  listing_.next = first + count;
  if (count == listing_.size) return;
  say_(Style::Aside,
       fmt::format("page {} of {}{}", first / page_size() + 1, (listing_.size - 1) / page_size() + 1,
                   listing_.next < listing_.size ? "; 'more' or 'page N' goes on" : ""));
}

void Shell::show_lines(std::vector<std::string> lines, bool paged) {
  if (!paged) {
    for (const std::string& line : lines) say_(Style::Plain, line);
    return;
  }
  listing_ = {lines.size()};
  listing_.show = [this, all = std::move(lines)](std::uint64_t first, std::size_t count) {
    for (const std::string& line : std::span(all).subspan(first, count)) say_(Style::Plain, line);
  };
  show_page(0);
}

void Shell::more(std::string_view argument) {
  expect_nothing(argument);
  if (listing_.next >= listing_.size) throw Refusal("there is no more");
  show_page(listing_.next);
}

void Shell::page(std::string_view argument) {
  const std::uint64_t number = parse_count(argument);
  if (number == 0 || listing_.size == 0 || number - 1 > (listing_.size - 1) / page_size())
    throw Refusal(fmt::format("there is no page {}", number));
  show_page((number - 1) * page_size());
}

void Shell::list(std::string_view argument) {
  if (!argument.empty()) throw Refusal(fmt::format("to list only some steps, use 'filter {}'", argument));
  show_steps();
}

std::uint64_t Shell::listed_with(const std::vector<Opportunity>& outside) {
  return std::min(moves().size(), UINT64_MAX - outside.size()) + outside.size();
}

void Shell::show_steps() {
  const Machine& machine = stepper_.machine();
  const std::vector<Opportunity> outside = stepper_.opportunities();
  if (!machine.can_step() && outside.empty()) {
    show_ending();
    return;
  }
  const std::uint64_t size = listed_with(outside);
  const std::uint64_t ahead = stepper_.length() - stepper_.position();
  say_(Style::Heading,
       fmt::format("after {}, at time {}{}: {} enabled{}", counted(machine.steps(), "step"), machine.now(),
                   ahead == 0 ? "" : fmt::format(", with {} to redo", ahead), size,
                   filter_.empty() ? "" : fmt::format(" that match '{}'", filter_.text())));
  listing_ = {size, [this, outside](std::uint64_t first, std::size_t count) {
                const std::uint64_t end = first + count;
                const std::size_t width = fmt::formatted_size("{}", end);
                for (const ListedMove& listed : list_moves(*stepper_.scene(), moves().page(first, count))) {
                  say_(Style::Plain, fmt::format("  {:>{}}. {}  ({})", ++first, width, listed.text,
                                                 places_of(listed.record)));
                }
                for (; first < end; ++first)
                  say_(Style::Plain, fmt::format("  {:>{}}. {}", first + 1, width,
                                                 text_of(outside[first - moves().size()])));
              }};
  show_page(0);
}

void Shell::show_ending() {
  Machine machine = stepper_.scene()->machine();
  const Leftovers leftovers = list_leftovers(machine, kMostEvents, 0);
  say_(Style::Heading,
       fmt::format("{} after {}, at time {}{}{}", *ending_of(machine), counted(machine.steps(), "step"),
                   machine.now(), leftovers.stuck == 0 ? "" : fmt::format("; {} stuck", leftovers.stuck),
                   leftovers.at_rest == 0 ? "" : fmt::format("; {} at rest", leftovers.at_rest)));
  show_lines(lines_of(leftovers_text({leftovers.listed, leftovers.stuck}, machine.program())), false);
}

void Shell::show_events(std::uint64_t from, std::uint64_t to) {
  stepper_.walk(from, to, [&](const Event& event) {
    const Record& record = event.record;
    if (record.by_environment) return;
    if (record.starts_loop) say_(Style::Aside, "the loop starts here");
    const std::string time = record.time == 0 ? "" : fmt::format(", time {:g}", record.time);
    say_(Style::Plain, record.is_step() ? fmt::format("step {}{}: {}", record.step, time, text_of(record))
                                        : text_of(record));
    for (const std::string& note : record.notes) say_(Style::Aside, "  " + note);
    if (stepper_.loop() && stepper_.loop()->end == event.position)
      say_(Style::Aside, "this is the state where the loop started");
  });
}

void Shell::show_latest(std::uint64_t from) {
  const std::uint64_t to = stepper_.position();
  if (to > from + kMostEvents) {
    say_(Style::Aside, fmt::format("... {} earlier; 'log' lists them", to - from - kMostEvents));
    from = to - kMostEvents;
  }
  show_events(from, to);
}

void Shell::show_changes(const Scene& before) {
  const auto show = [&](const Scene& scene, const Scene& other, Style style) {
    const char sign = style == Style::Gone ? '-' : '+';
    std::size_t count = 0;
    for (const Scene::Process& process : scene.not_in(other)) {
      if (const std::string who = scene.who(process.frame); who == kTheEnvironment || who == kTheTest)
        continue;
      if (!filter_.passes(scene, process) || ++count > kMostChanges) continue;
      say_(style,
           fmt::format("  {} {}{}: {}", sign, process.copies > 1 ? fmt::format("{} x ", process.copies) : "",
                       abridged(scene.who(process.frame)), cut_short(term_of(scene, process), kLongestTerm)));
    }
    if (count > kMostChanges) say_(style, fmt::format("  {} and {} more", sign, count - kMostChanges));
  };
  show(before, *stepper_.scene(), Style::Gone);
  show(*stepper_.scene(), before, Style::New);
}

void Shell::state(std::string_view argument) {
  show_lines(state_text(*stepper_.scene(), filter_for(argument)), options_.pages_state);
}

void Shell::set_filter(std::string_view argument) {
  filter_ = Filter(stepper_.model(), argument);
  listed_.reset();
  listing_ = {};
  if (!options_.serves_page) show_steps();
}

// Those that are not at rest come first.
void Shell::why(std::string_view argument) {
  constexpr std::size_t kLinesOfAnswer = 4;
  const Filter filter = filter_for(argument);
  const std::shared_ptr<const Scene> scene = stepper_.scene();
  std::vector<Scene::Process> processes = scene->processes();
  std::erase_if(processes, [&](const Scene::Process& process) {
    return !filter.passes(*scene, process) || scene->who(process.frame) == kTheEnvironment;
  });
  std::ranges::stable_sort(processes, {}, &Scene::Process::at_rest);
  if (processes.empty()) say_(Style::Aside, filter.empty() ? "no process is left" : "no process matches");
  listing_ = {processes.size(),
              [this, scene, processes](std::uint64_t first, std::size_t count) {
                for (const Scene::Process& process : std::span(processes).subspan(first, count))
                  show_lines(nupi::why(*scene, process), false);
              },
              kLinesOfAnswer};
  show_page(0);
}

void Shell::log(std::string_view argument) {
  const std::uint64_t size = std::min(parse_count(argument, UINT64_MAX), stepper_.position());
  if (size == 0) say_(Style::Aside, "there are no steps to list");
  listing_ = {size, [this, start = stepper_.position() - size](std::uint64_t first, std::size_t count) {
                show_events(start + first, start + first + count);
              }};
  show_page(0);
}

void Shell::save(std::string_view argument) {
  if (options_.serves_page) throw Refusal("the page saves files through its Export menu");
  const std::string path = path_from(argument);
  refuse_to_replace(stepper_.model(), path);
  TraceWriter writer(path, stepper_.header());
  stepper_.save([&](const Record& record) { writer.write(record); });
  writer.commit();
  say_(Style::Aside, fmt::format("saved {} to {}", counted(stepper_.machine().steps(), "step"), path));
}

void Shell::export_as(std::string_view argument) {
  auto [format, file] = split_first(argument);
  if (const std::string_view implied = argument.empty() ? "" : format_for(path_from(argument));
      !implied.empty() && format != "dot" && format != "plantuml" && format != "mermaid") {
    format = implied;
    file = argument;
  }
  if (file.empty()) {
    show_lines(lines_of(exported(stepper_, filter_, format)), options_.pages_state);
    return;
  }
  if (options_.serves_page) throw Refusal("the page saves files through its Export menu");
  const std::string path = path_from(file);
  refuse_to_replace(stepper_.model(), path);
  write_file(path, exported(stepper_, filter_, format));
  say_(Style::Aside, "wrote " + path);
}

}  // namespace nupi::cli
