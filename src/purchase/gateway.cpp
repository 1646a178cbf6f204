#include "purchase/gateway.hpp"

#include <cassert>
#include <deque>

#include <fmt/core.h>
#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "base/log.hpp"
#include "store/redis/ask.hpp"

namespace seckill::purchase {
namespace {

namespace asio = boost::asio;

metrics::Gauge waiting_requests = metrics::backlog("waiting");
metrics::Histogram purchase_microseconds{
    {"purchase_duration_seconds", "From reading a purchase to its verdict."}, latency_bounds, 1e-6};
std::deque<metrics::Counter> replies_by_outcome = [] {
    std::deque<metrics::Counter> counters;
    for (const auto code : outcome_names)
        counters.emplace_back(metrics::Description{"replies_total", "Replies to purchases.",
                                                   fmt::format(R"(code="{}")", code)});
    return counters;
}();

login::Groups groups_for(const std::shared_ptr<const Rules>& rules) {
    return rules && !rules->required_group.empty() ? login::Groups::read : login::Groups::skip;
}

Decision refusal_of_banned_buyer() {
    return {{.outcome = Outcome::not_eligible, .is_banned = true}};
}

}  // namespace

/// Counts a request as waiting for as long as it lives.
class Gateway::Waiting {
public:
    explicit Waiting(Gateway& gateway) : gateway_{gateway} { ++gateway_.waiting_; }
    Waiting(const Waiting&) = delete;
    ~Waiting() { --gateway_.waiting_; }

