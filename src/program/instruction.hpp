// The flat register code that runs between the places where processes wait.
#pragma once

#include <cstdint>

namespace nupi {

using Address = std::uint32_t;  // Of an instruction.

// A register if it is 0 or more, else the constant at its complement.
using Operand = std::int32_t;

// "r[a]" is a register, "b" and "c" are operands, and "list c" is a run of Program::operands.
enum class Op : std::uint8_t {
  Move,  // r[a] = b
  Add,   // r[a] = b + c. These five have a quick path for small whole numbers.
  Subtract,
  Multiply,
  FloorDivide,
  Modulo,
  Operate,    // r[a] = b <OperatorKind in `detail`> c
  Index,      // r[a] = b[c]
  Builtin,    // r[a] = <Builtin in `detail`>(the b operands of list c)
  Now,        // r[a] = now
  BeginList,  // r[a] remembers where the list starts
  Append,     // b joins the list
  EndList,    // r[a] = the list
  Obstacle,   // r[a] = the channel on which a match of b and c waits, or false if it can never come true

  Jump,         // to a
  JumpIfEqual,  // to a if b = c
  JumpIfUnequal,
  JumpUnlessLess,  // to a unless b < c; `detail` is the OperatorKind as written
  JumpUnlessLessEqual,
  JumpIf,      // to a if b, which must be a boolean, equals `detail`
  BeginRange,  // r[a..a+2] become a loop over b..c
  BeginEach,   // r[a..a+2] become a loop over the list b
  Next,        // unless the loop at r[b] is over, r[b+3] = its next item, and to a
  Call,        // to a, with the registers from r[b] as the callee's; a function's result is r[b]
  TailCall,    // to a, with the arguments already in place
  Return,
  ReturnValue,  // b

  New,         // r[a] = a private name with the Symbol b
  Rate,        // the name b has the rate c
  Compare,     // b is about to be compared, with c or within itself, as the Comparing in `detail` says
  Enter,       // definition a is called with the b operands of list c
  Post,        // the message is the b operands of list c; `detail` ends the block
  Draw,        // r[a] = a draw from the Distribution in `detail`, with the message as its arguments
  Wait,        // at site a; list c has its variables, then each branch's subject; `detail` adds a Return
  WaitToSend,  // the same at a simple site; b is the branch's arity
  WaitToReceive,
  Split,  // parallel parts follow
  BeginChoice,
  EndBranch,
  EndChoice,
  BeginSequence,
  EndSequence,  // to a if the right side must wait, at site b with the variables of list c
  BeginCopy,    // of the replication at site a, with the variables of list c
  EndCopy,
};

enum class Comparing : std::uint8_t { Values, ItemsWithValue, ItemsInOrder };

struct Instruction {
  Op op = Op::Return;
  std::uint8_t detail = 0;
  std::uint16_t handler = 0;  // op * kForms + its form.
  std::int32_t a = 0;
  std::int32_t b = 0;
  std::int32_t c = 0;
};

// An instruction's *form* is what its handler may take for granted. For most with forms, that is which of b
// and c are constants. For Post it is the length of the message, and for a simple wait the number of
// variables.
inline constexpr unsigned kOps = static_cast<unsigned>(Op::EndCopy) + 1;
inline constexpr unsigned kForms = 8;
inline constexpr unsigned kConstantLeft = 1;
inline constexpr unsigned kConstantRight = 2;
inline constexpr unsigned kAnyCount = kForms - 1;

constexpr unsigned forms_of(Op op) {
  if (op == Op::Post || op == Op::WaitToSend || op == Op::WaitToReceive) return kForms;
  if (op == Op::Move) return 2;
  return op <= Op::Modulo || op == Op::Index || (op >= Op::JumpIfEqual && op <= Op::JumpUnlessLessEqual) ? 4
                                                                                                         : 1;
}

// A count, as a constant if the form tells it.
template <unsigned kForm>
constexpr std::uint32_t count_of(std::uint32_t count) {
  return kForm == kAnyCount ? count : kForm;
}

// The most instructions in a row without a Jump.
inline constexpr Address kLongestStretch = 128;

}  // namespace nupi
