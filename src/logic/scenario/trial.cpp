#include "logic/scenario/trial.hpp"

#include <fmt/core.h>

#include <numeric>

#include "logic/graph.hpp"
#include "logic/scenario/chronicle.hpp"
#include "logic/scenario/excerpt.hpp"
#include "machine/report.hpp"
#include "space/survey.hpp"
#include "space/walker.hpp"

namespace nupi {
namespace {

// Hears a random run: its verdict, and what it covers.
class Umpire : public Observer {
 public:
  Umpire(Machine& machine, Coverage& coverage) : machine_(machine), coverage_(coverage) {
    machine.observer = this;
  }

  void stepping(const Step& step) override { coverage_.note_step(machine_, step); }
  void entered(DefinitionId definition, std::span<const Value> /*arguments*/) override {
    coverage_.note_entry(definition);
    const Model& model = *machine_.program().model;
    if (definition >= model.definitions.size()) return;
    passed |= model.definitions[definition].name == model.blocks.passed;
    failed |= model.definitions[definition].name == model.blocks.failed;
  }

  bool passed = false;
  bool failed = false;

 private:
  Machine& machine_;
  Coverage& coverage_;
};

bool only_lacks_graph(const Diagnostic& refusal) {
  return refusal.code == "no-exact-graph" || refusal.code == "continuous-draw";
}

std::string limit_of(const Search& search, const SearchOptions& options) {
  if (const auto& error = search.error()) {
    const Diagnostic& cause = error->diagnostic;
    const std::string place =
        cause.span.file == kNoFile ? "" : search.universe().program->model->sources.place(cause.span) + ": ";
    return place + cause.message.substr(0, cause.message.find(';'));  // The advice is for other commands.
  }
  if (search.cutoff() == Cutoff::States)
    return fmt::format("there are more than {} states", options.max_states);
  if (search.cutoff() == Cutoff::Interrupt) return "the search was interrupted";
  return fmt::format("the search ran out of {}", search.cutoff() == Cutoff::Time ? "time" : "memory");
}

class Trial {
 public:
  Trial(std::shared_ptr<const Program> program, const Harness& harness, const TrialOptions& options,
        Coverage& coverage)
      : program_(std::move(program)),
        model_(*program_->model),
        harness_(harness),
        options_(options),
        coverage_(coverage) {}

  TestResult run(std::vector<Watch> verdicts) {
    Machine first(program_, options_.seed, options_.limits);
    const Umpire umpire(first, coverage_);  // The search does not hear the start.
    first.start(model_.main);
    if (!search_all(std::move(verdicts)) && !result_.interrupted && options_.runs > 0) sample();
    return std::move(result_);
  }

 private:
  // Returns whether that settled it. Each state has one mark: whether the scenario is lost there.
  bool search_all(std::vector<Watch> verdicts) {
    Universe universe(program_, std::move(verdicts), false, options_.limits);
    universe.stops_at_watches = true;
    universe.coverage = &coverage_;
    SearchOptions options = options_.search;
    options.keep_edges = true;
    options.mark_bytes = 1;
    options.make_marker = [] {
      return [](const Facts& facts, std::uint8_t* mark) {
        *mark = facts.tallies[1] > 0 || facts.done || facts.deadlock ? 1 : 0;
      };
    };
    Search search(universe, options);
    const auto is_lost = [&](StateId state) {
      return state < search.expanded() && *search.marks(state) != 0;
    };
    StateId lost = 0;
    for (bool more = true; more && !is_lost(lost);) {
      more = search.advance();
      while (lost < search.expanded() && !is_lost(lost)) ++lost;
    }
    result_.states = search.states();
    result_.interrupted = search.cutoff() == Cutoff::Interrupt;
    if (result_.interrupted) return false;
    if (!is_lost(lost)) return judge_unlost(search);
    explain(search, [&](Walker& walker) {
      walker.go_to_first(lost, is_lost);
      return std::optional<std::size_t>();
    });
    return true;
  }

  bool judge_unlost(Search& search) {
    if (!search.failed_states().empty() && !only_lacks_graph(search.error()->diagnostic)) {
      Survey survey = survey_of(search);
      result_.verdict = TestVerdict::Error;
      result_.error = std::move(survey.error);
      result_.trace = std::move(survey.run_to_error);
      return true;
    }
    if (find_loop(search)) return true;
    if (search.complete()) {
      result_.verdict = TestVerdict::Passed;
    } else {
      result_.limit = limit_of(search, options_.search);
    }
    return search.complete();
  }

