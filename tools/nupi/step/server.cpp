#include "step/server.hpp"

#include <fmt/core.h>
#include <httplib.h>
#include <unistd.h>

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

// Through a provider, since the library would spend longer compressing a plain body than we do making it.
void answer(httplib::Response& response, int status, std::string text, std::string_view type = "text/plain") {
  response.status = status;
  const std::size_t size = text.size();
  const std::string header = fmt::format("{}; charset=utf-8", type);
  response.set_content_provider(
      size, header,
      [body = std::move(text)](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
        return offset <= body.size() && length <= body.size() - offset &&
               sink.write(body.data() + offset, length);
      });
}

std::optional<std::uint64_t> count_in(const httplib::Request& request, const char* name) {
  return request.has_param(name) ? std::optional(parse_count(request.get_param_value(name))) : std::nullopt;
}

// The page is at /?token=T, and all that it needs is under /T/.
class Site {
 public:
  Site(PageSession& session, int port) : session_(session), port_(port) {}

  [[nodiscard]] std::string address() const {
    return fmt::format("http://{}:{}/?token={}", kLoopback, port_, token_);
  }

  void handle(const httplib::Request& request, httplib::Response& response) {
    const std::string_view path = request.path;
    const std::size_t slash = std::min(path.find('/', 1), path.size());
    if (!is_from_own_page(request)) {
      answer(response, 403, "This server answers only its own page.\n");
    } else if (!same_secret(path.size() <= 1 ? request.get_param_value("token") : path.substr(1, slash - 1),
                            token_)) {
      answer(response, 403, "Open the whole address that nupi printed, with its token.\n");
    } else if (request.method == "POST") {
      call(path.substr(slash), request, response);
    } else {
      send_file(path.size() <= 1 ? "/index.html" : path.substr(slash), response);
    }
  }

 private:
  // Another site can point its own name at this address, or send a request here from its own pages.
  [[nodiscard]] bool is_from_own_page(const httplib::Request& request) const {
    const std::string host = request.get_header_value("Host");
    const std::string port = port_ == 80 ? "" : fmt::format(":{}", port_);
    return (host == kLoopback + port || host == "localhost" + port) &&
           (!request.has_header("Origin") || request.get_header_value("Origin") == "http://" + host);
  }

  void send_file(std::string_view path, httplib::Response& response) const {
    constexpr std::string_view kPlaceholder = "TOKEN";
    for (const PageFile& file : page_files()) {
      if (path.empty() || file.name != path.substr(1)) continue;
      std::string text(file.text);
      const bool is_page = path.ends_with(".html");
      for (std::size_t at = 0; is_page && (at = text.find(kPlaceholder, at)) != std::string::npos;)
        text.replace(at, kPlaceholder.size(), token_);
      answer(response, 200, text,
             is_page                  ? "text/html"
             : path.ends_with(".css") ? "text/css"
                                      : "text/javascript");
      return;
    }
    answer(response, 404, "There is no such file.\n");
  }

  void call(std::string_view name, const httplib::Request& request, httplib::Response& response) {
    const std::scoped_lock lock(mutex_);
    const auto json = [&](const Json& value) { answer(response, 200, value.dump(), "application/json"); };
    try {
      if (name == "/view") {
        json(session_.view({request.body, count_in(request, "position"), count_in(request, "revision"),
                            count_in(request, "page").value_or(0)}));
      } else if (name == "/poll") {
        json(session_.poll());
      } else if (name == "/sources") {
        json(session_.sources());
      } else if (name == "/process") {
        json(session_.process(request.body));
      } else if (name == "/text") {
        answer(response, 200, session_.text(request.body));
      } else {
        answer(response, 404, "There is no such call.\n");
      }
    } catch (const Refusal& refusal) {
      answer(response, 400, refusal.what());
    } catch (const std::exception& error) {
      answer(response, 500, error.what());
    }
  }

  PageSession& session_;
  int port_;
  std::string token_ = random_token();
  std::mutex mutex_;
};

void configure(httplib::Server& server) {
  // The library's default would let another program share the port, and see the token.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  });
  server.set_tcp_nodelay(true);
  server.set_keep_alive_max_count(1000);
  server.set_payload_max_length(kLongestCommand);
  // A connection holds a thread while it is open, and a browser opens six.
  server.new_task_queue = [] { return new httplib::ThreadPool(24); };
  server.set_default_headers({
      {"Content-Security-Policy",
       "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
       "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
      {"X-Content-Type-Options", "nosniff"},
      {"Referrer-Policy", "same-origin"},
      {"Cache-Control", "no-store"},
  });
}

int bind_port(httplib::Server& server, std::optional<std::uint64_t> wanted) {
  const int port = static_cast<int>(wanted.value_or(kUsualPort));
  if (port != 0 && server.bind_to_port(kLoopback, port)) return port;
  const int any = port == 0 || !wanted ? server.bind_to_any_port(kLoopback) : -1;
  if (any < 0)
    throw Exit(ExitStatus::BadInput,
               fmt::format("cannot listen on port {}; --port 0 picks a free one", port));
  return any;
}

}  // namespace

ExitStatus step_in_browser(Stepper& stepper, const Opening& opening, std::optional<std::uint64_t> port,
                           bool json) {
  PageSession session(stepper, opening);
  httplib::Server server;
  configure(server);
  Site site(session, bind_port(server, port));
  const auto handle = [&](const httplib::Request& request, httplib::Response& response) {
    site.handle(request, response);
  };
  server.Get(".*", handle).Post(".*", handle);

  write_out((json ? Json().set("url", site.address()).dump() : site.address()) + '\n');
  write_err("Open this address in a browser. Ctrl-C stops the server.\n");
  if (!server.listen_after_bind())
    throw Exit(ExitStatus::BadInput, "the server has stopped accepting connections");
  return ExitStatus::Fine;
}

}  // namespace nupi::cli