    [[nodiscard]] bool too_many(Urgency urgency) const {
        const std::size_t room = gateway_.options_.max_waiting;
        if (urgency == Urgency::change) return gateway_.waiting_ > room;
        const bool shed = gateway_.waiting_ > (room + 1) / 2;
        if (shed) polls_shed.add();
        return shed;
    }

private:
    Gateway& gateway_;
};

Gateway::Gateway(asio::io_context& loop, const Options& options, ProcessParts& process)
    : options_{options},
      limits_{process.limits},
      bans_{process.bans},
      redis_{loop.get_executor(), options.redis.redis},
      histories_{loop, process.impatient_workers},
      watch_{loop, redis_, options.redis, histories_},
      sessions_{loop,
                {options.redis.redis, options.session_ttl, options.verifier, options.max_waiting},
                histories_},
      admissions_{loop, options},
      rows_{loop, process.impatient_workers, options.max_waiting},
      permits_{loop},
      announcer_{loop, redis_},
      catalog_{loop, process.workers, process.edits},
      window_{loop, catalog_, redis_, keys_},
      clock_offset_{loop, std::bind_front(&Gateway::read_clock_offset, this)},
      ticker_{loop} {
    const auto rethrow = [](const std::exception_ptr& bug) {
        if (bug) std::rethrow_exception(bug);
    };
    asio::co_spawn(loop, keep_time(), rethrow);
}

/// The whole of a purchase: identify, each gate in order, admit. Strangers use up no permits.
Task<Decision> Gateway::decide(const Purchase& purchase, Clock::time_point began) {
    const auto& [sale, token, address, action, quantity, request] = purchase;
    const bool wants_units = action == Action::buy || action == Action::enter;
    const Waiting waiting{*this};
    if (waiting.too_many(action == Action::look ? Urgency::poll : Urgency::change) ||
        (wants_units && !limits_.admits_address(address, began)))
        co_return {{Outcome::busy}};

    if (wants_units && !bans_.latest().is_known) co_return {{Outcome::busy}};

    // For a plain purchase, whose buyer no gate needs to know, the script reads the session itself and saves
    // a round trip. It leaves a session that names no plain number to the longer way below.
    const bool plain = action == Action::buy && quantity == 1 && !admissions_.rules_of(sale);
    const bool has_bans = !bans_.latest().buyers.empty();
    if (plain && !limits_.counts_buyers() && sessions_.script_can_read(token) &&
        (!has_bans || bans_.latest().is_in_redis) && readings_in_script_.spend()) {
        if (auto decision = co_await admissions_.admit({.sale = sale,
                                                        .session = sessions_.unread(token),
                                                        .may_be_banned = has_bans,
                                                        .request = request})) {
            if (decision->stock) readings_in_script_.reward();  // Without it, Redis has not answered.
            if (decision->session_time_left)
                sessions_.extend(sessions_.unread(token), *decision->session_time_left);
            co_return std::move(*decision);
        }
    }

    auto rules = admissions_.rules_of(sale);
    auto buyer = co_await sessions_.identify(token, groups_for(rules));
    if (!buyer) co_return {{buyer.error()}};
    if (wants_units && bans_.latest().buyers.contains(buyer->id)) co_return refusal_of_banned_buyer();

    if (wants_units && limits_.counts_buyers()) {
        const auto now = Clock::now();
        const auto turn = limits_.turn_of(buyer->id, now);
        if (!turn || (*turn > now && !co_await permits_.wait_until(*turn))) co_return {{Outcome::busy}};
        if (bans_.latest().buyers.contains(buyer->id)) co_return refusal_of_banned_buyer();
    }

    // The script checks the rules. If this gateway's idea of them was out of date, it learns them and asks
    // again.
    const auto ticket = action == Action::enter ? random_ticket() : Ticket{};
    for (int tries = 0; tries < 4; ++tries) {
        auto admission = co_await admissions_.admit({.sale = sale,
                                                     .action = action,
                                                     .quantity = quantity,
                                                     .ticket = ticket,
                                                     .buyer = &*buyer,
                                                     .rules = rules,
                                                     .request = request});
        if (admission) co_return std::move(*admission);
        assert(admission.error() != Undecided::session_unread);
        if (const auto learnt = admissions_.rules_of(sale); std::exchange(rules, learnt) == learnt) break;
        if (groups_for(rules) == login::Groups::read)
            buyer = co_await sessions_.identify(token, login::Groups::read);
        if (!buyer) co_return {{buyer.error()}};
    }
    co_return {{co_await explain_missing_sale(sale)}};
}

KeyTag Gateway::key_tag_of(SaleId sale) const {
    const auto rules = admissions_.rules_of(sale);
    return {sale, rules ? rules->campaign : 0};
}

/// A sale that exists and has no keys is loaded by the keeper, who looks at active sales first.
Task<Outcome> Gateway::explain_missing_sale(SaleId sale) {
    const auto page = co_await catalog_.find(sale);
    if (!page) co_return Outcome::busy;
    if (page->sales.empty()) co_return Outcome::no_such_sale;
    if (page->sales.front().retired) co_return Outcome::ended;
    if (!announcer_.keep_active(page->sales.front().key_tag(), Clock::now())) announcer_.announce();
    co_return Outcome::busy;
}

Task<Verdict> Gateway::buy(Purchase purchase) {
    const auto began = Clock::now();
    auto decision = co_await decide(purchase, began);
    auto& verdict = decision.verdict;
    const bool wants_units = purchase.action == Action::buy || purchase.action == Action::enter;
    auto now = Clock::now();
    // A buyer's list finds a queued order only in an active sale.
    const bool changed_something = verdict.outcome == Outcome::won || verdict.outcome == Outcome::entered;
    if (purchase.action != Action::look && changed_something &&
        !announcer_.keep_active(key_tag_of(purchase.sale), now))
        co_await announcer_.announced();
    if (verdict.outcome == Outcome::won)
        log::order(log::Level::info, "order_won",
                   {{"order", *verdict.order}, {"sale", purchase.sale}, {"units", purchase.quantity}},
                   *purchase.request);
    if (decision.backing) {
        if (!co_await rows_.stored(*decision.backing))
            verdict = {purchase.action == Action::look ? Outcome::busy : Outcome::unconfirmed};
        now = Clock::now();
    }
    if (!wants_units) co_return std::move(verdict);
    const auto latency = std::chrono::ceil<std::chrono::microseconds>(now - began);
    replies_by_outcome[index(verdict.outcome)].add();
    purchase_microseconds.observe(latency.count());
    activity_.count(purchase.sale, verdict.outcome, latency, decision.stock);
    co_return std::move(verdict);
}

Task<login::Identity> Gateway::identify(std::string_view token, Urgency urgency) {
    const Waiting waiting{*this};
    if (waiting.too_many(urgency)) co_return tl::unexpected{Outcome::busy};
    co_return co_await sessions_.identify(token);
}

Task<tl::expected<login::Profile, Outcome>> Gateway::read_profile(std::string_view token) {
    const auto buyer = co_await identify(token, Urgency::poll);
    if (!buyer) co_return tl::unexpected{buyer.error()};
    auto profile = co_await sessions_.read_profile(token, *buyer);
    if (!profile) co_return tl::unexpected{Outcome::busy};
    co_return std::move(*profile);
}

Task<ShopWindow::Reading> Gateway::read_offers(Catalog::Key which) {
    const Waiting waiting{*this};
    if (waiting.too_many(Urgency::poll)) co_return nullptr;
    co_return co_await window_.read(std::move(which));
}

Task<std::optional<Outcome>> Gateway::why_not_public(SaleId sale) {
    const auto page = co_await catalog_.find(sale);
    if (!page) co_return Outcome::busy;
    if (!page->withheld) co_return page->sales.empty() ? std::optional{Outcome::no_such_sale} : std::nullopt;
    const auto offers = co_await read_offers(sale);
    if (!offers) co_return Outcome::busy;
    co_return offers->empty() ? std::optional{Outcome::no_such_sale} : std::nullopt;
}

Task<Instant> Gateway::read_time() {
    const auto offset = co_await clock_offset_.get({});
    co_return current_time() + *offset;
}

Task<Gateway::ClockOffset::Reading> Gateway::read_clock_offset(std::monostate) {
    redis::Request request;
    request.add_keyless("TIME");
    const auto asked = current_time();
    const auto replies = co_await ask(redis_, std::move(request));
    Instant::duration offset{};
    if (!replies.front().failed()) {
        const auto& time = replies.front().array();
        const Instant in_redis{
            std::chrono::milliseconds{time.at(0).integer() * 1000 + time.at(1).integer() / 1000}};
        // Redis read its clock at some moment of the round trip, so only what lies outside of that is an
        // offset.
        offset = in_redis - std::clamp(in_redis, asked, std::max(asked, current_time()));
    }
    co_return {std::make_shared<const Instant::duration>(offset), std::chrono::seconds{1}};
}

std::optional<std::string_view> Gateway::why_not_ready() const {
    if (!admissions_.ready()) return "Redis does not answer";
    if (watch_.doubt() == Doubt::history_hidden) return explain(Doubt::history_hidden).found;
    return std::nullopt;
}

void Gateway::close() {
    closed_ = true;
    permits_.close_after({});
    ticker_.cancel();
    admissions_.close();
    rows_.close();
    histories_.close();
    sessions_.close();
    redis_.close();
}

/// Wakes on each half second of the wall clock, so that all gateways cut their seconds alike.
asio::awaitable<void> Gateway::keep_time() {
    constexpr std::chrono::milliseconds period{500};
    auto second = std::chrono::floor<std::chrono::seconds>(current_time());
    std::int64_t reported_waiting = 0;
    while (!closed_) {
        ticker_.expires_after(period - current_time().time_since_epoch() % period);
        co_await ticker_.async_wait(asio::as_tuple(asio::use_awaitable));
        admissions_.tick();
        readings_in_script_.renew();
        bans_.latest();  // An idle loop must not keep an old list in memory.
        if (!closed_) watch_.tick();
        if (!closed_) announcer_.announce();
        const auto waiting = static_cast<std::int64_t>(waiting_);
        waiting_requests += waiting - std::exchange(reported_waiting, waiting);
        if (const auto now = std::chrono::floor<std::chrono::seconds>(current_time()); now != second) {
            auto request = activity_.flush(keys_, std::exchange(second, now));
            if (!request.empty()) redis_.send(std::move(request), [](const redis::Replies&) {});
        }
    }
}

}  // namespace seckill::purchase
