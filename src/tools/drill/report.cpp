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

    text += "\nPromises\n";
    for (const Promise& promise : promises) {
        text += fmt::format("  {:<17}{:<8}{}\n", promise.name, promise.kept ? "kept" : "BROKEN",
                            promise.evidence);
    }
    return text;
}

// Boost.JSON writes 1.5 as 1.5E0, so the numbers are formatted here.
std::string Report::json() const {
    boost::json::array checks;
    for (const Promise& promise : promises) {
        checks.push_back({{"name", promise.name}, {"kept", promise.kept}, {"evidence", promise.evidence}});
    }
    return fmt::format(
        R"({{"voucherId":{},"url":{},"buyers":{},"stock":{},"connections":{},"wins":{},)"
        R"("replies":{},"payments":{},"orders":{},"repliesPerSecond":{},"p50Ms":{:.3f},"p99Ms":{:.3f},)"
        R"("secondsUntilAnswered":{:.3f},"secondsUntilStored":{},"promises":{},"kept":{}}})"
        "\n",
        sale, json_text(url), buyers, stock, connections, tally.wins.size(), json_object(tally.replies),
        json_object(tally.payments), json_object(orders), replies_a_second(tally),
        milliseconds_at(tally, 0.5), milliseconds_at(tally, 0.99), tally.buying.count(),
        until_stored ? fmt::format("{:.3f}", until_stored->count()) : "null", boost::json::serialize(checks),
        all_kept());
}

}  // namespace seckill::cli::drill
