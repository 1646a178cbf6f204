#include "keeper/later_backup.hpp"

#include <algorithm>

#include <boost/json/parse.hpp>

#include "journal/campaign_rows.hpp"
#include "journal/sale_writes.hpp"
#include "keeper_sql.hpp"
#include "sales/call_off.hpp"
#include "sales/names.hpp"

namespace seckill::keeper {
namespace {

std::optional<std::int64_t> sale_of_row(const RowImage& row) {
    return row.number(row.table == "tb_voucher" ? "id" : "voucher_id");
}

const RowImage* row_of_sale(const Changes& changes, std::string_view table, SaleId sale) {
    const auto found = std::ranges::find_if(changes.rows, [&](const RowImage& row) {
        return row.table == table && sale_of_row(row) == number(sale);
    });
    return found == changes.rows.end() ? nullptr : &*found;
}

/// A hold only loosens a campaign's terms. Where the later backup has looser ones, its orders may need them.
void loosen_campaign(Transaction& transaction, const std::string& campaign,
                     const boost::json::object& changed) {
    for (const auto& [name, term] : {std::pair{"capacity", &CampaignTerms::capacity},
                                     std::pair{"maxUnits", &CampaignTerms::max_units}}) {
        if (!changed.contains(name)) continue;
        const auto before = find_campaign_terms(transaction, campaign).value_or(CampaignTerms{});
        auto after = before;
        const auto* to = changed.at(name).as_object().if_contains("to");
        after.*term = to != nullptr ? std::optional{to->as_int64()} : std::nullopt;
        if (only_loosens(before, after)) write_campaign_terms(transaction, campaign, after);
    }
}

}  // namespace

void LaterBackup::carry_over(Changes& changes, std::int64_t last_change_in_backup) {
    for (const auto& row : changes.rows) {
        if (row.table != "seckill_loss" || row.number("missing") == 0) continue;
        const bool is_held = row.number("state") == static_cast<int>(LossState::held);
        if (row.number("kept_number") < last_change_in_backup)
            last_outdated_sale_ = is_held ? row.number("lost_sale").value_or(0) : 0;
    }
    for (const auto& row : changes.rows) {
        if (row.table == "seckill_action" && sale_of_row(row) <= last_outdated_sale_)
            repeat_action(row, changes);
    }
    std::erase_if(changes.rows, [this](const RowImage& row) { return rests_on_older_backup(row); });
}

bool LaterBackup::rests_on_older_backup(const RowImage& row) {
    if (row.table == "seckill_campaign" && last_outdated_sale_ > 0) {
        return std::ranges::any_of(
            lock_sales_of_campaign(transaction_, row.values.at("campaign").value()),
            [this](const Sale& sale) { return number(sale.id) <= last_outdated_sale_ && !sale.retired; });
    }
    const bool is_of_a_sale = row.table == "tb_voucher" || row.table == "tb_seckill_voucher" ||
                              row.table == "seckill_sale" || row.table == "seckill_draw" ||
                              row.table == "seckill_former_sku";
    return is_of_a_sale && sale_of_row(row) <= last_outdated_sale_;
}

/// The action names the terms that it changed, and the sale's rows beside it have their values. A restock
/// changes none: it needs the sale's keys, and comes back from them.
void LaterBackup::repeat_action(const RowImage& action, const Changes& changes) {
    const SaleId id{sale_of_row(action).value()};
    auto before = lock_sale(transaction_, id);
    if (!before) return;
    const auto& verb = action.values.at("action");
    if (verb == "call_off") return sales::mark_called_off(stores_, transaction_, *before);

    const auto changed = boost::json::parse(action.values.at("changes").value()).as_object();
    if (before->terms.campaign) loosen_campaign(transaction_, *before->terms.campaign, changed);
    const auto& draw_time = before->terms.draw_time;
    for (const auto& field : sale_fields()) {
        const bool is_of_closed_draw = field.column == "draw_time" && draw_time && *draw_time <= changes.time;
        if (changed.contains(field.name.empty() ? field.column : field.name) && !is_of_closed_draw)
            write_term(field, id, changes);
    }

    auto sale = find_sale(transaction_, id).value();
    // Buyers may have seen the commitment of a draw that was added in the hold.
    if (const auto* draw = row_of_sale(changes, "seckill_draw", id); draw != nullptr && !draw_time)
        transaction_.write({"seckill_draw", statement("voucher_id = ?", id)},
                           statement(sql::keep_secret_of_draw, id, draw->values.at("secret")));
    if (const auto* row = row_of_sale(changes, "seckill_sale", id); row != nullptr && verb == "resume")
        sale.resumed_at = std::max(sale.resumed_at, row->number("resumed_at").value_or(0));
    sales::keep_past_orders_as_they_are(transaction_, sale, before->terms);
    note_rules(transaction_, sale);
    update_sale(transaction_, sale);
}

void LaterBackup::write_term(const Field& field, SaleId sale, const Changes& changes) {
    const auto& [table, alias, key] = names_of(field.table);
    const auto* row = row_of_sale(changes, table, sale);
    if (row == nullptr) return;
    const std::string column{field.column};
    transaction_.write(sale, statement(sql::write_term, Sql{std::string{table}}, Sql{column},
                                       row->values.at(column), Sql{std::string{key}}, sale));
}

}  // namespace seckill::keeper
