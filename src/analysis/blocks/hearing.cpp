#include "analysis/blocks/hearing.hpp"

#include "syntax/walk.hpp"

namespace nupi {
namespace {

bool same_expr(const Terms& terms, ExprId first, ExprId second) {
  const Expr& a = terms.exprs[first];
  const Expr& b = terms.exprs[second];
  return std::tie(a.kind, a.name, a.target, a.integer, a.real) ==
             std::tie(b.kind, b.name, b.target, b.integer, b.real) &&
         std::ranges::equal(terms.operators(a), terms.operators(b), {}, &Operator::kind, &Operator::kind) &&
         std::ranges::equal(terms.ids(a.operands), terms.ids(b.operands),
                            [&](ExprId x, ExprId y) { return same_expr(terms, x, y); });
}

}  // namespace

std::vector<Ear> ears_of(const Terms& terms, const std::vector<TestStep>& steps) {
  std::vector<Ear> ears;
  for (const TestStep& step : steps) {
    for (const TestMessage& message : step.messages) {
      if (message.verb != TestMessage::Verb::Expect) continue;
      const auto known = std::ranges::find_if(ears, [&](const Ear& ear) {
        return ear.first->parts.size() == message.parts.size() &&
               same_expr(terms, ear.first->channel, message.channel);
      });
      (known == ears.end() ? ears.emplace_back(Ear{&message}) : *known).strict |=
          step.kind == TestStep::Kind::Exchange;
    }
  }
  return ears;
}

std::vector<std::size_t> loosest_first(const TestStep& step) {
  std::vector<std::size_t> order;
  for (std::size_t i = step.kind == TestStep::Kind::Exchange ? step.messages.size() : 0; i-- > 0;) {
    if (step.messages[i].verb != TestMessage::Verb::Send) order.push_back(i);
  }
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) {
    const TestMessage& message = step.messages[i];
    return std::pair(std::ranges::count(message.parts, kNone, &MessagePart::value),
                     message.condition == kNone);
  });
  return order;
}

bool may_match(const Expansion& expansion, const std::set<Symbol>& variables, const TestMessage& pattern,
               const TestMessage& heard) {
  const auto varies = [&](Symbol root) {
    return variables.contains(root) || expansion.params.contains(root);
  };
  const Symbol a = index_root(expansion.make.terms, pattern.channel).name;
  const Symbol b = index_root(expansion.make.terms, heard.channel).name;
  return pattern.parts.size() == heard.parts.size() && (a == b || varies(a) || varies(b));
}

ExprId match_condition(TermMaker& make, const TestMessage& pattern, const TestMessage& heard,
                       const TermMaker::Names& received) {
  TermMaker::Exprs got{make.copy(heard.channel)};
  TermMaker::Exprs wanted{make.copy(pattern.channel)};
  ExprId condition = pattern.condition == kNone ? kNone : make.copy(pattern.condition);
  for (std::size_t i = 0; i < received.size(); ++i) {
    const auto [value, capture] = pattern.parts[i];
    if (value != kNone) {
      got.push_back(make.name(received[i]));
      wanted.push_back(make.copy(value));
    } else if (capture != kNone && condition != kNone) {
      condition = make.let(make.terms.binders[capture].name, make.name(received[i]), condition);
    }
  }
  const ExprId equal = make.chain(OperatorKind::Equal, {make.list(got), make.list(wanted)});
  return condition == kNone ? equal : make.chain(OperatorKind::And, {equal, condition});
}

}  // namespace nupi
