// The slips in a test that would make it check something other than what it says.
#include <algorithm>

#include "analysis/blocks/expansion.hpp"
#include "syntax/walk.hpp"

namespace nupi {
namespace {

using Kind = TestStep::Kind;

class TestChecker {
 public:
  TestChecker(const Expansion& expansion, const Test& test)
      : expansion_(expansion), terms_(expansion.make.terms), test_(test) {}

  void run() {
    for (std::size_t i = 0; i < test_.steps.size(); ++i) {
      for (const BinderId binder : bound_by(test_.steps[i])) bind(terms_.binders[binder], i);
    }
    for (std::size_t i = 0; i < test_.steps.size(); ++i) {
      check_uses(test_.steps[i].time, i);
      for (const TestMessage& message : test_.steps[i].messages) check_message(message, i);
    }
    check_outline();
  }

 private:
  struct Binding {
    std::size_t step = 0;
    Span span;
  };

  void bind(const Binder& binder, std::size_t step) {
    if (binder.name == kNone) return;
    if (const auto [first, is_new] = bound_.emplace(binder.name, Binding{step, binder.span}); !is_new) {
      expansion_
          .error("repeated-binder", binder.span,
                 "this test has already bound '{}'; choose another name, or leave out a '?' to expect that "
                 "value",
                 expansion_.text(binder.name))
          .notes.push_back({"it is first bound here", first->second.span});
    }
  }

  // A name that is not yet bound would be taken for a public one.
  void check_uses(ExprId root, std::size_t step, std::set<Symbol> own = {}) const {
    walk_expr(terms_, root, [&](ExprId id) {
      const Expr& use = terms_.exprs[id];
      if (binds_target(use.kind)) own.insert(terms_.binders[use.target].name);
      const auto binding = use.kind == ExprKind::Identifier ? bound_.find(use.name) : bound_.end();
      if (binding == bound_.end() || binding->second.step < step || own.contains(use.name)) return;
      expansion_.error("not-yet-bound", use.span, "'{}' has no value yet", expansion_.text(use.name))
          .notes.push_back({"it is bound here, for the steps that follow", binding->second.span});
    });
  }

  void check_message(const TestMessage& message, std::size_t step) const {
    check_uses(message.channel, step);
    std::set<Symbol> captured;
    for (const MessagePart& part : message.parts) {
      check_uses(part.value, step);
      if (part.capture != kNone) captured.insert(terms_.binders[part.capture].name);
    }
    check_uses(message.condition, step, captured);
    const Symbol root = index_root(terms_, message.channel).name;
    if (message.verb != TestMessage::Verb::Send && expansion_.observed.contains(root) &&
        !bound_.contains(root))
      check_observed(message, expansion_.text(root));
  }

  void check_observed(const TestMessage& message, const std::string& name) const {
    if (message.verb == TestMessage::Verb::Take) {
      expansion_.error("observed-input", message.span,
                       "'{}' is observed, so its outputs never wait to be taken; write 'expect'", name);
    }
    walk_expr(terms_, message.channel, [&](ExprId id) {
      const Expr& use = terms_.exprs[id];
      if (use.kind != ExprKind::Identifier || !bound_.contains(use.name)) return;
      expansion_.error(
          "observed-input", use.span,
          "'{}' is observed, so a test must know its index from the start; use a public name or a number",
          name);
    });
  }

  void check_outline() const {
    const auto& steps = test_.steps;
    if (std::ranges::count(steps, Kind::Run, &TestStep::kind) == 0) {
      expansion_.error("empty-test", test_.span, "this test runs nothing; start it with 'run' and a process");
    } else if (std::ranges::all_of(steps, [](const TestStep& step) {
                 return step.kind != Kind::Exchange && step.kind != Kind::Forbid;
               })) {
      expansion_.error("empty-test", test_.span, "this test checks nothing; add 'send' or 'expect'");
    } else if (const TestStep& last = steps[steps.size() - 2];
               last.kind == Kind::Forbid && last.time == kNone) {
      expansion_.error(
          "empty-test", last.span,
          "this holds until the test ends, which is at once; say how long with 'for', as in 'for 10'");
    }
  }

