-- What stories need: files of their own, a limited undo, and a quota.

-- bot/storage/tables/files.py explains it.
CREATE TABLE files (
    owner_id INTEGER NOT NULL, -- a player, or a party's save
    world_hash TEXT NOT NULL REFERENCES worlds (hash) ON DELETE CASCADE,
    name TEXT NOT NULL,
    save_id INTEGER REFERENCES saves (id) ON DELETE CASCADE, -- set for a party's
    data TEXT NOT NULL, -- base64
    PRIMARY KEY (owner_id, world_hash, name)
);
CREATE INDEX files_by_world ON files (world_hash);
CREATE INDEX files_by_save ON files (save_id) WHERE save_id IS NOT NULL;

CREATE INDEX turns_to_undo ON turns (save_id, number) WHERE state_before IS NOT NULL;

-- A map whose guild_id is 0 is in the bot's library, for every server.
ALTER TABLE map_versions ADD COLUMN title TEXT NOT NULL DEFAULT '';
ALTER TABLE map_versions ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE map_versions ADD COLUMN quota_bytes INTEGER NOT NULL DEFAULT 0;
