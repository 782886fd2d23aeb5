-- What people have deleted lately, so that a restore can delete it again. A row names nobody.
-- bot/storage/tables/deletions.py explains the columns.
CREATE TABLE deletions (
    id INTEGER PRIMARY KEY,
    save_id INTEGER,
    hash_key TEXT,
    player_hash TEXT,
    replayed_games TEXT NOT NULL,
    quoting_games TEXT NOT NULL
);
