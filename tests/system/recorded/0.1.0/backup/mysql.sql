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
(1, 'unpaid', 'system', '1 1 677219856138895361', '2026-12-30 23:18:55.063000');

DROP TABLE IF EXISTS seckill_feed;
CREATE TABLE `seckill_feed` (
  `id` tinyint(4) NOT NULL,
  `last_sequence` bigint(20) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_feed (`id`, `last_sequence`) VALUES
(1, 1);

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
  PRIMARY KEY (`id`),
  KEY `by_sale` (`voucher_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;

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
  PRIMARY KEY (`voucher_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_sale (`voucher_id`, `total`, `target_total`, `version`, `revision`, `generation`, `pay_within`, `paused`, `needs_rebuild`, `retired`, `wall_clock`, `drill`) VALUES
(1, 10, NULL, 0, 0, 1, NULL, 0, 0, 0, 0, 0);

DROP TABLE IF EXISTS seckill_schema;
CREATE TABLE `seckill_schema` (
  `version` int(11) NOT NULL,
  `create_time` timestamp NOT NULL DEFAULT current_timestamp(),
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO seckill_schema (`version`, `create_time`) VALUES
(1, '2026-12-30 23:18:53'),
(2, '2026-12-30 23:18:54'),
(3, '2026-12-30 23:18:54');

DROP TABLE IF EXISTS tb_seckill_voucher;
CREATE TABLE `tb_seckill_voucher` (
  `voucher_id` bigint(20) unsigned NOT NULL,
  `stock` int(11) NOT NULL,
  `create_time` timestamp NOT NULL DEFAULT current_timestamp(),
  `begin_time` timestamp NOT NULL DEFAULT current_timestamp(),
  `end_time` timestamp NOT NULL DEFAULT current_timestamp(),
  `update_time` timestamp NOT NULL DEFAULT current_timestamp() ON UPDATE current_timestamp(),
  PRIMARY KEY (`voucher_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO tb_seckill_voucher (`voucher_id`, `stock`, `create_time`, `begin_time`, `end_time`, `update_time`) VALUES
(1, 9, '2026-12-30 23:18:55', '2026-12-30 23:17:55', '2026-12-31 00:18:55', '2026-12-30 23:18:55');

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
(1, 1, 'Sale 1', NULL, NULL, 8000, 10000, 1, 1, '2026-12-30 23:18:55', '2026-12-30 23:18:55');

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
  PRIMARY KEY (`id`),
  UNIQUE KEY `seckill_one_live_order` (`user_id`,`voucher_id`,`live`),
  KEY `seckill_by_sale` (`voucher_id`),
  KEY `seckill_by_deadline` (`voucher_id`,`status`,`pay_by`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO tb_voucher_order (`id`, `user_id`, `voucher_id`, `pay_type`, `status`, `create_time`, `pay_time`, `use_time`, `refund_time`, `update_time`, `pay_value`, `pay_by`, `payment_id`, `paid_by`, `end_time`, `ended_by`, `expired`) VALUES
(677219856138895361, 1, 1, 1, 1, '2026-12-30 23:18:55', NULL, NULL, NULL, '2026-12-30 23:18:55', 8000, NULL, NULL, NULL, NULL, NULL, 0);

