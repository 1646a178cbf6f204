#include "tools/drill/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <cmath>

#include "tools/drill/progress.hpp"

namespace seckill::cli::drill {
namespace {

std::int64_t replies_a_second(const Tally& tally) {
    return std::llround(static_cast<double>(tally.latencies.count()) / tally.buying.count());
}

double milliseconds_at(const Tally& tally, double quantile) {
    return std::chrono::duration<double, std::milli>{tally.latencies.at(quantile)}.count();
}

std::string row(std::string_view label, std::string_view value, std::string_view unit = {}) {
    return fmt::format("  {:<20}{:>12}{}{}\n", label, value, unit.empty() ? "" : " ", unit);
}

/// The count called `first` leads.
std::string section(std::string_view title, const Counts& counts, std::string_view first = {}) {
    std::string rows;
    for (const auto& [name, count] : counts.all()) {
        rows.insert(name == first ? 0 : rows.size(), row(name, with_commas(count)));
    }
    return rows.empty() ? "" : fmt::format("\n{}\n{}", title, rows);
}

std::string json_text(std::string_view text) {
    return boost::json::serialize(boost::json::string_view{text});
}

std::string json_object(const Counts& counts) {
    return boost::json::serialize(boost::json::object{counts.all().begin(), counts.all().end()});
}

std::string promise_rows(const std::vector<Promise>& promises) {
    std::size_t width = 0;
    for (const Promise& promise : promises) width = std::max(width, promise.name.size() + 2);
    std::string rows;
    for (const Promise& promise : promises)
        rows += fmt::format("  {:<{}}{:<8}{}\n", promise.name, width, promise.kept ? "kept" : "BROKEN",
                            promise.evidence);
    return rows;
}

boost::json::array promises_json(const std::vector<Promise>& promises) {
    boost::json::array checks;
    for (const Promise& promise : promises)
        checks.push_back({{"name", promise.name}, {"kept", promise.kept}, {"evidence", promise.evidence}});
    return checks;
}

double percent(std::int64_t part, std::int64_t whole) {
    return whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
}

std::string share_cell(const Share& share) {
    return fmt::format("{} of {} ({:.1f}%)", with_commas(share.of_scripts), with_commas(share.units),
                       percent(share.of_scripts, share.units));
}

/// Two standard deviations of the scripts' share in percent, when `winners` are drawn from the crowd.
double chance_spread(const MixedReport& report, std::int64_t winners) {
    const double scripts = percent(report.scripts, report.buyers);
    const double undrawn =
        static_cast<double>(report.buyers - winners) / static_cast<double>(report.buyers - 1);
    return winners == 0 ? 0
                        : 2 * std::sqrt(scripts * (100 - scripts) * undrawn / static_cast<double>(winners));
}

}  // namespace

bool Report::all_kept() const {
    return std::ranges::all_of(promises, &Promise::kept);
}

std::string Report::table() const {
    std::string text = fmt::format("Sale {}: {} buyers for {} units, over {} connections to {}\n", sale,
                                   with_commas(buyers), with_commas(stock), with_commas(connections), url);
    text += section("Replies", tally.replies, "won");
    text += section("Payments", tally.payments, "paid");
    text += section("Orders in MySQL", orders);

    text += "\nSpeed\n";
    text += row("replies/s", with_commas(replies_a_second(tally)));
    text += row("latency p50", fmt::format("{:.1f}", milliseconds_at(tally, 0.5)), "ms");
    text += row("latency p99", fmt::format("{:.1f}", milliseconds_at(tally, 0.99)), "ms");
    text += row("all answered after", fmt::format("{:.2f}", tally.buying.count()), "s");
    text += until_stored ? row("all stored after", fmt::format("{:.2f}", until_stored->count()), "s")
                         : row("all stored after", "not yet");

    return text + "\nPromises\n" + promise_rows(promises);
}

// Boost.JSON writes 1.5 as 1.5E0, so the numbers are formatted here.
std::string Report::json() const {
    return fmt::format(
        R"({{"voucherId":{},"url":{},"buyers":{},"stock":{},"connections":{},"wins":{},)"
        R"("replies":{},"payments":{},"orders":{},"repliesPerSecond":{},"p50Ms":{:.3f},"p99Ms":{:.3f},)"
        R"("secondsUntilAnswered":{:.3f},"secondsUntilStored":{},"promises":{},"kept":{}}})"
        "\n",
        sale, json_text(url), buyers, stock, connections, tally.wins.size(), json_object(tally.replies),
        json_object(tally.payments), json_object(orders), replies_a_second(tally),
        milliseconds_at(tally, 0.5), milliseconds_at(tally, 0.99), tally.buying.count(),
        until_stored ? fmt::format("{:.3f}", until_stored->count()) : "null",
        boost::json::serialize(promises_json(promises)), all_kept());
}

bool MixedReport::all_kept() const {
    return std::ranges::all_of(
        sales, [](const MixedOutcome& sale) { return std::ranges::all_of(sale.promises, &Promise::kept); });
}

std::string MixedReport::table() const {
    constexpr std::string_view columns = "  {:<10}{:>28}{:>28}{:>14}\n";
    std::string text = fmt::format(
        "{} buyers for {} units at {}. {} of them ({:.1f}%) are scripts, which won:\n\n", with_commas(buyers),
        with_commas(stock), url, with_commas(scripts), percent(scripts, buyers));
    text += fmt::format(columns, "", "first units", "units that came back", "out of turn");
    for (const MixedOutcome& sale : sales)
        text += fmt::format(columns, name_of(sale.kind), share_cell(sale.first), share_cell(sale.freed),
                            with_commas(sale.out_of_turn));
    const double spread = chance_spread(*this, sales.back().first.orders);
    text += fmt::format(
        "\nChance gives them about {:.1f}% to {:.1f}% of this draw's first units, 19 times in 20.\n",
        std::max(0.0, percent(scripts, buyers) - spread), std::min(100.0, percent(scripts, buyers) + spread));
    for (const MixedOutcome& sale : sales)
        text += fmt::format("\n{}, sale {}\n{}", name_of(sale.kind), sale.sale, promise_rows(sale.promises));
    return text;
}

std::string MixedReport::json() const {
    boost::json::object report{{"url", url}, {"buyers", buyers}, {"scripts", scripts}, {"stock", stock}};
    for (const MixedOutcome& sale : sales) {
        report[json_name_of(sale.kind)] = {{"voucherId", number(sale.sale)},
                                           {"units", sale.first.units},
                                           {"scriptUnits", sale.first.of_scripts},
                                           {"freedUnits", sale.freed.units},
                                           {"scriptFreedUnits", sale.freed.of_scripts},
                                           {"outOfTurn", sale.out_of_turn},
                                           {"promises", promises_json(sale.promises)}};
    }
    report["kept"] = all_kept();
    return boost::json::serialize(report) + "\n";
}

}  // namespace seckill::cli::drill
