#include "orders/payments.hpp"

#include <cassert>
#include <ranges>

#include <fmt/core.h>

#include "base/log.hpp"
#include "base/text.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {
namespace {

using State = StrayPayment::State;

/// Payment ids are compared byte by byte.
Sql payment_id_in(std::span<const std::string_view> ids) {
    const auto as_bytes = [](std::string_view id) { return Sql{"X'" + to_hex(id) + "'"}; };
    return statement("payment_id IN (?)", ids | std::views::transform(as_bytes));
}

RowImage image_of_payment(const std::string& id, OrderId order, SaleId sale) {
    RowImage image{"seckill_payment"};
    image.values.emplace("payment_id", id);
    image.values.emplace("order_id", std::to_string(number(order)));
    image.values.emplace("voucher_id", std::to_string(number(sale)));
    return image;
}

std::vector<StrayPayment> select_strays(Reader& mysql, const Sql& which) {
    std::vector<StrayPayment> found;
    mysql.query(statement(sql::select_stray_payments, which), [&](Row row) {
        auto& [id, state, order, sale, amount, cause, time, return_time, returned_by, currency] =
            found.emplace_back();
        row.read(id, state, order, sale, amount, cause, time, return_time, returned_by);
        currency = mysql.options().currency.code();
    });
    return found;
}

}  // namespace

Payments::Payments(Transaction& transaction, std::span<const std::string_view> ids)
    : transaction_{transaction} {
    if (ids.empty()) return;
    std::vector<std::string_view> stored;
    transaction.query(statement(sql::select_payments, payment_id_in(ids)), [&](Row row) {
        std::string id;
        Record record{.is_stored = true};
        row.read(id, record.order, record.sale);
        stored.push_back(records_.emplace(id, record).first->first);
    });
    if (stored.empty()) return;
    for (auto& payment : select_strays(transaction, statement("? FOR UPDATE", payment_id_in(stored))))
        records_[payment.id].stray = payment;
}

bool Payments::belongs_to_an_order(const std::string& id) const {
    const auto found = records_.find(id);
    if (found == records_.end()) return false;
    const auto& record = found->second;
    return record.stray ? record.stray->state == State::used : record.order != OrderId{};
}

void Payments::forget_that_it_paid(const std::string& id, OrderId order) {
    if (!belongs_to_an_order(id) || records_.at(id).order != order) return;
    auto& record = records_.at(id);
    record.order = {};
    record.stray.reset();
}

const StrayPayment* Payments::stray(const std::string& id) const {
    const auto found = records_.find(id);
    if (found == records_.end()) return nullptr;
    const auto& payment = found->second.stray;
    return payment && payment->state != State::used ? &*payment : nullptr;
}

void Payments::give_to(const Order& order) {
    assert(!belongs_to_an_order(order.payment_id.value()));
    auto& record = records_[*order.payment_id];
    std::tie(record.order, record.sale, record.has_changed) = std::tuple{order.id, order.sale, true};
    if (record.stray) record.stray->state = State::used;
}

void Payments::add_stray(StrayPayment payment, const RequestIds& request) {
    assert(!belongs_to_an_order(payment.id));
    auto& record = records_[payment.id];
    if (record.stray) return;
    record.sale = payment.sale.value_or(SaleId{});
    record.stray = std::move(payment);
    record.request = request;
    record.has_changed = true;
}

void Payments::mark_returned(const std::string& id, Instant time, std::string_view actor) {
    auto& record = records_.at(id);
    auto& payment = record.stray.value();
    if (payment.state != State::due) return;
    std::tie(payment.state, payment.return_time, payment.returned_by) =
        std::tuple{State::returned, time, std::string{actor}};
    record.has_changed = true;
}

bool Payments::write() {
    std::vector<RowImage> new_images;
    std::vector<std::tuple<std::string_view, OrderId, SaleId>> new_rows;
    bool wrote = false;
    for (const auto& [id, record] : records_) {
        if (!record.has_changed) continue;
        wrote = true;
        const std::string_view one_id = id;
        if (record.is_stored) {
            const auto which = payment_id_in({&one_id, 1});
            transaction_.write({"seckill_payment", which},
                               statement(sql::update_payment, record.order, record.sale, which));
        } else {
            new_images.push_back(image_of_payment(id, record.order, record.sale));
            new_rows.emplace_back(id, record.order, record.sale);
        }
    }
    if (!new_rows.empty())
        transaction_.write(std::move(new_images), statement(sql::insert_payments, new_rows));

    std::vector<std::string_view> stray_ids;
    std::vector<Sql> stray_rows;
    for (const auto& record : records_ | std::views::values) {
        if (!record.has_changed || !record.stray) continue;
        const auto& [id, state, order, sale, amount, cause, time, return_time, returned_by, currency] =
            *record.stray;
        stray_ids.push_back(id);
        stray_rows.push_back(
            statement("?", std::tie(id, state, order, sale, amount, cause, time, return_time, returned_by)));
    }
    if (!stray_ids.empty())
        transaction_.write({"seckill_stray_payment", payment_id_in(stray_ids)},
                           statement(sql::save_stray_payments, stray_rows));
    return wrote;
}

void Payments::log_new_strays() const {
    for (const auto& [id, record] : records_) {
        if (record.has_changed && record.stray && record.stray->state == State::due)
            log::error("payment_stray",
                       {{"payment", id}, {"order", record.stray->order}, {"cause", record.stray->cause}},
                       record.request);
    }
}

Answer<Returned> return_stray_payment(Stores& stores, const std::string& id, std::string_view actor) {
    return stores.decide([&](Transaction& transaction) -> Answer<Returned> {
        const std::string_view one_id = id;
        Payments payments{transaction, {&one_id, 1}};
        if (payments.belongs_to_an_order(id)) return deny(Denial::payment_reused);
        if (payments.stray(id) == nullptr) return deny(Denial::no_such_payment);
        payments.mark_returned(id, stores.environment.now(), actor);
        return Returned{.payment = *payments.stray(id), .repeated = !payments.write()};
    });
}

std::vector<StrayPayment> list_stray_payments(Reader& mysql, State state,
                                              const std::optional<std::string>& after, std::size_t limit) {
    const auto cursor = after.value_or("0.");
    const auto dot = cursor.find('.');
    const auto time = parse_integer(cursor.substr(0, dot));
    constexpr std::int64_t year_9999 = 253'402'300'799'000;
    if (dot == std::string::npos || !time || *time < 0 || *time > year_9999)
        throw Invalid{"after", "must be the `next` of an earlier page"};
    return select_strays(
        mysql, statement(sql::page_of_stray_payments, state, Instant{std::chrono::milliseconds{*time}},
                         cursor.substr(dot + 1), limit));
}

std::string cursor_of(const StrayPayment& payment) {
    return fmt::format("{}.{}", payment.time.time_since_epoch().count(), to_hex(payment.id));
}

std::int64_t count_due_payments(Reader& mysql) {
    return mysql.value(statement(sql::count_due_payments)).value();
}

}  // namespace seckill::orders
