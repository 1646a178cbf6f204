#include "model/claim.hpp"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <optional>
#include <tuple>
#include <utility>

#include <fmt/compile.h>
#include <boost/json/serialize.hpp>

#include "base/invalid.hpp"
#include "base/pages.hpp"
#include "model/buyer.hpp"
#include "model/terms.hpp"

namespace seckill {
namespace {

namespace json = boost::json;

std::string_view note_of_doubt(bool vouched) {
    return vouched ? "" : R"("vouched":false,)";
}

std::string to_message(std::span<const Claim> claims) {
    assert(!claims.empty() && claims.size() <= max_claims_in_a_message);
    std::string body = R"({"version":2,"sales":[)";
    const auto group_of = [](const Claim& claim) {
        return std::tie(claim.sale, claim.generation, claim.price, claim.sku_number, claim.vouched);
    };
    std::string requests;
    const auto end_group = [&] {
        const bool has_requests = requests.find_first_not_of("- ") != std::string::npos;
        body += has_requests ? R"(],"requests":")" + requests + R"("})" : "]}";
        requests.clear();
    };
    const Claim* previous = nullptr;
    for (const auto& claim : claims) {
        if (previous != nullptr && group_of(*previous) == group_of(claim)) {
            body += ',';
        } else {
            if (previous != nullptr) {
                end_group();
                body += ',';
            }
            body +=
                fmt::format(R"({{"voucherId":{},"generation":{},{}{}{}"orders":[)", claim.sale,
                            claim.generation, claim.price ? fmt::format(R"("price":{},)", *claim.price) : "",
                            claim.sku_number != 0 ? fmt::format(R"("skuNumber":{},)", claim.sku_number) : "",
                            note_of_doubt(claim.vouched));
        }
        fmt::format_to(std::back_inserter(body), FMT_COMPILE(R"(["{}","{})"), number(claim.order),
                       number(claim.buyer));
        if (!claim.is_plain()) body.append(R"(",")").append(pack_details(claim));
        body += R"("])";
        append_word(requests, claim.request);
        previous = &claim;
    }
    end_group();
    return body + "]}";
}

/// Reads `8000` or `8000#1`, where a price of -1 is none.
void take_price_and_sku(std::string_view word, Claim& claim) {
    const auto hash_sign = word.find('#');
    const auto price = parse_integer(word.substr(0, hash_sign));
    const auto sku_number =
        hash_sign == std::string_view::npos ? 0 : parse_integer(word.substr(hash_sign + 1));
    if (!price || sku_number.value_or(-1) < 0 ||
        *price > std::numeric_limits<std::int64_t>::max() / claim.quantity)
        throw std::runtime_error{"a price is out of range"};
    claim.price = *price < 0 ? std::nullopt : price;
    claim.sku_number = *sku_number;
}

/// Gives `read` a text that a script packed.
void read_packed(const json::value& text, std::string_view field, const auto& read) try {
    read(std::string_view{text.as_string()});
} catch (const std::exception& error) {
    throw Invalid{field, fmt::format("cannot be read: {}", error.what())};
}

std::int64_t whole_number(const json::value* value, std::string_view field) {
    if (value == nullptr) throw Invalid{field, "is missing"};
    const auto read = value->is_int64()    ? std::optional{value->get_int64()}
                      : value->is_string() ? parse_integer(value->get_string())
                                           : std::nullopt;
    if (!read || *read < 0) throw Invalid{field, "must be a whole number from 0 to 2^63 - 1"};
    return *read;
}

const json::value* member(const json::value& object, std::string_view field) {
    return object.is_object() ? object.get_object().if_contains(field) : nullptr;
}

const json::array& list_in(const json::value& object, std::string_view field) {
    const auto* const value = member(object, field);
    if (value == nullptr || !value->is_array()) throw Invalid{field, "must be a list"};
    return value->get_array();
}

}  // namespace

std::string pack(std::span<const Holder> holders) {
    std::string packed;
    for (const auto& holder : holders) {
        append_packed(packed, number(holder.buyer));
        append_packed(packed, number(holder.order));
    }
    return packed;
}

std::vector<Holder> unpack_holders(std::string_view packed) {
    const auto numbers = unpack_numbers(packed);
    if (numbers.size() % 2 != 0) throw std::runtime_error{"a buyer without an order in a list of holders"};
    std::vector<Holder> holders;
    holders.reserve(numbers.size() / 2);
    for (std::size_t at = 0; at < numbers.size(); at += 2) {
        holders.push_back({.buyer = BuyerId{numbers[at]}, .order = OrderId{numbers[at + 1]}});
    }
    return holders;
}

std::string pack_details(const Claim& claim) {
    return fmt::format(FMT_COMPILE("{} {}{} {} {}"), claim.quantity, claim.price.value_or(-1),
                       claim.sku_number != 0 ? fmt::format("#{}", claim.sku_number) : "",
                       static_cast<std::int64_t>(claim.ticket), pack_subject(claim.subject));
}

void take_details(std::string_view& words, Claim& claim) {
    claim.quantity = take_number(words);
    if (claim.quantity < 1 || claim.quantity > max_quantity)
        throw std::runtime_error{"a quantity is out of range"};
    take_price_and_sku(take_word(words), claim);
    claim.ticket = Ticket{take_number(words)};
    claim.subject = take_subject(words);
}

