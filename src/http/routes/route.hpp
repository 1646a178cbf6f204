#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "domain/denial.hpp"
#include "domain/text.hpp"
#include "gateway/gateway.hpp"
#include "http/json/fields.hpp"
#include "http/server/message.hpp"
#include "http/site.hpp"
#include "records/requests.hpp"

namespace seckill::http {

/// What one event loop's routes work with.
struct Context {
    const Site& site;
    /// Null in a process without that role.
    gateway::Gateway* gateway;
    gateway::Shared& shared;
    operations::Workers& shop_workers;
    const std::atomic<bool>& stopping;
};

/// A request that has found its route and may use it.
struct Call {
    const Request& request;
    const Context& context;
    /// What stood at the `{name}` of the route's pattern, and that name.
    std::string_view parameter;
    std::string_view parameter_name;
    /// The admin token's name, or the signed-in buyer.
    std::string_view actor;
    domain::BuyerId buyer{};

    [[nodiscard]] const domain::Zone& zone() const { return context.site.zone; }

    template <domain::Id T>
    [[nodiscard]] T id() const {
        const auto parsed = domain::parse_id<T>(parameter);
        if (!parsed)
            throw domain::Invalid{parameter_name, "must be a whole number from 0 to 9223372036854775807"};
        return *parsed;
    }

    [[nodiscard]] Fields body() const { return Fields::from_body(request.body); }
    [[nodiscard]] Fields query() const { return Fields::from_query(request.target); }
    /// The request's `Idempotency-Key`, tied to its path and to `content`.
    [[nodiscard]] std::optional<records::RequestKey> key(std::string_view content = {}) const;
};

/// A response whose body may go on: `rest` gives part after part, and an empty one at the end.
struct Result {
    Result(Response first) : response{std::move(first)} {}

    Response response;
    std::function<std::string(operations::Stores&)> rest;
};

using Reply = domain::Answer<Result>;

struct Route {
    /// Runs on the event loop, and must not block.
    using OnLoop = void (*)(const Call&, const Responder&);
    /// Runs on a worker. After `order_queued` it is run again, for up to 2 s.
    using OnWorker = Reply (*)(const Call&, operations::Stores&);

    std::string_view method;
    std::string_view pattern;
    Access access = Access::anyone;
    std::variant<OnLoop, OnWorker> handler;
};

/// The text at the pattern's `{name}`, if the path fits it.
std::optional<std::string_view> match(std::string_view pattern, std::string_view path);
std::string_view parameter_name(std::string_view pattern);

// One table for each part of the API.
std::span<const Route> buyer_routes();
std::span<const Route> sale_routes();
std::span<const Route> order_routes();
std::span<const Route> health_routes();
std::span<const Route> console_routes();
std::span<const Route> demo_routes();

}  // namespace seckill::http
