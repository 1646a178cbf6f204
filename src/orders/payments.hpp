#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "journal/stores.hpp"
#include "model/denial.hpp"

// Every payment that the shop has reported belongs to one order, or else is stray until it is returned.
namespace seckill::orders {

inline constexpr std::size_t longest_payment_id = 128;

struct StrayPayment {
    /// The numbers are those of the column. `used` has paid an order after all, and is no longer stray.
    enum class State : std::uint8_t { due, returned, used };

    std::string id;
    State state = State::due;
    /// The one that it was meant for.
    OrderId order{};
    std::optional<SaleId> sale;
    std::optional<std::int64_t> amount;
    /// The code with which it was refused, `refunded_first` or `rejected`.
    std::string cause;
    Instant time;
    std::optional<Instant> return_time;
    std::optional<std::string> returned_by;
    std::string currency;
};

/// What is known of some payments, and what one transaction does with them. Two transactions that both meet a
/// new payment cannot both commit, because it has one row under its id.
class Payments {
public:
    /// Locks the stray ones.
    Payments(Transaction& transaction, std::span<const std::string_view> ids);

    [[nodiscard]] bool belongs_to_an_order(const std::string& id) const;
    /// For an order whose row has another payment, or none. A backup that is loaded during a hold can bring
    /// back that this one paid it, while the journal then brings the order as it was in that hold.
    void forget_that_it_paid(const std::string& id, OrderId order);
    /// Null unless it is due or returned.
    [[nodiscard]] const StrayPayment* stray(const std::string& id) const;

    void give_to(const Order& order);
    /// These two do nothing if the payment is stray, or returned, already.
    void add_stray(StrayPayment payment, const RequestIds& request);
    void mark_returned(const std::string& id, Instant time, std::string_view actor);

    /// Returns whether there was anything to write.
    bool write();
    /// After the commit.
    void log_new_strays() const;

private:
    struct Record {
        /// It had its row before this transaction.
        bool is_stored = false;
        bool has_changed = false;
        /// 0 for none.
        OrderId order{};
        SaleId sale{};
        std::optional<StrayPayment> stray;
        /// Of the request that made it stray in this transaction.
        RequestIds request;
    };

    Transaction& transaction_;
    std::map<std::string, Record> records_;
};

struct Returned {
    StrayPayment payment;
    /// An earlier request had said so.
    bool repeated = false;
};

/// The shop has given a stray payment back.
Answer<Returned> return_stray_payment(Stores& stores, const std::string& id, std::string_view actor);

/// Oldest first. `after` is the `cursor_of` the last one of the page before; any other text throws `Invalid`.
std::vector<StrayPayment> list_stray_payments(Reader& mysql, StrayPayment::State state,
                                              const std::optional<std::string>& after, std::size_t limit);
std::string cursor_of(const StrayPayment& payment);

std::int64_t count_due_payments(Reader& mysql);

}  // namespace seckill::orders
