import datetime

import psycopg2
import sqlalchemy

NEW_YEAR = datetime.date(2024, 1, 1)

with psycopg2.connect("") as connection:
    cursor = connection.cursor()
    cursor.execute("SELECT SUM(qty) FROM orders WHERE channel = ANY(%s) AND day >= %s", (["web"], NEW_YEAR))
    print(cursor.fetchone()[0])

    named = connection.cursor("stores")
    named.itersize = 7
    named.execute("SELECT * FROM stores")
    print(sum(1 for row in named))

engine = sqlalchemy.create_engine("postgresql+psycopg2://")
metadata = sqlalchemy.MetaData()
metadata.reflect(engine)
orders = metadata.tables["orders"]
print(*sorted(metadata.tables))
print(orders.c.price.type, orders.c.day.type, orders.c.buyer.type)
print(*metadata.tables["geo.regions"].primary_key.columns.keys())
print(*sorted(key.target_fullname for key in orders.foreign_keys))

total = sqlalchemy.select(sqlalchemy.func.sum(orders.c.qty))
with engine.connect() as connection:
    print(connection.scalar(total.where(orders.c.channel.ilike("WEB"), orders.c.day >= NEW_YEAR)))
