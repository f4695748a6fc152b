-- Each operator holds nine or more BIGINTs for each event. No sum can be taken before it, since each mixes what only it brings
-- together.

-- Q1
SELECT request_id, event_id, user_id, session_id, device_id, parent_id, trace_id, ip, bytes_sent
FROM events
ORDER BY request_id;

-- Q2
SELECT MOD(a.event_id + b.event_id, 100) AS part, COUNT(*) AS pairs,
       SUM(MOD(a.user_id + b.session_id, 1009) + MOD(a.session_id + b.user_id, 1013) + MOD(a.device_id + b.trace_id, 1019)
           + MOD(a.trace_id + b.device_id, 1021) + MOD(a.request_id + b.parent_id, 1031) + MOD(a.ip + b.bytes_sent, 1033)
           + MOD(a.bytes_sent + b.ip, 1039)) AS checksum
FROM events a
JOIN events b ON b.request_id = a.parent_id
GROUP BY 1
ORDER BY part;

-- Q3
SELECT MOD(trace_id + hits, 100) AS part, COUNT(*) AS traces,
       SUM(MOD(a + b, 1009) + MOD(c + d, 1013) + MOD(e + f, 1019) + MOD(g + h, 1021)) AS checksum
FROM (SELECT trace_id, COUNT(*) AS hits, MIN(event_id) AS a, MAX(user_id) AS b, MIN(session_id) AS c, MAX(device_id) AS d,
             MIN(request_id) AS e, MAX(parent_id) AS f, MIN(ip) AS g, MAX(bytes_sent) AS h
      FROM events GROUP BY trace_id) traces
GROUP BY 1
ORDER BY part;

-- Q4
SELECT MOD(event_id + n, 100) AS part, COUNT(*) AS hits,
       SUM(MOD(user_id + n, 1009) + MOD(session_id + n, 1013) + MOD(device_id + n, 1019) + MOD(request_id + n, 1021)
           + MOD(parent_id + n, 1031) + MOD(trace_id + COALESCE(earlier, 0), 1033) + MOD(ip + n, 1039)
           + MOD(bytes_sent + n, 1049)) AS checksum
FROM (SELECT event_id, user_id, session_id, device_id, request_id, parent_id, trace_id, ip, bytes_sent,
             ROW_NUMBER() OVER w AS n, LAG(trace_id) OVER w AS earlier
      FROM events WINDOW w AS (PARTITION BY user_id ORDER BY request_id)) numbered
GROUP BY 1
ORDER BY part;
