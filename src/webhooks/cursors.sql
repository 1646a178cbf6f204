-- name: add_webhook
INSERT INTO seckill_webhook (name) VALUES (?) ON DUPLICATE KEY UPDATE name = name;

-- name: select_webhooks
SELECT name, delivered, sending, rewinds, delivery_time, failures, last_error, error_time, disabled,
    IF(turn_ends > NOW(3), notifier, NULL)
FROM seckill_webhook WHERE ?1 IS NULL OR name = CAST(?1 AS BINARY) ORDER BY name;

-- name: newest_event_for_webhooks
SELECT MAX(last_sequence) FROM ?;

-- name: least_delivered
SELECT MIN(delivered) FROM seckill_webhook WHERE turn_ends > NOW(3) - INTERVAL ? SECOND AND (name LIKE CONCAT('%', ?)) = ?;

-- name: take_webhook_turn
UPDATE seckill_webhook SET notifier = ?2, turn_ends = NOW(3) + INTERVAL ?3 * 1000 MICROSECOND
WHERE name = CAST(?1 AS BINARY) AND (notifier = CAST(?2 AS BINARY) OR turn_ends IS NULL OR turn_ends <= NOW(3));

-- name: end_webhook_turn
UPDATE seckill_webhook SET turn_ends = NOW(3) WHERE name = CAST(? AS BINARY) AND notifier = CAST(? AS BINARY);

-- name: change_webhook_cursor
UPDATE seckill_webhook SET ? WHERE name = CAST(? AS BINARY) AND delivered = ? AND rewinds = ?;

-- name: set_webhook_sending
sending = ?;

-- name: set_webhook_delivered
delivered = ?, delivery_time = NOW(3), failures = 0;

-- name: set_webhook_failed
failures = failures + 1, last_error = ?, error_time = NOW(3), disabled = ?;

-- name: rewind_webhook
UPDATE seckill_webhook SET delivered = ?, sending = 0, rewinds = rewinds + 1, failures = 0, disabled = FALSE
WHERE name = CAST(? AS BINARY);
