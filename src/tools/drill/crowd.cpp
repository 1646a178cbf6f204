#include "tools/drill/crowd.hpp"

#include <fmt/format.h>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <cmath>
#include <deque>
#include <list>
#include <utility>

#include "base/text.hpp"
#include "cli/duration.hpp"
#include "tools/drill/connection.hpp"

namespace seckill::cli::drill {
namespace {

using Clock = Connection::Clock;

constexpr std::chrono::milliseconds tick{100};
constexpr std::chrono::seconds reply_timeout{10};
constexpr std::chrono::milliseconds first_pause{10};
constexpr std::chrono::milliseconds longest_pause{500};
constexpr std::int64_t most_tills = 32;

struct Answer {
    std::string code;
    std::optional<OrderId> order;
    bool from_seckill = false;
};

Answer read_answer(const Response& response, std::string_view success) {
    if (response.status == 0) return {.code = "no_reply"};
    std::array<unsigned char, 1024> space;
    boost::json::monotonic_resource memory{space.data(), space.size()};
    boost::system::error_code broken;
    const boost::json::value json = boost::json::parse(response.body, broken, &memory);
    const boost::json::object* envelope = json.if_object();
    if (envelope == nullptr || !envelope->contains("success"))
        return {.code = fmt::format("http_{}", response.status)};

    const auto text = [&](std::string_view key) -> std::string_view {
        const boost::json::value* field = envelope->if_contains(key);
        return field != nullptr && field->is_string() ? field->get_string().subview() : "";
    };
    constexpr std::size_t longest_code = 32;
    return {.code = envelope->at("success") == true ? std::string{success}
                                                    : printable(text("code"), longest_code),
            .order = parse_id<OrderId>(text("orderId")),
            .from_seckill = true};
}

/// Whether asking again may help, whatever the code says.
bool is_passing_trouble(const Response& response) {
    return response.status == 0 || response.status == 429 || response.status >= 500;
}

std::string describe(const Response& response) {
    if (response.status == 0) return response.body;
    return fmt::format("{} {}", response.status, printable(response.body));
}

void rethrow(const std::exception_ptr& error) {
    if (error) std::rethrow_exception(error);
}

class Crowd {
public:
    explicit Crowd(const CrowdPlan& plan) : plan_{plan} {}

    Tally run() {
        for (std::int64_t i = 0; i < plan_.connections; ++i) {
            asio::co_spawn(loop_, send_buyers(connections_.emplace_back(loop_, shop_)), rethrow);
            if (plan_.paying > 0 && i < most_tills) {
                asio::co_spawn(loop_, send_payments(connections_.emplace_back(loop_, admin_)), rethrow);
            }
        }
        while (!loop_.stopped()) {
            loop_.run_for(tick);
            report_progress();
            give_up_on_the_slow();
        }
        return std::move(tally_);
    }

private:
    asio::awaitable<void> send_buyers(Connection& connection) {
        while (sent_ < plan_.buyers.count()) {
            const BuyerId buyer = plan_.buyers.buyer(sent_);
            const std::string request = shop_.post(buying_path_, plan_.buyers.token(sent_++));
            for (auto pause = first_pause;; pause = std::min(2 * pause, longest_pause)) {
                const auto asked = Clock::now();
                const Response response = co_await connection.exchange(request);
                if (response.status != 0) tally_.latencies.add(Clock::now() - asked);
                if (note_purchase(buyer, response)) break;
                last_trouble_ = describe(response);
                co_await sleep(pause);
            }
            ++answered_;
            last_headway_ = Clock::now();
            tally_.buying = last_headway_ - started_;
        }
    }

