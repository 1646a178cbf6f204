#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "admin_pages.hpp"
#include "api/demo_sales.hpp"
#include "api/routes/order_replies.hpp"
#include "demo_pages.hpp"
#include "draw_pages.hpp"
#include "login/test_logins.hpp"

namespace seckill::api {
namespace {

std::string_view type_of_page(std::string_view file) {
    if (file.ends_with(".html")) return "text/html; charset=utf-8";
    if (file.ends_with(".css")) return "text/css; charset=utf-8";
    if (file.ends_with(".svg")) return "image/svg+xml; charset=utf-8";
    return "text/javascript; charset=utf-8";
}

/// The page of a draw also asks the drand relay that its reader names.
enum class MayAsk : std::uint8_t { own_origin, any_origin };

template <const auto& Files, MayAsk Reach = MayAsk::own_origin>
Task<http::Response> show_page(const Call& call) {
    const auto wanted = call.parameter.empty() ? "index.html" : call.parameter;
    const auto file = std::ranges::find(Files, wanted, [](const auto& each) { return each.name; });
    if (file == Files.end()) {
        co_return failure(404, "not_found", "There is no such file");
    }
    co_return {
        .content_type = type_of_page(wanted),
        .headers = fmt::format(
            "Content-Security-Policy: default-src 'self'; img-src 'self' data:; frame-ancestors 'none'{}\r\n"
            "X-Content-Type-Options: nosniff\r\nCache-Control: no-cache\r\n",
            Reach == MayAsk::any_origin ? "; connect-src *" : ""),
        .shared_body = http::SharedText{file->text}};
}

/// The pages link to each other relatively, which needs the slash. So does the redirection, for a proxy's
/// prefix.
Task<http::Response> add_slash(const Call& call) {
    const auto path = call.request.path();
    const auto query = std::string_view{call.request.target}.substr(path.size());
    co_return {.status = 308, .headers = fmt::format("Location: {}/{}\r\n", path.substr(1), query)};
}

/// The bare address is the first that `up --demo` prints. It leads there only for now, so no browser may keep
/// the way.
Task<http::Response> lead_to_demo(const Call& /*call*/) {
    co_return {.status = 307, .headers = "Location: demo/\r\n"};
}

/// The demo's routes need no token, and a browser sends a simple POST for any page without asking first.
std::optional<http::Response> refuse_other_origin(const Call& call) {
    const std::string_view origin = call.request.origin;
    if (origin.empty() || origin.ends_with("://" + call.request.host)) return std::nullopt;
    return failure(403, "origin_not_allowed", "Only the demo's own pages may call its routes");
}

Reply create_demo_logins(const Call& call, Stores& stores) {
    if (auto refusal = refuse_other_origin(call)) return std::move(*refusal);
    const login::TestLogins logins{required(call.body().integer("count", 1, 2000), "count"),
                                   login::TestLogins::Purpose::demo};
    logins.create(stores);
    boost::json::array tokens;
    for (std::int64_t index = 0; index < logins.count(); ++index) tokens.emplace_back(logins.token(index));
    return success(std::move(tokens));
}

Reply open_demo_sale(const Call& call, Stores& stores) {
    if (auto refusal = refuse_other_origin(call)) return std::move(*refusal);
    const auto& fields = call.body();
    DemoSale sale{.kind = parse_demo_kind(fields.filled_text("kind", 100))};
    sale.stock = fields.integer("stock", 1, 1000).value_or(sale.stock);
    if (const auto seconds = fields.integer("payWithin", 1, 3600))
        sale.pay_within = std::chrono::seconds{*seconds};
    if (const auto seconds = fields.integer("drawsIn", 1, 3600))
        sale.draws_in = std::chrono::seconds{*seconds};
    return success(number(create_demo_sale(stores, sale)));
}

Task<http::Response> pay_in_demo(const Call& call) {
    const auto id = call.id<OrderId>();
    if (auto refusal = refuse_other_origin(call)) co_return std::move(*refusal);
    // A buyer reaches only their own orders, and this kind of buyer has none in a real sale.
    if (!is_rehearsal_buyer(call.buyer.id))
        co_return reply_to_buyer(Denied{Denial::no_such_order}, call.context.site.language);
    co_return co_await change_order(call, {.order = id,
                                           .instruction = {.change = Change::pay,
                                                           .actor = std::string{by_buyer},
                                                           .by_holder = true,
                                                           .payment = {.id = fmt::format("demo-{}", id)}},
                                           .buyer = call.buyer});
}

}  // namespace

std::span<const Route> console_routes() {
    static constexpr std::array routes{
        Route{"GET", "/console", Access::anyone, add_slash},
        Route{"GET", "/console/", Access::anyone, show_page<admin_pages::files>},
        Route{"GET", "/console/{file}", Access::anyone, show_page<admin_pages::files>},
    };
    return routes;
}

std::span<const Route> draw_page_routes() {
    static constexpr std::array routes{
        Route{"GET", "/draw", Access::anyone, add_slash},
        Route{"GET", "/draw/", Access::anyone, show_page<draw_pages::files, MayAsk::any_origin>},
        Route{"GET", "/draw/{file}", Access::anyone, show_page<draw_pages::files, MayAsk::any_origin>},
    };
    return routes;
}

std::span<const Route> demo_routes() {
    static constexpr std::array routes{
        Route{"POST", "/demo/sessions", Access::anyone, create_demo_logins},
        Route{"POST", "/demo/sales", Access::anyone, open_demo_sale},
        Route{"POST", "/demo/orders/{orderId}/pay", Access::buyer, pay_in_demo},
        Route{"GET", "/", Access::anyone, lead_to_demo},
        Route{"GET", "/demo", Access::anyone, add_slash},
        Route{"GET", "/demo/", Access::anyone, show_page<demo_pages::files>},
        Route{"GET", "/demo/{file}", Access::anyone, show_page<demo_pages::files>},
    };
    return routes;
}

}  // namespace seckill::api
