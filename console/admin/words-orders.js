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
  "refund.already": [
    "This refund was already recorded at {time}. Do not return the money again.",
    "该退款已于 {time} 登记，请勿重复退款。",
  ],
  "refund.perhapsYours": [
    "This refund was already recorded at {time}, perhaps by your try that got no answer. See who did it in the history, and return the money only once.",
    "该退款已于 {time} 登记，可能正是您未收到响应的那一次。请在历史记录中核对操作人，只退款一次。",
  ],
};
