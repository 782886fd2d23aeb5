-- Written for SQLite; bot/storage/postgres.py translates the few type names that differ.
-- Times are whole seconds since 1970, and flags are 0 or 1.

-- Facts about this bot: the daily hunt's secret, and a fingerprint of the registered commands.
CREATE TABLE installation (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE guilds (
    id INTEGER PRIMARY KEY,
    settings TEXT NOT NULL DEFAULT '{}',
    left_at INTEGER
);

-- A map as it was read, under a hash of its content. A row never changes, so no upload or release breaks a game.
CREATE TABLE worlds (
    hash TEXT PRIMARY KEY,
    bundled INTEGER NOT NULL,
    original BLOB NOT NULL,
    parsed BLOB NOT NULL
);

-- Members play the live version; managers play the draft, where there is one.
CREATE TABLE maps (
    guild_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    live_version INTEGER,
    draft_version INTEGER,
    PRIMARY KEY (guild_id, name)
);

CREATE TABLE map_versions (
    guild_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    version INTEGER NOT NULL,
    world_hash TEXT NOT NULL REFERENCES worlds (hash),
    filename TEXT NOT NULL,
    format TEXT NOT NULL,
    rooms INTEGER NOT NULL,
    suits TEXT NOT NULL, -- the names of the games that can use it, between spaces
    draft INTEGER NOT NULL,
    loaded_at INTEGER NOT NULL,
    PRIMARY KEY (guild_id, name, version),
    FOREIGN KEY (guild_id, name) REFERENCES maps (guild_id, name) ON DELETE CASCADE
);

CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    current_save INTEGER, -- where commands go; it may have been deleted since
    plain INTEGER NOT NULL DEFAULT 0
);

-- bot/storage/saves.py explains the columns.
CREATE TABLE saves (
    id INTEGER PRIMARY KEY,
    player_id INTEGER,
    party_id INTEGER,
    game TEXT NOT NULL,
    mode TEXT NOT NULL,
    map_name TEXT NOT NULL,
    map_guild_id INTEGER,
    world_hash TEXT NOT NULL REFERENCES worlds (hash),
    seeded INTEGER NOT NULL,
    daily TEXT,
    started_at INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    name TEXT NOT NULL,
    state_format INTEGER NOT NULL,
    state TEXT NOT NULL,
    turn INTEGER NOT NULL,
    status TEXT NOT NULL,
    cheated INTEGER NOT NULL,
    hinted_turn INTEGER,
    public_in INTEGER,
    debrief TEXT,
    played_at INTEGER NOT NULL
);
CREATE INDEX saves_by_player ON saves (player_id);
CREATE INDEX saves_by_world ON saves (world_hash);

CREATE TABLE turns (
    save_id INTEGER NOT NULL REFERENCES saves (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    actor_id INTEGER,
    request INTEGER NOT NULL, -- the interaction, so that one delivered twice plays once
    action TEXT NOT NULL,
    events TEXT NOT NULL,
    state_before TEXT, -- only where undo can still return to it
    PRIMARY KEY (save_id, number)
) WITHOUT ROWID;

-- How each solo game ended. It has no foreign key, because a result outlives its save.
CREATE TABLE results (
    save_id INTEGER PRIMARY KEY,
    player_id INTEGER NOT NULL,
    player_name TEXT NOT NULL,
    guild_id INTEGER,
    game TEXT NOT NULL,
    mode TEXT NOT NULL,
    outcome TEXT NOT NULL,
    score INTEGER NOT NULL,
    actions INTEGER NOT NULL,
    ranked INTEGER NOT NULL,
    daily TEXT,
    par INTEGER,
    lucky INTEGER NOT NULL,
    ended_at INTEGER NOT NULL
);
CREATE INDEX results_by_player ON results (player_id);
CREATE INDEX results_by_guild ON results (guild_id, game);
