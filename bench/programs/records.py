def main():
    cities = ["Lisbon", "Oslo", "Buenos Aires", "Kuala Lumpur"]
    rows = [{"id": i, "city": cities[i % 4], "price": i * 7919 % 1000 / 4} for i in range(40000)]
    rows.sort(key=lambda row: row["price"])
    text = "".join(f"{row['id']},{row['city'].upper()},{row['price']:.2f}\n" for row in rows)
    print(len(text), sum(int(line.split(",")[0]) for line in text.split("\n") if "OSLO" in line))


main()
