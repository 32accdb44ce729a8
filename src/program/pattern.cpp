#include "program/pattern.hpp"

namespace nupi {
namespace {

constexpr Word kAny = marked(Mark::Hole, 0);
constexpr Word kCapture = marked(Mark::Hole, 1);
constexpr Word kKey = marked(Mark::Hole, 2);

bool is_keyed(Word word) {
  return !has_mark(word, Mark::List) && !has_mark(word, Mark::Indexed) && !has_mark(word, Mark::Hole);
}

Value mixed(Value key, Word word) { return Value::from_bits(key.bits() * 0x9E3779B97F4A7C15ULL + word); }

bool names_definition(const Expr& atom) {
  return atom.kind == ExprKind::At || atom.kind == ExprKind::Entered;
}

bool is_hole(const Expr& expr, BinderId captured) {
  return expr.kind == ExprKind::Wildcard || (expr.kind == ExprKind::Variable && expr.target == captured);
}

bool has_hole(const Terms& terms, ExprId id, BinderId captured) {
  const Expr& expr = terms.exprs[id];
  return is_hole(expr, captured) ||
         (expr.kind == ExprKind::Index && std::ranges::any_of(terms.ids(expr.operands), [&](ExprId part) {
            return has_hole(terms, part, captured);
          }));
}

// Calls leaf(id) for each plain expression, and mark(word) for the structure around them, in prefix order.
template <class Leaf, class AddMark>
void walk(const Terms& terms, ExprId id, BinderId captured, const Leaf& leaf, const AddMark& mark) {
  const Expr& expr = terms.exprs[id];
  if (is_hole(expr, captured)) {
    mark(expr.kind == ExprKind::Wildcard ? kAny : kCapture);
  } else if (has_hole(terms, id, captured)) {
    mark(marked(Mark::Indexed));
    for (const ExprId part : terms.ids(expr.operands)) walk(terms, part, captured, leaf, mark);
  } else {
    leaf(id);
  }
}

// Matches one value against the words from `next`, and moves `next` past them if it matches.
bool match(const Heap& heap, Value value, const Word*& next, Value* captured) {
  thread_local std::vector<Value> rest;
  for (rest.clear();; rest.pop_back()) {
    const Word word = *next++;
    if (word == kCapture) {
      if (captured != nullptr) *captured = value;
    } else if (word == kKey) {
      if (captured != nullptr) *captured = mixed(*captured, value.bits());
    } else if (has_mark(word, Mark::Indexed)) {
      if (!value.is_name() || heap.kind(value.id()) != Heap::NameKind::Indexed) return false;
      rest.insert(rest.end(), {heap.index(value.id()), Value::name(heap.base(value.id()))});
    } else if (has_mark(word, Mark::List)) {
      if (!value.is_list() || heap.items(value).size() != static_cast<std::uint32_t>(word)) return false;
      rest.insert(rest.end(), heap.items(value).rbegin(), heap.items(value).rend());
    } else if (has_mark(word, Mark::LargeWhole)) {
      if (!value.is_whole() || heap.as_whole(value) != static_cast<std::int64_t>(*next++)) return false;
    } else if (word != kAny && word != value.bits()) {
      return false;
    }
    if (rest.empty()) return true;
    value = rest.back();
  }
}

bool match_all(const Heap& heap, std::span<const Value> values, const Word* next, Value* captured) {
  return std::ranges::all_of(values, [&](Value value) { return match(heap, value, next, captured); });
}

}  // namespace

std::vector<ExprId> pattern_leaves(const Terms& terms, ExprId atom, BinderId captured) {
  std::vector<ExprId> leaves;
  for (const ExprId part : terms.ids(terms.exprs[atom].operands)) {
    walk(terms, part, captured, [&](ExprId leaf) { leaves.push_back(leaf); }, [](Word /*mark*/) {});
  }
  return leaves;
}

void watch_atom(const Model& model, ExprId atom, CompileOptions& options) {
  const Terms& terms = model.terms;
  const Expr& expr = terms.exprs[atom];
  if (expr.kind == ExprKind::Entered) options.entered.push_back(expr.target);
  if (expr.kind != ExprKind::At) return;
  options.counted.push_back(expr.target);
  const auto patterns = terms.ids(expr.operands);
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    if (terms.exprs[patterns[i]].kind == ExprKind::Wildcard) continue;
    options.looked_at.push_back(terms.ids(model.definitions[expr.target].parameters)[i]);
  }
}

std::vector<Value> arguments_at_head(const Program& program, const Site& site,
                                     std::span<const Value> variables) {
  const auto binders = program.variables_of(site);
  std::vector<Value> arguments;
  for (const BinderId parameter :
       program.model->terms.ids(program.model->definitions[site.definition].parameters)) {
    const auto found = std::ranges::find(binders, parameter);
    arguments.push_back(
        found == binders.end() ? Value() : variables[static_cast<std::size_t>(found - binders.begin())]);
  }
  return arguments;
}

Pattern::Pattern(const Terms& terms, ExprId atom, const Heap& heap,
                 const std::function<Value(ExprId)>& evaluate, BinderId captured) {
  const Expr& expr = terms.exprs[atom];
  const auto add = [&](ExprId part, Words& words) {
    // An expression outside any process can make no private name.
    const auto leaf = [&](ExprId id) {
      flatten(heap, evaluate(id), words, [](NameId /*name*/) { return kNone; });
    };
    walk(terms, part, captured, leaf, [&](Word mark) { words.push_back(mark); });
  };
  auto parts = terms.ids(expr.operands);
  if (!names_definition(expr)) {
    add(parts[0], channel_);
    parts = parts.subspan(1);
  }
  for (const ExprId part : parts) add(part, values_);
  arity_ = parts.size();
}

bool Pattern::matches(const Heap& heap, std::span<const Value> arguments, Value* captured) const {
  return arity_ == 0 || match_all(heap, arguments, values_.data(), captured);
}

bool Pattern::matches(const Heap& heap, NameId channel, std::span<const Value> message,
                      Value* captured) const {
  const Word* next = channel_.data();
  return message.size() == arity_ && match(heap, Value::name(channel), next, captured) &&
         match_all(heap, message, values_.data(), captured);
}

bool Pattern::matches_channel(const Heap& heap, NameId channel, std::size_t arity, Value* captured) const {
  const Word* next = channel_.data();
  return arity == arity_ && match(heap, Value::name(channel), next, captured);
}

Pattern Pattern::outline() const {
  Pattern outline = *this;
  for (Words* words : {&outline.channel_, &outline.values_})
    for_each_word(*words, [](Word& word) { word = is_keyed(word) ? kKey : word == kCapture ? kAny : word; });
  return outline;
}

Value Pattern::key() const {
  Value key;
  for (const Words* words : {&channel_, &values_})
    for_each_word(*words, [&](Word word) { key = is_keyed(word) ? mixed(key, word) : key; });
  return key;
}

Pattern Pattern::without_values() const {
  Pattern pattern = *this;
  pattern.values_.clear();
  return pattern;
}

bool Pattern::takes_any_values() const {
  return std::ranges::all_of(values_, [](Word word) { return word == kAny; });
}

}  // namespace nupi
