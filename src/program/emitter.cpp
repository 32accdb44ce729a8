#include "program/emitter.hpp"

namespace nupi {

Emitter::Emitter(Program& target)
    : program(target),
      terms(target.model->terms),
      locations_(terms.binders.size()),
      names_(terms.symbols.size(), kSilent) {}

Address Emitter::begin_block(Symbol owner, std::span<const BinderId> variables) {
  declaration = owner;
  top = 0;
  stretch_ = here();
  for (const BinderId variable : variables) bind(variable, take_registers());
  return here();
}

Operand Emitter::take_registers(std::int32_t count) {
  top += count;
  program.registers = std::max(program.registers, static_cast<std::uint32_t>(top) + 1);
  return top - count;
}

Address Emitter::emit(Instruction instruction, Span span) {
  if (here() - stretch_ == kLongestStretch) {
    stretch_ = here() + 1;
    emit({.op = Op::Jump, .a = static_cast<std::int32_t>(stretch_)}, span);
  }
  unsigned form = (instruction.b < 0 ? kConstantLeft : 0) | (instruction.c < 0 ? kConstantRight : 0);
  if (instruction.op == Op::Post) {
    const auto length = static_cast<std::uint32_t>(instruction.b);
    program.longest_message = std::max(program.longest_message, length);
    form = std::min(length, kAnyCount);
  } else if (forms_of(instruction.op) == kForms) {
    form = std::min(program.sites[instruction.a].variables.size, kAnyCount);
  }
  instruction.handler = static_cast<std::uint16_t>(static_cast<unsigned>(instruction.op) * kForms +
                                                   form % forms_of(instruction.op));
  program.code.push_back(instruction);
  program.origins.push_back({span, declaration});
  return here() - 1;
}

void Emitter::move(Operand to, Operand from, Span span) {
  if (to != from) emit({.op = Op::Move, .a = to, .b = from}, span);
}

Operand Emitter::in_register(Operand value, Span span) {
  if (value >= 0) return value;
  move(take_registers(), value, span);
  return top - 1;
}

std::int32_t Emitter::operand_list(std::span<const Operand> operands) {
  const auto first = static_cast<std::int32_t>(program.operands.size());
  program.operands.insert(program.operands.end(), operands.begin(), operands.end());
  return first;
}

Operand Emitter::constant(Value value) {
  const auto [entry, added] =
      constants_.try_emplace(value.bits(), ~static_cast<Operand>(program.constants.size()));
  if (added) program.constants.push_back(value);
  return entry->second;
}

NameId Emitter::public_name(Symbol symbol) {
  if (names_[symbol] == kSilent) {
    names_[symbol] = program.heap.add_public(symbol);
    program.publics.push_back({symbol});
  }
  return names_[symbol];
}

void Emitter::call(const Address& entry, std::span<const Operand> arguments, Operand first, bool tail,
                   Span span) {
  if (tail) first = 0;
  const auto count = static_cast<Operand>(arguments.size());
  take_registers(std::max(0, first + count - top));

  // The moves happen at once, so save each register that is overwritten before it is read.
  std::vector<Operand> sources(arguments.begin(), arguments.end());
  for (Operand i = 0; i < count; ++i) {
    const Operand slot = arguments[i] - first;
    if (arguments[i] >= first && slot < i && arguments[slot] != arguments[i]) {
      sources[i] = take_registers();
      move(sources[i], arguments[i], span);
    }
  }
  for (Operand i = 0; i < count; ++i) move(first + i, sources[i], span);
  calls_.emplace_back(emit({.op = tail ? Op::TailCall : Op::Call, .b = first}, span), &entry);
}

void Emitter::link() {
  for (const auto& [call, entry] : calls_) program.code[call].a = static_cast<std::int32_t>(*entry);
}

}  // namespace nupi
