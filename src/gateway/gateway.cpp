#include "gateway/gateway.hpp"

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "domain/text.hpp"
#include "gateway/activity_log.hpp"
#include "gateway/admissions.hpp"
#include "gateway/catalog.hpp"
#include "gateway/jwt.hpp"
#include "gateway/loss_check.hpp"
#include "gateway/permit_queue.hpp"
#include "gateway/sessions.hpp"
#include "gateway/shop_window.hpp"
#include "metrics/metrics.hpp"

namespace seckill::gateway {
namespace {

namespace asio = boost::asio;
using domain::Outcome;

constexpr std::size_t longest_session_token = 256;
/// Up to about here a round trip for their sessions costs more than reading them in the script does.
constexpr std::size_t few_buyers = 32;

}  // namespace

class Gateway::Core {
public:
    Core(asio::io_context& loop, const Options& options, Shared& shared)
        : options_{options},
          limits_{shared.limits},
          keys_{options.redis.redis.topology},
          redis_{loop.get_executor(), options.redis.redis},
          sessions_{loop, options},
          admissions_{loop,
                      options,
                      {.decided = [this](Purchase& purchase, domain::Verdict verdict,
                                         auto stock) { finish(purchase, verdict, stock); },
                       .undecided = [this](Purchase& purchase) { reconsider(std::move(purchase)); },
                       .doubtful = [this](const std::vector<domain::Win>& wins) { loss_check_.add(wins); }}},
          permits_{loop,
                   {.due = [this](Purchase& purchase) { admissions_.add(std::move(purchase)); },
                    .turned_away = [this](Purchase& purchase) { finish(purchase, {Outcome::busy}); }}},
          loss_check_{loop, shared.workers},
          catalog_{loop, shared.workers, shared.edits},
          ticker_{loop} {
        const auto rethrow = [](const std::exception_ptr& bug) {
            if (bug) std::rethrow_exception(bug);
        };
        asio::co_spawn(loop, admissions_.run(), rethrow);
        asio::co_spawn(loop, keep_time(), rethrow);
    }

    void buy(Purchase purchase, std::string_view token, std::uint64_t address) {
        if (++waiting_ > options_.max_waiting || !limits_.admits_address(address, purchase.began)) {
            finish(purchase, {Outcome::busy});
            return;
        }
        token = domain::bearer_token(token).value_or(token);
        if (waiting_ <= few_buyers && script_may_read_sessions_ && is_session(token)) {
            purchase.session = sessions_.unread(token);
            admissions_.add(std::move(purchase));
        } else {
            identify(token, once_identified(std::move(purchase)));
        }
    }

    void identify(std::string_view token, std::function<void(Identity)> done) {
        token = domain::bearer_token(token).value_or(token);
        if (is_jwt(token)) {
            const auto profile = verify_jwt(token, options_.jwt_secret, domain::now());
            done(profile ? Identity{profile->id} : tl::unexpected{Outcome::unauthorized});
        } else if (is_session(token)) {
            sessions_.identify(sessions_.unread(token), std::move(done));
        } else {
            done(tl::unexpected{Outcome::unauthorized});
        }
    }

    void read_profile(std::string_view token, domain::BuyerId buyer,
                      std::function<void(std::optional<Profile>)> done) {
        token = domain::bearer_token(token).value_or(token);
        if (is_jwt(token)) {
            done(verify_jwt(token, options_.jwt_secret, domain::now()));
        } else {
            sessions_.read_profile(token, buyer, std::move(done));
        }
    }

    void read_offers(Catalog::Key which, ShopWindow::Done done) { window_.read(which, std::move(done)); }

    /// Counts a request as waiting until it is answered. Past the bound it answers `refusal` and returns
    /// nothing.
    template <typename Answer>
    std::function<void(Answer)> enter(std::function<void(Answer)> done,
                                      std::type_identity_t<Answer> refusal) {
        if (waiting_ >= options_.max_waiting) {
            done(std::forward<Answer>(refusal));
            return nullptr;
        }
        ++waiting_;
        return [this, done = std::move(done)](Answer answer) {
            --waiting_;
            done(std::forward<Answer>(answer));
        };
    }

    [[nodiscard]] bool ready() const { return admissions_.ready(); }

    void hurry() { permits_.close_after(Clock::now() + std::chrono::seconds{2}); }

    void close() {
        closed_ = true;
        permits_.close_after({});
        ticker_.cancel();
        admissions_.close();
        sessions_.close();
        redis_.close();
    }

private:
    [[nodiscard]] bool is_jwt(std::string_view token) const {
        return !options_.jwt_secret.empty() && looks_like_jwt(token);
    }

    [[nodiscard]] bool is_session(std::string_view token) const {
        return !token.empty() && token.size() <= longest_session_token && !is_jwt(token);
    }

