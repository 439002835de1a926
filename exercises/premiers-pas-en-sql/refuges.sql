CREATE TABLE refuge (
  id INTEGER PRIMARY KEY,
  nom TEXT NOT NULL UNIQUE,
  altitude INTEGER NOT NULL CHECK (altitude > 0),
  tarif INTEGER CHECK (tarif >= 0)
);
CREATE TABLE sejour (
  id INTEGER PRIMARY KEY,
  refuge_id INTEGER NOT NULL REFERENCES refuge (id),
  client TEXT NOT NULL,
  nuits INTEGER NOT NULL CHECK (nuits > 0)
);
INSERT INTO refuge VALUES
  (1, 'Lac Noir', 2450, 24), (2, 'Les Aroles', 1780, 18), (3, 'Col Blanc', 2910, NULL);
INSERT INTO sejour VALUES (1, 1, 'Inès', 2), (2, 2, 'Inès', 1), (3, 1, 'Malo', 4);
