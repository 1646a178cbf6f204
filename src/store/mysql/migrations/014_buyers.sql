-- One row for each buyer who is or was banned. `id` is random, so that it means the same after MySQL went back.
-- `in_lines`: the buyer may still wait in a line. `doubts` counts how often that was set.
CREATE TABLE IF NOT EXISTS seckill_ban (
    id BIGINT NOT NULL PRIMARY KEY,
    user_id BIGINT UNSIGNED NOT NULL,
    subject VARBINARY(255) NULL,
    reason VARCHAR(255) NULL,
    actor VARCHAR(255) NOT NULL,
    create_time DATETIME(3) NOT NULL,
    lifted BOOLEAN NOT NULL DEFAULT FALSE,
    in_lines BOOLEAN NOT NULL DEFAULT FALSE,
    doubts INT NOT NULL DEFAULT 0,
    INDEX by_buyer (user_id, lifted),
    INDEX by_in_lines (in_lines)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4;

-- Whoever changes a ban locks this row, and gives the list a new random `edition`.
CREATE TABLE IF NOT EXISTS seckill_ban_list (
    id TINYINT NOT NULL PRIMARY KEY,
    edition BIGINT NOT NULL
) ENGINE = InnoDB;

INSERT INTO seckill_ban_list VALUES (1, 0) ON DUPLICATE KEY UPDATE id = id;

-- What belonged to buyers who were erased. `reference` is the id of an order or a ban, or an entry's ticket, and
-- `alias` the random user id that it has had since. A ban has the `voucher_id` 0.
CREATE TABLE IF NOT EXISTS seckill_erased (
    reference BIGINT NOT NULL PRIMARY KEY,
    voucher_id BIGINT UNSIGNED NOT NULL,
    alias BIGINT NOT NULL,
    INDEX by_sale (voucher_id)
) ENGINE = InnoDB;
