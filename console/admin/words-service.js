// What the console says about the stores, webhooks and recovery.

/** @satisfies {Record<string, [string, string]>} */
export const SERVICE_WORDS = {
  "down.redis": ["Redis does not answer.", "Redis 无响应。"],
  "down.redisEffect": [
    "Nobody can buy, and no stock is known. Stored orders can still be opened by id, paid and redeemed.",
    "无法抢购，库存未知。已入库的订单仍可按订单号查询、支付和核销。",
  ],
  "down.mysql": ["MySQL does not answer.", "MySQL 无响应。"],
  "down.mysqlEffect": [
    "Selling goes on, and Pause works. Wins are stored later; payments, edits and lists must wait.",
    "抢购照常进行，也可以暂停。订单稍后入库；支付、编辑和列表暂不可用。",
  ],
  "down.rabbitmq": ["RabbitMQ does not answer.", "RabbitMQ 无响应。"],
  "down.rabbitmqEffect": ["Selling goes on. New wins stay queued for longer.", "抢购照常进行，新订单的排队时间会变长。"],

  "notice.held": ["On hold: MySQL went back, and changes are missing.", "保护中：MySQL 数据发生回退，部分变更丢失。"],
  "notice.heldEffect": [
    "No order expires or is cancelled, no freed unit is resold, and draws wait.",
    "订单不会超时或取消，释放的库存不会重新开售，抽签暂缓。",
  ],
  "notice.restoring": ["A backup is being loaded into MySQL, or its load broke off.", "MySQL 正在导入备份，或导入已中断。"],
  "notice.restoringEffect": [
    "Nothing can be read from it or changed until the load is complete.",
    "导入完成前，无法读取或变更其中的数据。",
  ],
  "notice.recovering": ["MySQL went back, and is being brought up to date.", "MySQL 数据发生回退，正在恢复。"],
  "notice.recoveringEffect": [
    "Changes must wait, and what is shown may be out of date.",
    "暂时无法变更，显示的数据可能已过时。",
  ],
  "notice.recovery": ["See what to do", "查看处理方法"],
  "notice.setAside": ["Wins that MySQL refuses to store: {count}.", "有 {count} 个订单被 MySQL 拒绝写入。"],
  "notice.see": ["See why", "查看原因"],
  "notice.strays": ["Stray payments that must be returned: {count}.", "有 {count} 笔异常支付须退还。"],
  "notice.seeStrays": ["See them", "查看"],

  "service": ["Service", "服务"],

  "webhooks": ["Webhooks", "Webhook"],
  "webhooks.none": [
    "None. They are set under [[webhooks]] in seckill.toml.",
    "无。可在 seckill.toml 的 [[webhooks]] 中配置。",
  ],
  "webhooks.name": ["Name", "名称"],
  "webhooks.delivered": ["Last event delivered", "已送达序号"],
  "webhooks.lag": ["Events waiting", "待发送事件"],
  "webhooks.age": ["Oldest has waited", "最长等待"],
  "webhooks.error": ["Error", "错误"],
  "webhooks.disabledHint": [
    "A disabled endpoint answered 410. Start it again with seckill webhook rewind.",
    "端点返回 410 后即被停用。请用 seckill webhook rewind 重新启用。",
  ],

  "setAside": ["Set-aside orders", "被拒写入的订单"],
  "setAside.hint": [
    "MySQL refuses these wins. They keep their units, and are stored as soon as the reason is removed.",
    "MySQL 拒绝写入这些订单。它们仍占用库存，原因消除后会自动入库。",
  ],
  "setAside.since": ["Since", "起始时间"],

  "parked": ["Parked messages", "搁置的消息"],
  "parked.hint": [
    "A writer could not read these. The first 100 are shown.",
    "writer 无法解析这些消息。最多显示前 100 条。",
  ],
  "parked.reload": ["Look again", "重新查看"],
  "parked.readable": ["Readable now", "现在可以解析"],
  "parked.bytes": ["Bytes", "字节数"],
  "parked.body": ["Beginning", "内容开头"],
  "parked.replay": ["Replay the readable ones", "重新投递可解析的消息"],
  "parked.replayDone": ["Parked messages that were replayed: {taken}.", "已重新投递 {taken} 条搁置的消息。"],
  "parked.discard": ["Discard the unreadable ones", "丢弃无法解析的消息"],
  "parked.discardEffect": [
    "Every parked message that this release cannot read is deleted. This cannot be undone.",
    "将删除当前版本无法解析的全部搁置消息，此操作无法撤销。",
  ],
  "parked.discardDone": ["Parked messages that were discarded: {taken}.", "已丢弃 {taken} 条搁置的消息。"],

  "winsTold": ["When winners hear", "何时告知抢购成功"],
  "winsTold.at_once": ["At once. No crash or failover can take a win back.", "立即告知。宕机或主从切换都不会丢失订单。"],
  "winsTold.when_stored": [
    "When their order is stored, a moment later. No crash or failover can take a win back.",
    "订单写入数据库后告知，稍晚片刻。宕机或主从切换都不会丢失订单。",
  ],
  "winsTold.never": ["Nothing is sold on this Redis.", "当前 Redis 上无法售卖。"],
  "winsTold.vouched": ["Redis syncs every write, and its replicas confirm.", "Redis 每次写入都落盘，且各副本均已确认。"],
  "winsTold.history_hidden": [
    "Redis does not tell its replication id, so a restart or failover would go unnoticed. Let this user run INFO.",
    "Redis 不提供复制 ID，重启或主从切换将无法察觉。请允许该用户执行 INFO。",
  ],
  "winsTold.unsynced": [
    "Redis does not sync every write. It is faster with appendonly yes, appendfsync always and "
      + "no-appendfsync-on-rewrite no, if you can set those.",
    "Redis 并非每次写入都落盘。如能设置 appendonly yes、appendfsync always 和 no-appendfsync-on-rewrite no，速度会更快。",
  ],
  "winsTold.settings_hidden": [
    "Redis does not tell whether it syncs every write. If it does, letting this user run CONFIG GET is faster.",
    "Redis 不提供落盘设置。若它每次写入都落盘，允许该用户执行 CONFIG GET 可以更快。",
  ],
  "winsTold.evicts": [
    "Redis evicts keys when it is full. It is faster with maxmemory-policy noeviction.",
    "Redis 内存满时会淘汰键。设置 maxmemory-policy noeviction 可以更快。",
  ],
  "winsTold.replicas_uncounted": [
    "Nobody says how many replicas Redis has. It is faster with the sentinels or the cluster in redis.url, "
      + "or for a single address with their number in redis.replicas.",
    "无法得知 Redis 有几个副本。在 redis.url 中写明哨兵或集群，或对单个地址在 redis.replicas 中写明副本数，可以更快。",
  ],
  "winsTold.hmdp_format": [
    "hmdp's messages cannot say which wins a replica lacks. It is faster with rabbitmq.format set to batch.",
    "hmdp 的消息无法注明副本缺少哪些订单。将 rabbitmq.format 设为 batch 可以更快。",
  ],
  "winsTold.replica_away": [
    "A replica is away or lags. It is faster again once that one is back, or removed for good.",
    "有副本离线或滞后。副本恢复或被彻底移除后即可恢复速度。",
  ],

  "recovery": ["Recovery", "数据恢复"],
  "recovery.none": ["MySQL has never been seen to go back", "未发现 MySQL 数据回退"],
  "recovery.restoring": ["The backup is not fully loaded", "备份尚未导入完成"],
  "recovery.restoringAdvice": [
    "Let the load finish. If it broke off, load the whole backup again. Leave Redis as it is: the service then brings MySQL up to date by itself.",
    "请等待导入完成；如已中断，请重新完整导入。不要改动 Redis，服务随后会自动补齐 MySQL 的数据。",
  ],
  "recovery.journal": ["The journal", "变更日志"],
  "recovery.journalUnknown": ["It is in Redis, which does not answer.", "变更日志保存在 Redis 中，而 Redis 无响应。"],
  "recovery.reach": ["Can bring up to date", "可补齐的备份"],
  "recovery.reachAny": ["Any backup", "任意备份"],
  "recovery.reachSince": ["A backup made after {time}", "{time} 之后的备份"],
  "recovery.size": ["Size", "大小"],
  "recovery.sizeOfLimit": ["{size} of {limit} MB", "{size} / {limit} MB"],
  "recovery.dropped": ["Entries dropped", "已丢弃的记录"],
  "recovery.dropping": [
    "The journal is full, and drops its oldest entries. Restoring an older backup would end in a hold. Back up more often, or raise redis.journal_megabytes.",
    "变更日志已满，正在丢弃最早的记录。导入更早的备份将进入保护状态。请提高备份频率，或调大 redis.journal_megabytes。",
  ],
  "recovery.noticed": ["Noticed", "发现时间"],
  "recovery.keptUntil": ["Went back to", "回退到"],
  "recovery.restored": ["Changes restored", "已恢复的变更"],
  "recovery.missing": ["Changes missing", "丢失的变更"],
  "recovery.acceptedBy": ["Accepted by", "确认人"],
  "recovery.steps": ["To end the hold", "如何解除保护"],
  "recovery.stepsLeft": [
    "The hold is over. These steps stay until each is ticked",
    "保护已解除。以下步骤全部勾选后才会消失",
  ],
  "recovery.callOff": [
    "From the shop's own records since {time}: call off again what was called off, and mark the stray payments that were returned.",
    "根据商城自 {time} 以来的记录：重新取消已取消的活动，并标记已退还的异常支付。",
  ],
  "recovery.resend": [
    "Send every payment, redemption and refund since then again. Return the stray payments that are due.",
    "重新发送此后的每笔支付、核销和退款，并退还待退还的异常支付。",
  ],
  "recovery.redo": [
    "Check each sale, repeat its edits, and create lost sales again.",
    "检查每个活动，重做编辑，并重新创建丢失的活动。",
  ],
  "recovery.audit": ["After the loss is accepted, audit each sale.", "接受损失后，逐个活动对账。"],
  "recovery.lostSales": ["These may be gone: {ids}.", "可能丢失的活动：{ids}。"],
  "recovery.tellRejected": ["Tell the buyers of rejected orders.", "通知被拒绝订单的买家。"],
  "recovery.seeRejected": ["See those orders", "查看这些订单"],
  "recovery.ticksHint": ["The ticks are kept in this browser.", "勾选状态保存在当前浏览器中。"],
  "recovery.accept": ["Accept the loss", "接受损失"],
  "recovery.acceptEffect": [
    "Overdue orders expire at once, also those whose payment was lost and not sent again. Every sale is rebuilt from MySQL. This cannot be undone.",
    "逾期订单将立即超时，包括支付记录丢失且未重发的订单。所有活动将从 MySQL 重建。此操作无法撤销。",
  ],
  "recovery.accepted": ["The loss was accepted, and the hold ended.", "已接受损失，保护已解除。"],
  "recovery.orders": ["Orders to check ({shown} of {count})", "待核对的订单（{shown} / {count}）"],
};
