-- On the first of three months: did a customer of the 60 days before then order nothing in the 30 days after?
SELECT customer_id, asked_at, (count(*) FILTER (ordered_at >= asked_at) = 0)::INT AS churned
FROM orders, unnest(['2026-04-01', '2026-05-01', '2026-06-01']::TIMESTAMPTZ[]) AS months(asked_at)
WHERE ordered_at >= asked_at - INTERVAL 60 DAY AND ordered_at < asked_at + INTERVAL 30 DAY
GROUP BY customer_id, asked_at
HAVING min(ordered_at) < asked_at
ORDER BY asked_at, customer_id
