#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "syntax/parser/build.hpp"

namespace nupi::parser::build {
namespace {

struct DistributionForm {
  std::string_view name;
  std::string_view parameters;
  std::uint32_t arity = 1;
};

// In the order of Distribution.
constexpr auto kDistributions = std::to_array<DistributionForm>({
    {"bernoulli", "p"},
    {"uniform_int", "a, b", 2},
    {"one_of", "list"},
    {"uniform", "a, b", 2},
    {"exponential", "rate"},
    {"normal", "mean, sd", 2},
});

// A form whose last item, if it has any, is its subject, and whose items before that are its binders.
Item link(ProcessKind kind, const Builder& builder, const Match& match) {
  Process process{.kind = kind, .span = match.span};
  if (!match.items.empty()) {
    process.subject = match.items.back().id;
    process.binders = builder.add_ids(match.items.first(match.items.size() - 1));
  }
  return builder.add(Tag::Link, process, match.items);
}

Item join(ProcessKind kind, const Builder& builder, const Match& match) {
  const Process process{.kind = kind, .span = match.span, .parts = builder.add_ids(match.items)};
  return builder.add(Tag::Process, process, match.items);
}

// `x(a, b)` is read as a call until a dot or an index shows it to be an input.
Slice as_binders(const Builder& builder, Slice arguments, std::string_view channel) {
  Terms& terms = *builder.terms;
  for (std::uint32_t& id : std::span(terms.id_pool).subspan(arguments.first, arguments.size)) {
    const Expr& argument = terms.exprs[id];
    if (argument.kind == ExprKind::Now || argument.kind == ExprKind::Boolean) {
      throw Unexpected{argument.span.begin, "a variable's name"};
    }
    if (argument.kind != ExprKind::Identifier) {
      reject("syntax", argument.span,
             fmt::format("expected a variable's name, since this is an input on '{}'", channel),
             "to send values, write 'x<a>'; to go on after a call, write 'Call(a) ; P'");
    }
    id = terms.add(Binder{builder.text(argument.span) == "_" ? kNone : argument.name, argument.span});
  }
  terms.exprs.resize(terms.exprs.size() - arguments.size);  // They were the last to be made.
  return arguments;
}

}  // namespace

Item restriction(Builder& builder, const Match& match) {
  std::vector<BinderId> binders;
  std::vector<ExprId> rates;
  for (const Item& item : match.items) {
    if (item.tag == Tag::Binder) {
      binders.push_back(item.id);
      rates.push_back(kNone);
    } else {
      rates.back() = item.id;
    }
  }
  const Process process{.kind = ProcessKind::New,
                        .span = match.span,
                        .arguments = builder.terms->add_ids(rates),
                        .binders = builder.terms->add_ids(binders)};
  return builder.add(Tag::Link, process, match.items);
}

Item name_match(Builder& builder, const Match& match) {
  const Expr& test = builder.terms->exprs[match[0].id];
  const OperatorKind kind =
      test.kind == ExprKind::Chain ? builder.terms->operators(test).front().kind : OperatorKind::Or;
  if (kind != OperatorKind::Equal && kind != OperatorKind::NotEqual) {
    reject("syntax", match.span, "a match is '[a = b]' or '[a != b]'",
           "for any other condition, write 'if condition then P'");
  }
  return link(ProcessKind::Match, builder, match);
}

Item replication(Builder& builder, const Match& match) {
  return link(ProcessKind::Replicate, builder, match);
}
Item if_then(Builder& builder, const Match& match) { return link(ProcessKind::If, builder, match); }
Item let_in(Builder& builder, const Match& match) { return link(ProcessKind::Let, builder, match); }
Item par_over(Builder& builder, const Match& match) { return link(ProcessKind::ParOver, builder, match); }
Item sum_over(Builder& builder, const Match& match) { return link(ProcessKind::SumOver, builder, match); }
Item tau(Builder& builder, const Match& match) { return link(ProcessKind::Tau, builder, match); }
Item after(Builder& builder, const Match& match) { return link(ProcessKind::After, builder, match); }
Item choice(Builder& builder, const Match& match) { return join(ProcessKind::Choice, builder, match); }
Item parallel(Builder& builder, const Match& match) { return join(ProcessKind::Parallel, builder, match); }
Item nil(Builder& builder, const Match& match) {
  return builder.add(Tag::Process, Process{.span = match.span});
}

Item bracketed(Builder& builder, const Match& match) {
  builder.terms->processes[match[0].id].bracketed = true;
  return retag<Tag::Process>(builder, match);
}

Item draw(Builder& builder, const Match& match) {
  const std::string_view name = builder.text(match[1].span);
  const auto* const form = std::ranges::find(kDistributions, name, &DistributionForm::name);
  if (form == kDistributions.end()) {
    std::string known;
    for (const auto& each : kDistributions) known += fmt::format(", {}({})", each.name, each.parameters);
    reject("unknown-distribution", match[1].span, fmt::format("there is no distribution '{}'", name),
           "the distributions are" + known.substr(1));
  }
  if (match[2].ids.size != form->arity) {
    reject("wrong-arity", match[2].span,
           fmt::format("{}({}) takes {} argument{}, not {}", name, form->parameters, form->arity,
                       form->arity == 1 ? "" : "s", match[2].ids.size));
  }
  const Process process{.kind = ProcessKind::Draw,
                        .distribution = static_cast<Distribution>(form - kDistributions.begin()),
                        .span = match.span,
                        .arguments = match[2].ids,
                        .binders = builder.add_ids(match.items.first(1))};
  return builder.add(Tag::Link, process, match.items);
}

Item call_or_communication(Builder& builder, const Match& match) {
  const Item& head = match[0];
  const Item& values = match.items.back();
  Process process{.span = match.span};
  if (head.tag == Tag::Name && (values.tag == Tag::Name || values.tag == Tag::Arguments)) {
    process.kind = ProcessKind::CallOrInput;
    process.name = head.id;
    process.arguments = values.ids;
    Item call = builder.add(Tag::Process, process, match.items);
    call.span = head.span;  // For then_dot.
    return call;
  }
  if (match.items.size() == 1) throw Unexpected{builder.token_end, "'(' for an input or '<' for an output"};
  if (values.tag == Tag::Sent) {
    process.kind = ProcessKind::Output;
    process.arguments = values.ids;
  } else {
    process.kind = ProcessKind::Input;
    process.binders =
        values.tag == Tag::Binders ? values.ids : as_binders(builder, values.ids, builder.text(head.span));
  }
  const Item subject = as_value(builder, head);
  process.subject = subject.id;
  return builder.add(Tag::Link, process, std::array{subject, values});
}

void then_dot(Builder& builder, const Match& match) {
  Item& before = builder.items.back();
  if (before.tag == Tag::Link) return;
  Process& process = builder.terms->processes[before.id];
  if (process.kind != ProcessKind::CallOrInput || process.bracketed) {
    reject("syntax", match.span, "only a prefix can stand before '.'",
           "to start one process when another has ended, write 'P ; Q'");
  }
  const std::string_view name = builder.text(before.span);
  if (process.span == before.span) {
    reject(
        "syntax", match.span, fmt::format("'{}' is not a prefix, so '.' cannot follow it", name),
        fmt::format("write '{0} ; ...' to go on after a call, '{0}()' to receive, or '{0}<>' to send", name));
  }
  process.kind = ProcessKind::Input;
  process.binders = as_binders(builder, std::exchange(process.arguments, {}), name);
  process.subject = as_value(builder, {Tag::Name, std::exchange(process.name, kNone), before.span}).id;
  before = {Tag::Link, before.id, process.span, 2};
}

}  // namespace nupi::parser::build
