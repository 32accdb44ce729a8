#include "dialects/mwb/translate.hpp"

#include <algorithm>

#include "analysis/report.hpp"

namespace nupi::calculus::mwb {
namespace {

// One chain of prefixes, up to the call, `0`, `+` or `|` that ends it.
class ChainTranslator {
 public:
  // What the last prefix can still take.
  enum class Open : std::uint8_t { Nothing, Binders, Arguments };

  ChainTranslator(TermWriter& writer, Agents& agents, InstanceId caller, Open open,
                  std::vector<InstanceId>& unfolded, std::size_t depth)
      : writer_(writer),
        tree_(writer.tree()),
        agents_(agents),
        caller_(caller),
        open_(open),
        unfolded_(unfolded),
        depth_(depth) {}

  Abstraction run(NodeId id) {
    const Scope::Mark outside = writer_.scope().mark();
    const std::size_t unfolded = unfolded_.size();
    while (id != kNone) id = step(id);
    unfolded_.resize(unfolded);
    writer_.scope().restore(outside);
    return {std::move(parameters_), writer_.chain(chain_)};
  }

 private:
  NodeId step(NodeId id) {
    const Node& node = tree_[id];
    switch (node.form) {
      case Form::Apply: apply(writer_.values(tree_.children(node))); break;
      case Form::Abstraction: abstract(tree_.children(node)); break;
      case Form::Concretion: concretion(node); break;
      case Form::New:
        (open_ == Open::Arguments ? restrictions_ : chain_).push_back(writer_.prefix(node));
        break;
      case Form::Match:
      case Form::Mismatch:
        (open_ == Open::Arguments ? matches_ : chain_).push_back(writer_.prefix(node));
        break;
      case Form::Input:
      case Form::Output:
      case Form::Tau: action(node); break;
      case Form::Call: return call(id);
      default: join(node);
    }
    return node.next;
  }

  void apply(const std::vector<Value>& values) {
    applied_.insert(applied_.end(), values.rbegin(), values.rend());
  }

  void abstract(std::span<const NodeId> names) {
    for (const NodeId id : names) {
      const Node& name = tree_[id];
      if (!applied_.empty()) {
        writer_.scope().set(name.name, applied_.back());
        applied_.pop_back();
        continue;
      }
      binders_.push_back(writer_.bind(name.name, name.span));
      if (open_ != Open::Binders)
        misplaced(name.span, "an abstraction must follow an input, start a definition or be given its names");
    }
  }

  // `'a.(^x)[x]P` is `(new x) a<x>.P`.
  void concretion(const Node& node) {
    if (open_ != Open::Arguments) misplaced(node.span, "a concretion must follow an output");
    std::ranges::copy(writer_.values(tree_.children(node)), std::back_inserter(sent_));
    std::ranges::copy(std::exchange(restrictions_, {}), std::back_inserter(chain_));
  }

  void action(const Node& node) {
    close();
    action_ = writer_.action(node.form, node.form == Form::Tau ? Value{} : writer_.scope()(tree_.head(node)),
                             node.span);
    if (node.form == Form::Output) {
      open_ = Open::Arguments;
      sent_ = writer_.values(tree_.tail(node));
      return;
    }
    chain_.push_back(action_);
    if (node.form == Form::Tau) return;
    open_ = Open::Binders;
    abstract(tree_.tail(node));
  }

  // A process starts here, so the last prefix has all its names.
  void close() {
    if (!applied_.empty())
      misplaced(applied_.back().span, "this name is given to a process, which takes none");
    Terms& terms = writer_.terms();
    if (open_ == Open::Arguments) {
      terms.processes[action_].arguments = writer_.arguments(sent_);
      chain_.push_back(action_);
      std::ranges::copy(std::exchange(restrictions_, {}), std::back_inserter(chain_));
      std::ranges::copy(std::exchange(matches_, {}), std::back_inserter(chain_));
    } else if (action_ == kNone) {
      parameters_ = binders_;
    } else {
      terms.processes[action_].binders = terms.add_ids(binders_);
    }
    binders_.clear();
    open_ = Open::Nothing;
  }

