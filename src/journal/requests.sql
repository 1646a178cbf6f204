-- name: claim_request
-- A repeat that arrives at the same moment waits here for the first to commit.
INSERT INTO seckill_request (request_key, fingerprint) VALUES (?, ?) ON DUPLICATE KEY UPDATE result = result;

-- name: select_request
SELECT fingerprint, result FROM seckill_request WHERE request_key = CAST(? AS BINARY);

-- name: record_result
UPDATE seckill_request SET result = ? WHERE request_key = CAST(? AS BINARY);

-- name: delete_old_requests
DELETE FROM seckill_request WHERE create_time < NOW() - INTERVAL ? SECOND LIMIT 5000;
