SELECT client
FROM sejour
GROUP BY client
HAVING COUNT(DISTINCT refuge_id) >= 2;
