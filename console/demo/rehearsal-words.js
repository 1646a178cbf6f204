// What the demo says around the page of a sale, in English and Chinese.
import { translator } from "./language.js";

/** @satisfies {Record<string, [string, string]>} */
const WORDS = {
  "demo": ["demo shop", "演示商店"],
  "console": ["Console", "控制台"],
  "failed": ["The shop stopped answering. Look at the console, then try again.", "商店无响应。请查看控制台后重试。"],
  "tooSlow": [
    "Your link to the shop is too slow for this contest: part of the crowd missed the draw, so no score is shown. " +
      "Try it in a browser closer to the shop.",
    "您与商店之间的网络太慢，部分人错过了抽签，因此不显示结果。请在离商店更近的浏览器中重试。",
  ],
  "missing": ["There is no sale “{sale}”. Check the id below.", "活动“{sale}”不存在，请在下方检查 ID。"],
  "choose": ["Open a sale by its id", "按 ID 打开活动"],
  "onlyDemoSales": [
    "This page's test buyers can look at any sale, but are admitted only to the demo's own.",
    "本页的测试买家可以查看任何活动，但只能参加演示活动。",
  ],
  "choose.id": ["Sale id", "活动 ID"],
  "choose.open": ["Open", "打开"],

  "contest": ["People against scripts", "真人对脚本"],
  "contest.hint": [
    "The same {people} people and {scripts} scripts meet three real sales of {stock} units. Half of the scripts ask " +
      "before any person can. The others come last, and lie in wait for the {returned} units that winners give back.",
    "同样的 {people} 位真人和 {scripts} 个脚本参加三场真实的发售，每场 {stock} 份。一半脚本抢在所有真人之前，" +
      "另一半最后到场，专门蹲守被退回的 {returned} 份。",
  ],
  "contest.idle": ["Send them in (20 seconds)", "开始对比（约 20 秒）"],
  "contest.running": ["Selling…", "发售中…"],
  "contest.again": ["Once more", "再来一次"],
  "contest.moral": [
    "The scripts were {share}% of the crowd. A wait list keeps them from snatching what comes back. In a draw they " +
      "win that share on average, whatever their speed.",
    "脚本占总人数的 {share}%。排队候补让脚本无法捡漏；抽签时无论手速多快，脚本平均也只能得到这个比例。",
  ],
  "kind.race": ["Race", "抢购"],
  "kind.race.hint": ["The fastest wins.", "先到先得。"],
  "kind.wait_list": ["Wait list", "排队候补"],
  "kind.wait_list.hint": ["A race, and then a line.", "先抢购，再按顺序候补。"],
  "kind.draw": ["Draw", "抽签"],
  "kind.draw.hint": ["Entries for 10 s, then chance.", "登记 10 秒，随机抽取。"],
  "units.first": ["The first {total} units", "首批 {total} 份"],
  "units.returned": ["The {total} that came back", "退回的 {total} 份"],
  "scripts": ["Scripts", "脚本"],
  "people": ["People", "真人"],

  "trials": ["Be a buyer", "亲自体验"],
  "trial.opening": ["Opening…", "创建中…"],
  "trial.race": ["Try a race", "体验抢购"],
  "trial.race.hint": ["Buy, then pay or cancel.", "下单，然后支付或取消。"],
  "trial.wait_list": ["Try a wait list", "体验排队候补"],
  "trial.wait_list.hint": ["It is sold out. Join, and your turn comes in 30 s.", "已售罄。排队约 30 秒即可轮到您。"],
  "trial.draw": ["Try a draw", "体验抽签"],
  "trial.draw.hint": ["Enter within 30 s, then check the result.", "30 秒内登记，开奖后可自行核验。"],
  "trial.sizes": ["Try sizes", "体验多规格"],
  "trial.sizes.hint": ["Up to four units, of one size only.", "最多四份，限选一种规格。"],

  "switchBuyer": ["Become another buyer", "换一个买家"],
  "crowd": ["Bring a crowd", "模拟抢购人群"],
  "crowd.hint": [
    "Test buyers rush this sale from your browser, and most winners pay. Open the console to watch the charts move.",
    "测试买家将从您的浏览器涌入，多数抢到的人会支付。打开控制台即可看到图表变化。",
  ],
  "crowd.size": ["Size of the crowd", "人数"],
  "crowd.buyers": ["{size} buyers", "{size} 位买家"],
  "crowd.send": ["Send the crowd", "开始模拟"],
  "crowd.sending": ["Sending…", "模拟中…"],
  "crowd.progress": ["Buyers answered", "已答复的买家"],
  "outcome.won": ["Won", "抢到"],
  "outcome.entered": ["Entered", "已登记"],
  "outcome.duplicate": ["Asked twice", "重复下单"],
  "outcome.sold_out": ["Sold out", "已售罄"],
  "outcome.paused": ["Paused", "已暂停"],
  "outcome.not_started": ["Not started", "未开始"],
  "outcome.ended": ["Ended", "已结束"],
  "outcome.no_such_sale": ["Not on offer", "已下架"],
  "outcome.not_eligible": ["Not eligible", "无资格"],
  "outcome.other": ["Refused ({code})", "被拒绝（{code}）"],
};

export const t = translator(WORDS);

/** @param {string} code */
export function outcomeText(code) {
  const key = `outcome.${code}`;
  return t(key in WORDS ? /** @type {keyof typeof WORDS} */ (key) : "outcome.other", { code });
}
