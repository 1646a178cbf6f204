-- `currency` is NULL until somebody states it, and CNY meanwhile. Its decimals are recorded with it, so that no
-- update of ICU changes what the amounts mean.
ALTER TABLE seckill_installation
    ADD COLUMN currency VARBINARY(3) NULL,
    ADD COLUMN currency_digits TINYINT NOT NULL DEFAULT 0,
    ADD COLUMN currency_is_journalled BOOLEAN NOT NULL DEFAULT FALSE;
