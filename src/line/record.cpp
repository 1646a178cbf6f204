#include "line/record.hpp"

#include <algorithm>
#include <cassert>
#include <map>

#include "journal/sale_writes.hpp"
#include "line_sql.hpp"
#include "login/bans.hpp"
#include "store/mysql/erased_rows.hpp"

namespace seckill::line {
namespace {

metrics::Counter stored_entries{{"entries_stored_total", "Entries of lines that were written to MySQL."}};

/// By buyer, and each buyer's in the order in which they were made.
template <typename EntryPointer>
std::vector<EntryPointer> by_buyer(auto& entries) {
    // The sort goes by copies, because a million entries do not fit in the processor's cache.
    std::vector<std::tuple<BuyerId, std::int64_t, EntryPointer>> keyed;
    keyed.reserve(entries.size());
    for (auto& entry : entries) keyed.emplace_back(entry.buyer, entry.position % first_late_position, &entry);
    std::ranges::sort(keyed);
    const auto sorted = keyed | std::views::elements<2>;
    return {sorted.begin(), sorted.end()};
}

/// When MySQL goes back it forgets which ends the feed has told, while the queue may still hold those
/// entries' beginnings. Until the sale's next generation, only Redis knows whether they are news.
void leave_out_beginnings_of_ended_entries(Stores& stores, const Sale& sale, std::vector<Entry>& entries) {
    const auto in_redis = stores.redis.run("HMGET", stores.redis.keys().of(sale.key_tag(), Key::entries),
                                           entries | std::views::transform(&Entry::buyer));
    std::set<Ticket> ended;
    for (std::size_t at = 0; at < entries.size(); ++at) {
        if (in_redis.array().at(at).is_nil()) continue;
        std::string_view words = in_redis.array()[at].text();
        const auto latest = take_entry(words);
        if (latest.ticket != entries[at].ticket || latest.state != EntryState::waiting)
            ended.insert(entries[at].ticket);
    }
    std::erase_if(entries, [&](const Entry& entry) {
        return entry.state == EntryState::waiting && ended.contains(entry.ticket);
    });
}

/// Returns how many entries have joined the line.
std::int64_t store_pieces_of(Stores& stores, Transaction& transaction, SaleId id,
                             std::span<const LinePiece* const> pieces, orders::Arrival arrival) {
    const auto before = lock_sale(transaction, id).value_or(Sale{});
    std::vector<std::int64_t> hashes;
    for (const auto* piece : pieces) hashes.push_back(hashed_id(piece->packed));
    const auto stored = transaction.column<std::int64_t>(statement(sql::known_pieces, id, hashes));
    std::set<std::int64_t> known{stored.begin(), stored.end()};

    auto sale = before;
    std::vector<std::tuple<SaleId, std::int64_t, std::size_t, std::string>> rows;
    const bool may_be_erased = has_erased_buyers(transaction, id);
    std::vector<Entry> news;
    for (std::size_t at = 0; at < pieces.size(); ++at) {
        const auto& piece = *pieces[at];
        const bool is_late = piece.generation < sale.generation;
        if (is_late && !piece.vouched) continue;  // See `Intake::dropped`.
        auto entries = piece.entries();
        if (!is_late && piece.last_change > 0)
            count_line_changes(sale, piece.last_change - std::ssize(entries) + 1, piece.last_change);
        if (!known.insert(hashes[at]).second) continue;
        // A piece from before a rebuild is news to Redis, and so asks for another.
        if (is_late) sale.needs_rebuild = RebuildCause::late_or_rejected;
        // The queue may bring an entry after its buyer has been erased.
        const auto erased = may_be_erased
                                ? erased_among(transaction, entries | std::views::transform(&Entry::ticket))
                                : Erased{};
        for (auto& entry : entries) erased.rename(entry);
        rows.emplace_back(id, hashes[at], entries.size(),
                          erased.items.empty() ? piece.packed : erased.in_entries(piece.packed));
        news.insert(news.end(), entries.begin(), entries.end());
    }
    if (rows.empty() && sale.line_changes == before.line_changes &&
        sale.line_changes_ahead == before.line_changes_ahead)
        return 0;

    auto writes =
        statement(sql::count_changes, sale.line_changes, sale.line_changes_ahead, sale.needs_rebuild, id);
    if (!rows.empty()) writes.then(statement(sql::insert_pieces, rows));
    transaction.write(Unjournalled::redis_has_it, writes);
    std::vector<BuyerId> entrants;
    for (const auto& entry : news) {
        if (entry.state == EntryState::waiting) entrants.push_back(entry.buyer);
    }
    login::note_entrants(transaction, entrants);
    const bool may_be_old = sale.only_in_redis || sale.needs_rebuild != RebuildCause::none;
    if (!news.empty() && arrival == orders::Arrival::queued && may_be_old &&
        transaction.value(statement(sql::any_loss)))
        leave_out_beginnings_of_ended_entries(stores, sale, news);
    if (!news.empty()) orders::append_line_events(transaction, id, news, arrival);
    return std::ssize(entrants);
}

}  // namespace

void store_pieces(Stores& stores, std::span<const LinePiece> pieces, orders::Arrival arrival) {
    if (pieces.empty()) return;
    std::map<SaleId, std::vector<const LinePiece*>> by_sale;
    std::set<SaleId> ids;
    for (const auto& piece : pieces) {
        by_sale[piece.sale].push_back(&piece);
        ids.insert(piece.sale);
    }
    std::int64_t joined = 0;
    stores.transact([&](Transaction& transaction) {
        joined = 0;
        lock_sales(transaction, ids);
        for (const auto& [sale, of_sale] : by_sale)
            joined += store_pieces_of(stores, transaction, sale, of_sale, arrival);
        return true;
    });
    stored_entries.add(joined);
}

Record::Record(Stores& stores, SaleId sale) {
    read_pieces(stores, sale);
    // An entry that has ended has two records, of which the later state is kept. Copies make more.
    std::ranges::sort(entries_, {}, [](const Entry& entry) {
        return std::pair{entry.ticket, entry.state == EntryState::waiting};
    });
    entries_.erase(std::ranges::unique(entries_, {}, &Entry::ticket).begin(), entries_.end());
    tickets_.reserve(entries_.size());
    for (const auto& entry : entries_) tickets_.push_back(entry.ticket);
    read_wins(stores, sale);
    end_replaced_entries();
}

void Record::read_pieces(Stores& stores, SaleId sale) {
    entries_.reserve(stores.mysql.value(statement(sql::sum_of_pieces, sale)).value_or(0) + 10'000);
    for (std::int64_t last = 0, before = -1; last != before;) {
        stores.check_wanted();
        before = last;
        stores.mysql.query(statement(sql::pieces_after, sale, last), [&](Row row) {
            LinePiece piece;
            row.read(last, piece.packed);
            std::ranges::move(piece.entries(), std::back_inserter(entries_));
        });
    }
}

void Record::read_wins(Stores& stores, SaleId sale) {
    for (OrderId last{}, before{-1}; last != before && !entries_.empty();) {
        stores.check_wanted();
        before = last;
        stores.mysql.query(statement(sql::wins_after, sale, last), [&](Row row) {
            Ticket ticket{};
            row.read(last, ticket);
            if (auto* const entry = find(ticket))
                std::tie(entry->state, entry->order) = std::pair{EntryState::won, last};
        });
    }
}

/// A buyer who has entered again no longer waits with an earlier entry, even if its end has not arrived.
void Record::end_replaced_entries() {
    const auto sorted = by_buyer<Entry*>(entries_);
    for (std::size_t at = 1; at < sorted.size(); ++at) {
        auto& earlier = *sorted[at - 1];
        if (earlier.buyer != sorted[at]->buyer || earlier.state != EntryState::waiting) continue;
        earlier.state =
            sorted[at]->position < first_late_position ? EntryState::left_before_draw : EntryState::left;
    }
}

Entry* Record::find(Ticket ticket) {
    const auto found = std::ranges::lower_bound(tickets_, ticket);
    if (found == tickets_.end() || *found != ticket) return nullptr;
    auto& entry = entries_[found - tickets_.begin()];
    assert(entry.ticket == ticket);
    return &entry;
}

std::vector<const Entry*> Record::latest_entries() const {
    auto sorted = by_buyer<const Entry*>(entries_);
    std::ranges::reverse(sorted);
    sorted.erase(std::ranges::unique(sorted, {}, &Entry::buyer).begin(), sorted.end());
    return sorted;
}

}  // namespace seckill::line
