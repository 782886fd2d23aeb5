-- The first format. A released migration is never edited: add the next number.
-- Written for SQLite; bot/storage/backends/postgres_dialect.py translates the few type names that differ.
-- Times are whole seconds since 1970, and flags are 0 or 1.

-- Facts about this bot: the daily hunt's secret, a fingerprint of the registered commands, the next backup's time.
CREATE TABLE installation (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE guilds (
    id INTEGER PRIMARY KEY,
    settings TEXT NOT NULL DEFAULT '{}',
    left_at INTEGER,
    joined INTEGER NOT NULL DEFAULT 0 -- whether the bot was ever a member: a server can add its commands alone
);

-- A server's daily post. The row outlives the choice of a channel, so that turning it off and on posts no day twice.
CREATE TABLE daily_posts (
    guild_id INTEGER PRIMARY KEY,
    channel_id INTEGER,                 -- NULL while it is off
    posted_on TEXT NOT NULL DEFAULT '', -- the latest day that a process claimed
    tries INTEGER NOT NULL DEFAULT 0,   -- on that day
    retry_at INTEGER,                   -- set while that day's post is known not to have gone out
    fault TEXT                          -- why it is paused until an admin acts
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
CREATE INDEX map_versions_by_world ON map_versions (world_hash);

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
CREATE INDEX saves_by_party ON saves (party_id) WHERE party_id IS NOT NULL;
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

-- Who has had today's attempt. The mark is a keyed hash of day and player, so it outlives `/privacy delete` and
-- names nobody. Rows go when their day has ended.
CREATE TABLE daily_attempts (
    day TEXT NOT NULL,
    mark TEXT NOT NULL,
    PRIMARY KEY (day, mark)
) WITHOUT ROWID;

-- The servers where a player has hunted. Their one daily result stands on the board of each.
CREATE TABLE hunters (
    guild_id INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (guild_id, player_id)
) WITHOUT ROWID;
CREATE INDEX hunters_by_player ON hunters (player_id);

-- A party has the id of its save: the game that it shares, or in a race the deal that each racer's save copies.
-- None of those saves has a player, so no solo feature can reach them. bot/storage/parties.py explains the columns.
CREATE TABLE parties (
    id INTEGER PRIMARY KEY REFERENCES saves (id) ON DELETE CASCADE,
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    mode TEXT NOT NULL,
    seconds INTEGER NOT NULL,
    player_id INTEGER,
    revision INTEGER NOT NULL,
    ended INTEGER NOT NULL,
    deadline INTEGER,
    next_place INTEGER NOT NULL,
    waiting_since INTEGER NOT NULL,
    actor_id INTEGER,
    deed TEXT NOT NULL,
    scouted INTEGER NOT NULL,
    played_at INTEGER NOT NULL,
    -- bot/storage/party_cards.py explains these.
    message_id INTEGER,
    editable INTEGER NOT NULL DEFAULT 1,
    shown INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX parties_by_guild ON parties (guild_id, channel_id);
CREATE INDEX parties_by_deadline ON parties (deadline) WHERE deadline IS NOT NULL;
CREATE INDEX parties_out_of_date ON parties (id) WHERE shown < revision;

-- A row stays when its member leaves, so that coming back gives no fresh start.
CREATE TABLE party_members (
    party_id INTEGER NOT NULL REFERENCES parties (id) ON DELETE CASCADE,
    player_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    place INTEGER NOT NULL,
    presence TEXT NOT NULL,
    acted INTEGER NOT NULL,
    ballot TEXT,
    ballot_label TEXT,
    save_id INTEGER,
    outcome TEXT NOT NULL,
    turns INTEGER NOT NULL,
    score INTEGER NOT NULL,
    unranked INTEGER NOT NULL,
    PRIMARY KEY (party_id, player_id)
) WITHOUT ROWID;
CREATE INDEX party_members_by_player ON party_members (player_id);

-- Deletions whose traces may still be in the database's files. A row names nobody.
CREATE TABLE erasures (
    token TEXT PRIMARY KEY,
    due_at INTEGER NOT NULL
);
