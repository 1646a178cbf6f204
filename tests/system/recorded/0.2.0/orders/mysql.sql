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
) ENGINE=InnoDB AUTO_INCREMENT=8 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_action (`id`, `voucher_id`, `action`, `actor`, `changes`, `create_time`) VALUES
(1, 1, 'create', 'admin', '{\"shopId\":{\"to\":1},\"title\":{\"to\":\"Sale 1\"},\"payValue\":{\"to\":8000},\"actualValue\":{\"to\":10000},\"type\":{\"to\":1},\"status\":{\"to\":1},\"beginTime\":{\"to\":\"2026-12-30T23:27:56+00:00\"},\"endTime\":{\"to\":\"2026-12-31T00:28:56+00:00\"},\"payWithin\":{\"to\":3600},\"sku\":{\"to\":\"OLD\"},\"maxQuantity\":{\"to\":1},\"mayRebuy\":{\"to\":true},\"waitList\":{\"to\":false},\"total\":{\"to\":10}}', '2026-12-30 23:28:56.065000'),
(2, 2, 'create', 'admin', '{\"shopId\":{\"to\":1},\"title\":{\"to\":\"Sale 2\"},\"payValue\":{\"to\":8000},\"actualValue\":{\"to\":10000},\"type\":{\"to\":1},\"status\":{\"to\":1},\"beginTime\":{\"to\":\"2026-12-30T23:27:56+00:00\"},\"endTime\":{\"to\":\"2026-12-31T00:28:56+00:00\"},\"maxQuantity\":{\"to\":1},\"mayRebuy\":{\"to\":true},\"waitList\":{\"to\":false},\"total\":{\"to\":1}}', '2026-12-30 23:28:56.776000'),
(3, 3, 'create', 'admin', '{\"shopId\":{\"to\":1},\"title\":{\"to\":\"午夜 🎉\"},\"subTitle\":{\"to\":\"Half price\"},\"rules\":{\"to\":\"One each\"},\"payValue\":{\"to\":8000},\"actualValue\":{\"to\":10000},\"type\":{\"to\":1},\"status\":{\"to\":1},\"beginTime\":{\"to\":\"2026-12-30T23:27:57+00:00\"},\"endTime\":{\"to\":\"2026-12-31T00:28:57+00:00\"},\"maxQuantity\":{\"to\":1},\"mayRebuy\":{\"to\":true},\"waitList\":{\"to\":false},\"total\":{\"to\":3}}', '2026-12-30 23:28:57.920000'),
(4, 3, 'pause', 'admin', '{\"paused\":{\"from\":false,\"to\":true}}', '2026-12-30 23:28:57.997000'),
(5, 4, 'create', 'admin', '{\"shopId\":{\"to\":1},\"title\":{\"to\":\"Sale 4\"},\"payValue\":{\"to\":8000},\"actualValue\":{\"to\":10000},\"type\":{\"to\":1},\"status\":{\"to\":1},\"beginTime\":{\"to\":\"2026-12-30T23:27:58+00:00\"},\"endTime\":{\"to\":\"2026-12-31T00:28:58+00:00\"},\"maxQuantity\":{\"to\":1},\"mayRebuy\":{\"to\":true},\"waitList\":{\"to\":false},\"total\":{\"to\":1}}', '2026-12-30 23:28:58.074000'),
(6, 5, 'create', 'admin', '{\"shopId\":{\"to\":1},\"title\":{\"to\":\"Sale 5\"},\"payValue\":{\"to\":8000},\"actualValue\":{\"to\":10000},\"type\":{\"to\":1},\"status\":{\"to\":1},\"beginTime\":{\"to\":\"2026-12-30T23:27:59+00:00\"},\"endTime\":{\"to\":\"2026-12-31T00:28:59+00:00\"},\"maxQuantity\":{\"to\":1},\"mayRebuy\":{\"to\":true},\"waitList\":{\"to\":false},\"total\":{\"to\":50}}', '2026-12-30 23:28:59.051000'),
(7, 6, 'create', 'admin', '{\"shopId\":{\"to\":1},\"title\":{\"to\":\"Sale 6\"},\"payValue\":{\"to\":8000},\"actualValue\":{\"to\":10000},\"type\":{\"to\":1},\"status\":{\"to\":1},\"beginTime\":{\"to\":\"2026-12-30T23:28:01+00:00\"},\"endTime\":{\"to\":\"2026-12-31T00:29:01+00:00\"},\"maxQuantity\":{\"to\":1},\"mayRebuy\":{\"to\":true},\"waitList\":{\"to\":false},\"total\":{\"to\":1}}', '2026-12-30 23:29:01.096000');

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
(1, 'unpaid', 'system', '1 1 677222437414240257', '2026-12-30 23:28:56.129000'),
(2, 'unpaid', 'system', '1 2 677222437414240258', '2026-12-30 23:28:56.184000'),
(3, 'unpaid', 'system', '1 3 677222437414240259', '2026-12-30 23:28:56.244000'),
(4, 'unpaid', 'system', '1 4 677222437414240260', '2026-12-30 23:28:56.302000'),
(5, 'unpaid', 'system', '1 5 677222437414240261', '2026-12-30 23:28:56.361000'),
(6, 'unpaid', 'system', '1 6 677222437414240262', '2026-12-30 23:28:56.418000'),
(7, 'unpaid', 'system', '1 7 677222437414240263', '2026-12-30 23:28:56.482000'),
(8, 'paid', 'admin', '1 2 677222437414240258', '2026-12-30 23:28:56.539000'),
(9, 'paid', 'admin', '1 3 677222437414240259', '2026-12-30 23:28:56.559000'),
(10, 'paid', 'admin', '1 6 677222437414240262', '2026-12-30 23:28:56.575000'),
(11, 'paid', 'admin', '1 7 677222437414240263', '2026-12-30 23:28:56.594000'),
(12, 'redeemed', 'admin', '1 3 677222437414240259', '2026-12-30 23:28:56.610000'),
(13, 'refunded', 'admin', '1 7 677222437414240263', '2026-12-30 23:28:56.627000'),
(14, 'cancelled', 'buyer', '1 4 677222437414240260', '2026-12-30 23:28:56.650000'),
(15, 'expired', 'system', '1 5 677222437414240261', '2026-12-30 23:28:56.745000'),
(16, 'unpaid', 'system', '2 1 677222437414244353', '2026-12-30 23:28:56.817000'),
(17, 'rejected', 'system', '2 2 677222438487982082', '2026-12-30 23:28:56.849000'),
(18, 'unpaid', 'system', '3 1 677222441709211650', '2026-12-30 23:28:57.977000'),
(19, 'unpaid', 'system', '4 1 677222446004178947', '2026-12-30 23:28:58.120000'),
(20, 'cancelled', 'admin', '4 1 677222446004178947', '2026-12-30 23:29:02.265000');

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
(1, 20, 35, 25, 0, 6);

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
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;

