#include "editor/server.hpp"

#include <fmt/core.h>

#include <charconv>
#include <istream>
#include <nlohmann/json.hpp>

#include "editor/workspace.hpp"
#include "support/files.hpp"

namespace nupi::editor {
namespace {

using Message = nlohmann::json;

enum class Failure : std::int16_t {
  NotJson = -32700,
  InvalidRequest = -32600,
  UnknownMethod = -32601,
  InvalidParams = -32602,
  NotInitialized = -32002,
};

struct Refusal {
  Failure code = Failure::InvalidRequest;
  std::string message;
};

// Nothing at the end of the input.
std::optional<std::string> read_body(std::istream& input) {
  constexpr std::string_view kLength = "Content-Length: ";
  std::size_t length = SIZE_MAX;
  for (std::string line; std::getline(input, line) && line != "\r" && !line.empty();) {
    if (line.starts_with(kLength))
      std::from_chars(line.data() + kLength.size(), line.data() + line.size(), length);
  }
  if (!input) return std::nullopt;
  if (length > kMaxFileBytes) {
    throw std::runtime_error(
        fmt::format("a message needs a Content-Length header of at most {}", kMaxFileBytes));
  }
  std::string body(length, '\0');
  if (!input.read(body.data(), static_cast<std::streamsize>(length))) return std::nullopt;
  return body;
}

Json capabilities() {
  constexpr int kWholeText = 1;
  return Json()
      .set("positionEncoding", "utf-16")
      .set("textDocumentSync", Json().set("openClose", true).set("change", kWholeText).set("save", true))
      .set("definitionProvider", true)
      .set("hoverProvider", true)
      .set("completionProvider", Json::object())
      .set("documentSymbolProvider", true);
}

std::string uri_in(const Message& params) { return params.at("textDocument").at("uri"); }

Cursor cursor_in(const Message& params) {
  const Message& position = params.at("position");
  return {uri_in(params), position.at("line"), position.at("character")};
}

class Server {
 public:
  Server(const std::function<void(std::string_view)>& write, const std::filesystem::path& library)
      : write_(write), workspace_(library) {}

  bool run(std::istream& input) {
    while (const std::optional<std::string> body = read_body(input)) {
      const Message message = Message::parse(*body, nullptr, false);
      if (!message.is_object()) {
        refuse({}, {message.is_discarded() ? Failure::NotJson : Failure::InvalidRequest,
                    "this is no JSON object"});
      } else if (const auto method = message.find("method"); method != message.end() && method->is_string()) {
        if (*method == "exit") break;
        receive(*method, message);
      }
      // Of several edits that wait, only the last is worth analysing.
      if (input.rdbuf()->in_avail() <= 0) publish();
    }
    return phase_ == Phase::ShutDown;
  }

 private:
  enum class Phase : std::uint8_t { Starting, Serving, ShutDown };

  void receive(const std::string& method, const Message& message) {
    const Message& params = message.contains("params") ? message["params"] : message;
    std::optional<Json> id;
    if (const auto given = message.find("id"); given != message.end()) {
      id = given->is_string()           ? Json(given->get<std::string>())
           : given->is_number_integer() ? Json(given->get<std::int64_t>())
                                        : Json();
    }
    try {
      if (id) {
        publish();
        send(Json().set("id", *id).set("result", answer(method, params)));
      } else if (phase_ == Phase::Serving) {
        notice(method, params);
      }
    } catch (const Refusal& refusal) {
      refuse(id, refusal);
    } catch (const Message::exception& error) {
      if (id) refuse(id, {Failure::InvalidParams, error.what()});
    }
  }

  Json answer(const std::string& method, const Message& params) {
    if (phase_ == Phase::ShutDown) throw Refusal{Failure::InvalidRequest, "the server has shut down"};
    if (method == "initialize") {
      phase_ = Phase::Serving;
      return Json().set("capabilities", capabilities()).set("serverInfo", Json().set("name", "nupi"));
    }
    if (phase_ == Phase::Starting) throw Refusal{Failure::NotInitialized, "'initialize' must come first"};
    if (method == "textDocument/definition") return workspace_.definition(cursor_in(params));
    if (method == "textDocument/hover") return workspace_.hover(cursor_in(params));
    if (method == "textDocument/completion") return workspace_.completion(cursor_in(params));
    if (method == "textDocument/documentSymbol") return workspace_.symbols(uri_in(params));
    if (method != "shutdown")
      throw Refusal{Failure::UnknownMethod, fmt::format("there is no method '{}'", method)};
    phase_ = Phase::ShutDown;
    return {};
  }

  void notice(const std::string& method, const Message& params) {
    const auto set_text = [&](const Message& holder) {
      workspace_.set_text(uri_in(params), holder.at("text"),
                          params.at("textDocument").value("version", std::int64_t{0}));
    };
    if (method == "textDocument/didOpen") {
      set_text(params.at("textDocument"));
    } else if (method == "textDocument/didChange") {
      for (const Message& change : params.at("contentChanges")) set_text(change);
    } else if (method == "textDocument/didClose") {
      workspace_.close(uri_in(params));
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      workspace_.reload();
    }
  }

  void publish() {
    for (Json& params : workspace_.take_diagnostics()) {
      send(Json().set("method", "textDocument/publishDiagnostics").set("params", std::move(params)));
    }
  }

  void refuse(const std::optional<Json>& id, const Refusal& refusal) {
    send(Json().set("id", id).set(
        "error", Json().set("code", static_cast<int>(refusal.code)).set("message", refusal.message)));
  }

  void send(Json message) {
    const std::string body = message.set("jsonrpc", "2.0").dump();
    write_(fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body));
  }

  const std::function<void(std::string_view)>& write_;
  Workspace workspace_;
  Phase phase_ = Phase::Starting;
};

}  // namespace

bool serve(std::istream& input, const std::function<void(std::string_view)>& write,
           const std::filesystem::path& library) {
  return Server(write, library).run(input);
}

}  // namespace nupi::editor
