#include "step/server.hpp"

#include <event2/buffer.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/keyvalq_struct.h>
#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <csignal>

#include "console.hpp"
#include "step/page_files.hpp"
#include "step/page_session.hpp"

namespace nupi::cli {
namespace {

constexpr int kUsualPort = 31415;
constexpr const char* kLoopback = "127.0.0.1";
constexpr std::size_t kLongestCommand = std::size_t{1} << 20U;

std::string random_token() {
  std::array<std::uint64_t, 2> words{};
  if (::getentropy(words.data(), sizeof(words)) != 0)
    throw std::system_error(errno, std::generic_category(), "getentropy");
  return fmt::format("{:016x}{:016x}", words[0], words[1]);
}

// In the same time wherever they differ.
bool same_secret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  unsigned difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= static_cast<unsigned>(given[i] ^ secret[i]);
  return difference == 0;
}

// One request, and its answer.
class Exchange {
 public:
  explicit Exchange(evhttp_request* request) : request_(request) {
    evhttp_parse_query_str(evhttp_uri_get_query(uri()), &query_);
  }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() { evhttp_clear_headers(&query_); }

  [[nodiscard]] bool is_post() const { return evhttp_request_get_command(request_) == EVHTTP_REQ_POST; }
  [[nodiscard]] std::string path() const { return text_if(evhttp_uri_get_path(uri())).value_or(""); }
  [[nodiscard]] std::optional<std::string> header(const char* name) const {
    return text_if(evhttp_find_header(evhttp_request_get_input_headers(request_), name));
  }
  [[nodiscard]] std::optional<std::string> param(const char* name) const {
    return text_if(evhttp_find_header(&query_, name));
  }
  [[nodiscard]] std::optional<std::uint64_t> count(const char* name) const {
    return param(name) ? std::optional(parse_count(*param(name))) : std::nullopt;
  }
  [[nodiscard]] std::string body() const {
    evbuffer* const buffer = evhttp_request_get_input_buffer(request_);
    std::string text(evbuffer_get_length(buffer), '\0');
    evbuffer_copyout(buffer, text.data(), text.size());
    return text;
  }

  void answer(int status, std::string_view text, std::string_view type = "text/plain") const {
    evkeyvalq* const headers = evhttp_request_get_output_headers(request_);
    evhttp_add_header(headers, "Content-Type", fmt::format("{}; charset=utf-8", type).c_str());
    evhttp_add_header(headers, "Content-Security-Policy",
                      "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
                      "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'");
    evhttp_add_header(headers, "X-Content-Type-Options", "nosniff");
    evhttp_add_header(headers, "Referrer-Policy", "same-origin");
    evhttp_add_header(headers, "Cache-Control", "no-store");
    evbuffer_add(evhttp_request_get_output_buffer(request_), text.data(), text.size());
    evhttp_send_reply(request_, status, nullptr, nullptr);
  }

 private:
  static std::optional<std::string> text_if(const char* text) {
    return text == nullptr ? std::nullopt : std::optional<std::string>(text);
  }
  [[nodiscard]] const evhttp_uri* uri() const { return evhttp_request_get_evhttp_uri(request_); }

  evhttp_request* request_;
  evkeyvalq query_{};
};

// The page is at /?token=T, and all that it needs is under /T/.
class Site {
 public:
  Site(PageSession& session, int port) : session_(session), port_(port) {}

  [[nodiscard]] std::string address() const {
    return fmt::format("http://{}:{}/?token={}", kLoopback, port_, token_);
  }

  // No exception may pass through the library.
  static void serve(evhttp_request* request, void* site) {
    const Exchange exchange(request);
    try {
      static_cast<Site*>(site)->handle(exchange);
    } catch (const Refusal& refusal) {
      exchange.answer(400, refusal.what());
    } catch (const std::exception& error) {
      exchange.answer(500, error.what());
    }
  }

 private:
  void handle(const Exchange& exchange) {
    const std::string path = exchange.path();
    const std::size_t slash = std::min(path.find('/', 1), path.size());
    const bool is_root = path.size() <= 1;
    if (!is_from_own_page(exchange)) {
      exchange.answer(403, "This server answers only its own page.\n");
    } else if (!same_secret(is_root ? exchange.param("token").value_or("") : path.substr(1, slash - 1),
                            token_)) {
      exchange.answer(403, "Open the whole address that nupi printed, with its token.\n");
    } else if (exchange.is_post()) {
      call(path.substr(slash), exchange);
    } else {
      send_file(is_root ? "/index.html" : path.substr(slash), exchange);
    }
  }

