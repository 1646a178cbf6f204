#include <string>

#include <boost/json/parse.hpp>

#include "api/envelope.hpp"
#include "api/routes/order_replies.hpp"
#include "fuzz.hpp"
#include "http/parser.hpp"
#include "http/pattern.hpp"
#include "sales/terms_input.hpp"

namespace seckill::fuzz {
namespace {

std::optional<http::Request> read_in_pieces(std::string_view input, std::size_t piece) {
    http::Request request;
    http::RequestParser parser{request};
    std::string pending;
    for (std::size_t at = 0; at < input.size() && !parser.complete() && !parser.refusal(); at += piece) {
        pending += input.substr(at, piece);
        pending.erase(0, parser.feed(pending));
    }
    return parser.complete() ? std::optional{request} : std::nullopt;
}

void expect_result_or_refusal(const std::function<void()>& read) {
    try {
        read();
    } catch (const Invalid& invalid) {
        boost::json::error_code error;
        boost::json::parse(api::reply_to_invalid(invalid).body, error);
        require(!error, "a refusal is JSON, whatever it quotes");
    }
}

}  // namespace

void check(std::string_view input) {
    const auto request = read_in_pieces(input, input.size());
    if (!request) return;
    const auto dripped = read_in_pieces(input, 7);
    require(!dripped || std::tie(dripped->target, dripped->authorization, dripped->body) ==
                            std::tie(request->target, request->authorization, request->body),
            "the meaning of a request does not depend on how it arrives");

    static const http::TrustedProxies proxies{{"::/0"}};
    std::ignore = proxies.client_of(*request);
    for (const auto& route : api::order_routes()) {
        const auto parameter = http::match(route.pattern, request->path());
        require(!parameter || parameter->front().find('/') == std::string_view::npos,
                "a parameter is one segment");
    }
    const Zone zone;
    expect_result_or_refusal([&] { api::read_order_filter(Input::from_query(request->target)); });
    expect_result_or_refusal([&] { sales::read_edit(Input::from_body(request->body), zone); });
    expect_result_or_refusal([&] {
        const auto voucher =
            sales::read_voucher(Input::from_body(request->body), /*for_sale=*/true, zone, Currency{});
        require(voucher.stock >= 0 && voucher.terms.begin < voucher.terms.end, "accepted terms make sense");
    });
}

}  // namespace seckill::fuzz