  const Expansion& expansion_;
  const Terms& terms_;
  const Test& test_;
  std::map<Symbol, Binding> bound_;
};

// By symbol: how often the text has it as a name or a variable.
std::vector<std::int64_t> count_mentions(const Terms& terms) {
  std::vector<std::int64_t> mentions(terms.symbols.size());
  for (const Expr& expr : terms.exprs) {
    if (expr.kind == ExprKind::Identifier) ++mentions[expr.name];
  }
  for (const Process& process : terms.processes) {
    if (process.kind == ProcessKind::CallOrInput) ++mentions[process.name];
  }
  for (const Binder& binder : terms.binders) {
    if (binder.name != kNone) ++mentions[binder.name];
  }
  return mentions;
}

// The number of subscripts and the number of values.
using MessageShape = std::pair<std::size_t, std::size_t>;

MessageShape shape_of(const Terms& terms, ExprId channel, std::size_t values) {
  std::size_t subscripts = 0;
  for (; terms.exprs[channel].kind == ExprKind::Index; ++subscripts)
    channel = terms.ids(terms.exprs[channel].operands)[0];
  return {subscripts, values};
}

}  // namespace

std::vector<BinderId> bound_by(const TestStep& step) {
  std::vector<BinderId> binders = step.names;
  if (step.kind != Kind::Exchange) return binders;
  for (const TestMessage& message : step.messages) {
    for (const MessagePart& part : message.parts) {
      if (part.capture != kNone) binders.push_back(part.capture);
    }
  }
  return binders;
}

bool check_test(Expansion& expansion, const Test& test) {
  const std::size_t before = expansion.diagnostics.size();
  TestChecker(expansion, test).run();
  return expansion.diagnostics.size() == before;
}

void warn_of_unknown_channels(Expansion& expansion, const std::vector<Test>& tests) {
  if (tests.empty()) return;
  const Terms& terms = expansion.make.terms;
  std::vector<std::int64_t> mentions = count_mentions(terms);
  for (const Symbol param : expansion.params) ++mentions[param];
  for (const Symbol outside : expansion.wired) ++mentions[outside];
  std::vector<const Expr*> roots;
  for (const Test& test : tests) {
    for (const TestStep& step : test.steps) {
      for (const TestMessage& message : step.messages)
        --mentions[roots.emplace_back(&index_root(terms, message.channel))->name];
    }
  }
  Speller speller;
  for (Symbol name = 0; name < mentions.size(); ++name) {
    if (mentions[name] > 0) speller.add(terms.symbols[name]);
  }
  for (const Expr* root : roots) {
    if (mentions[root->name] > 0) continue;
    const std::string& name = terms.symbols[root->name];
    report_warning(expansion.diagnostics, "unknown-name", root->span,
                   fmt::format("nothing but a test uses the channel '{}'{}", name, speller.hint(name)));
  }
}

void warn_of_idle_bans(Expansion& expansion, const std::vector<Test>& tests) {
  if (tests.empty()) return;
  const Terms& terms = expansion.make.terms;
  std::map<Symbol, std::map<MessageShape, Span>> outputs;
  for (const Process& output : terms.processes) {
    if (output.kind != ProcessKind::Output) continue;
    outputs[index_root(terms, output.subject).name].emplace(
        shape_of(terms, output.subject, output.arguments.size), output.span);
  }
  for (const Test& test : tests) {
    for (const TestStep& step : test.steps) {
      if (step.kind != Kind::Forbid) continue;
      const TestMessage& ban = step.messages.front();
      const auto shapes = outputs.find(index_root(terms, ban.channel).name);
      if (shapes == outputs.end() || shapes->second.contains(shape_of(terms, ban.channel, ban.parts.size())))
        continue;
      const auto& [shape, place] = *shapes->second.begin();
      report_warning(expansion.diagnostics, "never-true", ban.span,
                     fmt::format("no output on '{}' has this shape, so this may forbid nothing",
                                 terms.symbols[shapes->first]))
          .notes.push_back({fmt::format("this one has {} and {}; '_' matches any value",
                                        counted(shape.first, "subscript"), counted(shape.second, "value")),
                            place});
    }
  }
}

}  // namespace nupi
