-- The three tables of hmdp's flash sale, as its users have them before `seckill migrate`.

CREATE TABLE tb_voucher (
    id           bigint unsigned     NOT NULL AUTO_INCREMENT PRIMARY KEY,
    shop_id      bigint unsigned     NULL,
    title        varchar(255)        NOT NULL,
    sub_title    varchar(255)        NULL,
    rules        varchar(1024)       NULL,
    pay_value    bigint unsigned     NOT NULL,
    actual_value bigint              NOT NULL,
    type         tinyint(1) unsigned NOT NULL DEFAULT 0,
    status       tinyint(1) unsigned NOT NULL DEFAULT 1,
    create_time  timestamp           NOT NULL DEFAULT CURRENT_TIMESTAMP,
    update_time  timestamp           NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP
) ENGINE = InnoDB AUTO_INCREMENT = 10 CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;

CREATE TABLE tb_seckill_voucher (
    voucher_id  bigint unsigned NOT NULL PRIMARY KEY,
    stock       int             NOT NULL,
    create_time timestamp       NOT NULL DEFAULT CURRENT_TIMESTAMP,
    begin_time  timestamp       NOT NULL DEFAULT CURRENT_TIMESTAMP,
    end_time    timestamp       NOT NULL DEFAULT CURRENT_TIMESTAMP,
    update_time timestamp       NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;

CREATE TABLE tb_voucher_order (
    id          bigint              NOT NULL PRIMARY KEY,
    user_id     bigint unsigned     NOT NULL,
    voucher_id  bigint unsigned     NOT NULL,
    pay_type    tinyint(1) unsigned NOT NULL DEFAULT 1,
    status      tinyint(1) unsigned NOT NULL DEFAULT 1,
    create_time timestamp           NOT NULL DEFAULT CURRENT_TIMESTAMP,
    pay_time    timestamp           NULL,
    use_time    timestamp           NULL,
    refund_time timestamp           NULL,
    update_time timestamp           NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP
) ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
