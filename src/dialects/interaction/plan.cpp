#include "dialects/interaction/plan.hpp"

#include <algorithm>
#include <ranges>

#include "dialects/interaction/deciders.hpp"

namespace nupi::uml {
namespace {

using Statements = std::span<const Statement>;

// Whether a `break` in it can skip what follows it.
bool breaks_out(const Statement& statement) {
  if (statement.kind == Kind::Loop || statement.kind == Kind::Par) return false;
  return statement.kind == Kind::Break || std::ranges::any_of(statement.operands, [](const Operand& operand) {
           return std::ranges::any_of(operand.body, breaks_out);
         });
}

// An `alt` with guards is skipped when none holds, unless it has an operand with none.
bool can_be_skipped(const Statement& fragment) {
  return fragment.operands.size() == 1 || std::ranges::none_of(fragment.operands, [](const Operand& operand) {
           return operand.guard.empty();
         });
}

class Planner {
 public:
  Planner(const Interaction& interaction, Plan& plan) : interaction_(interaction), plan_(plan) {}

  // The diagram, or an operand of `par`.
  Run scope(Statements body) {
    Run run;
    for (std::size_t i = 0; i < body.size(); ++i) {
      const bool takes_rest = breaks_out(body[i]);
      run.push_back(item(body.subspan(i, takes_rest ? body.size() - i : 1)));
      if (takes_rest) break;
    }
    return run;
  }

 private:
  // Parts are built from their ends, so until one is finished its run is backwards.
  struct Context {
    Region* region;
    Part after_break;
    std::vector<const Statement*> loops;
  };

  const Item* item(Statements statements) {
    const Statement& first = statements.front();
    Item& made = plan_.items.emplace_back(&first, covered_by(statements));
    if (first.kind == Kind::Par) {
      for (const Operand& operand : first.operands) made.operands.push_back(scope(operand.body));
    } else if (first.is_fragment() && made.covered.any()) {
      const Context context{&plan_.regions.emplace_back(made.covered)};
      context.region->first = decide(first, prepend(statements.subspan(1), {}, context), context);
      made.region = context.region;
    }
    return &made;
  }

  Part prepend(Statements body, Part rest, const Context& context) {
    for (const Statement& statement : std::views::reverse(body)) {
      const bool chooses = statement.is_fragment() && statement.kind != Kind::Par;
      if (chooses && (!context.loops.empty() || breaks_out(statement))) {
        rest = {.next = decide(statement, rest, context)};
      } else {
        rest.run.push_back(item({&statement, 1}));
      }
    }
    return rest;
  }

  const Decision* decide(const Statement& fragment, const Part& rest, Context context) {
    Region& region = *context.region;
    Decision& decision = region.decisions.emplace_back(&fragment);
    decision.deciders = fragment.from == kOutside ? deciders_of(interaction_, fragment, region.covered)
                                                  : Lifelines().set(fragment.from);
    Part after = fragment.kind == Kind::Break ? context.after_break : rest;
    if (fragment.kind == Kind::Loop) {
      context.loops.push_back(&fragment);
      context.after_break = rest;
      after = {.next = &decision, .ends_pass = true};
    }
    decision.loops = context.loops;
    for (const Operand& operand : fragment.operands)
      decision.parts.emplace_back(prepend(operand.body, after, context)).operand = &operand;
    if (can_be_skipped(fragment)) decision.parts.push_back(rest);
    for (Part& part : decision.parts) std::ranges::reverse(part.run);
    return &decision;
  }

  const Interaction& interaction_;
  Plan& plan_;
};

}  // namespace

Plan::Plan(const Interaction& interaction) { run = Planner(interaction, *this).scope(interaction.body); }

Lifelines covered_by(const Run& run) {
  Lifelines covered;
  for (const Item* item : run) covered |= item->covered;
  return covered;
}

}  // namespace nupi::uml
