// What the page of a draw says, in English and Chinese.
import { translator } from "./language.js";

/** @satisfies {Record<string, [string, string]>} each begins with the part of the draw that it is about */
const FINDINGS = {
  "secret.ok": ["It is the one that the shop's commitment names.", "与商家公布的承诺值一致。"],
  "secret.changed": ["The commitment is now {commitment}, not the one noted before the draw.", "承诺值现为 {commitment}，与开奖前记下的不同。"],
  "secret.wrong": ["It hashes to {hash}, but the commitment is {commitment}.", "其哈希为 {hash}，而承诺值是 {commitment}。"],

  "manifest.ok": ["The list has the published hash. Entries: {total}.", "名单与公布的哈希一致，共 {total} 条登记。"],
  "manifest.changed": ["Its hash is now {manifestHash}, not the one noted before the draw.", "名单哈希现为 {manifestHash}，与开奖前记下的不同。"],
  "manifest.wrong": ["The list of entries hashes to {hash}, not to {manifestHash}.", "名单的哈希为 {hash}，而公布的是 {manifestHash}。"],
  "manifest.line": ["Line {line} is not a ticket and a quantity.", "第 {line} 行不是“签号 数量”的格式。"],
  "manifest.order": ["Line {line} repeats a ticket or is out of order.", "第 {line} 行的签号重复或顺序有误。"],
  "manifest.count": ["It has {found} entries, not {total}.", "名单有 {found} 条登记，而公布的是 {total} 条。"],

  "beacon.ok": [
    "Your relay has the same for round {round}, which came {seconds} s after the entries closed.",
    "与您指定的中继的第 {round} 轮一致，该轮在登记截止 {seconds} 秒后才产生。",
  ],
  "beacon.none": [
    "This draw used no public random value, so it does not prove that the shop itself kept from steering it.",
    "本场未使用公共随机数，因此无法证明商家自己没有操纵结果。",
  ],
  "beacon.unchecked": [
    "Round {round} was due {seconds} s after the entries closed. No relay was asked whether the signature is drand's.",
    "第 {round} 轮应在登记截止 {seconds} 秒后产生。尚未向中继核实该签名是否出自 drand。",
  ],
  "beacon.changed": ["The round is now {round}, but {noted} was noted before the draw.", "轮次现为 {round}，而开奖前记下的是 {noted}。"],
  "beacon.dropped": ["The draw has no round now, but {noted} was noted before the draw.", "本场现在没有轮次，而开奖前记下的是 {noted}。"],
  "beacon.added": ["The round is now {round}, but there was none when the entries closed.", "轮次现为 {round}，而登记截止时并未公布轮次。"],
  "beacon.noRound": ["There is a signature, but no round.", "有签名，却没有轮次。"],
  "beacon.expected": ["This draw has none to compare with your relay's.", "本场没有可与中继比对的信标。"],
  "beacon.chain": ["Its chain is not drand's quicknet.", "所用的链不是 drand 的 quicknet。"],
  "beacon.damaged": ["The signature cannot be one of drand's.", "该签名不可能出自 drand。"],
  "beacon.other": ["Your relay has another signature for round {round}.", "您指定的中继第 {round} 轮的签名与此不同。"],
  "beacon.early": ["Round {round} did not come after the entries closed.", "第 {round} 轮并非在登记截止之后产生。"],

  "seed.ok": ["It follows from the parts above.", "可由以上各项算出。"],
  "seed.spoiled": ["One of its parts is wrong.", "其组成部分有误。"],
  "seed.wrong": ["The parts above give {hash}, not {seed}.", "由以上各项算出 {hash}，而公布的是 {seed}。"],
  "seed.wrongOrBeacon": [
    "The parts above give {hash}, not {seed}. Or the beacon's signature is that of another round.",
    "由以上各项算出 {hash}，而公布的是 {seed}。也可能是信标签名属于另一轮。",
  ],

  "ticket.wins": ["Ticket {ticket} has rank {rank} of {total}, asks for {quantity}, and wins.", "签号 {ticket} 在 {total} 条登记中排第 {rank} 名，申购 {quantity} 份，中签。"],
  "ticket.waits": [
    "Ticket {ticket} has rank {rank} of {total}, asks for {quantity}, and has to wait for units that come back.",
    "签号 {ticket} 在 {total} 条登记中排第 {rank} 名，申购 {quantity} 份，未中签，进入候补。",
  ],
  "ticket.absent": [
    "Ticket {ticket} was not in this draw. Check it for a typo. An entry that left, or came after the draw closed, is " +
      "not listed. If neither is so, ask the shop.",
    "签号 {ticket} 不在本场抽签名单中，请检查是否输错。已退出或截止后才登记的不在名单内；如均不属实，请联系商家。",
  ],
};

