// Everything that the console says, in English and Chinese. This file has what several screens share.
import { translator } from "./language.js";
import { BUYERS_WORDS } from "./words-buyers.js";
import { DOCTOR_WORDS } from "./words-doctor.js";
import { IMPORT_WORDS } from "./words-import.js";
import { MONEY_WORDS } from "./words-money.js";
import { ORDERS_WORDS } from "./words-orders.js";
import { SALES_WORDS } from "./words-sales.js";
import { SERVICE_WORDS } from "./words-service.js";

/** @satisfies {Record<string, [string, string]>} */
const WORDS = {
  ...SALES_WORDS,
  ...IMPORT_WORDS,
  ...ORDERS_WORDS,
  ...MONEY_WORDS,
  ...BUYERS_WORDS,
  ...SERVICE_WORDS,
  ...DOCTOR_WORDS,

  "back": ["Back", "返回"],
  "cancel": ["Cancel", "取消"],
  "close": ["Close", "关闭"],
  "save": ["Save", "保存"],
  "loading": ["Loading…", "加载中…"],
  "signOut": ["Sign out", "退出"],
  "any": ["Any", "全部"],
  "clear": ["Clear", "清除"],
  "dismiss": ["Dismiss", "知道了"],
  "done": ["Done", "已处理"],
  "find": ["Find", "查找"],
  "labelled": ["{label}: ", "{label}："],
  "no": ["No", "否"],
  "none": ["None.", "无。"],
  "reason": ["Reason", "原因"],
  "yes": ["Yes", "是"],
  "open": ["Open", "打开"],
  "optional": ["Optional.", "选填。"],
  "export": ["Export", "导出"],
  "asOf": ["As of {time}.", "截至 {time}。"],

  "of.sale": ["Sale #{id}", "活动 #{id}"],
  "of.newSale": ["New sale", "新建活动"],
  "of.sheet": ["Import", "导入"],
  "of.campaign": ["Campaign “{id}”", "系列“{id}”"],
  "of.order": ["Order {id}", "订单 {id}"],
  "of.buyer": ["Buyer “{id}”", "买家“{id}”"],
  "of.payment": ["Payment “{id}”", "支付“{id}”"],
  "of.parked": ["Parked messages", "搁置的消息"],
  "of.service": ["Recovery", "数据恢复"],
  "about.failure": ["{about}: {reason}", "{about}：{reason}"],
  "attempt.late": ["The service has now answered. {text}", "服务现已答复：{text}"],
  "task.earlier": [
    "From another sign-in, at {time}; check first whether it has been done: {text}",
    "以下事项来自 {time} 的另一次登录，请先确认是否已处理：{text}",
  ],

  "page.first": ["First page", "第一页"],
  "page.next": ["Next page", "下一页"],
  "page.missing": ["There is no such page.", "页面不存在。"],
  "page.forbidden": [
    "This page needs a token with the scope “{scope}”.",
    "此页面需要具有“{scope}”权限的令牌。",
  ],
  "page.previous": ["Previous page", "上一页"],
  "page.newest": ["Newest", "最新"],
  "page.newer": ["Newer", "较新"],
  "page.older": ["Older", "较早"],
  "page.oldest": ["Oldest", "最早"],

  "signIn": ["Sign in", "登录"],
  "signIn.title": ["Sign in to the console", "登录控制台"],
  "signIn.token": ["Admin token", "管理令牌"],
  "signIn.hint": [
    "It is under [admin] in seckill.toml. This tab keeps it until you sign out.",
    "见 seckill.toml 的 [admin] 一节。令牌只保存在当前标签页。",
  ],
  "signIn.wrong": ["The service does not know this token.", "令牌不正确。"],
  "signIn.metrics": ["This token can only read the metrics.", "该令牌只能读取监控指标。"],
  "signIn.again": [
    "You were signed out, because the service no longer knows your token. What you typed is kept.",
    "服务已不再接受您的令牌，您已退出登录。已填写的内容仍然保留。",
  ],

  "feed.live": ["Live", "实时"],
  "feed.stale": ["No figures", "无数据"],
  "feed.since": ["No figures since {time}.", "自 {time} 起未获取到数据。"],
  "feed.never": ["The figures could not be loaded.", "数据加载失败。"],
  "feed.retrying": ["Still trying.", "正在重试。"],
  "feed.outage": ["Outage", "故障"],
  "feed.loss": ["Recovery", "数据恢复"],
  "feed.connecting": ["Connecting", "连接中"],

  "state": ["State", "状态"],
  "state.not_started": ["Not started", "未开始"],
  "state.open": ["Open", "抢购中"],
  "state.paused": ["Paused", "已暂停"],
  "state.sold_out": ["Sold out", "已售罄"],
  "state.ended": ["Ended", "已结束"],
  "state.delisted": ["Delisted", "已下架"],
  "state.called_off": ["Called off", "已取消"],
  "state.taking_entries": ["Taking entries", "登记中"],
  "state.drawing": ["Drawing", "抽签中"],
  "state.queued": ["Queued", "排队中"],
  "state.unpaid": ["Unpaid", "待支付"],
  "state.paid": ["Paid", "已支付"],
  "state.redeemed": ["Redeemed", "已核销"],
  "state.cancelled": ["Cancelled", "已取消"],
  "state.expired": ["Expired", "已超时"],
  "state.refunding": ["Refunding", "退款中"],
  "state.refunded": ["Refunded", "已退款"],
  "state.rejected": ["Rejected", "已拒绝"],
  "state.retired": ["Retired", "已归档"],
  "state.unknown": ["Unknown", "未知"],
  "state.entered": ["Entered", "已登记"],
  "state.waiting": ["Waiting", "排队中"],
  "state.won": ["Won", "已抢到"],
  "state.left": ["Left", "已退出"],
  "state.lost": ["Lost", "未抢到"],
  "state.recovering": ["Recovering", "恢复中"],
  "state.held": ["On hold", "保护中"],
  "state.restored": ["Restored", "已恢复"],
  "state.accepted": ["Accepted", "已接受损失"],
  "state.ok": ["OK", "正常"],
  "state.failing": ["Failing", "故障"],
  "state.disabled": ["Disabled", "已停用"],
  "state.no_notifier": ["No notifier runs", "notifier 未运行"],
  "state.problem": ["Problem", "有问题"],
  "state.new": ["New", "将创建"],
  "state.exists": ["Already there", "已存在"],
  "state.created": ["Created", "已创建"],

  "outcome.won": ["Won", "抢到"],
  "outcome.sold_out": ["Sold out", "售罄"],
  "outcome.duplicate": ["Duplicate", "重复下单"],
  "outcome.busy": ["Busy", "繁忙"],
  "outcome.unconfirmed": ["Unconfirmed", "未确认"],
  "outcome.paused": ["Paused", "已暂停"],
  "outcome.not_started": ["Too early", "未开始"],
  "outcome.ended": ["Too late", "已结束"],
  "outcome.no_such_sale": ["No such sale", "活动不存在"],
  "outcome.over_limit": ["Over the limit", "超过限购"],
  "outcome.not_enough": ["Not enough left", "库存不够"],
  "outcome.campaign_limit": ["At the campaign's limit", "已达系列限购"],
  "outcome.not_eligible": ["Not eligible", "无资格"],
  "outcome.forfeited": ["Let an order go", "已放弃订单"],
  "outcome.draw_pending": ["Before the draw", "尚未开奖"],
  "outcome.entered": ["Entered", "已登记"],
  "outcome.no_line": ["No wait list", "不支持排队"],
  "outcome.no_entry": ["No entry", "未登记"],
  "outcome.line_full": ["Line full", "排队已满"],

  "form.required": ["Fill this in.", "请填写此项。"],
  "form.expectMoney": ["Enter an amount such as 80 or {example}.", "请输入金额，如 80 或 {example}。"],
  "form.expectInteger": ["Enter a whole number from {min} to {max}.", "请输入 {min} 到 {max} 之间的整数。"],
  "form.expectId": ["An id is a positive number of up to 19 digits.", "ID 是最多 19 位的正整数。"],
  "form.expectTime": ["Choose a time from 1970 to 2038-01-18.", "请选择 1970 年至 2038-01-18 之间的时间。"],
  "form.endsTooEarly": ["The end must come after the start.", "结束时间必须晚于开始时间。"],
  "form.currency": [" ({sign})", "（{sign}）"],
  "form.minutes": [" (minutes)", "（分钟）"],
  "form.zone": ["In your time zone, {zone}.", "按您所在的时区：{zone}。"],
  "form.copiesDraw": ["This is a copy of a draw, so choose a time for it.", "复制的是抽签活动，请选择开奖时间。"],
  "form.moreRules": ["More rules: quantity, draw, wait list, campaign, group", "更多规则：限购、抽签、排队、系列、用户组"],
  "form.expectMinutes": ["Enter up to 43200 minutes, such as 15.", "请输入不超过 43200 的分钟数，如 15。"],
  "form.restored": [
    "You typed these before, and did not save them: {fields}.",
    "以下内容是您之前填写但未保存的：{fields}。",
  ],
  "form.draft": ["Typed before, not saved.", "之前填写，尚未保存。"],
  "form.draftFor": [
    "Typed before, not saved. It replaces “{value}”.",
    "之前填写，尚未保存，将替换“{value}”。",
  ],
  "form.discard": ["Discard", "放弃"],
  "form.startAgain": ["Start again", "重新填写"],

  "invalid.long": [
    "“{label}” has {length} characters; the most is {most}.",
    "“{label}”有 {length} 个字符，最多 {most} 个。",
  ],
  "invalid.range": ["“{label}” must be a whole number from {min} to {max}.", "“{label}”必须是 {min} 到 {max} 之间的整数。"],
  "invalid.bytes": ["“{label}” may have up to 255 bytes.", "“{label}”最多 255 字节。"],
  "invalid.past": ["“{label}” must be in the future.", "“{label}”必须晚于当前时间。"],
  "invalid.begun": ["A draw can be added or removed only before the sale begins.", "只能在活动开始前添加或取消抽签。"],
  "invalid.noCampaign": ["No sale is in a campaign of this name.", "没有活动属于该系列。"],
  "invalid.outsideWindow": [
    "The draw must come after the start and before the end.",
    "开奖时间必须在开始时间和结束时间之间。",
  ],
  "invalid.besideHmdp": [
    "“{label}” cannot be used beside hmdp, which would ignore it.",
    "与 hmdp 共同售卖时不能使用“{label}”。",
  ],
  "invalid.other": ["The service refuses “{label}”: {message}", "“{label}”的值不被接受：{message}"],

  "failure.unreachable": ["The service does not answer.", "服务无响应。"],
  "failure.slow": ["The service is slow to answer.", "服务响应缓慢。"],
  "failure.unsettled": [
    "It is not known yet whether this was made. The console is asking the service, and will say.",
    "尚不清楚操作是否生效。控制台正在向服务查询，有结果后会告知。",
  ],
  "failure.not_made": [
    "No confirmation came, so the service was asked: this change was not in effect.",
    "未收到确认。经向服务查询，此项变更未生效。",
  ],
  "failure.not_finished": [
    "No confirmation came, so the service was asked: this is not finished. It may be under way, or made in part. Trying again is safe.",
    "未收到确认。经向服务查询，此操作尚未完成，可能仍在进行，或已部分生效。可以放心重试。",
  ],
  "failure.made_before": [
    "Your earlier try was made after all, so this one was not sent.",
    "上一次提交已经生效，因此本次未提交。",
  ],
  "failure.dots_only": [
    "A browser cannot ask for a name that is only dots. Use the command line.",
    "浏览器无法查询仅由句点组成的名称，请使用命令行。",
  ],
  "failure.busy": ["The service is busy, or a store does not answer.", "服务繁忙，或某个存储无响应。"],
  "failure.unconfirmed": [
    "This is not confirmed, and may have been made in part. Trying again is safe.",
    "操作未获确认，可能已部分生效。可以放心重试。",
  ],
  "failure.forbidden": ["Your token may not do this.", "当前令牌无权执行此操作。"],
  "failure.unauthorized": ["Sign in again.", "请重新登录。"],
  "failure.no_such_sale": ["There is no such sale.", "活动不存在。"],
  "failure.no_such_order": ["There is no such order.", "订单不存在。"],
  "failure.perhaps_lost": [
    "The service has no such order, but it has lost some changes, perhaps this order too. Check the shop's own records.",
    "服务中没有该订单，但服务丢失了部分变更，可能也包括该订单。请核对商城自己的记录。",
  ],
  "failure.no_such_campaign": ["There is no such campaign.", "系列不存在。"],
  "failure.no_such_entry": ["There is no such entry.", "登记不存在。"],
  "failure.no_such_payment": ["There is no such stray payment.", "该异常支付不存在。"],
  "failure.order_queued": ["The order may still be on its way to MySQL.", "订单可能还在写入 MySQL 的途中。"],
  "failure.retired": ["The sale is retired and cannot be changed.", "活动已归档，无法修改。"],
  "failure.called_off": [
    "The sale is called off. It sells no more, and its stock, times and rules cannot be changed.",
    "活动已取消，不再售卖，库存、时间和规则均无法修改。",
  ],
  "failure.below_sold": ["That is more than is left unsold.", "撤回数量超过了未售出的库存。"],
  "failure.above_limit": ["A sale holds at most 2,147,483,647 units.", "总库存不能超过 2,147,483,647。"],
  "failure.already_paid": ["The order is already paid.", "订单已支付。"],
  "failure.order_ended": ["The order has already ended.", "订单已结束。"],
  "failure.not_paid": ["The order is not paid.", "订单尚未支付。"],
  "failure.already_redeemed": ["The order is already redeemed.", "订单已核销。"],
  "failure.not_redeemed": ["Nothing of the order is redeemed.", "该订单没有已核销的部分。"],
  "failure.not_enough": [
    "The order no longer has that many units for this. Nothing was changed.",
    "订单中已没有这么多份可供操作。未做任何更改。",
  ],
  "failure.above_paid": [
    "That is more than is left of the payment. Nothing was recorded.",
    "金额超过了尚未退还的部分，本次未登记。",
  ],
  "failure.order_changed": [
    "The order has changed meanwhile, so nothing was recorded, and no money is to be returned. Go back, and look at it again.",
    "订单已发生变化，本次未登记，请勿退款。请返回后重新查看。",
  ],
  "failure.too_many_changes": ["The order has been changed too often for this.", "该订单的变更次数已达上限。"],
  "failure.payment_reused": [
    "This payment has paid an order meanwhile. Do not return it.",
    "该笔支付已用于支付订单，请勿退还。",
  ],
  "failure.entry_has_won": [
    "The entry has won meanwhile. Cancel or refund its order instead.",
    "该登记已抢到，请改为取消订单或退款。",
  ],
  "failure.too_many_bans": [
    "There are as many bans as there can be. Lift one first.",
    "封禁数量已达上限，请先解除部分封禁。",
  ],
  "failure.has_open_orders": [
    "Nothing was erased. The buyer has an order that is unpaid or can still be used, could buy again in a sale that has not ended, or is banned.",
    "未删除任何内容。该买家有未支付或仍可使用的订单，或删除后可在未结束的活动中再次购买，或已被封禁。",
  ],
  "failure.campaign_below_sold": [
    "More is sold already, in all or to one buyer, than these terms allow. Nothing was changed.",
    "已售总量或某位买家持有的数量已超过该设置。未做任何更改。",
  ],
  "failure.campaign_entries_wait": [
    "A buyer is waiting for more than this limit allows. Nothing was changed.",
    "有买家排队等候的数量超过该限购。未做任何更改。",
  ],
  "failure.refund_pending": ["The order is being refunded.", "订单正在退款。"],
  "failure.on_hold": [
    "MySQL went back, so this order may have been redeemed or refunded already.",
    "MySQL 数据发生回退，该订单可能已核销或已退款。",
  ],
  "failure.reply_lost": [
    "The service does not answer. The change may have been made; trying again is safe.",
    "服务无响应。操作可能已生效，可以放心重试。",
  ],
  "failure.storeBusy": ["{store} does not answer, or refuses.", "{store} 无响应或拒绝了请求。"],
  "failure.unchanged": ["{reason} Nothing was changed.", "{reason}未做任何更改。"],
  "failure.store_down": ["This needs {message}, and comes back with it.", "此处依赖 {message}，恢复后会自动显示。"],
  "failure.wentBack": ["This must wait, because MySQL went back.", "MySQL 数据发生回退，暂时无法执行此操作。"],
  "failure.rebuilding": ["The sale is being rebuilt. Try again in a moment.", "活动正在重建，请稍后再试。"],
  "failure.has_orders": [
    "The sale has had an order or an entry, so it stays. It can be delisted.",
    "该活动已有订单或登记，无法删除，但可以下架。",
  ],
  "failure.entries_wait": ["Entries are waiting that this group or this limit might not have admitted. Nothing was changed.",
    "已有登记在排队，可能不符合新的用户组或限购数量。未做任何修改。"],
  "failure.draw_closed": ["The time of the draw has come, and cannot be changed.", "已到开奖时间，无法修改。"],
};

export const t = translator(WORDS);

/**
 * For a key that is made of what the service sent, which a newer service may have added to.
 * @param {string} key
 * @param {Record<string, string | number>} [blanks]
 */
export const wordFor = (key, blanks) => (key in WORDS ? t(/** @type {keyof typeof WORDS} */ (key), blanks) : undefined);

/**
 * Names a step and what it is done to, such as "Sale #3 · Pause".
 * @param {Subject} subject
 * @param {Id} id
 * @param {string} action
 */
export const stepOf = (subject, id, action) => `${t(`of.${subject}`, { id })} · ${action}`;

/** @type {SaleState[]} */
export const SALE_STATES = [
  "not_started", "open", "taking_entries", "drawing", "paused", "sold_out", "ended", "delisted", "called_off",
];

/** @type {OrderState[]} */
export const ORDER_STATES = [
  "queued", "unpaid", "paid", "redeemed", "cancelled", "expired", "refunding", "refunded", "rejected",
];
