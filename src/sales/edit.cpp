#include "sales/edit.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "base/threads.hpp"
#include "sales/upkeep.hpp"
#include "sales_lua.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::sales {
namespace {

/// Keys under a new id are left from another database, whose buyers are not ours. A removal that timed out
/// could still strike the running sale, so it is sent only if needed, and its failure gives the id up.
void remove_foreign_keys(Stores& stores, SaleId id) {
    LiveSale live;
    try_and_log("old_keys_not_seen", [&] { live = inspect(stores.redis, id); });
    if (live.known || live.stock || live.closed || live.holders + live.order_ids + live.outbox > 0)
        remove_from_redis(stores.redis, id);
}

}  // namespace

Answer<SaleId> create_voucher(Stores& stores, NewVoucher voucher, const std::optional<RequestKey>& key) {
    if (voucher.stock) {
        check_window(voucher.terms);
        voucher.terms.type = 1;  // hmdp's page shows the flash-sale button only for this type.
    }
    const auto created = once(stores, key, [&]() -> Answer<std::int64_t> {
        const auto id = insert_voucher(stores.mysql, voucher.terms);
        if (voucher.stock) {
            insert_sale(stores.mysql, id, voucher.terms, *voucher.stock);
            remove_foreign_keys(stores, id);
        }
        return number(id);
    });
    if (!created) return tl::unexpected{created.error()};
    const SaleId id{*created};
    if (voucher.stock) try_and_log("sale_not_loaded", [&] { bring_in_step(stores, id); });
    return id;
}

Answer<Sale> lock_unretired_sale(Stores& stores, SaleId id) {
    const auto sale = lock_sale(stores.mysql, id);
    if (!sale) return deny(Denial::no_such_sale);
    if (sale->retired) return deny(Denial::retired);
    return *sale;
}

Answer<void> edit_sale(Stores& stores, SaleId id, const Edit& edit) {
    return stores.decide([&]() -> Answer<void> {
        auto sale = lock_unretired_sale(stores, id);
        if (!sale) return tl::unexpected{sale.error()};
        const auto before = sale->terms;
        for (const auto* field : edit.fields) field->copy(edit.values, sale->terms);
        if (sale->terms.begin != before.begin || sale->terms.end != before.end) check_window(sale->terms);
        update_terms(stores.mysql, *sale, edit.fields);
        if (std::ranges::all_of(edit.fields, [](const Field* field) { return field->in_redis.empty(); }))
            return {};

        ++sale->edit_number;
        update_sale(stores.mysql, *sale);
        // Before the commit, so that a pause that was answered with yes has taken effect.
        stores.may_have_changed = true;
        const bool resumes = !sale->terms.paused && edit.fields == pause_edit(false).fields;
        configure(stores.redis, *sale, /*forget_unsaved_pause=*/resumes);
        return {};
    });
}

Answer<bool> pause(Stores& stores, SaleId id) {
    static const redis::Script script{lua::pause_lua};
    stores.may_have_changed = true;
    const auto reply = stores.redis.call(script, {stores.redis.keys().of(id, Key::sale)});
    try {
        if (const auto saved = edit_sale(stores, id, pause_edit(true)); !saved)
            return tl::unexpected{saved.error()};
        bring_in_step(stores, id);
        return true;
    } catch (const std::exception& error) {
        if (reply.text() != "paused") throw;
        log::warn("pause_not_saved", {{"sale", id}, {"cause", error.what()}});
        stores.redis.require_replicas(reply);
        return false;
    }
}

}  // namespace seckill::sales