DROP TABLE IF EXISTS seckill_line_event;
CREATE TABLE `seckill_line_event` (
  `last_sequence` bigint(20) NOT NULL,
  `state` varchar(16) NOT NULL,
  `actor` varchar(255) NOT NULL,
  `orders` mediumblob NOT NULL,
  `create_time` timestamp(3) NOT NULL DEFAULT current_timestamp(3),
  PRIMARY KEY (`last_sequence`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;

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
INSERT INTO seckill_payment (`payment_id`, `order_id`, `voucher_id`) VALUES
('payment-677222437414240258', 677222437414240258, 1),
('payment-677222437414240259', 677222437414240259, 1),
('payment-677222437414240262', 677222437414240262, 1),
('payment-677222437414240263', 677222437414240263, 1);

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
INSERT INTO seckill_rejected_order (`id`, `voucher_id`, `user_id`, `reason`, `create_time`, `quantity`, `subject`) VALUES
(677222438487982082, 2, 2, 'sold_out', '2026-12-30 23:28:56', 1, '');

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
) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_release (`id`, `voucher_id`, `size`, `orders`, `campaign_id`, `forfeits`) VALUES
(4, 4, 1, '1 677222446004178947', 0, 1);

DROP TABLE IF EXISTS seckill_request;
CREATE TABLE `seckill_request` (
  `request_key` varbinary(255) NOT NULL,
  `fingerprint` varbinary(64) NOT NULL,
  `result` bigint(20) DEFAULT NULL,
  `create_time` timestamp NOT NULL DEFAULT current_timestamp(),
  PRIMARY KEY (`request_key`),
  KEY `by_age` (`create_time`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_request (`request_key`, `fingerprint`, `result`, `create_time`) VALUES
('the large restock', '1c07d5d5c1793aaa67f530faf176e43ea7e0de1793688c5a133658d61d641f7b', 1, '2026-12-30 23:29:01'),
('the paused sale', '41e1e2c92821adc4e92640c2718ba3c744c849dfcbe99cae9d03c8468599a20d', 3, '2026-12-30 23:28:57');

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
INSERT INTO seckill_restock (`voucher_id`, `version`, `delta`, `total`, `applied`, `actor`, `create_time`) VALUES
(6, 1, 7654320, 7654321, NULL, 'admin', '2026-12-30 23:29:01');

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
(1, 10, NULL, 0, 0, 1, 3600, 0, 0, 0, 0, 0, 0, 0, 1, NULL, NULL, 1, 'OLD', 0, 0, 0, NULL, 0, 0),
(2, 1, NULL, 0, 0, 2, NULL, 0, 0, 0, 0, 0, 0, 0, 1, NULL, NULL, 1, NULL, 0, 0, 0, NULL, 0, 0),
(3, 3, NULL, 0, 1, 1, NULL, 1, 0, 0, 0, 0, 0, 0, 1, NULL, NULL, 1, NULL, 0, 0, 0, NULL, 0, 0),
(4, 1, NULL, 0, 0, 1, NULL, 0, 0, 0, 0, 0, 0, 0, 1, NULL, NULL, 1, NULL, 0, 0, 0, NULL, 0, 0),
(5, 50, NULL, 0, 0, 1, NULL, 0, 0, 0, 0, 0, 0, 0, 1, NULL, NULL, 1, NULL, 0, 0, 0, NULL, 0, 0),
(6, 7654321, 7654321, 1, 0, 1, NULL, 0, 0, 0, 0, 0, 0, 0, 1, NULL, NULL, 1, NULL, 0, 0, 0, NULL, 0, 0);

DROP TABLE IF EXISTS seckill_schema;
CREATE TABLE `seckill_schema` (
  `version` int(11) NOT NULL,
  `create_time` timestamp NOT NULL DEFAULT current_timestamp(),
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_schema (`version`, `create_time`) VALUES
(1, '2026-12-30 23:28:53'),
(2, '2026-12-30 23:28:54'),
(3, '2026-12-30 23:28:54'),
(4, '2026-12-30 23:28:54'),
(5, '2026-12-30 23:28:55'),
(6, '2026-12-30 23:28:55'),
(7, '2026-12-30 23:28:55');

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
(1, 6, '2026-12-30 23:28:56', '2026-12-30 23:27:56', '2026-12-31 00:28:56', '2026-12-30 23:28:56', NULL),
(2, 0, '2026-12-30 23:28:56', '2026-12-30 23:27:56', '2026-12-31 00:28:56', '2026-12-30 23:28:56', NULL),
(3, 2, '2026-12-30 23:28:57', '2026-12-30 23:27:57', '2026-12-31 00:28:57', '2026-12-30 23:28:57', NULL),
(4, 1, '2026-12-30 23:28:58', '2026-12-30 23:27:58', '2026-12-31 00:28:58', '2026-12-30 23:29:02', NULL),
(5, 50, '2026-12-30 23:28:59', '2026-12-30 23:27:59', '2026-12-31 00:28:59', '2026-12-30 23:28:59', NULL),
(6, 7654321, '2026-12-30 23:29:01', '2026-12-30 23:28:01', '2026-12-31 00:29:01', '2026-12-30 23:29:01', NULL);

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
) ENGINE=InnoDB AUTO_INCREMENT=7 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO tb_voucher (`id`, `shop_id`, `title`, `sub_title`, `rules`, `pay_value`, `actual_value`, `type`, `status`, `create_time`, `update_time`) VALUES
(1, 1, 'Sale 1', NULL, NULL, 8000, 10000, 1, 1, '2026-12-30 23:28:56', '2026-12-30 23:28:56'),
(2, 1, 'Sale 2', NULL, NULL, 8000, 10000, 1, 1, '2026-12-30 23:28:56', '2026-12-30 23:28:56'),
(3, 1, '午夜 🎉', 'Half price', 'One each', 8000, 10000, 1, 1, '2026-12-30 23:28:57', '2026-12-30 23:28:57'),
(4, 1, 'Sale 4', NULL, NULL, 8000, 10000, 1, 1, '2026-12-30 23:28:58', '2026-12-30 23:28:58'),
(5, 1, 'Sale 5', NULL, NULL, 8000, 10000, 1, 1, '2026-12-30 23:28:59', '2026-12-30 23:28:59'),
(6, 1, 'Sale 6', NULL, NULL, 8000, 10000, 1, 1, '2026-12-30 23:29:01', '2026-12-30 23:29:01');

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
(677222437414240257, 1, 1, 1, 1, '2026-12-30 23:28:56', NULL, NULL, NULL, '2026-12-30 23:28:56', 8000, '2026-12-31 00:28:56.128000', NULL, NULL, NULL, NULL, 0, 1, NULL, NULL, NULL),
(677222437414240258, 2, 1, 1, 2, '2026-12-30 23:28:56', '2026-12-30 23:28:56', NULL, NULL, '2026-12-30 23:28:56', 8000, '2026-12-31 00:28:56.176000', 'payment-677222437414240258', 'admin', NULL, NULL, 0, 1, NULL, NULL, NULL),
(677222437414240259, 3, 1, 1, 3, '2026-12-30 23:28:56', '2026-12-30 23:28:56', '2026-12-30 23:28:56', NULL, '2026-12-30 23:28:56', 8000, '2026-12-31 00:28:56.243000', 'payment-677222437414240259', 'admin', NULL, 'admin', 0, 1, NULL, NULL, NULL),
(677222437414240260, 4, 1, 1, 4, '2026-12-30 23:28:56', NULL, NULL, NULL, '2026-12-30 23:28:56', 8000, '2026-12-31 00:28:56.301000', NULL, NULL, '2026-12-30 23:28:56', 'buyer', 0, 1, NULL, NULL, NULL),
(677222437414240261, 5, 1, 1, 4, '2026-12-30 23:28:56', NULL, NULL, NULL, '2026-12-30 23:28:56', 8000, '2026-12-30 23:28:56.665000', NULL, NULL, '2026-12-30 23:28:56', 'system', 1, 1, NULL, NULL, NULL),
(677222437414240262, 6, 1, 1, 5, '2026-12-30 23:28:56', '2026-12-30 23:28:56', NULL, NULL, '2026-12-30 23:28:56', 8000, '2026-12-31 00:28:56.417000', 'payment-677222437414240262', 'admin', NULL, NULL, 0, 1, NULL, NULL, NULL),
(677222437414240263, 7, 1, 1, 6, '2026-12-30 23:28:56', '2026-12-30 23:28:56', NULL, '2026-12-30 23:28:56', '2026-12-30 23:28:56', 8000, '2026-12-31 00:28:56.481000', 'payment-677222437414240263', 'admin', NULL, 'admin', 0, 1, NULL, NULL, NULL),
(677222437414244353, 1, 2, 1, 1, '2026-12-30 23:28:56', NULL, NULL, NULL, '2026-12-30 23:28:56', 8000, NULL, NULL, NULL, NULL, NULL, 0, 1, NULL, NULL, NULL),
(677222441709211650, 1, 3, 1, 1, '2026-12-30 23:28:57', NULL, NULL, NULL, '2026-12-30 23:28:57', 8000, NULL, NULL, NULL, NULL, NULL, 0, 1, NULL, NULL, NULL),
(677222446004178947, 1, 4, 1, 4, '2026-12-30 23:28:58', NULL, NULL, NULL, '2026-12-30 23:29:02', 8000, NULL, NULL, NULL, '2026-12-30 23:29:02', 'admin', 0, 1, NULL, NULL, NULL);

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
(0, 3743748238071566, 0, 0, 0, 0, 0, NULL, '2026-12-30 23:28:54'),
(1, 3743748238071566, 7250953862443272135, 1, 0, 0, 1, '{\"time\":1798673336066,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"1\",\"1\",\"Sale 1\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:28:56\",\"2026-12-30 23:28:56\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"1\",\"10\",\"2026-12-30 23:28:56\",\"2026-12-30 23:27:56\",\"2026-12-31 00:28:56\",\"2026-12-30 23:28:56\",null]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"1\",\"10\",null,\"0\",\"0\",\"0\",\"3600\",\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"1\",null,null,\"1\",\"OLD\",\"0\",\"0\",\"0\",null,\"0\",\"0\"]]],[\"seckill_action\",[\"id\",\"voucher_id\",\"action\",\"actor\",\"changes\",\"create_time\"],[[\"1\",\"1\",\"create\",\"admin\",\"{\\\"shopId\\\":{\\\"to\\\":1},\\\"title\\\":{\\\"to\\\":\\\"Sale 1\\\"},\\\"payValue\\\":{\\\"to\\\":8000},\\\"actualValue\\\":{\\\"to\\\":10000},\\\"type\\\":{\\\"to\\\":1},\\\"status\\\":{\\\"to\\\":1},\\\"beginTime\\\":{\\\"to\\\":\\\"2026-12-30T23:27:56+00:00\\\"},\\\"endTime\\\":{\\\"to\\\":\\\"2026-12-31T00:28:56+00:00\\\"},\\\"payWithin\\\":{\\\"to\\\":3600},\\\"sku\\\":{\\\"to\\\":\\\"OLD\\\"},\\\"maxQuantity\\\":{\\\"to\\\":1},\\\"mayRebuy\\\":{\\\"to\\\":true},\\\"waitList\\\":{\\\"to\\\":false},\\\"total\\\":{\\\"to\\\":10}}\",\"2026-12-30 23:28:56.065\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:28:56'),
(2, 3743748238071566, 3544673224488361139, 2, 0, 0, 1, '{\"time\":1798673336084,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"1\",\"1\",\"Sale 1\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:28:56\",\"2026-12-30 23:28:56\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"1\",\"10\",\"2026-12-30 23:28:56\",\"2026-12-30 23:27:56\",\"2026-12-31 00:28:56\",\"2026-12-30 23:28:56\",null]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"1\",\"10\",null,\"0\",\"0\",\"1\",\"3600\",\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"1\",null,null,\"1\",\"OLD\",\"0\",\"0\",\"0\",null,\"0\",\"0\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:28:56'),
(3, 3743748238071566, 7368629455830063299, 2, 1, 0, 1, NULL, '2026-12-30 23:28:56'),
(4, 3743748238071566, 8747991238731832153, 2, 2, 0, 1, NULL, '2026-12-30 23:28:56'),
(5, 3743748238071566, 283927058390392915, 2, 3, 0, 1, NULL, '2026-12-30 23:28:56'),
(6, 3743748238071566, 73036668891844343, 2, 4, 0, 1, NULL, '2026-12-30 23:28:56'),
(7, 3743748238071566, 6389160440810005265, 2, 5, 0, 1, NULL, '2026-12-30 23:28:56'),
(8, 3743748238071566, 5984786346114810107, 2, 6, 0, 1, NULL, '2026-12-30 23:28:56'),
(9, 3743748238071566, 4186870404849149889, 2, 7, 0, 1, NULL, '2026-12-30 23:28:56'),
(10, 3743748238071566, 3007498081362910387, 3, 8, 0, 1, '{\"time\":1798673336539,\"rows\":[[\"tb_voucher_order\",[\"id\",\"user_id\",\"voucher_id\",\"pay_type\",\"status\",\"create_time\",\"pay_time\",\"use_time\",\"refund_time\",\"update_time\",\"pay_value\",\"pay_by\",\"payment_id\",\"paid_by\",\"end_time\",\"ended_by\",\"expired\",\"live\",\"quantity\",\"subject\",\"campaign_id\",\"seckill_scope\",\"ticket\"],[[\"677222437414240258\",\"2\",\"1\",\"1\",\"2\",\"2026-12-30 23:28:56\",\"2026-12-30 23:28:56\",null,null,\"2026-12-30 23:28:56\",\"8000\",\"2026-12-31 00:28:56.176\",\"payment-677222437414240258\",\"admin\",null,null,\"0\",\"1\",\"1\",null,null,\"1\",null]]],[\"seckill_payment\",[\"payment_id\",\"order_id\",\"voucher_id\"],[[\"payment-677222437414240258\",\"677222437414240258\",\"1\"]]]],\"events\":[[0,\"paid\",\"admin\",1,\"1 2 677222437414240258\"]],\"deleted\":[]}', '2026-12-30 23:28:56'),
(11, 3743748238071566, 7453135678105542829, 4, 9, 0, 1, '{\"time\":1798673336559,\"rows\":[[\"tb_voucher_order\",[\"id\",\"user_id\",\"voucher_id\",\"pay_type\",\"status\",\"create_time\",\"pay_time\",\"use_time\",\"refund_time\",\"update_time\",\"pay_value\",\"pay_by\",\"payment_id\",\"paid_by\",\"end_time\",\"ended_by\",\"expired\",\"live\",\"quantity\",\"subject\",\"campaign_id\",\"seckill_scope\",\"ticket\"],[[\"677222437414240259\",\"3\",\"1\",\"1\",\"2\",\"2026-12-30 23:28:56\",\"2026-12-30 23:28:56\",null,null,\"2026-12-30 23:28:56\",\"8000\",\"2026-12-31 00:28:56.243\",\"payment-677222437414240259\",\"admin\",null,null,\"0\",\"1\",\"1\",null,null,\"1\",null]]],[\"seckill_payment\",[\"payment_id\",\"order_id\",\"voucher_id\"],[[\"payment-677222437414240259\",\"677222437414240259\",\"1\"]]]],\"events\":[[0,\"paid\",\"admin\",1,\"1 3 677222437414240259\"]],\"deleted\":[]}', '2026-12-30 23:28:56'),
(12, 3743748238071566, 4285711581661776749, 5, 10, 0, 1, '{\"time\":1798673336575,\"rows\":[[\"tb_voucher_order\",[\"id\",\"user_id\",\"voucher_id\",\"pay_type\",\"status\",\"create_time\",\"pay_time\",\"use_time\",\"refund_time\",\"update_time\",\"pay_value\",\"pay_by\",\"payment_id\",\"paid_by\",\"end_time\",\"ended_by\",\"expired\",\"live\",\"quantity\",\"subject\",\"campaign_id\",\"seckill_scope\",\"ticket\"],[[\"677222437414240262\",\"6\",\"1\",\"1\",\"2\",\"2026-12-30 23:28:56\",\"2026-12-30 23:28:56\",null,null,\"2026-12-30 23:28:56\",\"8000\",\"2026-12-31 00:28:56.417\",\"payment-677222437414240262\",\"admin\",null,null,\"0\",\"1\",\"1\",null,null,\"1\",null]]],[\"seckill_payment\",[\"payment_id\",\"order_id\",\"voucher_id\"],[[\"payment-677222437414240262\",\"677222437414240262\",\"1\"]]]],\"events\":[[0,\"paid\",\"admin\",1,\"1 6 677222437414240262\"]],\"deleted\":[]}', '2026-12-30 23:28:56'),
(13, 3743748238071566, 8724862320221084975, 6, 11, 0, 1, '{\"time\":1798673336594,\"rows\":[[\"tb_voucher_order\",[\"id\",\"user_id\",\"voucher_id\",\"pay_type\",\"status\",\"create_time\",\"pay_time\",\"use_time\",\"refund_time\",\"update_time\",\"pay_value\",\"pay_by\",\"payment_id\",\"paid_by\",\"end_time\",\"ended_by\",\"expired\",\"live\",\"quantity\",\"subject\",\"campaign_id\",\"seckill_scope\",\"ticket\"],[[\"677222437414240263\",\"7\",\"1\",\"1\",\"2\",\"2026-12-30 23:28:56\",\"2026-12-30 23:28:56\",null,null,\"2026-12-30 23:28:56\",\"8000\",\"2026-12-31 00:28:56.481\",\"payment-677222437414240263\",\"admin\",null,null,\"0\",\"1\",\"1\",null,null,\"1\",null]]],[\"seckill_payment\",[\"payment_id\",\"order_id\",\"voucher_id\"],[[\"payment-677222437414240263\",\"677222437414240263\",\"1\"]]]],\"events\":[[0,\"paid\",\"admin\",1,\"1 7 677222437414240263\"]],\"deleted\":[]}', '2026-12-30 23:28:56'),
(14, 3743748238071566, 8173303504737232329, 7, 12, 0, 1, '{\"time\":1798673336609,\"rows\":[[\"tb_voucher_order\",[\"id\",\"user_id\",\"voucher_id\",\"pay_type\",\"status\",\"create_time\",\"pay_time\",\"use_time\",\"refund_time\",\"update_time\",\"pay_value\",\"pay_by\",\"payment_id\",\"paid_by\",\"end_time\",\"ended_by\",\"expired\",\"live\",\"quantity\",\"subject\",\"campaign_id\",\"seckill_scope\",\"ticket\"],[[\"677222437414240259\",\"3\",\"1\",\"1\",\"3\",\"2026-12-30 23:28:56\",\"2026-12-30 23:28:56\",\"2026-12-30 23:28:56\",null,\"2026-12-30 23:28:56\",\"8000\",\"2026-12-31 00:28:56.243\",\"payment-677222437414240259\",\"admin\",null,\"admin\",\"0\",\"1\",\"1\",null,null,\"1\",null]]]],\"events\":[[0,\"redeemed\",\"admin\",1,\"1 3 677222437414240259\"]],\"deleted\":[]}', '2026-12-30 23:28:56'),
(15, 3743748238071566, 7409669650808866967, 8, 13, 0, 1, '{\"time\":1798673336625,\"rows\":[[\"tb_voucher_order\",[\"id\",\"user_id\",\"voucher_id\",\"pay_type\",\"status\",\"create_time\",\"pay_time\",\"use_time\",\"refund_time\",\"update_time\",\"pay_value\",\"pay_by\",\"payment_id\",\"paid_by\",\"end_time\",\"ended_by\",\"expired\",\"live\",\"quantity\",\"subject\",\"campaign_id\",\"seckill_scope\",\"ticket\"],[[\"677222437414240263\",\"7\",\"1\",\"1\",\"6\",\"2026-12-30 23:28:56\",\"2026-12-30 23:28:56\",null,\"2026-12-30 23:28:56\",\"2026-12-30 23:28:56\",\"8000\",\"2026-12-31 00:28:56.481\",\"payment-677222437414240263\",\"admin\",null,\"admin\",\"0\",null,\"1\",null,null,\"1\",null]]]],\"events\":[[0,\"refunded\",\"admin\",1,\"1 7 677222437414240263\"]],\"deleted\":[]}', '2026-12-30 23:28:56'),
(16, 3743748238071566, 3195994014913012845, 9, 14, 0, 1, '{\"time\":1798673336650,\"rows\":[[\"tb_voucher_order\",[\"id\",\"user_id\",\"voucher_id\",\"pay_type\",\"status\",\"create_time\",\"pay_time\",\"use_time\",\"refund_time\",\"update_time\",\"pay_value\",\"pay_by\",\"payment_id\",\"paid_by\",\"end_time\",\"ended_by\",\"expired\",\"live\",\"quantity\",\"subject\",\"campaign_id\",\"seckill_scope\",\"ticket\"],[[\"677222437414240260\",\"4\",\"1\",\"1\",\"4\",\"2026-12-30 23:28:56\",null,null,null,\"2026-12-30 23:28:56\",\"8000\",\"2026-12-31 00:28:56.301\",null,null,\"2026-12-30 23:28:56\",\"buyer\",\"0\",null,\"1\",null,null,\"1\",null]]]],\"events\":[[0,\"cancelled\",\"buyer\",1,\"1 4 677222437414240260\"]],\"deleted\":[]}', '2026-12-30 23:28:56'),
(17, 3743748238071566, 2493695655689942445, 10, 15, 0, 1, '{\"time\":1798673336745,\"rows\":[[\"tb_voucher_order\",[\"id\",\"user_id\",\"voucher_id\",\"pay_type\",\"status\",\"create_time\",\"pay_time\",\"use_time\",\"refund_time\",\"update_time\",\"pay_value\",\"pay_by\",\"payment_id\",\"paid_by\",\"end_time\",\"ended_by\",\"expired\",\"live\",\"quantity\",\"subject\",\"campaign_id\",\"seckill_scope\",\"ticket\"],[[\"677222437414240261\",\"5\",\"1\",\"1\",\"4\",\"2026-12-30 23:28:56\",null,null,null,\"2026-12-30 23:28:56\",\"8000\",\"2026-12-30 23:28:56.665\",null,null,\"2026-12-30 23:28:56\",\"system\",\"1\",null,\"1\",null,null,\"1\",null]]]],\"events\":[[0,\"expired\",\"system\",1,\"1 5 677222437414240261\"]],\"deleted\":[]}', '2026-12-30 23:28:56'),
(18, 3743748238071566, 8612237928413849543, 11, 15, 0, 2, '{\"time\":1798673336777,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"2\",\"1\",\"Sale 2\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:28:56\",\"2026-12-30 23:28:56\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"2\",\"1\",\"2026-12-30 23:28:56\",\"2026-12-30 23:27:56\",\"2026-12-31 00:28:56\",\"2026-12-30 23:28:56\",null]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"2\",\"1\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"1\",null,null,\"1\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\"]]],[\"seckill_action\",[\"id\",\"voucher_id\",\"action\",\"actor\",\"changes\",\"create_time\"],[[\"2\",\"2\",\"create\",\"admin\",\"{\\\"shopId\\\":{\\\"to\\\":1},\\\"title\\\":{\\\"to\\\":\\\"Sale 2\\\"},\\\"payValue\\\":{\\\"to\\\":8000},\\\"actualValue\\\":{\\\"to\\\":10000},\\\"type\\\":{\\\"to\\\":1},\\\"status\\\":{\\\"to\\\":1},\\\"beginTime\\\":{\\\"to\\\":\\\"2026-12-30T23:27:56+00:00\\\"},\\\"endTime\\\":{\\\"to\\\":\\\"2026-12-31T00:28:56+00:00\\\"},\\\"maxQuantity\\\":{\\\"to\\\":1},\\\"mayRebuy\\\":{\\\"to\\\":true},\\\"waitList\\\":{\\\"to\\\":false},\\\"total\\\":{\\\"to\\\":1}}\",\"2026-12-30 23:28:56.776\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:28:56'),
(19, 3743748238071566, 7444440876286422499, 12, 15, 0, 2, '{\"time\":1798673336787,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"2\",\"1\",\"Sale 2\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:28:56\",\"2026-12-30 23:28:56\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"2\",\"1\",\"2026-12-30 23:28:56\",\"2026-12-30 23:27:56\",\"2026-12-31 00:28:56\",\"2026-12-30 23:28:56\",null]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"2\",\"1\",null,\"0\",\"0\",\"1\",null,\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"1\",null,null,\"1\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:28:56'),
(20, 3743748238071566, 6562663213982265181, 12, 16, 0, 2, NULL, '2026-12-30 23:28:56'),
(21, 3743748238071566, 8467243787733712187, 13, 17, 0, 2, '{\"time\":1798673336849,\"rows\":[[\"seckill_rejected_order\",[\"id\",\"voucher_id\",\"user_id\",\"reason\",\"create_time\",\"quantity\",\"subject\"],[[\"677222438487982082\",\"2\",\"2\",\"sold_out\",\"2026-12-30 23:28:56\",\"1\",\"\"]]]],\"events\":[[0,\"rejected\",\"system\",1,\"2 2 677222438487982082\"]],\"deleted\":[]}', '2026-12-30 23:28:56'),
(22, 3743748238071566, 7018019975402642443, 14, 17, 0, 2, '{\"time\":1798673337809,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"2\",\"1\",\"Sale 2\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:28:56\",\"2026-12-30 23:28:56\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"2\",\"0\",\"2026-12-30 23:28:56\",\"2026-12-30 23:27:56\",\"2026-12-31 00:28:56\",\"2026-12-30 23:28:56\",null]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"2\",\"1\",null,\"0\",\"0\",\"2\",null,\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"1\",null,null,\"1\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:28:57'),
(23, 3743748238071566, 7849664207652216151, 15, 17, 0, 3, 0x7b2274696d65223a313739383637333333373932312c22726f7773223a5b5b2274625f766f7563686572222c5b226964222c2273686f705f6964222c227469746c65222c227375625f7469746c65222c2272756c6573222c227061795f76616c7565222c2261637475616c5f76616c7565222c2274797065222c22737461747573222c226372656174655f74696d65222c227570646174655f74696d65225d2c5b5b2233222c2231222c22e58d88e5a49c20f09f8e89222c2248616c66207072696365222c224f6e652065616368222c2238303030222c223130303030222c2231222c2231222c22323032362d31322d33302032333a32383a3537222c22323032362d31322d33302032333a32383a3537225d5d5d2c5b2274625f7365636b696c6c5f766f7563686572222c5b22766f75636865725f6964222c2273746f636b222c226372656174655f74696d65222c22626567696e5f74696d65222c22656e645f74696d65222c227570646174655f74696d65222c22677561726465645f73746f636b225d2c5b5b2233222c2233222c22323032362d31322d33302032333a32383a3537222c22323032362d31322d33302032333a32373a3537222c22323032362d31322d33312030303a32383a3537222c22323032362d31322d33302032333a32383a3537222c6e756c6c5d5d5d2c5b227365636b696c6c5f73616c65222c5b22766f75636865725f6964222c22746f74616c222c227461726765745f746f74616c222c2276657273696f6e222c227265766973696f6e222c2267656e65726174696f6e222c227061795f77697468696e222c22706175736564222c226e656564735f72656275696c64222c2272657469726564222c2277616c6c5f636c6f636b222c226472696c6c222c22636c6f7365645f62795f68616e64222c226f6e6c795f696e5f7265646973222c226d61785f7175616e74697479222c2263616d706169676e222c2272657175697265645f67726f7570222c226d61795f7265627579222c22736b75222c2272756c6564222c22726574697265645f776974685f72756c6573222c22776169745f6c697374222c22647261775f74696d65222c22647261776e222c226c696e655f6368616e676573225d2c5b5b2233222c2233222c6e756c6c2c2230222c2230222c2230222c6e756c6c2c2230222c2230222c2230222c2230222c2230222c2230222c2230222c2231222c6e756c6c2c6e756c6c2c2231222c6e756c6c2c2230222c2230222c2230222c6e756c6c2c2230222c2230225d5d5d2c5b227365636b696c6c5f616374696f6e222c5b226964222c22766f75636865725f6964222c22616374696f6e222c226163746f72222c226368616e676573222c226372656174655f74696d65225d2c5b5b2233222c2233222c22637265617465222c2261646d696e222c227b5c2273686f7049645c223a7b5c22746f5c223a317d2c5c227469746c655c223a7b5c22746f5c223a5c22e58d88e5a49c20f09f8e895c227d2c5c227375625469746c655c223a7b5c22746f5c223a5c2248616c662070726963655c227d2c5c2272756c65735c223a7b5c22746f5c223a5c224f6e6520656163685c227d2c5c2270617956616c75655c223a7b5c22746f5c223a383030307d2c5c2261637475616c56616c75655c223a7b5c22746f5c223a31303030307d2c5c22747970655c223a7b5c22746f5c223a317d2c5c227374617475735c223a7b5c22746f5c223a317d2c5c22626567696e54696d655c223a7b5c22746f5c223a5c22323032362d31322d33305432333a32373a35372b30303a30305c227d2c5c22656e6454696d655c223a7b5c22746f5c223a5c22323032362d31322d33315430303a32383a35372b30303a30305c227d2c5c226d61785175616e746974795c223a7b5c22746f5c223a317d2c5c226d617952656275795c223a7b5c22746f5c223a747275657d2c5c22776169744c6973745c223a7b5c22746f5c223a66616c73657d2c5c22746f74616c5c223a7b5c22746f5c223a337d7d222c22323032362d31322d33302032333a32383a35372e393230225d5d5d2c5b227365636b696c6c5f72657175657374222c5b22726571756573745f6b6579222c2266696e6765727072696e74222c22726573756c74222c226372656174655f74696d65225d2c5b5b22746865207061757365642073616c65222c2234316531653263393238323161646334653932363430633237313862613363373434633834396466636265393963616539643033633834363835393961323064222c2233222c22323032362d31322d33302032333a32383a3537225d5d5d5d2c226576656e7473223a5b5d2c2264656c65746564223a5b5d7d, '2026-12-30 23:28:57'),
(24, 3743748238071566, 1193921348228003623, 16, 17, 0, 3, 0x7b2274696d65223a313739383637333333373933362c22726f7773223a5b5b2274625f766f7563686572222c5b226964222c2273686f705f6964222c227469746c65222c227375625f7469746c65222c2272756c6573222c227061795f76616c7565222c2261637475616c5f76616c7565222c2274797065222c22737461747573222c226372656174655f74696d65222c227570646174655f74696d65225d2c5b5b2233222c2231222c22e58d88e5a49c20f09f8e89222c2248616c66207072696365222c224f6e652065616368222c2238303030222c223130303030222c2231222c2231222c22323032362d31322d33302032333a32383a3537222c22323032362d31322d33302032333a32383a3537225d5d5d2c5b2274625f7365636b696c6c5f766f7563686572222c5b22766f75636865725f6964222c2273746f636b222c226372656174655f74696d65222c22626567696e5f74696d65222c22656e645f74696d65222c227570646174655f74696d65222c22677561726465645f73746f636b225d2c5b5b2233222c2233222c22323032362d31322d33302032333a32383a3537222c22323032362d31322d33302032333a32373a3537222c22323032362d31322d33312030303a32383a3537222c22323032362d31322d33302032333a32383a3537222c6e756c6c5d5d5d2c5b227365636b696c6c5f73616c65222c5b22766f75636865725f6964222c22746f74616c222c227461726765745f746f74616c222c2276657273696f6e222c227265766973696f6e222c2267656e65726174696f6e222c227061795f77697468696e222c22706175736564222c226e656564735f72656275696c64222c2272657469726564222c2277616c6c5f636c6f636b222c226472696c6c222c22636c6f7365645f62795f68616e64222c226f6e6c795f696e5f7265646973222c226d61785f7175616e74697479222c2263616d706169676e222c2272657175697265645f67726f7570222c226d61795f7265627579222c22736b75222c2272756c6564222c22726574697265645f776974685f72756c6573222c22776169745f6c697374222c22647261775f74696d65222c22647261776e222c226c696e655f6368616e676573225d2c5b5b2233222c2233222c6e756c6c2c2230222c2230222c2231222c6e756c6c2c2230222c2230222c2230222c2230222c2230222c2230222c2230222c2231222c6e756c6c2c6e756c6c2c2231222c6e756c6c2c2230222c2230222c2230222c6e756c6c2c2230222c2230225d5d5d5d2c226576656e7473223a5b5d2c2264656c65746564223a5b5d7d, '2026-12-30 23:28:57'),
(25, 3743748238071566, 8755433787933153305, 16, 18, 0, 3, NULL, '2026-12-30 23:28:57'),
(26, 3743748238071566, 5881271885517774673, 17, 18, 0, 3, 0x7b2274696d65223a313739383637333333383030302c22726f7773223a5b5b2274625f766f7563686572222c5b226964222c2273686f705f6964222c227469746c65222c227375625f7469746c65222c2272756c6573222c227061795f76616c7565222c2261637475616c5f76616c7565222c2274797065222c22737461747573222c226372656174655f74696d65222c227570646174655f74696d65225d2c5b5b2233222c2231222c22e58d88e5a49c20f09f8e89222c2248616c66207072696365222c224f6e652065616368222c2238303030222c223130303030222c2231222c2231222c22323032362d31322d33302032333a32383a3537222c22323032362d31322d33302032333a32383a3537225d5d5d2c5b2274625f7365636b696c6c5f766f7563686572222c5b22766f75636865725f6964222c2273746f636b222c226372656174655f74696d65222c22626567696e5f74696d65222c22656e645f74696d65222c227570646174655f74696d65222c22677561726465645f73746f636b225d2c5b5b2233222c2232222c22323032362d31322d33302032333a32383a3537222c22323032362d31322d33302032333a32373a3537222c22323032362d31322d33312030303a32383a3537222c22323032362d31322d33302032333a32383a3537222c6e756c6c5d5d5d2c5b227365636b696c6c5f73616c65222c5b22766f75636865725f6964222c22746f74616c222c227461726765745f746f74616c222c2276657273696f6e222c227265766973696f6e222c2267656e65726174696f6e222c227061795f77697468696e222c22706175736564222c226e656564735f72656275696c64222c2272657469726564222c2277616c6c5f636c6f636b222c226472696c6c222c22636c6f7365645f62795f68616e64222c226f6e6c795f696e5f7265646973222c226d61785f7175616e74697479222c2263616d706169676e222c2272657175697265645f67726f7570222c226d61795f7265627579222c22736b75222c2272756c6564222c22726574697265645f776974685f72756c6573222c22776169745f6c697374222c22647261775f74696d65222c22647261776e222c226c696e655f6368616e676573225d2c5b5b2233222c2233222c6e756c6c2c2230222c2231222c2231222c6e756c6c2c2231222c2230222c2230222c2230222c2230222c2230222c2230222c2231222c6e756c6c2c6e756c6c2c2231222c6e756c6c2c2230222c2230222c2230222c6e756c6c2c2230222c2230225d5d5d2c5b227365636b696c6c5f616374696f6e222c5b226964222c22766f75636865725f6964222c22616374696f6e222c226163746f72222c226368616e676573222c226372656174655f74696d65225d2c5b5b2234222c2233222c227061757365222c2261646d696e222c227b5c227061757365645c223a7b5c2266726f6d5c223a66616c73652c5c22746f5c223a747275657d7d222c22323032362d31322d33302032333a32383a35372e393937225d5d5d5d2c226576656e7473223a5b5d2c2264656c65746564223a5b5d7d, '2026-12-30 23:28:58'),
(27, 3743748238071566, 2152087581414732095, 18, 18, 0, 4, '{\"time\":1798673338077,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"4\",\"1\",\"Sale 4\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:28:58\",\"2026-12-30 23:28:58\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"4\",\"1\",\"2026-12-30 23:28:58\",\"2026-12-30 23:27:58\",\"2026-12-31 00:28:58\",\"2026-12-30 23:28:58\",null]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"4\",\"1\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"1\",null,null,\"1\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\"]]],[\"seckill_action\",[\"id\",\"voucher_id\",\"action\",\"actor\",\"changes\",\"create_time\"],[[\"5\",\"4\",\"create\",\"admin\",\"{\\\"shopId\\\":{\\\"to\\\":1},\\\"title\\\":{\\\"to\\\":\\\"Sale 4\\\"},\\\"payValue\\\":{\\\"to\\\":8000},\\\"actualValue\\\":{\\\"to\\\":10000},\\\"type\\\":{\\\"to\\\":1},\\\"status\\\":{\\\"to\\\":1},\\\"beginTime\\\":{\\\"to\\\":\\\"2026-12-30T23:27:58+00:00\\\"},\\\"endTime\\\":{\\\"to\\\":\\\"2026-12-31T00:28:58+00:00\\\"},\\\"maxQuantity\\\":{\\\"to\\\":1},\\\"mayRebuy\\\":{\\\"to\\\":true},\\\"waitList\\\":{\\\"to\\\":false},\\\"total\\\":{\\\"to\\\":1}}\",\"2026-12-30 23:28:58.074\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:28:58'),
(28, 3743748238071566, 9004241648966230765, 19, 18, 0, 4, '{\"time\":1798673338096,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"4\",\"1\",\"Sale 4\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:28:58\",\"2026-12-30 23:28:58\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"4\",\"1\",\"2026-12-30 23:28:58\",\"2026-12-30 23:27:58\",\"2026-12-31 00:28:58\",\"2026-12-30 23:28:58\",null]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"4\",\"1\",null,\"0\",\"0\",\"1\",null,\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"1\",null,null,\"1\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:28:58'),
(29, 3743748238071566, 5367726778503623911, 19, 19, 0, 4, NULL, '2026-12-30 23:28:58'),
(30, 3743748238071566, 2399664706568369287, 20, 19, 0, 5, '{\"time\":1798673339052,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"5\",\"1\",\"Sale 5\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:28:59\",\"2026-12-30 23:28:59\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"5\",\"50\",\"2026-12-30 23:28:59\",\"2026-12-30 23:27:59\",\"2026-12-31 00:28:59\",\"2026-12-30 23:28:59\",null]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"5\",\"50\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"1\",null,null,\"1\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\"]]],[\"seckill_action\",[\"id\",\"voucher_id\",\"action\",\"actor\",\"changes\",\"create_time\"],[[\"6\",\"5\",\"create\",\"admin\",\"{\\\"shopId\\\":{\\\"to\\\":1},\\\"title\\\":{\\\"to\\\":\\\"Sale 5\\\"},\\\"payValue\\\":{\\\"to\\\":8000},\\\"actualValue\\\":{\\\"to\\\":10000},\\\"type\\\":{\\\"to\\\":1},\\\"status\\\":{\\\"to\\\":1},\\\"beginTime\\\":{\\\"to\\\":\\\"2026-12-30T23:27:59+00:00\\\"},\\\"endTime\\\":{\\\"to\\\":\\\"2026-12-31T00:28:59+00:00\\\"},\\\"maxQuantity\\\":{\\\"to\\\":1},\\\"mayRebuy\\\":{\\\"to\\\":true},\\\"waitList\\\":{\\\"to\\\":false},\\\"total\\\":{\\\"to\\\":50}}\",\"2026-12-30 23:28:59.051\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:28:59'),
(31, 3743748238071566, 6887083480619863017, 21, 19, 0, 5, '{\"time\":1798673339076,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"5\",\"1\",\"Sale 5\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:28:59\",\"2026-12-30 23:28:59\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"5\",\"50\",\"2026-12-30 23:28:59\",\"2026-12-30 23:27:59\",\"2026-12-31 00:28:59\",\"2026-12-30 23:28:59\",null]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"5\",\"50\",null,\"0\",\"0\",\"1\",null,\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"1\",null,null,\"1\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:28:59'),
(32, 3743748238071566, 5541615783156074517, 22, 19, 0, 6, '{\"time\":1798673341098,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"6\",\"1\",\"Sale 6\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:01\",\"2026-12-30 23:29:01\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"6\",\"1\",\"2026-12-30 23:29:01\",\"2026-12-30 23:28:01\",\"2026-12-31 00:29:01\",\"2026-12-30 23:29:01\",null]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"6\",\"1\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"1\",null,null,\"1\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\"]]],[\"seckill_action\",[\"id\",\"voucher_id\",\"action\",\"actor\",\"changes\",\"create_time\"],[[\"7\",\"6\",\"create\",\"admin\",\"{\\\"shopId\\\":{\\\"to\\\":1},\\\"title\\\":{\\\"to\\\":\\\"Sale 6\\\"},\\\"payValue\\\":{\\\"to\\\":8000},\\\"actualValue\\\":{\\\"to\\\":10000},\\\"type\\\":{\\\"to\\\":1},\\\"status\\\":{\\\"to\\\":1},\\\"beginTime\\\":{\\\"to\\\":\\\"2026-12-30T23:28:01+00:00\\\"},\\\"endTime\\\":{\\\"to\\\":\\\"2026-12-31T00:29:01+00:00\\\"},\\\"maxQuantity\\\":{\\\"to\\\":1},\\\"mayRebuy\\\":{\\\"to\\\":true},\\\"waitList\\\":{\\\"to\\\":false},\\\"total\\\":{\\\"to\\\":1}}\",\"2026-12-30 23:29:01.096\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:01'),
(33, 3743748238071566, 8094030826283801959, 23, 19, 0, 6, '{\"time\":1798673341121,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"6\",\"1\",\"Sale 6\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:01\",\"2026-12-30 23:29:01\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"6\",\"1\",\"2026-12-30 23:29:01\",\"2026-12-30 23:28:01\",\"2026-12-31 00:29:01\",\"2026-12-30 23:29:01\",null]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"6\",\"1\",null,\"0\",\"0\",\"1\",null,\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"1\",null,null,\"1\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:01'),
(34, 3743748238071566, 446300599116845523, 24, 19, 0, 6, '{\"time\":1798673341135,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"6\",\"1\",\"Sale 6\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:01\",\"2026-12-30 23:29:01\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"6\",\"7654321\",\"2026-12-30 23:29:01\",\"2026-12-30 23:28:01\",\"2026-12-31 00:29:01\",\"2026-12-30 23:29:01\",null]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"6\",\"7654321\",\"7654321\",\"1\",\"0\",\"1\",null,\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"0\",\"1\",null,null,\"1\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\"]]],[\"seckill_restock\",[\"voucher_id\",\"version\",\"delta\",\"total\",\"applied\",\"actor\",\"create_time\"],[[\"6\",\"1\",\"7654320\",\"7654321\",null,\"admin\",\"2026-12-30 23:29:01\"]]],[\"seckill_request\",[\"request_key\",\"fingerprint\",\"result\",\"create_time\"],[[\"the large restock\",\"1c07d5d5c1793aaa67f530faf176e43ea7e0de1793688c5a133658d61d641f7b\",\"1\",\"2026-12-30 23:29:01\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:01'),
(35, 3743748238071566, 8357593469199917185, 25, 20, 0, 6, '{\"time\":1798673342265,\"rows\":[[\"tb_voucher_order\",[\"id\",\"user_id\",\"voucher_id\",\"pay_type\",\"status\",\"create_time\",\"pay_time\",\"use_time\",\"refund_time\",\"update_time\",\"pay_value\",\"pay_by\",\"payment_id\",\"paid_by\",\"end_time\",\"ended_by\",\"expired\",\"live\",\"quantity\",\"subject\",\"campaign_id\",\"seckill_scope\",\"ticket\"],[[\"677222446004178947\",\"1\",\"4\",\"1\",\"4\",\"2026-12-30 23:28:58\",null,null,null,\"2026-12-30 23:29:02\",\"8000\",null,null,null,\"2026-12-30 23:29:02\",\"admin\",\"0\",null,\"1\",null,null,\"4\",null]]]],\"events\":[[0,\"cancelled\",\"admin\",1,\"4 1 677222446004178947\"]],\"deleted\":[]}', '2026-12-30 23:29:02');

