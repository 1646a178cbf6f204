// What the demo page says beyond the console's words.
import { translator } from "/console/language.js";

/** @satisfies {Record<string, [string, string]>} */
const WORDS = {
  "demo": ["demo shop", "演示商店"],
  "console": ["Console", "控制台"],
  "stale": ["The shop does not answer, so this page may be out of date.", "商店无响应，页面内容可能已过时。"],
  "choose": ["Which sale?", "打开哪个活动？"],
  "choose.hint": ["Enter a sale's id, as the console shows it.", "请输入控制台中显示的活动 ID。"],
  "choose.open": ["Open", "打开"],

  "startsIn": ["Starts in", "距开始"],
  "endsIn": ["Ends in", "距结束"],
  "days": ["{days}d {time}", "{days}天 {time}"],
  "left": ["{stock} left", "剩余 {stock} 份"],
  "buy": ["Buy now", "立即抢购"],
  "pay": ["Pay {price}", "支付 {price}"],
  "payWithin": ["Time left to pay", "剩余支付时间"],
  "switchBuyer": ["Become another buyer", "换一个买家"],

  "order.queued": ["You won. The order is on its way to the database.", "抢购成功，订单正在写入数据库。"],
  "order.unpaid": ["You won. The payment is pretend: no money moves.", "抢购成功。支付仅为模拟，不会扣款。"],
  "order.paid": ["The voucher is yours. Each buyer gets one.", "优惠券已到手，每人限购一份。"],
  "order.redeemed": ["The voucher has been used.", "优惠券已使用。"],
  "order.cancelled": ["Your unit goes back on sale.", "库存将重新开售。"],
  "order.expired": ["It was not paid in time, so your unit goes back on sale.", "超时未支付，库存将重新开售。"],
  "order.refunding": ["The shop is refunding it.", "商家正在退款。"],
  "order.refunded": ["The shop has refunded it.", "商家已退款。"],
  "order.rejected": ["The shop could not honour this order.", "商家无法履行此订单。"],

  "refusal.sold_out": ["Somebody was faster: it is sold out.", "手慢了，已经抢光。"],
  "refusal.not_started": ["The sale has not started.", "活动尚未开始。"],
  "refusal.ended": ["The sale has ended.", "活动已结束。"],
  "refusal.paused": ["The sale is paused.", "活动已暂停。"],
  "refusal.no_such_sale": ["The sale is not on offer.", "活动不存在或已下架。"],
  "refusal.campaign_limit": ["You already hold another sale of this campaign.", "同一活动每人只能参加一场。"],
  "refusal.not_eligible": ["This sale is for a group that you are not in.", "本场仅限指定用户参加。"],
  "refusal.forfeited": ["You let an order go, and cannot buy again.", "订单已取消或超时，不能再次购买。"],
  "refusal.draw_pending": ["This sale is drawn among its entries.", "本场为抽签发售，尚未开奖。"],
  "refusal.already_paid": ["The order is already paid.", "订单已支付。"],
  "refusal.order_ended": ["The order has already ended.", "订单已结束。"],
  "refusal.other": ["The shop could not answer. It is safe to try again.", "商店暂时无法处理，请放心重试。"],

  "crowd": ["Bring a crowd", "模拟抢购人群"],
  "crowd.hint": [
    "Test buyers rush this sale from your browser, and most winners pay. Open the console to watch the charts move.",
    "测试买家将从您的浏览器涌入，多数抢到的人会支付。打开控制台即可看到图表变化。",
  ],
  "crowd.size": ["Size of the crowd", "人数"],
  "crowd.buyers": ["{size} buyers", "{size} 位买家"],
  "crowd.send": ["Send the crowd", "开始模拟"],
  "crowd.sending": ["Sending…", "模拟中…"],
};

export const t = translator(WORDS);

/** @param {string} code */
export function refusalText(code) {
  const key = `refusal.${code}`;
  return t(key in WORDS ? /** @type {keyof typeof WORDS} */ (key) : "refusal.other");
}
