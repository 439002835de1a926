SELECT nom, COALESCE(SUM(nuits), 0) AS total
FROM refuge
LEFT JOIN sejour ON sejour.refuge_id = refuge.id
GROUP BY refuge.id;
