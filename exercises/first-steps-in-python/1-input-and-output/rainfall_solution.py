total = 0
days = 0
line = input("Rain? ")
while line != "end":
    total += float(line)
    days += 1
    line = input("Rain? ")
if days == 0:
    print("No data")
else:
    print("Average:", total / days)
