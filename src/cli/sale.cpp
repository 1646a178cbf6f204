#include <memory>

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/connections.hpp"
#include "cli/output.hpp"
#include "cli/sale/input.hpp"
#include "cli/words.hpp"
#include "domain/text.hpp"
#include "http/csv.hpp"
#include "http/json/views.hpp"
#include "http/json/voucher_input.hpp"
#include "operations/rebuild.hpp"
#include "operations/restock.hpp"
#include "records/sales.hpp"

namespace seckill::cli {
namespace {

/// One call of a `sale` command.
struct SaleCall {
    operations::Stores& stores;
    const domain::Zone& zone;
    domain::SaleId sale{};
    bool json = false;
};

enum class Target : std::uint8_t { none, one_sale };

void runs_on_sales(Command command, Target target, std::function<int(const SaleCall&)> action) {
    struct Words {
        std::string sale;
        bool json = false;
    };
    const auto words = std::make_shared<Words>();
    if (target == Target::one_sale)
        command.option("VOUCHER_ID", words->sale, "The sale", Command::Need::required);
    command.flag("--json", words->json, "Print JSON");
    command.runs([command, target, words, action = std::move(action)] {
        const auto sale = target == Target::one_sale ? parse_sale_id(words->sale) : domain::SaleId{};
        ReadyStores stores{command.settings()};
        return action({stores, stores.mysql.options().zone, sale, words->json});
    });
}

int show_sale(const SaleCall& call) {
    const auto view = granted(operations::describe_sale(call.stores, call.sale));
    if (call.json) {
        print_json(http::to_json(view, call.zone));
        return 0;
    }
    const auto& [stock, window, state, now] = view.standing;
    fmt::print("sale     {}\ntitle    {}\n", call.sale, domain::printable(view.voucher.title, 1024));
    fmt::print("state    {}{}\n", name(state),
               view.loaded || view.sale.retired ? "" : " (not loaded in Redis)");
    fmt::print("window   {} to {}\n", call.zone.format(window.begin), call.zone.format(window.end));
    fmt::print(
        "price    {} fen{}\n", view.voucher.pay_value,
        view.sale.pay_within ? fmt::format(", to be paid within {} s", view.sale.pay_within->count()) : "");
    fmt::print("stock    {} of {}\n", stock, view.sale.total);
    std::string orders;
    for (const auto& [order_state, count] : view.orders) {
        if (count > 0) orders += fmt::format("{}{} {}", orders.empty() ? "" : ", ", count, name(order_state));
    }
    fmt::print("orders   {}\n", orders.empty() ? "none" : orders);
    return 0;
}

int list_sales(const SaleCall& call) {
    constexpr std::string_view line = "{:>8}  {:<11}  {:>10}  {:>10}  {:<25}  {}\n";
    if (!call.json) fmt::print(line, "SALE", "STATE", "STOCK", "TOTAL", "BEGINS", "TITLE");
    boost::json::array list;
    for (auto page = records::list_sales(call.stores.mysql, {}, 1000); !page.empty();
         page = records::list_sales(call.stores.mysql, page.back().id, 1000)) {
        for (const auto& view : operations::view_sales(call.stores, page)) {
            call.json ? list.push_back(http::to_json(view, call.zone))
                      : fmt::print(line, view.sale.id, name(view.standing.state), view.standing.stock,
                                   view.sale.total, call.zone.format(view.standing.window.begin),
                                   domain::printable(view.voucher.title, 60));
        }
    }
    if (call.json) print_json(list);
    return 0;
}

int create_sale(SaleCall call, const http::Fields& fields) {
    const auto voucher = http::read_voucher(fields, /*for_sale=*/true);
    call.sale =
        granted(operations::create_voucher(call.stores, voucher, http::read_terms(fields, call.zone)));
    if (call.json) return show_sale(call);
    fmt::print("{}\n", call.sale);
    return 0;
}

int edit_sale(const SaleCall& call, const domain::SaleEdit& edit) {
    granted(operations::edit_sale(call.stores, call.sale, edit));
    return show_sale(call);
}

int repair_sale(const SaleCall& call) {
    const auto audit = granted(operations::repair(call.stores, call.sale));
    call.json ? print_json(http::to_json(audit)) : print_audit(audit);
    return audit.balanced() ? 0 : 1;
}

void add_restock(Command command) {
    const auto delta = std::make_shared<std::int64_t>();
    runs_on_sales(command, Target::one_sale, [delta](const SaleCall& call) {
        granted(operations::restock(call.stores, call.sale, *delta, "command line"));
        return show_sale(call);
    });
    command.option("DELTA,--delta", *delta, "Units to add, or with a minus to withdraw",
                   Command::Need::required);
}

void add_export(Command command) {
    const auto word = std::make_shared<std::string>();
    command.option("VOUCHER_ID", *word, "The sale", Command::Need::required);
    command.runs([command, word] {
        const auto sale = parse_sale_id(*word);
        ReadyStores stores{command.settings()};
        if (!records::find_sale(stores.mysql, sale)) granted<void>(deny(domain::Denial::no_such_sale));
        http::CsvExport csv{{.sale = sale}, stores.mysql.options().zone};
        for (auto text = http::CsvExport::header(); !text.empty(); text = csv.next_rows(stores.mysql))
            print_exactly(text);
        return 0;
    });
}

}  // namespace

void add_sale(Command root) {
    auto sale = root.add("sale", "Create, inspect and steer sales");

    const auto create = sale.add("create", "Create a sale and print its id");
    runs_on_sales(create, Target::none,
                  [input = std::make_shared<SaleInput>(create, SaleInput::Purpose::create)](
                      const SaleCall& call) { return create_sale(call, input->fields(call.zone)); });
    runs_on_sales(sale.add("list", "List the sales, newest first"), Target::none, list_sales);
    runs_on_sales(sale.add("show", "Show a sale and count its orders"), Target::one_sale, show_sale);
    const auto edit = sale.add("edit", "Change the texts or the window");
    runs_on_sales(
        edit, Target::one_sale,
        [input = std::make_shared<SaleInput>(edit, SaleInput::Purpose::edit)](const SaleCall& call) {
            return edit_sale(call, http::read_edit(input->fields(call.zone), call.zone));
        });
    runs_on_sales(sale.add("pause", "Stop selling"), Target::one_sale,
                  [](const SaleCall& call) { return edit_sale(call, {.paused = true}); });
    runs_on_sales(sale.add("resume", "Sell again"), Target::one_sale,
                  [](const SaleCall& call) { return edit_sale(call, {.paused = false}); });
    add_restock(sale.add("restock", "Add or withdraw units"));
    runs_on_sales(sale.add("repair", "Rebuild the sale in Redis from MySQL, then audit it"), Target::one_sale,
                  repair_sale);
    add_export(sale.add("export", "Print the orders as CSV"));
}

}  // namespace seckill::cli
