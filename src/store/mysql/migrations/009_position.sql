-- Where MySQL stands. A dump loads its tables by name, so this one comes first and zz_seckill_change last: in
-- between the two disagree. `change_number` counts the transactions that changed something, `step` those that have
-- an entry in the journal, and the sequences the events of the two feeds.
CREATE TABLE IF NOT EXISTS seckill_0_position (
    id TINYINT NOT NULL PRIMARY KEY,
    change_number BIGINT NOT NULL,
    step BIGINT NOT NULL,
    last_sequence BIGINT NOT NULL,
    line_sequence BIGINT NOT NULL,
    last_sale BIGINT NOT NULL,
    pruned_sequence BIGINT NOT NULL,
    pruned_line_sequence BIGINT NOT NULL
) ENGINE = InnoDB;

-- An interrupted run may have removed what this names.
REPLACE INTO seckill_0_position
SELECT id, change_number, step, last_sequence, line_sequence, last_sale, pruned_sequence, pruned_line_sequence FROM seckill_feed;

DROP TABLE IF EXISTS seckill_feed;

-- An interrupted run may have removed what this names.
UPDATE seckill_sale SET retired = retired_with_rules WHERE ruled;

-- An interrupted run may have removed what this names.
ALTER TABLE seckill_sale
    DROP COLUMN retired_with_rules,
    ADD COLUMN gap_ended DATETIME(3) NULL;

-- An interrupted run may have removed what this names.
ALTER TABLE tb_seckill_voucher
    /*M! DROP CONSTRAINT seckill_guarded_stock, */ /*!80016 DROP CHECK seckill_guarded_stock, */
    DROP COLUMN guarded_stock,
    ADD CONSTRAINT seckill_stock_not_negative CHECK (stock >= 0);

ALTER TABLE seckill_loss ADD COLUMN lost_line_sequence BIGINT NOT NULL DEFAULT 0;

-- Changes that MySQL lost before they reached Redis, as the processes that remembered them have handed them in.
CREATE TABLE IF NOT EXISTS seckill_remembered_change (
    number BIGINT NOT NULL,
    token BIGINT NOT NULL,
    -- As a member of the journal in Redis.
    entry LONGBLOB NOT NULL,
    PRIMARY KEY (number, token)
) ENGINE = InnoDB;

-- The entries whose end the feed of lines has told, and those whose entering it has told from Redis's copy.
CREATE TABLE IF NOT EXISTS seckill_told_entry (
    voucher_id BIGINT UNSIGNED NOT NULL,
    ticket BIGINT NOT NULL,
    ended BOOLEAN NOT NULL,
    PRIMARY KEY (voucher_id, ticket)
) ENGINE = InnoDB;

-- A dump from before this migration leaves the table as it was.
DELETE FROM seckill_told_entry;