  // Another site can point its own name at this address, or send a request here from its own pages.
  [[nodiscard]] bool is_from_own_page(const Exchange& exchange) const {
    const std::string host = exchange.header("Host").value_or("");
    const std::optional<std::string> origin = exchange.header("Origin");
    const std::string port = port_ == 80 ? "" : fmt::format(":{}", port_);
    return (host == kLoopback + port || host == "localhost" + port) &&
           (!origin || origin == "http://" + host);
  }

  void send_file(std::string_view path, const Exchange& exchange) const {
    constexpr std::string_view kPlaceholder = "TOKEN";
    for (const PageFile& file : page_files()) {
      if (path.empty() || file.name != path.substr(1)) continue;
      std::string text(file.text);
      const bool is_page = path.ends_with(".html");
      for (std::size_t at = 0; is_page && (at = text.find(kPlaceholder, at)) != std::string::npos;)
        text.replace(at, kPlaceholder.size(), token_);
      exchange.answer(200, text,
                      is_page                  ? "text/html"
                      : path.ends_with(".css") ? "text/css"
                                               : "text/javascript");
      return;
    }
    exchange.answer(404, "There is no such file.\n");
  }

  void call(std::string_view name, const Exchange& exchange) {
    const auto json = [&](const Json& value) { exchange.answer(200, value.dump(), "application/json"); };
    if (name == "/view") {
      json(session_.view({exchange.body(), exchange.count("position"), exchange.count("revision"),
                          exchange.count("page").value_or(0)}));
    } else if (name == "/poll") {
      json(session_.poll());
    } else if (name == "/sources") {
      json(session_.sources());
    } else if (name == "/process") {
      json(session_.process(exchange.body()));
    } else if (name == "/text") {
      exchange.answer(200, session_.text(exchange.body()));
    } else {
      exchange.answer(404, "There is no such call.\n");
    }
  }

  PageSession& session_;
  int port_;
  std::string token_ = random_token();
};

// Returns the port that it listens on.
int bind_port(evhttp* server, std::optional<std::uint64_t> wanted) {
  const auto port = static_cast<std::uint16_t>(wanted.value_or(kUsualPort));
  evhttp_bound_socket* bound = evhttp_bind_socket_with_handle(server, kLoopback, port);
  if (bound == nullptr && !wanted) bound = evhttp_bind_socket_with_handle(server, kLoopback, 0);
  if (bound == nullptr)
    throw Exit(ExitStatus::BadInput,
               fmt::format("cannot listen on port {}; --port 0 picks a free one", port));

  const int socket = evhttp_bound_socket_get_fd(bound);
  const int yes = 1;
  ::setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof(yes));  // Its connections inherit this.
  sockaddr_in address{};
  socklen_t size = sizeof(address);
  ::getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin_port);
}

}  // namespace

ExitStatus step_in_browser(Stepper& stepper, const Opening& opening, std::optional<std::uint64_t> port,
                           bool json) {
  PageSession session(stepper, opening);
  const std::unique_ptr<event_base, decltype(&event_base_free)> loop(event_base_new(), event_base_free);
  if (!loop) throw Exit(ExitStatus::BadInput, "cannot start the server");
  const std::unique_ptr<evhttp, decltype(&evhttp_free)> server(evhttp_new(loop.get()), evhttp_free);
  evhttp_set_allowed_methods(server.get(), EVHTTP_REQ_GET | EVHTTP_REQ_POST);
  evhttp_set_max_headers_size(server.get(), kLongestCommand);
  evhttp_set_max_body_size(server.get(), kLongestCommand);
  Site site(session, bind_port(server.get(), port));
  evhttp_set_gencb(server.get(), Site::serve, &site);
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));  // A tab may be closed while it is being answered.

  write_out((json ? Json().set("url", site.address()).dump() : site.address()) + '\n');
  write_err("Open this address in a browser. Ctrl-C stops the server.\n");
  event_base_dispatch(loop.get());
  throw Exit(ExitStatus::BadInput, "the server has stopped accepting connections");
}

}  // namespace nupi::cli
