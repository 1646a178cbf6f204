#include <fmt/format.h>

#include <memory>
#include <utility>

#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "login/test_logins.hpp"
#include "orders/census.hpp"
#include "tools/drill/crowd.hpp"
#include "tools/drill/drill_sale.hpp"
#include "tools/drill/options.hpp"
#include "tools/drill/progress.hpp"
#include "tools/drill/report.hpp"
#include "tools/drill/row_watch.hpp"

namespace seckill::cli {
namespace drill {
namespace {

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
          stores_{settings},
          logins_{options.buyers, login::TestLogins::Purpose::drill},
          report_{.url = shop_.url(),
                  .buyers = options.buyers,
                  .stock = options.stock,
                  .connections = options.connections} {}

    Report run() {
        check_reachable(shop_, options_.patience);
        if (options_.paying > 0) check_reachable(admin_, options_.patience);
        report_.sale = create_drill_sale(stores_, options_, SaleKind::race);
        log_in();
        sell();
        if (options_.pay_within) wait_for_expiry();
        examine();
        log_out();
        return std::move(report_);
    }

    MixedReport run_with_scripts() {
        check_reachable(shop_, options_.patience);
        log_in();
        MixedReport report{.url = shop_.url(),
                           .buyers = options_.buyers,
                           .scripts = options_.scripts,
                           .stock = options_.stock};
        for (const auto kind : {SaleKind::race, SaleKind::wait_list, SaleKind::draw}) {
            report.sales.push_back(rehearse_mixed_sale(stores_, {.kind = kind,
                                                                 .options = options_,
                                                                 .shop = shop_,
                                                                 .buyers = logins_,
                                                                 .notice = settings_.draw.notice}));
        }
        log_out();
        return report;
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
        RowWatch watch{store_options(settings_), report_.sale};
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
                                    .max_quantity = options_.max_quantity,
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
        report_.promises =
            check_promises(stores_, report_.sale, report_.tally, options_, report_.until_stored.has_value());
        for (const auto& [state, count] : orders::count_states(stores_.mysql, report_.sale)) {
            if (count > 0) report_.orders.add(name(state), count);
        }
    }

    [[nodiscard]] std::int64_t wins() const { return std::ssize(report_.tally.wins); }

    const Settings& settings_;
    const Options& options_;
    Target shop_;
    Target admin_;
    ReadyStores stores_;
    login::TestLogins logins_;
    Report report_;
};

int print_report(const auto& report, bool json) {
    if (json) {
        fmt::print("{}", report.json());
    } else {
        fmt::print("{}\nA drill's sales and orders stay until `seckill drill --clean`.\n", report.table());
    }
    return report.all_kept() ? 0 : 1;
}

int rehearse(const Command& command, const Words& words) {
    const Options options = words.checked();
    const Settings settings = command.settings();
    Drill drill{settings, options};
    if (options.scripts > 0) return print_report(drill.run_with_scripts(), words.json);
    return print_report(drill.run(), words.json);
}

int clean(const Command& command, const Words& words) {
    if (words.buyers || words.stock) throw UsageError{"--clean takes neither --buyers nor --stock"};
    ReadyStores stores{command.settings()};
    const auto sales = remove_drill_sales(stores);
    const auto logins = login::TestLogins::remove_all_of_drills(stores);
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
