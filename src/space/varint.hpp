// Small numbers in few bytes: seven bits to a byte, low ones first.
#pragma once

#include <cstddef>
#include <cstdint>

namespace nupi {

inline constexpr std::size_t kLongestVarint = 5;

inline std::byte* write_varint(std::byte* out, std::uint32_t number) {
  for (; number >= 0x80U; number >>= 7U) *out++ = static_cast<std::byte>(number | 0x80U);
  *out++ = static_cast<std::byte>(number);
  return out;
}

inline std::uint32_t read_varint(const std::byte*& in) {
  std::uint32_t number = 0;
  for (unsigned shift = 0;; shift += 7) {
    const auto byte = std::to_integer<std::uint32_t>(*in++);
    number |= (byte & 0x7FU) << shift;
    if (byte < 0x80U) return number;
  }
}

}  // namespace nupi
