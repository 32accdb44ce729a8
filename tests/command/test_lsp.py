"""`nupi lsp`, spoken to as an editor does."""

import json
import subprocess
from typing import Any

from nupi_test import BAD_INPUT, NUPI, PATIENCE, CommandTest

MODEL = """\
import "库.pi"
param 数量 = 2
// Sends *one* greeting.
idle def 问候(信道) = 信道(名字).print<"😀", 名字>

// The start.
def Main = (new 甲) (问候(甲) | 甲<数量> | 帮手)
property 安全 = AG not at 问候
"""
BLOCKS = """\
agent 甲 {
  version "1" generation 1 inputs 门 behaviour 等
  idle state 等 = 门().等
}
agent 乙 {
  version "1" generation 1 outputs 铃 behaviour 等
  state 响 = tau.等 // second
  state 等 = 铃<>.响
}
scheme 屋 { 左 = 甲  右 = 乙  右.铃 -> 左.门 }
test "rings" {
  new 钥匙
  run 乙 | 钥匙<>
  expect 铃<>
}
import "lib/loader.pi"
"""


def position(text: str, part: str, after: int = 0) -> dict[str, int]:
    """Where `part` first starts, plus `after` characters, in UTF-16."""
    lines = text[: text.index(part) + after].split("\n")
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


