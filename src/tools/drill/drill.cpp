#include <fmt/format.h>

#include <memory>
#include <thread>
#include <utility>

#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"
#include "orders/census.hpp"
#include "purchase/test_logins.hpp"
#include "reconcile/audit.hpp"
#include "tools/drill/crowd.hpp"
#include "tools/drill/drill_sale.hpp"
#include "tools/drill/options.hpp"
#include "tools/drill/progress.hpp"
#include "tools/drill/report.hpp"
#include "tools/drill/row_watch.hpp"

namespace seckill::cli {
namespace drill {
namespace {

/// Waits until `count` reaches `goal`, or has stood still for `patience`. Returns whether it did.
bool wait_for_count(std::int64_t goal, std::chrono::milliseconds patience,
                    const std::function<std::int64_t()>& count) {
    using std::chrono::steady_clock;
    auto last_change = steady_clock::now();
    for (std::int64_t last = 0;;) {
        const auto asked = steady_clock::now();
        const std::int64_t current = count();
        if (current >= goal) return true;
        if (std::exchange(last, current) != current) last_change = asked;
        if (asked - last_change > patience) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds{20} + 2 * (steady_clock::now() - asked));
    }
}

class Drill {
public:
    Drill(const Settings& settings, const Options& options)
        : settings_{settings},
          options_{options},
          shop_{options.shop ? *options.shop : parse_target(local_url(settings.http.listen), "--url")},
          admin_{options.admin ? *options.admin
                 : settings.admin.listen.host.empty()
                     ? shop_
                     : parse_target(local_url(settings.admin.listen), "--admin-url")},
          stores_{store_options(settings)},
          logins_{options.buyers, purchase::TestLogins::Purpose::drill},
          report_{.url = shop_.url(),
                  .buyers = options.buyers,
                  .stock = options.stock,
                  .connections = options.connections} {}

    Report run() {
        check_reachable(shop_, options_.patience);
        if (options_.paying > 0) check_reachable(admin_, options_.patience);
        report_.sale = create_drill_sale(stores_, options_.stock, options_.pay_within);
        log_in();
        sell();
        if (options_.pay_within) wait_for_expiry();
        examine();
        log_out();
        return std::move(report_);
    }

private:
    void log_in() {
        Progress progress{"Logging in", options_.buyers};
        logins_.create(stores_, [&](std::int64_t done) { progress.update(done); });
    }

    /// A million logins take more of Redis's memory than the sale does.
    void log_out() {
        Progress progress{"Tidying", options_.buyers};
        logins_.remove(stores_);
        progress.update(options_.buyers);
    }

    void sell() {
        RowWatch watch{stores_.mysql.options(), report_.sale};
        std::optional<Progress> progress{std::in_place, "Buying", options_.buyers};
        auto show_payments = [&progress, shown = false](std::int64_t done, std::int64_t total) mutable {
            if (!std::exchange(shown, true)) progress.emplace("Paying", total);
            progress->update(done);
        };
        report_.tally = send_crowd({.shop = shop_,
                                    .admin = admin_,
                                    .admin_token = settings_.admin.token,
                                    .sale = report_.sale,
                                    .buyers = logins_,
                                    .connections = options_.connections,
                                    .paying = options_.paying,
                                    .patience = options_.patience,
                                    .on_win = [&] { watch.count_win(); },
                                    .on_progress = [&](std::int64_t answered) { progress->update(answered); },
                                    .on_late_payments = show_payments});

        progress.emplace("Storing", wins());
        const bool stored =
            wait_for_count(wins(), options_.patience, [&] { return progress->update(watch.rows()); });
        if (stored) report_.until_stored = watch.last_growth();
    }

    void wait_for_expiry() {
        Progress progress{"Expiring", wins()};
        wait_for_count(wins(), *options_.pay_within + options_.patience, [&] {
            return progress.update(wins() -
                                   orders::count_states(stores_.mysql, report_.sale)[OrderState::unpaid]);
        });
    }

    void examine() {
        reconcile::Audit audit;
        wait_for_count(0, options_.patience, [&] {
            audit = granted(reconcile::audit(stores_, report_.sale));
            return -(audit.owed + (report_.until_stored ? audit.queued : 0));
        });

        Examiner examiner{report_.tally, options_.buyers, options_.stock};
        orders::for_orders_of_sale(stores_.mysql, report_.sale, [&](std::span<const orders::Brief> page) {
            for (const orders::Brief& order : page) examiner.examine(order);
        });
        report_.promises = examiner.conclude(audit);
        for (const auto& [state, count] : orders::count_states(stores_.mysql, report_.sale)) {
            if (count > 0) report_.orders.add(name(state), count);
        }
    }

    [[nodiscard]] std::int64_t wins() const { return std::ssize(report_.tally.wins); }

    const Settings& settings_;
    const Options& options_;
    Target shop_;
    Target admin_;
    Stores stores_;
    purchase::TestLogins logins_;
    Report report_;
};

int rehearse(const Command& command, const Words& words) {
    const Options options = words.checked();
    const Settings settings = command.settings();
    const Report report = Drill{settings, options}.run();
    if (words.json) {
        fmt::print("{}", report.json());
    } else {
        fmt::print("{}\nThe sale and its orders stay until `seckill drill --clean`.\n", report.table());
    }
    return report.all_kept() ? 0 : 1;
}

int clean(const Command& command, const Words& words) {
    if (words.buyers || words.stock) throw UsageError{"--clean takes neither --buyers nor --stock"};
    Stores stores{store_options(command.settings())};
    const auto sales = remove_drill_sales(stores);
    const auto logins = purchase::TestLogins::remove_all_of_drills(stores);
    if (words.json) {
        fmt::print("{{\"sales\":{},\"logins\":{}}}\n", sales, logins);
    } else {
        fmt::print("Removed {} drill sales with their orders, and {} logins.\n", sales, with_commas(logins));
    }
    return 0;
}

}  // namespace
}  // namespace drill

void add_drill(Command root) {
    const auto words = std::make_shared<drill::Words>();
    Command command = root.add("drill", "Rehearse a sale over HTTP, and check the promises against MySQL");
    words->declare(command);
    command.runs([command, words] {
        return words->clean ? drill::clean(command, *words) : drill::rehearse(command, *words);
    });
}

}  // namespace seckill::cli