  // Paths end at the verdicts, so an endless one is a schedule under which the test never passes.
  bool find_loop(Search& search) {
    if (search.expanded() == 0 || search.cutoff() == Cutoff::Memory) return false;
    const Graph graph(search);
    StateSet known(graph.size(), 1);
    known[graph.beyond()] = 0;
    const StateSet endless = graph.exists_always(std::move(known));
    if (endless[0] == 0) return false;
    explain(search, [&](Walker& walker) {
      std::unordered_map<StateId, std::size_t> steps_to;
      while (steps_to.emplace(walker.state(), steps_to.size()).second)
        walker.step([&](StateId state) { return endless[graph.node(state)] != 0; });
      return std::optional(steps_to[walker.state()]);
    });
    return true;
  }

  // `walk` takes the failing run, and tells where its loop starts, if it has one.
  void explain(Search& search, const std::function<std::optional<std::size_t>(Walker&)>& walk) {
    Machine start = search.universe().new_machine();
    Walker walker(search);
    Chronicle chronicle(model_, harness_);
    chronicle.follow(start);
    start.start(model_.main);
    chronicle.follow(walker.machine());
    conclude(chronicle, walk(walker));
  }

  void conclude(Chronicle& chronicle, std::optional<std::size_t> loop_start) {
    result_.verdict = TestVerdict::Failed;
    result_.departure = chronicle.departure(loop_start);
    result_.trace = std::move(chronicle.records);
  }

  void sample() {
    while (result_.runs < options_.runs) {
      if (!passes(options_.seed + result_.runs++)) return;
    }
    result_.verdict = TestVerdict::Sampled;
  }

  bool passes(std::uint64_t seed) {
    Machine machine(program_, seed, options_.limits);
    const Umpire umpire(machine, coverage_);
    try {
      machine.start(model_.main);
      while (!umpire.passed && !umpire.failed && machine.can_step() && machine.steps() < options_.steps) {
        if (machine.run({machine.steps() + 1}) == End::Interrupted) throw RunError(Fault::Interrupt, {});
      }
    } catch (const RunError& error) {
      if (error.fault != Fault::Error) throw;
      replay(seed, machine.steps());
      return false;
    }
    if (umpire.passed) return true;
    if (umpire.failed || !machine.can_step()) {
      replay(seed, machine.steps());
    } else {
      result_.limit += fmt::format(", and a random run had no verdict after {} steps", machine.steps());
    }
    return false;
  }

  void replay(std::uint64_t seed, std::uint64_t steps) {
    Machine machine(program_, seed, options_.limits);
    Chronicle chronicle(model_, harness_);
    chronicle.follow(machine);
    try {
      machine.start(model_.main);
      chronicle.follow(machine);
      machine.run({steps});
      conclude(chronicle, std::nullopt);
    } catch (const RunError& error) {
      result_.verdict = TestVerdict::Error;
      result_.error = nupi::explain(error, machine);
      result_.trace = std::move(chronicle.records);
    }
  }

  std::shared_ptr<const Program> program_;
  const Model& model_;
  const Harness& harness_;
  const TrialOptions& options_;
  Coverage& coverage_;
  TestResult result_;
};

}  // namespace

TestBench::TestBench(Model model)
    : model_(std::make_shared<Model>(std::move(model))),
      any_arguments_(model_->terms.add(Expr{ExprKind::At})),
      coverage_(*model_),
      callable_(model_->definitions.size()) {
  for (DefinitionId id = 0; id < callable_.size(); ++id) numbers_[model_->definitions[id].name] = id;
}

TestResult TestBench::run(const Harness& harness, const TrialOptions& options) {
  const DefinitionId passed = numbers_.at(model_->blocks.passed);
  const DefinitionId failed = numbers_.at(model_->blocks.failed);
  const Excerpt excerpt(*model_, {numbers_.at(harness.start), passed, failed});
  for (const DefinitionId id : excerpt.originals()) callable_[id] = true;
  CompileOptions wanted{.counted = {excerpt.number_of(passed), excerpt.number_of(failed)},
                        .entered = std::vector<DefinitionId>(model_->definitions.size()),
                        .arms = true};
  std::iota(wanted.entered.begin(), wanted.entered.end(), 0);
  try {
    const auto program = compile(model_, wanted);
    std::vector<Watch> verdicts;
    verdicts.reserve(wanted.counted.size());
    for (const DefinitionId verdict : wanted.counted)
      verdicts.push_back({ExprKind::At, verdict, Pattern(model_->terms, any_arguments_, program->heap, {})});
    return Trial(program, harness, options, coverage_).run(std::move(verdicts));
  } catch (const RunError& error) {
    if (error.fault == Fault::Error) return {.verdict = TestVerdict::Error, .error = error.diagnostic};
    return {.limit = error.diagnostic.message, .interrupted = error.fault == Fault::Interrupt};
  }
}

}  // namespace nupi
