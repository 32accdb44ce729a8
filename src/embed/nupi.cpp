#include "embed/nupi.hpp"

#include "analysis/load.hpp"
#include "logic/verify.hpp"

namespace nupi::api {
namespace {

std::shared_ptr<const Model> load_source(const Source& source, const std::vector<std::string>& formulas) {
  Loaded loaded = load({source.path, source.text},
                       {.settings = source.settings, .library = source.library, .formulas = formulas});
  if (!has_errors(loaded.diagnostics)) return std::make_shared<const Model>(std::move(loaded.model));
  std::string text;
  for (const Diagnostic& diagnostic : loaded.diagnostics) text += render(diagnostic, loaded.model.sources);
  throw Error(text);
}

template <class Action>
auto rendering_errors(const Model& model, const Action& action) {
  try {
    return action();
  } catch (const RunError& error) {
    throw Error(render(error.diagnostic, model.sources));
  }
}

}  // namespace

struct Run::State {
  std::shared_ptr<const Model> model;
  Machine machine;
  std::vector<std::string> output;
};

Run::Run(const Source& source, std::uint64_t seed) {
  const auto model = load_source(source, {});
  rendering_errors(*model, [&] {
    state_ = std::make_unique<State>(State{model, Machine(compile(model), seed)});
    state_->machine.log = [&lines = state_->output](std::string_view line) { lines.emplace_back(line); };
    state_->machine.start(model->main);
  });
}

Run::Run(Run&& other) noexcept = default;
Run& Run::operator=(Run&& other) noexcept = default;
Run::~Run() = default;

std::string Run::run(std::uint64_t most_steps, std::optional<double> until) {
  if (until && (*until < 0 || std::isnan(*until))) throw std::out_of_range("a time must be 0 or more");
  const Bounds bounds{most_steps, until ? Time::decimal(*until) : Time::never()};
  return rendering_errors(*state_->model, [&] { return std::string(name_of(state_->machine.run(bounds))); });
}

std::vector<std::string> Run::enabled(std::size_t most) {
  Narrator narrator;
  std::vector<std::string> texts;
  for (const Move& move : Moves(state_->machine).page(0, most))
    texts.push_back(text_of(narrator.preview(state_->machine, move)));
  return texts;
}

void Run::take(std::uint64_t index) {
  const Move move = Moves(state_->machine).page(index, 1).at(0);
  rendering_errors(*state_->model, [&] { nupi::take(state_->machine, move); });
}

std::uint64_t Run::steps() const { return state_->machine.steps(); }
double Run::time() const { return state_->machine.now(); }
std::vector<std::string>& Run::output() { return state_->output; }

std::vector<Result> verify(const Source& source, const std::vector<std::string>& formulas,
                           std::uint64_t max_states, unsigned jobs) {
  const auto model = load_source(source, formulas);
  const Verification checked = rendering_errors(*model, [&] {
    return nupi::verify(ground(model, formulas.empty() ? model->properties : model->extra_properties), false,
                        {}, {.jobs = std::max(jobs, 1U), .max_states = max_states});
  });
  if (checked.survey.error) throw Error(render(*checked.survey.error, model->sources));
  std::vector<Result> results;
  for (const Finding& finding : checked.findings) {
    Result& result = results.emplace_back(
        Result{finding.name, std::string(name_of(finding.verdict)), finding.vacuity.has_value()});
    if (!finding.evidence) continue;
    for (const Record& record : finding.evidence->steps) result.trace.push_back(text_of(record));
  }
  return results;
}

}  // namespace nupi::api