void Cargo::add(Cargo more) {
    claims.insert(claims.end(), std::move_iterator{more.claims.begin()},
                  std::move_iterator{more.claims.end()});
    std::ranges::move(more.line, std::back_inserter(line));
}

Cargo read_outbox_entry(SaleId sale, std::span<const std::string_view> fields) {
    const auto field = [&](std::string_view name) -> std::optional<std::string_view> {
        for (std::size_t at = 0; at + 1 < fields.size(); at += 2) {
            if (fields[at] == name) return fields[at + 1];
        }
        return std::nullopt;
    };
    Claim plain{.sale = sale, .generation = parse_integer(field("generation").value()).value()};
    if (const auto price = field("price")) take_price_and_sku(*price, plain);

    Cargo cargo;
    const bool details_are_inline = field("format") == "rules";
    auto details = field("details").value_or("");
    auto requests = field("requests").value_or("");
    for (auto wins = field(details_are_inline ? "claims" : "wins").value(); !wins.empty();) {
        auto& claim = cargo.claims.emplace_back(plain);
        claim.buyer = BuyerId{take_number(wins)};
        claim.order = OrderId{take_number(wins)};
        claim.request = RequestIds::from_word(take_word(requests));
        if (details_are_inline) {
            take_details(wins, claim);
        } else if (auto next = details; !next.empty() && OrderId{take_number(next)} == claim.order) {
            take_details(next, claim);
            details = next;
        }
    }
    if (!details.empty()) throw std::runtime_error{"an outbox entry has details of an order that it lacks"};
    if (const auto line = field("line").value_or(""); !line.empty()) {
        auto& piece = cargo.line.emplace_back(LinePiece{sale, plain.generation, std::string{line}});
        if (const auto last = field("last_change")) piece.last_change = parse_integer(*last).value();
    }
    return cargo;
}

std::vector<std::string> to_messages(std::span<const Claim> claims) {
    std::vector<std::string> bodies;
    for (const auto page : pages_of(claims, max_claims_in_a_message)) bodies.push_back(to_message(page));
    return bodies;
}

std::vector<std::string> line_messages(std::span<const LinePiece> pieces) {
    constexpr std::size_t full = 64UL * 1024;
    std::vector<std::string> bodies;
    std::string groups;
    for (const auto& piece : pieces) {
        groups +=
            fmt::format(R"({}{{"voucherId":{},"generation":{},{}"orders":[],"line":{},"lastChange":{}}})",
                        groups.empty() ? "" : ",", piece.sale, piece.generation, note_of_doubt(piece.vouched),
                        json::serialize(json::string_view{piece.packed}), piece.last_change);
        if (groups.size() >= full || &piece == &pieces.back())
            bodies.push_back(R"({"version":2,"sales":[)" + std::exchange(groups, {}) + "]}");
    }
    return bodies;
}

std::int64_t number_in_message(const json::value& object, std::string_view field) {
    return whole_number(member(object, field), field);
}

Cargo read_message(const json::value& message) {
    const auto version = number_in_message(message, "version");
    if (version != 1 && version != 2) throw Invalid{"version", "is not one that this release can read"};
    Cargo cargo;
    for (const auto& group : list_in(message, "sales")) {
        Claim plain{.sale = SaleId{number_in_message(group, "voucherId")},
                    .generation = number_in_message(group, "generation")};
        if (member(group, "price") != nullptr) plain.price = number_in_message(group, "price");
        if (member(group, "skuNumber") != nullptr) plain.sku_number = number_in_message(group, "skuNumber");
        if (const auto* const vouched = member(group, "vouched")) {
            if (!vouched->is_bool()) throw Invalid{"vouched", "must be true or false"};
            plain.vouched = vouched->get_bool();
        }
        std::string_view requests;
        if (const auto* const words = member(group, "requests"); words != nullptr && words->is_string())
            requests = words->get_string();
        for (const auto& order : list_in(group, "orders")) {
            const auto* const parts = order.if_array();
            if (parts == nullptr || parts->size() < 2)
                throw Invalid{"orders", "must hold [order id, user id] pairs"};
            auto& claim = cargo.claims.emplace_back(plain);
            claim.order = OrderId{whole_number(&parts->front(), "order id")};
            claim.buyer = BuyerId{whole_number(&(*parts)[1], "user id")};
            claim.request = RequestIds::from_word(take_word(requests));
            if (parts->size() > 2)
                read_packed((*parts)[2], "an order's details",
                            [&](auto words) { take_details(words, claim); });
        }
        if (const auto* const line = member(group, "line")) {
            read_packed(*line, "line", [&](auto words) {
                std::ignore =
                    cargo.line.emplace_back(LinePiece{plain.sale, plain.generation, std::string{words}})
                        .entries();
            });
            cargo.line.back().vouched = plain.vouched;
            if (member(group, "lastChange") != nullptr)
                cargo.line.back().last_change = number_in_message(group, "lastChange");
        }
    }
    if (cargo.claims.size() > max_claims_in_a_message)
        throw Invalid{"orders", fmt::format("are more than {}", max_claims_in_a_message)};
    return cargo;
}

}  // namespace seckill