class Lsp(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.uri = (self.folder / "a model.pi").as_uri()
        self.library = (self.folder / self.write("\ndef 帮手 = tau\n", "库.pi")).as_uri()
        self.input = b""
        self.send(id="first", method="initialize", params={"capabilities": {}})

    def send(self, **message: Any) -> None:
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode())

    def send_bytes(self, body: bytes) -> None:
        self.input += b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

    def open(self, text: str, uri: str = "") -> None:
        document = {"uri": uri or self.uri, "languageId": "pi", "version": 1, "text": text}
        self.send(method="textDocument/didOpen", params={"textDocument": document})

    def replies(self) -> list[Any]:
        """Plays the session so far to a new server, and ends it."""
        session = self.input
        self.send(id="last", method="shutdown")
        self.send(method="exit")
        done = subprocess.run(
            [NUPI, "lsp"], input=self.input, capture_output=True, timeout=PATIENCE, check=True
        )
        self.input = session
        messages, rest = [], done.stdout
        while rest:
            header, rest = rest.split(b"\r\n\r\n", 1)
            size = int(header.removeprefix(b"Content-Length: "))
            messages.append(json.loads(rest[:size]))
            rest = rest[size:]
        return messages[:-1]

    def ask(self, method: str, place: dict[str, int] | None = None) -> Any:
        params = {"textDocument": {"uri": self.uri}, "position": place}
        self.send(id=1, method=f"textDocument/{method}", params=params)
        return self.replies()[-1]["result"]

    def diagnostics(self) -> list[Any]:
        published = [message["params"] for message in self.replies() if "method" in message]
        return list([params for params in published if params["uri"] == self.uri][-1]["diagnostics"])

    def test_diagnostics_follow_the_typing(self) -> None:
        text = MODEL.replace("名字>", "名字>.Mian")
        self.open(text.replace("\n", "\r\n"))
        [error] = self.diagnostics()
        self.assertEqual((error["code"], error["severity"]), ("undefined-call", 1))
        self.assertEqual(error["range"], {"start": position(text, "Mian"), "end": position(text, "Mian", 4)})
        change = {"textDocument": {"uri": self.uri, "version": 2}, "contentChanges": [{"text": MODEL}]}
        self.send(method="textDocument/didChange", params=change)
        self.assertEqual(self.diagnostics(), [])

    def test_an_import_reads_the_unsaved_buffer_until_it_is_closed(self) -> None:
        self.open(MODEL)
        self.assertEqual(self.ask("definition", position(MODEL, "帮手"))["range"]["start"]["line"], 1)
        self.open("def 帮手 = tau.(", self.library)
        [error] = self.diagnostics()
        self.assertEqual(error["range"]["start"], position(MODEL, '"库'))
        self.assertEqual(error["relatedInformation"][0]["location"]["uri"], self.library)
        self.send(method="textDocument/didClose", params={"textDocument": {"uri": self.library}})
        self.assertEqual(self.diagnostics(), [])

    def test_definitions(self) -> None:
        self.open(MODEL)
        for use, declared in [("名字>", "名字)"), ("问候(甲", "问候(信"), ("甲<", "甲)"), ("数量>", "数量 ="),
                              ("问候\n", "问候(信")]:
            for inside in (0, 1):
                found = self.ask("definition", position(MODEL, use, inside))
                self.assertEqual(found["uri"], self.uri)
                self.assertEqual(found["range"]["start"], position(MODEL, declared))
        self.assertEqual(self.ask("definition", position(MODEL, "帮手"))["uri"], self.library)
        self.assertEqual(self.ask("definition", position(MODEL, "库"))["uri"], self.library)
        self.assertIsNone(self.ask("definition", position(MODEL, "print")))
        self.assertIsNone(self.ask("definition", {"line": 99, "character": 99}))

    def test_hover_shows_the_declaration_and_its_comment_as_text(self) -> None:
        self.open(MODEL)
        shown = self.ask("hover", position(MODEL, "问候(甲"))["contents"]["value"]
        self.assertEqual(shown, f"```pi\n{MODEL.splitlines()[3]}\n```\nSends \\*one\\* greeting.")
        self.assertIn("private name", self.ask("hover", position(MODEL, "甲<"))["contents"]["value"])

    def test_completion_works_in_an_unfinished_definition(self) -> None:
        text = MODEL + "def 新(参数) = c(收到).("
        self.open(text)
        labels = {item["label"] for item in self.ask("completion", position(text, ").(", 3))}
        self.assertLessEqual({"参数", "收到", "问候", "帮手", "数量", "print", "tau", "len"}, labels)
        self.assertFalse({"名字", "AG"} & labels)

    def test_outline(self) -> None:
        self.open(MODEL)
        symbols = self.ask("documentSymbol")
        self.assertEqual([symbol["name"] for symbol in symbols], ["数量", "问候", "Main", "安全"])
        whole = {"start": position(MODEL, "idle"), "end": position(MODEL, "\n\n")}
        self.assertEqual(symbols[1]["range"], whole)

    def test_agents_and_tests(self) -> None:
        self.open(BLOCKS)
        symbols = self.ask("documentSymbol")
        outline = [(symbol["name"], [state["name"] for state in symbol["children"]]) for symbol in symbols]
        self.assertEqual(outline, [("甲", ["等"]), ("乙", ["响", "等"]), ("屋", []), ('"rings"', [])])
        for use, declared in [("等 //", "等 = 铃"), ("乙 |", "乙 {"), ("铃<>.", "铃 behaviour"), ("左.", "左 ="),
                              ("门 }", "门 behaviour"), ("钥匙<", "钥匙\n")]:
            found = self.ask("definition", position(BLOCKS, use))
            self.assertEqual(found["range"]["start"], position(BLOCKS, declared))
        for at, offered in [("outputs", {"accepts", "铃"}), ("tau", {"state", "铃"}), ("expect", {"within"})]:
            labels = {item["label"] for item in self.ask("completion", position(BLOCKS, at))}
            self.assertLessEqual(offered, labels)
            self.assertFalse([label for label in labels if label.startswith("_")])

    def test_every_unfinished_text_gets_answers(self) -> None:
        text = MODEL + BLOCKS
        for size in range(len(text)):
            self.open(text[:size])
            for method in ("hover", "definition", "completion", "documentSymbol"):
                place = position(text, "import", max(size - 2, 0))
                params = {"textDocument": {"uri": self.uri}, "position": place}
                self.send(id=size, method=f"textDocument/{method}", params=params)
        self.assertEqual(sum("result" in message for message in self.replies()), 1 + 4 * len(text))

    def test_a_bad_message_does_not_end_the_session(self) -> None:
        self.send_bytes(b"{")
        self.send(id=1, method="textDocument/rename", params={})
        self.send(id=2, method="textDocument/hover", params={})
        self.send(method="$/cancelRequest", params={"id": 2})
        codes = [message["error"]["code"] for message in self.replies()[1:]]
        self.assertEqual(codes, [-32700, -32601, -32602])

    def test_input_that_is_not_the_protocol(self) -> None:
        self.assertIn("Content-Length", self.nupi("lsp", stdin="hello\n\n", status=BAD_INPUT).stderr)
