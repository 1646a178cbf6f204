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
) ENGINE=InnoDB AUTO_INCREMENT=10 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_action (`id`, `voucher_id`, `action`, `actor`, `changes`, `create_time`) VALUES
(1, 1, 'create', 'admin', '{\"shopId\":{\"to\":1},\"title\":{\"to\":\"Sale 1\"},\"payValue\":{\"to\":8000},\"actualValue\":{\"to\":10000},\"type\":{\"to\":1},\"status\":{\"to\":1},\"beginTime\":{\"to\":\"2026-12-30T23:28:16+00:00\"},\"endTime\":{\"to\":\"2026-12-31T00:29:16+00:00\"},\"maxQuantity\":{\"to\":2},\"campaign\":{\"to\":\"spring\"},\"mayRebuy\":{\"to\":true},\"waitList\":{\"to\":false},\"total\":{\"to\":5}}', '2026-12-30 23:29:16.024000'),
(2, 1, 'edit', 'admin', '{\"endTime\":{\"from\":\"2026-12-31T00:29:16+00:00\",\"to\":\"2026-12-30T23:29:17+00:00\"}}', '2026-12-30 23:29:16.135000'),
(3, 2, 'create', 'admin', '{\"shopId\":{\"to\":1},\"title\":{\"to\":\"Sale 2\"},\"payValue\":{\"to\":8000},\"actualValue\":{\"to\":10000},\"type\":{\"to\":1},\"status\":{\"to\":1},\"beginTime\":{\"to\":\"2026-12-30T23:28:19+00:00\"},\"endTime\":{\"to\":\"2026-12-31T00:29:19+00:00\"},\"sku\":{\"to\":\"A\"},\"maxQuantity\":{\"to\":3},\"campaign\":{\"to\":\"spring\"},\"mayRebuy\":{\"to\":true},\"waitList\":{\"to\":false},\"total\":{\"to\":10}}', '2026-12-30 23:29:19.176000'),
(4, 3, 'create', 'admin', '{\"shopId\":{\"to\":1},\"title\":{\"to\":\"Sale 3\"},\"payValue\":{\"to\":8000},\"actualValue\":{\"to\":10000},\"type\":{\"to\":1},\"status\":{\"to\":1},\"beginTime\":{\"to\":\"2026-12-30T23:28:19+00:00\"},\"endTime\":{\"to\":\"2026-12-31T00:29:19+00:00\"},\"sku\":{\"to\":\"B\"},\"maxQuantity\":{\"to\":3},\"campaign\":{\"to\":\"spring\"},\"mayRebuy\":{\"to\":true},\"waitList\":{\"to\":false},\"total\":{\"to\":10}}', '2026-12-30 23:29:19.224000'),
(5, 4, 'create', 'admin', '{\"shopId\":{\"to\":1},\"title\":{\"to\":\"Sale 4\"},\"payValue\":{\"to\":8000},\"actualValue\":{\"to\":10000},\"type\":{\"to\":1},\"status\":{\"to\":1},\"beginTime\":{\"to\":\"2026-12-30T23:28:20+00:00\"},\"endTime\":{\"to\":\"2026-12-31T00:29:20+00:00\"},\"maxQuantity\":{\"to\":1},\"requiredGroup\":{\"to\":\"members\"},\"mayRebuy\":{\"to\":false},\"waitList\":{\"to\":false},\"total\":{\"to\":5}}', '2026-12-30 23:29:20.081000'),
(6, 5, 'create', 'admin', '{\"shopId\":{\"to\":1},\"title\":{\"to\":\"Sale 5\"},\"payValue\":{\"to\":8000},\"actualValue\":{\"to\":10000},\"type\":{\"to\":1},\"status\":{\"to\":1},\"beginTime\":{\"to\":\"2026-12-30T23:28:20+00:00\"},\"endTime\":{\"to\":\"2026-12-31T00:29:20+00:00\"},\"maxQuantity\":{\"to\":2},\"mayRebuy\":{\"to\":true},\"waitList\":{\"to\":true},\"total\":{\"to\":1}}', '2026-12-30 23:29:20.347000'),
(7, 6, 'create', 'admin', '{\"shopId\":{\"to\":1},\"title\":{\"to\":\"Sale 6\"},\"payValue\":{\"to\":8000},\"actualValue\":{\"to\":10000},\"type\":{\"to\":1},\"status\":{\"to\":1},\"beginTime\":{\"to\":\"2026-12-30T23:28:21+00:00\"},\"endTime\":{\"to\":\"2026-12-31T00:29:21+00:00\"},\"maxQuantity\":{\"to\":1},\"mayRebuy\":{\"to\":true},\"drawTime\":{\"to\":\"2026-12-30T23:59:21+00:00\"},\"waitList\":{\"to\":true},\"total\":{\"to\":2}}', '2026-12-30 23:29:21.156000'),
(8, 7, 'create', 'admin', '{\"shopId\":{\"to\":1},\"title\":{\"to\":\"Sale 7\"},\"payValue\":{\"to\":8000},\"actualValue\":{\"to\":10000},\"type\":{\"to\":1},\"status\":{\"to\":1},\"beginTime\":{\"to\":\"2026-12-30T23:28:21+00:00\"},\"endTime\":{\"to\":\"2026-12-31T00:29:21+00:00\"},\"maxQuantity\":{\"to\":1},\"mayRebuy\":{\"to\":true},\"drawTime\":{\"to\":\"2026-12-30T23:59:21+00:00\"},\"waitList\":{\"to\":true},\"total\":{\"to\":2}}', '2026-12-30 23:29:21.234000'),
(9, 7, 'edit', 'admin', '{\"drawTime\":{\"from\":\"2026-12-30T23:59:21+00:00\",\"to\":\"2026-12-30T23:29:22+00:00\"}}', '2026-12-30 23:29:21.343000');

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
INSERT INTO seckill_draw (`voucher_id`, `secret`, `entries`, `manifest_hash`, `closed_time`, `beacon_round`, `beacon_signature`, `seed`, `units`) VALUES
(6, '50d87feb3b68803d3f0239a5c16b24495c245ffe9738d41316af2d7453de56fc', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
(7, '7c992db09262df2615145c4a0094a3519324be376cddf9336848ea6987cb8465', 6, '8df44349d6f135c9b26e21c233027531de23da52928ff9c0f198ceebc281e10c', '2026-12-30 23:29:22.115000', 35290001, NULL, NULL, NULL);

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
(1, 'unpaid', 'system', '1 1 677222523313586177', '2026-12-30 23:29:16.097000'),
(2, 'paid', 'admin', '1 1 677222523313586177', '2026-12-30 23:29:16.111000'),
(3, 'unpaid', 'system', '2 2 677222536198492161', '2026-12-30 23:29:20.024000'),
(4, 'paid', 'admin', '2 2 677222536198492161', '2026-12-30 23:29:20.042000'),
(5, 'unpaid', 'system', '4 1 677222540493459458', '2026-12-30 23:29:20.161000'),
(6, 'unpaid', 'system', '4 2 677222540493459459', '2026-12-30 23:29:20.221000'),
(7, 'cancelled', 'admin', '4 2 677222540493459459', '2026-12-30 23:29:20.254000'),
(8, 'unpaid', 'system', '5 1 677222540493463553', '2026-12-30 23:29:20.403000'),
(9, 'cancelled', 'admin', '5 1 677222540493463553', '2026-12-30 23:29:20.513000'),
(10, 'unpaid', 'system', '5 2 677222544788447233', '2026-12-30 23:29:21.077000');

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
(1, 10, 36, 25, 16, 7);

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
) ENGINE=InnoDB AUTO_INCREMENT=16 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_line (`id`, `voucher_id`, `piece`, `size`, `changes`) VALUES
(1, 5, 5999789941852423851, 1, 'w 2 6937178074361920285 1 4294967297 0 0 s'),
(2, 5, 4683079638658790959, 1, 'w 7 8685639342593761079 1 4294967298 0 0 s'),
(3, 5, 4756804191448700071, 1, 'w 3 864890115618529503 1 4294967299 0 0 s'),
(4, 5, 8826633104466990192, 1, 'w 6 7282808651932434179 2 4294967300 0 0 s'),
(5, 5, 7450905028350190023, 1, 'w 4 4947000726470115705 1 4294967301 0 0 s'),
(6, 5, 6605454071207867136, 1, 'l 3 864890115618529503 1 4294967299 0 0 s'),
(7, 6, 5704342160734062699, 1, 'w 1 9120798023061365803 1 1 0 0 s'),
(8, 6, 4700918135706662866, 1, 'w 2 3765913379726785287 1 2 0 0 s'),
(9, 6, 4644270169631439170, 1, 'w 3 5957726152537536455 1 3 0 0 s'),
(10, 7, 8321339126265883681, 1, 'w 1 6827853397915566481 1 1 0 0 s'),
(11, 7, 5588313892222318931, 1, 'w 2 8390733890029511945 1 2 0 0 s'),
(12, 7, 6233663756168518617, 1, 'w 3 1603799092715619061 1 3 0 0 s'),
(13, 7, 6512344563306505948, 1, 'w 4 3878347387007824119 1 4 0 0 s'),
(14, 7, 5505232494687959612, 1, 'w 5 3166775090107336885 1 5 0 0 s'),
(15, 7, 6993061108386527982, 1, 'w 6 3293190812412564645 1 6 0 0 s');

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
(3, '', '', '5 w 2 6937178074361920285 1 4294967297 0 0 s 5 w 7 8685639342593761079 1 4294967298 0 0 s 5 w 3 864890115618529503 1 4294967299 0 0 s', '2026-12-30 23:29:20.456000'),
(6, '', '', '5 w 6 7282808651932434179 2 4294967300 0 0 s 5 w 4 4947000726470115705 1 4294967301 0 0 s 5 l 3 864890115618529503 1 4294967299 0 0 s', '2026-12-30 23:29:20.529000'),
(7, '', '', '5 o 2 6937178074361920285 1 0 0 677222544788447233 s', '2026-12-30 23:29:21.077000'),
(8, '', '', '6 w 1 9120798023061365803 1 1 0 0 s', '2026-12-30 23:29:21.233000'),
(10, '', '', '6 w 2 3765913379726785287 1 2 0 0 s 6 w 3 5957726152537536455 1 3 0 0 s', '2026-12-30 23:29:21.287000'),
(16, '', '', '7 w 1 6827853397915566481 1 1 0 0 s 7 w 2 8390733890029511945 1 2 0 0 s 7 w 3 1603799092715619061 1 3 0 0 s 7 w 4 3878347387007824119 1 4 0 0 s 7 w 5 3166775090107336885 1 5 0 0 s 7 w 6 3293190812412564645 1 6 0 0 s', '2026-12-30 23:29:21.357000');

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
INSERT INTO seckill_manifest (`voucher_id`, `manifest_hash`, `part`, `text`) VALUES
(7, '8df44349d6f135c9b26e21c233027531de23da52928ff9c0f198ceebc281e10c', 0, '1641d6c70c6882f5 1\n2bf2a52a896748b5 1\n2db3c398876e54a5 1\n35d2a8666e2a70f7 1\n5ec1687d69338191 1\n7471e004580a6509 1\n');

