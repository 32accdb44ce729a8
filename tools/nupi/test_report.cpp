#include "test_report.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "analysis/report.hpp"
#include "console.hpp"
#include "support/markup.hpp"

namespace nupi::cli {
namespace {

struct VerdictWords {
  std::string_view name;
  std::string_view colour;
  ExitStatus status;
  std::string_view junit;  // The element that says so.
};

// By TestVerdict.
constexpr auto kVerdicts = std::to_array<VerdictWords>({
    {"passed", "32", ExitStatus::Fine, "system-out"},
    {"sampled", "33", ExitStatus::Fine, "system-out"},
    {"failed", "1;31", ExitStatus::ModelAtFault, "failure"},
    {"error", "1;31", ExitStatus::BadInput, "error"},
    {"unknown", "1;33", ExitStatus::NoAnswer, "error"},
});

const VerdictWords& words_for(TestVerdict verdict) { return kVerdicts.at(static_cast<std::size_t>(verdict)); }

std::string summary_of(const TestResult& result) {
  if (result.verdict == TestVerdict::Passed) return counted(result.states, "state");
  if (result.verdict == TestVerdict::Sampled)
    return fmt::format("no failure in {}; {}", counted(result.runs, "random run"), result.limit);
  if (result.verdict == TestVerdict::Unknown) return result.interrupted ? "interrupted" : result.limit;
  return fmt::format("after {}{}", counted(result.trace.size(), "step"),
                     result.runs > 0 ? fmt::format(" of random run {}", result.runs) : "");
}

// A long story loses its internal messages, and then its start.
std::string story_text(std::vector<Departure::Event> story) {
  constexpr std::size_t kMostStoryLines = 30;
  if (story.size() > kMostStoryLines)
    std::erase_if(story, [](const Departure::Event& event) { return event.internal; });
  std::string text = story.empty() ? "" : "  up to there:\n";
  if (story.size() > kMostStoryLines)
    text += fmt::format("    ... {} ...\n", counted(story.size() - kMostStoryLines, "earlier event"));
  for (const Departure::Event& event : std::span(story).last(std::min(story.size(), kMostStoryLines)))
    text += fmt::format("    t = {:<4g} {}\n", event.time, event.text);
  return text;
}

std::string departure_text(const Departure& departure, const Sources& sources) {
  const std::string_view step = sources.text(departure.step);
  std::string text = fmt::format(
      "{}: left the scenario at {}\n  expected: {}\n  came:     {}\n", sources.place(departure.step),
      step == "}" ? "its end" : fmt::format("'{}'", step.substr(0, step.find_first_of("\r\n"))),
      departure.expected, departure.came);
  text += story_text(departure.story);
  if (!departure.waiting.empty()) text += "  meanwhile:\n";
  for (const Note& note : departure.waiting)
    text += fmt::format("    {}: {}\n", sources.place(note.span), note.message);
  return text;
}

Json departure_json(const Departure& departure, const Sources& sources) {
  Json story = Json::array();
  for (const auto& [time, event, internal] : departure.story)
    story.push(Json().set("time", time).set("text", event.substr(event.find_first_not_of(' '))));
  const Position at = sources.position(departure.step);
  Json object;
  object.set("line", at.line)
      .set("column", at.column)
      .set("expected", departure.expected)
      .set("came", departure.came);
  return object.set("story", std::move(story));
}

Json common_json(const TestEntry& entry) {
  Json object;
  object.set("file", entry.file).set("line", entry.line).set("name", entry.name);
  return object.set("goal", entry.goal.empty() ? Json() : entry.goal)
      .set("verdict", words_for(entry.verdict).name);
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c >= 0x80 ||
           std::string_view("_-./").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

std::string junit_case(const TestEntry& entry) {
  const VerdictWords& words = words_for(entry.verdict);
  const std::string said = fmt::format("{}: {}", words.name, entry.summary);
  const std::string body = words.status == ExitStatus::Fine
                               ? fmt::format("<{0}>{1}</{0}>", words.junit, escaped(said))
                               : fmt::format(R"(<{0} message="{1}">{2}</{0}>)", words.junit, escaped(said),
                                             escaped(entry.details));
  return fmt::format(
      "    <testcase classname=\"{}\" name=\"{}\" file=\"{}\" line=\"{}\" time=\"{:.3f}\">\n      {}\n    "
      "</testcase>\n",
      escaped(entry.goal.empty() ? entry.file : entry.goal), escaped(entry.name), escaped(entry.file),
      entry.line, entry.seconds, body);
}

std::string junit_counts(std::span<const TestEntry> entries) {
  const auto count = [&](std::string_view element) {
    return std::ranges::count_if(
        entries, [&](const TestEntry& entry) { return words_for(entry.verdict).junit == element; });
  };
  double seconds = 0;
  for (const TestEntry& entry : entries) seconds += entry.seconds;
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", entries.size(),
                     count("failure"), count("error"), seconds);
}

}  // namespace

TestEntry entry_of(const Model& model, const Test& test, const TestResult& result, double seconds,
                   const std::optional<std::string>& trace) {
  const Sources& sources = model.sources;
  const Symbols& symbols = model.terms.symbols;
  TestEntry entry{sources.path(test.span.file),
                  sources.position(test.span).line,
                  symbols[test.name],
                  test.goal == kNone ? "" : symbols[test.goal],
                  result.verdict,
                  seconds,
                  summary_of(result)};
  entry.json = common_json(entry);
  entry.json.set("states", result.states).set("runs", result.runs).set("seconds", seconds);
  entry.json.set("limit", result.limit.empty() ? Json() : result.limit).set("trace", trace);
  if (result.departure) {
    entry.details = departure_text(*result.departure, sources);
    entry.json.set("failure", departure_json(*result.departure, sources));
  }
  if (result.error) {
    entry.details = render(*result.error, sources);
    entry.json.set("diagnostics", to_json(Diagnostics{*result.error}, sources));
  }
  if (trace) {
    const std::string file = sources.path(0) == "<stdin>" ? "-" : shell_word(sources.path(0));
    entry.details += fmt::format("  replay:   nupi step {} --replay {}\n", file, shell_word(*trace));
  }
  return entry;
}

TestEntry entry_of_unloaded(const std::string& path, const Diagnostics& diagnostics, const Sources& sources) {
  TestEntry entry{.file = path, .line = 1, .name = "loading the file", .summary = "none of its tests ran"};
  for (const Diagnostic& diagnostic : diagnostics) entry.details += render(diagnostic, sources);
  entry.json = common_json(entry).set("diagnostics", to_json(diagnostics, sources));
  return entry;
}

std::string entry_text(const TestEntry& entry, bool colour) {
  const VerdictWords& words = words_for(entry.verdict);
  std::string verdict = fmt::format("{:<7}", words.name);
  if (colour) verdict = fmt::format("\x1b[{}m{}\x1b[0m", words.colour, verdict);
  return fmt::format("    {} {} ({})\n", verdict, entry.name, entry.summary);
}

void TestReport::add_branches(const TestBench& bench) {
  const Model& model = bench.model();
  std::vector<std::string> real_paths;
  for (FileId file = 0; file < model.sources.size(); ++file) {
    std::error_code error;
    real_paths.push_back(std::filesystem::weakly_canonical(model.sources.path(file), error));
  }
  std::vector<const Branch*> added;
  for (const TestedBranch& found : bench.branches()) {
    const auto [entry, is_new] =
        branches_.try_emplace({real_paths[found.span.file], found.span.begin, found.is_arm});
    if (is_new) {
      entry->second = {model.sources.path(found.span.file), model.sources.position(found.span),
                       model.terms.symbols[model.definitions[found.definition].name], found.text,
                       found.parent == kNone ? nullptr : added[found.parent]};
    }
    entry->second.reached |= found.reached;
    added.push_back(&entry->second);
  }
}

std::vector<const TestReport::Branch*> TestReport::unreached() const {
  std::vector<const Branch*> first;
  for (const auto& [key, branch] : branches_) {
    if (!branch.reached && (branch.parent == nullptr || branch.parent->reached)) first.push_back(&branch);
  }
  return first;
}

std::size_t TestReport::reached() const {
  return static_cast<std::size_t>(
      std::ranges::count_if(branches_, [](const auto& entry) { return entry.second.reached; }));
}

ExitStatus TestReport::status() const {
  ExitStatus status = ExitStatus::Fine;
  for (const TestEntry& entry : entries) status = worse(status, words_for(entry.verdict).status);
  return status;
}

std::string TestReport::totals() const {
  std::vector<std::string> counts;
  for (std::size_t verdict = 0; verdict < kVerdicts.size(); ++verdict) {
    const auto count = std::ranges::count(entries, static_cast<TestVerdict>(verdict), &TestEntry::verdict);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, kVerdicts.at(verdict).name));
  }
  return fmt::format("{}: {}", counted(entries.size(), "test"), fmt::join(counts, ", "));
}

