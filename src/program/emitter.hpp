// The part of the compiler that processes and expressions share: instructions, registers and constants.
#pragma once

#include <unordered_map>

#include "program/compile.hpp"

namespace nupi {

class Emitter {
 public:
  explicit Emitter(Program& target);

  // Starts a block of code whose first registers hold these variables.
  Address begin_block(Symbol owner, std::span<const BinderId> variables);
  void bind(BinderId binder, Operand value) { locations_[binder] = value; }
  [[nodiscard]] Operand location(BinderId binder) const { return locations_[binder]; }

  // Registers are a stack: note `top`, take some, and set it back.
  Operand take_registers(std::int32_t count = 1);
  Operand top = 0;

  Address emit(Instruction instruction, Span span);
  [[nodiscard]] Address here() const { return static_cast<Address>(program.code.size()); }
  // Points an earlier jump at the next instruction.
  void land(Address jump) { program.code[jump].a = static_cast<std::int32_t>(here()); }
  void move(Operand to, Operand from, Span span);
  Operand in_register(Operand value, Span span);
  std::int32_t operand_list(std::span<const Operand> operands);
  Operand constant(Value value);
  NameId public_name(Symbol symbol);

  // Calls the code whose address will be in `entry` once all is compiled. The callee's registers, and its
  // result, start at `first`, above all that is still needed; those of a tail call start at 0.
  void call(const Address& entry, std::span<const Operand> arguments, Operand first, bool tail, Span span);
  void link();

  Symbol declaration = kNone;  // Whose code is being emitted.
  Program& program;
  const Terms& terms;

 private:
  Address stretch_ = 0;  // Where the present straight line of instructions began.
  std::vector<Operand> locations_;
  std::vector<NameId> names_;  // By Symbol.
  std::unordered_map<std::uint64_t, Operand> constants_;
  std::vector<std::pair<Address, const Address*>> calls_;
};

}  // namespace nupi
