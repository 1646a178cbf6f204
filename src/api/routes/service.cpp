#include "api/routes/service.hpp"

#include <array>

#include "api/routes/order_replies.hpp"
#include "api/words.hpp"
#include "orders/payments.hpp"
#include "orders/set_aside.hpp"

namespace seckill::api {
namespace {

/// Asks each store one cheap question. What a silent store would have told is left out.
boost::json::object probe_stores(Stores& stores) {
    boost::json::object status;
    const auto probe = [&](std::string_view store, const auto& ask) {
        try {
            ask();
            status[store] = true;
        } catch (const std::exception&) {
            status[store] = false;  // Its connection has logged the cause.
        }
    };
    probe("redis", [&] {
        stores.redis.run("EXISTS", sales_key);
        const auto doubt = stores.redis.doubt_about(stores.redis.survey());
        const auto& [code, found, advice] = explain(doubt);
        boost::json::object told{{"when", when_wins_are_told(doubt)}, {"reason", code}, {"found", found}};
        if (!advice.empty()) told["faster"] = advice;
        status["winsTold"] = std::move(told);
    });
    probe("mysql", [&] {
        const auto loss = stores.mysql.open_loss();
        if (loss) status["loss"] = name(*loss);
        if (loss == LossState::restoring) return;
        status["setAside"] = orders::count_set_aside(stores.mysql.connection());
        status["strayPayments"] = orders::count_due_payments(stores.mysql.connection());
    });
    probe("rabbitmq", [&] {
        status["queue"] = stores.queues.orders().messages;
        status["parked"] = stores.queues.parked().messages;
    });
    // A process that has never reached MySQL could only guess.
    if (const auto zone = stores.installation.get()->conventions.time_zone; !zone.empty()) {
        status["timeZone"] = zone;
        const auto& currency = stores.mysql.options().currency;
        status["currency"] = currency.code();
        status["currencyDigits"] = currency.digits();
    }
    return status;
}

/// A probe of a silent store takes seconds, so the requests that piled up meanwhile share its result.
boost::json::object recent_status(Stores& stores) {
    thread_local boost::json::object status;
    thread_local Clock::time_point probed;
    if (status.empty() || Clock::now() - probed >= std::chrono::milliseconds{500}) {
        status = probe_stores(stores);
        probed = Clock::now();
    }
    return status;
}

Task<http::Response> show_status(const Call& call) {
    const auto& context = call.context;
    const auto* const token = AdminToken::find(context.site.tokens, call.request.authorization);
    boost::json::array scopes;
    for (const auto scope : {Access::read, Access::redeem, Access::orders, Access::sales, Access::sessions}) {
        if (token != nullptr && token->allows(scope)) scopes.emplace_back(name(scope));
    }
    const auto probe = [](Stores& stores) { return recent_status(stores); };
    auto status = co_await context.lanes.of(Lane::status).run(context.loop, probe);
    if (!status) co_return try_again_for_shop(Outcome::busy, "too many requests are waiting for the status");
    (*status)["scopes"] = std::move(scopes);
    co_return success(std::move(*status));
}

/// With connections of its own, as the command has: a trial must leave nothing on a worker's.
Reply run_doctor(const Call&, Stores& stores) {
    Stores fresh{{stores.redis.options(), stores.mysql.options(), stores.queues.options(), stores.policy}};
    return success(findings_json(doctor::check_and_try_servers(fresh)));
}

Reply show_parked(const Call& call, Stores& stores) {
    const auto limit = page_limit(call.query());
    boost::json::array list;
    carry::for_parked(stores, [&](const carry::Parked& message) {
        stores.check_wanted();
        if (list.size() < limit) list.push_back(parked_json(message, 1000));
    });
    return success(std::move(list));
}

template <carry::Sifted (*Sift)(Stores&, carry::From)>
Reply sift_parked(const Call& call, Stores& stores) {
    carry::Sifted sifted;
    const auto sift = [&]() -> Answer<std::int64_t> {
        stores.may_have_changed = true;
        sifted = Sift(stores, {});
        return sifted.taken;
    };
    return noting_the_end(stores, call.key(), sift).map([&](std::int64_t) {
        return Result{success({{"taken", sifted.taken}, {"left", sifted.left}})};
    });
}

}  // namespace

std::string_view level_of(const doctor::Finding& finding) {
    constexpr std::array<std::string_view, 3> names{"ok", "unknown", "problem"};
    return names[static_cast<std::size_t>(finding.level)];
}

boost::json::array findings_json(const std::vector<doctor::Finding>& findings) {
    boost::json::array list;
    for (const auto& finding : findings) {
        boost::json::object item{{"level", level_of(finding)}, {"server", finding.subject}};
        boost::json::object words;
        const auto add = [&](std::string_view field, const Phrase& said) {
            item[field] = said.text;
            words[field] = words_json(said);
        };
        add("check", finding.check);
        add("found", finding.detail);
        if (finding.level == doctor::Finding::Level::problem) {
            add("promise", finding.promise);
            add("change", finding.advice);
        } else if (!finding.advice.text.empty()) {
            add("faster", finding.advice);
        }
        item["words"] = std::move(words);
        list.push_back(std::move(item));
    }
    return list;
}

boost::json::object parked_json(const carry::Parked& message, std::size_t most_bytes) {
    return {{"bytes", message.body.size()},
            {"readable", !message.fault},
            {"reason", message.fault.value_or("readable now")},
            {"body", printable(message.body, most_bytes)}};
}

std::span<const Route> service_routes() {
    static constexpr std::array routes{
        Route{"GET", "/admin/status", Access::read, show_status},
        Route{"POST", "/admin/doctor", Access::sales, run_doctor, Lane::slow},
        Route{"GET", "/admin/parked", Access::read, show_parked, Lane::slow},
        Route{"POST", "/admin/parked/replay", Access::sales, sift_parked<carry::replay_parked>, Lane::slow,
              takes_nothing},
        Route{"POST", "/admin/parked/discard", Access::sales, sift_parked<carry::discard_parked>, Lane::slow,
              takes_nothing},
    };
    return routes;
}

}  // namespace seckill::api