std::string TestReport::coverage_text(std::size_t most) const {
  if (branches_.empty()) return "";
  const std::vector<const Branch*> missed = unreached();
  std::string text = fmt::format("The tests reached {} of {} branches.{}\n", reached(), branches_.size(),
                                 missed.empty() ? "" : " None reached these, or what follows them:");
  for (const Branch* branch : std::span(missed).first(std::min(most, missed.size()))) {
    text += fmt::format("{}:{}:{}: in {}, {}\n", branch->file, branch->position.line, branch->position.column,
                        branch->definition, branch->text);
  }
  if (missed.size() > most)
    text += fmt::format("... and {} more, which --coverage lists\n", missed.size() - most);
  return text;
}

Json TestReport::json() const {
  Json tests = Json::array();
  for (const TestEntry& entry : entries) tests.push(entry.json);
  Json missed = Json::array();
  for (const Branch* branch : unreached()) {
    Json object;
    object.set("file", branch->file)
        .set("line", branch->position.line)
        .set("column", branch->position.column);
    missed.push(object.set("definition", branch->definition).set("text", branch->text));
  }
  Json object;
  object.set("tests", std::move(tests)).set("branches", branches_.size()).set("reached", reached());
  return object.set("unreached", std::move(missed));
}

std::string TestReport::junit() const {
  std::string xml =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", junit_counts(entries));
  for (auto first = entries.begin(); first != entries.end();) {
    const auto last =
        std::find_if(first, entries.end(), [&](const TestEntry& entry) { return entry.file != first->file; });
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", escaped(first->file), junit_counts({first, last}));
    for (; first != last; ++first) xml += junit_case(*first);
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace nupi::cli
