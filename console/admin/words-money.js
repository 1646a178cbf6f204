// What the console says about takings, refunds, stray payments and calling off.

/** @satisfies {Record<string, [string, string]>} */
export const MONEY_WORDS = {
  "takings": ["Takings", "收入"],
  "takings.sums": ["{paid} paid, {refunded} refunded", "收款 {paid}，退款 {refunded}"],
  "takings.net": ["Net", "净收入"],
  "takings.netNote": ["Paid less refunded. Stray payments do not count.", "收款减去退款，不含异常支付。"],
  "takings.paid": ["Paid", "收款"],
  "takings.refunded": ["Refunded", "退款"],
  "takings.paidUnits": ["Units paid", "支付份数"],
  "takings.units": ["Units: {count}", "{count} 份"],
  "takings.byDay": ["By day", "按日统计"],
  "takings.days": ["Days", "每日明细"],
  "takings.day": ["Day", "日期"],
  "takings.sales": ["Sales", "各活动明细"],
  "takings.none": ["Nothing was paid or refunded", "没有收款或退款"],
  "takings.lastDays": [
    "The last {count} days are listed. The sums are of all.",
    "仅列出最近 {count} 天，合计包含全部。",
  ],
  "takings.bestSales": [
    "These {shown} of {count} sales took the most.",
    "共 {count} 个活动，仅列出收入最高的 {shown} 个。",
  ],
  "takings.today": ["Today", "今天"],
  "takings.yesterday": ["Yesterday", "昨天"],
  "takings.week": ["7 days", "近 7 天"],
  "takings.month": ["30 days", "近 30 天"],
  "takings.always": ["All time", "全部"],
  "takings.zone": ["Days are in the shop's time zone, {zone}.", "日期按商城时区：{zone}。"],
  "takings.incomplete": [
    "Some orders were marked as paid outside the service, and are not counted here.",
    "部分订单是在本服务之外标记为已支付的，未计入此处。",
  ],

  "units.paid": ["Paid units", "已支付份数"],
  "units.unpaid": ["Unpaid units", "待支付份数"],
  "units.refunded": ["Refunded units", "已退款份数"],

  "refund.amount": ["Amount", "退款金额"],
  "refund.restock": ["Put the units back on sale", "退回的份数重新开售"],
  "refund.restockHint": [
    "Otherwise the sale's total falls, as for damaged goods.",
    "否则活动总库存将减少，适用于商品损坏等情况。",
  ],
  "refund.effect": [
    "No money moves here: wait until the console says that you are the one to return it. This cannot be undone.",
    "此操作不涉及资金，请等控制台提示后再退款。此操作无法撤销。",
  ],
  "refund.freeEffect": ["There is no money to return. This cannot be undone.", "没有需要退还的款项。此操作无法撤销。"],
  "refund.completeEffect": [
    "This completes a refund that has begun. No money moves here: make sure that it is returned only once.",
    "此操作将完成已发起的退款，不涉及资金。请确保只退款一次。",
  ],
  "refund.tooMuch": ["Only {most} is left to refund.", "最多还能退 {most}。"],
  "refund.nothing": ["Enter some units, an amount, or both.", "请填写份数或金额。"],
  "refund.itsPrice": ["its price", "相应金额"],
  "refund.now": [
    "The refund of order {id} is recorded. Now return {amount} through your payment provider, unless your shop does that by itself.",
    "订单 {id} 的退款已登记。如果商城不会自动退款，请通过支付渠道退还 {amount}。",
  ],
  "refund.completed": [
    "The refund of order {id} is recorded. Return {amount} through your payment provider, unless that is under way already.",
    "订单 {id} 的退款已登记。如尚未退还，请通过支付渠道退还 {amount}。",
  ],
  "refund.inHold": [
    "The refund of order {id} is recorded. The {amount} may have been returned already, before MySQL went back. Look at your payment provider first.",
    "订单 {id} 的退款已登记。{amount} 可能在 MySQL 数据回退之前已经退还，请先到支付渠道核对。",
  ],
  "refund.noMoney": [
    "The refund of order {id} was recorded. There is no money to return.",
    "订单 {id} 的退款已登记，没有需要退还的款项。",
  ],
  "refund.giveUp": ["Give the refund up", "放弃退款"],
  "refund.giveUpAmount": ["Keep the {amount}", "不再退还 {amount}"],
  "refund.giveUpEffect": [
    "Do this only if the payment provider has not returned the money, and will not.",
    "仅当支付渠道没有退款、也不会再退款时，才执行此操作。",
  ],
  "refund.givenUp": ["The refund of order {id} was given up.", "已放弃订单 {id} 的退款。"],

  "strays": ["Stray payments", "异常支付"],
  "strays.hint": [
    "These payments paid no order. Refund each at your payment provider, and then mark it here.",
    "这些支付未能用于任何订单。请先通过支付渠道退款，再在此标记。",
  ],
  "strays.due": ["Due", "待退还"],
  "strays.returned": ["Returned", "已退还"],
  "strays.no.due": ["No payment is due", "没有待退还的支付"],
  "strays.no.returned": ["No payment has been returned", "没有已退还的支付"],
  "stray.amount": ["Amount", "金额"],
  "stray.time": ["Reported at", "上报时间"],
  "stray.order_ended": ["Its order had ended", "订单已结束"],
  "stray.already_paid": ["Its order was paid already", "订单重复支付"],
  "stray.wrong_amount": ["Not its order's amount", "金额与订单不符"],
  "stray.no_such_order": ["There is no such order", "订单不存在"],
  "stray.refunded_first": ["Refunded before it was reported", "退款先于支付上报"],
  "stray.rejected": ["Its order was rejected; it may have been returned", "订单已被拒绝，款项可能已退还"],
  "stray.return": ["Mark as returned", "标记为已退还"],
  "stray.returnEffect": [
    "No money moves here. Go on only once the provider has refunded it: it then leaves the list for good.",
    "此操作不涉及资金。请在支付渠道退款后再继续，标记后无法撤销。",
  ],
  "stray.confirm": ["It has been returned", "确认已退还"],
  "stray.confirmAmount": ["{amount} has been returned", "确认已退还 {amount}"],
  "stray.marked.by_us": ["Payment “{id}” was marked as returned.", "支付“{id}”已标记为已退还。"],
  "stray.marked.before": [
    "Payment “{id}” had been marked as returned already. Check that it was not returned twice.",
    "支付“{id}”此前已标记为已退还，请核对是否重复退款。",
  ],
  "stray.marked.by_anyone": [
    "Payment “{id}” is no longer due, by your doing or a colleague's. Check that it was not returned twice.",
    "支付“{id}”已不再待退还，可能是您或同事标记的。请核对是否重复退款。",
  ],

  "callOff": ["Call off", "取消活动"],
  "callOff.effect": [
    "Selling ends for good. Unpaid orders are cancelled, and whoever waits in line loses. This cannot be undone.",
    "将永久停止售卖：未支付订单被取消，排队全部失效。此操作无法撤销。",
  ],
  "callOff.money": [
    "The takings are {amount} so far. Every paid unit that is not redeemed must then be refunded, and cannot be used.",
    "目前收入为 {amount}。已支付且未核销的份数将不能使用，须全部退款。",
  ],
  "callOff.moneyUnknown": [
    "The takings cannot be read just now. Every paid unit that is not redeemed must be refunded.",
    "暂时无法读取收入。已支付且未核销的份数须全部退款。",
  ],
  "callOff.forGood": ["Call off for good", "永久取消"],
  "callOff.withMoney": ["Call off, with {amount} taken", "永久取消（已收 {amount}）"],
  "callOff.done": ["{subject} was called off.", "{subject}已取消。"],
};
