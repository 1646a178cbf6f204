// What the console says about orders.

/** @satisfies {Record<string, [string, string]>} */
export const ORDERS_WORDS = {
  "buyer": ["Buyer", "买家"],

  "orders": ["Orders", "订单"],
  "orders.byState": ["Orders by state", "订单状态"],
  "orders.none": ["No orders match", "没有符合条件的订单"],
  "orders.noneHint": [
    "An order must match every filter. A queued one is listed only with its buyer.",
    "订单须符合全部条件。排队中的订单只有填写买家才会列出。",
  ],
  "orders.moreFilters": ["More filters: payment, SKU, time", "更多条件：支付单号、SKU、时间"],

  "order": ["Order", "订单"],
  "order.title": ["Order {id}", "订单 {id}"],
  "order.payType": ["Paid with", "支付方式"],
  "order.payBy": ["Pay by", "支付截止"],
  "order.payTime": ["Paid at", "支付时间"],
  "order.useTime": ["Redeemed at", "核销时间"],
  "order.refundTime": ["Refunded at", "退款时间"],
  "order.details": ["Details", "详情"],
  "order.history": ["History", "历史记录"],
  "order.noHistory": ["No changes are on record.", "暂无变更记录。"],
  "order.quantity": ["Units", "数量"],
  "order.total": ["Total", "金额"],
  "order.redeemedQuantity": ["Units redeemed", "已核销数量"],
  "order.refundedQuantity": ["Units refunded", "已退款数量"],
  "order.refundedValue": ["Amount refunded", "已退金额"],
  "order.lessRefunded": ["{amount} refunded", "已退 {amount}"],
  "order.part": ["{units} of {quantity} units", "{quantity} 份中的 {units} 份"],
  "order.checkoutUntil": ["In checkout until", "支付中，保留至"],
  "order.winTime": ["Won at", "抢到时间"],
  "order.wonAt": [
    "If it is an order, it was won at {time}. This page shows it once it is stored.",
    "如果订单存在，抢到时间为 {time}。入库后本页会自动显示。",
  ],
  "order.queued": [
    "The buyer has won. The order can be paid or cancelled once it is in MySQL.",
    "买家已抢到。订单写入 MySQL 后才能支付或取消。",
  ],

  "pay.balance": ["Balance", "余额"],
  "pay.alipay": ["Alipay", "支付宝"],
  "pay.wechat": ["WeChat Pay", "微信支付"],

  "cause.store": ["Stored in MySQL", "写入 MySQL"],
  "cause.reject": ["Rejected", "已拒绝"],
  "cause.pay": ["Paid", "已支付"],
  "cause.cancel": ["Cancelled", "已取消"],
  "cause.expire": ["Expired unpaid", "超时未支付"],
  "cause.redeem": ["Redeemed", "已核销"],
  "cause.unredeem": ["Redemption undone", "已撤销核销"],
  "cause.begin_refund": ["Refund begun", "已发起退款"],
  "cause.endRefund": ["Refund given up", "已放弃退款"],
  "cause.refund": ["Refunded", "已退款"],

  "by.buyer": ["by the buyer", "买家操作"],
  "by.system": ["by the service", "系统操作"],
  "by.token": ["with the token “{name}”", "使用令牌“{name}”"],
  "by.command line": ["at the command line", "命令行操作"],

  "change.cancel": ["Cancel order", "取消订单"],
  "change.cancelEffect": ["Its units go back on sale. This cannot be undone.", "库存将重新开售，此操作无法撤销。"],
  "change.redeem": ["Redeem", "核销"],
  "change.redeemEffect": ["A redeemed order cannot be used again or refunded.", "核销后不能再次使用，也不能退款。"],
  "change.refund": ["Record refund", "登记退款"],
  "change.refundAmount": ["Record refund of {amount}", "登记退款 {amount}"],
  "change.completeEffect": [
    "This completes a refund that has begun. No money moves: make sure that it is returned only once.",
    "此操作将完成已发起的退款，不涉及资金。请确保只退款一次。",
  ],
  "change.part": ["This concerns {units} of its {quantity} units.", "此操作涉及 {quantity} 份中的 {units} 份。"],
  "change.inCheckout": [
    "A payment is under way. If it goes through, the shop must return it.",
    "买家正在支付。如果支付成功，商家须退还该款项。",
  ],
  "change.refundEffect": [
    "Its units go back on sale. No money moves: wait until the console says that you are the one to return it.",
    "库存将重新开售。此操作不涉及资金，请等控制台提示后再退款。",
  ],
  "change.check": [
    "Look the order up in the shop's own records. Go on only if they show neither, or the goods or the money are given twice.",
    "请先在店铺自己的记录中核对该订单，确认既未核销也未退款后再继续，否则会重复交付或重复退款。",
  ],
  "change.checked": ["I have checked: go on", "已核对，继续"],
  "change.about": ["{action} {id}", "{action} {id}"],
  "change.cancelledAlready": ["The order was cancelled already.", "该订单此前已取消。"],

  "refund.now": [
    "The refund of order {id} is recorded. Now return {amount} through your payment provider.",
    "订单 {id} 的退款已登记。请通过支付渠道退还 {amount}。",
  ],
  "refund.completed": [
    "The refund of order {id} is recorded. Return {amount} through your payment provider, unless that is under way already.",
    "订单 {id} 的退款已登记。如尚未退还，请通过支付渠道退还 {amount}。",
  ],
  "refund.changed": [
    "The order has changed meanwhile, so nothing was recorded. Go back, and look at it again.",
    "订单已发生变化，本次未登记退款。请返回后重新查看。",
  ],
  "refund.already": [
    "This refund was already recorded at {time}. Do not return the money again.",
    "该退款已于 {time} 登记，请勿重复退款。",
  ],
  "refund.perhapsYours": [
    "This refund was already recorded at {time}, perhaps by your try that got no answer. See who did it in the history, and return the money only once.",
    "该退款已于 {time} 登记，可能正是您未收到响应的那一次。请在历史记录中核对操作人，只退款一次。",
  ],
};
