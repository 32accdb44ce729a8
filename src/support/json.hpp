// JSON values to write. The JSON library is slow to compile, so it stays behind this class.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace nupi {

// Json().set("steps", 3).set("output", lines).dump()
class Json {
 public:
  Json();  // null
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(const Json& other);
  Json& operator=(Json&& other) noexcept;
  ~Json();

  // NOLINTBEGIN(google-explicit-constructor): values convert, so that building an object reads like one.
  Json(bool value);
  Json(std::int64_t value);
  Json(std::uint64_t value);
  Json(double value);  // null unless finite
  Json(std::string_view text);
  Json(const char* text) : Json(std::string_view(text)) {}
  Json(const std::string& text) : Json(std::string_view(text)) {}
  template <std::signed_integral T>
  Json(T value) : Json(static_cast<std::int64_t>(value)) {}
  template <std::unsigned_integral T>
  Json(T value) : Json(static_cast<std::uint64_t>(value)) {}
  template <class T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
  template <class T>
  Json(const std::vector<T>& items) : Json(array()) {
    for (const T& item : items) push(item);
  }
  // NOLINTEND(google-explicit-constructor)

  static Json array();
  static Json object();
  // The text must be JSON.
  static Json parse(std::string_view text);
  // Makes null an object. Keys keep their order.
  Json& set(std::string_view key, Json value);
  // Makes null an array.
  Json& push(Json value);

  // One line. A byte that is not UTF-8 becomes U+FFFD.
  [[nodiscard]] std::string dump() const;

 private:
  struct Value;
  std::unique_ptr<Value> value_;
};

// Appends what Json(text).dump() gives, for output that is too long to build as values.
void append_json_text(std::string& out, std::string_view text);

}  // namespace nupi
