#include <fmt/core.h>

#include <set>

#include "commands.hpp"
#include "console.hpp"
#include "searching.hpp"
#include "stepper/trace.hpp"
#include "syntax/parse.hpp"
#include "test_report.hpp"

namespace nupi::cli {
namespace {

namespace fs = std::filesystem;

struct TestFlags {
  std::vector<std::string> paths;
  ModelFlags model;
  SearchFlags search{.max_states = 1'000'000};
  std::vector<std::string> filters;
  std::optional<std::string> junit;
  std::optional<std::string> traces;
  bool coverage = false;
  std::uint64_t runs = 1000;
  std::uint64_t steps = 1'000'000;
  std::uint64_t seed = 1;
};

TestFlags parse_test_flags(CommandLine& line) {
  TestFlags flags;
  line.positionals("PATH", flags.paths, "Files, or folders to search for .pi files; - is standard input");
  line.texts({"--filter", "TEXT", "Run only the tests with this in their name or goal"}, flags.filters);
  line.text({"--junit", "OUT", "Write the results as JUnit XML"}, flags.junit);
  line.text({"--traces", "DIR", "Where the traces of failures go (default: nupi-traces)"}, flags.traces);
  line.flag("--coverage", flags.coverage, "List all the branches that no test reached");
  line.count({"--max-states", "N", "Sample a test that has more states (default: 1000000)"},
             flags.search.max_states, {1});
  line.real({"--max-time", "SECONDS", "Sample a test whose search takes longer"}, flags.search.seconds,
            RealRange::Positive);
  add_memory_flag(line, flags.search.memory);
  line.count({"--runs", "N", "Random runs in a sample; with 0, such a test is unknown (default: 1000)"},
             flags.runs);
  line.count({"--steps", "N", "Give up on a random run after this many (default: 1000000)"}, flags.steps,
             {1});
  line.count({"--seed", "S", "The seed of the first random run (default: 1)"}, flags.seed);
  add_jobs_flag(line, flags.search.jobs);
  add_model_flags(line, flags.model);
  line.parse(
      {"nupi test specs/barrier", "nupi test specs/barrier/scenarios.pi --filter open --junit results.xml"});
  return flags;
}

// A folder also holds libraries and overlays, which need not load by themselves.
bool may_have_tests(const std::string& path) {
  Model model;
  Diagnostics faults;
  const FileId file = model.sources.add(path, read_file(path));
  if (!parse_file(model.sources, file, model.terms, faults).tests.empty()) return true;
  if (faults.empty()) return false;
  if (model.sources.text(file).find("test") != std::string_view::npos)
    return true;  // The fault may hide one.
  write_err(fmt::format("{}: warning: skipped, since it does not parse: {}\n",
                        model.sources.place(faults.front().span), faults.front().message));
  return false;
}

std::set<std::string> test_files_in(const fs::path& folder) {
  std::set<std::string> files;
  try {
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      if (entry->path().filename().string().starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (entry->path().extension() == ".pi" && entry->is_regular_file() &&
                 may_have_tests(entry->path())) {
        files.insert(entry->path());
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Exit(ExitStatus::BadInput,
               fmt::format("cannot search {}: {}", folder.string(), error.code().message()));
  }
  return files;
}

std::vector<std::string> files_named(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  std::set<fs::path> seen;
  for (const std::string& path : paths) {
    std::error_code error;
    for (const std::string& file : fs::is_directory(path, error) ? test_files_in(path) : std::set{path}) {
      if (seen.insert(fs::weakly_canonical(file, error)).second || error) files.push_back(file);
    }
  }
  return files;
}

// Fit for a file's name.
std::string slug_of(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  std::string slug;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (slug.size() >= kLongest && (byte & 0xC0U) != 0x80U) break;
    if (std::isalnum(byte) != 0 || byte >= 0x80) {
      slug += c;
    } else if (!slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  return slug;
}

class TestRun {
 public:
  explicit TestRun(const TestFlags& flags) : flags_(flags), limits_(limits_for(flags.search.memory)) {}

  TestReport report;
  bool interrupted = false;
  bool filtered_out = false;

  void run_file(const std::string& path) {
    LoadOptions options = load_options(flags_.model);
    options.needs_main = false;
    Loaded loaded = load(input_for(path), options);
    print_diagnostics(loaded.diagnostics, loaded.model.sources);
    if (has_errors(loaded.diagnostics)) {
      report.entries.push_back(entry_of_unloaded(path, loaded.diagnostics, loaded.model.sources));
      return;
    }
    TestBench bench(std::move(loaded.model));
    for (const Harness* harness : chosen(bench.model())) {
      if (!interrupted) run_test(bench, *harness, path);
    }
    report.add_branches(bench);
  }

 private:
  // Those with no goal come first, and then each goal's together.
  std::vector<const Harness*> chosen(const Model& model) {
    std::vector<const Harness*> harnesses;
    std::map<Symbol, std::size_t> rank{{kNone, 0}};
    for (const Harness& harness : model.blocks.harnesses) {
      const auto matches = [&](const std::string& filter) {
        return std::ranges::any_of(std::array{harness.test.name, harness.test.goal}, [&](Symbol text) {
          return text != kNone && model.terms.symbols[text].find(filter) != std::string::npos;
        });
      };
      const bool wanted = flags_.filters.empty() || std::ranges::any_of(flags_.filters, matches);
      if (wanted) harnesses.push_back(&harness);
      filtered_out |= !wanted;
      rank.emplace(harness.test.goal, rank.size());
    }
    std::ranges::stable_sort(harnesses, {}, [&](const Harness* harness) { return rank[harness->test.goal]; });
    return harnesses;
  }

  void run_test(TestBench& bench, const Harness& harness, const std::string& path) {
    const auto start = std::chrono::steady_clock::now();
    Progress progress;
    const TestResult result = bench.run(
        harness, {limits_, search_options(flags_.search, progress), flags_.runs, flags_.steps, flags_.seed});
    progress.clear();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    interrupted = result.interrupted;
    const auto trace = result.departure || !result.trace.empty()
                           ? save_trace(bench.model(), harness, path, result)
                           : std::nullopt;
    TestEntry entry = entry_of(bench.model(), harness.test, result, taken.count(), trace);
    if (!flags_.model.json) print(entry);
    report.entries.push_back(std::move(entry));
  }

  // A folder that cannot be written to must not cost the explanation.
  std::optional<std::string> save_trace(const Model& model, const Harness& harness, const std::string& path,
                                        const TestResult& result) {
    const fs::path folder = flags_.traces.value_or("nupi-traces");
    const std::string stem =
        slug_of(fmt::format("{}-{}", fs::path(path).stem().string(), model.terms.symbols[harness.test.name]));
    const std::size_t nth = ++stems_[stem];
    const fs::path file = folder / (nth == 1 ? stem + ".jsonl" : fmt::format("{}.{}.jsonl", stem, nth));
    try {
      make_folder(folder);
      TraceWriter writer(file, {.model = path,
                                .settings = flags_.model.settings,
                                .with = flags_.model.with,
                                .main = model.terms.symbols[harness.start],
                                .from = flags_.model.from});
      for (const Record& record : result.trace) writer.write(record);
      writer.commit();
      return file.string();
    } catch (const FileError& error) {
      write_err(fmt::format("warning: no trace was saved: {}\n", error.what()));
      return std::nullopt;
    }
  }

  void print(const TestEntry& entry) const {
    const bool same_file = !report.entries.empty() && report.entries.back().file == entry.file;
    if (!same_file) write_out(entry.file + "\n");
    if (!entry.goal.empty() && (!same_file || report.entries.back().goal != entry.goal))
      write_out(fmt::format("  {}\n", entry.goal));
    write_out(entry_text(entry, wants_colour(stdout)));
    if (!entry.details.empty()) write_out(fmt::format("\n{}\n", entry.details));
    flush_out();
  }

  const TestFlags& flags_;
  Limits limits_;
  std::map<std::string, std::size_t> stems_;  // How many traces have had each name.
};

}  // namespace

ExitStatus test_command(CommandLine& line) {
  constexpr std::size_t kBranchesListed = 10;
  const TestFlags flags = parse_test_flags(line);
  std::optional<FileWriter> junit;
  if (flags.junit) junit.emplace(*flags.junit);
  const std::vector<std::string> files = files_named(flags.paths);
  TestRun run(flags);
  for (const std::string& path : files) {
    if (!run.interrupted) run.run_file(path);
  }
  const TestReport& report = run.report;
  if (report.entries.empty()) {
    throw Exit(ExitStatus::BadInput, run.filtered_out
                                         ? "no test has that text in its name or goal"
                                         : "no test was found; one looks like 'test \"name\" { ... }'");
  }
  if (junit) {
    junit->write(report.junit());
    junit->commit();
  }
  // A search stops at its first failure, and a filter leaves tests out, so their gaps say little.
  const bool whole = report.status() == ExitStatus::Fine && !run.filtered_out;
  if (flags.model.json) {
    write_json(report.json());
  } else if (flags.coverage || whole) {
    write_out(report.coverage_text(flags.coverage ? SIZE_MAX : kBranchesListed));
  }
  write_err(report.totals() + "\n");
  return run.interrupted ? ExitStatus::Interrupted : report.status();
}

}  // namespace nupi::cli
