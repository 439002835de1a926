SELECT nom, altitude
FROM refuge
WHERE altitude >= 2000
ORDER BY altitude DESC, nom;