/** @satisfies {Record<string, [string, string]>} */
const PROBLEMS = {
  "problem.no_such_sale": ["This address names no sale. It should end like /draw/?sale=10.", "此地址没有对应的活动，地址应形如 /draw/?sale=10。"],
  "problem.no_draw": ["This sale has no draw, so there is nothing to check.", "本场不是抽签发售，无需核验。"],
  "problem.unreachable": ["The shop does not answer, so nothing was checked. Try again in a moment.", "商店无响应，未能核验，请稍后重试。"],
  "problem.download": ["The list of entries did not arrive whole, so nothing was checked. Try again.", "名单未能完整下载，未能核验，请重试。"],
  "problem.tooLarge": ["The list of entries is larger than any real draw's (256 MB). Ask the shop.", "名单超过了 256 MB 的上限，请联系商家。"],
  "problem.malformed": ["The shop's record has no usable “{detail}”. Ask the shop.", "商家公布的“{detail}”格式有误，请联系商家。"],
  "problem.relay": [
    "Your relay did not give round {detail}, so nothing was checked. Try another relay, or none.",
    "您指定的中继未返回第 {detail} 轮，未能核验。请更换中继或留空。",
  ],
  "problem.browser": ["This browser could not run the check. Try again, or use the command below.", "浏览器未能完成核验。请重试，或使用下方的命令。"],
  "problem.typed.ticket": ["A ticket has only letters and digits.", "签号只包含字母和数字。"],
  "problem.typed.hash": ["A hash has 64 characters, each 0 to 9 or a to f.", "哈希应为 64 位，只含 0-9 和 a-f。"],
  "problem.typed.round": ["A round has only digits.", "轮次只包含数字。"],
  "problem.typed.relay": ["A relay's address is like https://api.drand.sh.", "中继地址应形如 https://api.drand.sh。"],
};

/** @satisfies {Record<`gap.${import("./repeat.js").Gap}`, [string, string]>} */
const GAPS = {
  "gap.ticket": ["Whether your ticket was in the draw, and its rank.", "您的签号是否在名单中，以及它的名次。"],
  "gap.signature": ["Whether the beacon's signature is drand's. No relay was asked.", "信标签名是否出自 drand：尚未向中继核实。"],
  "gap.commitment": [
    "Whether the secret was fixed before the entries. The commitment was not noted before the draw.",
    "密钥是否在登记之前就已确定：开奖前没有记下承诺值。",
  ],
  "gap.commitment.late": [
    "Whether the secret was fixed before the entries. The commitment was noted only after they had closed.",
    "密钥是否在登记之前就已确定：承诺值在登记截止后才记下。",
  ],
  "gap.manifestHash": [
    "Whether the entries were fixed before the seed. The manifest's hash was not noted before the draw.",
    "名单是否在种子产生之前就已确定：开奖前没有记下名单哈希。",
  ],
  "gap.manifestHash.late": [
    "Whether the entries were fixed before the seed. The manifest's hash was noted only after the round was known.",
    "名单是否在种子产生之前就已确定：名单哈希在该轮产生后才记下。",
  ],
  "gap.beaconRound": [
    "Whether the shop named the round before it could know its value. The round was not noted before the draw.",
    "商家是否在得知随机数之前就公布了轮次：开奖前没有记下轮次。",
  ],
  "gap.beaconRound.late": [
    "Whether the shop named the round before it could know its value. The round was noted only after it was known.",
    "商家是否在得知随机数之前就公布了轮次：轮次在该轮产生后才记下。",
  ],
};

