-- How far each webhook has got in the feed of events.
CREATE TABLE IF NOT EXISTS seckill_webhook (
    name VARBINARY(64) NOT NULL PRIMARY KEY,
    -- The last event that the endpoint accepted, and the last of the batch that it is being sent.
    delivered BIGINT NOT NULL DEFAULT 0,
    sending BIGINT NOT NULL DEFAULT 0,
    rewinds BIGINT NOT NULL DEFAULT 0,
    delivery_time DATETIME(3) NULL,
    -- Failed attempts since then.
    failures BIGINT NOT NULL DEFAULT 0,
    last_error VARBINARY(1024) NULL,
    error_time DATETIME(3) NULL,
    -- The endpoint answered 410.
    disabled BOOLEAN NOT NULL DEFAULT FALSE,
    -- Whose turn it is to send.
    notifier VARBINARY(32) NULL,
    turn_ends DATETIME(3) NULL
) ENGINE = InnoDB;