    std::function<void(Identity)> once_identified(Purchase purchase) {
        return [this, purchase = std::move(purchase)](Identity identity) mutable {
            if (!identity) {
                finish(purchase, {identity.error()});
                return;
            }
            purchase.buyer = *identity;
            await_turn(std::move(purchase));
        };
    }

    void await_turn(Purchase purchase) {
        const auto now = Clock::now();
        const auto turn = limits_.turn_of(purchase.buyer, now);
        if (!turn) {
            finish(purchase, {Outcome::busy});
        } else if (*turn <= now) {
            admissions_.add(std::move(purchase));
        } else {
            permits_.add(*turn, std::move(purchase));
        }
    }

    void reconsider(Purchase purchase) {
        if (auto session = std::exchange(purchase.session, {})) {
            sessions_.identify(std::move(*session), once_identified(std::move(purchase)));
        } else {
            explain_missing_sale(std::move(purchase));
        }
    }

    /// A sale that exists and has no keys is about to be loaded by the keeper.
    void explain_missing_sale(Purchase purchase) {
        const auto sale = purchase.sale;
        catalog_.find(
            sale, [this, purchase = std::move(purchase)](const std::shared_ptr<const Catalog::Page>& page) {
                auto outcome = Outcome::busy;
                if (page && page->sales.empty()) outcome = Outcome::no_such_sale;
                if (page && !page->sales.empty() && page->sales.front().retired) outcome = Outcome::ended;
                finish(purchase, {outcome});
            });
    }

    void finish(const Purchase& purchase, domain::Verdict verdict, std::optional<std::int64_t> stock = {}) {
        --waiting_;
        const auto latency = std::chrono::ceil<std::chrono::microseconds>(Clock::now() - purchase.began);
        metrics::all().replies[index(verdict.outcome)].add();
        metrics::all().purchase_microseconds.observe(latency.count());
        activity_.count(purchase.sale, verdict.outcome, latency, stock);
        purchase.done(verdict);
    }

    /// Wakes on each half second of the wall clock, so that all gateways cut their seconds alike.
    asio::awaitable<void> keep_time() {
        constexpr std::chrono::milliseconds period{500};
        auto second = std::chrono::floor<std::chrono::seconds>(domain::now());
        std::int64_t reported_waiting = 0;
        while (!closed_) {
            ticker_.expires_after(period - domain::now().time_since_epoch() % period);
            co_await ticker_.async_wait(asio::as_tuple(asio::use_awaitable));
            admissions_.tick();
            loss_check_.resume();
            const auto waiting = static_cast<std::int64_t>(waiting_);
            metrics::all().waiting += waiting - std::exchange(reported_waiting, waiting);
            if (const auto now = std::chrono::floor<std::chrono::seconds>(domain::now()); now != second) {
                auto request = activity_.flush(keys_, std::exchange(second, now));
                if (!request.empty()) redis_.send(std::move(request), [](const redis::Replies&) {});
            }
        }
    }

    Options options_;
    Limits& limits_;
    bool script_may_read_sessions_ =
        !limits_.counts_buyers() && options_.redis.redis.topology != redis::Topology::cluster;
    stock::Keys keys_;
    redis::Client redis_;
    Sessions sessions_;
    Admissions admissions_;
    PermitQueue permits_;
    LossCheck loss_check_;
    Catalog catalog_;
    ShopWindow window_{catalog_, redis_, keys_};
    ActivityLog activity_;
    asio::steady_timer ticker_;
    std::size_t waiting_ = 0;
    bool closed_ = false;
};

Gateway::Gateway(asio::io_context& loop, const Options& options, Shared& shared)
    : core_{std::make_unique<Core>(loop, options, shared)} {}

Gateway::~Gateway() = default;

void Gateway::buy(domain::SaleId sale, std::string_view token, std::uint64_t address,
                  std::function<void(domain::Verdict)> done) {
    core_->buy({.sale = sale, .began = Clock::now(), .done = std::move(done)}, token, address);
}

void Gateway::identify(std::string_view token, std::function<void(Identity)> done) {
    if (auto counted = core_->enter(std::move(done), tl::unexpected{Outcome::busy}))
        core_->identify(token, std::move(counted));
}

void Gateway::read_profile(std::string_view token, std::function<void(tl::expected<Profile, Outcome>)> done) {
    identify(token, [this, kept = std::string{token}, done = std::move(done)](Identity identity) {
        if (!identity) {
            done(tl::unexpected{identity.error()});
            return;
        }
        core_->read_profile(kept, *identity, [done](std::optional<Profile> profile) {
            profile ? done(std::move(*profile)) : done(tl::unexpected{Outcome::busy});
        });
    });
}

void Gateway::read_offers(Catalog::Key which, ShopWindow::Done done) {
    if (auto counted = core_->enter(std::move(done), std::nullopt))
        core_->read_offers(which, std::move(counted));
}

bool Gateway::ready() const {
    return core_->ready();
}

void Gateway::hurry() {
    core_->hurry();
}

void Gateway::close() {
    core_->close();
}

}  // namespace seckill::gateway
