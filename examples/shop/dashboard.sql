-- Revenue by country and month
SELECT c.name AS country, DATE_TRUNC('month', o.day) AS month, SUM(o.qty * o.price) AS revenue
FROM orders o JOIN stores s ON o.store_id = s.id JOIN countries c ON s.country = c.code
GROUP BY 1, 2 ORDER BY 1, 2;

-- What sells on the web, and in how many stores
SELECT p.category, SUM(o.qty) AS units, COUNT(DISTINCT o.store_id) AS stores, MAX(o.price) AS dearest
FROM orders o, products p
WHERE o.item = p.sku AND o.channel = 'web'
GROUP BY 1 ORDER BY 1;
