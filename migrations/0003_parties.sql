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
CREATE INDEX saves_by_party ON saves (party_id) WHERE party_id IS NOT NULL;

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
