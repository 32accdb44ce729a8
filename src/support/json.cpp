#include "support/json.hpp"

#include <nlohmann/json.hpp>

namespace nupi {

// NOLINTNEXTLINE(bugprone-exception-escape): the library's destructor allocates a stack to avoid recursion.
struct Json::Value {
  nlohmann::ordered_json json;
};

Json::Json() : value_(std::make_unique<Value>()) {}
Json::Json(const Json& other) : value_(std::make_unique<Value>(*other.value_)) {}
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) { return *this = Json(other); }
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Json::Json(bool value) : Json() { value_->json = value; }
Json::Json(std::int64_t value) : Json() { value_->json = value; }
Json::Json(std::uint64_t value) : Json() { value_->json = value; }
Json::Json(double value) : Json() { value_->json = value; }
Json::Json(std::string_view text) : Json() { value_->json = text; }

Json Json::object() {
  Json result;
  result.value_->json = nlohmann::ordered_json::object();
  return result;
}

Json Json::array() {
  Json result;
  result.value_->json = nlohmann::ordered_json::array();
  return result;
}

Json Json::parse(std::string_view text) {
  Json result;
  result.value_->json = nlohmann::ordered_json::parse(text);
  return result;
}

Json& Json::set(std::string_view key, Json value) {
  value_->json[std::string(key)] = std::move(value.value_->json);
  return *this;
}

Json& Json::push(Json value) {
  value_->json.push_back(std::move(value.value_->json));
  return *this;
}

std::string Json::dump() const {
  return value_->json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

// Most texts need no escape, and the library takes several allocations to find that out.
void append_json_text(std::string& out, std::string_view text) {
  unsigned char special = 0;
  for (const unsigned char c : text) special |= c < ' ' || c > '~' || c == '"' || c == '\\' ? 1 : 0;
  if (special != 0) {
    out += Json(text).dump();
    return;
  }
  out += '"';
  out += text;
  out += '"';
}

}  // namespace nupi