DROP TABLE IF EXISTS seckill_payment;
CREATE TABLE `seckill_payment` (
  `payment_id` varbinary(512) NOT NULL,
  `order_id` bigint(20) NOT NULL,
  `voucher_id` bigint(20) unsigned NOT NULL,
  PRIMARY KEY (`payment_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_payment (`payment_id`, `order_id`, `voucher_id`) VALUES
('payment-677222523313586177', 677222523313586177, 1),
('payment-677222536198492161', 677222536198492161, 2);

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
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;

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
(1, 5, NULL, 0, 1, 1, NULL, 0, 0, 1, 0, 0, 0, 0, 2, 'spring', NULL, 1, NULL, 1, 1, 0, NULL, 0, 0),
(2, 10, NULL, 0, 0, 2, NULL, 0, 0, 1, 0, 0, 0, 0, 3, 'spring', NULL, 1, 'A', 1, 0, 0, NULL, 0, 0),
(3, 10, NULL, 0, 0, 2, NULL, 0, 0, 1, 0, 0, 0, 0, 3, 'spring', NULL, 1, 'B', 1, 0, 0, NULL, 0, 0),
(4, 5, NULL, 0, 0, 1, NULL, 0, 0, 1, 0, 0, 0, 0, 1, NULL, 'members', 0, NULL, 1, 0, 0, NULL, 0, 0),
(5, 1, NULL, 0, 0, 1, NULL, 0, 0, 1, 0, 0, 0, 0, 2, NULL, NULL, 1, NULL, 1, 0, 1, NULL, 0, 6),
(6, 2, NULL, 0, 0, 1, NULL, 0, 0, 1, 0, 0, 0, 0, 1, NULL, NULL, 1, NULL, 1, 0, 1, '2026-12-30 23:59:21', 0, 3),
(7, 2, NULL, 0, 1, 1, NULL, 0, 0, 1, 0, 0, 0, 0, 1, NULL, NULL, 1, NULL, 1, 0, 1, '2026-12-30 23:29:22', 0, 6);

DROP TABLE IF EXISTS seckill_schema;
CREATE TABLE `seckill_schema` (
  `version` int(11) NOT NULL,
  `create_time` timestamp NOT NULL DEFAULT current_timestamp(),
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_schema (`version`, `create_time`) VALUES
(1, '2026-12-30 23:29:13'),
(2, '2026-12-30 23:29:13'),
(3, '2026-12-30 23:29:14'),
(4, '2026-12-30 23:29:14'),
(5, '2026-12-30 23:29:14'),
(6, '2026-12-30 23:29:15'),
(7, '2026-12-30 23:29:15');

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
INSERT INTO seckill_webhook (`name`, `delivered`, `sending`, `rewinds`, `delivery_time`, `failures`, `last_error`, `error_time`, `disabled`, `notifier`, `turn_ends`) VALUES
('shop', 7, 7, 0, '2026-12-30 23:29:20.323000', 0, NULL, NULL, 0, 'eb2d10d9548d2ba6dcff652f7bad3d7d', NULL);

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
(1, 3, '2026-12-30 23:29:16', '2026-12-30 23:28:16', '2026-12-30 23:29:17', '2026-12-30 23:29:16', 3),
(2, 7, '2026-12-30 23:29:19', '2026-12-30 23:28:19', '2026-12-31 00:29:19', '2026-12-30 23:29:20', 7),
(3, 10, '2026-12-30 23:29:19', '2026-12-30 23:28:19', '2026-12-31 00:29:19', '2026-12-30 23:29:19', 10),
(4, 4, '2026-12-30 23:29:20', '2026-12-30 23:28:20', '2026-12-31 00:29:20', '2026-12-30 23:29:20', 4),
(5, 0, '2026-12-30 23:29:20', '2026-12-30 23:28:20', '2026-12-31 00:29:20', '2026-12-30 23:29:21', 0),
(6, 2, '2026-12-30 23:29:21', '2026-12-30 23:28:21', '2026-12-31 00:29:21', '2026-12-30 23:29:21', 2),
(7, 2, '2026-12-30 23:29:21', '2026-12-30 23:28:21', '2026-12-31 00:29:21', '2026-12-30 23:29:21', 2);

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
) ENGINE=InnoDB AUTO_INCREMENT=8 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO tb_voucher (`id`, `shop_id`, `title`, `sub_title`, `rules`, `pay_value`, `actual_value`, `type`, `status`, `create_time`, `update_time`) VALUES
(1, 1, 'Sale 1', NULL, NULL, 8000, 10000, 1, 1, '2026-12-30 23:29:16', '2026-12-30 23:29:16'),
(2, 1, 'Sale 2', NULL, NULL, 8000, 10000, 1, 1, '2026-12-30 23:29:19', '2026-12-30 23:29:19'),
(3, 1, 'Sale 3', NULL, NULL, 8000, 10000, 1, 1, '2026-12-30 23:29:19', '2026-12-30 23:29:19'),
(4, 1, 'Sale 4', NULL, NULL, 8000, 10000, 1, 1, '2026-12-30 23:29:20', '2026-12-30 23:29:20'),
(5, 1, 'Sale 5', NULL, NULL, 8000, 10000, 1, 1, '2026-12-30 23:29:20', '2026-12-30 23:29:20'),
(6, 1, 'Sale 6', NULL, NULL, 8000, 10000, 1, 1, '2026-12-30 23:29:21', '2026-12-30 23:29:21'),
(7, 1, 'Sale 7', NULL, NULL, 8000, 10000, 1, 1, '2026-12-30 23:29:21', '2026-12-30 23:29:21');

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
(677222523313586177, 1, 1, 1, 2, '2026-12-30 23:29:16', '2026-12-30 23:29:16', NULL, NULL, '2026-12-30 23:29:16', 16000, NULL, 'payment-677222523313586177', 'admin', NULL, NULL, 0, 2, NULL, 6380072708640223726, NULL),
(677222536198492161, 2, 2, 1, 2, '2026-12-30 23:29:20', '2026-12-30 23:29:20', NULL, NULL, '2026-12-30 23:29:20', 24000, NULL, 'payment-677222536198492161', 'admin', NULL, NULL, 0, 3, NULL, 6380072708640223726, NULL),
(677222540493459458, 1, 4, 1, 1, '2026-12-30 23:29:20', NULL, NULL, NULL, '2026-12-30 23:29:20', 8000, NULL, NULL, NULL, NULL, NULL, 0, 1, NULL, NULL, NULL),
(677222540493459459, 2, 4, 1, 4, '2026-12-30 23:29:20', NULL, NULL, NULL, '2026-12-30 23:29:20', 8000, NULL, NULL, NULL, '2026-12-30 23:29:20', 'admin', 0, 1, NULL, NULL, NULL),
(677222540493463553, 1, 5, 1, 4, '2026-12-30 23:29:20', NULL, NULL, NULL, '2026-12-30 23:29:20', 8000, NULL, NULL, NULL, '2026-12-30 23:29:20', 'admin', 0, 1, NULL, NULL, NULL),
(677222544788447233, 2, 5, 1, 1, '2026-12-30 23:29:21', NULL, NULL, NULL, '2026-12-30 23:29:21', 8000, NULL, NULL, NULL, NULL, NULL, 0, 1, NULL, NULL, 6937178074361920285);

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
(0, 8303990757375948, 0, 0, 0, 0, 0, NULL, '2026-12-30 23:29:14'),
(1, 8303990757375948, 7182819564260224681, 1, 0, 0, 1, '{\"time\":1798673356028,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"1\",\"1\",\"Sale 1\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:16\",\"2026-12-30 23:29:16\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"1\",\"5\",\"2026-12-30 23:29:16\",\"2026-12-30 23:28:16\",\"2026-12-31 00:29:16\",\"2026-12-30 23:29:16\",\"5\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"1\",\"5\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"2\",\"spring\",null,\"1\",null,\"1\",\"0\",\"0\",null,\"0\",\"0\"]]],[\"seckill_action\",[\"id\",\"voucher_id\",\"action\",\"actor\",\"changes\",\"create_time\"],[[\"1\",\"1\",\"create\",\"admin\",\"{\\\"shopId\\\":{\\\"to\\\":1},\\\"title\\\":{\\\"to\\\":\\\"Sale 1\\\"},\\\"payValue\\\":{\\\"to\\\":8000},\\\"actualValue\\\":{\\\"to\\\":10000},\\\"type\\\":{\\\"to\\\":1},\\\"status\\\":{\\\"to\\\":1},\\\"beginTime\\\":{\\\"to\\\":\\\"2026-12-30T23:28:16+00:00\\\"},\\\"endTime\\\":{\\\"to\\\":\\\"2026-12-31T00:29:16+00:00\\\"},\\\"maxQuantity\\\":{\\\"to\\\":2},\\\"campaign\\\":{\\\"to\\\":\\\"spring\\\"},\\\"mayRebuy\\\":{\\\"to\\\":true},\\\"waitList\\\":{\\\"to\\\":false},\\\"total\\\":{\\\"to\\\":5}}\",\"2026-12-30 23:29:16.024\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:16'),
(2, 8303990757375948, 5285333632305845221, 2, 0, 0, 1, '{\"time\":1798673356052,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"1\",\"1\",\"Sale 1\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:16\",\"2026-12-30 23:29:16\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"1\",\"5\",\"2026-12-30 23:29:16\",\"2026-12-30 23:28:16\",\"2026-12-31 00:29:16\",\"2026-12-30 23:29:16\",\"5\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"1\",\"5\",null,\"0\",\"0\",\"1\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"2\",\"spring\",null,\"1\",null,\"1\",\"0\",\"0\",null,\"0\",\"0\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:16'),
(3, 8303990757375948, 167528004027860785, 2, 1, 0, 1, NULL, '2026-12-30 23:29:16'),
(4, 8303990757375948, 1588479529268807609, 3, 2, 0, 1, '{\"time\":1798673356109,\"rows\":[[\"tb_voucher_order\",[\"id\",\"user_id\",\"voucher_id\",\"pay_type\",\"status\",\"create_time\",\"pay_time\",\"use_time\",\"refund_time\",\"update_time\",\"pay_value\",\"pay_by\",\"payment_id\",\"paid_by\",\"end_time\",\"ended_by\",\"expired\",\"live\",\"quantity\",\"subject\",\"campaign_id\",\"seckill_scope\",\"ticket\"],[[\"677222523313586177\",\"1\",\"1\",\"1\",\"2\",\"2026-12-30 23:29:16\",\"2026-12-30 23:29:16\",null,null,\"2026-12-30 23:29:16\",\"16000\",null,\"payment-677222523313586177\",\"admin\",null,null,\"0\",\"1\",\"2\",null,\"6380072708640223726\",\"6380072708640223726\",null]]],[\"seckill_payment\",[\"payment_id\",\"order_id\",\"voucher_id\"],[[\"payment-677222523313586177\",\"677222523313586177\",\"1\"]]]],\"events\":[[0,\"paid\",\"admin\",1,\"1 1 677222523313586177\"]],\"deleted\":[]}', '2026-12-30 23:29:16'),
(5, 8303990757375948, 165199687530181141, 4, 2, 0, 1, '{\"time\":1798673356139,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"1\",\"1\",\"Sale 1\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:16\",\"2026-12-30 23:29:16\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"1\",\"3\",\"2026-12-30 23:29:16\",\"2026-12-30 23:28:16\",\"2026-12-30 23:29:17\",\"2026-12-30 23:29:16\",\"3\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"1\",\"5\",null,\"0\",\"1\",\"1\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"2\",\"spring\",null,\"1\",null,\"1\",\"0\",\"0\",null,\"0\",\"0\"]]],[\"seckill_action\",[\"id\",\"voucher_id\",\"action\",\"actor\",\"changes\",\"create_time\"],[[\"2\",\"1\",\"edit\",\"admin\",\"{\\\"endTime\\\":{\\\"from\\\":\\\"2026-12-31T00:29:16+00:00\\\",\\\"to\\\":\\\"2026-12-30T23:29:17+00:00\\\"}}\",\"2026-12-30 23:29:16.135\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:16'),
(6, 8303990757375948, 6717408497894773899, 5, 2, 0, 1, '{\"time\":1798673358433,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"1\",\"1\",\"Sale 1\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:16\",\"2026-12-30 23:29:16\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"1\",\"3\",\"2026-12-30 23:29:16\",\"2026-12-30 23:28:16\",\"2026-12-30 23:29:17\",\"2026-12-30 23:29:16\",\"3\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"1\",\"5\",null,\"0\",\"1\",\"1\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"2\",\"spring\",null,\"1\",null,\"1\",\"1\",\"0\",null,\"0\",\"0\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:18'),
(7, 8303990757375948, 3650475004462581935, 6, 2, 0, 2, '{\"time\":1798673359181,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"2\",\"1\",\"Sale 2\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:19\",\"2026-12-30 23:29:19\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"2\",\"10\",\"2026-12-30 23:29:19\",\"2026-12-30 23:28:19\",\"2026-12-31 00:29:19\",\"2026-12-30 23:29:19\",\"10\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"2\",\"10\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"3\",\"spring\",null,\"1\",\"A\",\"1\",\"0\",\"0\",null,\"0\",\"0\"]]],[\"seckill_action\",[\"id\",\"voucher_id\",\"action\",\"actor\",\"changes\",\"create_time\"],[[\"3\",\"2\",\"create\",\"admin\",\"{\\\"shopId\\\":{\\\"to\\\":1},\\\"title\\\":{\\\"to\\\":\\\"Sale 2\\\"},\\\"payValue\\\":{\\\"to\\\":8000},\\\"actualValue\\\":{\\\"to\\\":10000},\\\"type\\\":{\\\"to\\\":1},\\\"status\\\":{\\\"to\\\":1},\\\"beginTime\\\":{\\\"to\\\":\\\"2026-12-30T23:28:19+00:00\\\"},\\\"endTime\\\":{\\\"to\\\":\\\"2026-12-31T00:29:19+00:00\\\"},\\\"sku\\\":{\\\"to\\\":\\\"A\\\"},\\\"maxQuantity\\\":{\\\"to\\\":3},\\\"campaign\\\":{\\\"to\\\":\\\"spring\\\"},\\\"mayRebuy\\\":{\\\"to\\\":true},\\\"waitList\\\":{\\\"to\\\":false},\\\"total\\\":{\\\"to\\\":10}}\",\"2026-12-30 23:29:19.176\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:19'),
(8, 8303990757375948, 2459314456868100641, 7, 2, 0, 2, '{\"time\":1798673359204,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"2\",\"1\",\"Sale 2\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:19\",\"2026-12-30 23:29:19\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"2\",\"10\",\"2026-12-30 23:29:19\",\"2026-12-30 23:28:19\",\"2026-12-31 00:29:19\",\"2026-12-30 23:29:19\",\"10\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"2\",\"10\",null,\"0\",\"0\",\"1\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"3\",\"spring\",null,\"1\",\"A\",\"1\",\"0\",\"0\",null,\"0\",\"0\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:19'),
(9, 8303990757375948, 8003282255716920401, 8, 2, 0, 3, '{\"time\":1798673359229,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"3\",\"1\",\"Sale 3\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:19\",\"2026-12-30 23:29:19\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"3\",\"10\",\"2026-12-30 23:29:19\",\"2026-12-30 23:28:19\",\"2026-12-31 00:29:19\",\"2026-12-30 23:29:19\",\"10\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"3\",\"10\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"3\",\"spring\",null,\"1\",\"B\",\"1\",\"0\",\"0\",null,\"0\",\"0\"]]],[\"seckill_action\",[\"id\",\"voucher_id\",\"action\",\"actor\",\"changes\",\"create_time\"],[[\"4\",\"3\",\"create\",\"admin\",\"{\\\"shopId\\\":{\\\"to\\\":1},\\\"title\\\":{\\\"to\\\":\\\"Sale 3\\\"},\\\"payValue\\\":{\\\"to\\\":8000},\\\"actualValue\\\":{\\\"to\\\":10000},\\\"type\\\":{\\\"to\\\":1},\\\"status\\\":{\\\"to\\\":1},\\\"beginTime\\\":{\\\"to\\\":\\\"2026-12-30T23:28:19+00:00\\\"},\\\"endTime\\\":{\\\"to\\\":\\\"2026-12-31T00:29:19+00:00\\\"},\\\"sku\\\":{\\\"to\\\":\\\"B\\\"},\\\"maxQuantity\\\":{\\\"to\\\":3},\\\"campaign\\\":{\\\"to\\\":\\\"spring\\\"},\\\"mayRebuy\\\":{\\\"to\\\":true},\\\"waitList\\\":{\\\"to\\\":false},\\\"total\\\":{\\\"to\\\":10}}\",\"2026-12-30 23:29:19.224\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:19'),
(10, 8303990757375948, 6251060330454186563, 9, 2, 0, 3, '{\"time\":1798673359243,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"3\",\"1\",\"Sale 3\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:19\",\"2026-12-30 23:29:19\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"3\",\"10\",\"2026-12-30 23:29:19\",\"2026-12-30 23:28:19\",\"2026-12-31 00:29:19\",\"2026-12-30 23:29:19\",\"10\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"3\",\"10\",null,\"0\",\"0\",\"1\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"3\",\"spring\",null,\"1\",\"B\",\"1\",\"0\",\"0\",null,\"0\",\"0\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:19'),
(11, 8303990757375948, 3770309198564949401, 10, 2, 0, 3, '{\"time\":1798673359913,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"2\",\"1\",\"Sale 2\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:19\",\"2026-12-30 23:29:19\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"2\",\"10\",\"2026-12-30 23:29:19\",\"2026-12-30 23:28:19\",\"2026-12-31 00:29:19\",\"2026-12-30 23:29:19\",\"10\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"2\",\"10\",null,\"0\",\"0\",\"2\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"3\",\"spring\",null,\"1\",\"A\",\"1\",\"0\",\"0\",null,\"0\",\"0\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:19'),
(12, 8303990757375948, 7658620790933440081, 11, 2, 0, 3, '{\"time\":1798673359949,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"3\",\"1\",\"Sale 3\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:19\",\"2026-12-30 23:29:19\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"3\",\"10\",\"2026-12-30 23:29:19\",\"2026-12-30 23:28:19\",\"2026-12-31 00:29:19\",\"2026-12-30 23:29:19\",\"10\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"3\",\"10\",null,\"0\",\"0\",\"2\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"3\",\"spring\",null,\"1\",\"B\",\"1\",\"0\",\"0\",null,\"0\",\"0\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:19'),
(13, 8303990757375948, 5254338468972349579, 11, 3, 0, 3, NULL, '2026-12-30 23:29:20'),
(14, 8303990757375948, 4824331326522065885, 12, 4, 0, 3, '{\"time\":1798673360042,\"rows\":[[\"tb_voucher_order\",[\"id\",\"user_id\",\"voucher_id\",\"pay_type\",\"status\",\"create_time\",\"pay_time\",\"use_time\",\"refund_time\",\"update_time\",\"pay_value\",\"pay_by\",\"payment_id\",\"paid_by\",\"end_time\",\"ended_by\",\"expired\",\"live\",\"quantity\",\"subject\",\"campaign_id\",\"seckill_scope\",\"ticket\"],[[\"677222536198492161\",\"2\",\"2\",\"1\",\"2\",\"2026-12-30 23:29:20\",\"2026-12-30 23:29:20\",null,null,\"2026-12-30 23:29:20\",\"24000\",null,\"payment-677222536198492161\",\"admin\",null,null,\"0\",\"1\",\"3\",null,\"6380072708640223726\",\"6380072708640223726\",null]]],[\"seckill_payment\",[\"payment_id\",\"order_id\",\"voucher_id\"],[[\"payment-677222536198492161\",\"677222536198492161\",\"2\"]]]],\"events\":[[0,\"paid\",\"admin\",1,\"2 2 677222536198492161\"]],\"deleted\":[]}', '2026-12-30 23:29:20'),
(15, 8303990757375948, 7536535479776559485, 13, 4, 0, 4, '{\"time\":1798673360092,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"4\",\"1\",\"Sale 4\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:20\",\"2026-12-30 23:29:20\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"4\",\"5\",\"2026-12-30 23:29:20\",\"2026-12-30 23:28:20\",\"2026-12-31 00:29:20\",\"2026-12-30 23:29:20\",\"5\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"4\",\"5\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"1\",null,\"members\",\"0\",null,\"1\",\"0\",\"0\",null,\"0\",\"0\"]]],[\"seckill_action\",[\"id\",\"voucher_id\",\"action\",\"actor\",\"changes\",\"create_time\"],[[\"5\",\"4\",\"create\",\"admin\",\"{\\\"shopId\\\":{\\\"to\\\":1},\\\"title\\\":{\\\"to\\\":\\\"Sale 4\\\"},\\\"payValue\\\":{\\\"to\\\":8000},\\\"actualValue\\\":{\\\"to\\\":10000},\\\"type\\\":{\\\"to\\\":1},\\\"status\\\":{\\\"to\\\":1},\\\"beginTime\\\":{\\\"to\\\":\\\"2026-12-30T23:28:20+00:00\\\"},\\\"endTime\\\":{\\\"to\\\":\\\"2026-12-31T00:29:20+00:00\\\"},\\\"maxQuantity\\\":{\\\"to\\\":1},\\\"requiredGroup\\\":{\\\"to\\\":\\\"members\\\"},\\\"mayRebuy\\\":{\\\"to\\\":false},\\\"waitList\\\":{\\\"to\\\":false},\\\"total\\\":{\\\"to\\\":5}}\",\"2026-12-30 23:29:20.081\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:20'),
(16, 8303990757375948, 5936789144608825757, 14, 4, 0, 4, '{\"time\":1798673360119,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"4\",\"1\",\"Sale 4\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:20\",\"2026-12-30 23:29:20\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"4\",\"5\",\"2026-12-30 23:29:20\",\"2026-12-30 23:28:20\",\"2026-12-31 00:29:20\",\"2026-12-30 23:29:20\",\"5\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"4\",\"5\",null,\"0\",\"0\",\"1\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"1\",null,\"members\",\"0\",null,\"1\",\"0\",\"0\",null,\"0\",\"0\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:20'),
(17, 8303990757375948, 3735942092202611017, 14, 5, 0, 4, NULL, '2026-12-30 23:29:20'),
(18, 8303990757375948, 2806932376257728325, 14, 6, 0, 4, NULL, '2026-12-30 23:29:20'),
(19, 8303990757375948, 8930246272435500245, 15, 7, 0, 4, '{\"time\":1798673360253,\"rows\":[[\"tb_voucher_order\",[\"id\",\"user_id\",\"voucher_id\",\"pay_type\",\"status\",\"create_time\",\"pay_time\",\"use_time\",\"refund_time\",\"update_time\",\"pay_value\",\"pay_by\",\"payment_id\",\"paid_by\",\"end_time\",\"ended_by\",\"expired\",\"live\",\"quantity\",\"subject\",\"campaign_id\",\"seckill_scope\",\"ticket\"],[[\"677222540493459459\",\"2\",\"4\",\"1\",\"4\",\"2026-12-30 23:29:20\",null,null,null,\"2026-12-30 23:29:20\",\"8000\",null,null,null,\"2026-12-30 23:29:20\",\"admin\",\"0\",null,\"1\",null,null,\"4\",null]]]],\"events\":[[0,\"cancelled\",\"admin\",1,\"4 2 677222540493459459\"]],\"deleted\":[]}', '2026-12-30 23:29:20'),
(20, 8303990757375948, 7538690689255289003, 16, 7, 0, 5, '{\"time\":1798673360348,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"5\",\"1\",\"Sale 5\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:20\",\"2026-12-30 23:29:20\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"5\",\"1\",\"2026-12-30 23:29:20\",\"2026-12-30 23:28:20\",\"2026-12-31 00:29:20\",\"2026-12-30 23:29:20\",\"1\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"5\",\"1\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"2\",null,null,\"1\",null,\"1\",\"0\",\"1\",null,\"0\",\"0\"]]],[\"seckill_action\",[\"id\",\"voucher_id\",\"action\",\"actor\",\"changes\",\"create_time\"],[[\"6\",\"5\",\"create\",\"admin\",\"{\\\"shopId\\\":{\\\"to\\\":1},\\\"title\\\":{\\\"to\\\":\\\"Sale 5\\\"},\\\"payValue\\\":{\\\"to\\\":8000},\\\"actualValue\\\":{\\\"to\\\":10000},\\\"type\\\":{\\\"to\\\":1},\\\"status\\\":{\\\"to\\\":1},\\\"beginTime\\\":{\\\"to\\\":\\\"2026-12-30T23:28:20+00:00\\\"},\\\"endTime\\\":{\\\"to\\\":\\\"2026-12-31T00:29:20+00:00\\\"},\\\"maxQuantity\\\":{\\\"to\\\":2},\\\"mayRebuy\\\":{\\\"to\\\":true},\\\"waitList\\\":{\\\"to\\\":true},\\\"total\\\":{\\\"to\\\":1}}\",\"2026-12-30 23:29:20.347\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:20'),
(21, 8303990757375948, 1230976535793127077, 17, 7, 0, 5, '{\"time\":1798673360368,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"5\",\"1\",\"Sale 5\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:20\",\"2026-12-30 23:29:20\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"5\",\"1\",\"2026-12-30 23:29:20\",\"2026-12-30 23:28:20\",\"2026-12-31 00:29:20\",\"2026-12-30 23:29:20\",\"1\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"5\",\"1\",null,\"0\",\"0\",\"1\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"2\",null,null,\"1\",null,\"1\",\"0\",\"1\",null,\"0\",\"0\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:20'),
(22, 8303990757375948, 3249002343107718935, 17, 8, 0, 5, NULL, '2026-12-30 23:29:20'),
(23, 8303990757375948, 6821608558125385883, 17, 8, 3, 5, NULL, '2026-12-30 23:29:20'),
(24, 8303990757375948, 1901481627251629627, 18, 9, 3, 5, '{\"time\":1798673360513,\"rows\":[[\"tb_voucher_order\",[\"id\",\"user_id\",\"voucher_id\",\"pay_type\",\"status\",\"create_time\",\"pay_time\",\"use_time\",\"refund_time\",\"update_time\",\"pay_value\",\"pay_by\",\"payment_id\",\"paid_by\",\"end_time\",\"ended_by\",\"expired\",\"live\",\"quantity\",\"subject\",\"campaign_id\",\"seckill_scope\",\"ticket\"],[[\"677222540493463553\",\"1\",\"5\",\"1\",\"4\",\"2026-12-30 23:29:20\",null,null,null,\"2026-12-30 23:29:20\",\"8000\",null,null,null,\"2026-12-30 23:29:20\",\"admin\",\"0\",null,\"1\",null,null,\"5\",null]]]],\"events\":[[0,\"cancelled\",\"admin\",1,\"5 1 677222540493463553\"]],\"deleted\":[]}', '2026-12-30 23:29:20'),
(25, 8303990757375948, 6458555924795915899, 18, 9, 6, 5, NULL, '2026-12-30 23:29:20'),
(26, 8303990757375948, 751897941173330541, 18, 10, 7, 5, NULL, '2026-12-30 23:29:21'),
(27, 8303990757375948, 4971135879855326105, 19, 10, 7, 6, '{\"time\":1798673361158,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"6\",\"1\",\"Sale 6\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:21\",\"2026-12-30 23:29:21\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"6\",\"2\",\"2026-12-30 23:29:21\",\"2026-12-30 23:28:21\",\"2026-12-31 00:29:21\",\"2026-12-30 23:29:21\",\"2\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"6\",\"2\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"1\",null,null,\"1\",null,\"1\",\"0\",\"1\",\"2026-12-30 23:59:21.000\",\"0\",\"0\"]]],[\"seckill_draw\",[\"voucher_id\",\"secret\",\"entries\",\"manifest_hash\",\"closed_time\",\"beacon_round\",\"beacon_signature\",\"seed\",\"units\"],[[\"6\",\"50d87feb3b68803d3f0239a5c16b24495c245ffe9738d41316af2d7453de56fc\",null,null,null,null,null,null,null]]],[\"seckill_action\",[\"id\",\"voucher_id\",\"action\",\"actor\",\"changes\",\"create_time\"],[[\"7\",\"6\",\"create\",\"admin\",\"{\\\"shopId\\\":{\\\"to\\\":1},\\\"title\\\":{\\\"to\\\":\\\"Sale 6\\\"},\\\"payValue\\\":{\\\"to\\\":8000},\\\"actualValue\\\":{\\\"to\\\":10000},\\\"type\\\":{\\\"to\\\":1},\\\"status\\\":{\\\"to\\\":1},\\\"beginTime\\\":{\\\"to\\\":\\\"2026-12-30T23:28:21+00:00\\\"},\\\"endTime\\\":{\\\"to\\\":\\\"2026-12-31T00:29:21+00:00\\\"},\\\"maxQuantity\\\":{\\\"to\\\":1},\\\"mayRebuy\\\":{\\\"to\\\":true},\\\"drawTime\\\":{\\\"to\\\":\\\"2026-12-30T23:59:21+00:00\\\"},\\\"waitList\\\":{\\\"to\\\":true},\\\"total\\\":{\\\"to\\\":2}}\",\"2026-12-30 23:29:21.156\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:21'),
(28, 8303990757375948, 8422700412764040507, 20, 10, 7, 6, '{\"time\":1798673361184,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"6\",\"1\",\"Sale 6\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:21\",\"2026-12-30 23:29:21\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"6\",\"2\",\"2026-12-30 23:29:21\",\"2026-12-30 23:28:21\",\"2026-12-31 00:29:21\",\"2026-12-30 23:29:21\",\"2\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"6\",\"2\",null,\"0\",\"0\",\"1\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"1\",null,null,\"1\",null,\"1\",\"0\",\"1\",\"2026-12-30 23:59:21.000\",\"0\",\"0\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:21'),
(29, 8303990757375948, 6524009474725807569, 20, 10, 8, 6, NULL, '2026-12-30 23:29:21'),
(30, 8303990757375948, 9035992782254790585, 21, 10, 8, 7, '{\"time\":1798673361248,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"7\",\"1\",\"Sale 7\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:21\",\"2026-12-30 23:29:21\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"7\",\"2\",\"2026-12-30 23:29:21\",\"2026-12-30 23:28:21\",\"2026-12-31 00:29:21\",\"2026-12-30 23:29:21\",\"2\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"7\",\"2\",null,\"0\",\"0\",\"0\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"1\",null,null,\"1\",null,\"1\",\"0\",\"1\",\"2026-12-30 23:59:21.000\",\"0\",\"0\"]]],[\"seckill_draw\",[\"voucher_id\",\"secret\",\"entries\",\"manifest_hash\",\"closed_time\",\"beacon_round\",\"beacon_signature\",\"seed\",\"units\"],[[\"7\",\"7c992db09262df2615145c4a0094a3519324be376cddf9336848ea6987cb8465\",null,null,null,null,null,null,null]]],[\"seckill_action\",[\"id\",\"voucher_id\",\"action\",\"actor\",\"changes\",\"create_time\"],[[\"8\",\"7\",\"create\",\"admin\",\"{\\\"shopId\\\":{\\\"to\\\":1},\\\"title\\\":{\\\"to\\\":\\\"Sale 7\\\"},\\\"payValue\\\":{\\\"to\\\":8000},\\\"actualValue\\\":{\\\"to\\\":10000},\\\"type\\\":{\\\"to\\\":1},\\\"status\\\":{\\\"to\\\":1},\\\"beginTime\\\":{\\\"to\\\":\\\"2026-12-30T23:28:21+00:00\\\"},\\\"endTime\\\":{\\\"to\\\":\\\"2026-12-31T00:29:21+00:00\\\"},\\\"maxQuantity\\\":{\\\"to\\\":1},\\\"mayRebuy\\\":{\\\"to\\\":true},\\\"drawTime\\\":{\\\"to\\\":\\\"2026-12-30T23:59:21+00:00\\\"},\\\"waitList\\\":{\\\"to\\\":true},\\\"total\\\":{\\\"to\\\":2}}\",\"2026-12-30 23:29:21.234\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:21'),
(31, 8303990757375948, 1984915849555964689, 22, 10, 8, 7, '{\"time\":1798673361277,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"7\",\"1\",\"Sale 7\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:21\",\"2026-12-30 23:29:21\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"7\",\"2\",\"2026-12-30 23:29:21\",\"2026-12-30 23:28:21\",\"2026-12-31 00:29:21\",\"2026-12-30 23:29:21\",\"2\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"7\",\"2\",null,\"0\",\"0\",\"1\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"1\",null,null,\"1\",null,\"1\",\"0\",\"1\",\"2026-12-30 23:59:21.000\",\"0\",\"0\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:21'),
(32, 8303990757375948, 1308429173701846393, 22, 10, 10, 7, NULL, '2026-12-30 23:29:21'),
(33, 8303990757375948, 5411954004771240041, 23, 10, 10, 7, '{\"time\":1798673361349,\"rows\":[[\"tb_voucher\",[\"id\",\"shop_id\",\"title\",\"sub_title\",\"rules\",\"pay_value\",\"actual_value\",\"type\",\"status\",\"create_time\",\"update_time\"],[[\"7\",\"1\",\"Sale 7\",null,null,\"8000\",\"10000\",\"1\",\"1\",\"2026-12-30 23:29:21\",\"2026-12-30 23:29:21\"]]],[\"tb_seckill_voucher\",[\"voucher_id\",\"stock\",\"create_time\",\"begin_time\",\"end_time\",\"update_time\",\"guarded_stock\"],[[\"7\",\"2\",\"2026-12-30 23:29:21\",\"2026-12-30 23:28:21\",\"2026-12-31 00:29:21\",\"2026-12-30 23:29:21\",\"2\"]]],[\"seckill_sale\",[\"voucher_id\",\"total\",\"target_total\",\"version\",\"revision\",\"generation\",\"pay_within\",\"paused\",\"needs_rebuild\",\"retired\",\"wall_clock\",\"drill\",\"closed_by_hand\",\"only_in_redis\",\"max_quantity\",\"campaign\",\"required_group\",\"may_rebuy\",\"sku\",\"ruled\",\"retired_with_rules\",\"wait_list\",\"draw_time\",\"drawn\",\"line_changes\"],[[\"7\",\"2\",null,\"0\",\"1\",\"1\",null,\"0\",\"0\",\"1\",\"0\",\"0\",\"0\",\"0\",\"1\",null,null,\"1\",null,\"1\",\"0\",\"1\",\"2026-12-30 23:29:22.000\",\"0\",\"0\"]]],[\"seckill_draw\",[\"voucher_id\",\"secret\",\"entries\",\"manifest_hash\",\"closed_time\",\"beacon_round\",\"beacon_signature\",\"seed\",\"units\"],[[\"7\",\"7c992db09262df2615145c4a0094a3519324be376cddf9336848ea6987cb8465\",null,null,null,null,null,null,null]]],[\"seckill_action\",[\"id\",\"voucher_id\",\"action\",\"actor\",\"changes\",\"create_time\"],[[\"9\",\"7\",\"edit\",\"admin\",\"{\\\"drawTime\\\":{\\\"from\\\":\\\"2026-12-30T23:59:21+00:00\\\",\\\"to\\\":\\\"2026-12-30T23:29:22+00:00\\\"}}\",\"2026-12-30 23:29:21.343\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:21'),
(34, 8303990757375948, 4899378142225934079, 23, 10, 16, 7, NULL, '2026-12-30 23:29:21'),
(35, 8303990757375948, 1678228288274142435, 24, 10, 16, 7, '{\"time\":1798673362098,\"rows\":[[\"seckill_manifest\",[\"voucher_id\",\"manifest_hash\",\"part\",\"text\"],[[\"7\",\"8df44349d6f135c9b26e21c233027531de23da52928ff9c0f198ceebc281e10c\",\"0\",\"1641d6c70c6882f5 1\\n2bf2a52a896748b5 1\\n2db3c398876e54a5 1\\n35d2a8666e2a70f7 1\\n5ec1687d69338191 1\\n7471e004580a6509 1\\n\"]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:22'),
(36, 8303990757375948, 3715972323329494565, 25, 10, 16, 7, '{\"time\":1798673362131,\"rows\":[[\"seckill_draw\",[\"voucher_id\",\"secret\",\"entries\",\"manifest_hash\",\"closed_time\",\"beacon_round\",\"beacon_signature\",\"seed\",\"units\"],[[\"7\",\"7c992db09262df2615145c4a0094a3519324be376cddf9336848ea6987cb8465\",\"6\",\"8df44349d6f135c9b26e21c233027531de23da52928ff9c0f198ceebc281e10c\",\"2026-12-30 23:29:22.115\",\"35290001\",null,null,null]]]],\"events\":[],\"deleted\":[]}', '2026-12-30 23:29:22');

