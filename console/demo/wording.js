// What the page of a sale says, in English and Chinese.
import { isUnknown } from "./client.js";
import { count } from "./format.js";
import { translator } from "./language.js";
import { groupOf } from "./standing.js";

/** @satisfies {Record<string, [string, string]>} */
const WORDS = {
  "loading": ["Loading…", "加载中…"],
  "startsIn": ["Starts in", "距开始"],
  "drawsIn": ["Draws in", "距开奖"],
  "endsIn": ["Ends in", "距结束"],
  "days": ["{days}d {time}", "{days}天 {time}"],
  "size": ["Size", "规格"],
  "size.yours": ["Yours", "已选购"],
  "size.waiting": ["You are in line", "排队中"],
  "size.due": ["Pay now", "请支付"],
  "quantity": ["Quantity", "数量"],
  "payWithin": ["Time left to pay", "剩余支付时间"],
  "payWithin.over": ["The time to pay is up. The order is about to expire.", "支付时间已到，订单即将超时。"],
  "title.pay": ["Pay now", "请支付"],
  "checkDraw": ["Check this draw yourself", "自行核验本场抽签"],
  "rule.oneOrder": ["Each buyer may have one order.", "每人限下一单。"],
  "rule.oneSize": ["Each buyer may have one order, of one size.", "每人限下一单，限选一种规格。"],
  "rule.maxUnits": [
    "Each buyer may have one order of each size, and {maxUnits} units in all.",
    "每种规格限下一单，每人合计限购 {maxUnits} 份。",
  ],
  "rule.group": ["Only for members of “{group}”.", "仅限“{group}”用户参加。"],
  "rule.groupUntil": ["Only for members of “{group}” until {time}.", "{time} 之前仅限“{group}”用户参加。"],
  "rule.once": ["If you cancel or do not pay in time, you cannot buy again.", "取消订单或超时未支付后，不能再次购买。"],

  "phase.not_started": ["Not started", "未开始"],
  "phase.open": ["Open", "抢购中"],
  "phase.paused": ["Paused", "已暂停"],
  "phase.sold_out": ["Sold out", "已售罄"],
  "phase.ended": ["Ended", "已结束"],
  "phase.delisted": ["Not on offer", "已下架"],
  "phase.called_off": ["Called off", "活动已取消"],
  "phase.taking_entries": ["Taking entries", "登记中"],
  "phase.drawing": ["Drawing", "抽签中"],

  "stock.left": ["{stock} left", "剩余 {stock} 份"],
  "stock.toDraw": ["{stock} to draw", "抽取 {stock} 份"],
  "stock.waiting": ["{count} in line", "{count} 人排队"],
  "stock.entries": ["{count} entered", "{count} 人已登记"],
  "stock.unknown": ["Stock not known", "库存未知"],

  "how.not_started": ["The button opens on time. There is no need to reload.", "到点按钮会自动开放，无需刷新。"],
  "how.open": ["Buying reserves it for you. Any payment comes afterwards.", "抢到后即为您保留，如需付款请随后支付。"],
  "how.paused": ["The shop has paused the sale. This page shows when it goes on.", "商家已暂停活动，恢复后本页会自动更新。"],
  "how.sold_out": ["Units that are not paid for come back. This page shows them.", "未支付的库存会重新开售，本页会自动更新。"],
  "how.line": ["Units that come back go to the line, in order.", "退回的库存按排队顺序分配。"],
  "how.ended": ["The sale is over.", "活动已经结束。"],
  "how.delisted": ["The shop has withdrawn this sale.", "商家已下架本场活动。"],
  "how.called_off": ["The shop has called this sale off.", "商家已取消本场活动。"],
  "how.taking_entries": ["Every entry has the same chance, however early it comes.", "登记不分先后，机会均等。"],
  "how.drawing": ["The draw has closed. You can still wait behind its entries.", "抽签登记已截止，仍可排在登记者之后候补。"],
  "how.lookingUp": ["Looking up whether you have an order here…", "正在查询您在本场的订单…"],
  "lastKnown": ["This is how things stood when your login ended.", "以下为登录失效时的状态。"],

  "do.buy": ["Buy now", "立即抢购"],
  "do.pay": ["Pay {price}", "支付 {price}"],
  "do.cancel": ["Cancel order", "取消订单"],
  "do.enter": ["Join the line", "排队候补"],
  "do.enterDraw": ["Enter the draw", "登记抽签"],
  "do.leave": ["Leave the line", "退出排队"],
  "do.leaveDraw": ["Leave the draw", "退出抽签"],
  "doing.buy": ["Buying…", "抢购中…"],
  "doing.pay": ["Paying…", "支付中…"],
  "doing.cancel": ["Cancelling…", "取消中…"],
  "doing.enter": ["Entering…", "登记中…"],
  "doing.leave": ["Leaving…", "退出中…"],
  "doing.check": ["Checking…", "查询中…"],
  "waitSeconds": ["Try again in {seconds} s", "{seconds} 秒后可重试"],
  "signIn": ["Sign in as a new buyer", "以新买家身份登录"],
  "forfeited": ["You cannot buy again", "不能再次购买"],
  "inDraw": ["You are in the draw", "已登记抽签"],
  "place": ["Number {place} in line", "排在第 {place} 位"],
  "ask.leave": ["Leave? You will not get this ticket or its place back.", "确定退出？签号和排位将无法恢复。"],
  "ask.cancel": [
    "Cancel order {order}? You may not get another chance in this sale.",
    "确定取消订单 {order}？本场可能没有再次购买的机会。",
  ],
  "keep.leave": ["Keep my place", "继续等待"],
  "keep.cancel": ["Keep my order", "保留订单"],
  "confirm.leave": ["Yes, leave", "确定退出"],
  "confirm.cancel": ["Yes, cancel", "确定取消"],

  "order": ["Your order", "我的订单"],
  "order.units": ["Your order of {quantity}", "我的订单（{quantity} 份）"],
  "order.id": ["Order", "订单号"],
  "order.total": ["Total", "合计"],
  "state.unread": ["Ordered", "已下单"],
  "state.queued": ["Won", "已抢到"],
  "state.unpaid": ["Unpaid", "待支付"],
  "state.paid": ["Paid", "已支付"],
  "state.redeemed": ["Redeemed", "已核销"],
  "state.cancelled": ["Cancelled", "已取消"],
  "state.expired": ["Expired", "已超时"],
  "state.refunding": ["Refunding", "退款中"],
  "state.refunded": ["Refunded", "已退款"],
  "state.rejected": ["Rejected", "已拒绝"],
  "order.unread": ["You already have an order in this sale. It is being looked up.", "您在本场已有订单，正在查询。"],
  "order.queued": ["You won. The shop is recording your order.", "抢购成功，商家正在记录订单。"],
  "order.unpaid": ["You won. The payment is pretend: no money moves.", "抢购成功。支付仅为模拟，不会扣款。"],
  "order.served": ["It is your turn. Pay to keep it.", "轮到您了，请及时支付。"],
  "order.checkout": [
    "A payment is under way. Until {time} the order cannot be cancelled.",
    "订单正在支付中，{time} 之前无法取消。",
  ],
  "order.paid": ["It is yours.", "购买成功。"],
  "order.redeemed": ["Nothing of it is left to use.", "已无可使用的份数。"],
  "order.cancelled": ["It was cancelled, and you owe nothing.", "订单已取消，无需付款。"],
  "order.expired": ["It was not paid in time, and you owe nothing.", "订单超时未支付，无需付款。"],
  "order.refunding": [
    "The shop is refunding {amount}. Meanwhile the order cannot be used.",
    "商家正在退款 {amount}，期间订单无法使用。",
  ],
  "order.refunded": ["The shop has refunded it.", "商家已退款。"],
  "order.rejected": ["The shop could not honour it. Please contact the shop.", "商家无法履行此订单，请联系商家。"],
  "order.used": ["Used", "已使用"],
  "order.open": ["Left to use", "可使用"],
  "order.returned": ["Given back", "已退回"],
  "order.refundedValue": ["Refunded", "已退款"],
  "order.forfeited": ["This sale gives no second chance.", "本场不能再次购买。"],

  "entry": ["Your entry", "我的登记"],
  "entry.units": ["Your entry for {quantity}", "我的登记（{quantity} 份）"],
  "entry.ticket": ["Ticket", "签号"],
  "entryState.entered": ["Entered", "已登记"],
  "entryState.waiting": ["Waiting", "候补中"],
  "entryState.not_drawn": ["Not drawn", "未中签"],
  "entryState.won": ["Won", "已获名额"],
  "entryState.spent": ["Order ended", "订单已结束"],
  "entryState.left": ["Left", "已退出"],
  "entryState.lost": ["Not served", "未轮到"],
  "entry.rank": ["The draw gave you rank {rank}.", "您的抽签名次是第 {rank} 名。"],
  "entry.notDrawn": ["You did not win the draw.", "您未中签。"],
  "entry.spent": [
    "This entry won, but its order has ended. It cannot win again.",
    "此登记曾获得名额，但订单已结束，不会再次获得。",
  ],
  "entry.entered": ["The result will appear here. Come back then, to pay in time.", "结果将显示在这里，请届时回来及时支付。"],
  "entry.drawing": ["The draw is being made. The result will appear here.", "正在抽签，结果将显示在这里。"],
  "entry.waiting": [
    "You are number {place} in line for units that come back. Keep this page open: it shows if your turn comes.",
    "您排在第 {place} 位，等候退回的库存。请保持本页打开，轮到您时会自动显示。",
  ],
  "entry.paused": ["The line stands still while the sale is paused.", "活动暂停期间，队伍不会前进。"],
  "entry.delisted": ["Nobody is served while the sale is withdrawn.", "活动下架期间，不会轮到任何人。"],
  "entry.tooMany": [
    "Your entry asks for more than the {stock} that are left.",
    "您登记的数量多于剩余的 {stock} 份。",
  ],
  "entry.left": [
    "You left, or the shop took this entry out. Coming back gives a new ticket.",
    "您已退出，或商家移除了此登记。再次登记将获得新的签号。",
  ],
  "entry.ended": ["The sale ended before your turn came. You owe nothing.", "活动已结束，未能轮到您，无需付款。"],
  "entry.lost": ["This entry can no longer win. You owe nothing.", "此登记已失效，无需付款。"],

  "trouble.login": [
    "Your login has ended, so this page cannot follow your order or entry any longer.",
    "登录已失效，本页无法继续更新您的订单或登记。",
  ],
  "trouble.offline": ["You are offline. This page catches up when you are back.", "网络已断开，恢复后本页会自动更新。"],
  "trouble.unreachable": ["The shop does not answer. This page keeps trying.", "商店无响应，本页会自动重试。"],
  "trouble.stale": ["The shop does not answer, so this may be out of date. This page keeps trying.", "商店无响应，内容可能已过时。本页会自动重试。"],
  "trouble.notSelling": ["The shop cannot sell just now. This page keeps trying.", "商店暂时无法售卖，本页会自动重试。"],
  "trouble.own": [
    "Your order or entry cannot be looked up just now. What was confirmed still stands, and this page keeps trying.",
    "暂时无法查询您的订单或登记。已确认的结果仍然有效，本页会自动重试。",
  ],

  "refusal.sold_out": ["Somebody was faster: it is sold out. This page shows units that come back.", "手慢了，已经抢光。有库存退回时本页会自动显示。"],
  "refusal.sold_out.line": ["Somebody was faster: it is sold out. Join the line for units that come back.", "手慢了，已经抢光。可以排队等候退回的库存。"],
  "refusal.not_started": ["The sale has not started. Wait for the countdown.", "活动尚未开始，请等待倒计时结束。"],
  "refusal.ended": ["The sale has ended, so nothing was ordered.", "活动已结束，未能下单。"],
  "refusal.paused": ["The sale is paused. Try again when this page shows it open.", "活动已暂停，请在恢复后重试。"],
  "refusal.no_such_sale": ["The shop has withdrawn this sale, so nothing was ordered.", "活动已下架，未能下单。"],
  "refusal.over_limit": ["An order may have at most {most}. Check the quantity and try again.", "每单最多 {most} 份，请确认数量后重试。"],
  "refusal.not_enough": ["Only {stock} left, so nothing was ordered. Choose fewer.", "仅剩 {stock} 份，未能下单。请减少数量。"],
  "refusal.campaign_limit": [
    "Each buyer may have one size, and you already have {title}.",
    "每人限选一种规格，您已选了“{title}”。",
  ],
  "refusal.campaign_limit.units": [
    "That is over the limit for one buyer: you may have {left} more. Nothing was ordered.",
    "超出每人限购数量，您还可购买 {left} 份。本次未能下单。",
  ],
  "refusal.campaign_limit.reached": [
    "You already have as many as one buyer may have, so nothing was ordered.",
    "您已达到每人限购数量，本次未能下单。",
  ],
  "refusal.not_eligible": ["The shop did not admit you to this sale. Ask the shop why.", "商家未允许您参加本场活动，请咨询商家。"],
  "refusal.not_eligible.group": [
    "The shop did not admit you. This sale is only for members of “{group}”: sign in as one, or ask the shop.",
    "商家未允许您参加。本场仅限“{group}”用户，请换用符合条件的账号或咨询商家。",
  ],
  "refusal.forfeited": ["You let an order go, and this sale gives no second chance.", "您的订单已取消或超时，本场不能再次购买。"],
  "refusal.draw_pending": ["This sale is decided by a draw. Enter it instead.", "本场为抽签发售，请先登记。"],
  "refusal.no_line": ["This sale has no line any more. Buy when units come back.", "本场已不支持排队，请在有库存时购买。"],
  "refusal.line_full": ["The line is full. Try again when it has moved.", "排队人数已满，请稍后再试。"],
  "refusal.no_entry": ["The shop has no entry of yours. Reload this page.", "没有找到您的登记，请刷新页面。"],
  "refusal.no_such_order": [
    "The shop cannot find order {order}. Give the shop that number.",
    "没有找到订单 {order}，请凭订单号联系商家。",
  ],
  "refusal.already_paid": [
    "Order {order} is already paid. For a refund, ask the shop.",
    "订单 {order} 已支付。如需退款，请联系商家。",
  ],
  "refusal.already_redeemed": [
    "Order {order} has been used, so it cannot be given back.",
    "订单 {order} 已使用，无法取消。",
  ],
  "refusal.in_checkout": [
    "A payment is under way, so order {order} was not cancelled.",
    "订单 {order} 正在支付中，未能取消。",
  ],
  "refusal.order_ended": [
    "Order {order} had already ended, so nothing was changed or charged.",
    "订单 {order} 此前已结束，本次未作更改，也未扣款。",
  ],
  "refusal.busy": ["The shop was busy.", "商店繁忙。"],
  "refusal.order_queued": [
    "Order {order} is safe, but not recorded yet. Try again in a moment.",
    "订单 {order} 有效，但尚未记录完成，请稍后重试。",
  ],
  "refusal.unconfirmed": [
    "No clear answer came, so this page is asking the shop what happened.",
    "未收到明确答复，本页正在向商店查询结果。",
  ],
  "refusal.other": ["The shop refused ({code}). Reload this page, or ask the shop.", "商店拒绝了请求（{code}）。请刷新页面或咨询商家。"],

  "failed.buy": ["Your purchase did not go through. You can try again.", "本次抢购未生效，可以重试。"],
  "failed.pay": [
    "The payment of order {order} did not go through. You can try again.",
    "订单 {order} 的支付未生效，可以重试。",
  ],
  "failed.cancel": ["Order {order} was not cancelled. You can try again.", "订单 {order} 未能取消，可以重试。"],
  "failed.enter": ["Your entry did not go through. You can try again.", "本次登记未生效，可以重试。"],
  "failed.leave": [
    "You have not left, and still have your place. You can try again.",
    "未能退出，您的排位仍然保留，可以重试。",
  ],
};

export const t = translator(WORDS);

/**
 * @param {import("./visit.js").Refusal} refusal
 * @param {import("./visit.js").Visit} visit
 * @param {number} now
 */
export function refusalText({ action, reply, unsettled }, { offer, order }, now) {
  const { code = "" } = reply;
  const group = (offer && groupOf(offer, now)) ?? "";
  let key = `refusal.${code}`;
  if (isUnknown(reply) || code === "not_sent") key = unsettled ? "refusal.unconfirmed" : `failed.${action}`;
  if (code === "sold_out" && offer?.waitList) key = "refusal.sold_out.line";
  if (reply.unitsLeft !== undefined) key = `refusal.campaign_limit.${reply.unitsLeft > 0 ? "units" : "reached"}`;
  if (code === "not_eligible" && group) key = "refusal.not_eligible.group";
  if (code === "busy") return `${t("refusal.busy")} ${t(`failed.${action}`, { order: order?.orderId ?? "" })}`;
  return t(key in WORDS ? /** @type {keyof typeof WORDS} */ (key) : "refusal.other", {
    code, group, title: offer?.title ?? "", order: order?.orderId ?? "",
    stock: count(offer?.stock), most: count(reply.maxQuantity), left: count(reply.unitsLeft),
  });
}
