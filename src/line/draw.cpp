#include "line/draw.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <fmt/core.h>

#include "base/log.hpp"
#include "base/pages.hpp"
#include "journal/sale_writes.hpp"
#include "line/entries.hpp"
#include "line_lua.hpp"
#include "line_sql.hpp"
#include "model/draw.hpp"
#include "sales/create.hpp"
#include "sales/upkeep.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::line {
namespace {

metrics::Counter draws{{"draws_total", "Draws that were made."}};

/// It is stored in parts before its hash, under that hash, so a part of another attempt is never taken for
/// it.
void store_manifest(Stores& stores, SaleId sale, const std::string& hash, std::string_view manifest) {
    constexpr std::size_t part_bytes = 256UL * 1024;
    for (std::int64_t part = 0; !manifest.empty(); ++part) {
        const auto text =
            manifest.substr(0, std::min(manifest.find('\n', part_bytes), manifest.size() - 1) + 1);
        stores.transact([&](Transaction& transaction) {
            transaction.write({"seckill_manifest", statement(sql::one_manifest_part, sale, hash, part)},
                              statement(sql::insert_manifest_part, sale, hash, part, text));
            return true;
        });
        manifest.remove_prefix(text.size());
    }
}

bool stores_agree(Stores& stores, const Sale& sale, const LiveSale& live) {
    return !sale.retired && sales::compare_sale(stores, sale, live).remedy == Remedy::none;
}

Rows draw_of(SaleId sale) {
    return {"seckill_draw", statement("voucher_id = ?", sale)};
}

}  // namespace

std::optional<Draw> find_draw(Reader& mysql, SaleId sale) {
    std::optional<Draw> found;
    mysql.query(statement(sql::select_draw, sale), [&](Row row) {
        auto& [secret, entries, hash, closed, round, signature, seed, units] = found.emplace();
        row.read(secret, entries, hash, closed, round, signature, seed, units);
    });
    return found;
}

std::string manifest_part(Reader& mysql, SaleId sale, const std::string& manifest_hash, std::int64_t part) {
    return mysql
        .value<std::string>(statement(sql::select_manifest_part,
                                      statement(sql::one_manifest_part, sale, manifest_hash, part)))
        .value_or("");
}

void give_ranks(Stores& stores, SaleId sale, Record& record) {
    struct Lot {
        std::array<unsigned char, 32> key;
        Entry* entry;
    };
    const auto draw = find_draw(stores.mysql, sale).value();
    std::vector<Lot> lots;
    lots.reserve(draw.entries.value());
    for (std::int64_t part = 0;; ++part) {
        stores.check_wanted();
        const auto text = manifest_part(stores.mysql, sale, draw.manifest_hash.value(), part);
        if (text.empty()) break;
        for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
            const auto ticket = rest.substr(0, rest.find(' '));
            auto& lot = lots.emplace_back(Lot{.entry = record.find(read_ticket(ticket))});
            std::memcpy(lot.key.data(), rank_key(draw.seed.value(), ticket).data(), lot.key.size());
        }
    }
    std::ranges::sort(lots, {}, &Lot::key);
    for (std::size_t at = 0; at < lots.size(); ++at) {
        if (lots[at].entry != nullptr) lots[at].entry->rank = static_cast<std::int32_t>(at + 1);
    }
}

void mend_draw_after_gap(Stores& stores, Transaction& transaction, Sale& sale) {
    sales::prepare_draw(stores, transaction, sale.id);
    transaction.write(draw_of(sale.id), statement(sql::reopen_draw_that_lacks_its_manifest, sale.id));
    const bool has_seed = find_draw(transaction, sale.id).value().seed.has_value();
    if (std::exchange(sale.drawn, has_seed) == has_seed) return;
    log::error("draw_lost", {{"sale", sale.id}});
    update_sale(transaction, sale);
}

void Drawing::advance(const Sale& sale, const LiveSale& live) {
    if (!sale.terms.draw_time || live.drawn || live.now < *sale.terms.draw_time) return;
    // Only a sale on which both stores agree is drawn. The keeper mends any other first.
    if (!stores_agree(stores_, sale, live)) return;
    const Records::SameHistory same_history{stores_.mysql};

    std::optional<Record> record;
    if (!find_draw(stores_.mysql, sale.id).value().manifest_hash) {
        if (!entries_have_arrived(sale, live)) return;
        close(sale, live, record);
    }
    if (const auto draw = find_draw(stores_.mysql, sale.id).value(); draw.manifest_hash && !draw.seed)
        reveal(sale, draw);
    if (!find_draw(stores_.mysql, sale.id).value().seed) return;
    arrivals_.erase(sale.id);
    if (!record) record.emplace(stores_, sale.id);
    load_ranks(sale, live, *record);
}

/// Waiting for the writer only saves announcing entries twice: `close` takes what is missing from Redis.
bool Drawing::entries_have_arrived(const Sale& sale, const LiveSale& live) {
    auto& arrival = arrivals_.try_emplace(sale.id, Arrival{.expected = live.line_changes}).first->second;
    if (std::exchange(arrival.stored, sale.line_changes) != sale.line_changes)
        arrival.last_progress = stores_.environment.steady_now();
    return arrival.stored >= arrival.expected ||
           stores_.environment.steady_now() - arrival.last_progress > std::chrono::seconds{3};
}

