#include "buyers/erased_list.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "base/pages.hpp"
#include "buyers/scrub.hpp"
#include "buyers_sql.hpp"
#include "store/mysql/erased_rows.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/holders.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::buyers {
namespace {

/// A hash from each reference to `sale alias`. It shares the journal's slot, and so its history.
constexpr std::string_view erased_key = "seckill:{journal}:erased";
/// This field says for which history of Redis, latest loss of MySQL and length of the list the work is done.
constexpr std::string_view done_field = "#";

constexpr std::size_t page_size = 1000;

using ErasedRow = std::tuple<std::int64_t, SaleId, BuyerId>;

void for_pages(const Erased& erased, const std::function<void(std::span<const ErasedRow>)>& visit) {
    std::vector<ErasedRow> rows;
    rows.reserve(erased.items.size());
    for (const auto& [reference, item] : erased.items) rows.emplace_back(reference, item.sale, item.alias);
    for (const auto page : pages_of(rows, page_size)) visit(page);
}

void scrub_mysql(Transaction& transaction) {
    const auto erased = select_erased(transaction);
    if (erased.items.empty()) return;
    Scrubber scrubber{transaction, erased};
    scrubber.rename_in_lists();
    scrubber.rename_in_rows();
}

/// An older copy of Redis has them again, and no rebuild would replace them.
void remove_keys_of_retired_sales(Stores& stores) {
    std::vector<SaleId> listed;
    for (const auto key_tag : listed_sales(stores.redis)) listed.push_back(key_tag.sale);
    for (const auto& sale : find_sales(stores.mysql, listed)) {
        if (!sale.retired) continue;
        if (stores.mysql.on_hold()) throw OnHold{};
        if (sale.terms.campaign &&
            std::ranges::all_of(sales_of_campaign(stores.mysql, *sale.terms.campaign), &Sale::retired))
            stores.redis.run("UNLINK", stores.redis.keys().of(sale.key_tag(), Key::campaign));
        remove_from_redis(stores.redis, sale.key_tag());
    }
}

}  // namespace

void record_erased(Transaction& transaction, const Erased& erased) {
    for_pages(erased, [&](std::span<const ErasedRow> page) {
        transaction.write({"seckill_erased", statement("reference IN (?)", page | std::views::keys)},
                          statement(sql::insert_erased, page));
    });
}

void copy_erased_to_redis(Redis& redis, const Erased& erased) {
    for_pages(erased, [&](std::span<const ErasedRow> page) {
        std::vector<std::string> fields;
        for (const auto& [reference, sale, alias] : page)
            fields.insert(fields.end(), {std::to_string(reference), fmt::format("{} {}", sale, alias)});
        redis.run("HSET", erased_key, fields);
    });
}

void keep_erased_out_of_journal(Stores& stores, const LatestErasure& latest) {
    std::int64_t length = 0;
    std::int64_t loss = 0;
    stores.mysql.query(statement(sql::count_erased), [&](Row row) { row.read(length, loss); });
    if (length == 0) return;
    const auto reply = stores.redis.run("HGET", erased_key, done_field);
    const auto done = reply.is_nil() ? "" : reply.text();
    const auto circumstances = fmt::format("{} {} ", stores.redis.history_of(reply), loss);
    const auto done_with = [&](std::int64_t references) {
        return circumstances + std::to_string(references);
    };
    if (done == done_with(length)) return;

    const auto before_latest = length - std::ssize(latest.erased.items);
    if (before_latest == 0 || done == done_with(before_latest)) {
        scrub_journal(stores, latest.erased, latest.known_as);
    } else {
        // A recovery may itself have told of an order from the dump, under its buyer's old id.
        if (loss != 0 && !done.starts_with(circumstances)) {
            stores.transact([](Transaction& transaction) {
                scrub_mysql(transaction);
                return true;
            });
        }
        const auto erased = select_erased(stores.mysql);
        copy_erased_to_redis(stores.redis, erased);
        scrub_journal(stores, erased, std::nullopt);
        remove_keys_of_retired_sales(stores);
    }
    stores.redis.run("HSET", erased_key, done_field, done_with(length));
}

void erase_again(Stores& stores, Transaction& transaction) {
    Erased in_redis;
    scan_key(stores.redis, "HSCAN", std::string{erased_key}, [&](const redis::Reply::Array& page) {
        for (std::size_t at = 0; at + 1 < page.size(); at += 2) {
            if (page[at].text() == done_field) continue;
            const auto ids = unpack_numbers(page[at + 1].text());
            in_redis.items[page[at].integer()] = {SaleId{ids.at(0)}, BuyerId{ids.at(1)}};
        }
    });
    for_pages(in_redis, [&](std::span<const ErasedRow> page) {
        transaction.write(Unjournalled::redis_has_it, statement(sql::insert_erased, page));
    });
    scrub_mysql(transaction);
}

}  // namespace seckill::buyers
