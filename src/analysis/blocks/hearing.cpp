#include "analysis/blocks/hearing.hpp"

namespace nupi {
namespace {

// The number of the first contested line that is not in `seen` and takes the message, or else false.
ExprId first_to_fit(TermMaker& make, const Reseating& search, Symbol message, Symbol seen) {
  TermMaker::Exprs cases;
  for (const std::size_t line : search.contested) {
    const auto number = [&] { return make.integer(static_cast<std::int64_t>(line)); };
    TermMaker::Exprs parts;
    for (std::size_t i = 0; i <= search.lines[line].parts.size(); ++i) parts.push_back(make.item(message, i));
    const ExprId is_new = make.is_false(make.builtin(Builtin::Contains, {make.name(seen), number()}));
    const ExprId fits = match_condition(make, search.lines[line], parts);
    cases.insert(cases.end(), {make.chain(OperatorKind::And, {is_new, fits}), number()});
  }
  return make.compound(ExprKind::If, joined(cases, {make.boolean(false)}));
}

// [seats with the mover at that line, what was there]
ExprId after_move(TermMaker& make, Symbol seats, Symbol line, Symbol mover) {
  const ExprId next = make.chain(OperatorKind::Add, {make.name(line), make.integer(1)});
  const ExprId before = make.builtin(Builtin::Take, make.names({seats, line}));
  const ExprId after = make.builtin(Builtin::Drop, {make.name(seats), next});
  return make.list({make.chain(OperatorKind::Concat, {before, make.list({make.name(mover)}), after}),
                    make.compound(ExprKind::Index, make.names({seats, line}))});
}

}  // namespace

std::vector<Ear> ears_of(const Overlaps& overlaps, const std::vector<TestStep>& steps) {
  std::vector<Ear> ears;
  for (const TestStep& step : steps) {
    for (const TestMessage& message : step.messages) {
      if (message.verb != TestMessage::Verb::Expect) continue;
      const auto known = std::ranges::find_if(
          ears, [&](const Ear& ear) { return overlaps.same_channel(*ear.first, message); });
      (known == ears.end() ? ears.emplace_back(Ear{&message}) : *known).strict |=
          step.kind == TestStep::Kind::Exchange;
    }
  }
  return ears;
}

ExprId match_condition(TermMaker& make, const TestMessage& pattern, const TermMaker::Exprs& message) {
  TermMaker::Exprs got{message[0]};
  TermMaker::Exprs wanted{make.copy(pattern.channel)};
  ExprId condition = pattern.condition == kNone ? kNone : make.copy(pattern.condition);
  for (std::size_t i = 0; i < pattern.parts.size(); ++i) {
    const auto [value, capture] = pattern.parts[i];
    if (value != kNone) {
      got.push_back(message[i + 1]);
      wanted.push_back(make.copy(value));
    } else if (capture != kNone && condition != kNone) {
      condition = make.let(make.terms.binders[capture].name, message[i + 1], condition);
    }
  }
  const ExprId equal = make.chain(OperatorKind::Equal, {make.list(got), make.list(wanted)});
  return condition == kNone ? equal : make.chain(OperatorKind::And, {equal, condition});
}

// The search for an augmenting path in Kuhn's bipartite matching:
//
//   def Search(..., stack, seen) =
//     if stack = [] then Failure else let [seats, mover] = head(stack) in
//     if mover = false then Success(seats) else let line = one not in seen that takes mover in
//     if line = false then Search(..., tail(stack), seen)
//     else Search(..., [[seats with mover at line, seats[line]]] ++ stack, [line] ++ seen)
ProcessId reseat(Expansion& expansion, const Reseating& search, ExprId seats, ExprId message) {
  TermMaker& make = expansion.make;
  const Symbol stack = make.hidden("_stack");
  const Symbol seen = make.hidden("_seen");
  const Symbol top = make.hidden("_top");
  const Symbol seated = make.hidden("_seats");
  const Symbol mover = make.hidden("_mover");
  const Symbol line = make.hidden("_line");
  const auto call = [&](ExprId new_stack, ExprId new_seen) {
    return make.call(search.name, joined(make.names(search.context), {new_stack, new_seen}));
  };
  const auto pushed = [&](ExprId first, Symbol rest) {
    return make.chain(OperatorKind::Concat, {make.list({first}), make.name(rest)});
  };

  const ProcessId back = call(make.builtin(Builtin::Tail, {make.name(stack)}), make.name(seen));
  const ProcessId on =
      call(pushed(after_move(make, seated, line, mover), stack), pushed(make.name(line), seen));
  ProcessId body = make.when(make.is_false(make.name(line)), back, on);
  body = make.link(ProcessKind::Let, first_to_fit(make, search, mover, seen), body, {line});
  body = make.when(make.is_false(make.name(mover)), search.success(seated), body);
  body = make.link(ProcessKind::Let, make.item(top, 1), body, {mover});
  body = make.link(ProcessKind::Let, make.item(top, 0), body, {seated});
  body = make.link(ProcessKind::Let, make.item(stack, 0), body, {top});
  body = make.when(make.chain(OperatorKind::Equal, {make.name(stack), make.list({})}), search.failure, body);
  expansion.define(make.definition(search.name, joined(search.context, {stack, seen}), body),
                   {Generated::Kind::Harness});
  return call(make.list({make.list({seats, message})}), make.list({}));
}

}  // namespace nupi
