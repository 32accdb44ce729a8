// What an editor sends. A line that starts with { is given its header; any other goes as it is.
#include <fmt/core.h>

#include <sstream>

#include "editor/server.hpp"
#include "fuzz/harness.hpp"
#include "fuzz/targets.hpp"
#include "support/json.hpp"

namespace nupi::fuzz {

bool read_messages(std::string_view text) {
  if (text.find("import") != std::string_view::npos) return false;
  std::string framed;
  while (!text.empty()) {
    const std::string_view line = take_until(text, '\n');
    framed += line.starts_with('{') ? fmt::format("Content-Length: {}\r\n\r\n{}", line.size(), line)
                                    : fmt::format("{}\n", line);
  }
  std::istringstream input(framed);
  try {
    return editor::serve(input, [](std::string_view) {}, kLibrary);
  } catch (const std::runtime_error& error) {
    require(std::string_view(error.what()).find("Content-Length") != std::string_view::npos,
            fmt::format("only bad framing stops the server: {}", error.what()));
    return false;
  }
}

Seeds message_seeds() {
  const std::string document = R"("textDocument":{"uri":"file:///none/a%20b.pi")";
  const std::string model =
      Json(
          "param N = 2 // 数\r\nfun f(i) = i + N\ndef 甲(x) = x(y).甲(y) | c<f(1), \"😀\">\n"
          "property p = AG at 甲\ndef Main = (new c) 甲(c) + Gone")
          .dump();
  Seeds seeds;
  for (const char* method : {"definition", "hover", "completion", "documentSymbol"}) {
    seeds.push_back(fmt::format(R"({{"id":1,"method":"initialize"}}
{{"method":"textDocument/didOpen","params":{{{0},"version":1,"text":{1}}}}}}}
{{"id":"a","method":"textDocument/{2}","params":{{{0}}},"position":{{"line":2,"character":16}}}}}}
{{"method":"textDocument/didChange","params":{{{0}}},"contentChanges":[{{"text":"def P = c("}}]}}}}
{{"id":3,"method":"textDocument/{2}","params":{{{0}}},"position":{{"line":0,"character":9}}}}}}
{{"method":"textDocument/didSave"}}
{{"method":"textDocument/didClose","params":{{{0}}}}}}}
{{"id":4,"method":"shutdown"}}
Content-Length: 18

 {{"method":"exit"}})",
                                document, model, method));
  }
  return seeds;
}

}  // namespace nupi::fuzz
