// What the console says about one buyer.

/** @satisfies {Record<string, [string, string]>} */
export const BUYERS_WORDS = {
  "buyer": ["Buyer", "买家"],
  "buyer.find": ["Look a buyer up", "查询买家"],
  "buyer.findHint": [
    "The shop's own id of them, as their orders show it.",
    "买家在商城中的 ID，与订单中显示的一致。",
  ],
  "buyer.entries": ["Entries of lines and draws", "排队与抽签登记"],
  "buyer.erased": ["An erased buyer", "已删除的买家"],

  "buyer.ban": ["Ban", "封禁"],
  "buyer.banEffect": [
    "The buyer can no longer buy or enter, and loses every place in a line or draw for good. Their orders stay.",
    "该买家将无法购买或登记，并永久失去所有排队和抽签位置。已有订单不受影响。",
  ],
  "buyer.reasonHint": ["Optional. The buyer is not told.", "选填，不会告知买家。"],
  "buyer.banDone": ["Buyer “{id}” was banned.", "买家“{id}”已封禁。"],
  "buyer.banned": ["Banned since {time}, {by}.", "自 {time} 起封禁，{by}。"],
  "buyer.unban": ["Lift the ban", "解除封禁"],
  "buyer.unbanEffect": [
    "The buyer can buy and enter again. Their old places do not come back.",
    "该买家可以重新购买和登记，原有位置不会恢复。",
  ],
  "buyer.unbanDone": ["The ban of buyer “{id}” was lifted.", "买家“{id}”的封禁已解除。"],

  "buyer.erase": ["Erase", "删除买家"],
  "buyer.eraseEffect": [
    "Their sessions and waiting entries end. Their orders stay for the books, but nothing says any more whose they were. This cannot be undone.",
    "其登录和排队将被终止。订单仍保留用于对账，但不再关联到该买家。此操作无法撤销。",
  ],
  "buyer.eraseForGood": ["Erase for good", "永久删除"],
  "buyer.eraseDone": [
    "Buyer “{id}” was erased from orders: {orders}, entries: {entries}, logins: {logins}.",
    "买家“{id}”已删除，涉及订单 {orders} 个、登记 {entries} 条、登录 {logins} 个。",
  ],
  "buyer.eraseFinished": ["Buyer “{id}” was erased.", "买家“{id}”已删除。"],
  "buyer.nothingLeft": ["Nothing is left to erase of buyer “{id}”.", "买家“{id}”已没有可删除的内容。"],
};
