// A value in eight bytes. Each value has one encoding, so equal values have equal bits.
#pragma once

#include <bit>
#include <cstdint>
#include <stdexcept>

namespace nupi {

using NameId = std::uint32_t;

// The channel of silent steps. It lets `tau` be scheduled as an output that is always taken.
inline constexpr NameId kSilent = 0;

// Whole numbers of up to 49 bits are stored as they are, so their top 16 bits are 0x0000 or 0xFFFF. Finite
// doubles are shifted up by 8 in those bits, which leaves 1 to 7 as tags for everything else.
class Value {
 public:
  enum class Tag : std::uint8_t {
    Boolean = 1,
    Text,        // A Symbol.
    Name,        // A NameId: public, private or indexed.
    List,        // In the Heap.
    LargeWhole,  // In the Heap.
    Arity,       // Never seen by a model: it indexes a channel that is used at several arities.
  };

  constexpr Value() = default;
  static constexpr Value from_bits(std::uint64_t bits) { return Value(bits); }
  static constexpr Value tagged(Tag tag, std::uint32_t id) {
    return Value(static_cast<std::uint64_t>(tag) << 48U | id);
  }
  static constexpr Value boolean(bool truth) { return tagged(Tag::Boolean, truth ? 1 : 0); }
  static constexpr Value name(NameId name) { return tagged(Tag::Name, name); }
  // Heap::whole and Heap::number choose the encoding; these two take it as given.
  static constexpr Value small(std::int64_t whole) { return Value(static_cast<std::uint64_t>(whole)); }
  static constexpr Value real(double real) { return Value(std::bit_cast<std::uint64_t>(real) + kRealShift); }

  static constexpr bool fits_small(std::int64_t whole) { return small(whole).is_small(); }
  static constexpr bool both_small(Value a, Value b) {
    return ((a.bits_ + kSmallBias) | (b.bits_ + kSmallBias)) < 2 * kSmallBias;
  }

  [[nodiscard]] constexpr bool is(Tag tag) const { return bits_ >> 48U == static_cast<std::uint64_t>(tag); }
  [[nodiscard]] constexpr bool is_small() const { return bits_ + kSmallBias < 2 * kSmallBias; }
  [[nodiscard]] constexpr bool is_real() const { return bits_ + kSmallBias >= kRealShift + kSmallBias; }
  [[nodiscard]] constexpr bool is_whole() const { return is_small() || is(Tag::LargeWhole); }
  [[nodiscard]] constexpr bool is_number() const { return is_whole() || is_real(); }
  [[nodiscard]] constexpr bool is_name() const { return is(Tag::Name); }
  [[nodiscard]] constexpr bool is_list() const { return is(Tag::List); }

  [[nodiscard]] constexpr std::uint64_t bits() const { return bits_; }
  [[nodiscard]] constexpr std::uint32_t id() const { return static_cast<std::uint32_t>(bits_); }
  [[nodiscard]] constexpr std::int64_t as_small() const { return static_cast<std::int64_t>(bits_); }
  [[nodiscard]] constexpr double as_real() const { return std::bit_cast<double>(bits_ - kRealShift); }

  constexpr bool operator==(const Value&) const = default;

 private:
  static constexpr std::uint64_t kSmallBias = std::uint64_t{1} << 48U;
  static constexpr std::uint64_t kRealShift = std::uint64_t{8} << 48U;

  constexpr explicit Value(std::uint64_t bits) : bits_(bits) {}

  std::uint64_t bits_ = 0;
};

inline constexpr Value kTrue = Value::boolean(true);
inline constexpr Value kFalse = Value::boolean(false);

// Why an evaluation stopped short.
enum class Fault : std::uint8_t { Error, Limit, Interrupt };

// Thrown by code that knows values but not places. The evaluator turns it into a located RunError.
class ValueError : public std::runtime_error {
 public:
  ValueError(const char* error_code, const std::string& message, Fault kind = Fault::Error)
      : std::runtime_error(message), code(error_code), fault(kind) {}

  const char* code;
  Fault fault;
};

}  // namespace nupi
