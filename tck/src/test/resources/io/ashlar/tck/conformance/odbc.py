import datetime
import sys

import pyodbc

SUM = "SELECT SUM(qty) FROM orders WHERE channel = ? AND day >= ?"

for options in [";UseDeclareFetch=1", ""]:
    cursor = pyodbc.connect(sys.argv[1] + options).cursor()
    print(cursor.execute(SUM, "web", datetime.date(2024, 1, 1)).fetchval())

cursor.execute("SELECT {fn TIMESTAMPADD(SQL_TSI_DAY, 2, {d '2024-03-10'})}, {fn DAYOFWEEK({d '2024-03-10'})}")
print(*cursor.fetchone())
print(*[key.column_name for key in cursor.primaryKeys("regions", schema="geo")])
print(cursor.execute("SELECT MIN(city) FROM stores WHERE city = ? AND id > ?", "東京", 0).fetchval())
