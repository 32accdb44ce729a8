#include "program/compile.hpp"

#include "program/calculator.hpp"
#include "program/operations.hpp"
#include "program/processes.hpp"
#include "program/sites.hpp"

namespace nupi {
namespace {

struct RateCode {
  const RatedChannel* declaration;
  NameId name;
  Address entry;
};

struct HeardCode {
  std::uint32_t arity;
  Address entry;
};

std::vector<HeardCode> compile_heard(const Model& model, ExpressionCompiler& expressions) {
  std::vector<HeardCode> heard;
  for (const Harness& harness : model.blocks.harnesses) {
    if (model.main == kNone || harness.start != model.definitions[model.main].name) continue;
    for (const auto [channel, arity] : harness.heard)
      heard.push_back({arity, expressions.compile_query({channel}, harness.start)});
  }
  return heard;
}

void work_out_constants(Program& program, const std::vector<Address>& params,
                        const std::vector<RateCode>& rates, const std::vector<HeardCode>& heard) {
  // As a constant, an indexed channel keeps its number in every machine.
  const std::size_t first_heard = program.constants.size();
  program.constants.resize(first_heard + heard.size());
  Calculator calculator(program);
  for (std::size_t i = 0; i < params.size(); ++i) program.constants[i] = calculator.call(params[i], {});
  for (const RateCode& rate : rates) {
    const Terms& terms = program.model->terms;
    try {
      program.publics[rate.name].rate = need_rate(calculator.heap(), calculator.call(rate.entry, {}));
    } catch (const ValueError& error) {
      throw RunError(error, terms.exprs[rate.declaration->rate].span, terms.symbols[rate.declaration->name]);
    }
  }
  for (std::size_t i = 0; i < heard.size(); ++i) {
    const Value channel = program.constants[first_heard + i] = calculator.call(heard[i].entry, {});
    if (channel.is_name()) program.heard.emplace_back(channel.id(), heard[i].arity);
  }
  calculator.collect();
  program.heap = std::move(calculator.heap());
}

}  // namespace

std::shared_ptr<const Program> compile(std::shared_ptr<const Model> model, const CompileOptions& options) {
  const Model& source = *model;
  Heap heap(std::shared_ptr<const Symbols>(model, &source.terms.symbols));
  auto program = std::make_shared<Program>(Program{.model = std::move(model), .heap = std::move(heap)});
  program->has_environment = options.has_environment;
  program->counted = options.counted;
  program->publics.emplace_back();  // kSilent
  program->constants.resize(source.params.size());

  Emitter out(*program);
  program->print = out.public_name(source.print);
  program->publics[program->print].observed = true;
  for (const Observed& observed : source.observed) {
    const NameId name = out.public_name(observed.name);
    program->publics[name].observed = true;
  }

  ExpressionCompiler expressions(out);
  compile_processes(out, expressions, find_sites(*program, options), options);
  expressions.compile_functions();
  for (const Query& query : options.queries)
    program->queries.push_back(expressions.compile_query(query, kNone));
  std::vector<Address> params;
  params.reserve(source.params.size());
  for (const Param& param : source.params)
    params.push_back(expressions.compile_query({param.value}, param.name));
  std::vector<RateCode> rates;
  rates.reserve(source.rated_channels.size());
  for (const RatedChannel& channel : source.rated_channels) {
    rates.push_back(
        {&channel, out.public_name(channel.name), expressions.compile_query({channel.rate}, channel.name)});
  }
  const std::vector<HeardCode> heard = compile_heard(source, expressions);
  out.link();
  program->heap.close_publics();

  work_out_constants(*program, params, rates, heard);
  return program;
}

}  // namespace nupi
