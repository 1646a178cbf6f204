#include <memory>

#include <fmt/format.h>

#include "api/views.hpp"
#include "base/threads.hpp"
#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"
#include "keeper/recovery.hpp"

namespace seckill::cli {
namespace {

struct RecoverCall {
    bool accept_loss = false;
    bool json = false;
};

void print_recovery(const keeper::Recovery& recovery, const Zone& zone) {
    if (recovery.losses.empty()) fmt::print("MySQL has every confirmed change.\n");
    for (const auto& loss : recovery.losses) {
        fmt::print("{}: MySQL went back to {}. Changes restored: {}; missing: {}. State: {}{}.\n",
                   zone.format(loss.noticed), zone.format(loss.kept_until), loss.restored, loss.missing,
                   name(loss.state), loss.accepted_by ? " by " + printable(*loss.accepted_by) : "");
    }
    if (const auto& journal = recovery.journal) {
        fmt::print(
            "The journal can bring {} up to date. It takes {} of {} MiB{}.\n",
            journal->since ? "a backup from " + zone.format(*journal->since) + " or later" : "any backup",
            journal->bytes >> 20U, recovery.journal_limit >> 20U,
            journal->dropped > 0 ? ", and drops its oldest entries" : "");
    }
    if (recovery.is_over()) return;
    fmt::print(
        "\nNothing expires, and no freed unit is sold again. Check the shop's own records since that time:\n"
        "- Call off again each sale that was called off.\n"
        "- Report each stray payment that went back as a refund with its paymentId, before any payment.\n"
        "- Send each payment, redemption, unredemption and refund again, all but payments with \"checked\": "
        "true. These {} "
        "orders may lack one:\n",
        recovery.doubtful_count);
    for (const auto& order : recovery.doubtful_orders)
        fmt::print("    order {}, sale {}, user {}: {}\n", order.id, order.sale, order.buyer,
                   name(order.state));
    if (const auto more = recovery.doubtful_count - std::ssize(recovery.doubtful_orders); more > 0)
        fmt::print("    and {} more; `seckill sale export` lists all\n", more);
    fmt::print(
        "- Refund payments for orders that no longer exist, check each sale's total, and repeat edits.\n");
    if (!recovery.lost_sales.empty())
        fmt::print("- Create again the sales that had these ids: {}\n", fmt::join(recovery.lost_sales, ", "));
    fmt::print("Then run `seckill recover --accept-loss`.\n");
}

int recover(const Settings& settings, const RecoverCall& call) {
    ReadyStores stores{settings};
    // Nobody has yet seen what is missing after a restore that only now ends, so nobody has accepted it.
    const bool accepts = call.accept_loss && !end_partial_restore(stores.mysql.connection());
    for (int tries = 0; !keeper::recover(stores); ++tries) {
        if (tries == 25) {
            if (call.json)
                print_json(api::to_json(keeper::describe_recovery(stores), stores.mysql.options().zone));
            throw std::runtime_error{
                stores.mysql.open_loss() == LossState::restoring
                    ? "MySQL is being restored. If the loading broke off, load the dump again; if it "
                      "had only some of the tables, run `seckill recover --accept-loss`"
                    : "MySQL went back, and has not been brought up to date yet; try again"};
        }
        sleep_unless_stopped({}, std::chrono::milliseconds{200});
    }
    if (accepts) keeper::accept_loss(stores, by_command_line);
    const auto recovery = keeper::describe_recovery(stores);
    if (call.json) {
        print_json(api::to_json(recovery, stores.mysql.options().zone));
    } else {
        print_recovery(recovery, stores.mysql.options().zone);
    }
    return recovery.is_over() ? 0 : 1;
}

int list_set_aside(const Settings& settings, bool json) {
    ReadyStores stores{settings};
    boost::json::array list;
    for (auto page = orders::find_set_aside(stores.mysql, {}, {}, 1000); !page.empty();
         page = orders::find_set_aside(stores.mysql, {}, page.back().claim.order, 1000)) {
        for (const auto& order : page) {
            if (json) list.push_back(api::to_json(order, stores.mysql.options().zone));
            if (!json)
                fmt::print("order {}, sale {}, user {}: {}\n", order.claim.order, order.claim.sale,
                           order.claim.buyer, order.cause);
        }
    }
    if (json) print_json(list);
    return 0;
}

}  // namespace

void add_recover(Command root) {
    auto command =
        root.add("recover", "Say what MySQL lost and what was restored; exit 1 while a loss is open");
    const auto call = std::make_shared<RecoverCall>();
    command.flag("--accept-loss", call->accept_loss, "Go on without the changes that could not be restored");
    command.flag("--json", call->json, "Print JSON");
    command.runs([command, call] { return recover(command.settings(), *call); });
}

void add_set_aside(Command root) {
    auto list =
        root.add("set-aside", "Orders whose row MySQL refuses").add("list", "Show them, with the cause");
    const auto json = std::make_shared<bool>();
    list.flag("--json", *json, "Print JSON");
    list.runs([list, json] { return list_set_aside(list.settings(), *json); });
}

}  // namespace seckill::cli