  void join(const Node& node) {
    close();
    if (depth_ > 2 * (kMaxDepth + 1))
      fail("too-deep", node.span, "with its concretions written out, this is nested too deep");
    std::vector<ProcessId> parts;
    for (const NodeId part : tree_.children(node)) {
      parts.push_back(
          ChainTranslator(writer_, agents_, caller_, Open::Nothing, unfolded_, depth_ + 1).run(part).body);
    }
    chain_.push_back(writer_.join(node.form, parts, node.span));
  }

  // Returns the callee's body if the chain goes on there.
  NodeId call(NodeId id) {
    const Node& node = tree_[id];
    const InstanceId callee = agents_.instance(tree_.head(node).name, caller_);
    if (callee == kNone) {
      writer_.report_undefined(tree_.head(node));
      return give_up(node);
    }
    const Instance& instance = agents_[callee];
    const Node& definition = tree_[instance.agent.definition];
    apply(writer_.values(agents_.arguments(id)));
    const std::size_t wanted = instance.parameters.size();
    if (applied_.size() > wanted || (applied_.size() < wanted && open_ != Open::Binders)) {
      writer_.report_arity(node, wanted, applied_.size(), tree_.head(definition).span);
      return give_up(node);
    }
    if (!instance.is_concretion) {
      end_with_call(node, callee);
      return kNone;
    }
    if (open_ != Open::Arguments)
      misplaced(node.span, "this agent is a concretion, so it must follow an output");
    if (std::ranges::count(unfolded_, callee) > 0) {
      fail("unsupported", node.span,
           "this concretion comes back to itself, so it cannot be written out after its output",
           "put the output and the concretion in one agent: agent A(a, x) = 'a<x>.A(a, x)");
    }
    unfolded_.push_back(callee);
    writer_.spend(unfolded_.size(), node.span);
    writer_.scope().hide_all();
    abstract(instance.agent.parameters);
    return tree_.body(definition);
  }

  // The names that the callee still lacks are received by the input before it.
  void end_with_call(const Node& node, InstanceId callee) {
    warn_if_prefix_is_bare(node, agents_[callee].parameters.size() - applied_.size());
    std::vector<Value> values(applied_.rbegin(), applied_.rend());
    for (const NodeId missing : std::span(agents_[callee].parameters).subspan(applied_.size())) {
      values.push_back(writer_.variable(tree_[missing].name, node.span));
      binders_.push_back(values.back().binder);
    }
    applied_.clear();
    close();
    chain_.push_back(writer_.call(kNone, values, node.span));
    writer_.terms().processes[chain_.back()].target = callee;
  }

  // `a.A` looks like a plain signal, and the call's names may just have been forgotten.
  void warn_if_prefix_is_bare(const Node& node, std::size_t lacking) {
    if (lacking == 0 || action_ == kNone || !binders_.empty()) return;
    writer_.report(
        Severity::Warning, "implicit-input", writer_.terms().processes[action_].span,
        fmt::format(
            "this input lists no names, but receives {}, because the call of '{}' after it lacks as many",
            counted(lacking, "name"), tree_.text(tree_.head(node))),
        {"give this call all its names; if they are to be received, list them in the input too", node.span});
  }

  NodeId give_up(const Node& node) {
    applied_.clear();
    close();
    chain_.push_back(writer_.nil(node.span));
    return kNone;
  }

  [[noreturn]] static void misplaced(Span span, const char* message) { fail("wrong-arity", span, message); }

  TermWriter& writer_;
  const Tree& tree_;
  Agents& agents_;
  InstanceId caller_;
  Open open_;
  std::vector<InstanceId>& unfolded_;  // The concretions that are being written out, here or further out.
  std::size_t depth_;
  std::vector<ProcessId> chain_;
  std::vector<BinderId> parameters_;
  std::vector<Value> applied_;  // Names that wait for an abstraction. The next is last.
  ProcessId action_ = kNone;    // The last prefix. An output joins the chain only when it is closed.
  std::vector<BinderId> binders_;
  std::vector<Value> sent_;
  std::vector<ProcessId> restrictions_;  // These two came after the open output.
  std::vector<ProcessId> matches_;
};

}  // namespace

Abstraction translate(TermWriter& writer, Agents& agents, NodeId agent, InstanceId caller) {
  std::vector<InstanceId> unfolded;
  return ChainTranslator(writer, agents, caller, ChainTranslator::Open::Binders, unfolded, 0).run(agent);
}

}  // namespace nupi::calculus::mwb
