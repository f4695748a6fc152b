-- Every ORDER BY that has an OFFSET leaves no ties.

-- Q1
-- Millions of groups, by a number.
-- ${least} = int 20..40
SELECT session_id, COUNT(*) AS hits, SUM(bytes_sent) AS sent, AVG(load_ms) AS load
FROM events
WHERE load_ms >= ${least}
GROUP BY session_id
ORDER BY sent DESC, session_id
LIMIT 20;

-- Q2
-- Nearly as many groups as rows, by a number and a text.
-- ${least} = int 200..400
SELECT user_id, url, COUNT(*) AS hits
FROM events
WHERE bytes_sent >= ${least}
GROUP BY user_id, url
ORDER BY hits DESC, user_id, url
LIMIT 20;

-- Q3
-- Millions of groups, which are grouped again.
-- ${least} = int 20..40
SELECT hits, COUNT(*) AS sessions, SUM(spent) AS spent, MAX(slowest) AS slowest
FROM (SELECT session_id, COUNT(*) AS hits, SUM(amount) AS spent, MAX(load_ms) AS slowest
      FROM events WHERE load_ms >= ${least} GROUP BY session_id) s
GROUP BY hits
ORDER BY hits;

-- Q4
-- Distinct text, in total.
-- ${least} = int 20..400
SELECT COUNT(DISTINCT url) AS urls, COUNT(DISTINCT search_phrase) AS phrases
FROM events
WHERE load_ms >= ${least};

-- Q5
-- Distinct text and numbers, by group.
-- ${least} = int 20..400
SELECT country, COUNT(DISTINCT title) AS titles, COUNT(DISTINCT user_id) AS people
FROM events
WHERE load_ms >= ${least}
GROUP BY country
ORDER BY country;

-- Q6
-- LIKE on long text.
-- ${a} = one of ba|be|co|da|du|fe|gi|ho|ka|li|lo|ma|mu|ne|pi|ra|so|te|vi|zu
-- ${b} = one of ba|be|co|da|du|fe|gi|ho|ka|li|lo|ma|mu|ne|pi|ra|so|te|vi|zu
SELECT kind, COUNT(*) AS hits
FROM events
WHERE title LIKE '%${a}${b}be%'
GROUP BY kind
ORDER BY kind;

-- Q7
-- LIKE on two columns, and then groups by a third.
-- ${a} = one of ba|be|co|da|du|fe|gi|ho|ka|li|lo|ma|mu|ne|pi|ra|so|te|vi|zu
-- ${b} = one of ba|be|co|da|du|fe|gi|ho|ka|li|lo|ma|mu|ne|pi|ra|so|te|vi|zu
SELECT search_phrase, COUNT(*) AS hits, MIN(url) AS first_url
FROM events
WHERE url LIKE '%/${a}%-${b}%' AND referrer NOT LIKE '%${b}${a}%' AND search_phrase IS NOT NULL
GROUP BY search_phrase
ORDER BY hits DESC, search_phrase
LIMIT 20;

-- Q8
-- Groups by a function of long text.
-- ${least} = int 20..400
SELECT SPLIT_PART(referrer, '/', 3) AS site, COUNT(*) AS hits, AVG(LENGTH(title)) AS letters
FROM events
WHERE referrer IS NOT NULL AND load_ms >= ${least}
GROUP BY 1
ORDER BY hits DESC, site
LIMIT 20;

-- Q9
-- A deep page of rows.
-- ${skipped} = int 40000..50000
SELECT event_id, ts, user_id, url, load_ms
FROM events
ORDER BY load_ms DESC, event_id
LIMIT 50 OFFSET ${skipped}0;

-- Q10
-- A deep page of groups.
-- ${skipped} = int 90000..100000
SELECT title, COUNT(*) AS hits
FROM events
GROUP BY title
ORDER BY hits DESC, title
LIMIT 50 OFFSET ${skipped};

-- Q11
-- The latest row of each user.
-- ${least} = int 20..40
SELECT kind, COUNT(*) AS people, SUM(amount) AS spent, MAX(url) AS last_url
FROM (SELECT kind, amount, url, ROW_NUMBER() OVER (PARTITION BY user_id ORDER BY ts DESC, event_id DESC) AS n
      FROM events WHERE load_ms >= ${least}) latest
WHERE n = 1
GROUP BY kind
ORDER BY kind;

-- Q12
-- A short sliding window in each of many partitions.
-- ${rows} = int 5..15
SELECT browser, MAX(recent) AS most, SUM(recent) AS total
FROM (SELECT browser, SUM(load_ms) OVER (PARTITION BY user_id ORDER BY event_id ROWS ${rows} PRECEDING) AS recent
      FROM events) w
GROUP BY browser
ORDER BY browser;

-- Q13
-- A long sliding window in a few large partitions, over a week.
-- ${rows} = int 900..1100
-- ${first} = int 10..20
-- ${last} = ${first} + 6
SELECT country, COUNT(*) AS records
FROM (SELECT country, bytes_sent,
             MAX(bytes_sent) OVER (PARTITION BY country ORDER BY event_id ROWS ${rows} PRECEDING) AS largest
      FROM events WHERE event_day BETWEEN DATE '2024-06-${first}' AND DATE '2024-06-${last}') w
WHERE bytes_sent = largest
GROUP BY country
ORDER BY country;

-- Q14
-- Medians and percentiles of a few large groups.
-- ${least} = int 200..400
SELECT browser, MEDIAN(load_ms) AS middle, PERCENTILE_CONT(0.95) WITHIN GROUP (ORDER BY scrolled) AS far
FROM events
WHERE bytes_sent >= ${least}
GROUP BY browser
ORDER BY browser;

-- Q15
-- Medians of many small groups.
-- ${hits} = int 5..15
SELECT user_id, MEDIAN(load_ms) AS middle
FROM events
GROUP BY user_id
HAVING COUNT(*) >= ${hits}
ORDER BY middle DESC, user_id
LIMIT 20;

-- Q16
-- The lookup alone, filtered and grouped.
-- ${a} = one of ba|be|co|da|du|fe|gi|ho|ka|li|lo|ma|mu|ne|pi|ra|so|te|vi|zu
-- ${credit} = int 1000..9000
SELECT city, COUNT(*) AS people, AVG(credit) AS mean_credit
FROM users
WHERE email NOT LIKE '%@${a}%' AND credit > ${credit}
GROUP BY city
ORDER BY people DESC, city
LIMIT 20;

-- Q17
-- The lookup alone, ranked.
-- ${year} = int 2016..2019
SELECT name, email, credit
FROM users
WHERE signed_up >= DATE '${year}-01-01' AND tier <> 'team'
ORDER BY credit DESC, email
LIMIT 100;
