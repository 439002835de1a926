UPDATE refuge
SET tarif = tarif + 3
WHERE altitude > 2400;