void Drawing::close(const Sale& sale, const LiveSale& live, std::optional<Record>& record) {
    if (beacon_.is_set())
        beacon_.first_round_from(stores_.environment.now());  // While it is away, the rest would be in vain.
    if (store_missing_entries(stores_, sale, record.emplace(stores_, sale.id), /*only_of_draw=*/true))
        record.emplace(stores_, sale.id);
    std::string manifest;
    std::int64_t count = 0;
    for (const auto& entry : record->entries()) {
        if (!entry.in_draw()) continue;
        manifest.append(to_string(entry.ticket))
            .append(" ")
            .append(std::to_string(entry.quantity))
            .append("\n");
        ++count;
    }
    const auto hash = to_hex(sha256(manifest));
    store_manifest(stores_, sale.id, hash, manifest);

    // The notice counts from the commit below, which is given up if it would come later than this.
    constexpr std::chrono::seconds time_to_publish{3};
    const auto closed = stores_.environment.now();
    const auto round =
        beacon_.is_set()
            ? std::optional{beacon_.first_round_from(closed + time_to_publish + stores_.policy.notice)}
            : std::nullopt;
    stores_.transact([&](Transaction& transaction) {
        // If Redis lost something meanwhile, the manifest may lack entries.
        const auto locked = lock_sale(transaction, sale.id);
        const auto after = inspect(stores_.redis, sale.key_tag());
        if (!locked || !stores_agree(stores_, *locked, after) || after.generation != live.generation ||
            locked->terms.draw_time != sale.terms.draw_time || after.line_changes < live.line_changes ||
            (round && stores_.environment.now() - closed > time_to_publish))
            return false;
        if (transaction.write(draw_of(sale.id),
                              statement(sql::close_draw, count, hash, closed, round, sale.id)) == 0)
            return false;
        log::info("draw_closed", {{"sale", sale.id}, {"entries", count}, {"manifest_hash", hash}});
        return true;
    });
}

void Drawing::reveal(const Sale& sale, const Draw& draw) {
    if (draw.beacon_round && stores_.environment.now() < draw.closed.value() + stores_.policy.notice)
        return;  // It cannot be due.
    const auto signature = draw.beacon_round ? beacon_.signature_of(*draw.beacon_round) : std::nullopt;
    if (draw.beacon_round && !signature) return;
    const auto seed = seed_of(draw.secret, *draw.manifest_hash, signature.value_or(""));
    bool revealed = false;
    stores_.transact([&](Transaction& transaction) {
        auto locked = lock_sale(transaction, sale.id);
        // Not the stock: a draw that is made again has winners already.
        const auto units = locked && !locked->terms.called_off ? locked->total : 0;
        revealed =
            locked && transaction.write(draw_of(sale.id), statement(sql::reveal_draw, signature, seed, units,
                                                                    sale.id, draw.manifest_hash)) == 1;
        if (!revealed) return false;
        locked->drawn = true;
        // Those get their ranks from a rebuild, since `load_ranks` reaches only entries that wait.
        if (locked->needs_rebuild == RebuildCause::none &&
            transaction.value(statement(sql::wins_after, sale.id, 0)))
            locked->needs_rebuild = RebuildCause::went_back;
        update_sale(transaction, *locked);
        return true;
    });
    if (!revealed) return;
    draws.add();
    log::info("draw_made", {{"sale", sale.id}, {"seed", seed}});
}

void Drawing::load_ranks(const Sale& sale, const LiveSale& live, Record& record) {
    static const redis::Script script{lua::load_ranks_lua};
    constexpr std::size_t in_a_call = 1000;
    give_ranks(stores_, sale.id, record);
    const bool by_size =
        sale.terms.max_quantity > 1 ||
        std::ranges::any_of(record.entries(), [](const Entry& entry) { return entry.quantity > 1; });
    const auto keys = stores_.redis.keys().up_to(sale.key_tag());
    using Turn = std::pair<std::int64_t, const Entry*>;
    const auto load = [&](std::span<const Turn> turns) {
        stores_.check_wanted();
        const auto entries = turns | std::views::values;
        const auto beginning = [](const Entry* entry) { return beginning_of(*entry); };
        return stores_.redis
            .call(script, keys, live.generation, by_size, entries | std::views::transform(&Entry::buyer),
                  turns | std::views::keys, entries | std::views::transform(beginning))
            .text();
    };

    // In the order of the line, each new member of Redis's sorted sets is next to the one before.
    std::vector<Turn> waiting;
    waiting.reserve(record.entries().size());
    for (const auto& entry : record.entries()) {
        if (entry.state == EntryState::waiting && entry.in_draw()) waiting.emplace_back(entry.turn(), &entry);
    }
    std::ranges::sort(waiting);
    for (const auto page : pages_of(waiting, in_a_call)) {
        if (load(page) != "done") return;
    }
    if (load({}) == "incomplete") store_missing_entries(stores_, sale, record);
}

}  // namespace seckill::line
