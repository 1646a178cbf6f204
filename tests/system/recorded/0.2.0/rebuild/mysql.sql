DROP TABLE IF EXISTS seckill_action;
CREATE TABLE `seckill_action` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `voucher_id` bigint(20) unsigned NOT NULL,
  `action` varchar(16) NOT NULL,
  `actor` varchar(255) NOT NULL,
  `changes` mediumtext NOT NULL,
  `create_time` timestamp(3) NOT NULL DEFAULT current_timestamp(3),
  PRIMARY KEY (`id`),
  KEY `by_sale` (`voucher_id`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_action (`id`, `voucher_id`, `action`, `actor`, `changes`, `create_time`) VALUES
(1, 1, 'create', 'admin', '{\"shopId\":{\"to\":1},\"title\":{\"to\":\"Sale 1\"},\"payValue\":{\"to\":8000},\"actualValue\":{\"to\":10000},\"type\":{\"to\":1},\"status\":{\"to\":1},\"beginTime\":{\"to\":\"2026-12-30T23:28:28+00:00\"},\"endTime\":{\"to\":\"2026-12-31T00:29:28+00:00\"},\"maxQuantity\":{\"to\":2},\"mayRebuy\":{\"to\":true},\"waitList\":{\"to\":true},\"total\":{\"to\":1}}', '2026-12-30 23:29:28.048000');

DROP TABLE IF EXISTS seckill_draw;
CREATE TABLE `seckill_draw` (
  `voucher_id` bigint(20) unsigned NOT NULL,
  `secret` char(64) NOT NULL,
  `entries` bigint(20) DEFAULT NULL,
  `manifest_hash` char(64) DEFAULT NULL,
  `closed_time` datetime(3) DEFAULT NULL,
  `beacon_round` bigint(20) DEFAULT NULL,
  `beacon_signature` varchar(255) DEFAULT NULL,
  `seed` char(64) DEFAULT NULL,
  `units` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`voucher_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;

DROP TABLE IF EXISTS seckill_event;
CREATE TABLE `seckill_event` (
  `last_sequence` bigint(20) NOT NULL,
  `state` varchar(16) NOT NULL,
  `actor` varchar(255) NOT NULL,
  `orders` mediumblob NOT NULL,
  `create_time` timestamp(3) NOT NULL DEFAULT current_timestamp(3),
  PRIMARY KEY (`last_sequence`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_event (`last_sequence`, `state`, `actor`, `orders`, `create_time`) VALUES
(1, 'unpaid', 'system', '1 1 677222574853193729', '2026-12-30 23:29:28.119000'),
(2, 'cancelled', 'admin', '1 1 677222574853193729', '2026-12-30 23:29:28.232000'),
(3, 'unpaid', 'system', '1 2 677222579148185601', '2026-12-30 23:29:29.053000');

DROP TABLE IF EXISTS seckill_feed;
CREATE TABLE `seckill_feed` (
  `id` tinyint(4) NOT NULL,
  `last_sequence` bigint(20) NOT NULL,
  `change_number` bigint(20) NOT NULL DEFAULT 0,
  `step` bigint(20) NOT NULL DEFAULT 0,
  `line_sequence` bigint(20) NOT NULL DEFAULT 0,
  `last_sale` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_feed (`id`, `last_sequence`, `change_number`, `step`, `line_sequence`, `last_sale`) VALUES
(1, 3, 7, 3, 7, 1);

DROP TABLE IF EXISTS seckill_line;
CREATE TABLE `seckill_line` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `voucher_id` bigint(20) unsigned NOT NULL,
  `piece` bigint(20) NOT NULL,
  `size` int(11) NOT NULL,
  `changes` mediumblob NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `once` (`voucher_id`,`piece`),
  KEY `by_sale` (`voucher_id`)
) ENGINE=InnoDB AUTO_INCREMENT=7 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_line (`id`, `voucher_id`, `piece`, `size`, `changes`) VALUES
(1, 1, 8090508629894388650, 1, 'w 2 8737295048490616235 1 4294967297 0 0 s'),
(2, 1, 4859619306294723314, 1, 'w 7 1461182871567600435 1 4294967298 0 0 s'),
(3, 1, 7663581760875774136, 1, 'w 3 8100218542045167251 1 4294967299 0 0 s'),
(4, 1, 7512521772944580158, 1, 'w 6 3882808831730671099 2 4294967300 0 0 s'),
(5, 1, 4867933385185028409, 1, 'w 4 8014720549102182297 1 4294967301 0 0 s'),
(6, 1, 5015076096109662743, 1, 'l 3 8100218542045167251 1 4294967299 0 0 s');

DROP TABLE IF EXISTS seckill_line_event;
CREATE TABLE `seckill_line_event` (
  `last_sequence` bigint(20) NOT NULL,
  `state` varchar(16) NOT NULL,
  `actor` varchar(255) NOT NULL,
  `orders` mediumblob NOT NULL,
  `create_time` timestamp(3) NOT NULL DEFAULT current_timestamp(3),
  PRIMARY KEY (`last_sequence`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_line_event (`last_sequence`, `state`, `actor`, `orders`, `create_time`) VALUES
(2, '', '', '1 w 2 8737295048490616235 1 4294967297 0 0 s 1 w 7 1461182871567600435 1 4294967298 0 0 s', '2026-12-30 23:29:28.174000'),
(6, '', '', '1 w 3 8100218542045167251 1 4294967299 0 0 s 1 w 6 3882808831730671099 2 4294967300 0 0 s 1 w 4 8014720549102182297 1 4294967301 0 0 s 1 l 3 8100218542045167251 1 4294967299 0 0 s', '2026-12-30 23:29:28.241000'),
(7, '', '', '1 o 2 8737295048490616235 1 0 0 677222579148185601 s', '2026-12-30 23:29:29.053000');

DROP TABLE IF EXISTS seckill_loss;
CREATE TABLE `seckill_loss` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `state` tinyint(4) NOT NULL DEFAULT 0,
  `kept_number` bigint(20) NOT NULL,
  `kept_step` bigint(20) NOT NULL,
  `kept_sequence` bigint(20) NOT NULL,
  `kept_sale` bigint(20) NOT NULL,
  `kept_time` timestamp NULL DEFAULT NULL,
  `lost_number` bigint(20) NOT NULL DEFAULT 0,
  `lost_step` bigint(20) NOT NULL DEFAULT 0,
  `lost_sequence` bigint(20) NOT NULL DEFAULT 0,
  `lost_sale` bigint(20) NOT NULL DEFAULT 0,
  `restored` bigint(20) NOT NULL DEFAULT 0,
  `missing` bigint(20) NOT NULL DEFAULT 0,
  `accepted_by` varchar(255) DEFAULT NULL,
  `create_time` timestamp(3) NOT NULL DEFAULT current_timestamp(3),
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;

DROP TABLE IF EXISTS seckill_manifest;
CREATE TABLE `seckill_manifest` (
  `voucher_id` bigint(20) unsigned NOT NULL,
  `manifest_hash` char(64) NOT NULL,
  `part` int(11) NOT NULL,
  `text` mediumblob NOT NULL,
  PRIMARY KEY (`voucher_id`,`manifest_hash`,`part`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;

DROP TABLE IF EXISTS seckill_payment;
CREATE TABLE `seckill_payment` (
  `payment_id` varbinary(512) NOT NULL,
  `order_id` bigint(20) NOT NULL,
  `voucher_id` bigint(20) unsigned NOT NULL,
  PRIMARY KEY (`payment_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;

DROP TABLE IF EXISTS seckill_rejected_order;
CREATE TABLE `seckill_rejected_order` (
  `id` bigint(20) NOT NULL,
  `voucher_id` bigint(20) unsigned NOT NULL,
  `user_id` bigint(20) unsigned NOT NULL,
  `reason` varchar(32) NOT NULL,
  `create_time` timestamp NOT NULL DEFAULT current_timestamp(),
  `quantity` int(11) NOT NULL DEFAULT 1,
  `subject` varbinary(255) DEFAULT NULL,
  PRIMARY KEY (`id`,`voucher_id`,`user_id`),
  KEY `by_sale` (`voucher_id`),
  KEY `by_buyer` (`user_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;

DROP TABLE IF EXISTS seckill_release;
CREATE TABLE `seckill_release` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `voucher_id` bigint(20) unsigned NOT NULL,
  `size` int(11) NOT NULL,
  `orders` mediumblob NOT NULL,
  `campaign_id` bigint(20) NOT NULL DEFAULT 0,
  `forfeits` tinyint(1) NOT NULL DEFAULT 1,
  PRIMARY KEY (`id`),
  KEY `by_sale` (`voucher_id`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;

DROP TABLE IF EXISTS seckill_request;
CREATE TABLE `seckill_request` (
  `request_key` varbinary(255) NOT NULL,
  `fingerprint` varbinary(64) NOT NULL,
  `result` bigint(20) DEFAULT NULL,
  `create_time` timestamp NOT NULL DEFAULT current_timestamp(),
  PRIMARY KEY (`request_key`),
  KEY `by_age` (`create_time`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;

DROP TABLE IF EXISTS seckill_restock;
CREATE TABLE `seckill_restock` (
  `voucher_id` bigint(20) unsigned NOT NULL,
  `version` bigint(20) NOT NULL,
  `delta` bigint(20) NOT NULL,
  `total` bigint(20) NOT NULL,
  `applied` tinyint(1) DEFAULT NULL,
  `actor` varchar(255) NOT NULL,
  `create_time` timestamp NOT NULL DEFAULT current_timestamp(),
  PRIMARY KEY (`voucher_id`,`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;

DROP TABLE IF EXISTS seckill_sale;
CREATE TABLE `seckill_sale` (
  `voucher_id` bigint(20) unsigned NOT NULL,
  `total` bigint(20) NOT NULL,
  `target_total` bigint(20) DEFAULT NULL,
  `version` bigint(20) NOT NULL DEFAULT 0,
  `revision` bigint(20) NOT NULL DEFAULT 0,
  `generation` bigint(20) NOT NULL DEFAULT 0,
  `pay_within` int(11) DEFAULT NULL,
  `paused` tinyint(1) NOT NULL DEFAULT 0,
  `needs_rebuild` tinyint(1) NOT NULL DEFAULT 0,
  `retired` tinyint(1) NOT NULL DEFAULT 0,
  `wall_clock` tinyint(1) NOT NULL DEFAULT 0,
  `drill` tinyint(1) NOT NULL DEFAULT 0,
  `closed_by_hand` tinyint(1) NOT NULL DEFAULT 0,
  `only_in_redis` tinyint(1) NOT NULL DEFAULT 0,
  `max_quantity` int(11) NOT NULL DEFAULT 1,
  `campaign` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `required_group` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `may_rebuy` tinyint(1) NOT NULL DEFAULT 1,
  `sku` varchar(128) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `ruled` tinyint(1) NOT NULL DEFAULT 0,
  `retired_with_rules` tinyint(1) NOT NULL DEFAULT 0,
  `wait_list` tinyint(1) NOT NULL DEFAULT 0,
  `draw_time` datetime(3) DEFAULT NULL,
  `drawn` tinyint(1) NOT NULL DEFAULT 0,
  `line_changes` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`voucher_id`),
  KEY `by_campaign` (`campaign`),
  KEY `by_sku` (`sku`),
  KEY `by_draw_time` (`draw_time`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_sale (`voucher_id`, `total`, `target_total`, `version`, `revision`, `generation`, `pay_within`, `paused`, `needs_rebuild`, `retired`, `wall_clock`, `drill`, `closed_by_hand`, `only_in_redis`, `max_quantity`, `campaign`, `required_group`, `may_rebuy`, `sku`, `ruled`, `retired_with_rules`, `wait_list`, `draw_time`, `drawn`, `line_changes`) VALUES
(1, 1, NULL, 0, 0, 1, NULL, 0, 0, 1, 0, 0, 0, 0, 2, NULL, NULL, 1, NULL, 1, 0, 1, NULL, 0, 6);

DROP TABLE IF EXISTS seckill_schema;
CREATE TABLE `seckill_schema` (
  `version` int(11) NOT NULL,
  `create_time` timestamp NOT NULL DEFAULT current_timestamp(),
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_schema (`version`, `create_time`) VALUES
(1, '2026-12-30 23:29:25'),
(2, '2026-12-30 23:29:25'),
(3, '2026-12-30 23:29:26'),
(4, '2026-12-30 23:29:26'),
(5, '2026-12-30 23:29:26'),
(6, '2026-12-30 23:29:27'),
(7, '2026-12-30 23:29:27');

DROP TABLE IF EXISTS seckill_set_aside_order;
CREATE TABLE `seckill_set_aside_order` (
  `id` bigint(20) NOT NULL,
  `voucher_id` bigint(20) unsigned NOT NULL,
  `units` int(11) NOT NULL,
  `claim` blob NOT NULL,
  `cause` varchar(1024) NOT NULL,
  `create_time` timestamp NOT NULL DEFAULT current_timestamp(),
  PRIMARY KEY (`voucher_id`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;

DROP TABLE IF EXISTS seckill_webhook;
CREATE TABLE `seckill_webhook` (
  `name` varbinary(64) NOT NULL,
  `delivered` bigint(20) NOT NULL DEFAULT 0,
  `sending` bigint(20) NOT NULL DEFAULT 0,
  `rewinds` bigint(20) NOT NULL DEFAULT 0,
  `delivery_time` datetime(3) DEFAULT NULL,
  `failures` bigint(20) NOT NULL DEFAULT 0,
  `last_error` varbinary(1024) DEFAULT NULL,
  `error_time` datetime(3) DEFAULT NULL,
  `disabled` tinyint(1) NOT NULL DEFAULT 0,
  `notifier` varbinary(32) DEFAULT NULL,
  `turn_ends` datetime(3) DEFAULT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;

DROP TABLE IF EXISTS tb_seckill_voucher;
CREATE TABLE `tb_seckill_voucher` (
  `voucher_id` bigint(20) unsigned NOT NULL,
  `stock` int(11) NOT NULL,
  `create_time` timestamp NOT NULL DEFAULT current_timestamp(),
  `begin_time` timestamp NOT NULL DEFAULT current_timestamp(),
  `end_time` timestamp NOT NULL DEFAULT current_timestamp(),
  `update_time` timestamp NOT NULL DEFAULT current_timestamp() ON UPDATE current_timestamp(),
  `guarded_stock` int(11) DEFAULT NULL,
  PRIMARY KEY (`voucher_id`),
  CONSTRAINT `seckill_guarded_stock` CHECK (`guarded_stock` is null or `guarded_stock` = `stock` and `stock` >= 0)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO tb_seckill_voucher (`voucher_id`, `stock`, `create_time`, `begin_time`, `end_time`, `update_time`, `guarded_stock`) VALUES
(1, 0, '2026-12-30 23:29:28', '2026-12-30 23:28:28', '2026-12-31 00:29:28', '2026-12-30 23:29:29', 0);

DROP TABLE IF EXISTS tb_voucher;
CREATE TABLE `tb_voucher` (
  `id` bigint(20) unsigned NOT NULL AUTO_INCREMENT,
  `shop_id` bigint(20) unsigned DEFAULT NULL,
  `title` varchar(255) NOT NULL,
  `sub_title` varchar(255) DEFAULT NULL,
  `rules` varchar(1024) DEFAULT NULL,
  `pay_value` bigint(20) unsigned NOT NULL,
  `actual_value` bigint(20) NOT NULL,
  `type` tinyint(1) unsigned NOT NULL DEFAULT 0,
  `status` tinyint(1) unsigned NOT NULL DEFAULT 1,
  `create_time` timestamp NOT NULL DEFAULT current_timestamp(),
  `update_time` timestamp NOT NULL DEFAULT current_timestamp() ON UPDATE current_timestamp(),
  PRIMARY KEY (`id`),
  KEY `seckill_by_shop` (`shop_id`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO tb_voucher (`id`, `shop_id`, `title`, `sub_title`, `rules`, `pay_value`, `actual_value`, `type`, `status`, `create_time`, `update_time`) VALUES
(1, 1, 'Sale 1', NULL, NULL, 8000, 10000, 1, 1, '2026-12-30 23:29:28', '2026-12-30 23:29:28');

DROP TABLE IF EXISTS tb_voucher_order;
CREATE TABLE `tb_voucher_order` (
  `id` bigint(20) NOT NULL,
  `user_id` bigint(20) unsigned NOT NULL,
  `voucher_id` bigint(20) unsigned NOT NULL,
  `pay_type` tinyint(1) unsigned NOT NULL DEFAULT 1,
  `status` tinyint(1) unsigned NOT NULL DEFAULT 1,
  `create_time` timestamp NOT NULL DEFAULT current_timestamp(),
  `pay_time` timestamp NULL DEFAULT NULL,
  `use_time` timestamp NULL DEFAULT NULL,
  `refund_time` timestamp NULL DEFAULT NULL,
  `update_time` timestamp NOT NULL DEFAULT current_timestamp() ON UPDATE current_timestamp(),
  `pay_value` bigint(20) unsigned DEFAULT NULL,
  `pay_by` timestamp(3) NULL DEFAULT NULL,
  `payment_id` varchar(128) DEFAULT NULL,
  `paid_by` varchar(255) DEFAULT NULL,
  `end_time` timestamp NULL DEFAULT NULL,
  `ended_by` varchar(255) DEFAULT NULL,
  `expired` tinyint(1) NOT NULL DEFAULT 0,
  `live` tinyint(4) GENERATED ALWAYS AS (if(`status` in (4,6),NULL,1)) VIRTUAL,
  `quantity` int(11) NOT NULL DEFAULT 1,
  `subject` varbinary(255) DEFAULT NULL,
  `campaign_id` bigint(20) unsigned DEFAULT NULL,
  `seckill_scope` bigint(20) unsigned GENERATED ALWAYS AS (coalesce(`campaign_id`,`voucher_id`)) VIRTUAL,
  `ticket` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `seckill_one_live_order` (`user_id`,`seckill_scope`,`live`),
  KEY `seckill_by_sale` (`voucher_id`),
  KEY `seckill_by_deadline` (`voucher_id`,`status`,`pay_by`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO tb_voucher_order (`id`, `user_id`, `voucher_id`, `pay_type`, `status`, `create_time`, `pay_time`, `use_time`, `refund_time`, `update_time`, `pay_value`, `pay_by`, `payment_id`, `paid_by`, `end_time`, `ended_by`, `expired`, `quantity`, `subject`, `campaign_id`, `ticket`) VALUES
(677222574853193729, 1, 1, 1, 4, '2026-12-30 23:29:28', NULL, NULL, NULL, '2026-12-30 23:29:28', 8000, NULL, NULL, NULL, '2026-12-30 23:29:28', 'admin', 0, 1, NULL, NULL, NULL),
(677222579148185601, 2, 1, 1, 1, '2026-12-30 23:29:29', NULL, NULL, NULL, '2026-12-30 23:29:29', 8000, NULL, NULL, NULL, NULL, NULL, 0, 1, NULL, NULL, 8737295048490616235);

DROP TABLE IF EXISTS zz_seckill_change;
CREATE TABLE `zz_seckill_change` (
  `number` bigint(20) NOT NULL,
  `identity` bigint(20) NOT NULL,
  `token` bigint(20) NOT NULL,
  `step` bigint(20) NOT NULL DEFAULT 0,
  `last_sequence` bigint(20) NOT NULL DEFAULT 0,
  `line_sequence` bigint(20) NOT NULL DEFAULT 0,
  `last_sale` bigint(20) NOT NULL DEFAULT 0,
  `entry` longblob DEFAULT NULL,
  `create_time` timestamp NOT NULL DEFAULT current_timestamp(),
  PRIMARY KEY (`number`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO zz_seckill_change (`number`, `identity`, `token`, `step`, `last_sequence`, `line_sequence`, `last_sale`, `entry`, `create_time`) VALUES
(0, 2240622387491747, 0, 0, 0, 0, 0, NULL, '2026-12-30 23:29:26'),
(1, 2240622387491747, 3443841332603550987, 1, 0, 0, 1, '{\"time\":1798673368050,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"1\",\"1\",\"Sale 1\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:28\",\"2026-12-30 23:29:28\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"1\",\"1\",\"2026-12-30 23:29:28\",\"2026-12-30 23:28:28\",\"2026-12-31 00:29:28\",\"2026-12-30 23:29:28\",\"1\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"1\",\"1\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"2\",null,null,\"1\",null,\"1\",\"0\",\"1\",null,\"0\",\"0\"]]],[\"seckill_action\",[\"id\",\"voucher_id\",\"action\",\"actor\",\"changes\",\"create_time\"],[[\"1\",\"1\",\"create\",\"admin\",\"{\\\"shopId\\\":{\\\"to\\\":1},\\\"title\\\":{\\\"to\\\":\\\"Sale 1\\\"},\\\"payValue\\\":{\\\"to\\\":8000},\\\"actualValue\\\":{\\\"to\\\":10000},\\\"type\\\":{\\\"to\\\":1},\\\"status\\\":{\\\"to\\\":1},\\\"beginTime\\\":{\\\"to\\\":\\\"2026-12-30T23:28:28+00:00\\\"},\\\"endTime\\\":{\\\"to\\\":\\\"2026-12-31T00:29:28+00:00\\\"},\\\"maxQuantity\\\":{\\\"to\\\":2},\\\"mayRebuy\\\":{\\\"to\\\":true},\\\"waitList\\\":{\\\"to\\\":true},\\\"total\\\":{\\\"to\\\":1}}\",\"2026-12-30 23:29:28.048\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:28'),
(2, 2240622387491747, 8954695954430752853, 2, 0, 0, 1, '{\"time\":1798673368068,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"1\",\"1\",\"Sale 1\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:28\",\"2026-12-30 23:29:28\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"1\",\"1\",\"2026-12-30 23:29:28\",\"2026-12-30 23:28:28\",\"2026-12-31 00:29:28\",\"2026-12-30 23:29:28\",\"1\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"1\",\"1\",null,\"0\",\"0\",\"1\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"2\",null,null,\"1\",null,\"1\",\"0\",\"1\",null,\"0\",\"0\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:28'),
(3, 2240622387491747, 6094117007750505497, 2, 1, 0, 1, NULL, '2026-12-30 23:29:28'),
(4, 2240622387491747, 7908034984235203859, 2, 1, 2, 1, NULL, '2026-12-30 23:29:28'),
(5, 2240622387491747, 2569156934463194003, 3, 2, 2, 1, '{\"time\":1798673368232,\"rows\":[[\"tb_voucher_order\",[\"id\",\"user_id\",\"voucher_id\",\"pay_type\",\"status\",\"create_time\",\"pay_time\",\"use_time\",\"refund_time\",\"update_time\",\"pay_value\",\"pay_by\",\"payment_id\",\"paid_by\",\"end_time\",\"ended_by\",\"expired\",\"live\",\"quantity\",\"subject\",\"campaign_id\",\"seckill_scope\",\"ticket\"],[[\"677222574853193729\",\"1\",\"1\",\"1\",\"4\",\"2026-12-30 23:29:28\",null,null,null,\"2026-12-30 23:29:28\",\"8000\",null,null,null,\"2026-12-30 23:29:28\",\"admin\",\"0\",null,\"1\",null,null,\"1\",null]]]],\"events\":[[0,\"cancelled\",\"admin\",1,\"1 1 677222574853193729\"]],\"deleted\":[]}', '2026-12-30 23:29:28'),
(6, 2240622387491747, 838658926171845895, 3, 2, 6, 1, NULL, '2026-12-30 23:29:28'),
(7, 2240622387491747, 4247286280845936331, 3, 3, 7, 1, NULL, '2026-12-30 23:29:29');

