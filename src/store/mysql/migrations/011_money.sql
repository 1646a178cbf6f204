-- `later_changes` has a line for each change after the payment, as model/history.hpp writes it. An order that was
-- redeemed or refunded without one, by an earlier release or by the Java app, has only its status to say so.
ALTER TABLE tb_voucher_order
    ADD COLUMN redeemed_quantity INT NOT NULL DEFAULT 0,
    ADD COLUMN refunded_quantity INT NOT NULL DEFAULT 0,
    ADD COLUMN refunded_value BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN change_count INT NOT NULL DEFAULT 0,
    ADD COLUMN later_changes MEDIUMTEXT CHARACTER SET utf8mb4 NULL,
    ADD COLUMN pay_method VARCHAR(255) CHARACTER SET utf8mb4 NULL,
    ADD COLUMN checkout_until DATETIME(3) NULL,
    ADD COLUMN first_pay_by DATETIME(3) NULL;

-- `written_off` counts the units that were refunded without restocking, and so have left the total.
ALTER TABLE seckill_sale
    ADD COLUMN called_off BOOLEAN NOT NULL DEFAULT FALSE,
    ADD COLUMN written_off BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN takings_recounts BIGINT NOT NULL DEFAULT 0,
    ADD INDEX by_called_off (called_off);

-- Each of the orders keeps `kept` units, and kept `kept_before` if this is not its first release.
-- `size` counts only those that go back on sale.
ALTER TABLE seckill_release
    ADD COLUMN kept INT NOT NULL DEFAULT 0,
    ADD COLUMN kept_before INT NOT NULL DEFAULT 0,
    ADD COLUMN restocks BOOLEAN NOT NULL DEFAULT TRUE;

-- "cause units amount" of events that do not simply bring a whole order into their state.
ALTER TABLE seckill_event ADD COLUMN details VARCHAR(64) CHARACTER SET ascii NOT NULL DEFAULT '';

-- Payments that belong to no order. `state` is 0 due, 1 returned, or 2 once it has paid an order after all.
-- Each also has a row in seckill_payment, whose key keeps a payment from being counted twice.
CREATE TABLE IF NOT EXISTS seckill_stray_payment (
    payment_id VARBINARY(512) NOT NULL PRIMARY KEY,
    state TINYINT NOT NULL,
    order_id BIGINT NOT NULL,
    voucher_id BIGINT UNSIGNED NULL,
    amount BIGINT NULL,
    cause VARCHAR(32) NOT NULL,
    create_time DATETIME(3) NOT NULL,
    return_time DATETIME(3) NULL,
    returned_by VARCHAR(255) NULL,
    INDEX by_state (state, create_time)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- What each sale took in the `span` seconds from the Unix time `begins`: in each second, in each quarter of an hour,
-- and with a span of 0 in all. It can be counted again from the orders.
CREATE TABLE IF NOT EXISTS seckill_takings (
    voucher_id BIGINT UNSIGNED NOT NULL,
    span INT NOT NULL,
    begins BIGINT NOT NULL,
    paid_units BIGINT NOT NULL,
    paid_value DECIMAL(30) NOT NULL,
    refunded_units BIGINT NOT NULL,
    refunded_value DECIMAL(30) NOT NULL,
    PRIMARY KEY (voucher_id, span, begins),
    INDEX by_time (span, begins)
) ENGINE = InnoDB;

-- A dump from before this migration leaves the table as it was.
DELETE FROM seckill_takings;

INSERT INTO seckill_takings (voucher_id, span, begins, paid_units, paid_value, refunded_units, refunded_value)
SELECT voucher_id, span, COALESCE(moment DIV NULLIF(span, 0) * span, 0) AS begins,
       SUM(is_payment * quantity), SUM(is_payment * amount), SUM((1 - is_payment) * quantity), SUM((1 - is_payment) * amount)
FROM (SELECT o.voucher_id, o.quantity, is_payment, CAST(COALESCE(o.pay_value, v.pay_value, 0) AS DECIMAL(30)) AS amount,
             UNIX_TIMESTAMP(IF(is_payment, o.pay_time, o.refund_time)) AS moment
      FROM tb_voucher_order o LEFT JOIN tb_voucher v ON v.id = o.voucher_id
      JOIN (SELECT 1 AS is_payment UNION ALL SELECT 0) kinds
      WHERE o.paid_by IS NOT NULL AND o.pay_time IS NOT NULL
        AND (is_payment OR (o.status = 6 AND o.ended_by IS NOT NULL AND o.refund_time IS NOT NULL))) movements
JOIN (SELECT 0 AS span UNION ALL SELECT 1 UNION ALL SELECT 900) spans
GROUP BY voucher_id, span, begins;