    /// Returns whether the answer is final.
    bool note_purchase(BuyerId buyer, const Response& response) {
        const Answer answer = read_answer(response, "won");
        tally_.replies.add(answer.code);
        if (answer.order) {
            note_win(buyer, *answer.order);
            return true;
        }
        if (answer.code == "sold_out" || answer.code == "ended") return true;
        if (answer.code == "unconfirmed" || (is_passing_trouble(response) && response.sent))
            tally_.unsure.insert(buyer);
        if (is_passing_trouble(response) || (response.status == 200 && answer.from_seckill)) return false;
        throw std::runtime_error{
            response.status == 401
                ? fmt::format(
                      "{} does not know the test logins: it uses another Redis, or Redis has lost them",
                      plan_.shop.url())
                : fmt::format("{} answered a purchase with {}", plan_.shop.url(), describe(response))};
    }

    void note_win(BuyerId buyer, OrderId order) {
        if (!tally_.wins.emplace(order, Tally::Win{.buyer = buyer}).second) {
            ++tally_.repeated_ids;
            return;
        }
        plan_.on_win();
        if (payers_ < std::llround(plan_.paying * static_cast<double>(tally_.wins.size()))) {
            ++payers_;
            unpaid_.push_back(order);
        }
    }

    asio::awaitable<void> send_payments(Connection& connection) {
        while (answered_ < plan_.buyers.count() || !unpaid_.empty()) {
            if (unpaid_.empty()) {
                co_await sleep(2 * first_pause);
                continue;
            }
            const OrderId order = unpaid_.front();
            unpaid_.pop_front();
            const std::string request =
                admin_.post(fmt::format("/admin/orders/{}/pay", order), "Bearer " + plan_.admin_token,
                            fmt::format(R"({{"paymentId":"drill-{}"}})", order));
            while (!note_payment(order, co_await connection.exchange(request))) co_await sleep(tick);
            ++payments_settled_;
            last_headway_ = Clock::now();
        }
    }

    bool note_payment(OrderId order, const Response& response) {
        const Answer answer = read_answer(response, "paid");
        tally_.payments.add(answer.code);
        if (is_passing_trouble(response)) {
            last_trouble_ = describe(response);
            return false;
        }
        // An order that has expired or been lost is for the checks to judge.
        if (answer.code != "paid" && answer.code != "order_ended" && answer.code != "no_such_order") {
            throw std::runtime_error{
                fmt::format("{} answered a payment with {}", plan_.admin.url(), describe(response))};
        }
        tally_.wins.at(order).paid = answer.code == "paid";
        return true;
    }

    asio::awaitable<void> sleep(std::chrono::milliseconds pause) {
        asio::steady_timer timer{loop_, pause};
        co_await timer.async_wait(asio::use_awaitable);
    }

    void report_progress() {
        if (std::exchange(reported_, answered_) < plan_.buyers.count()) plan_.on_progress(answered_);
        if (answered_ == plan_.buyers.count() && payers_ > 0)
            plan_.on_late_payments(payments_settled_, payers_);
    }

    void give_up_on_the_slow() {
        const auto now = Clock::now();
        for (Connection& connection : connections_) connection.abandon_if_begun_before(now - reply_timeout);
        if (loop_.stopped() || now - last_headway_ < plan_.patience) return;
        throw std::runtime_error{fmt::format(
            "gave up after {} without a final answer, with {} of {} buyers served. The last answer: {}",
            format_duration(plan_.patience), answered_, plan_.buyers.count(), last_trouble_)};
    }

    const CrowdPlan& plan_;
    const std::string buying_path_ = fmt::format("/voucher-order/seckill/{}", plan_.sale);
    asio::io_context loop_{1};
    Site shop_{loop_, plan_.shop};
    Site admin_{loop_, plan_.admin};
    std::list<Connection> connections_;

    Tally tally_;
    std::int64_t sent_ = 0;
    std::int64_t answered_ = 0;
    std::int64_t reported_ = 0;
    std::int64_t payers_ = 0;
    std::int64_t payments_settled_ = 0;
    std::deque<OrderId> unpaid_;
    Clock::time_point started_ = Clock::now();
    Clock::time_point last_headway_ = started_;
    std::string last_trouble_ = "none";
};

}  // namespace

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

Tally send_crowd(const CrowdPlan& plan) {
    return Crowd{plan}.run();
}

}  // namespace seckill::cli::drill
