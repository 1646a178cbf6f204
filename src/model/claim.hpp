#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include "base/request_ids.hpp"
#include "model/line.hpp"

namespace seckill {

/// What travels from the decision in admit.lua to the row in MySQL. Every form that it takes on the way is
/// read and written here.
struct Claim {
    SaleId sale{};
    BuyerId buyer{};
    OrderId order{};
    /// Which rebuild of the sale admitted it; 0 if its message does not say.
    std::int64_t generation = 0;
    std::int64_t quantity = 1;
    /// Of one unit, when it was won. Without it the order gets the price of the moment that it is stored.
    std::optional<std::int64_t> price;
    /// Which of its sale's skus it was won under. A number past the sale's own means the latest.
    std::int64_t sku_number = 0;
    /// The entry that won it.
    Ticket ticket{};
    std::string subject;
    /// If Redis did not vouch for it, its buyer is told only once it has a row.
    bool vouched = true;
    /// Of the request that won it. Redis's second copy of a win lacks them, and so does a hand-over.
    RequestIds request;

    /// Whether it is for one unit, won without an entry, by a buyer whom a number names. The outbox and the
    /// messages spell out the details only of other claims.
    [[nodiscard]] bool is_plain() const { return quantity == 1 && ticket == Ticket{} && subject.empty(); }

    friend bool operator==(const Claim&, const Claim&) = default;
};

/// `quantity price ticket subject`: all that a claim has beside its ids, as the scripts write it. Once the
/// sale's sku has been replaced, a price is followed by the sku's number, here and in the outbox: `8000#1`.
std::string pack_details(const Claim& claim);
void take_details(std::string_view& words, Claim& claim);

/// A buyer and the order that holds units for them.
struct Holder {
    BuyerId buyer{};
    OrderId order{};

    friend bool operator==(const Holder&, const Holder&) = default;
};

/// `buyer order buyer order ...`. Unpacking throws std::runtime_error on any other text.
std::string pack(std::span<const Holder> holders);
std::vector<Holder> unpack_holders(std::string_view packed);

/// What an outbox entry or a message carries.
struct Cargo {
    std::vector<Claim> claims;
    std::vector<LinePiece> line;

    void add(Cargo more);
};

/// Reads the names and values of an outbox entry, and throws if it cannot. The scripts write
/// `generation G wins <buyer order ...> [price P] [details <order details ...>] [requests <ids ...>] [line
/// <entries> last_change N]`, where `details` has the wins that are not plain and `requests` all, in the
/// order of `wins`. Release 0.2 also wrote `format rules generation G claims <buyer order details ...> line
/// <entries>`.
Cargo read_outbox_entry(SaleId sale, std::span<const std::string_view> fields);

inline constexpr std::size_t max_claims_in_a_message = 1000;

/// {"version":2,"sales":[{"voucherId":10,"generation":1,"price":8000,"orders":[["<order id>","<user id>"]]}]}
/// A "skuNumber" other than 0 follows the price, and the details of a claim that is not plain follow its user
/// id. "requests" may follow the orders, with a word for each. Both kinds of message say "vouched":false
/// where Redis did not vouch.
std::vector<std::string> to_messages(std::span<const Claim> claims);
/// {"version":2,"sales":[{"voucherId":10,"generation":1,"orders":[],"line":"<entries>","lastChange":7}]}
std::vector<std::string> line_messages(std::span<const LinePiece> pieces);

/// These two throw `Invalid`. A message of version 1 is read like one of version 2 that has only plain
/// claims.
Cargo read_message(const boost::json::value& message);
std::int64_t number_in_message(const boost::json::value& object, std::string_view field);

}  // namespace seckill
