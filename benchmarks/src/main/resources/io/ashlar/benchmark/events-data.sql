-- Thirty days of a web site's events, in the order of their times, and its users. Every value is a hash of a row's number.
CREATE MACRO events() AS (10000000 * ${sf})::BIGINT;
CREATE MACRO draw(n, salt) AS (hash((n * 64 + salt)::BIGINT) >> 3)::BIGINT;
-- From 0 to below the bound, with small numbers far more often than large ones.
CREATE MACRO skewed(n, salt, bound) AS floor(pow(draw(n, salt) % 1000000007 / 1000000007, 3) * bound)::BIGINT;
CREATE MACRO syllable(n) AS substr('babecodadufegihokalilomamunepirasotevizu', (n % 20 * 2 + 1)::INTEGER, 2);
CREATE MACRO spelt(n) AS syllable(n) || syllable(n // 20) || syllable(n // 400);
CREATE MACRO word(n, salt) AS spelt(skewed(n, salt, 8000));

CREATE TABLE pages AS
SELECT i AS page,
       'https://' || spelt(skewed(i, 1, 300)) || '.example.com/' || word(i, 2) || '/' || word(i, 3) || '-' || word(i, 4)
         || '?id=' || i AS url,
       concat_ws(' ', word(i, 3), word(i, 4), word(i, 5), word(i, 6), word(i, 7), word(i, 8), word(i, 9), word(i, 10),
                 word(i, 11), word(i, 12), word(i, 13), word(i, 14), '|', word(i, 2), spelt(skewed(i, 1, 300))) AS title
FROM range(events() // 5) t(i);

CREATE TABLE phrases AS
SELECT i AS phrase, concat_ws(' ', word(i, 15), word(i, 16), CASE WHEN i % 3 > 0 THEN word(i, 17) END) AS search_phrase
FROM range(events() // 10) t(i);

COPY (
  SELECT draw(i, 20) AS id, word(i, 21) || ' ' || spelt(draw(i, 22)) AS name,
         word(i, 21) || '.' || i || '@' || spelt(skewed(i, 23, 500)) || '.example.org' AS email,
         'city ' || skewed(i, 24, 20000) AS city, ['free', 'basic', 'team', 'business'][1 + skewed(i, 25, 4)] AS tier,
         DATE '2015-01-01' + (draw(i, 26) % 3400)::INTEGER AS signed_up, (draw(i, 27) % 100000)::INTEGER AS credit
  FROM range(events() // 5) t(i)
) TO '${out}/users.parquet' (FORMAT parquet);

COPY (
  WITH timed AS (
    -- A session has about four events, among those of a thousand others.
    SELECT i, i // 4000 * 1000 + draw(i, 30) % 1000 AS visit,
           TIMESTAMP '2024-06-01' + to_milliseconds(i * 2592000000 // events()) AS ts
    FROM range(events()) t(i)
  ), drawn AS (
    SELECT *, skewed(visit, 31, events() // 5) AS person, skewed(i, 32, events() // 5) AS page,
           CASE WHEN draw(i, 33) % 10 < 6 THEN skewed(i, 34, events() // 5) END AS source,
           CASE WHEN draw(i, 35) % 100 < 15 THEN skewed(i, 36, events() // 10) END AS phrase,
           ['view', 'scroll', 'click', 'search', 'cart', 'purchase'][1 + skewed(i, 37, 6)] AS kind
    FROM timed
  )
  SELECT i AS event_id, ts, ts::DATE AS event_day, draw(person, 20) AS user_id, draw(visit, 40) AS session_id,
         draw(person * 3 + visit % 3, 41) AS device_id, draw(i, 42) AS request_id,
         draw(draw(i, 43) % events(), 42) AS parent_id,
         -- One event in twenty shares its trace with another, half the table away.
         draw(CASE WHEN i % 10 = 0 THEN i % (events() // 2) ELSE i END, 44) AS trace_id,
         draw(visit, 45) % 4294967296 AS ip, kind, pages.url, pages.title, sources.url AS referrer, search_phrase,
         'country ' || skewed(person, 46, 200) AS country, 'browser ' || skewed(person, 47, 12) AS browser,
         draw(person, 48) % 10 < 6 AS mobile, [200, 304, 302, 404, 500][1 + skewed(i, 49, 5)]::INTEGER AS status,
         (20 + skewed(i, 50, 30000))::INTEGER AS load_ms, 200 + skewed(i, 51, 5000000) AS bytes_sent,
         draw(i, 52) % 1000001 / 1000000 AS scrolled,
         CASE WHEN kind IN ('cart', 'purchase') THEN ((100 + skewed(i, 53, 100000)) * 0.01)::DECIMAL(9, 2) END AS amount
  FROM drawn
  JOIN pages USING (page)
  LEFT JOIN pages sources ON sources.page = drawn.source
  LEFT JOIN phrases USING (phrase)
  ORDER BY i
) TO '${out}/events.parquet' (FORMAT parquet);
