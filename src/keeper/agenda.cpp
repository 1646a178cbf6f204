#include "keeper/agenda.hpp"

#include <algorithm>

#include <boost/container_hash/hash.hpp>

#include "base/pages.hpp"
#include "base/threads.hpp"
#include "model/compare.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::keeper {
namespace {

constexpr std::size_t rows_in_a_sweep = 250;
/// Each costs Redis up to 15 commands.
constexpr std::size_t idle_sales_in_a_sweep = 8;
constexpr std::size_t sales_in_a_page = 1000;
constexpr std::chrono::seconds change_is_fresh_for{3};
constexpr std::chrono::seconds between_sweeps_of_all{5};

std::size_t fingerprint_of(const Sale& sale) {
    return boost::hash_value(std::tuple{hash_of(sale, /*beside_hmdp=*/false), sale.stock, sale.generation,
                                        sale.needs_rebuild, sale.closed_by_hand});
}

}  // namespace

void SaleAgenda::sweep(const Visit& visit) {
    examined_.clear();
    restless_.clear();
    const auto active = active_sales(stores_.redis);
    const auto began = stores_.environment.steady_now();
    if (!active || (all_wanted_ && began >= next_sweep_of_all_)) {
        sweep_all(visit);
        // What Redis holds when it is back is anybody's guess.
        if (active) next_sweep_of_all_ = stores_.environment.steady_now() + between_sweeps_of_all;
        all_wanted_ = !active;
    } else {
        sweep_some(*active, visit);
    }
    if (active) try_and_log("sales_not_announced", [&] { update_list(*active, began); });
}

void SaleAgenda::note(const Sale& sale, const std::optional<LiveSale>& live, bool in_step) {
    examined_.insert(sale.id);
    const auto [entry, is_new] = known_.try_emplace(sale.id);
    auto& known = entry->second;
    const auto fingerprint = fingerprint_of(sale);
    if (std::exchange(known.fingerprint, fingerprint) != fingerprint && !is_new)
        known.fresh_until = stores_.environment.steady_now() + change_is_fresh_for;
    // Whatever happened to this one has probably happened to others.
    if (known.at_rest && (!live || !live->known || live->stamp != live->history)) all_wanted_ = true;
    known.at_rest = live && in_step && is_at_rest(sale, *live);
    known.waiting = live ? live->waiting : known.waiting;
    const auto until = live ? line_rests_until(*live) : std::nullopt;
    known.rests_until = until ? stores_.environment.steady_now() +
                                    std::min<Instant::duration>(*until - live->now, std::chrono::days{1})
                              : Clock::time_point::max();
    // A sale that only waits for its rebuild is left for its buyers to announce, which puts it first.
    const bool is_dormant = live && !live->loaded() && live->outbox + live->waiting == 0;
    if (!known.at_rest && !is_dormant) restless_.push_back(sale.key_tag());
}

std::int64_t SaleAgenda::waiting_entries() const {
    std::int64_t waiting = 0;
    for (const auto& [sale, known] : known_) waiting += known.waiting;
    return waiting;
}

void SaleAgenda::sweep_all(const Visit& visit) {
    for_unretired_sales(stores_.mysql, visit);
    std::erase_if(known_, [this](const auto& each) { return !examined_.contains(each.first); });
}

void SaleAgenda::sweep_some(const ActiveSales& active, const Visit& visit) {
    std::set<SaleId> chosen;
    for (const auto& [key_tag, token] : active) chosen.insert(key_tag.sale);
    const auto now = stores_.environment.steady_now();
    for (const auto& [sale, known] : known_) {
        if (!known.at_rest || now < known.fresh_until || now >= known.rests_until) chosen.insert(sale);
    }
    add_changed_rows(chosen);
    for (auto left = std::min(idle_sales_in_a_sweep, known_.size()); left > 0; --left) {
        const auto next = known_.upper_bound(turn_through_);
        turn_through_ = (next == known_.end() ? known_.begin() : next)->first;
        chosen.insert(turn_through_);
    }

    const std::vector<SaleId> ids{chosen.begin(), chosen.end()};
    for (const auto some : pages_of(ids, sales_in_a_page)) {
        auto page = find_sales(stores_.mysql, some);
        std::erase_if(page, std::mem_fn(&Sale::retired));
        if (!page.empty()) visit(page);
    }
    for (const auto id : ids) {
        if (!examined_.contains(id)) known_.erase(id);
    }
}

void SaleAgenda::add_changed_rows(std::set<SaleId>& chosen) {
    const auto newest = known_.empty() ? SaleId{-1} : known_.rbegin()->first;
    for (const auto& sale : unretired_sales_after(stores_.mysql, newest, sales_in_a_page))
        chosen.insert(sale.id);

    const auto page = unretired_sales_after(stores_.mysql, rows_read_through_, rows_in_a_sweep);
    rows_read_through_ = page.size() < rows_in_a_sweep ? SaleId{-1} : page.back().id;
    for (const auto& sale : page) {
        const auto known = known_.find(sale.id);
        if (known == known_.end() || known->second.fingerprint != fingerprint_of(sale))
            chosen.insert(sale.id);
    }
}

/// A sale leaves the list only if its announcement had run out before this sweep found it at rest. A win
/// after that comes with a new announcement, which `deactivate` leaves alone.
void SaleAgenda::update_list(const ActiveSales& active, Clock::time_point began) {
    std::erase_if(announcements_, [&](const auto& each) { return !active.contains(each.first); });
    ActiveSales over;
    for (const auto& [key_tag, token] : active) {
        auto& announcement = announcements_[key_tag];
        if (announcement.token != token) announcement = {token, began};
        const auto known = known_.find(key_tag.sale);
        if (began - announcement.first_seen > announcement_lasts &&
            (known == known_.end() || known->second.at_rest))
            over.emplace(key_tag, token);
    }
    std::erase_if(restless_, [&](KeyTag key_tag) { return active.contains(key_tag); });
    announce(stores_.redis, restless_);
    deactivate(stores_.redis, over);
}

}  // namespace seckill::keeper
