"""The numbered migrations. A library's format version is how many of them it has had.

A released migration is never edited: add the next one.
"""

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        # `changes` counts writes to papers and passages. `stamp` is drawn anew whenever the
        # passages change, so an index that carries it is known to be current.
        """CREATE TABLE library (
            identity TEXT NOT NULL, embedder TEXT, changes INTEGER NOT NULL, stamp TEXT NOT NULL
        )""",
        "INSERT INTO library VALUES (hex(randomblob(16)), NULL, 0, hex(randomblob(16)))",
        # `authors` and `tags` are JSON arrays.
        """CREATE TABLE papers (
            n INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
            embedded INTEGER NOT NULL DEFAULT 0, year INTEGER, key TEXT, doi TEXT, arxiv_id TEXT,
            venue TEXT, url TEXT, authors TEXT NOT NULL, tags TEXT NOT NULL, title TEXT,
            label TEXT NOT NULL, text TEXT NOT NULL
        )""",
        "CREATE INDEX papers_by_year ON papers (year, id)",
        "CREATE INDEX papers_pending ON papers (n) WHERE NOT embedded",
        # Every citation key that a paper has had. Two papers may share one.
        """CREATE TABLE keys (
            key TEXT NOT NULL, paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
            PRIMARY KEY (paper, key)
        ) WITHOUT ROWID""",
        "CREATE INDEX keys_by_key ON keys (key COLLATE NOCASE)",
        # Digests by which a later record is recognised as this paper.
        """CREATE TABLE marks (
            mark BLOB NOT NULL, paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
            PRIMARY KEY (mark, paper)
        ) WITHOUT ROWID""",
        "CREATE INDEX marks_by_paper ON marks (paper)",
        # Venues, authors and tags, as written and as filters compare them.
        """CREATE TABLE facets (
            kind TEXT NOT NULL, folded TEXT NOT NULL,
            paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE, value TEXT NOT NULL,
            PRIMARY KEY (kind, folded, paper)
        ) WITHOUT ROWID""",
        "CREATE INDEX facets_by_paper ON facets (paper)",
        # `vector` is little-endian float32. `id` is the passage's name in Chroma.
        """CREATE TABLE passages (
            id TEXT NOT NULL UNIQUE, paper INTEGER NOT NULL REFERENCES papers ON DELETE CASCADE,
            start INTEGER NOT NULL, end INTEGER NOT NULL, vector BLOB NOT NULL
        )""",
        "CREATE INDEX passages_by_paper ON passages (paper, start)",
        """CREATE VIRTUAL TABLE stems USING fts5(
            title, text, content=papers, content_rowid=n,
            tokenize='porter unicode61 remove_diacritics 2'
        )""",
        """CREATE VIRTUAL TABLE words USING fts5(
            title, text, content=papers, content_rowid=n, detail=none, columnsize=0,
            tokenize='unicode61 remove_diacritics 2'
        )""",
        "CREATE VIRTUAL TABLE vocabulary USING fts5vocab(words, row)",
        """CREATE TRIGGER paper_added AFTER INSERT ON papers BEGIN
            INSERT INTO stems (rowid, title, text) VALUES (new.n, new.title, new.text);
            INSERT INTO words (rowid, title, text) VALUES (new.n, new.title, new.text);
        END""",
        """CREATE TRIGGER paper_removed AFTER DELETE ON papers BEGIN
            INSERT INTO stems (stems, rowid, title, text)
                VALUES ('delete', old.n, old.title, old.text);
            INSERT INTO words (words, rowid, title, text)
                VALUES ('delete', old.n, old.title, old.text);
        END""",
        """CREATE TRIGGER paper_reworded AFTER UPDATE OF title, text ON papers
        WHEN old.title IS NOT new.title OR old.text IS NOT new.text BEGIN
            INSERT INTO stems (stems, rowid, title, text)
                VALUES ('delete', old.n, old.title, old.text);
            INSERT INTO words (words, rowid, title, text)
                VALUES ('delete', old.n, old.title, old.text);
            INSERT INTO stems (rowid, title, text) VALUES (new.n, new.title, new.text);
            INSERT INTO words (rowid, title, text) VALUES (new.n, new.title, new.text);
            DELETE FROM passages WHERE paper = new.n;
            UPDATE papers SET embedded = 0 WHERE n = new.n;
        END""",
        "CREATE TABLE conversations (id INTEGER PRIMARY KEY AUTOINCREMENT)",
        # `answer` is a whole Answer as JSON, with the text of its sources. `time` is Unix time.
        """CREATE TABLE turns (
            n INTEGER PRIMARY KEY AUTOINCREMENT,
            conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
            time REAL NOT NULL, answer TEXT NOT NULL
        )""",
        "CREATE INDEX turns_by_conversation ON turns (conversation)",
    ),
)