/** @satisfies {Record<string, [string, string]>} */
const WORDS = {
  "title": ["Check a draw", "核验抽签"],
  "intro": [
    "Your browser repeats the draw from what the shop has published. Your ticket is sent nowhere.",
    "您的浏览器将根据商家公布的记录复算抽签，签号不会被发送到任何地方。",
  ],
  "insecure": [
    "Browsers compute the hashes only for a page that came over https. Open this page with https, or use the command below.",
    "浏览器只允许通过 https 打开的页面计算哈希。请改用 https 打开本页，或使用下方的命令。",
  ],
  "label.ticket": ["Your ticket (optional)", "您的签号（可不填）"],
  "more": ["Check more", "更多核验"],
  "more.hint": [
    "Where you type no note, the one that this browser made is used.",
    "未填写的项目，将使用本浏览器自己记下的内容。",
  ],
  "label.commitment": ["The commitment, as noted before the draw", "开奖前记下的承诺值"],
  "label.manifestHash": ["The manifest's hash, as noted before the draw", "开奖前记下的名单哈希"],
  "label.beaconRound": ["The beacon's round, as noted before the draw (0 for none)", "开奖前记下的信标轮次（没有则为 0）"],
  "label.relay": ["A drand relay that you trust", "您信任的 drand 中继"],
  "start": ["Repeat the draw", "复算抽签"],
  "stop": ["Stop", "停止"],
  "progress": ["Repeating the draw", "复算进度"],
  "progress.download": ["Fetching entries: {done} of {total}", "正在下载名单：{done} / {total}"],
  "progress.rank": ["Ranking entries: {done} of {total}", "正在计算名次：{done} / {total}"],
  "stage.open": [
    "The draw is at {time}. This browser has noted the commitment. Have this page open at that time, and it also " +
      "notes the manifest's hash and the beacon's round, if there is one.",
    "将于 {time} 开奖。本浏览器已记下承诺值。届时保持本页打开，还会记下名单哈希和信标轮次（如有）。",
  ],
  "stage.closed": [
    "Entries have closed, and the draw is not made yet. This browser has noted the manifest's hash, and that no " +
      "beacon is used.",
    "登记已截止，尚未开奖。本浏览器已记下名单哈希，以及本场不使用信标。",
  ],
  "stage.round": [
    "Entries have closed, and the draw waits for round {round} of the beacon. This browser has noted the manifest's " +
      "hash and the round.",
    "登记已截止，正在等待信标第 {round} 轮。本浏览器已记下名单哈希和轮次。",
  ],
  "stage.roundKnown": [
    "Entries have closed, and the draw is not made yet. This browser has noted the manifest's hash and the round. " +
      "Round {round} was already known by then, so the note cannot show that the entries were fixed before it.",
    "登记已截止，尚未开奖。本浏览器已记下名单哈希和轮次。记下时第 {round} 轮已经产生，因此无法证明名单在该轮之前已确定。",
  ],
  "stage.made": ["The draw has been made. Nothing is checked until you repeat it.", "已开奖。点击“复算抽签”后才会开始核验。"],
  "calledOff": ["This sale was called off, so no ticket gets anything, whatever its rank.", "本场活动已取消，无论名次如何均不再发放。"],
  "otherDraws": [
    "This browser has seen another draw at this address, set for {times}. A shop that is set up anew uses its numbers " +
      "again, so this may be no fault. But if you entered that draw, this is not it: ask the shop what became of it.",
    "本浏览器曾在此地址见过另一场抽签，开奖时间为 {times}。商店重建后会重复使用活动编号，因此这未必有问题。" +
      "但如果您登记的是那一场，本页显示的并不是它，请向商家询问。",
  ],

  "verdict.repeats": ["The draw repeats. Units: {units}. Entries: {entries}. Winners: {winners}.", "复算一致：共 {units} 份，{entries} 条登记，{winners} 条中签。"],
  "verdict.mismatch": [
    "The draw does not repeat. What does not match: {parts}. Keep a copy of this page, and ask the shop.",
    "复算不一致，不符的是：{parts}。请保存本页并联系商家。",
  ],
  "verdict.unchecked": [
    "The draw is not verified yet, because the beacon's signature was not checked. Under “Check more”, name a drand " +
      "relay such as https://api.drand.sh, and repeat the draw.",
    "信标签名未经核验，因此本场抽签尚未通过核验。请在“更多核验”中填写 drand 中继（如 https://api.drand.sh），再复算一次。",
  ],
  "gaps": ["What was not checked", "未核验的内容"],
  "comma": [", ", "、"],
  "part.secret": ["Secret", "密钥"],
  "part.manifest": ["Manifest", "名单"],
  "part.beacon": ["Beacon", "随机信标"],
  "part.seed": ["Seed", "种子"],
  "part.ticket": ["Ticket", "签号"],
  "result.ok": ["Matches", "一致"],
  "result.mismatch": ["Does not match", "不一致"],
  "result.unchecked": ["Not checked", "未核验"],
  "result.none": ["Not used", "未使用"],

  "noted.own": ["What this browser noted before the draw", "本浏览器在开奖前记下的内容"],
  "noted.other": ["What this browser noted of another draw", "本浏览器记下的另一场抽签"],
  "record": ["What the shop has published", "商家公布的记录"],
  "field.drawTime": ["Time of the draw", "开奖时间"],
  "field.commitment": ["Commitment: the hash of the secret", "承诺值（密钥的哈希）"],
  "field.closedTime": ["Entries closed", "登记截止时间"],
  "field.entries": ["Entries", "登记数"],
  "field.manifestHash": ["Hash of the manifest, the list of entries", "名单哈希"],
  "field.beaconRound": ["The beacon's round", "信标轮次"],
  "field.beaconSignature": ["The beacon's signature", "信标签名"],
  "field.secret": ["Secret", "密钥"],
  "field.seed": ["Seed", "种子"],
  "field.units": ["Units drawn", "抽取份数"],
  "limits": ["What this does not prove", "本页不能证明什么"],
  "limits.proof": [
    "It shows that a ticket was in the draw, and its rank. It cannot show that each ticket is a different person, or " +
      "that the orders went to the winners.",
    "本页可以证明签号在名单中及其名次，但不能证明每个签号属于不同的人，也不能证明订单确实给了中签者。",
  ],
  "limits.page": ["This page comes from the shop. To check without trusting it, run:", "本页由商家提供。如不想依赖本页，可运行："],
};

/** @typedef {keyof typeof FINDINGS} Finding */
/** @typedef {keyof typeof PROBLEMS extends `problem.${infer Why}` ? Why : never} Problem */

export const t = translator({ ...FINDINGS, ...PROBLEMS, ...GAPS, ...WORDS });
