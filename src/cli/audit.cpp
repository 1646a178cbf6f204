#include "audit/audit.hpp"

#include <memory>

#include <fmt/core.h>

#include "api/views.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::cli {
namespace {

struct AuditCall {
    std::optional<std::string> sale;
    bool json = false;
};

int audit_sales(const Settings& settings, const AuditCall& call) {
    std::vector<SaleId> ids;
    if (call.sale) ids.push_back(parse_sale_id(*call.sale));
    ReadyStores stores{settings};
    if (!call.sale) {
        // Each audit says for itself if MySQL has gone back.
        for_unretired_sales(stores.mysql.connection(), [&](std::span<const Sale> sales) {
            for (const auto& sale : sales) ids.push_back(sale.id);
        });
        if (ids.empty() && stores.mysql.open_loss())
            throw std::runtime_error{
                "there are no sales to audit, but MySQL went back: run `seckill recover`"};
    }
    bool balanced = true;
    boost::json::array reports;
    for (const auto id : ids) {
        const auto audit = granted(audit::audit_sale(stores, id));
        balanced = balanced && audit.balanced();
        if (call.json) {
            reports.push_back(api::to_json(audit));
        } else {
            print_audit(audit);
        }
    }
    if (call.json) print_json(call.sale ? reports.front() : reports);
    if (!call.json && ids.empty()) fmt::print("There are no sales.\n");
    return balanced ? 0 : 1;
}

}  // namespace

void add_audit(Command root) {
    auto command = root.add("audit", "Compare Redis and MySQL order by order; exit 0 only if they agree");
    const auto call = std::make_shared<AuditCall>();
    command.option("VOUCHER_ID", call->sale, "The sale (default: all that are not retired)");
    command.flag("--json", call->json, "Print JSON");
    command.runs([command, call] { return audit_sales(command.settings(), *call); });
}

}  // namespace seckill::cli
