#include "tools/drill/crowd.hpp"

#include <fmt/format.h>

#include <cmath>
#include <deque>
#include <utility>

namespace seckill::cli::drill {
namespace {

constexpr std::int64_t most_tills = 32;

class Crowd {
public:
    explicit Crowd(const CrowdPlan& plan) : plan_{plan} {}

    Tally run() {
        callers_.add(shop_, plan_.connections, [this] { return next_purchase(); });
        if (plan_.paying > 0)
            callers_.add(admin_, std::min(plan_.connections, most_tills), [this] { return next_payment(); });
        callers_.run([this] { return report_progress(); });
        return std::move(tally_);
    }

private:
    std::optional<Call> next_purchase() {
        if (sent_ == plan_.buyers.count()) return std::nullopt;
        const std::int64_t index = sent_++;
        return Call{shop_.request("POST", buying_path_, plan_.buyers.token(index),
                                  quantity_json(quantity_of(index, plan_.max_quantity))),
                    [this, index](const Response& response, Seconds latency) {
                        if (response.status != 0) tally_.latencies.add(latency);
                        if (!note_purchase(index, response)) return false;
                        ++answered_;
                        tally_.buying = Connection::Clock::now() - started_;
                        return true;
                    }};
    }

    /// Returns whether the answer is final.
    bool note_purchase(std::int64_t index, const Response& response) {
        const BuyerId buyer = plan_.buyers.buyer(index);
        const std::int64_t quantity = quantity_of(index, plan_.max_quantity);
        const Heard heard = hear(response, "won");
        tally_.replies.add(heard.code);
        if (heard.order) {
            note_win(*heard.order, {.buyer = buyer, .quantity = quantity});
            return true;
        }
        if (heard.code == "sold_out" || heard.code == "not_enough" || heard.code == "ended") {
            tally_.smallest_refused = std::min(tally_.smallest_refused, quantity);
            return true;
        }
        note_unsettled(tally_, buyer, plan_.shop, response, heard);
        return false;
    }

    void note_win(OrderId order, const Tally::Win& win) {
        if (!tally_.wins.emplace(order, win).second) {
            ++tally_.repeated_ids;
            return;
        }
        plan_.on_win();
        if (payers_ < std::llround(plan_.paying * static_cast<double>(tally_.wins.size()))) {
            ++payers_;
            unpaid_.push_back(order);
        }
    }

    std::optional<Call> next_payment() {
        if (unpaid_.empty()) return answered_ < plan_.buyers.count() ? std::optional{Call{}} : std::nullopt;
        const OrderId order = unpaid_.front();
        unpaid_.pop_front();
        return Call{
            admin_.request("POST", fmt::format("/admin/orders/{}/pay", order), "Bearer " + plan_.admin_token,
                           fmt::format(R"({{"paymentId":"drill-{}"}})", order)),
            [this, order](const Response& response, Seconds) { return note_payment(order, response); }};
    }

    bool note_payment(OrderId order, const Response& response) {
        const Heard heard = hear(response, "paid");
        tally_.payments.add(heard.code);
        if (is_passing_trouble(response)) return false;
        // An order that has expired or been lost is for the checks to judge.
        if (heard.code != "paid" && heard.code != "order_ended" && heard.code != "no_such_order")
            refuse_reply(plan_.admin, "a payment", response);
        tally_.wins.at(order).paid = heard.code == "paid";
        ++payments_settled_;
        return true;
    }

    std::string report_progress() {
        if (std::exchange(reported_, answered_) < plan_.buyers.count()) plan_.on_progress(answered_);
        if (answered_ == plan_.buyers.count() && payers_ > 0)
            plan_.on_late_payments(payments_settled_, payers_);
        return fmt::format("{} of {} buyers served", answered_, plan_.buyers.count());
    }

    const CrowdPlan& plan_;
    const std::string buying_path_ = fmt::format("/voucher-order/seckill/{}", plan_.sale);
    Callers callers_{plan_.patience};
    Site& shop_ = callers_.site(plan_.shop);
    Site& admin_ = callers_.site(plan_.admin);

    Tally tally_;
    std::int64_t sent_ = 0;
    std::int64_t answered_ = 0;
    std::int64_t reported_ = 0;
    std::int64_t payers_ = 0;
    std::int64_t payments_settled_ = 0;
    std::deque<OrderId> unpaid_;
    Connection::Clock::time_point started_ = Connection::Clock::now();
};

}  // namespace

std::string quantity_json(std::int64_t quantity) {
    return quantity == 1 ? "" : fmt::format(R"({{"quantity":{}}})", quantity);
}

void note_unsettled(Tally& tally, BuyerId buyer, const Target& shop, const Response& response,
                    const Heard& heard) {
    if (heard.code == "unconfirmed" || (is_passing_trouble(response) && response.sent))
        tally.unsure.insert(buyer);
    if (is_passing_trouble(response) || (response.status == 200 && heard.from_seckill)) return;
    if (response.status != 401) refuse_reply(shop, "a buyer", response);
    throw std::runtime_error{fmt::format(
        "{} does not know the test logins: it uses another Redis, or Redis has lost them", shop.url())};
}

Tally send_crowd(const CrowdPlan& plan) {
    return Crowd{plan}.run();
}

}  // namespace seckill::cli::drill
