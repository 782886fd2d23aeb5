-- Whether the bot was ever a member. A server can add its commands alone, and then it never seems to be there.
ALTER TABLE guilds ADD COLUMN joined INTEGER NOT NULL DEFAULT 0;

-- A server's daily post. The row outlives the choice of a channel, so that turning it off and on posts no day twice.
CREATE TABLE daily_posts (
    guild_id INTEGER PRIMARY KEY,
    channel_id INTEGER,                 -- NULL while it is off
    posted_on TEXT NOT NULL DEFAULT '', -- the latest day that a process claimed
    tries INTEGER NOT NULL DEFAULT 0,   -- on that day
    retry_at INTEGER,                   -- set while that day's post is known not to have gone out
    fault TEXT                          -- why it is paused until an admin acts
);

-- Deletions whose traces may still be in the database's files. A row names nobody.
CREATE TABLE erasures (
    token TEXT PRIMARY KEY,
    due_at INTEGER NOT NULL
);

-- For finding the worlds that nothing uses.
CREATE INDEX map_versions_by_world ON map_versions (world_hash);
