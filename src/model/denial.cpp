#include "model/denial.hpp"

#include <cstdlib>

namespace seckill {

Wording wording_of(Denial denial) {
    switch (denial) {
        case Denial::no_such_sale:
            return {"no_such_sale", "There is no such sale", "秒杀活动不存在"};
        case Denial::no_such_order:
            return {"no_such_order", "There is no such order", "订单不存在"};
        case Denial::order_queued:
            return {"order_queued", "The order may still be on its way; try again",
                    "订单正在处理中，请稍后重试"};
        case Denial::already_paid:
            return {"already_paid", "The order is already paid", "订单已支付"};
        case Denial::order_ended:
            return {"order_ended", "The order has ended", "订单已结束"};
        case Denial::payment_reused:
            return {"payment_reused", "That paymentId paid another order", "该支付单号已用于其他订单"};
        case Denial::wrong_amount:
            return {"wrong_amount",
                    "The amount is not the order's payValue, or not that of the stray payment",
                    "支付金额与订单不符"};
        case Denial::not_paid:
            return {"not_paid", "The order is not paid", "订单尚未支付"};
        case Denial::already_redeemed:
            return {"already_redeemed", "The order is already redeemed", "订单已核销"};
        case Denial::refund_pending:
            return {"refund_pending", "The order is being refunded", "订单正在退款"};
        case Denial::below_sold:
            return {"below_sold", "The total cannot go below what is sold or queued", "总量不能少于已售数量"};
        case Denial::above_limit:
            return {"above_limit", "The total cannot go above 2147483647", "总量不能超过 2147483647"};
        case Denial::retired:
            return {"retired", "The sale ended long ago and is retired", "活动已归档"};
        case Denial::key_reused:
            return {"key_reused", "That Idempotency-Key was used for another request",
                    "幂等键已用于其他请求"};
        case Denial::has_orders:
            return {"has_orders", "The sale has had an order or an entry; delist it instead",
                    "活动已有订单或登记，不能删除"};
        case Denial::draw_closed:
            return {"draw_closed", "Entries have closed, so the draw cannot be changed",
                    "登记已截止，不能修改抽签"};
        case Denial::no_draw:
            return {"no_draw", "The sale has no draw", "该活动没有抽签"};
        case Denial::draw_pending:
            return {"draw_pending", "The draw has not been made yet", "尚未开奖"};
        case Denial::entries_wait:
            return {"entries_wait",
                    "Entries are waiting that the new requiredGroup or maxQuantity might not have admitted",
                    "已有登记在排队，不能收紧用户组或限购数量"};
        case Denial::on_hold:
            return {
                "on_hold",
                "MySQL went back, so the order may have been redeemed or refunded already. If the shop's own "
                "records allow the change, send it again with \"checked\": true",
                "MySQL 数据发生回退，该订单可能已核销或已退款，请先核对店铺记录"};
        case Denial::in_checkout:
            return {"in_checkout", "A payment for the order is under way", "订单正在支付中，暂时不能取消"};
        case Denial::checkout_too_long:
            return {"checkout_too_long", "Checkouts hold an order for at most 24 hours past its first payBy",
                    "支付期限最多延长 24 小时"};
        case Denial::not_enough:
            return {"not_enough", "The order has fewer such units than that", "订单中可处理的数量不足"};
        case Denial::above_paid:
            return {"above_paid", "The amount is more than is left of what was paid",
                    "退款金额超过了可退金额"};
        case Denial::not_redeemed:
            return {"not_redeemed", "No unit of the order is redeemed", "订单尚未核销"};
        case Denial::too_many_changes:
            return {"too_many_changes",
                    "The order has changed 500 times; its open units can still be redeemed or refunded",
                    "订单变更次数已达上限"};
        case Denial::order_changed:
            return {"order_changed", "The order's history no longer has historyLength entries",
                    "订单已发生变化"};
        case Denial::payment_returned:
            return {"payment_returned", "That payment has been returned already", "该笔付款已退回"};
        case Denial::no_such_payment:
            return {"no_such_payment", "No payment with that paymentId was reported", "该支付单号不存在"};
        case Denial::called_off:
            return {"called_off", "The sale has been called off for good", "活动已取消"};
        case Denial::no_such_campaign:
            return {"no_such_campaign", "No sale has that campaign, and it has no terms", "该活动组不存在"};
        case Denial::campaign_below_sold:
            return {"below_sold", "More is sold already, in all or to one buyer, than these terms allow",
                    "不能低于已售数量"};
        case Denial::campaign_entries_wait:
            return {"entries_wait", "Entries are waiting that the new maxUnits would not have admitted",
                    "已有登记在排队，不能收紧每人限购数量"};
        case Denial::no_such_entry:
            return {"no_such_entry", "No buyer's latest entry in this sale has that ticket", "该登记不存在"};
        case Denial::entry_has_won:
            return {"entry_has_won", "The entry has won already; cancel or refund its order instead",
                    "该登记已中签"};
        case Denial::too_many_bans:
            return {"too_many_bans", "There are 200,000 bans already; lift one first", "封禁数量已达上限"};
        case Denial::has_open_orders:
            return {"has_open_orders", "The buyer has an order that is unpaid or can be redeemed",
                    "该用户还有未完成的订单"};
        case Denial::could_buy_again:
            return {"has_open_orders",
                    "Erasing would let the buyer buy again in a sale or campaign that has not ended",
                    "活动尚未结束，删除后该用户可以再次购买"};
        case Denial::is_banned:
            return {"has_open_orders", "Erasing would let the buyer buy again; lift their ban first",
                    "该用户已被封禁，请先解除封禁"};
    }
    std::abort();
}

}  // namespace seckill
