SELECT client, nuits
FROM sejour
WHERE nuits = (SELECT MAX(nuits) FROM sejour);
