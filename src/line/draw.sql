-- name: select_draw
SELECT secret, entries, manifest_hash, closed_time, beacon_round, beacon_signature, seed, units FROM seckill_draw
WHERE voucher_id = ?;

-- name: close_draw
UPDATE seckill_draw SET entries = ?, manifest_hash = ?, closed_time = ?, beacon_round = ?
WHERE voucher_id = ? AND manifest_hash IS NULL;

-- name: reveal_draw
UPDATE seckill_draw SET beacon_signature = ?, seed = ?, units = ? WHERE voucher_id = ? AND manifest_hash = ? AND seed IS NULL;

-- name: reopen_draw_that_lacks_its_manifest
-- A manifest has a line for each entry.
UPDATE seckill_draw d
SET entries = NULL, manifest_hash = NULL, closed_time = NULL, beacon_round = NULL, beacon_signature = NULL, seed = NULL, units = NULL
WHERE voucher_id = ?
  AND entries <> (SELECT COALESCE(SUM(LENGTH(text) - LENGTH(REPLACE(text, CHAR(10), ''))), 0) FROM seckill_manifest m
                  WHERE m.voucher_id = d.voucher_id AND m.manifest_hash = d.manifest_hash);

-- name: insert_manifest_part
INSERT INTO seckill_manifest (voucher_id, manifest_hash, part, text) VALUES (?, ?, ?, ?) ON DUPLICATE KEY UPDATE part = part;

-- name: one_manifest_part
voucher_id = ? AND manifest_hash = ? AND part = ?;

-- name: select_manifest_part
SELECT text FROM seckill_manifest WHERE ?;
