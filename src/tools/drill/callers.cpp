#include "tools/drill/callers.hpp"

#include <fmt/format.h>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>

#include "base/text.hpp"
#include "settings/duration.hpp"

namespace seckill::cli::drill {
namespace {

constexpr std::chrono::milliseconds tick{100};
constexpr std::chrono::seconds reply_timeout{10};
constexpr std::chrono::milliseconds first_pause{10};
constexpr std::chrono::milliseconds longest_pause{500};

std::string_view text_in(const boost::json::object& object, std::string_view key) {
    const boost::json::value* field = object.if_contains(key);
    return field != nullptr && field->is_string() ? field->get_string().subview() : "";
}

std::int64_t number_in(const boost::json::object& object, std::string_view key) {
    const boost::json::value* field = object.if_contains(key);
    return field != nullptr && field->is_int64() ? field->get_int64() : 0;
}

std::string describe(const Response& response) {
    if (response.status == 0) return response.body;
    return fmt::format("{} {}", response.status, printable(response.body));
}

void rethrow(const std::exception_ptr& error) {
    if (error) std::rethrow_exception(error);
}

}  // namespace

Heard hear(const Response& response, std::string_view success) {
    if (response.status == 0) return {.code = "no_reply"};
    std::array<unsigned char, 1024> space;
    boost::json::monotonic_resource memory{space.data(), space.size()};
    boost::system::error_code broken;
    const boost::json::value json = boost::json::parse(response.body, broken, &memory);
    const boost::json::object* envelope = json.if_object();
    if (envelope == nullptr || !envelope->contains("success"))
        return {.code = fmt::format("http_{}", response.status)};

    constexpr std::size_t longest_code = 32;
    Heard heard{.code = envelope->at("success") == true ? std::string{success}
                                                        : printable(text_in(*envelope, "code"), longest_code),
                .order = parse_id<OrderId>(text_in(*envelope, "orderId")),
                .from_seckill = true};
    const boost::json::value* data = envelope->if_contains("data");
    if (data != nullptr && data->is_object()) {
        const boost::json::object& entry = data->get_object();
        if (!heard.order) heard.order = parse_id<OrderId>(text_in(entry, "orderId"));
        heard.ticket = text_in(entry, "ticket");
        heard.place = number_in(entry, "place");
        heard.rank = number_in(entry, "rank");
    }
    return heard;
}

bool is_passing_trouble(const Response& response) {
    return response.status == 0 || response.status == 429 || response.status >= 500;
}

void refuse_reply(const Target& from, std::string_view asked, const Response& response) {
    throw std::runtime_error{fmt::format("{} answered {} with {}", from.url(), asked, describe(response))};
}

void check_reachable(const Target& target, std::chrono::milliseconds patience) {
    asio::io_context loop{1};
    Site site{loop, target};
    Connection connection{loop, site};
    Response response{.body = "no answer in time"};
    const auto request =
        fmt::format("GET {}/healthz HTTP/1.1\r\nHost: {}\r\n\r\n", target.prefix, target.authority);
    asio::co_spawn(loop, connection.exchange(request),
                   [&](const std::exception_ptr& error, Response received) {
                       rethrow(error);
                       response = std::move(received);
                   });
    loop.run_for(std::min<std::chrono::milliseconds>(patience, reply_timeout));
    if (response.status == 0) {
        throw std::runtime_error{
            fmt::format("cannot reach {}: {}. Start `seckill up` or `seckill serve`, or pass --url",
                        target.url(), response.body)};
    }
}

void Callers::add(Site& site, std::int64_t connections, const NextCall& next) {
    for (std::int64_t i = 0; i < connections; ++i)
        asio::co_spawn(loop_, make_calls(connections_.emplace_back(loop_, site), next), rethrow);
}

void Callers::run(const std::function<std::string()>& each_tick) {
    while (!loop_.stopped()) {
        loop_.run_for(tick);
        const std::string how_far = each_tick();
        const auto now = Connection::Clock::now();
        for (Connection& connection : connections_) connection.abandon_if_begun_before(now - reply_timeout);
        if (loop_.stopped() || now - last_headway_ < patience_) continue;
        throw std::runtime_error{
            fmt::format("gave up after {} without a final answer, with {}. The last answer: {}",
                        format_duration(patience_), how_far, last_trouble_)};
    }
}

asio::awaitable<void> Callers::make_calls(Connection& connection, NextCall next) {
    while (const auto call = next()) {
        if (call->request.empty()) {
            co_await sleep(2 * first_pause);
            continue;
        }
        for (auto pause = first_pause;; pause = std::min(2 * pause, longest_pause)) {
            const auto asked = Connection::Clock::now();
            const Response response = co_await connection.exchange(call->request);
            if (call->note(response, Connection::Clock::now() - asked)) break;
            last_trouble_ = describe(response);
            co_await sleep(pause);
        }
        last_headway_ = Connection::Clock::now();
    }
}

asio::awaitable<void> Callers::sleep(std::chrono::milliseconds pause) {
    asio::steady_timer timer{loop_, pause};
    co_await timer.async_wait(asio::use_awaitable);
}

}  // namespace seckill::cli::drill
