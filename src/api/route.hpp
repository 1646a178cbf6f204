#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "api/lanes.hpp"
#include "api/site.hpp"
#include "api/turns.hpp"
#include "base/text.hpp"
#include "http/message.hpp"
#include "journal/requests.hpp"
#include "model/denial.hpp"
#include "model/input.hpp"
#include "purchase/gateway.hpp"

namespace seckill::api {

class LongPolls;
struct OrderBatches;
class PublicPages;

/// What one event loop's routes work with.
struct Context {
    boost::asio::io_context& loop;
    const Site& site;
    /// Null in a process without that role.
    std::shared_ptr<purchase::Gateway> gateway;
    purchase::ProcessParts& process;
    Lanes& lanes;
    std::shared_ptr<OrderBatches> batches;
    std::shared_ptr<Turns> turns;
    std::shared_ptr<LongPolls> long_polls;
    std::shared_ptr<PublicPages> pages;
    const std::atomic<bool>& stopping;
};

/// A request that has found its route and may use it.
struct Call {
    const http::Request& request;
    const Context& context;
    std::string_view pattern;
    /// What stood at the `{name}` of the route's pattern, and that name.
    std::string_view parameter;
    std::string_view parameter_name;
    std::string_view second_parameter;
    /// The admin token's name, or the signed-in buyer. A reload may take that token away meanwhile.
    std::string actor;
    Buyer buyer;
    mutable std::unique_ptr<Input> parsed_body;
    mutable std::unique_ptr<Input> parsed_query;
    /// The route has read every field of the body, and has not kept it.
    mutable bool body_used_up = false;

    [[nodiscard]] bool by_shop() const { return !actor.empty(); }
    [[nodiscard]] const Zone& zone() const { return context.site.zone; }

    template <Id T>
    [[nodiscard]] T id() const {
        const auto parsed = parse_id<T>(parameter);
        if (!parsed) throw Invalid{parameter_name, "must be a whole number from 0 to 9223372036854775807"};
        return *parsed;
    }

    /// The parameter without its percent-encoding.
    [[nodiscard]] std::string text() const;

    [[nodiscard]] const Input& body() const;
    [[nodiscard]] const Input& query() const;
    /// Every value of a parameter that may be repeated.
    [[nodiscard]] std::vector<std::string> query_values(std::string_view name) const;
    /// False if the body is missing or blank.
    [[nodiscard]] bool has_body() const { return !trim(request.body).empty(); }
    [[nodiscard]] bool has_query() const { return request.target.find('?') != std::string::npos; }
    /// Says that the route has read all of the body, which is then not held while the route waits.
    void done_with_body() const;
    /// Throws `Invalid` for a query with so many parameters that reading it would hold up the loop.
    void refuse_long_query() const;
    /// Names what the route did not read of the body and the query.
    [[nodiscard]] std::vector<std::string> warnings() const;
    /// The request's `Idempotency-Key`, tied to its path and to `content`.
    [[nodiscard]] std::optional<RequestKey> key(std::string_view content = {}) const;
};

/// A response whose body may go on: `rest` gives part after part, and an empty one at the end.
struct Result {
    Result(http::Response first) : response{std::move(first)} {}

    http::Response response;
    std::function<std::string(Stores&)> rest;
};

using Reply = Answer<Result>;

/// The only fields that a route takes. A call that cannot be undone must not act on half of what its sender
/// meant, so the dispatcher refuses any other field before the route runs. Where there is no list, the route
/// reads what it knows, and the reply's `warnings` name the rest.
struct Takes {
    using Names = std::span<const std::string_view>;

    /// With a list, a body must be a JSON object, and its fields are refused in the query.
    std::optional<Names> body;
    std::optional<Names> query;

    /// Throws `Invalid`.
    void check(const Call& call) const;
};

inline constexpr Takes takes_nothing{.body = Takes::Names{}, .query = Takes::Names{}};

struct Route {
    /// Runs on the event loop, and must not block.
    using OnLoop = Task<http::Response> (*)(const Call&);
    /// Runs on a worker. After `order_queued` it is run again, for up to 2 s.
    using OnWorker = Reply (*)(const Call&, Stores&);

    std::string_view method;
    std::string_view pattern;
    Access access = Access::anyone;
    std::variant<OnLoop, OnWorker> handler;
    /// Of a worker for the shop.
    Lane lane = Lane::usual;
    Takes takes;
    /// What a `GET` that needs no admin token costs in `Turns`. One without a cost never waits there.
    std::optional<Turns::Cost> cost = Turns::from_memory;
    /// A caller whose admin token allows the route may send `http::max_large_body_bytes`.
    bool takes_large_body = false;

    [[nodiscard]] constexpr Route costing(std::optional<Turns::Cost> each_call) const {
        auto route = *this;
        route.cost = each_call;
        return route;
    }

    [[nodiscard]] constexpr Route with_large_body() const {
        auto route = *this;
        route.takes_large_body = true;
        return route;
    }
};

// One table for each part of the API.
std::span<const Route> buyer_routes();
std::span<const Route> public_routes();
std::span<const Route> line_routes();
std::span<const Route> sale_routes();
std::span<const Route> campaign_routes();
std::span<const Route> buyer_record_routes();
std::span<const Route> order_routes();
std::span<const Route> order_change_routes();
std::span<const Route> money_routes();
std::span<const Route> login_routes();
std::span<const Route> health_routes();
std::span<const Route> console_routes();
std::span<const Route> draw_page_routes();
std::span<const Route> demo_routes();

/// Throws `Invalid` for what cannot be one.
std::string read_idempotency_key(std::string_view text);

}  // namespace seckill::api
